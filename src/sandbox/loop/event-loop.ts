// Runs entries in turns. A turn is one stretch of running under one entry's budget, with the host waiting.

import { rejectionOf } from "../../builtins/control/async-frames.ts";
import { type JSPromise, PromiseState } from "../../builtins/control/promises.ts";
import { readClock } from "../../limits/clock.ts";
import type { ResolvedLimits } from "../../limits/limits.ts";
import { isHostStackOverflow } from "../../process/host-stack.ts";
import type { Job } from "../../runtime/agent.ts";
import type { Census } from "../../runtime/census.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import type { Value } from "../../runtime/values.ts";
import { SourceError } from "../../syntax/syntax-error.ts";
import { describeThrow, neverSettlesError, stackOverflowError, syntaxError } from "../boundary/guest-errors.ts";
import { disposedError, HostThrow, InternalError } from "../errors.ts";
import type { Isolate } from "../isolate.ts";
import { Alarm } from "./alarm.ts";
import { Entry } from "./entry.ts";
import { HOST_CALL_BYTES, HostCall, HostCalls, type Receiver } from "./host-calls.ts";
import type { Outcome } from "./outcome.ts";
import { Queue } from "./queue.ts";

/** How long jobs, timers and host results may follow one another before the host gets a task of its own. */
const YIELD_AFTER_MS = 10;

/** Unwinds a guest whose entry was ended from outside. */
class Interruption extends Error {
  readonly reason: unknown;

  constructor(reason: unknown) {
    super("The entry has ended");
    this.reason = reason;
  }
}

export class EventLoop {
  /** The entry whose turn it is. */
  running: Entry | null = null;
  isDisposed = false;
  /** Host promises that came in with the globals belong to no entry. Each starts one when it settles. */
  adoptsHostCalls = false;
  private readonly isolate: Isolate;
  /** The entries that outlived their first turn, or whose turn another has interrupted. */
  private readonly pending = new Set<Entry>();
  /** Entries that were given work, or lost some, in the turn of another. */
  private readonly woken = new Set<Entry>();
  private readonly adoptedCalls = new HostCalls(false);
  private isWaking = false;
  private isCheckScheduled = false;

  constructor(isolate: Isolate) {
    this.isolate = isolate;
  }

  createEntry(limits: ResolvedLimits): Entry {
    if (this.isDisposed) throw disposedError();
    const now = readClock();
    return new Entry(limits, now, now + YIELD_AFTER_MS);
  }

  listen(entry: Entry, signal: AbortSignal): void {
    const abort = (): void => this.fail(entry, signal.reason);
    const stopListening = (): void => signal.removeEventListener("abort", abort);
    signal.addEventListener("abort", abort, { once: true });
    entry.stopListening = stopListening;
  }

  /** Runs guest code for a caller that cannot wait, then its promise jobs, and gives `convert` of its value. */
  callNow<Result>(entry: Entry, work: () => Value, convert: (value: Value) => Result): Result {
    // Jobs must not run while other guest code is half-way through.
    const runsJobs = this.running === null;
    const { realm } = this.isolate;
    const { reentries } = realm.stack;
    try {
      return this.turn(entry, () => {
        let value: Value;
        try {
          value = realm.root(work());
        } catch (thrown) {
          if (!runsJobs || !(thrown instanceof GuestThrow)) throw thrown;
          realm.stack.reentries = reentries;
          realm.root(thrown.value);
          this.runJobs(entry, Infinity);
          throw thrown;
        }
        if (runsJobs) this.runJobs(entry, Infinity);
        const result = convert(value);
        if (runsJobs) this.runJobs(entry, Infinity);
        return result;
      });
    } finally {
      if (!runsJobs) this.wake(entry);
      else if (entry.outcome !== null) this.proceed(entry);
      else this.afterTurn(entry);
    }
  }

  /** Starts an entry that will settle `outcome` with what `work` gives. */
  start(entry: Entry, outcome: Outcome, work: () => Value): void {
    entry.outcome = outcome;
    const begin = (): void =>
      this.proceed(entry, () => {
        outcome.await(this.isolate.realm, work());
      });
    if (this.running === null) {
      begin();
    } else {
      this.pending.add(entry);
      entry.isYielding = true;
      entry.startTime = 0;
      Promise.resolve().then(begin);
    }
  }

  enqueueJob(job: Job): void {
    const payer = job.payer as Entry | null;
    if (payer !== null && payer.spent !== null) return;
    const entry = payer === null || payer.isOver ? this.running : payer;
    // A census between entries may find cleanup to do. The next census asks again.
    if (entry === null) return;
    entry.jobs ??= new Queue();
    entry.jobs.push(job);
    if (entry !== this.running) this.wake(entry);
  }

  trackRejection(promise: JSPromise, isHandled: boolean): void {
    const entry = this.running as Entry;
    entry.rejections ??= new Set();
    if (isHandled) entry.rejections.delete(promise);
    else entry.rejections.add(promise);
  }

