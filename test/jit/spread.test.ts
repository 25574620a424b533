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
