import { readClock } from "../../limits/clock.ts";
import { callList } from "../../runtime/calls.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { JSFunction, Value } from "../../runtime/values.ts";
import type { Determinism } from "../types.ts";
import type { Entry } from "./entry.ts";
import { TIMER_BYTES, Timer, TimerQueue } from "./timer-queue.ts";

const TIMER_FUEL = 32;
const MAX_DELAY_MS = 2 ** 31 - 1;

/** A sandbox's clock and its timers. A virtual clock stands still, but for jumping to each timer as that fires. */
export class Timers {
  readonly isVirtual: boolean;
  /** On the clock of `readClock()`. */
  readonly createdAt = readClock();
  /** When the running turn or timer began, on the same clock. */
  turnStart = 0;
  private readonly virtualOrigin: number;
  private virtualElapsed = 0;
  private lastId = 0;
  private readonly byId = new Map<number, Timer>();

  constructor(determinism: Determinism | null) {
    this.isVirtual = determinism !== null;
    this.virtualOrigin = Number(determinism?.now ?? 0);
  }

  /** Milliseconds since 1970. */
  now(): number {
    return this.isVirtual ? this.virtualOrigin + this.virtualElapsed : Date.now();
  }

  /** Milliseconds since the sandbox was made. */
  elapsed(): number {
    return this.isVirtual ? this.virtualElapsed : readClock() - this.createdAt;
  }

  start(realm: Realm, entry: Entry, callback: JSFunction, values: Value[], delay: number, repeats: boolean): number {
    realm.meter.charge(TIMER_FUEL);
    realm.meter.allocate(TIMER_BYTES + 8 * values.length);
    entry.timers ??= new TimerQueue();
    // An interval of no length would never let a virtual clock move.
    const length = Math.max(repeats ? 1 : 0, Math.min(Math.trunc(delay) || 0, MAX_DELAY_MS));
    const timer = new Timer(++this.lastId, entry.timers, callback, values, length, repeats);
    this.byId.set(timer.id, timer);
    this.schedule(timer);
    return timer.id;
  }

  /** Gives the queue that the timer was in. */
  clear(id: number): TimerQueue | null {
    const timer = this.byId.get(id);
    if (timer === undefined) return null;
    this.byId.delete(id);
    timer.queue.remove(timer);
    return timer.queue;
  }

  dropAll(entry: Entry): void {
    for (const timer of entry.timers?.heap ?? []) this.byId.delete(timer.id);
  }

  /** When the entry's next timer may fire, on the clock of `readClock()`. */
  nextTime(entry: Entry): number {
    const timer = entry.timers?.first ?? null;
    if (timer === null) return Infinity;
    if (!this.isVirtual) return timer.due;
    // Host calls take no virtual time, so they finish first, unless they may themselves be waiting for the guest.
    return (entry.hostCalls?.size ?? 0) > 0 && entry.awaitedCallbackCount === 0 ? Infinity : 0;
  }

  /** Fires the entry's next timer, if its time has come. */
  fireNext(realm: Realm, entry: Entry): boolean {
    const time = this.nextTime(entry);
    if (time === Infinity) return false;
    realm.meter.checkClock();
    if (time > realm.meter.clock) return false;
    const mark = realm.markRoots();
    const timer = realm.root(entry.timers?.first as Timer);
    this.turnStart = realm.meter.clock;
    if (this.isVirtual) this.virtualElapsed = Math.max(this.virtualElapsed, timer.due);
    if (timer.repeats) {
      timer.queue.remove(timer);
      this.schedule(timer);
    } else {
      this.clear(timer.id);
    }
    realm.meter.charge(TIMER_FUEL + timer.values.length);
    callList(realm, timer.callback, realm.globalObject, timer.values.slice());
    realm.releaseRoots(mark);
    return true;
  }

  private schedule(timer: Timer): void {
    if (this.isVirtual) timer.queue.add(timer, this.virtualElapsed, this.virtualElapsed);
    else timer.queue.add(timer, this.turnStart, readClock());
  }
}
