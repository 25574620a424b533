// Runs test262, and ends with the line `passed N of M`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import { Option, program } from "commander";
import { bundleProgram } from "../../scripts/bundle.ts";
import { parseCount } from "../../scripts/parse-count.ts";
import type { Settings } from "./run-test.ts";
import { Tally } from "./tally.ts";
import { runInWorkers } from "./workers.ts";

const ARCHIVE = "../shared/conformance/test262.tar.gz";
const UNPACKED = ".suites/test262";
const WORKER = ".build/conformance/test262-worker.js";

interface Options {
  readonly root?: string;
  readonly tier: Settings["tier"];
  readonly jobs: number;
  readonly slow?: number;
  readonly except?: string;
  readonly every: number;
}

function unpackSuite(): string {
  if (existsSync(UNPACKED)) return UNPACKED;
  if (!existsSync(ARCHIVE)) program.error(`There is no ${ARCHIVE}. Pass --root with a test262 folder and its harness.`);
  mkdirSync(".suites", { recursive: true });
  execFileSync("tar", ["-xzf", ARCHIVE, "-C", ".suites"]);
  return UNPACKED;
}

function findTests(root: string, filters: readonly string[]): string[] {
  const folder = existsSync(join(root, "test")) ? "test" : ".";
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .map((path) => join(folder, path).replaceAll(sep, "/"))
    .filter((path) => /\.js$/i.test(path) && !path.includes("_FIXTURE") && !path.startsWith("harness/"))
    .filter((path) => filters.length === 0 || filters.some((filter) => path.includes(filter)))
    .sort();
}

program
  .name("npm run conformance:js --")
  .option("--root <folder>", `the suite, or any part of it (default: unpacked from ${ARCHIVE})`)
  .addOption(new Option("--tier <name>").choices(["auto", "interpreter", "stress"]).default("auto"))
  .option("--jobs <count>", "processes to run at once", parseCount, availableParallelism())
  .option("--except <text>", "leave out the tests whose paths contain this")
  .option("--every <count>", "run a sample: one test in this many", parseCount, 1)
  .option("--slow <ms>", "name the tests that take longer than this", parseCount)
  .argument("[filters...]", "run only the tests whose paths contain one of these")
  .parse();
const { root = unpackSuite(), tier, jobs, slow = Infinity, except, every } = program.opts<Options>();
if (!existsSync(root)) program.error(`There is no folder ${root}`);
const tests = findTests(root, program.args).filter((_, index) => index % every === 0);
if (tests.length === 0) program.error(`There are no matching tests in ${root}`);
const harness = join(existsSync(join(root, "harness")) ? root : unpackSuite(), "harness");

await bundleProgram("conformance/js/worker.ts", WORKER);
const tally = new Tally();
const isExcepted = (test: string): boolean => except !== undefined && test.includes(except);
for (const test of tests.filter(isExcepted)) tally.add(test, { status: "left out", detail: `--except ${except}` });
const chosen = tests.filter((test) => !isExcepted(test));
await runInWorkers(WORKER, { root, harness, tier }, chosen, jobs, (test, outcome) => {
  const { elapsedMs = 0 } = outcome;
  if (elapsedMs > slow) console.log(`SLOW ${test}: ${Math.round(elapsedMs)} ms`);
  tally.add(test, outcome);
});
tally.print(tier === "stress");
process.exitCode = tally.surprises === 0 ? 0 : 1;
