// A guest can start a step just before its deadline. So the figure that matters is the longest stretch in which the clock
// was not read, less the time that the engine first made sure was left. No run can overshoot its limit by more.
import { Sandbox, type SandboxOptions } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";

export const MAX_OVERRUN_MS = 50;
/** A pause of the host's collector or scheduler does not come back. */
export const ATTEMPTS = 5;

/** Measures in CPU time as well, and believes the smaller: other processes lengthen one, and helper threads the other. */
export class Stopwatch {
  longestMs = 0;
  laps = 0;
  /** The engine has checked that this much time is left, so that much of the next stretch cannot be an overrun. */
  private grantedMs = 0;
  private wall = 0;
  private cpu = 0;

  /** A sandbox in which each reading of the clock ends a lap. A guest gets as far on a busy machine as on an idle one. */
  createSandbox(options: SandboxOptions): Sandbox {
    const onPoll = (): void => {
      meter.budget.cpuUsedMs -= this.lap();
    };
    const box = new Sandbox({ ...options, onPoll });
    const { meter } = box[ISOLATE].realm;
    const { checkClock } = meter;
    meter.checkClock = (comingMs = 0) => {
      checkClock.call(meter, comingMs);
      this.grantedMs = comingMs + meter.budget.marginMs;
    };
    return box;
  }

  start(): void {
    this.lap();
    this.longestMs = 0;
    this.laps = 0;
  }

  /** Gives the time in the lap for which other processes had the processor. */
  lap(): number {
    const wall = performance.now();
    const { user, system } = process.cpuUsage();
    const cpu = (user + system) / 1000;
    // CPU time may advance in coarse steps.
    const gap = wall - this.wall;
    const workedMs = gap < 4 ? gap : Math.min(gap, cpu - this.cpu);
    this.longestMs = Math.max(this.longestMs, workedMs - this.grantedMs);
    this.grantedMs = 0;
    this.laps++;
    this.wall = wall;
    this.cpu = cpu;
    return gap - workedMs;
  }
}
