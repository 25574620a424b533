import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { assertSameAsNode } from "./harness.ts";

test("objects of one shape freeze alike, whatever their fields have come to hold", () => {
  assertSameAsNode(`function Point(x) { this.x = x; this.y = 0.5; this.y += x }
    const f = (point) => point.x + point.y, seen = [];
    for (let n = 0; n < 200; n++) {
      const point = new Point(n === 150 ? "text" : n), open = new Point(n);
      Object.freeze(point);
      point.y = point.z = open.y = 7;
      const sum = Reflect.apply(f, null, [point]);
      if (n % 50 === 0) seen.push(sum, Object.getOwnPropertyDescriptors(point), Object.isFrozen(point), open, Object.isFrozen(open));
    }
    seen`);
});

test("freezing an empty array that is already closed to additions fixes its length", () => {
  assert.throws(() => new Sandbox().evaluate("Object.freeze(Object.preventExtensions([])).pop()"), /'length'/);
});
