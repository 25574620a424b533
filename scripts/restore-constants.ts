import { readFile, writeFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

const MODULE_START = /^(?=\/\/ \S+\.[cm]?[jt]s$)/m;
const CONSTANT = /^var (?=[A-Z]\w* = )/gm;

/**
 * Each module's code follows a comment with its path. Only the engine's own are known never to assign these names.
 * `holdsEngine` says that the bundler put some of them in.
 */
export function restoreConstants(bundle: string, holdsEngine: boolean): string {
  const modules = bundle.split(MODULE_START);
  if (holdsEngine && !modules.some(isEngineModule)) {
    throw new Error("No path comment marks the engine's modules, so their constants cannot be restored");
  }
  return modules.map((module) => (isEngineModule(module) ? module.replaceAll(CONSTANT, "const ") : module)).join("");
}

function isEngineModule(module: string): boolean {
  return module.startsWith("// src/");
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
      const scripts = Object.entries(metafile?.outputs ?? {}).filter(([file]) => file.endsWith(".js"));
      for (const [file, { inputs }] of scripts) {
        const holdsEngine = Object.entries(inputs).some(
          ([path, { bytesInOutput }]) => /(?:^|\/)src\/.*\.ts$/.test(path) && bytesInOutput > 0,
        );
        await writeFile(file, restoreConstants(await readFile(file, "utf8"), holdsEngine));
      }
    });
  },
};
