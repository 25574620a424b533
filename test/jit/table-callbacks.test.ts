// `forEach` of a Map or a Set is inlined with its callback.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const TABLES = {
  Map: { make: "(keys) => new Map(keys.map((key, n) => [key, n]))", add: "set" },
  Set: { make: "(keys) => new Set(keys)", add: "add" },
};

function program(make, surprise, keys = "[1, 2, 3, 4]") {
  return `var turn, results = []; const make = ${make};
    function visit(table, count) { if (turn >= 60 && count === 2) { ${surprise} } }
    function f(table) {
      const seen = [];
      try {
        table.forEach(function (value, key, given) { visit(table, seen.push([typeof key, String(key), String(value), given === this])) }, table);
      } catch (thrown) { seen.push(thrown) }
      return seen;
    }
    for (turn = 0; turn < 63; turn++) results.push(f(make(${keys})));
    results.slice(-4)`;
}

for (const [name, { make, add }] of Object.entries(TABLES)) {
  test(`a ${name}'s forEach follows what its callback does to it`, () => {
    for (const surprise of [
      "table.delete(3)",
      "table.clear()",
      `table.clear(); table.${add}("late", 5)`,
      `table.delete(1); table.${add}(1, 5)`,
      `for (let n = 10; n < 99; n++) table.${add}(n, n); for (let n = 3; n < 97; n++) table.delete(n)`,
      "throw count",
      "Object.getPrototypeOf(table.keys()).next = table.entries = table.constructor.prototype.entries = null",
    ])
      assertSameAsNode(program(make, surprise));
  });

  test(`a ${name}'s forEach is inlined, and stays so for keys of every type`, () => {
    const source = program(make, "", `[undefined, null, NaN, 0.5, "", "k".repeat(300), 1n, 9n ** 99n, {}, Symbol()]`);
    const { box, take, names } = watched({ compiler: IMPATIENT });
    box.evaluate(source);
    assert.ok(names("inlined").includes("forEach"));
    assert.deepEqual(
      take("exit").filter((exit) => exit.name === "forEach"),
      [],
    );
    assertSameAsNode(source);
  });
}

test("forEach refuses the other class of table, and a callback that is none", () => {
  assertSameAsNode(`const { forEach } = Map.prototype;
    function f(table, callback) { try { return forEach.call(table, callback) ?? "done" } catch (error) { return error.name } }
    const map = new Map([[1, 2]]);
    for (let n = 0; n < 60; n++) Reflect.apply(f, null, [map, Math.abs]);
    [f(new Set([1]), Math.abs), f(new Map(), 5), f(map, undefined), f(null, Math.abs), f(map, Math.abs)]`);
});
