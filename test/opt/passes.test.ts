import assert from "node:assert/strict";
import { test } from "node:test";
import { parseGraph } from "../../src/ir/text.ts";
import { ORDERINGS, optimize, PASSES } from "../../src/opt/pipeline.ts";
import "./goldens/allocations.ts";
import "./goldens/cleanup.ts";
import "./goldens/folding.ts";
import "./goldens/loops.ts";
import "./goldens/ranges.ts";

const NAMES = PASSES.map(({ name }) => name);

function passesRun(options, plant = () => {}) {
  const { graph } = parseGraph("b0:\nv0: int32 = Parameter [0]\nv1: number = Add v0, 1\nReturn v1");
  const seen = [];
  const observe = (pass) => {
    seen.push(pass);
    plant(pass, graph);
  };
  optimize(graph, { disabledPasses: new Set(), tick() {}, observe, ...options });
  return seen;
}

test("the pipeline keeps every ordering", () => {
  assert.equal(new Set(NAMES).size, NAMES.length);
  const tidyings = PASSES.flatMap(({ name, onlyAfter }) =>
    (onlyAfter ?? []).map((earlier) => [earlier, name, "it tidies"]),
  );
  for (const [earlier, later, reason] of [...ORDERINGS, ...tidyings])
    assert.ok(
      NAMES.includes(earlier) && NAMES.indexOf(earlier) < NAMES.indexOf(later),
      `${earlier}, ${later}: ${reason}`,
    );
});

test("the driver leaves out a disabled pass, and one with nothing to tidy", () => {
  const usual = PASSES.filter(({ onlyAfter }) => onlyAfter === null).map(({ name }) => name);
  assert.deepEqual(passesRun({}), ["build", ...usual]);
  assert.ok(!passesRun({ disabledPasses: new Set(["fold-checks"]) }).includes("fold-checks"));
});

test("the driver names the pass after which the graph is broken", () => {
  const plant = (pass, graph) => {
    if (pass === "value-numbering") graph.entry.nodes.shift();
  };
  assert.throws(() => passesRun({ verify: true }, plant), /^InvalidGraph: After infer-types: .* not dominated/);
});
