import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const MAKERS = `function A(n) { this.a = n } class B { b = 1; constructor(n) { this.n = n } } class C extends B {}
  const makers = [A, B, C], f = (maker, n) => new maker(n);
  for (let n = 0; n < 300; n++) f(makers[n % 3], n);`;

test("a `new` with several constructors inlines each, and still takes any other", () => {
  const { box, names } = watched({ compiler: IMPATIENT });
  box.evaluate(MAKERS, { result: false });
  const inlined = names("inlined");
  for (const name of ["A", "B", "C"]) assert.ok(inlined.includes(name), name);
  assertSameAsNode(`${MAKERS} A.prototype = { z: 1 };
    [...makers, Number, A.bind(null, 7)].map((maker) => [f(maker, 2), f(maker, 2).z, f(maker, 2) instanceof B])`);
});

test("`apply` with an inlined function's rest parameter inlines its target, and follows changes to the list", () => {
  const sourceWith = (change) => `function sum(a, b) { return [this.base + a + b, arguments.length] }
    const o = { base: 1 }, forward = (...rest) => { ${change}; return sum.apply(o, rest) }, f = (n) => forward(n, 2);
    for (let n = 0; n < 300; n++) f(n);
    f(4)`;
  const { box, names } = watched({ compiler: IMPATIENT });
  assert.deepEqual(box.evaluate(sourceWith("")), [7, 2]);
  assert.ok(names("inlined").includes("sum"));
  for (const change of ["", "rest[1] = 5", "rest.length = 1", "delete rest[0]"]) assertSameAsNode(sourceWith(change));
});
