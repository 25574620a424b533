// Bundles and runs the tests. Arguments keep only the files whose paths contain one of them.
// `--kind browser` runs the *.browser.ts files in place of the *.test.ts, which are brief and need nothing but npm.
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { buildCode } from "./build-code.ts";
import { BUILT_PACKAGE } from "./built-package.ts";
import { BUNDLE_OPTIONS } from "./bundle.ts";

const { values, positionals: filters } = parseArgs({ allowPositionals: true, options: { kind: { type: "string" } } });
const { kind = "test" } = values;
const OUTPUT = `.build/${kind}`;
const files = readdirSync("test", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(`.${kind}.ts`))
  .filter((file) => filters.length === 0 || filters.some((filter) => `test/${file}`.includes(filter)));
if (files.length === 0) throw new Error(`No test file matches ${filters.join(", ")}`);

rmSync(OUTPUT, { recursive: true, force: true });
const { metafile } = await build({
  ...BUNDLE_OPTIONS,
  entryPoints: files.map((file) => `test/${file}`),
  outbase: "test",
  outdir: OUTPUT,
  packages: "external",
  splitting: true,
  inject: ["test/whole-engine.ts"],
  metafile: true,
});
if ("scripts/built-package.ts" in metafile.inputs) {
  rmSync(BUILT_PACKAGE, { recursive: true, force: true });
  await buildCode(BUILT_PACKAGE);
}
const bundles = files.map((file) => `${OUTPUT}/${file.replace(/\.ts$/, ".js")}`);
const flags = ["--test", "--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
// These files end before the host's inlining has repaid its cost. The other kinds, and the conformance suites, run with it.
if (kind === "test") flags.push("--no-turbo-inlining");
process.exitCode = spawnSync(process.execPath, [...flags, ...bundles], { stdio: "inherit" }).status ?? 1;
