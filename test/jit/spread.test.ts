import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, TIERS, watched } from "./harness.ts";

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

const SPREADS = [
  "[...a]",
  "[0, ...a, 1, ...a, 2]",
  "[...a, , 1]",
  "[...a, change(a), ...a]",
  "[...same(a), ...[...a, ...a], 0.5]",
  `[${"1, ".repeat(30)}...a, ${"a.length, ".repeat(40)}...a, 2]`,
  "list(...a)",
  "list(0.5, ...a, list(...a))",
  "new Array(1, 2, ...a)",
];

/** What a site has spread while it got hot: one length, several lengths, fractions, and frozen arrays. */
const USUAL_ARRAYS = ["[n, 'b']", "['a', 'b', 'c'].slice(n % 4)", "[n + 0.5, 1.5]", "Object.freeze([n].slice(n % 2))"];

const LATER_ARRAYS = `[[], [1, , 3], [, 2], [0.5, , 2], [0.5, 1.5], ["a", 0.5], Array(200).fill(1), new Set([1, 2]), "ab",
  Object.assign([1, 2], { *[Symbol.iterator]() { yield "own" } })]`;

test("a compiled spread takes other arrays than those that it has seen, with a hole as undefined", () => {
  for (const spread of SPREADS)
    for (const usual of USUAL_ARRAYS)
      assertSameAsNode(`const list = (...values) => values, same = (value) => value;
        const change = (a) => Array.isArray(a) && Reflect.set(a, 0, "changed");
        const show = (made) => [Object.keys(made).length, made.map(String).join()];
        ${LATER_ARRAYS}.map((later, index) => {
          const f = eval(${JSON.stringify(`(function f(a) { return ${spread} }) //`)} + index);
          return Array.from({ length: 40 }, (_, n) => show(Reflect.apply(f, null, [n < 39 ? ${usual} : later]))).slice(-4);
        })`);
});

test("a hole in a spread of varying length is undefined, until a prototype fills it", () => {
  assertSameAsNode(`const f = (a) => [[...a], [0, ...a]], made = [];
    for (let n = 0; n < 100; n++) made[n % 2] = f(n % 2 ? ["a", , "c"] : [, "b"]).map(Object.entries);
    Array.prototype[1] = "inherited";
    [made, f(["a", , "c"])]`);
});

test("a rest parameter is apart from `arguments`, and from the array that was spread", () => {
  for (const parameters of ["...rest", "first, ...rest"])
    for (const result of ["rest", "[rest, arguments[0], arguments[1], arguments.length]"])
      assertSameAsNode(`function f(${parameters}) { rest[0] = "changed"; rest.push(0.5); return ${result} }
        const made = [];
        for (let n = 0; n < 100; n++) {
          const values = [1, 2, 3, 4, 5].slice(n % 6);
          made[n % 6] = [Reflect.apply(f, null, values), values];
        }
        made`);
});

test("an exit after a write to a rest parameter does not repeat the write", () => {
  for (const write of ["rest[0]++", "rest.push(1)", "rest.pop()"])
    assertSameAsNode(`var late = { value: 1 };
      function f(...rest) { ${write}; return [late.value, rest] }
      for (let n = 0; n < 100; n++) Reflect.apply(f, null, [1, 2]);
      late = { other: 0, value: 2 };
      const made = [];
      for (let n = 0; n < 200; n++) made[n % 2] = Reflect.apply(f, null, [1, 2]);
      late = { third: 0, value: 3 };
      [made, Reflect.apply(f, null, [1, 2])]`);
});

test("a call whose spread has always had one length is inlined, with fractions too", () => {
  const { box, take } = watched({ compiler: IMPATIENT });
  box.evaluate(`function add(a, b) { return a + b }
    function f(pair) { return add(...pair) }
    for (var n = 0; n < 100; n++) f([n + 0.5, 1.5]);`);
  assert.ok(take("inlined").some(({ name }) => name === "add"));
});

test("spreads of varying length stop at the same point of a fuel limit in every tier", () => {
  for (let fuel = 20_000; fuel < 20_040; fuel++) {
    const counts = TIERS.map((tier) => {
      const { box } = watched({ tier, compiler: IMPATIENT, limits: { fuel } });
      box.evaluate(`var count = 0, lists = [["a"], ["a", "b", "c"]];
        function f(a) { const first = [...a]; count++; const second = [0, ...a, first]; count++; return second }`);
      assert.throws(() => box.evaluate("for (let n = 0; ; n++) f(lists[n & 1])"), { limit: "fuel" });
      return box.evaluate("count");
    });
    assert.deepEqual(counts, [counts[0], counts[0], counts[0]]);
  }
});
