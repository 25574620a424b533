import { readFile, writeFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

/** Each module's code follows a comment with its path. Only the engine's own are known never to assign these names. */
function restoreConstants(bundle: string): string {
  return bundle
    .split(/^(?=\/\/ \S+\.[cm]?[jt]s$)/m)
    .map((module) => (module.startsWith("// src/") ? module.replaceAll(/^var (?=[A-Z]\w* = )/gm, "const ") : module))
    .join("");
}

/**
 * The bundler declares every top-level binding with `var`, which the host reads afresh and compares in the general way at
 * each use. This makes constants and classes, whose names start with a capital, `const` again in the files written.
 */
export const RESTORED_CONSTANTS: Plugin = {
  name: "restored-constants",
  setup({ initialOptions, onEnd }) {
    if (initialOptions.write === false) return;
    initialOptions.metafile = true;
    onEnd(async ({ metafile }) => {
      const files = Object.keys(metafile?.outputs ?? {}).filter((file) => file.endsWith(".js"));
      await Promise.all(files.map(async (file) => writeFile(file, restoreConstants(await readFile(file, "utf8")))));
    });
  },
};
