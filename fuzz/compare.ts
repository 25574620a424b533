// Runs a batch of programs on Node and in the three tiers, and finds the first on which they differ.
import { Script } from "../src/index.ts";
import { OPTIONAL_PARTS } from "../src/jit/compiler.ts";
import type { EventListener } from "../src/jit/events.ts";
import { BASE_PATIENCE } from "../src/jit/thresholds.ts";
import { PASSES } from "../src/opt/pipeline.ts";
import { NodeEngine, type Outcome, TappetEngine } from "./engines.ts";
import { generateProgram, type Program, sourceOf } from "./generate.ts";
import { Random } from "./random.ts";

/** Programs in a batch share their sandboxes, since making those costs more than running one. */
const BATCH_SIZE = 100;
/** The globals and the code of more programs would fill the small memory limit. */
const CENSUS_BATCH_SIZE = 30;

const MIB = 2 ** 20;
/** A program that takes more than these in the interpreter has run away, and is left out. */
const RUNAWAY = { fuel: 400_000, memoryBytes: 4 * MIB, stackDepth: 1000 };
const COMPILING_TIERS = ["auto", "stress"] as const;

export interface Batch {
  readonly seed: number;
  /**
   * Under `fuel` every program has a finite limit, and half of them run into it. Under `census` the memory limit is
   * small, and the programs make enough garbage to reach it.
   */
  readonly mode: "plain" | "fuel" | "census";
  readonly patience: number;
  readonly disabledPasses: readonly string[];
  /** Whether the verifier checks each graph after each pass. */
  readonly verifies: boolean;
  readonly programs: readonly Program[];
}

export interface Difference {
  /** The position of the program in its batch. */
  readonly at: number;
  /** Who differs, and in what. Shrinking keeps this the same. */
  readonly kind: string;
  readonly detail: string;
}

export interface Comparison {
  readonly compared: number;
  readonly difference: Difference | null;
}

export function generateBatch(seed: number): Batch {
  const random = new Random(-seed);
  const optional = [...OPTIONAL_PARTS, ...PASSES.filter((pass) => pass.isOptional).map((pass) => pass.name)];
  const mode = (["plain", "fuel", "plain", "census", "plain"] as const)[seed % 5];
  const length = mode === "census" ? CENSUS_BATCH_SIZE : BATCH_SIZE;
  return {
    seed,
    mode,
    patience: random.pick([30, 60, 60, 120]) / BASE_PATIENCE,
    disabledPasses: random.below(8) === 0 ? [random.pick(optional)] : [],
    verifies: seed % 4 === 1,
    programs: Array.from({ length }, (_, index) => generateProgram(seed * BATCH_SIZE + index)),
  };
}

function firstDifferingLine(expected: string, found: string): string {
  const [left, right] = [expected.split("\n"), found.split("\n")];
  const differing = left.findIndex((line, index) => line !== right[index]);
  const at = differing < 0 ? left.length : differing;
  return `line ${at + 1}: expected ${left[at]}\n        but found ${right[at]}`;
}

function differ(
  name: string,
  expected: Outcome,
  found: Outcome,
  fields: readonly (keyof Outcome)[],
): Omit<Difference, "at"> | null {
  const field = fields.find((each) => expected[each] !== found[each]);
  if (field === undefined) return null;
  const detail =
    field === "stop"
      ? `expected ${expected.stop}, but found ${found.stop}`
      : firstDifferingLine(`${expected[field]}`, `${found[field]}`);
  return { kind: `${name}: ${field}`, detail };
}

/** A program, and what it did in the interpreter. */
interface Trial {
  readonly at: number;
  readonly source: string;
  readonly script: Script;
  readonly fuel: number;
  readonly expected: Outcome;
}

/** Leaves out the programs that run away, and puts last those that would slow the rest. */
function interpret({ mode, programs }: Batch): Trial[] {
  const limits = { memoryBytes: RUNAWAY.memoryBytes, stackDepth: RUNAWAY.stackDepth, timeoutMs: Infinity };
  const [first, last]: Trial[][] = [[], []];
  let interpreter: TappetEngine | null = null;
  for (const [at, program] of programs.entries()) {
    const source = sourceOf(program);
    const script = new Script(source, { filename: "program.js" });
    const random = new Random(~program.seed);
    const isCutShort = mode === "fuel" && random.below(2) === 0;
    const fuel = isCutShort ? 500 + random.below(8000) : RUNAWAY.fuel;
    interpreter ??= new TappetEngine("interpreter", limits, mode === "census");
    const expected = interpreter.run(script, fuel);
    const hasRunAway =
      expected.stop === "memory" ||
      (expected.stop === "fuel" && !isCutShort) ||
      // Node has other caps on these two.
      /Maximum (?:call stack|BigInt size)/.test(expected.traces);
    if (!hasRunAway) (interpreter.hasIndexedPrototypes ? last : first).push({ at, source, script, fuel, expected });
    if (hasRunAway || interpreter.hasIndexedPrototypes) interpreter = null;
  }
  return [...first, ...last];
}

export function compareBatch(batch: Batch, onEvent?: EventListener, timeoutMs = 60_000): Comparison {
  const { seed, mode, patience, disabledPasses } = batch;
  const { stackDepth } = RUNAWAY;
  // Compiled code counts too, and the stress tier's takes up to 2 MiB more than the interpreter needs.
  const limits = { memoryBytes: (mode === "census" ? 6 : 64) * MIB, stackDepth, timeoutMs };
  const compiler = { seed, patience, disabledPasses, onEvent, verify: batch.verifies };
  const node = new NodeEngine();
  const tiers = new Map(
    COMPILING_TIERS.map((tier) => [tier, new TappetEngine(tier, limits, mode === "census", compiler)]),
  );
  const trials = interpret(batch);
  for (const [compared, { at, source, script, fuel, expected }] of trials.entries()) {
    // Node has no fuel, so it could not stop where the tiers do.
    let found =
      expected.stop === "fuel" ? null : differ("interpreter and Node", node.run(source), expected, ["stop", "log"]);
    for (const [tier, engine] of tiers) {
      const limit = mode === "fuel" ? fuel : Infinity;
      found ??= differ(`${tier} and interpreter`, expected, engine.run(script, limit), [
        "stop",
        "log",
        "traces",
        "fuel",
      ]);
    }
    if (found !== null) return { compared, difference: { at, ...found } };
  }
  return { compared: trials.length, difference: null };
}
