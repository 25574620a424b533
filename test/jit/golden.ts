import assert from "node:assert/strict";
import { test } from "node:test";
import { printGraph } from "../../src/ir/text.ts";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

/** The parts that have a golden. */
export const COVERED_PARTS = new Set();

const BOOKKEEPING = /= FrameState|^ *(?:Poll|Charge|CountBytes|CountReentries) /;

function bareLines(text) {
  return text
    .split("\n")
    .filter((line) => line.trim() !== "" && !BOOKKEEPING.test(line))
    .map((line) => line.replace(/ exit\(s\d+\)/, "").trim());
}

/** The graph of `f` after the last pass, without its frame states and its charges. */
function graphOf(source, disabledPasses) {
  const graphs = new Map();
  const { box, take } = watched({
    compiler: { ...IMPATIENT, disabledPasses, verify: true },
    onPass: ({ id, graph }) => graphs.set(id, graph),
  });
  box.evaluate(source);
  const { id } = take("compiled").findLast(({ name, entryPc }) => name === "f" && entryPc === null);
  return bareLines(printGraph(graphs.get(id)));
}

/**
 * `source` defines `f`, which is called often with the arguments `warm`. Its graph must then be `ir`, and another
 * without the part. `probe` breaks what the code relied on, and must give Node's value in every tier.
 */
export function goldenLowering(part, name, { source, warm, ir, probe }) {
  COVERED_PARTS.add(part);
  test(`${part}: ${name}`, () => {
    // A call through a built-in is not inlined, so `f` gets code of its own.
    const warmed = `${source}; for (let n = 0; n < 200; n++) Reflect.apply(f, null, [${warm}]);`;
    assert.deepEqual(graphOf(`${warmed} 0`, []), bareLines(ir));
    assert.notDeepEqual(graphOf(`${warmed} 0`, [part]), bareLines(ir));
    assertSameAsNode(`${warmed} ${probe}`);
  });
}
