// What a call site keeps of a closure that has become garbage.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { globalOf, IMPATIENT, watched } from "./harness.ts";

const census = (box) => box[ISOLATE].realm.meter.census();

test("a site lets go of a callee's scope, however many censuses the callee had outlived", () => {
  for (const outlived of [0, 1, 2]) {
    const { box } = watched();
    box.evaluate("function apply(f) { return f() } var held = ((big) => () => big)([1]); apply(held)");
    const { elements: scope } = globalOf(box, "held");
    const holdsScope = () => globalOf(box, "apply").data.sites[0].targets.some(({ elements }) => elements === scope);
    for (let count = 0; count < outlived; count++) census(box);
    assert.ok(holdsScope());
    box.evaluate("held = null");
    census(box);
    assert.ok(!holdsScope(), `${outlived}`);
  }
});

test("a site still inlines the code of closures that have died", () => {
  const { box, names } = watched({ compiler: IMPATIENT });
  box.evaluate(`function apply(f) { return f() }
    const make = (n) => function inner() { return n };
    for (let n = 0; n < 200; n++) Reflect.apply(apply, null, [make(n)]);`);
  census(box);
  census(box);
  names("inlined");
  const sum = box.evaluate(`function outer(f) { return apply(f) }
    let sum = 0;
    for (let n = 0; n < 200; n++) sum += Reflect.apply(outer, null, [make(n)]);
    sum`);
  assert.equal(sum, 19_900);
  assert.ok(names("inlined").join().includes("apply,inner"));
});

test("a site that has met two closures of one function holds neither, with no census", () => {
  const uses = ["f()", "f(...[])", "f(1, 2, 3, 4, 5)", "new f()", "({}) instanceof f"];
  for (const use of uses) {
    const { box } = watched();
    box.evaluate(`function use(f) { return ${use} }
      var made = [1, 2, 3].map((n) => function () { return n });
      for (const f of made) use(f), use(f);`);
    const made = globalOf(box, "made").elements;
    const { sites, decoded } = globalOf(box, "use").data;
    const held = [
      ...sites.flatMap(({ target, targets }) => [target, ...(targets ?? [])]),
      ...decoded.map((at) => at?.held),
    ];
    assert.ok(!held.some((value) => made.some(({ elements }) => value?.elements === elements)), use);
    assert.ok(
      held.some((value) => value?.data === made[0].data),
      use,
    );
  }
});
