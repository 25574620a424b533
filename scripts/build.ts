import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle.ts";

const ENTRIES: Record<string, string> = {
  index: "src/index.ts",
};

rmSync("dist", { recursive: true, force: true });
await build({ ...BUNDLE_OPTIONS, entryPoints: ENTRIES, outdir: "dist", splitting: true });
if (!process.argv.includes("--no-types")) {
  execFileSync("npx", ["tsc", "--project", "tsconfig.types.json"], { stdio: "inherit" });
}
