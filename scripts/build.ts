import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle.ts";

const ENTRIES: Record<string, string> = {
  index: "src/index.ts",
  wasm: "src/wasm.ts",
};

rmSync("dist", { recursive: true, force: true });
await build({ ...BUNDLE_OPTIONS, entryPoints: ENTRIES, outdir: "dist", splitting: true });
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/cli.js",
  // The argument parser is CommonJS, and asks for Node's own modules by `require`.
  banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
});
if (!process.argv.includes("--no-types")) {
  execFileSync("npx", ["tsc", "--project", "tsconfig.types.json"], { stdio: "inherit" });
}
