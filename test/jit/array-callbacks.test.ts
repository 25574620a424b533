// Array methods are inlined with their callbacks, and Map and Set are read directly.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const CALLS = {
  forEach: "a.forEach((x, i) => { sum += visit(a, x, i) })",
  map: "a.map((x, i) => visit(a, x, i) / 2)",
  filter: "a.filter((x, i) => visit(a, x, i) > 1)",
  some: "a.some((x, i) => visit(a, x, i) > 3)",
  every: "a.every((x, i) => visit(a, x, i) < 4)",
  find: "a.find((x, i) => visit(a, x, i) > 3)",
  findIndex: "a.findIndex((x, i) => visit(a, x, i) > 3)",
  reduce: "a.reduce((total, x, i) => total + visit(a, x, i), 0)",
};

const SURPRISES = [
  "a.length = 2",
  "a.push(9)",
  "delete a[2]",
  "a[2] = 0.5",
  "a[3] = 'text'",
  "throw x",
  "delete a[2]; Array.prototype[2] = 7",
  "Object.defineProperty(a, 2, { get: () => 8 })",
];

function program(call, surprise) {
  return `var turn, results = [];
    function visit(a, x, i) { if (turn >= 60 && i === 1) { ${surprise} } return x }
    function f(a) { let sum = 0; try { return [${call}, sum] } catch (thrown) { return thrown } }
    for (turn = 0; turn < 63; turn++) results.push(f([1, 2, 3, 4]));
    results.slice(-4)`;
}

for (const [name, call] of Object.entries(CALLS)) {
  test(`${name} is inlined with its callback, and follows what the callback does to the array`, () => {
    const { box, names } = watched({ compiler: IMPATIENT });
    box.evaluate(program(call, ""));
    assert.deepEqual(
      names("inlined").filter((inlined) => inlined === name),
      [name],
    );
    for (const surprise of SURPRISES) assertSameAsNode(program(call, surprise));
  });
}

test("map and filter follow a species that changes", () => {
  for (const change of [
    "Array.prototype.constructor = Other",
    "Object.defineProperty(Array, Symbol.species, { value: Other })",
  ])
    assertSameAsNode(`class Other extends Array {}
      const f = (a) => [a.map((x) => x + 1) instanceof Other, a.filter((x) => x) instanceof Other];
      for (let n = 0; n < 60; n++) f([1, 2]);
      ${change};
      f([1, 2])`);
});

test("a stack trace through an inlined method is the interpreter's", () => {
  const source = `let stack;
    function f(a, isLast) { a.forEach(function each(x) { if (isLast) stack = new Error().stack }) }
    for (let n = 0; n < 60; n++) f([1, 2], n === 59);
    stack`;
  assert.equal(
    watched({ compiler: IMPATIENT }).box.evaluate(source),
    watched({ tier: "interpreter" }).box.evaluate(source),
  );
});

test("reads of a Map and a Set see the writes between them", () => {
  assertSameAsNode(`const map = new Map(), set = new Set(), long = "k".repeat(300);
    function f(key) {
      const before = [map.get(key), map.has(key), map.size, set.has(key), set.size];
      map.set(key, before);
      set.add(key);
      return [before.slice(1), map.get(key) === before, map.size, set.has(key), set.size];
    }
    for (let n = 0; n < 60; n++) f(n);
    [f(60), f(-0), f(NaN), f(NaN), f(long + 1), f(long + 1)]`);
});
