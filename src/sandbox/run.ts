// Runs in a fresh sandbox that is used once.
import { LimitError } from "../limits/limit-error.ts";
import { splitRunOptions } from "./options.ts";
import { Sandbox } from "./sandbox.ts";
import type { Script } from "./script.ts";
import type { GuestValue, RunOptions, RunResult } from "./types.ts";

/** `Sandbox.run`, in a fresh sandbox. */
export async function run<Result = GuestValue>(source: string | Script, options?: RunOptions): Promise<Result> {
  const [sandboxOptions, callOptions] = splitRunOptions(options);
  return new Sandbox(sandboxOptions).run<Result>(source, callOptions);
}

/** @internal The result of a run whose sandbox could not be made. */
export function unstartedResult(error: LimitError): RunResult<never> {
  const usage = { fuel: 0, peakMemoryBytes: 0, cpuMs: 0, wallMs: 0, optimized: 0, deopts: 0 };
  return { ok: false, value: undefined, error, logs: [], usage };
}

/** `Sandbox.tryRun`, in a fresh sandbox. */
export async function tryRun<Result = GuestValue>(
  source: string | Script,
  options?: RunOptions,
): Promise<RunResult<Result>> {
  const [sandboxOptions, callOptions] = splitRunOptions(options);
  let sandbox: Sandbox;
  try {
    sandbox = new Sandbox(sandboxOptions);
  } catch (error) {
    // The globals alone were more than the memory limit.
    if (!(error instanceof LimitError)) throw error;
    return unstartedResult(error);
  }
  return sandbox.tryRun<Result>(source, callOptions);
}
