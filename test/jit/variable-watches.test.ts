import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { OPS } from "../../src/ir/ops.ts";
import { assertSameAsNode, IMPATIENT } from "./harness.ts";

const CELL = `let step;
  export function set(value) { step = value }
  export const next = (n) => n + step;
  export { step };
  set(2);`;

/** Notes, for each compilation, whether its graph loads a variable. */
function loadsOf(disabledPasses = []) {
  const loads = [];
  const onEvent = ({ kind, pass, graph }) => {
    if (kind === "pass" && pass === "build")
      loads.push(graph.blocks.some(({ nodes }) => nodes.some(({ op }) => op === OPS.LoadVariable)));
  };
  const box = new Sandbox({ modules: { cell: CELL }, compiler: { ...IMPATIENT, onEvent, disabledPasses } });
  return { box, loads };
}

function countUp(next) {
  let sum = 0;
  for (let n = 0; n < 300; n++) sum = next(sum);
  return sum;
}

for (const [kind, source] of [
  ["a captured variable", `import { next, set } from "cell"; [next, set]`],
  ["an imported binding", `import { step, set } from "cell"; [(n) => n + step, set]`],
]) {
  test(`${kind} is a constant until it changes, and then is loaded`, async () => {
    const { box, loads } = loadsOf();
    const [next, set] = await box.run(source);
    assert.equal(countUp(next), 600);
    assert.deepEqual(loads, [false]);
    set(3);
    assert.equal(countUp(next), 900);
    set(4);
    assert.equal(countUp(next), 1200);
    assert.deepEqual(loads, [false, true]);
  });
}

test("the switch leaves the variable to be loaded", async () => {
  const { box, loads } = loadsOf(["variable-watches"]);
  assert.equal(countUp((await box.import("cell")).next), 600);
  assert.deepEqual(loads, [true]);
});

const WRITERS = [
  "() => { step = 5 }",
  "() => { step = undefined }",
  "() => { [step] = [5] }",
  "() => { for (step of [5]); }",
  "() => { with ({}) step++ }",
  "() => { eval('step = 5') }",
  "() => { arguments[0] = 5 }",
];

test("a frame that is running sees each kind of change", () => {
  for (const writer of WRITERS)
    assertSameAsNode(`const [f, write] = (function (step) {
        function f(change) { const before = step; change(); return [before, step] }
        return [f, ${writer}];
      })(1);
      const others = [Object, Array, Boolean, Number, String, Date, Symbol];
      for (let n = 0; n < 200; n++) f(others[n % 7]);
      [f(write), f(Object)]`);
});
