// A short run of the differential generator. `npm run fuzz` is the long one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compareBatch, generateBatch } from "../../fuzz/compare.ts";
import { Coverage } from "../../fuzz/coverage.ts";
import { TappetEngine } from "../../fuzz/engines.ts";
import { FAULTS, planting } from "../../fuzz/faults.ts";
import { sourceOf } from "../../fuzz/generate.ts";
import { describeFinding, shrink } from "../../fuzz/shrink.ts";
import { Script } from "../../src/index.ts";
import { BUILDER_PARTS } from "../../src/jit/compiler.ts";
import { PASSES } from "../../src/opt/pipeline.ts";

const PROGRAMS = 20;

function shortBatch(seed) {
  const batch = generateBatch(seed);
  return { ...batch, programs: batch.programs.slice(0, PROGRAMS) };
}

for (const batch of [1, 2, 3].map(shortBatch)) {
  test(`generated programs agree on Node and in every tier (${batch.mode})`, () => {
    const coverage = new Coverage();
    const { compared, difference } = compareBatch(batch, coverage.onEvent);
    if (difference !== null) assert.fail(describeFinding(shrink({ batch, difference })));
    assert.ok(compared >= 0.9 * PROGRAMS);
    for (const reason of ["wrong-type", "wrong-shape", "forced"]) assert.ok(coverage.exits.has(reason), reason);
  });
}

test("the generator has cases for each part of the builder", () => {
  const { patience, programs } = generateBatch(2);
  const scripts = programs.slice(0, 50).map((program) => new Script(sourceOf(program)));
  const codeWithout = (disabledPasses) => {
    let code = "";
    const onEvent = (event) => {
      if (event.kind === "compiled") code += event.text;
    };
    const engine = new TappetEngine("auto", { timeoutMs: 60_000 }, false, { patience, disabledPasses, onEvent });
    for (const script of scripts) engine.run(script, 400_000);
    return code;
  };
  const usual = codeWithout([]);
  assert.ok(codeWithout([]) === usual);
  for (const part of BUILDER_PARTS) assert.ok(codeWithout([part]) !== usual, part);
});

test("each pass has a fault to plant", () => {
  assert.deepEqual(Object.keys(FAULTS).sort(), ["build", ...PASSES.map(({ name }) => name)].sort());
});

test("a planted fault is found, and shrunk to one short program", () => {
  const batch = shortBatch(2);
  const { difference } = compareBatch(batch, planting("build"));
  assert.match(difference.kind, /fuel$/);
  const { length } = sourceOf(batch.programs[difference.at]);
  const { programs } = shrink({ batch, difference }, planting("build")).batch;
  assert.equal(programs.length, 1);
  assert.ok(sourceOf(programs[0]).length < Math.min(length, 800), sourceOf(programs[0]));
});
