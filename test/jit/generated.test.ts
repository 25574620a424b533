// A short run of the differential generator. `npm run fuzz` is the long one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compareBatch, generateBatch } from "../../fuzz/compare.ts";
import { Coverage } from "../../fuzz/coverage.ts";
import { TappetEngine } from "../../fuzz/engines.ts";
import { FAULTS, planting } from "../../fuzz/faults.ts";
import { generateProgram, sourceOf } from "../../fuzz/generate.ts";
import { EXPRESSIONS } from "../../fuzz/grammar/expressions.ts";
import { STATEMENTS } from "../../fuzz/grammar/statements.ts";
import { describeFinding, shrink } from "../../fuzz/shrink.ts";
import { Script } from "../../src/index.ts";
import { BUILDER_PARTS } from "../../src/jit/compiler.ts";
import { PASSES } from "../../src/opt/pipeline.ts";

const PROGRAMS = 20;
const MAX_SEARCHED_PROGRAMS = 1000;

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

test("no form lets a yield into an inner function", () => {
  const parses = (form, operand) => {
    const filled = form.replace(/<(number|value)>/g, operand).replace(/<\w+(:\w+)?>/g, "x");
    try {
      return Boolean(new Function(`"use strict"; function* outer() { ${filled.replaceAll("@", "")} }`));
    } catch {
      return false;
    }
  };
  const forms = Object.values({ ...EXPRESSIONS, ...STATEMENTS }).flatMap(({ nested = [] }) => nested);
  const wellFormed = forms.filter((form) => parses(form, "(0)"));
  assert.ok(wellFormed.length > forms.length / 2);
  assert.deepEqual(
    wellFormed.filter((form) => !parses(form, "(yield)")),
    [],
  );
});

test("the generator has cases for each part of the builder", () => {
  const { patience } = generateBatch(2);
  const codeWithout = (script, disabledPasses) => {
    let code = "";
    const onEvent = (event) => {
      if (event.kind === "compiled") code += event.text;
    };
    new TappetEngine("auto", { timeoutMs: 60_000 }, false, { patience, disabledPasses, onEvent }).run(script, 400_000);
    return code;
  };
  let unseen = [...BUILDER_PARTS];
  for (let seed = 0; seed < MAX_SEARCHED_PROGRAMS && unseen.length > 0; seed++) {
    const script = new Script(sourceOf(generateProgram(seed)));
    const usual = codeWithout(script, []);
    if (unseen.length > 1 && codeWithout(script, unseen) === usual) continue;
    const left = unseen.filter((part) => codeWithout(script, [part]) === usual);
    // A difference shows nothing unless the usual code repeats.
    if (left.length < unseen.length) assert.ok(codeWithout(script, []) === usual);
    unseen = left;
  }
  assert.deepEqual(unseen, []);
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
