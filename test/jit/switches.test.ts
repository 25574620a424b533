import assert from "node:assert/strict";
import { test } from "node:test";
import { openEnumerator } from "../../src/interpreter/enumeration.ts";
import { OPTIONAL_PARTS } from "../../src/jit/compiler.ts";
import { RUNTIME_PATHS } from "../../src/runtime/agent.ts";
import { ElementsKind } from "../../src/runtime/shape.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { IMPATIENT, watched } from "./harness.ts";

const PROGRAM = `const SETTINGS = { scale: 3 }, step = (() => { let by; (() => { by = 2 })(); return (n) => n + by })();
  const kin = Array.from({ length: 8 }, (_, n) => { const o = {}; o.size = n; o["k" + n] = n; return o });
  const tally = { calls: 0, odd: 0, even: 0, last: 0 };
  function f(n) {
    if (n < 0) return 0;
    tally[n & 1 ? "odd" : "even"]++;
    tally.calls++;
    for (const key in kin[n & 7]) tally.last = kin[n & 7][key];
    tally.last = { ...SETTINGS }.scale;
    return [1, 2].map((k) => k * SETTINGS.scale)[1] + Math.abs(step(n)) + kin[n & 7].size + +/(?<name>a|b)+c/.test("abababc");
  }
  let sum = 0;
  for (let n = 0; n < 20_000; n++) sum += f(n);
  sum`;

/** Sandboxes share a pattern and its translation, so each run gives its group another name. */
let runCount = 100;

/** Its value, its fuel, and all the host code that was made for it. */
function runWithout(disabledPasses) {
  const sources = [];
  const HostFunction = Function;
  globalThis.Function = new Proxy(HostFunction, {
    construct(target, parts) {
      sources.push(parts.at(-1).replace(/\/\/ [\d.e-]+/, ""));
      return new target(...parts);
    },
  });
  try {
    const { box } = watched({ compiler: { ...IMPATIENT, disabledPasses } });
    return {
      value: box.evaluate(PROGRAM.replace("name", `name${runCount++}`)),
      fuel: box.usage.fuel,
      code: sources.join(),
    };
  } finally {
    globalThis.Function = HostFunction;
  }
}

test("each switch changes the code that is made, and neither the value nor the fuel", () => {
  const usual = runWithout([]);
  assert.equal(usual.value, 200_240_000);
  assert.equal(runWithout([]).code, usual.code);
  // Only a huge function is split: see huge-functions.test.ts.
  for (const part of OPTIONAL_PARTS.filter((name) => name !== "splitting" && !RUNTIME_PATHS.includes(name))) {
    const { value, fuel, code } = runWithout([part]);
    assert.deepEqual([value, fuel], [usual.value, usual.fuel], part);
    assert.ok(code !== usual.code, part);
  }
});

const PATHS_PROGRAM = `var record = { a: 1, b: 2 }, table = {}, make = () => [], names = "";
  for (var n = 0; n < 40; n++) table["k" + n] = n;
  for (var name in record) names += name;
  make().push(0.5);
  var fresh = make();
  var made = [0, 1, 2].map(() => Function(""));
  names + table.k3 + record.a`;

/** What shows that each path has been taken. */
const SIGNS = {
  "for-in-cache": (realm, { record }) => openEnumerator(realm, record).keys === openEnumerator(realm, record).keys,
  "access-cache": ({ agent }) => agent.accessCache.loads.entries.some(({ shape }) => shape !== null),
  "dictionary-sharing": (_, { table }) => table.shape.dictionary === null,
  "array-origins": (_, { fresh }) => fresh.shape.elementsKind === ElementsKind.Double,
  "code-cache": (_, { made }) => made.elements[1].data === made.elements[2].data,
};

test("each of the runtime's switches turns off its own path alone, and changes neither the value nor the fuel", () => {
  const fuels = new Set();
  for (const disabled of [null, ...RUNTIME_PATHS]) {
    const { box } = watched({ compiler: { disabledPasses: disabled === null ? [] : [disabled] } });
    assert.equal(box.evaluate(PATHS_PROGRAM), "ab31");
    const { realm } = box[ISOLATE];
    const globals = Object.fromEntries(realm.globalObject.shape.properties().map(({ key, value }) => [key, value]));
    for (const path of RUNTIME_PATHS)
      assert.equal(SIGNS[path](realm, globals), path !== disabled, `${path}, ${disabled}`);
    fuels.add(box.usage.fuel);
  }
  assert.equal(fuels.size, 1);
});
