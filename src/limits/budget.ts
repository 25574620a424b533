import type { LimitError } from "./limit-error.ts";
import type { ResolvedLimits } from "./limits.ts";

/** What one entry has spent of its limits. It outlives the stretches of running that it pays for. */
export class Budget {
  readonly limits: ResolvedLimits;
  /** On the clock of `performance.now()`. */
  readonly wallDeadline: number;
  fuelUsed = 0;
  cpuUsedMs = 0;
  /** Once set it is thrown at every later poll, so swallowing it gains nothing. */
  spent: LimitError | null = null;

  constructor(limits: ResolvedLimits) {
    this.limits = limits;
    this.wallDeadline = performance.now() + limits.timeoutMs;
  }
}
