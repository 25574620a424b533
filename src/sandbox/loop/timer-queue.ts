import type { Census } from "../../runtime/census.ts";
import type { JSFunction, Value } from "../../runtime/values.ts";

export const TIMER_BYTES = 200;

export class Timer {
  readonly id: number;
  readonly queue: TimerQueue;
  readonly callback: JSFunction;
  readonly values: Value[];
  readonly delay: number;
  readonly repeats: boolean;
  /** The delay, from the start of the turn that set it. So the order of timers does not depend on how fast code ran. */
  rank = 0;
  /** Breaks ties of rank. */
  sequence = 0;
  /** It never fires before this time. */
  due = 0;
  /** In its queue's heap. */
  position = -1;

  constructor(id: number, queue: TimerQueue, callback: JSFunction, values: Value[], delay: number, repeats: boolean) {
    this.id = id;
    this.queue = queue;
    this.callback = callback;
    this.values = values;
    this.delay = delay;
    this.repeats = repeats;
  }

  trace(census: Census): void {
    census.add(TIMER_BYTES);
    census.visit(this.callback);
    census.visit(this.values);
  }
}

function precedes(left: Timer, right: Timer): boolean {
  return left.rank === right.rank ? left.sequence < right.sequence : left.rank < right.rank;
}

/** One entry's timers, in a binary heap. */
export class TimerQueue {
  readonly heap: Timer[] = [];
  private added = 0;

  get first(): Timer | null {
    return this.heap.length > 0 ? this.heap[0] : null;
  }

  add(timer: Timer, turnStart: number, now: number): void {
    timer.rank = turnStart + timer.delay;
    timer.due = now + timer.delay;
    timer.sequence = this.added++;
    this.heap.push(timer);
    this.sift(timer, this.heap.length - 1);
  }

  remove(timer: Timer): void {
    const last = this.heap.pop() as Timer;
    if (last !== timer) this.sift(last, timer.position);
  }

  /** Puts `timer` at `start`, then moves it up or down to where it belongs. */
  private sift(timer: Timer, start: number): void {
    const { heap } = this;
    let position = start;
    for (;;) {
      let other = (position - 1) >> 1;
      if (position === 0 || !precedes(timer, heap[other])) {
        other = 2 * position + 1;
        if (other + 1 < heap.length && precedes(heap[other + 1], heap[other])) other++;
        if (other >= heap.length || !precedes(heap[other], timer)) break;
      }
      heap[position] = heap[other];
      heap[position].position = position;
      position = other;
    }
    heap[position] = timer;
    timer.position = position;
  }
}
