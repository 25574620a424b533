// One check covers an object that keeps gaining properties, and objects that start alike and then differ.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const GROWING = `function Machine() { this.count = 0 }
  Machine.prototype.step = function () { return 1 };
  const machine = new Machine();
  function f(o) { return o.count += o.step() }
  function grow(from, to) {
    for (let n = from; n < to; n++) {
      Function("o", "o.late" + n + " = 0")(machine);
      for (let call = 0; call < 20; call++) f(machine);
    }
  }
  grow(0, 12);`;

test("code for an object that keeps growing stays valid", () => {
  const { box, take } = watched({ compiler: IMPATIENT });
  box.evaluate(GROWING);
  take("exit");
  assert.equal(box.evaluate("grow(12, 40); machine.count"), 800);
  assert.deepEqual(
    take("exit").filter(({ name }) => name === "f"),
    [],
  );
});

const CHANGES = [
  "machine.step = () => 100",
  "Machine.prototype.step = () => 100",
  "delete machine.count",
  "delete machine.late0",
  "Object.freeze(machine)",
  "Object.setPrototypeOf(machine, { step: () => 5 })",
  "Object.defineProperty(machine, 'count', { get: () => 7, set() {} })",
  "machine.count = 'text'",
];

test("code for a family follows each change to one of its objects", () => {
  for (const change of CHANGES) assertSameAsNode(`${GROWING} ${change}; [f(machine), f(machine), f(new Machine())]`);
});

test("objects that share their first properties share a check", () => {
  assertSameAsNode(`const make = (n) => { const node = { start: n }; node["kind" + n] = n; return node };
    const nodes = Array.from({ length: 12 }, (_, n) => make(n));
    function f(node) { return [node.start, node.missing] }
    for (let n = 0; n < 120; n++) f(nodes[n % 12]);
    nodes[3].missing = 1;
    [...nodes, { other: 0, start: 5 }, "text", []].map((node) => f(node))`);
});

test("a constructor's replaced prototype is followed, once it has been a constant", () => {
  assertSameAsNode(`function A() {} function B() {}
    A.prototype = { name: "first" };
    const f = () => [new A().name, new B().name, new B() instanceof B];
    for (let n = 0; n < 60; n++) f();
    A.prototype = { name: "second" };
    B.prototype = { name: "third" };
    f()`);
});
