import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { Plugin } from "esbuild";

type Patch = readonly [original: string, replacement: string];

/**
 * Both parsers hand each regular expression literal to the host's `RegExp`, for a value that the engine never reads.
 * No deadline can interrupt that, and it takes seconds for a few kilobytes of `\p{RGI_Emoji}`.
 */
const NO_HOST_REGEXP: Patch = ["new RegExp(pattern, flags)", "null"];
/** It copies a flat node, once for each shorthand property. Some hosts lack the function, and it is slow in the rest. */
const NO_STRUCTURED_CLONE: Patch = ["structuredClone(original)", "Object.assign({}, original)"];

const PATCHES = new Map<string, readonly Patch[]>([
  ["meriyah", [NO_HOST_REGEXP, NO_STRUCTURED_CLONE]],
  ["@babel/parser", [NO_HOST_REGEXP]],
]);

/** Bundles the parsers, in tests too, with changes that they have no option for. Fails if a change no longer applies. */
export const PATCHED_PARSERS: Plugin = {
  name: "patched-parsers",
  setup(build) {
    for (const [name, patches] of PATCHES) {
      const path = fileURLToPath(import.meta.resolve(name));
      build.onResolve({ filter: new RegExp(`^${name}$`) }, () => ({ path }));
      build.onLoad({ filter: new RegExp(`${name.replace("/", ".")}.*js$`) }, async (file) => {
        if (file.path !== path) return undefined;
        let contents = await readFile(path, "utf8");
        for (const [original, replacement] of patches) {
          if (!contents.includes(original)) throw new Error(`${name} no longer contains ${original}`);
          contents = contents.replaceAll(original, replacement);
        }
        return { contents };
      });
    }
  },
};
