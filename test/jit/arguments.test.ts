// Functions that do without an arguments object, and what happens when they must make one after all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileScript } from "../../src/bytecode/compile.ts";
import { disassemble } from "../../src/bytecode/disassemble.ts";
import { assertSameAsNode } from "./harness.ts";

/** `f` gets hot before `change`, and hot again after it. */
function assertAcross(change, source, call = "f(n, n + 1, n + 2)") {
  assertSameAsNode(`${source}; const all = [];
    for (let n = 0; n < 300; n++) { if (n === 150) { ${change} } all.push(${call}) }
    all`);
}

test("an apply of the guest's own can write to sloppy parameters, and to no strict ones", () => {
  const change = "target = { apply(_, all) { all[0] = 'first'; all[1] = 'second'; kept = all } }";
  for (const mode of ["", "'use strict';"]) {
    const source = `var target = Math.max, kept = [];
      function f(a, b) { ${mode} const before = a; target.apply(null, arguments); const after = a; kept[0] = "later";
        return [before, after, a, b] }`;
    assertAcross(change, source, "n & 1 ? f(n) : n & 2 ? f(n, 1) : f()");
  }
});

test("a parameter that a closure holds, or that is named twice, sees such a write too", () => {
  const change = "target = { apply(_, all) { all[0] = 'first'; all[1] = 'second' } }";
  assertAcross(change, "var target = Math.max; function f(a) { target.apply(null, arguments); return (() => a)() }");
  assertAcross(change, "var target = Math.max; function f(a, a) { target.apply(null, arguments); return a }");
});

test("deleting or redefining an element ends its tie to the parameter", () => {
  assertAcross(
    `target = { apply(_, all) { all[0] = "kept"; delete all[0]; all[0] = "lost";
      Object.defineProperty(all, 1, { value: "fixed", writable: false }) } }`,
    "var target = Math.max; function f(a, b) { target.apply(null, arguments); return [a, b, arguments[0]] }",
  );
});

test("an inherited getter can write to the parameters through its receiver", () => {
  assertAcross(
    `Object.defineProperty(Object.prototype, "hook", { get() { this[0] = "hooked" } }); key = "hook"`,
    "var key = 0; function f(a) { return [arguments[key], a] }",
  );
});

test("a suspended generator sees a write to its parameter", () => {
  assertAcross(
    "target = { apply(_, all) { kept = all } }",
    `var target = Math.max, kept = [];
      function* f(a) { target.apply(null, arguments); for (let k = 0; k < 9; k++) yield a }
      function both(n) { const steps = f(n), first = steps.next().value; kept[0] = -n; return [first, ...steps] }`,
    "both(n)",
  );
});

test("a slice of the arguments has those past its start, whatever `slice` and `call` turn out to be", () => {
  const source = `var slice = [].slice;
    function f(a) { return [slice.call(arguments), Array.prototype.slice.call(arguments, 2), a, arguments.length] }`;
  const call = "n & 1 ? f(n, undefined, 2, 3) : f()";
  for (const change of [
    "",
    "slice = [].shift",
    "slice = { call(...given) { return given.length } }",
    "Array.prototype.slice = function (...given) { this[0] = given; return this.length }",
  ])
    assertAcross(change, source, call);
});

test("a spread of the arguments takes their own iterator, whatever happens to that of arrays", () => {
  const iterators = "Object.getPrototypeOf([].values())";
  const source = `var target = Math.max; const listOf = (...given) => given;
    class Base { constructor(a, b) { this.sum = a + b } }
    class Derived extends Base { constructor() { super(...arguments); this.count = arguments.length } }
    function f(a) { target.apply(null, arguments); return [listOf(0, ...arguments), [...arguments, a], new Derived(...arguments)] }`;
  for (const change of [
    "",
    "Array.prototype[Symbol.iterator] = function* () { yield 'array' }",
    `const { next } = ${iterators}; ${iterators}.next = function () { next.call(this); return next.call(this) }`,
    "target = { apply(_, given) { given[0] = 'first'; given.length = 2 } }",
    "target = { apply(_, given) { given[Symbol.iterator] = function* () { yield 'own' } } }",
  ])
    assertAcross(change, source, "n & 1 ? f(n, undefined, 0.5) : f()");
});

const ALIASED = [
  "var a = arguments, n = a.length; return [n, a[0], a[n - 1], a[n], a['length'], arguments[1]]",
  "const a = arguments; return [Math.max.apply(null, a), [].slice.call(a, 1)]",
  "let a = arguments; x = 'changed'; return a[0]",
  "var a = arguments; x = 'changed'; return [...a]",
  "var a = arguments; return [[...a], { ...a }, (() => [...a, ...arguments])()]",
  "var a = arguments; ({ apply(_, all) { all[0] = 'changed' } }).apply(null, a); return [x, a[0]]",
  "var a = arguments; { let arguments = [5]; return [a[0], arguments[0]] }",
  "var a = arguments; { let a = [5]; return [a[0], a.length] }",
  "var a = arguments; a = [5]; return a[0]",
  "var a = arguments; { function a(p, q, r, s) {} } return a.length",
  "var a = arguments; function a() {} return a.length",
  "var a = arguments; for (var a in { key: 1 }); return a.length",
  "var a = arguments; return (() => a[0])()",
  "var a = arguments; return [typeof a, a?.[0], a.callee === undefined]",
  "var a = arguments, b = a; return b.length",
  "var a = arguments; var b = arguments; return [a[0], b[1]]",
  "var a = arguments; a[0] = 'changed'; return [x, a[0]]",
  "var a = arguments; return eval('a[1]')",
  "var a = arguments; with ({ a: [5] }) return a[0]",
  "var arguments = [5]; var a = arguments; return a[0]",
  "var x = arguments; return x.length",
  "try { a.length } catch { x = null } var a = arguments; return [x, a.length]",
  "try { a.length } catch (error) { return error.name } let a = arguments; return a.length",
  "if (x & 1) var a = arguments; try { return a.length } catch { return -1 }",
  "return (() => { var a = arguments; return a[0] })()",
];

test("another name for `arguments` means the same object, wherever it is used, hidden or changed", () => {
  for (const body of ALIASED) assertAcross("", `function f(x) { ${body} }`);
  assertAcross("", `function f(x = 1) { ${ALIASED[0]} }`);
  assertAcross("", "function f(a = 1) { var a = arguments; return a[1] }");
});

test("a function that only counts and indexes another name for `arguments` makes no object", () => {
  const makesObject = (body) => {
    const [inner] = compileScript(`function f(x) { ${body} }`).template.compile(() => {}).children;
    return disassemble(inner.compile(() => {})).includes("CreateArguments");
  };
  assert.deepEqual([ALIASED[0], ALIASED[1], ALIASED[8]].map(makesObject), [false, false, true]);
});