  /** Has `receiver` run in a later turn of the running entry, with what the host's promise gives. */
  awaitHost(promise: PromiseLike<unknown>, receiver: Receiver): void {
    const entry = this.adoptsHostCalls ? null : (this.running as Entry);
    const call = new HostCall(receiver);
    const arrive = (isRejection: boolean, result: unknown): void => {
      if (call.receiver === null) return;
      call.hasArrived = true;
      call.isRejection = isRejection;
      call.result = result;
      calls.arrive(call);
      if (entry === null) this.proceed(this.createEntry(this.isolate.limits), () => calls.take(false)?.deliver());
      else if (!entry.isYielding) this.proceed(entry);
    };
    if (entry !== null) entry.hostCalls ??= new HostCalls(this.isolate.isDeterministic);
    const calls = entry?.hostCalls ?? this.adoptedCalls;
    calls.add(call);
    this.isolate.realm.meter.allocate(HOST_CALL_BYTES);
    Promise.resolve(promise).then(
      (value) => arrive(false, value),
      (reason) => arrive(true, reason),
    );
    if (entry?.isOver) call.receiver = null;
  }

  /** Has an entry looked at again, as soon as no guest code is running. */
  wake(entry: Entry): void {
    if (entry === this.running || entry.isOver) return;
    entry.startTime = 0;
    this.pending.add(entry);
    this.woken.add(entry);
    if (this.running === null && !this.isWaking) Promise.resolve().then(() => this.proceedWoken());
  }

  clearTimer(id: number): void {
    const queue = this.isolate.timers.clear(id);
    if (queue === null || queue === this.running?.timers) return;
    for (const entry of this.pending) if (entry.timers === queue) this.wake(entry);
    this.isolate.realm.meter.tick(this.pending.size);
  }

  /** Ends an entry early, and drops its work. `isHeard` says that a caller is being told why. */
  fail(entry: Entry, reason: unknown, isHeard = true): void {
    if (entry.isOver) return;
    const { outcome, dependants, controller, awaitedCount } = entry;
    entry.spent ??= new Interruption(reason);
    this.isolate.timers.dropAll(entry);
    this.close(entry);
    outcome?.reject(reason);
    for (const dependant of dependants ?? []) dependant.abandon(reason);
    controller?.abort(reason);
    if (!isHeard && outcome === null && awaitedCount === 0) this.isolate.reportError(reason);
  }

  poll(onPoll: () => void): void {
    const entry = this.running;
    try {
      if (entry !== null) onPoll();
    } catch (reason) {
      this.fail(entry as Entry, reason);
    }
  }

  dispose(reason: Error): void {
    this.isDisposed = true;
    this.adoptedCalls.drop();
    for (const entry of [...this.pending, this.running]) if (entry !== null) this.fail(entry, reason);
  }

  trace(census: Census): void {
    for (const entry of this.pending) entry.traceWork(census);
    if (this.running !== null && !this.pending.has(this.running)) this.running.traceWork(census);
    census.visit(this.adoptedCalls);
  }

  /** Whatever it throws is fit for the host to see. */
  private turn<Result>(entry: Entry, work: () => Result, isHeard = true): Result {
    const { realm, timers } = this.isolate;
    const { stack, meter } = realm;
    const { top, frame, reentries, rootCount, maxDepth } = stack;
    const outer = this.running;
    const outerBudget = meter.enter(entry, entry.startTime > 0 ? entry.startTime : readClock());
    entry.startTime = 0;
    if (outer === null) timers.turnStart = meter.clock;
    else if (!outer.isOver) this.pending.add(outer);
    this.running = entry;
    if (maxDepth !== entry.limits.stackDepth) stack.setMaxDepth(entry.limits.stackDepth);
    try {
      const result = work();
      meter.checkMemory(0);
      if (entry.spent !== null) throw entry.spent;
      return result;
    } catch (thrown) {
      stack.top = top;
      stack.frame = frame;
      stack.reentries = reentries;
      throw this.toHostError(entry, thrown, isHeard, outer !== null);
    } finally {
      stack.rootCount = rootCount;
      stack.setMaxDepth(maxDepth);
      this.running = outer;
      meter.leave(outerBudget);
    }
  }

  private toHostError(entry: Entry, thrown: unknown, isHeard: boolean, isNested: boolean): unknown {
    let fault = thrown;
    try {
      if (entry.spent === null && thrown instanceof GuestThrow) {
        const error = describeThrow(this.isolate, thrown, "guest-exception");
        // If a host function lets it through, the guest below catches what was first thrown.
        if (isNested) this.isolate.boundary.rememberThrow(error, thrown.value);
        return error;
      }
    } catch (second) {
      fault = second;
    }
    if (entry.spent !== null) {
      const reason = entry.spent instanceof Interruption ? entry.spent.reason : entry.spent;
      this.fail(entry, reason, isHeard);
      return reason;
    }
    if (fault instanceof HostThrow) return fault.error;
    if (fault instanceof SourceError) return syntaxError(fault);
    if (isHostStackOverflow(fault)) return stackOverflowError();
    const error = new InternalError(fault);
    this.fail(entry, error, isHeard);
    this.dispose(error);
    return error;
  }

