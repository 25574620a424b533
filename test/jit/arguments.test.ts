// Functions that do without an arguments object, and what happens when they must make one after all.
import { test } from "node:test";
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
