// What the graph builder does with each of its parts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BUILDER_PARTS } from "../../src/jit/compiler.ts";
import { COVERED_PARTS } from "./golden.ts";
import "./goldens/calls.ts";
import "./goldens/facts.ts";

test("each part of the builder has a golden", () => {
  assert.deepEqual([...COVERED_PARTS].sort(), BUILDER_PARTS.toSorted());
});