  /** Runs whatever an entry has ready, when no caller is waiting on the host's stack. */
  private proceed(entry: Entry, first: (() => void) | null = null): void {
    if (entry.isOver) return;
    if (first !== null) entry.isYielding = false;
    const { outcome } = entry;
    try {
      const settled = this.turn(entry, () => this.advance(entry, first), false);
      if (settled !== null) {
        entry.outcome = null;
        outcome?.resolve(settled.value);
      }
    } catch (error) {
      if (entry.outcome !== null) this.fail(entry, error);
      else if (!entry.isOver) this.isolate.reportError(error);
    }
    this.afterTurn(entry);
  }

  private advance(entry: Entry, first: (() => void) | null): { value: unknown } | null {
    const { realm, timers } = this.isolate;
    const { meter } = realm;
    if (meter.clock > entry.wallDeadline) meter.checkClock();
    first?.();
    for (;;) {
      entry.isYielding = !this.runJobs(entry, entry.yieldTime);
      if (entry.isYielding) return null;
      const { outcome } = entry;
      if (outcome?.state === PromiseState.Rejected) throw rejectionOf(realm, outcome.value as JSPromise);
      if (outcome?.state === PromiseState.Fulfilled && !(outcome.waitsForTimers && entry.isBusy)) {
        const unhandled = this.takeUnhandled(entry);
        if (unhandled !== null) throw new HostThrow(unhandled);
        return { value: outcome.convert(outcome.result) };
      }
      entry.isYielding = meter.clock > entry.yieldTime && entry.isBusy;
      if (entry.isYielding) return null;
      const call = entry.hostCalls?.take(entry.awaitedCallbackCount > 0) ?? null;
      if (call !== null) call.deliver();
      else if (!timers.fireNext(realm, entry)) return null;
    }
  }

  /** False if it stopped at `yieldTime`, with jobs left. */
  private runJobs(entry: Entry, yieldTime: number): boolean {
    const { meter } = this.isolate.realm;
    while (entry.jobs !== null && entry.jobs.size > 0) {
      if (meter.clock > yieldTime) return false;
      entry.jobs.shift().run();
    }
    return true;
  }

  /** Runs in a turn. */
  private takeUnhandled(entry: Entry): Error | null {
    for (const promise of entry.rejections ?? []) {
      entry.rejections?.delete(promise);
      if (promise.data.isHandled) continue;
      return describeThrow(this.isolate, rejectionOf(this.isolate.realm, promise), "unhandled-rejection");
    }
    return null;
  }

  private reportUnhandled(entry: Entry): void {
    try {
      while (this.isolate.hearsErrors && entry.rejections !== null && entry.rejections.size > 0) {
        const error = this.turn(entry, () => this.takeUnhandled(entry), false);
        if (error !== null) this.isolate.reportError(error);
      }
    } catch (error) {
      this.fail(entry, error, false);
    }
    entry.rejections = null;
  }

  /** Ends the entry, or arranges its next turn. */
  private afterTurn(entry: Entry): void {
    if (entry.rejections !== null && entry.outcome === null && !entry.isYielding) this.reportUnhandled(entry);
    if (!entry.isOver) {
      if (entry.isNeeded) this.sleep(entry);
      else this.close(entry);
    }
    if (this.woken.size > 0) this.proceedWoken();
  }

  private sleep(entry: Entry): void {
    this.pending.add(entry);
    entry.alarm ??= new Alarm(() => {
      entry.yieldTime = readClock() + YIELD_AFTER_MS;
      this.proceed(entry);
    });
    const isReady = entry.isYielding || (entry.jobs?.size ?? 0) > 0;
    const time = isReady ? 0 : Math.min(entry.wallDeadline, this.isolate.timers.nextTime(entry));
    entry.alarm.ringBy(time, this.isolate.realm.meter.clock);
    if (!entry.isBusy) this.scheduleCheck();
  }

  private close(entry: Entry): void {
    entry.close();
    if (this.pending.size === 0) return;
    this.pending.delete(entry);
    if (this.pending.size > 0) this.scheduleCheck();
  }

  private proceedWoken(): void {
    if (this.isWaking) return;
    this.isWaking = true;
    for (const entry of this.woken) {
      this.woken.delete(entry);
      if (!entry.isYielding) this.proceed(entry);
    }
    this.isWaking = false;
  }

  /** The check waits for the host's current job, which may yet start the entry that settles the others. */
  private scheduleCheck(): void {
    if (this.isCheckScheduled) return;
    this.isCheckScheduled = true;
    Promise.resolve().then(() => {
      this.isCheckScheduled = false;
      this.failStuckEntries();
    });
  }

  private failStuckEntries(): void {
    if (this.adoptedCalls.size > 0 || this.isolate.boundary.holdings.hasFunction()) return;
    for (const entry of this.pending) if (entry.isBusy || entry.isYielding) return;
    for (const entry of [...this.pending]) {
      if (entry.outcome === null) continue;
      this.proceed(entry, () => {
        if (entry.outcome?.state !== PromiseState.Pending) return;
        throw new HostThrow(this.takeUnhandled(entry) ?? neverSettlesError());
      });
    }
  }
}
