// What each part of the optimizer is worth: the time of a warm round without it, over that with everything.
import { OPTIONAL_PARTS } from "../src/jit/compiler.ts";
import { PASSES } from "../src/opt/passes.ts";
import { measure } from "./measure.ts";
import { KERNEL_SUITE } from "./suites/kernels.ts";
import { OCTANE } from "./suites/octane.ts";
import type { Work } from "./task.ts";

const NAMES = ["orbits", "temporaries", "pipelines", "machine", "raytrace", "crypto", "regexp"];
const PROGRAMS = [...KERNEL_SUITE.programs, ...OCTANE.programs].filter(({ name }) => NAMES.includes(name));

const USUAL_RUNS = 5;
const MAX_RUNS = 3;
/** A time within this much of the usual is not worth measuring again. */
const NOISE = 1.15;

function timeWithout(disabledPasses: string[], work: Work): number {
  const result = measure({ engine: "tappet", tier: "auto", work, disabledPasses }, []);
  if (result instanceof Error) throw result;
  return result.wallMs;
}

/** Noise only ever adds time, so the least of several runs counts. */
function leastTime(disabledPasses: string[], work: Work, runs: number, enoughMs = 0): number {
  let least = Infinity;
  for (let run = 0; run < runs && least > enoughMs; run++) least = Math.min(least, timeWithout(disabledPasses, work));
  return least;
}

function printLine(title: string, cells: readonly string[]): void {
  console.log([title.padEnd(24), ...cells.map((cell) => cell.padStart(11))].join("  "));
}

export async function printPassWorth(scale: number): Promise<void> {
  const works: Work[] = [];
  for (const { prepare } of PROGRAMS) works.push(await prepare(scale, true));
  const usual = works.map((work) => leastTime([], work, USUAL_RUNS));
  console.log();
  printLine(
    "time with this off",
    PROGRAMS.map(({ name }) => name),
  );
  const optional = PASSES.filter(({ isOptional }) => isOptional).map(({ name }) => name);
  for (const name of new Set([...OPTIONAL_PARTS, ...optional])) {
    printLine(
      name,
      works.map((work, index) => (leastTime([name], work, MAX_RUNS, NOISE * usual[index]) / usual[index]).toFixed(2)),
    );
  }
}
