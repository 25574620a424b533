// What the benchmarks need of an engine. Each engine's module exports `load`.

export const MEMORY_BYTES = 2 ** 30;
export const TIMEOUT_MS = 600_000;

export type Tier = "auto" | "interpreter" | "stress";

export interface Order {
  readonly id: number;
  readonly total: number;
  readonly country: string;
  readonly isMember: boolean;
}

/** One global environment. */
export interface Guest {
  /** Runs a script for its effects. */
  load(source: string, filename: string): void;
  /** Runs a script whose value is a primitive. */
  evaluate(source: string): unknown;
  /** Makes a host function a global. */
  define(name: string, operation: (left: number, right: number) => number): void;
  /** `source` is a function expression. */
  compileRule(source: string): (order: Order) => unknown;
  /** What the engine has to say about the run so far. */
  remark(): string;
}

export interface Engine {
  /** A new guest, or on Node the process's own global environment. */
  main(): Guest;
  /** Runs a script in an environment of its own, used once. */
  evaluateFresh(source: string): unknown;
}
