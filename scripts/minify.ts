import { readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { transform } from "esbuild";

const EXPORT_LIST = /^export \{[^}]*\}/m;
const MAP_COMMENT = "\n//# sourceMappingURL=";

/** A user sees these names in logs and stack traces. Keeping every name would add a call for each function at import. */
function namingOfExports(code: string): string {
  const names = EXPORT_LIST.exec(code)?.[0].match(/(?<=^ {2})\w+(?=,?$)/gm) ?? [];
  return names
    .filter((name) => new RegExp(`^(?:const ${name} = class|(?:async )?function ${name}\\()`, "m").test(code))
    .map((name) => `Object.defineProperty(${name}, "name", { value: "${name}" });`)
    .join("");
}

/**
 * The host scans all of a module at import, which is most of the time to a first result. This is a step of its own
 * because the bundler would undo `restoreConstants`. The file must end with an inline source map.
 */
export async function minifyFile(file: string): Promise<void> {
  const bundle = await readFile(file, "utf8");
  const end = bundle.lastIndexOf(MAP_COMMENT);
  const named = `${bundle.slice(0, end)}${namingOfExports(bundle)}${bundle.slice(end)}`;
  const options = { format: "esm", minify: true, sourcemap: true, sourcesContent: false } as const;
  const { code, map } = await transform(named, { ...options, sourcefile: basename(file) });
  await writeFile(file, `${code.trimEnd()}${MAP_COMMENT}${basename(file)}.map\n`);
  await writeFile(`${file}.map`, map);
}
