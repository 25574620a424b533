// Runs the same work on Tappet, quickjs-emscripten and plain Node, checks that they agree, and prints the ratios.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { InvalidArgumentError, Option, program } from "commander";
import { drawChart } from "./chart.ts";
import type { Tier } from "./engines/engine.ts";
import { BUILD_FOLDER, buildPrograms, measure } from "./measure.ts";
import { printPassWorth } from "./passes.ts";
import { BOUNDARY, START_UP } from "./suites/embedding.ts";
import { KERNEL_SUITE } from "./suites/kernels.ts";
import { LIBRARIES } from "./suites/libraries.ts";
import { OCTANE, WHOLE_OCTANE } from "./suites/octane.ts";
import { type Row, Table } from "./table.ts";
import type { EngineName, Measurement, Program, Suite, Task } from "./task.ts";

const SUITES = [OCTANE, LIBRARIES, KERNEL_SUITE, START_UP, BOUNDARY];
/** These run only when they are named. */
const LONG_SUITES = [WHOLE_OCTANE];
const EARLIER_RUNS = 5;
const COLUMNS = ["node", "quickjs", "tappet", "interpreter"] as const;

type Column = (typeof COLUMNS)[number];

interface Options {
  readonly engines?: string[];
  readonly tier: Tier;
  readonly scale: number;
  readonly warm?: true;
  readonly repeated?: true;
  readonly cpuTime?: true;
  readonly cpuProf?: true;
  readonly nodeFlags?: string;
  readonly chart?: string;
}

function parseScale(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

function parseEngines(text: string): string[] {
  const names = text.split(",");
  if (names.every((name) => COLUMNS.includes(name as Column))) return names;
  throw new InvalidArgumentError(`The engines are ${COLUMNS.join(", ")}.`);
}

function columnsFor(suite: Suite, { engines, repeated }: Options): Column[] {
  return COLUMNS.filter(
    (name) => engines?.includes(name) ?? (name !== "interpreter" || suite.comparesInterpreter),
  ).filter((name) => !repeated || name !== "node");
}

function tappetFlags(profileName: string, { cpuProf, nodeFlags }: Options): string[] {
  const profiling = ["--cpu-prof", `--cpu-prof-dir=${BUILD_FOLDER}`, `--cpu-prof-name=${profileName}.cpuprofile`];
  return [...(cpuProf ? profiling : []), ...(nodeFlags?.split(" ") ?? [])];
}

function timeOf({ cpuMs, wallMs }: Measurement, options: Options): number {
  return options.cpuTime ? cpuMs : wallMs;
}

/** The first failure, if there is one. */
function medianOf(results: readonly (Measurement | Error)[], options: Options): Measurement | Error {
  const failure = results.find((result) => result instanceof Error);
  const byTime = (first: Measurement, second: Measurement): number => timeOf(first, options) - timeOf(second, options);
  return failure ?? (results as Measurement[]).toSorted(byTime)[results.length >> 1];
}

/** The first engine that finishes gives the result that the others must match. */
async function runProgram(suite: Suite, { name, prepare }: Program, table: Table, options: Options): Promise<Row> {
  const work = await prepare(options.scale, options.warm);
  const row = new Map<string, { ms: number; peakBytes: number }>();
  const earlierRuns = options.repeated ? EARLIER_RUNS : 0;
  const columns = columnsFor(suite, options);
  const measureOn = (column: Column): Measurement | Error => {
    const engine: EngineName = column === "interpreter" ? "tappet" : column;
    const task: Task = { engine, tier: column === "interpreter" ? column : options.tier, work, earlierRuns };
    const flags = engine === "tappet" ? tappetFlags(column === "tappet" ? name : `${name}-${column}`, options) : [];
    return measure(task, flags);
  };
  // The engines take turns, so that a noisy spell slows them alike.
  const rounds = Array.from({ length: suite.repeats }, () => columns.map(measureOn));
  let expected: string | undefined;
  let remark = "";
  for (const [index, column] of columns.entries()) {
    const result = medianOf(
      rounds.map((round) => round[index]),
      options,
    );
    if (result instanceof Error || result.digest !== (expected ?? result.digest)) {
      console.error(`FAIL ${name} on ${column}: ${result instanceof Error ? result.message : "the result differs"}`);
      process.exitCode = 1;
      continue;
    }
    expected = result.digest;
    row.set(column, { ms: timeOf(result, options), peakBytes: result.peakBytes });
    if (column === "tappet") remark = result.remark;
  }
  table.add(name, row, remark);
  return row;
}

program
  .name("npm run bench --")
  .argument(
    "[names...]",
    `suites (${SUITES.map(({ name }) => name).join(", ")}), programs, "passes" or "wasm", all by default; or "${WHOLE_OCTANE.name}"`,
  )
  .option("--engines <list>", `some of ${COLUMNS.join(",")}; the last is Tappet without its compiler`, parseEngines)
  .addOption(new Option("--tier <name>", "Tappet's tier").choices(["auto", "interpreter", "stress"]).default("auto"))
  .option("--scale <factor>", "multiplies the amount of work", parseScale, 1)
  .option("--warm", "load each program and do its work once, then time doing as much again")
  .option("--repeated", "time each program in a new sandbox of a process that has run it five times; not on node")
  .option("--cpu-time", "count the CPU time of all threads, not wall time: steadier on a busy machine")
  .option("--cpu-prof", `write a profile of each Tappet process into ${BUILD_FOLDER}`)
  .option("--node-flags <flags>", "more flags for the Tappet processes")
  .option("--chart <file>", "draw Octane's and the libraries' results as SVG")
  .parse();
const options = program.opts<Options>();
const names = program.args;
const knownNames = [...SUITES.flatMap((suite) => [suite, ...suite.programs]), ...LONG_SUITES]
  .map(({ name }) => name)
  .concat("passes", "wasm");
const unknownName = names.find((name) => !knownNames.includes(name));
if (unknownName !== undefined) program.error(`Nothing is named ${unknownName}. There are: ${knownNames.join(", ")}`);

await buildPrograms(options.cpuProf === true);
console.log(`Node ${process.versions.node}. A ratio a/b is a's time over b's; MiB is the process's peak memory.`);
const charted: [string, Row][] = [];
for (const suite of [...SUITES, ...LONG_SUITES.filter(({ name }) => names.includes(name))]) {
  const isWhole = names.length === 0 || names.includes(suite.name);
  const programs = suite.programs.filter(({ name }) => isWhole || names.includes(name));
  if (programs.length === 0) continue;
  const table = new Table(suite.name, columnsFor(suite, options));
  for (const each of programs) {
    const row = await runProgram(suite, each, table, options);
    if (suite === OCTANE || suite === LIBRARIES) charted.push([each.name, row]);
  }
  if (suite.hasMean && programs.length > 1) table.printMeans();
}
if (options.chart !== undefined) writeFileSync(options.chart, drawChart(charted));
if (names.length === 0 || names.includes("passes")) await printPassWorth(options.scale);
// WebAssembly has other engines to stand beside, so it has a runner of its own.
if (names.length === 0 || names.includes("wasm")) {
  if (spawnSync("npm run --silent bench:wasm", { shell: true, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
