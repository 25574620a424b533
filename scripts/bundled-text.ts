import { resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

const SUFFIX = /\?bundled$/;

export const BROWSER_OPTIONS = {
  bundle: true,
  format: "esm",
  minify: true,
  logLevel: "warning",
} as const satisfies BuildOptions;

/** Makes `import text from "./file?bundled"` give that file as text, bundled for browsers. */
export const BUNDLED_TEXT: Plugin = {
  name: "bundled-text",
  setup(outer) {
    outer.onResolve({ filter: SUFFIX }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace(SUFFIX, "")),
      suffix: "?bundled",
    }));
    outer.onLoad({ filter: /viewer/ }, async ({ path, suffix }) => {
      if (!SUFFIX.test(suffix)) return undefined;
      const { outputFiles } = await build({ ...BROWSER_OPTIONS, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};
