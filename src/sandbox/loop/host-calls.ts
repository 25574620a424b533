import type { Census } from "../../runtime/census.ts";
import { Queue } from "./queue.ts";

/** With the host's own promise and reactions. */
export const HOST_CALL_BYTES = 400;

/** Guest work that waits for a host promise. It keeps its guest values in fields. */
export interface Receiver {
  /** Runs in a turn of the entry. `result` is a host value. */
  receive(isRejection: boolean, result: unknown): void;
}

export class HostCall {
  /** `null` once its entry has ended, so that a host promise which lives on keeps nothing of the guest. */
  receiver: Receiver | null;
  hasArrived = false;
  isRejection = false;
  result: unknown = undefined;

  constructor(receiver: Receiver) {
    this.receiver = receiver;
  }

  deliver(): void {
    const { receiver, isRejection, result } = this;
    this.receiver = null;
    this.result = undefined;
    receiver?.receive(isRejection, result);
  }
}

/** The host promises that one entry is waiting for. */
export class HostCalls {
  private readonly waiting = new Set<HostCall>();
  /** These two may still list calls that were taken by way of the other. */
  private readonly byArrival = new Queue<HostCall>();
  private readonly byStart: Queue<HostCall> | null;

  /** `keepsOrder` hands results over in the order of the calls, however long each took. */
  constructor(keepsOrder: boolean) {
    this.byStart = keepsOrder ? new Queue() : null;
  }

  get size(): number {
    return this.waiting.size;
  }

  add(call: HostCall): void {
    this.waiting.add(call);
    this.byStart?.push(call);
  }

  arrive(call: HostCall): void {
    this.byArrival.push(call);
  }

  /** The next call whose result can be handed over. `mayOvertake` gives up the order, where keeping it could deadlock. */
  take(mayOvertake: boolean): HostCall | null {
    const arrived = this.firstOf(this.byArrival);
    const oldest = this.byStart === null ? null : this.firstOf(this.byStart);
    const call = oldest === null || (mayOvertake && !oldest.hasArrived) ? arrived : oldest;
    if (call === null || !call.hasArrived) return null;
    this.waiting.delete(call);
    return call;
  }

  drop(): void {
    for (const call of this.waiting) call.receiver = null;
  }

  trace(census: Census): void {
    census.add(this.waiting.size * HOST_CALL_BYTES);
    for (const call of this.waiting) census.visit(call.receiver);
  }

  private firstOf(queue: Queue<HostCall>): HostCall | null {
    while (queue.size > 0 && !this.waiting.has(queue.peek())) queue.shift();
    return queue.size > 0 ? queue.peek() : null;
  }
}
