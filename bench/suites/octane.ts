// Octane's programs, unchanged and with their own checks. Each does a fixed amount of work.
import { mkdirSync, writeFileSync } from "node:fs";
import { BUILD_FOLDER } from "../measure.ts";
import type { Program, Suite } from "../task.ts";

const FOLDER = "node_modules/benchmark-octane/lib/octane";
const SHELL_FILE = `${BUILD_FOLDER}/octane-shell.js`;
/** Some of the programs expect a shell's two functions to exist. */
const SHELL = 'function print() {} function read() { throw new Error("There are no files"); }';

const BENCHMARKS = "BenchmarkSuite.suites[0].benchmarks";
const SET_UP = `BenchmarkSuite.ResetRNG(); ${BENCHMARKS}.forEach(function (benchmark) { benchmark.Setup(); });`;
const TEAR_DOWN = `${BENCHMARKS}.map(function (benchmark) { benchmark.TearDown(); return benchmark.name; }).join();`;

/** Runs `share` of the iterations that Octane itself gives for a fixed run. */
function iterate(share: number, leastIterations: number): string {
  return `${BENCHMARKS}.forEach(function (benchmark) {
    var iterations = Math.max(${leastIterations}, Math.round(benchmark.deterministicIterations * ${share}));
    for (var done = 0; done < iterations; done++) benchmark.run();
  });`;
}

function octane(name: string, share: number, scripts = [name], leastIterations = 1): Program {
  const files = [SHELL_FILE, ...["base", ...scripts].map((script) => `${FOLDER}/${script}.js`)];
  return {
    name,
    async prepare(scale, isWarm) {
      mkdirSync(BUILD_FOLDER, { recursive: true });
      writeFileSync(SHELL_FILE, SHELL);
      const work = iterate(share * scale, leastIterations);
      if (isWarm) return { kind: "program", files, warmUp: SET_UP + work, call: work + TEAR_DOWN };
      return { kind: "program", files, call: SET_UP + work + TEAR_DOWN };
    },
  };
}

const PROGRAMS: readonly Parameters<typeof octane>[] = [
  ["richards", 0.15],
  ["deltablue", 0.13],
  ["crypto", 0.08],
  ["raytrace", 0.11],
  ["earley-boyer", 0.07],
  ["regexp", 0.2],
  ["splay", 0.25],
  // It checks its result in the fifteenth frame.
  ["navier-stokes", 0.25, ["navier-stokes"], 15],
  ["pdfjs", 0.35],
  ["gbemu", 0.4, ["gbemu-part1", "gbemu-part2"]],
  ["box2d", 0.3],
  ["code-load", 0.3],
  ["zlib", 0.1, ["zlib", "zlib-data"]],
  ["mandreel", 0.15],
  ["typescript", 0.4, ["typescript", "typescript-input", "typescript-compiler"]],
];

export const OCTANE: Suite = {
  name: "octane",
  repeats: 1,
  comparesInterpreter: false,
  hasMean: true,
  programs: PROGRAMS.map((row) => octane(...row)),
};

/** All of Octane's iterations, which take QuickJS a quarter of an hour. */
export const WHOLE_OCTANE: Suite = {
  ...OCTANE,
  name: "whole-octane",
  programs: PROGRAMS.map(([name, , ...rest]) => octane(name, 1, ...rest)),
};
