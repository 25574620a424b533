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

test("an object that leaves its family during a call is checked again", () => {
  const bodies = [
    "const first = o.count; other(); return [first, o.count = o.step() + 1, o.count]",
    "const seen = [o.count]; for (let n = 0; n < 3; n++) { seen.push(o.count, o.step()); other() } return seen",
    "other(); machine.count++; return [machine.count, machine.step()]",
  ];
  for (const change of [...CHANGES, "Object.create(machine)", "delete machine.late0; delete machine.count"])
    for (const body of bodies)
      assertSameAsNode(`function Machine() { this.count = 0; this.late0 = 1 }
        Machine.prototype.step = function () { return 1 };
        const machine = new Machine();
        let isDue = false;
        const other = new Proxy(() => { if (isDue) { isDue = false; ${change} } }, {});
        function f(o) { ${body} }
        for (let n = 0; n < 60; n++) Reflect.apply(f, null, [machine]);
        isDue = true;
        [f(machine), f(machine), f(new Machine())]`);
});
