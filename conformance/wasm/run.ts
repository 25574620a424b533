// Runs the WebAssembly specification's test scripts, and ends with the line `passed N of M`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { Option, program } from "commander";
import type { Backend } from "../../src/wasm.ts";
import { EXPECTED_FAILURES } from "./expected-failures.ts";
import { runScript, type ScriptResult } from "./script-runner.ts";

const ARCHIVE = "../shared/conformance/wasm-spec.tar.gz";
const SHOWN_FAILURES = 5;

function unpackSuite(): string {
  const root = ".suites/wasm-spec";
  if (existsSync(root)) return root;
  if (!existsSync(ARCHIVE)) program.error(`There is no ${ARCHIVE}. Pass --root with a folder of .wast scripts.`);
  mkdirSync(".suites", { recursive: true });
  execFileSync("tar", ["-xzf", ARCHIVE, "-C", ".suites"]);
  return root;
}

async function runFile(path: string, backend: Backend): Promise<ScriptResult> {
  try {
    return await runScript(new TextDecoder().decode(readFileSync(path)), backend);
  } catch (error) {
    return { total: 1, failures: [{ line: 1, message: `The script cannot be read: ${error}` }], beyondHost: false };
  }
}

/** Prints a script's failures, and returns whether they are exactly the expected ones. */
function report(script: string, { failures }: ScriptResult): boolean {
  const expected = EXPECTED_FAILURES.filter((entry) => `/${script}`.endsWith(`/${entry.script}`));
  const expectedLines = expected.flatMap((entry) => entry.lines);
  const unexpected = failures.filter(({ line }) => !expectedLines.includes(line));
  const stale = expectedLines.filter((line) => !failures.some((failure) => failure.line === line));
  for (const { lines, reason } of expected) console.log(`expected ${script}:${lines.join(",")}: ${reason}`);
  for (const line of stale) console.log(`FAIL ${script}:${line}: listed as an expected failure, but it passes`);
  for (const { line, message } of unexpected.slice(0, SHOWN_FAILURES))
    console.log(`FAIL ${script}:${line}: ${message}`);
  if (unexpected.length > SHOWN_FAILURES) console.log(`FAIL ${script}: ${unexpected.length - SHOWN_FAILURES} more`);
  return unexpected.length + stale.length === 0;
}

program
  .name("npm run conformance:wasm --")
  .option("--root <folder>", `a folder of .wast scripts (default: unpacked from ${ARCHIVE})`)
  .addOption(new Option("--backend <name>").choices(["js", "host", "auto"]).default("js"))
  .argument("[filters...]", "run only the scripts whose paths contain one of these")
  .parse();
const { root = unpackSuite(), backend } = program.opts<{ root?: string; backend: Backend }>();
const scripts = readdirSync(root, { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll(sep, "/"))
  .filter((path) => /\.wast$/i.test(path))
  .filter((path) => program.args.length === 0 || program.args.some((filter) => path.includes(filter)))
  .sort();
if (scripts.length === 0) program.error(`There are no matching .wast scripts in ${root}`);

let total = 0;
let failed = 0;
let scriptsBeyondHost = 0;
let failedBeyondHost = 0;
for (const script of scripts) {
  const result = await runFile(join(root, script), backend);
  total += result.total;
  failed += result.failures.length;
  if (backend === "host" && result.beyondHost) {
    scriptsBeyondHost++;
    failedBeyondHost += result.failures.length;
  } else if (!report(script, result)) {
    process.exitCode = 1;
  }
}
if (scriptsBeyondHost > 0) {
  console.log(`expected ${failedBeyondHost} failures in ${scriptsBeyondHost} scripts that the host itself cannot run`);
}
console.log(`passed ${total - failed} of ${total}`);
