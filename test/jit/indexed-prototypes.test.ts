// Holes read as `undefined` without a search, until a prototype that lists inherit from gets an indexed property.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const PROGRAM = `const middle = Object.create(Array.prototype), table = { 3: "table" };
  class List extends Array {}
  const lists = [[1], new List(), Object.setPrototypeOf([], middle), "ab", "abcdef"];
  const third = function () { return arguments[3] };
  function f(list) { return [list[3], third()] }
  for (let n = 0; n < 200; n++) Reflect.apply(f, null, [lists[n % 4 === 3 ? 4 : n % 4]]);`;

test("an indexed property is seen through each prototype that a list can have", () => {
  for (const change of [
    "Object.prototype[3] = 'object'",
    "Array.prototype[3] = 'array'",
    "String.prototype[3] = 'string'",
    "List.prototype[3] = 'subclass'",
    "middle[3] = 'middle'",
    "Object.setPrototypeOf(middle, table)",
    "Object.setPrototypeOf(lists[0], Object.create(table))",
    "Object.setPrototypeOf(Object.setPrototypeOf(lists[0], table), middle); middle[3] = 'again'",
    "const list = Object.setPrototypeOf(new Array(5), table); [].fill.call(list, 1); delete list[3]; lists.push(list)",
    "Object.setPrototypeOf(String.prototype, table)",
    "Object.setPrototypeOf(List.prototype, new Proxy({}, { get: () => 'proxy' }))",
    "const late = {}; Object.setPrototypeOf(middle, Object.create(late)); late[3] = 'late'",
    "let deep = table; for (let n = 0; n < 100; n++) deep = Object.create(deep); Object.setPrototypeOf(middle, deep)",
    "function Odd() {} Odd.prototype = table; lists.push(Reflect.construct(Array, [], Odd))",
  ])
    assertSameAsNode(`${PROGRAM} ${change}; lists.map((list) => f(list))`);
});

test("a table with indexed properties can be a prototype, and code for arrays stays valid", () => {
  const { box, names } = watched({ compiler: IMPATIENT });
  box.evaluate(PROGRAM);
  names("discarded");
  assert.equal(box.evaluate("const inner = Object.create(table); table[4] = 'later'; inner[4]"), "later");
  assert.equal(box.evaluate("Object.setPrototypeOf([], table)[3]"), "table");
  assert.deepEqual(names("discarded"), []);
  box.evaluate("middle[3] = 0");
  assert.ok(names("discarded").includes("f"));
});

test("compiled code follows an array that turns sparse and dense again inside its loop", () => {
  assertSameAsNode(`function f(list, top, step) {
      let sum = 0;
      for (let n = top; n > top - 600; n--) { list[n] = n * step; sum += list[n] + (list[n + 1] ?? 7) + list.length }
      return sum;
    }
    const lists = [[], [0.5], Object.assign([], { name: "kept" })];
    const sums = [1, 0.5, 1].map((step, round) => lists.map((list) => Reflect.apply(f, null, [list, 2000 * (round + 1), step])));
    Array.prototype[5] = "inherited";
    [sums, lists.map((list) => [list[5], list[6], list.name, Object.keys(list).length])]`);
});
