import type { CallOptions, SandboxOptions } from "../sandbox/types.ts";

type SharedOptions = Omit<SandboxOptions, "onPoll" | "compiler">;

export interface PoolOptions extends SharedOptions {
  /** How many threads. By default one for each core. */
  workers?: number;
  /** How many jobs may wait for a worker. Default 10,000. */
  maxQueue?: number;
  /** The path or URL of a module that each worker loads. Its exports are globals, and its functions are synchronous. */
  setup?: string | URL;
}

/** These go over the pool's: `limits` and `globals` name by name, and the others whole. */
export interface JobOptions extends SharedOptions, CallOptions {}
