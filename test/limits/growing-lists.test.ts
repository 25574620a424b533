import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";

const LENGTH = 1_000_000;

test("each built-in that gathers a long list keeps the time to move it", () => {
  const box = new Sandbox({ limits: { timeoutMs: 120_000, memoryBytes: 2 ** 30 } });
  box.set("marginMs", () => box[ISOLATE].realm.meter.budget.marginMs);
  box.set("hostList", () => Array(LENGTH).fill(0));
  box.evaluate(
    `var text = "a".repeat(${LENGTH}), bytes = new Uint8Array(${LENGTH}), json = "[" + "0,".repeat(${LENGTH}) + "0]"; 0`,
  );
  assert.equal(box.evaluate("text.slice(0, 1000).split(''); marginMs()"), 0);
  for (const source of [
    "[].sort.call(bytes, () => 0)",
    "bytes.filter(() => true)",
    "JSON.parse(json)",
    "text.split('')",
    "text.replace(/a/g, () => '')",
    "{ const table = {}; for (let n = 0; n < text.length; n++) table[n] = 0 }",
    "hostList()",
  ])
    assert.ok(box.evaluate(`${source}; marginMs()`) > 0, source);
});
