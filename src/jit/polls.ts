// Compiled code always calls one of these at a poll, and the host inlines it. Written in place, the rare branch would
// have no feedback, and the host would discard its code the first time that each poll found the fuel spent.
import { Meter } from "../limits/meter.ts";
import { type CallPoint, INTERPRETER_POINT } from "../runtime/call-points.ts";
import { outOfLine } from "../runtime/out-of-line.ts";

const pollHolding = outOfLine((point: CallPoint, ...held: unknown[]): void => {
  if (point.owner === null) return;
  const { stack, meter } = point.owner.executable.realm;
  const mark = stack.rootCount;
  stack.marks[stack.top - point.size] = point.id;
  stack.root(held);
  meter.poll();
  stack.rootCount = mark;
});

function poll0(meter: Meter, point: CallPoint): void {
  if (meter.fuel < 0) pollHolding(point);
}

function poll2(meter: Meter, point: CallPoint, a: unknown, b: unknown): void {
  if (meter.fuel < 0) pollHolding(point, a, b);
}

function poll4(meter: Meter, point: CallPoint, a: unknown, b: unknown, c: unknown, d: unknown): void {
  if (meter.fuel < 0) pollHolding(point, a, b, c, d);
}

// biome-ignore format: one line reads better
function poll8(meter: Meter, point: CallPoint, a: unknown, b: unknown, c: unknown, d: unknown, e: unknown, f: unknown, g: unknown, h: unknown): void {
  if (meter.fuel < 0) pollHolding(point, a, b, c, d, e, f, g, h);
}

/** Shows the host each poll's rare branch, and that it is rare. It keeps feedback on a function only after many calls. */
export function exercisePolls(): void {
  const meter = new Meter();
  for (let round = 1; round <= 64; round++) {
    meter.fuel = round % 32 === 0 ? -1 : 0;
    for (const poll of [poll0, poll2, poll4, poll8]) poll(meter, INTERPRETER_POINT, 0, 0, 0, 0, 0, 0, 0, 0);
  }
}

export const MAX_POLL_VALUES = 8;

/** The poll that shows a census this many values. */
export function pollFor(count: number): unknown {
  if (count <= 2) return count === 0 ? poll0 : poll2;
  return count <= 4 ? poll4 : poll8;
}
