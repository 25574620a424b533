import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

/** `f` is compiled for `warm`, and then gets each of `others`. */
function assertCopies(f, warm, others) {
  assertSameAsNode(`const f = ${f};
    const show = (copy) => [Object.getPrototypeOf(copy) === Object.prototype, Object.isExtensible(copy),
      Reflect.ownKeys(copy).map((key) => [String(key), Object.getOwnPropertyDescriptor(copy, key)])];
    let last;
    for (let n = 0; n < 200; n++) last = Reflect.apply(f, null, [${warm}]);
    [last, ...[${others}].map((source) => f(source))].map(show)`);
}

const SOURCES = `{ a: "text", b: 0.5 }, Object.freeze({ a: 1, b: 2 }), { get a() { return 1 }, b: 2 }, { 0: 1, a: 2 },
  Object.defineProperty({ a: 1 }, "b", { value: 2 }), { [Symbol.iterator]: 1 }, new (class { #own; a = 1; b = 2 })(),
  [1, , 2], "ab", 7, true, new Map(), Object.assign(() => {}, { a: 1 }), new Proxy({ a: 1 }, {}), Object.create({ a: 1 }),
  Object.fromEntries(Array.from({ length: 30 }, (_, n) => ["k" + n, n]))`;

for (const f of [
  "(o) => ({ ...o })",
  "(o) => ({ ...o, a: 0, c: 1, d: 2 })",
  "(o) => ({ b: 0, ...o })",
  "(o) => ({ get a() { return 0 }, ...o })",
  "(o) => ({ ...o, get a() { return 0 }, a: 3 })",
  "(o) => ({ __proto__: { set a(v) { throw v } }, ...o })",
  "({ a, ...rest }) => rest",
  "({ 0: first, a, ...rest }) => rest",
]) {
  test(`${f} copies own enumerable values`, () => {
    assertCopies(f, "{ a: n, b: n }", SOURCES);
    assertCopies(f, "n & 1 ? Object.freeze({ a: n }) : { b: n, a: {} }", SOURCES);
  });
}

test("a spread of nothing adds nothing", () => {
  for (const f of ["(o) => ({ ...o, a: 1 })", "(o) => ({ a: 1, ...o })"])
    assertCopies(f, "[null, false, { b: n }][n % 3]", `undefined, ${SOURCES}`);
});

test("a copy does not share a field that is overwritten with fractions", () => {
  assertSameAsNode(`const body = { x: 0.5, y: 0 }, copies = [];
    function f() { body.x += 0.25; copies.push({ ...body }, { y: 1, ...body }) }
    for (let n = 0; n < 200; n++) Reflect.apply(f, null, []);
    copies`);
});

test("a field that a literal or a class defines again is no constant", () => {
  assertSameAsNode(`let made;
    class Base { size = 1; constructor() { made ??= this; for (let n = 0; n < 200; n++) Reflect.apply(f, null, []) } }
    class Derived extends Base { size = 2 }
    function f() { return made.size }
    new Derived();
    f()`);
});

test("updating a record by spreads keeps one shape, so the code that reads it stays", () => {
  const { box, take } = watched({ compiler: IMPATIENT });
  box.evaluate(`var state = { a: 1, b: 2, c: 3, d: 4, e: 5 };
    function read() { return state.e }
    for (let n = 0; n < 200; n++) Reflect.apply(read, null, []);
    state = { ...state, e: 6 }; 0`);
  assert.ok(take("compiled").some(({ name }) => name === "read"));
  const { deopts } = box.usage;
  assert.equal(box.evaluate("read()"), 6);
  assert.equal(box.usage.deopts, deopts);
});

const TABLES = `const table = (count, key) => Object.fromEntries(Array.from({ length: count }, (_, n) => [key(n), n]));
  const names = () => table(200, (n) => "k" + n), ids = () => table(200, (n) => n * n);`;

for (const f of ["(o) => ({ ...o, k3: 0, 4: 0, late: 0 })", "({ k3, 4: four, ...rest }) => rest"]) {
  test(`${f} copies a table, and shares nothing with it`, () => {
    assertSameAsNode(`${TABLES} const f = ${f};
      const sources = [names(), ids(), { ...ids(), name: 1 }, { ...names(), ...ids(), [Symbol.iterator]: 1, z: 2 },
        Object.freeze(ids()), Object.defineProperty(ids(), 9, { get: () => "read" }),
        Object.defineProperty(names(), "k9", { enumerable: false }), Object.preventExtensions(names())];
      const show = (o) => Reflect.ownKeys(o).map((key) => [String(key), Object.getOwnPropertyDescriptor(o, key)]);
      for (let n = 0; n < 200; n++) Reflect.apply(f, null, [sources[n & 1]]);
      sources.map((source) => {
        const copy = f(source), before = show(copy);
        copy.k1 = copy[1] = copy[10000] = "changed";
        delete copy.k2;
        delete copy[9801];
        return [before, show(copy), show(source), "k7" in copy, copy["k" + 8]];
      })`);
  });
}
