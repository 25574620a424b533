// What the benchmark's parent process asks of a child, and what it gets back.
import type { Tier } from "./engines/engine.ts";

export type EngineName = "node" | "quickjs" | "tappet";

export type Work =
  /** Loads the files, then evaluates `call`. With a `warmUp` between them, only `call` is timed. */
  | { readonly kind: "program"; readonly files: readonly string[]; readonly warmUp?: string; readonly call: string }
  | { readonly kind: "first-result" }
  | { readonly kind: "fresh-sandbox" | "guest-rule" | "host-function"; readonly count: number };

export interface Task {
  readonly engine: EngineName;
  readonly tier: Tier;
  readonly work: Work;
  /** A program first runs whole, untimed, in this many other environments of the process. */
  readonly earlierRuns?: number;
  readonly disabledPasses?: readonly string[];
}

export interface Measurement {
  readonly wallMs: number;
  /** Of all the process's threads. */
  readonly cpuMs: number;
  /** The process's greatest resident size. */
  readonly peakBytes: number;
  /** Of the result, which must be the same on every engine. */
  readonly digest: string;
  readonly remark: string;
}

export interface Program {
  readonly name: string;
  /** `scale` multiplies the amount of work. A warm run, where a program has one, first does as much work untimed. */
  prepare(scale: number, isWarm?: boolean): Promise<Work>;
}

export interface Suite {
  readonly name: string;
  readonly programs: readonly Program[];
  /** Each program runs in this many processes, and the median counts. */
  readonly repeats: number;
  /** Whether Tappet also runs it with `tier: "interpreter"`. */
  readonly comparesInterpreter: boolean;
  /** Whether its programs are alike enough for a mean to say something. */
  readonly hasMean: boolean;
}

export function scaled(count: number, scale: number): number {
  return Math.max(1, Math.round(count * scale));
}
