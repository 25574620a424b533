import { readClock } from "./clock.ts";
import type { ResolvedLimits } from "./limits.ts";

/** Starts a field as a double. Were one to become a double later, the host would discard all code that uses a meter. */
export const DOUBLE_ZERO = -0;

/** What one entry has spent of its limits. It outlives the stretches of running that it pays for. */
export class Budget {
  readonly limits: ResolvedLimits;
  /** On the clock of `readClock`. */
  readonly wallDeadline: number;
  fuelUsed = DOUBLE_ZERO;
  /** Time is up this much early, to leave room for a pause of the host. */
  marginMs = DOUBLE_ZERO;
  cpuUsedMs = DOUBLE_ZERO;
  peakMemoryBytes = DOUBLE_ZERO;
  /** Why it may not go on, such as a `LimitError`. It is thrown at every later poll, so swallowing it gains nothing. */
  spent: Error | null = null;

  constructor(limits: ResolvedLimits, now = readClock()) {
    this.limits = limits;
    this.wallDeadline = now + limits.timeoutMs;
  }

  /** A job may name the budget that pays for it. That is no part of the guest's heap. */
  trace(): void {}
}
