// A short run of the differential generator. `npm run fuzz` is the long one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compareBatch, generateBatch } from "../../fuzz/compare.ts";
import { Coverage } from "../../fuzz/coverage.ts";
import { describeFinding } from "../../fuzz/shrink.ts";

const PROGRAMS = 30;

for (const seed of [1, 2, 3]) {
  const whole = generateBatch(seed);
  test(`generated programs agree on Node and in every tier (${whole.mode})`, () => {
    const batch = { ...whole, programs: whole.programs.slice(0, PROGRAMS) };
    const coverage = new Coverage();
    const { compared, difference } = compareBatch(batch, coverage.onEvent);
    if (difference !== null)
      assert.fail(describeFinding({ batch: { ...batch, programs: [batch.programs[difference.at]] }, difference }));
    assert.ok(compared >= 0.9 * PROGRAMS);
    for (const reason of ["wrong-type", "wrong-shape", "forced"]) assert.ok(coverage.exits.has(reason), reason);
  });
}
