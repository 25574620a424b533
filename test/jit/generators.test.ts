import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { assertSameAsNode, IMPATIENT } from "./harness.ts";

const PARAMETERS = ["", "a", "a, b, c, d", "a, b, c, d, e", "a, b = 2", "a, ...b"];
const READS = ["[typeof a, typeof b, typeof d, typeof e, this.name]", "arguments.length", "typeof new.target"];

test("a generator that compiled code makes has its arguments, its receiver and its scope", () => {
  for (const parameters of PARAMETERS)
    for (const read of READS)
      assertSameAsNode(`const owner = ((held) => ({ name: "owner", *steps(${parameters}) { yield ${read}; yield held } }))("held");
        const f = (n) => [owner.steps(), owner.steps(n, "b"), owner.steps(n, "b", 3, true, null, 6)];
        Array.from({ length: 60 }, (_, n) => Reflect.apply(f, null, [n])).slice(-2).flat().map((made) => [...made])`);
});

test("it takes the prototype that its function has at the call, and may be closed before it starts", () => {
  for (const replacement of ["Object.create(steps.prototype, { mark: { value: 1 } })", "null"])
    assertSameAsNode(`var log = [];
      function* steps(n) { try { yield n } finally { log.push("closed") } }
      const f = (n) => steps(n), make = (n) => Reflect.apply(f, null, [n]), original = steps.prototype;
      for (let n = 0; n < 60; n++) make(n).return();
      const before = make(1);
      steps.prototype = ${replacement};
      [[before, make(2)].map((made) => [Object.getPrototypeOf(made) === original, made.mark, made.next()]), log]`);
});

test("what it holds counts as memory", () => {
  const box = new Sandbox({ compiler: IMPATIENT, limits: { memoryBytes: 8 << 20, timeoutMs: 60_000 } });
  const source = "function* hold(link) { yield link } for (let last = null; ; ) last = hold(last);";
  assert.throws(() => box.evaluate(source), { limit: "memory" });
});

test("parameters that a guest can watch are bound at the call, and all others have their values at the first step", () => {
  const parameters = ["a, b = {}, c = [], d = 1, ...e", "a, b = log.push('bound')", "a, { b } = watched", "a, b = a"];
  const bodies = [
    "yield [a, b, unset]",
    "yield (() => [a, b, typeof this])()",
    "a = 5; yield [...arguments]",
    "yield eval('[a, b, new.target]')",
  ];
  for (const list of parameters)
    for (const body of bodies)
      assertSameAsNode(`var log = [], watched = { get b() { return log.push("read") } };
        function* steps(${list}) { var unset; ${body} }
        function f(n) {
          log.length = 0;
          const values = [n], made = steps.apply(n, values), other = steps(n, undefined), before = [...log];
          values[0] = "changed";
          return [before, made.next("ignored"), other.next("ignored"), steps().return(1)];
        }
        Array.from({ length: 60 }, (_, n) => Reflect.apply(f, null, [n])).pop()`);
});
