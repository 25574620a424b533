import assert from "node:assert/strict";
import { test } from "node:test";
import { SANDBOX_INTRINSICS } from "../../src/sandbox/globals.ts";

test("each family of built-ins lists the names that it defines", () => {
  for (const { globals, hidden, definitions } of SANDBOX_INTRINSICS.families) {
    assert.deepEqual(
      globals,
      definitions().flatMap(({ name, isGlobal }) => (isGlobal ? [name] : [])),
    );
    const roots = new Set(definitions().map(({ name }) => name.split(".")[0]));
    assert.deepEqual(new Set([...globals, ...hidden]), roots);
  }
});
