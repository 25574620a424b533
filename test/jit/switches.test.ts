import assert from "node:assert/strict";
import { test } from "node:test";
import { OPTIONAL_PARTS } from "../../src/jit/compiler.ts";
import { RUNTIME_PATHS } from "../../src/runtime/agent.ts";
import { IMPATIENT, watched } from "./harness.ts";

const PROGRAM = `const SETTINGS = { scale: 3 }, step = (() => { let by; (() => { by = 2 })(); return (n) => n + by })();
  const kin = Array.from({ length: 8 }, (_, n) => { const o = {}; o.size = n; o["k" + n] = n; return o });
  const LETTERS = "ab".repeat(80) + "c";
  const tally = { calls: 0, odd: 0, even: 0, last: 0 };
  const table = new Set([1]);
  const ended = { next: () => ({ done: true }), [Symbol.iterator]: () => ended };
  function f(n) {
    if (n < 0) return 0;
    tally[n & 1 ? "odd" : "even"]++;
    tally.calls++;
    for (const key in kin[n & 7]) tally.last = kin[n & 7][key];
    for (const last of ended) tally.last = last;
    tally.last = { ...SETTINGS }.scale;
    tally.last = [...kin].length;
    table.forEach((last) => { tally.last = last });
    return [1, 2].map((k) => k * SETTINGS.scale)[1] + Math.abs(step(n)) + kin[n & 7].size + +/(?<name>a|b)+c/.test(LETTERS);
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
    const { box } = watched({ compiler: { ...IMPATIENT, disabledPasses: [...disabledPasses, "shared-code"] } });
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
  // These have test files of their own.
  const others = ["splitting", "shared-code", ...RUNTIME_PATHS];
  for (const part of OPTIONAL_PARTS.filter((name) => !others.includes(name))) {
    const { value, fuel, code } = runWithout([part]);
    assert.deepEqual([value, fuel], [usual.value, usual.fuel], part);
    assert.ok(code !== usual.code, part);
  }
});
