import { readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { decode, encode } from "@jridgewell/sourcemap-codec";
import { transform } from "esbuild";
import { deferDeclarations } from "./defer-declarations.ts";
import { enclose } from "./enclose.ts";

const EXPORT_LIST = /^export \{[^}]*\}/m;
const MAP_COMMENT = "\n//# sourceMappingURL=";
const OPTIONS = { format: "esm", minify: true, sourcemap: true, sourcesContent: false } as const;

/** A user sees these names in logs and stack traces. Keeping every name would add a call for each function at import. */
function namingOfExports(code: string): string {
  const names = EXPORT_LIST.exec(code)?.[0].match(/(?<=^ {2})\w+(?=,?$)/gm) ?? [];
  return names
    .filter((name) => new RegExp(`^(?:const ${name} = class|(?:async )?function ${name}\\()`, "m").test(code))
    .map((name) => `Object.defineProperty(${name}, "name", { value: "${name}" });`)
    .join("");
}

/**
 * Makes a bundle and its source map cheap to import, which is most of the time to a first result. The bundler cannot
 * do this itself, since it would undo `restoreConstants`.
 */
export async function minifyFile(file: string): Promise<void> {
  const bundle = await readFile(file, "utf8");
  const bundleMap = JSON.parse(await readFile(`${file}.map`, "utf8"));
  const { code: rearranged, origins } = deferDeclarations(bundle);
  const segments = decode(bundleMap.mappings);
  const mappings = encode(origins.map((line) => segments[line] ?? []));
  const inlineMap = `data:application/json;base64,${Buffer.from(JSON.stringify({ ...bundleMap, mappings })).toString("base64")}`;
  const input = `${enclose(rearranged)}${namingOfExports(bundle)}${MAP_COMMENT}${inlineMap}`;
  const { code, map } = await transform(input, { ...OPTIONS, sourcefile: basename(file) });
  await writeFile(file, `${code.trimEnd()}${MAP_COMMENT}${basename(file)}.map\n`);
  await writeFile(`${file}.map`, map);
}
