// Programs that a plausible compiler gets wrong. Each makes `f` hot with `usual`, and then calls it with `odd`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

function check(name, definitions, usual, odd) {
  test(name, () =>
    assertSameAsNode(`${definitions}
      function attempt(...values) { try { return String(Reflect.apply(f, null, values)) } catch (error) { return error.name } }
      var results = [];
      for (var round = 0; round < 100; round++) results.push(attempt(${usual}));
      for (var round = 0; round < 100; round++) results.push(attempt(${odd}));
      results`),
  );
}

check(
  "an exit does not run again the store of a new object in a global",
  "var last = { n: 0 }; function f(x, y) { y++; const before = last; last = { n: before.n + y }; return x * 2 + before.n }",
  "1, 1",
  "'1', 1",
);

check(
  "nothing is folded behind a check that must fail",
  `const add = (a, x) => x ? a.n + 1 : 0, size = (a, x) => x ? a.n.length : 0;
   for (let n = 0; n < 9; n++) add({ n }, n & 1), size({ n: "abc" }, n & 1);
   function f(x) { return add({ n: 1n }, x) + size({ n: null }, x) }`,
  "0",
  "1",
);

check(
  "a loop that is entered while it runs reads its function's arguments",
  "function f() { let sum = 0; for (let n = 0; n < 20 * arguments.length; n++) sum += arguments[n % 2]; return sum }",
  "1, 2",
  "0.5, 2, 3",
);

test("a store with several outcomes needs no dead code removed", () => {
  const { box, names } = watched({ compiler: { ...IMPATIENT, disabledPasses: ["dead-code", "late-dead-code"] } });
  const source = `function f(list, at) { list[at] = 1; return list.length }
    let sum = 0; for (let n = 0; n < 300; n++) sum += Reflect.apply(f, null, [[0], n % 3]); sum`;
  assert.equal(box.evaluate(source), 600);
  assert.ok(names("compiled").includes("f"));
});

check(
  "a constructor that feedback names is not inlined with the scope of another",
  `const make = (Maker) => new Maker().n;
   const deep = (a) => (b) => (c) => function () { this.n = a + b + c };
   for (let n = 0; n < 9; n++) make(deep(n)(1)(2));
   function f(x) { return make(function () { this.n = 7 }) + make(x ? () => {} : deep(1)(2)(3)) }`,
  "0",
  "1",
);

test("compiling a store that never runs changes no built-in's fuel", () => {
  const source = `function f(patches) { if (patches) RegExp.prototype.exec = null; return /a.c/.test("abc") }
    for (let n = 0; n < 300; n++) Reflect.apply(f, null, [false]);`;
  const [interpreted, compiled] = ["interpreter", "auto"].map((tier) => {
    const { box, names } = watched({ tier, compiler: { ...IMPATIENT, disabledPasses: ["branch-pruning"] } });
    box.evaluate(source);
    assert.equal(names("compiled").includes("f"), tier === "auto");
    return box.usage.fuel;
  });
  assert.equal(compiled, interpreted);
});

check(
  "what is folded behind a check that must fail does not change its type",
  `const copy = (text, at) => String.fromCodePoint(text.codePointAt(at));
   for (let n = 0; n < 9; n++) copy("abc", n % 3);
   function f(x) { return x ? copy("t", -5) : "" }
   try { f(1) } catch {}`,
  "0",
  "1",
);
