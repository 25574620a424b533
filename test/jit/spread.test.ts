import { test } from "node:test";
import { assertSameAsNode } from "./harness.ts";

const BODIES = [
  "return list(0, ...rest, ...[, 3])",
  "rest[1] = 7; return list(...rest)",
  "rest.push(7); return list(...rest)",
  "rest.length = 1; return list(...rest)",
  "rest[Symbol.iterator] = other; return list(...rest)",
  "const copy = [...rest]; rest[0] = 7; return [copy, rest]",
];

test("spreading an inlined function's rest parameter follows what was done to it, and to its iterator", () => {
  for (const body of BODIES)
    assertSameAsNode(`function* other() { yield "other" }
      const list = (...values) => values, inner = (...rest) => { ${body} }, f = (n) => inner(n, 2);
      for (let n = 0; n < 200; n++) f(n);
      const before = f(1), { values } = Array.prototype;
      Array.prototype[Symbol.iterator] = other;
      const after = f(1);
      Array.prototype[Symbol.iterator] = values;
      [before, after]`);
});

test("what is taken whole from an array of numbers is a copy, with undefined for holes", () => {
  assertSameAsNode(`const f = (list) => [...list], join = (a, b) => [...a, ...b], all = (...values) => values;
    const tail = ([, ...rest]) => rest, late = ([, , , , ...rest]) => rest;
    const seen = [];
    for (let round = 0; round < 300; round++) {
      const numbers = [0.5, -0, round];
      if (round === 100) delete numbers[1];
      if (round === 150) numbers.length = 0;
      const copied = f(numbers);
      copied[0] = round === 200 ? "text" : 1.5;
      const lists = [numbers, copied, join(numbers, round < 250 ? numbers : [NaN, null]), all(...numbers),
        Array.from(numbers), tail(numbers), tail(copied), late(numbers), Float32Array.from(numbers, (n) => numbers[2] = n)];
      if (round % 50 < 2) seen.push(lists.map((list) => [Object.keys(list), Array.from(list, String), Object.is(list[1], -0)]));
    }
    seen`);
});

test("push takes a long spread, of the array itself too", () => {
  assertSameAsNode(`const whole = Array.from({ length: 300 }, (_, index) => index), halves = whole.map((n) => n / 2);
    const f = (list) => [list.push(...whole), list.push(...halves, null), list.push(...list), list];
    for (let round = 0; round < 200; round++) f([]);
    [[], [0.5], ["text"]].map(f)`);
});
