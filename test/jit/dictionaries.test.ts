// Objects that become dictionaries, and come back to shared shapes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, globalOf, watched } from "./harness.ts";

const WIDE = `function wide(count, prefix = "k") {
  const object = {};
  for (let index = 0; index < count; index++) object[prefix + index] = index;
  return object;
}`;

/** The distinct shapes that the one named read in `f` has met, after the source has made `f` hot. */
function shapesRead(source) {
  const { box, take } = watched();
  box.evaluate(`${WIDE} function f(object) { return object.k5; } ${source}`, { result: false });
  const { executable } = take("compiled").find(({ name }) => name === "f");
  return executable.sites.find(({ name }) => name === "k5").shapes;
}

const READ_ALL = "for (let turn = 0; turn < 500; turn++) objects.forEach(f);";

test("objects filled by computed keys share one shape once they are read by name", () => {
  const shapes = shapesRead(`const objects = Array.from({ length: 50 }, () => wide(60)); ${READ_ALL}`);
  assert.deepEqual(
    shapes.map(({ dictionary, count }) => [dictionary, count]),
    [[null, 60]],
  );
});

test("so do large objects that have lost a property", () => {
  const literal = `{ ${Array.from({ length: 40 }, (_, index) => `k${index}: 0`)} }`;
  const shapes = shapesRead(`const objects = Array.from({ length: 50 }, () => (${literal}));
    for (const object of objects) delete object.k1;
    ${READ_ALL}`);
  assert.deepEqual(
    shapes.map(({ dictionary, count }) => [dictionary, count]),
    [[null, 39]],
  );
});

test("a prototype stays a dictionary", () => {
  const shapes = shapesRead(`const objects = Array(50).fill(wide(60)); Object.create(objects[0]); ${READ_ALL}`);
  assert.deepEqual(
    shapes.map(({ dictionary }) => dictionary?.properties.size),
    [60],
  );
});

test("a table that keeps changing comes back once, and then stays a dictionary", () => {
  const shapes = shapesRead(`const table = wide(30);
    for (let turn = 0; turn < 25000; turn++) { [table].forEach(f); table["x" + turn] = 1; delete table["x" + turn]; }`);
  assert.deepEqual(
    shapes.map(({ dictionary }) => dictionary === null),
    [true, false],
  );
});

test("an object keeps its order, attributes, indices and private fields when it comes back", () => {
  assertSameAsNode(`${WIDE}
    class Base { constructor(object) { return object; } }
    class Stamp extends Base { #mark = 7; static read(object) { return object.#mark; } }
    function f(object) { return object.k5 + object.k29; }
    [(object) => object, Object.preventExtensions, Object.freeze].map((restrict) => {
      const object = new Stamp(wide(30)), symbol = Symbol();
      delete object.k2;
      Object.assign(object, { 3: "index", k2: "again", [symbol]: 1, k7: 0.5 });
      Object.defineProperty(object, "k9", { get() { return this.k7; }, enumerable: false });
      restrict(object);
      let sum = 0;
      for (let turn = 0; turn < 100; turn++) sum += f(object);
      return [sum, Object.getOwnPropertyDescriptors(object), object.k9, object[symbol], Stamp.read(object),
        Object.isFrozen(object), Reflect.set(object, "fresh", 1), Reflect.set(object, "k5", 1)];
    })`);
});

test("compiled code that read a dictionary's cell sees stores made after it came back", () => {
  assertSameAsNode(`${WIDE}
    const table = wide(200);
    function f() { table.k7++; return table.k5 + table.k7; }
    for (let turn = 0; turn < 200; turn++) f();
    for (let site = 0; site < 250; site++) Function("table", "return table.k6 + " + site)(table);
    table.k5 = 1000;
    [f(), table.k7]`);
});

test("a loop over the keys goes on while its object changes form", () => {
  assertSameAsNode(`${WIDE}
    function f(prefix) {
      const object = wide(40, prefix), seen = [];
      object.name = "n";
      for (const key in object) { seen.push(key + object.name); delete object[prefix + (40 - seen.length)]; }
      return seen.join();
    }
    [..."abcdefghijklmnopqrst"].map(f)`);
});

test("a table whose keys come and go does not make shapes for each deletion", () => {
  const { box } = watched();
  box.evaluate(`var table = {}, key = (n) => "k" + n;
    for (let n = 0; n < 2000; n++) { table[key(n)] = n; delete table[key(n - 3)]; }`);
  const { shape } = globalOf(box, "table");
  assert.deepEqual([...shape.dictionary.properties.keys()], ["k1997", "k1998", "k1999"]);
});

