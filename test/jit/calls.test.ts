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

test("`at` that is hot inside an array is right outside it, at a hole, and for other indices and receivers", () => {
  for (const list of ["[1, 'b', 3]", "[0.5, 1.5, 2.5]"])
    assertSameAsNode(`const f = (list, index) => list.at(index), list = ${list};
      for (let n = 0; n < 300; n++) Reflect.apply(f, null, [list, (n % 6) - 3]);
      const results = [-4, -3, -1, 2, 3, -0, -0.5, 1.5, NaN, -(2 ** 31), 2 ** 31, "1"].map((index) => f(list, index));
      delete list[2];
      results.push(f(list, -1), f("text", -1));
      Array.prototype[2] = "inherited";
      [results, f(list, -1)]`);
});

test("Object.create of a constant makes a fresh heir each time, and a tag gets one object for each place", () => {
  assertSameAsNode(`const parent = { kind: "parent" }, tag = (strings) => strings;
    const f = (n) => { const heir = Object.create(parent); heir.n = n; return [heir, Object.create(null), tag\`a\`, tag\`a\`] };
    const first = f(0);
    for (let n = 0; n < 200; n++) Reflect.apply(f, null, [n]);
    const last = f(1);
    parent.kind = "changed";
    [last[0].kind, last[0].n, Object.getPrototypeOf(last[1]), last.map((made, index) => made === first[index]), last[2] === last[3]]`);
});

test("one call of many bound functions gives each its own receiver and arguments", () => {
  assertSameAsNode(`function list() { return [String(this.n), ...arguments] }
    const bound = Array.from({ length: 9 }, (_, n) => (n === 8 ? list.bind({ n }, "first") : list.bind({ n })));
    bound.push(bound[0].bind(null), Math.max.bind(null), class {}.bind(null));
    const f = (callee, n) => { try { return callee(n, 2) } catch (error) { return error.name } };
    Array.from({ length: 600 }, (_, n) => Reflect.apply(f, null, [bound[n % 12], n])).slice(-12)`);
});

test("parseInt of a number reads its text, exponent and sign included", () => {
  assertSameAsNode(`const f = (value, radix) => { const parsed = parseInt(value, radix); return [parsed, 1 / parsed > 0] };
    const values = [0, -0, -0.5, 11.9, 1e-6, 9e-7, 2 ** 53 - 1, 2 ** 53 + 2, 1e21, NaN, Infinity];
    Array.from({ length: 99 }, (_, n) => Reflect.apply(f, null, [values[n % 11], [undefined, 10, 16][n % 3]]))`);
});

test("a bound built-in, or a bound `call`, gets the receiver and the arguments that it would on the host", () => {
  const calls = [
    ["call.bind(Object.prototype.hasOwnProperty)", "(subject, 'length')"],
    ["call.bind(String.prototype.charCodeAt)", "(subject, 1)"],
    ["call.bind(Array.prototype.map)", "(subject, (item, index) => item + index)"],
    ["call.bind(Array.prototype.concat, [1], 2)", "(subject, 3, 4, 5, 6)"],
    ["call.bind(function (a, b) { 'use strict'; return [this, a, b]; })", "(subject, 1)"],
    ["call.bind(Object.prototype.toString)", "()"],
    ["call.bind(call)", "(String.prototype.trim, subject)"],
    ["call.bind(7)", "(subject)"],
    ["Math.max.bind(null, 3)", "(subject.length)"],
    ["Array.prototype.includes.bind([1, 'text'])", "(subject)"],
  ];
  for (const [bound, values] of calls) {
    assertSameAsNode(`const { call } = Function.prototype, bound = ${bound};
      function f(subject) { try { return bound${values}; } catch (error) { return error.name; } }
      for (let round = 0; round < 300; round++) f(round % 2 ? [1, 2] : [3]);
      [[1, 2], [1, , "x"], "text", 5, null].map(f)`);
  }
});

test("`apply` gives the callee its own arguments, whatever tier runs it, with a hole as undefined", () => {
  for (const callee of [
    "(...rest) => (rest[0] = 7, rest.push(8), rest)",
    "function () { arguments[0] = 7; return [...arguments] }",
    "function () { lists[0].reverse(); return [arguments[0], arguments[1], arguments[0]] }",
    "Array.of",
  ])
    assertSameAsNode(`const lists = [[1, 2], ["a", , "c"], [], [0.5, 1.5], Array(40).fill(1)], made = [];
      const f = (target, list) => { const result = target.apply(undefined, list); result[1] = 9; return result };
      for (let n = 0; n < 200; n++) {
        const target = n < 190 ? ${callee} : eval(${JSON.stringify(`(${callee}) //`)} + n);
        made[n % 20] = Object.entries(Reflect.apply(f, null, [target, lists[n % 5]]));
      }
      [made, lists]`);
});

test("a store to a new function keeps its own properties first, and obeys their attributes", () => {
  for (const maker of ["function (a) {}", "() => {}", "function* () {}", "Math.max.bind()"])
    assertSameAsNode(`function f(n) {
        const first = ${maker}, second = ${maker}, third = ${maker};
        first.count = n; second.name = "other"; third.prototype = n;
        return [Reflect.ownKeys(first).filter((key) => !/arguments|caller/.test(key)), first.count, second.name, third.prototype];
      }
      Array.from({ length: 60 }, (_, n) => Reflect.apply(f, null, [n])).pop()`);
});
