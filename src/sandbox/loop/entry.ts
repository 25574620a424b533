import type { JSPromise } from "../../builtins/control/promises.ts";
import { Budget } from "../../limits/budget.ts";
import type { ResolvedLimits } from "../../limits/limits.ts";
import type { Job } from "../../runtime/agent.ts";
import type { Census } from "../../runtime/census.ts";
import type { LogBuffer } from "../console/log-buffer.ts";
import type { Alarm } from "./alarm.ts";
import type { HostCalls } from "./host-calls.ts";
import type { Outcome } from "./outcome.ts";
import type { Queue } from "./queue.ts";
import type { TimerQueue } from "./timer-queue.ts";

/** A host promise that must reject if its entry ends early. */
export interface Dependant {
  abandon(reason: unknown): void;
}

/** With its host promise, and the guest promise that only it may still hold. */
const DEPENDANT_BYTES = 1200;

/** One call from the host into the guest, and all the work that it starts. Its parts are made when first needed. */
export class Entry extends Budget {
  /** Nothing of it is left to run. `spent` says whether it ended early. */
  isOver = false;
  /** When it was made, until its first turn starts. That spares the turn a read of the clock. */
  startTime: number;
  jobs: Queue<Job> | null = null;
  timers: TimerQueue | null = null;
  hostCalls: HostCalls | null = null;
  /** Rejected promises that have no handler yet. */
  rejections: Set<JSPromise> | null = null;
  /** What the caller of `run` is waiting for. */
  outcome: Outcome | null = null;
  dependants: Set<Dependant> | null = null;
  /** How many of its guest promises the host is waiting for. */
  awaitedCount = 0;
  /** How many of those came from callbacks, so that one of its host calls may be waiting too. */
  awaitedCallbackCount = 0;
  logs: LogBuffer | null = null;
  /** When it must let the host run. */
  yieldTime: number;
  isYielding = false;
  alarm: Alarm | null = null;
  /** Behind `currentSignal`. */
  controller: AbortController | null = null;
  stopListening: (() => void) | null = null;

  constructor(limits: ResolvedLimits, now: number, yieldTime: number) {
    super(limits, now);
    this.startTime = now;
    this.yieldTime = yieldTime;
  }

  /** Whether it has work that will run, or a host call that may bring some. */
  get isBusy(): boolean {
    return (
      (this.jobs !== null && this.jobs.size > 0) ||
      (this.timers !== null && this.timers.first !== null) ||
      (this.hostCalls !== null && this.hostCalls.size > 0)
    );
  }

  get isNeeded(): boolean {
    return this.outcome !== null || this.awaitedCount > 0 || this.isBusy;
  }

  /** Lets go of everything. A promise reaction or a wrapper may name this entry for much longer. */
  close(): void {
    this.isOver = true;
    this.alarm?.cancel();
    this.stopListening?.();
    this.hostCalls?.drop();
    this.jobs = this.timers = this.hostCalls = this.rejections = this.outcome = null;
    this.dependants = this.logs = this.alarm = this.controller = this.stopListening = null;
  }

  traceWork(census: Census): void {
    for (const held of [this.jobs, this.timers, this.hostCalls, this.rejections, this.outcome]) census.visit(held);
    census.add((this.dependants?.size ?? 0) * DEPENDANT_BYTES);
  }
}