test("`in` with a computed name finds own, inherited and undefined properties, and asks a proxy", () => {
  assertSameAsNode(`function f(key, object) { return key in object; }
    for (let n = 0; n < 200; n++) f("k" + (n & 3), { k1: 1 });
    const proxy = new Proxy({}, { has: (_, key) => key === "b" });
    const objects = [{ a: undefined, 1: 1 }, { __proto__: { b: 1 } }, { __proto__: null }, [1, 2], f, proxy, { __proto__: proxy }, "text"];
    const has = (key, object) => { try { return f(key, object); } catch (error) { return error.name; } };
    objects.map((object) => ["a", "b", "1", 1, "length", "toString", Symbol.iterator].map((key) => has(key, object)))`);
});

test("copying by computed names follows a change to the prototype", () => {
  for (const change of [
    "{ set(v) { this.seen = v } }",
    "{ value: 0, writable: false }",
    "{ value: 0, writable: true }",
  ])
    assertSameAsNode(`const parent = {}, source = { a: 1, b: 2, c: 3, d: 4, e: 5, g: 6 };
      function f() { const copy = Object.create(parent); for (const key in source) copy[key] = source[key]; return copy }
      const assigned = () => { try { return Object.assign(Object.create(parent), source) } catch (error) { return error.name } };
      for (let n = 0; n < 60; n++) Reflect.apply(f, assigned(), []);
      Object.defineProperty(parent, "c", ${change});
      [f(), assigned(), f()]`);
});

test("the indices of plain objects are read and written with their attributes and their prototypes", () => {
  assertSameAsNode(`const log = [], setter = { set(v) { log.push(v) }, get: () => "got" };
    const make = () => [
      {}, { 1: "a", 5000: "b" }, Object.freeze({ 1: "a", 5000: "b" }), Object.seal({ 1: "a" }), Object.preventExtensions({ 1: "a" }),
      Object.defineProperty({}, 1, setter), Object.create(Object.defineProperty({}, 2, setter)), Object.create([7, , 9]),
      Object.create(new String("abc")), Object.create(Object.freeze({ 5000: "c" })), [0.5, , 1.5], function () {},
    ];
    function f(o, key) { const before = o[key]; o[key] = "new"; return [before, o[key]] }
    let all;
    for (let n = 0; n < 4; n++)
      all = make().map((o) => [1, "2", 5000, "01", "4294967295", 3].map((key) => Reflect.apply(f, null, [o, key])));
    [all, log]`);
});

test("private members of a dictionary follow it through changes of shape", () => {
  assertSameAsNode(`class Counter {
      static #total = 0;
      #own = 0;
      #step() { return 1 }
      static f(counter, extra) { return [(counter.#own += counter.#step()), (Counter.#total += extra)] }
    }
    class Heir extends Counter {}
    const table = new Counter(), seen = [];
    for (let n = 0; n < 40; n++) table["k" + n] = n;
    for (const change of [() => table.k0, () => Object.freeze(Counter), () => Object.create(table), () => {}]) {
      for (let n = 0; n < 100; n++) Reflect.apply(Counter.f, null, [table, 1]);
      change();
      seen.push(Counter.f(table, 0.5));
    }
    seen.push(Counter.f(table, "!"));
    try { Counter.f(Heir, 1) } catch (error) { seen.push(error.name) }
    seen`);
});

test("a key that is no index is read as a name, on whatever has it", () => {
  assertSameAsNode(`const rope = () => "ab".repeat(200) + "я".repeat(200);
    const named = () => Object.assign([1, 2], { "-1": "own", 0.5: "half", true: "yes", NaN: "nan", 4294967294: "last" });
    const make = () => [[1, 2], [0.5], named(), Object.create(named()), { get "-1"() { return "got" } }, Int8Array.of(3),
      "aя", "", rope(), new String("ab"), 7, new Proxy({}, { get: (_, key) => typeof key + key })];
    function f(base, key) { return base[key] }
    const readAll = () => make().map((base) =>
      [-1, -0, 1, 0.5, 400, 600, NaN, true, false, 2 ** 32 - 2, 2 ** 32].map((key) => Reflect.apply(f, null, [base, key])));
    const before = [readAll(), readAll(), readAll()];
    Object.prototype[-1] = "inherited";
    Object.defineProperty(String.prototype, 600, { get() { return this.length } });
    [before, readAll()]`);
});
