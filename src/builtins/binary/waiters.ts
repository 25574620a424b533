// The promises of `Atomics.waitAsync` that wait for a notification or a timeout.
import { defineClosure } from "../../runtime/natives.ts";
import type { Realm } from "../../runtime/realm.ts";
import { createPromise, fulfillPromise, type JSPromise } from "../control/promises.ts";
import type { BufferData } from "./buffers.ts";

const WAITER_BYTES = 320;

export interface Waiter {
  readonly buffer: BufferData;
  readonly byteOffset: number;
  readonly promise: JSPromise;
  timer: number | null;
}

function finish(waiter: Waiter, outcome: "ok" | "timed-out"): void {
  const { waiters } = waiter.buffer;
  const queue = waiters?.get(waiter.byteOffset);
  queue?.delete(waiter);
  if (queue?.size === 0) waiters?.delete(waiter.byteOffset);
  fulfillPromise(waiter.promise, outcome);
}

const createTimeout = defineClosure<Waiter>("", 0, (_realm, waiter) => void finish(waiter, "timed-out"));

export function addWaiter(realm: Realm, buffer: BufferData, byteOffset: number, delayMs: number): JSPromise {
  realm.meter.allocate(WAITER_BYTES);
  const waiter: Waiter = { buffer, byteOffset, promise: createPromise(realm), timer: null };
  if (delayMs !== Infinity) waiter.timer = realm.agent.host.setTimer(createTimeout(realm, waiter), delayMs);
  buffer.waiters ??= new Map();
  buffer.waiters.set(byteOffset, (buffer.waiters.get(byteOffset) ?? new Set<Waiter>()).add(waiter));
  return waiter.promise;
}

/** Gives how many it woke. */
export function wakeWaiters(realm: Realm, buffer: BufferData, byteOffset: number, most: number): number {
  let count = 0;
  for (const waiter of buffer.waiters?.get(byteOffset) ?? []) {
    if (count >= most) break;
    realm.meter.charge(16);
    if (waiter.timer !== null) realm.agent.host.clearTimer(waiter.timer);
    finish(waiter, "ok");
    count++;
  }
  return count;
}
