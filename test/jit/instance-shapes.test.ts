import assert from "node:assert/strict";
import { test } from "node:test";
import { LimitError, Sandbox } from "../../src/index.ts";
import { assertSameAsNode, globalOf } from "./harness.ts";

const filling = (count) => `function fill(object) { for (let n = 0; n < ${count}; n++) object["p" + n] = n }`;

const MAKERS = {
  "a helper": "function Maker() { fill(this) }",
  "a method": "class Maker { constructor() { this.init() } init() { fill(this) } }",
  "a middle class": "class Maker extends class extends class {} { constructor() { super(); fill(this) } } {}",
};

for (const [name, maker] of Object.entries(MAKERS)) {
  test(`instances that ${name} fills all have one shape, of the layout that fits`, () => {
    for (const [count, capacity] of [
      [2, 3],
      [6, 8],
      [12, 20],
    ]) {
      const box = new Sandbox();
      box.evaluate(`${filling(count)} ${maker}
        var first = new Maker(), last; for (let n = 0; n < 30; n++) last = new Maker();`);
      assert.equal(globalOf(box, "first").shape, globalOf(box, "last").shape);
      assert.equal(globalOf(box, "last").shape.capacity, capacity);
    }
  });
}

test("early and late instances keep their properties through later changes", () => {
  assertSameAsNode(`${filling(2)} function Maker() { fill(this) }
    const odd = [Object.preventExtensions(new Maker()), Object.assign(new Maker(), { x: 1 }), new Maker()];
    delete odd[2].p0;
    function f(object, n) { object.a = n; object.b = 0.5; object.c = "c"; return [object.p1, object.b, { ...object }] }
    const all = [...odd, ...Array.from({ length: 300 }, () => new Maker())];
    const seen = [...all].reverse().map(f);
    Object.setPrototypeOf(all[3], null).z = 1;
    [seen, all.map((object) => { const pairs = []; for (const key in object) pairs.push(key, object[key]); return pairs })]`);
});

test("the memory limit counts a first instance at its real size", () => {
  const countKept = (index) => {
    const box = new Sandbox({ limits: { memoryBytes: 2 ** 20, timeoutMs: 60_000 } });
    const source = `{ const kept = [];
      for (;;) {
        function Maker() { Object.isFrozen(this) }
        const made = [new Maker(), new Maker()];
        kept.push(Object.setPrototypeOf(made[${index}], null));
        note(kept.length);
      } }`;
    let count = 0;
    box.set("note", (length) => {
      count = length;
    });
    assert.throws(() => box.evaluate(source), LimitError);
    return count;
  };
  assert.ok(2 * countKept(0) < countKept(1));
});
