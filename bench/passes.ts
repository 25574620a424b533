// What each part of the optimizer is worth: the time of a warm round without it, over that with everything.
import { OPTIONAL_PARTS } from "../src/jit/compiler.ts";
import { PASSES } from "../src/opt/passes.ts";
import { measure } from "./measure.ts";
import { KERNEL_SUITE } from "./suites/kernels.ts";
import { OCTANE } from "./suites/octane.ts";
import type { Work } from "./task.ts";

const NAMES = ["orbits", "temporaries", "pipelines", "machine", "raytrace", "crypto", "regexp"];
const PROGRAMS = [...KERNEL_SUITE.programs, ...OCTANE.programs].filter(({ name }) => NAMES.includes(name));

const SWEEPS = 4;
const ROWS_PER_USUAL_RUN = 20;
/** A time within this much of the usual is not worth measuring again. */
const NOISE = 1.15;

function timeWithout(disabledPasses: string[], work: Work): number {
  const result = measure({ engine: "tappet", tier: "auto", work, disabledPasses }, []);
  if (result instanceof Error) throw result;
  return result.wallMs;
}

function printLine(title: string, cells: readonly string[]): void {
  console.log([title.padEnd(24), ...cells.map((cell) => cell.padStart(11))].join("  "));
}

/** Noise only ever adds time, so the least of several runs counts. It comes in spells, so those runs lie far apart. */
export async function printPassWorth(scale: number): Promise<void> {
  const works: Work[] = [];
  for (const { prepare } of PROGRAMS) works.push(await prepare(scale, true));
  const optional = PASSES.filter(({ isOptional }) => isOptional).map(({ name }) => name);
  const rows = [...new Set([...OPTIONAL_PARTS, ...optional])].map((name) => ({
    name,
    times: works.map(() => Infinity),
  }));
  const usual = works.map(() => Infinity);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [column, work] of works.entries()) {
      for (const [row, { name, times }] of rows.entries()) {
        if (row % ROWS_PER_USUAL_RUN === 0) usual[column] = Math.min(usual[column], timeWithout([], work));
        if (times[column] > NOISE * usual[column]) times[column] = Math.min(times[column], timeWithout([name], work));
      }
    }
  }
  console.log();
  printLine(
    "time with this off",
    PROGRAMS.map(({ name }) => name),
  );
  for (const { name, times } of rows)
    printLine(
      name,
      times.map((time, column) => (time / usual[column]).toFixed(2)),
    );
}
