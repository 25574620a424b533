// Checks the options of a pool and of its jobs, and lays one over the other.
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { checkLimits, optionError } from "../limits/limits.ts";
import { checkSandboxOptions, splitRunOptions } from "../sandbox/options.ts";
import { checkGlobals } from "../sandbox/sandbox.ts";
import type { SandboxOptions } from "../sandbox/types.ts";
import type { JobOptions, PoolOptions } from "./types.ts";

const DEFAULT_MAX_QUEUE = 10_000;

export interface PoolSettings {
  readonly workers: number;
  readonly maxQueue: number;
  /** A URL. */
  readonly setup: string | undefined;
  readonly sandbox: SandboxOptions;
}

function checkShared(options: SandboxOptions): SandboxOptions {
  for (const name of ["onPoll", "compiler"] as const) {
    if (options[name] !== undefined) throw optionError(`${name} is no option of a pool: it cannot cross threads`);
  }
  if (options.globals !== undefined) checkGlobals(options.globals);
  return options;
}

function setupUrl(setup: unknown): string | undefined {
  if (setup === undefined || setup instanceof URL) return setup?.href;
  if (typeof setup !== "string") throw optionError("setup must be the path or the URL of a module");
  return /^(?:file|data):/.test(setup) ? setup : pathToFileURL(setup).href;
}

export function checkPoolOptions(options: PoolOptions = {}): PoolSettings {
  if (typeof options !== "object" || options === null) throw optionError("The options must be an object");
  const { workers = availableParallelism(), maxQueue = DEFAULT_MAX_QUEUE, setup, ...sandbox } = options;
  if (!Number.isInteger(workers) || workers < 1) {
    throw optionError(`workers must be a whole number from 1, not ${String(workers)}`);
  }
  if (maxQueue !== Infinity && (!Number.isInteger(maxQueue) || maxQueue < 0)) {
    throw optionError(`maxQueue must be a whole number from 0, or Infinity, not ${String(maxQueue)}`);
  }
  return { workers, maxQueue, setup: setupUrl(setup), sandbox: checkShared(checkSandboxOptions(sandbox)) };
}

export function mergeJobOptions(pool: SandboxOptions, options: JobOptions | undefined): JobOptions {
  const [own, call] = splitRunOptions(options);
  const given = Object.entries(checkShared(own)).filter(([, value]) => value !== undefined);
  return {
    ...pool,
    ...Object.fromEntries(given),
    ...call,
    limits: { ...checkLimits(pool.limits), ...checkLimits(own.limits) },
    globals: { ...pool.globals, ...own.globals },
  };
}
