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

test("the getters of a constant object are inlined, until one is replaced", () => {
  for (const change of ["", "{ get: () => 5 }", "{ value: 6 }", "{ get: undefined }"])
    assertSameAsNode(`let count = 0;
      const bundle = Object.defineProperty({}, "next", { get: () => count++, configurable: true });
      const twin = Object.defineProperty({}, "next", { get: () => -1, configurable: true });
      function f() { return [bundle.next, twin.next] }
      for (let n = 0; n < 60; n++) f();
      Object.defineProperty(bundle, "next", ${change || "{}"});
      [f(), f()]`);
});

test("a code point that is no longer valid throws", () => {
  assertSameAsNode(`function f(point) { try { return String.fromCodePoint(point) } catch (error) { return error.name } }
    for (let n = 0; n < 60; n++) Reflect.apply(f, null, [n]);
    [65, 0x1f600, 0x10ffff, 0x110000, -1, 0.5, -0, "66", NaN].map(f)`);
});

test("constants that are no code point, or lie past the end, are left for the running code", () => {
  for (const call of [
    "String.fromCodePoint(-3)",
    "String.fromCodePoint(0x110000)",
    "'ab'.codePointAt(7)",
    "'ab'.codePointAt(-1)",
  ])
    assertSameAsNode(`function f() { try { return [${call}] } catch (error) { return error.name } }
      for (let n = 0; n < 60; n++) Reflect.apply(f, null, []);
      f()`);
});

test("a constant that a check will refuse is not given to a pure function", () => {
  for (const call of ["Math.floor(box.held)", "String.fromCharCode(box.held)", "'ab'.codePointAt(box.held)"])
    assertSameAsNode(`function f() { const box = { held: 1n }; try { return ${call} } catch (error) { return error.name } }
      for (let n = 0; n < 60; n++) Reflect.apply(f, null, []);
      f()`);
});

test("a code point is read whole, and is missing past the end", () => {
  assertSameAsNode(`function f(text, at) { return text.codePointAt(at) }
    const texts = ["a\u{1f600}b\\ud83d", "\u{1f600}".repeat(200)];
    for (let n = 0; n < 60; n++) Reflect.apply(f, null, [texts[n & 1], 0]);
    texts.map((text) => [0, 1, 2, 4, 399, 400, -1, 1.5, "1"].map((at) => Reflect.apply(f, null, [text, at])))`);
});

test("own and inherited keys of every kind are found by `in`, `hasOwnProperty` and a computed read", () => {
  assertSameAsNode(`const tag = Symbol(), keys = ["a", "length", "0", "push", 0, 1, 5, -1, tag, Symbol.iterator];
    const objects = [{ a: 1, 0: 2 }, { [tag]: 3 }, Object.assign([4, , 5], { a: 6 }), Object.create([7, 8]), [0.5], new Map()];
    function f(o, key) { return [key in o, o.hasOwnProperty(key), typeof o[key] === "function" || o[key]] }
    let all;
    for (let n = 0; n < 4; n++) all = objects.map((o) => keys.map((key) => Reflect.apply(f, null, [o, key])));
    all`);
});

test("a read by name from a number follows Number.prototype, at a site of any width", () => {
  for (const others of ["", `"text", true, 1n, Symbol(), "long".repeat(99), [], { tag: 1 }`]) {
    assertSameAsNode(`const values = [1, 2.5, { a: 0, tag: 2 }, ${others}], all = [];
      const f = (value) => [value.tag, value.length, typeof value.toFixed];
      for (let n = 0; n < 400; n++) {
        if (n === 100) Number.prototype.tag = "data";
        if (n === 200) Number.prototype.tag = "changed";
        if (n === 300) Object.defineProperty(Number.prototype, "tag", { get() { "use strict"; return this + 1 } });
        all.push(f(values[n % values.length]));
      }
      all`);
  }
});
