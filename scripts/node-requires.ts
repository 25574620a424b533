import { isBuiltin } from "node:module";
import type { Plugin } from "esbuild";

/** Turns a CommonJS library's `require` of one of Node's modules into an import, since an ES module has no `require`. */
export const NODE_REQUIRES: Plugin = {
  name: "node-requires",
  setup(build) {
    build.onResolve({ filter: /^[\w:/]+$/ }, ({ kind, path }) =>
      kind === "require-call" && isBuiltin(path) ? { path: path.replace(/^node:/, ""), namespace: "node" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "node" }, ({ path }) => ({
      contents: `import builtin from "node:${path}"; module.exports = builtin;`,
    }));
  },
};
