// Array literals of constants, whose items may be shared until one array is written to.
import { test } from "node:test";
import { assertSameAsNode } from "./harness.ts";

const LITERALS = [
  "[7]",
  "[0, 0, 0, 0, 0, 0, 0, 0]",
  "[3, 1, 4, 1, 5, 9, 2, -6]",
  "[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9]",
  "[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 0.5]",
  "['a', 'bb', null, true, , 9, 2, 6, 5, 3, 5, -0, undefined]",
];

const CHANGES = `[
  (list) => list[0] = "x", (list) => list[1]++, (list) => list[0] = 0.5, (list) => list.push(1), (list) => list.pop(),
  (list) => list.shift(), (list) => list.sort(), (list) => list.reverse(), (list) => list.fill(2), (list) => list.splice(1, 2),
  (list) => list.copyWithin(0, 2), (list) => list.length = 1, (list) => delete list[0], (list) => Object.freeze(list),
]`;

test("a change to an array from a literal of constants shows in no other", () => {
  for (const literal of LITERALS) {
    assertSameAsNode(`function f() { return ${literal} }
      const make = () => Reflect.apply(f, null, []);
      for (let n = 0; n < 200; n++) make();
      ${CHANGES}.map((change) => {
        const [before, changed] = [make(), make()];
        change(changed);
        return [before, changed, make(), Object.keys(make())];
      })`);
  }
});
