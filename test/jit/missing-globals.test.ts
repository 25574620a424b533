import assert from "node:assert/strict";
import { test } from "node:test";
import { globalAccess } from "../../src/runtime/globals.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

test("compiled `typeof` of a missing global sees it declared, in any way", () => {
  const declarations = [
    "globalThis.later = 1",
    "(0, eval)('function later() {}')",
    "Object.prototype.later = 'inherited'",
    "Object.defineProperty(globalThis, 'later', { get: () => true })",
  ];
  for (const declaration of declarations)
    assertSameAsNode(`function f(change) { const before = typeof later; change(); return [before, typeof later] }
      const changes = Array.from({ length: 8 }, (_, index) => eval("() => " + index));
      for (let n = 0; n < 100; n++) Reflect.apply(f, null, [changes[n % 8]]);
      [f(() => { ${declaration} }), f(changes[0])]`);
  for (const declaration of ["let later = 1", "Object.setPrototypeOf(globalThis, { later: 1 })"]) {
    const { box, names } = watched({ compiler: IMPATIENT });
    box.evaluate("function f() { return typeof later } for (let n = 0; n < 100; n++) Reflect.apply(f, null, []);");
    assert.ok(names("compiled").includes("f"));
    assert.equal(box.evaluate(`${declaration}; f()`), "number");
  }
});

test("a global stays a constant through its first value, but not through `undefined` stored again", () => {
  const { box } = watched();
  box.evaluate("var once, again; let lateOnce, lateAgain; once = lateOnce = 1; again = lateAgain = undefined; 0");
  const isStoreCached = (name) => globalAccess(box[ISOLATE].realm, name, true) !== null;
  assert.deepEqual(["once", "lateOnce", "again", "lateAgain"].filter(isStoreCached), ["again", "lateAgain"]);
});
