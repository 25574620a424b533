// Lookups through prototypes that may soon be garbage, which caches must not keep.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, globalOf, watched } from "./harness.ts";

/** Whether a cached access leads through the last of many scopes, each of which was used `uses` times. */
function isLastScopeCached(uses) {
  const { box } = watched();
  box.evaluate(`var outer = { x: 1 }, scope;
    function f(scope) { scope.y = scope.x; return "z" in scope }
    for (let n = 0; n < 40; n++) {
      scope = Object.create(outer);
      for (let use = 0; use < ${uses}; use++) f(Object.create(scope));
    }`);
  return globalOf(box, "scope").shape.loads !== null;
}

test("a megamorphic site caches through a prototype only once it is in steady use", () => {
  assert.deepEqual([2, 200].map(isLastScopeCached), [false, true]);
});

test("a change to a prototype is seen before, while and after its lookups come to be cached", () => {
  assertSameAsNode(`const log = [];
    const changes = [
      (outer) => { outer.x = "changed" },
      (outer) => { delete outer.x },
      (outer, inner) => { inner.x = "shadowed" },
      (outer) => { Object.defineProperty(outer, "y", { set(value) { log.push(value) }, get: () => "got" }) },
      (outer) => { Object.defineProperty(outer, "y", { value: "fixed" }) },
      (outer, inner) => { Object.setPrototypeOf(inner, new Proxy({}, { get: (_, key) => String(key), has: () => true })) },
      (outer) => { outer.toString = () => "text" },
    ];
    function f(object) { object.y = 1; return [object.x, object.y, "x" in object, Object.hasOwn(object, "y")] }
    const use = (inner) => [f(Object.create(inner)), Object.assign(Object.create(inner), { x: 2 }), Object.create(inner).toString()];
    const seen = [];
    for (const change of changes)
      for (let uses = 0; uses < 40; uses += 3) {
        const outer = { x: "first" }, inner = Object.create(outer);
        for (let turn = 0; turn < uses; turn++) use(inner);
        change(outer, inner);
        for (let turn = 0; turn < 2; turn++) try { seen.push(use(inner)) } catch (error) { seen.push(error.name) }
      }
    [seen, log]`);
});

test("classes made in a loop have their own methods, accessors and fields", () => {
  assertSameAsNode(`class Base { get twice() { return this.n * 2 } set size(value) { this.n = value } }
    function f(k) {
      const instance = new (class extends Base { n = k; add(x) { return this.n + x + k } })();
      instance.size = k + 1;
      return instance.add(instance.twice);
    }
    [...Array(300).keys()].map(f)`);
});

test("objects that each start with a key of their own stop making shapes", () => {
  const { box } = watched();
  const text = box.evaluate(`var first, last;
    for (let n = 0; n < 3000; n++) { last = {}; last["k" + n] = n; last.name = "x"; first ??= last }
    JSON.stringify([first, last])`);
  assert.equal(text, '[{"k0":0,"name":"x"},{"k2999":2999,"name":"x"}]');
  assert.equal(globalOf(box, "first").shape.parent.parent.transitions.size, 1024);
  assert.notEqual(globalOf(box, "last").shape.dictionary, null);
});
