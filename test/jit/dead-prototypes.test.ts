import assert from "node:assert/strict";
import { test } from "node:test";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { IMPATIENT, TIERS, watched } from "./harness.ts";

const BULK = 4_000_000;
const census = (box) => box[ISOLATE].realm.meter.census();

const USES = [
  "o.own",
  "o.inherited",
  "o.own = 2",
  "o.added = 1",
  "o[n & 1 ? 'own' : 'inherited']",
  "o[0]",
  "'own' in o",
  "o.hasOwnProperty('own')",
  "({ ...o })",
  "Object.assign({}, o)",
  "o instanceof Object",
  "(() => { for (const key in o) o[key] })()",
  "Object.setPrototypeOf([1], Object.getPrototypeOf(o))[0]",
];

for (const use of USES) {
  test(`a function that has done ${use} does not keep the prototype alive`, () => {
    for (const tier of TIERS) {
      const { box } = watched({ tier, compiler: IMPATIENT });
      box.evaluate(`function f(o, n) { return ${use} }
        function feed(parent) { for (let n = 0; n < 200; n++) f(Object.assign(Object.create(parent), { own: 1 }), n) }
        var parent = { inherited: 1, bulk: new ArrayBuffer(${BULK}) };
        feed(parent)`);
      assert.ok(census(box) > BULK, tier);
      box.evaluate("parent = null");
      assert.ok(census(box) < BULK, tier);
      box.evaluate("feed({ inherited: 2 })");
    }
  });
}

test("code stays for a shape that no object has for now, while its prototype lives", () => {
  const { box, take } = watched({ compiler: IMPATIENT });
  const calls =
    "for (let n = 0; n < 200; n++) Reflect.apply(f, null, [Object.assign(Object.create(deep[0][0]), { own: n })])";
  box.evaluate(`function f(o) { return o.own } var deep = [[{}]]; ${calls}`);
  assert.ok(take("compiled").some(({ name }) => name === "f"));
  census(box);
  box.evaluate(calls);
  assert.deepEqual(
    [...take("discarded"), ...take("exit")].filter(({ name }) => name === "f"),
    [],
  );
});
