// Bundles and runs the tests. Arguments keep only the files whose paths contain one of them.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle.ts";

const OUTPUT = ".build/test";
const filters = process.argv.slice(2);
const files = readdirSync("test", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts"))
  .filter((file) => filters.length === 0 || filters.some((filter) => `test/${file}`.includes(filter)));
if (files.length === 0) throw new Error(`No test file matches ${filters.join(", ")}`);

rmSync(OUTPUT, { recursive: true, force: true });
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: files.map((file) => `test/${file}`),
  outbase: "test",
  outdir: OUTPUT,
  packages: "external",
});
const bundles = files.map((file) => `${OUTPUT}/${file.replace(/\.ts$/, ".js")}`);
const flags = ["--test", "--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
process.exitCode = spawnSync(process.execPath, [...flags, ...bundles], { stdio: "inherit" }).status ?? 1;
