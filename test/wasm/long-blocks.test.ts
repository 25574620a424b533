// Straight-line code that is too long for the host to optimize in one piece.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createObservedWebAssembly } from "../../src/wasm/api/namespace.ts";
import { assemble } from "./support.ts";

const ROUNDS = Array.from(
  { length: 500 },
  (_, round) => `(local.set $b (i64.add (i64.rotl (local.get $b) (i64.const ${round % 63})) (local.get $a)))
    (local.set $a (i64.xor (local.get $a) (i64.add (local.get $b) (i64.const ${round}))))
    ${round % 7 === 0 ? "(local.set $a (call $swap (local.get $a) (local.get $b))) (local.set $b)" : ""}`,
).join("\n");
const EXTRAS = Array.from({ length: 900 }, (_, index) => index);

const BODIES = {
  "a whole function": ROUNDS,
  "the only block of a loop": `(loop ${ROUNDS} (br_if 0 (local.tee $n (i32.sub (local.get $n) (i32.const 1)))))`,
  "one arm of a branch": `(if (i32.gt_u (local.get $n) (i32.const 1)) (then ${ROUNDS}))`,
  "code before a call that may throw": `(block $caught
    ${ROUNDS} (try_table (catch_all $caught) (call $fail (local.get $n))) (local.set $a (i64.const 1)))`,
  "code that reads many parameters last": `${ROUNDS}
    ${EXTRAS.map((index) => `(local.set $n (i32.add (local.get $n) (local.get ${3 + index})))`).join("\n")}`,
};

async function outcomes(backend, body, listener = null) {
  const bytes = await assemble(`(module (tag $tag)
    (func $swap (param i64 i64) (result i64 i64) (local.get 1) (local.get 0))
    (func $fail (param i32) (if (i32.gt_u (local.get 0) (i32.const 1)) (then (throw $tag))))
    (func (export "main") (param $a i64) (param $b i64) (param $n i32) ${"(param i32)".repeat(EXTRAS.length)}
      (result i64 i64 i32) ${body} (local.get $a) (local.get $b) (local.get $n)))`);
  const wasm = backend === "native" ? WebAssembly : createObservedWebAssembly({ backend }, listener);
  const { main } = new wasm.Instance(new wasm.Module(bytes)).exports;
  return [1, 3].map((count) => main(-5n, 0x1234_5678_9abc_def0n, count, ...EXTRAS));
}

for (const [name, body] of Object.entries(BODIES)) {
  test(`a long block is cut into parts: ${name}`, async () => {
    let parts = 0;
    const found = await outcomes("js", body, ({ isPart }) => {
      if (isPart) parts++;
    });
    assert.ok(parts > 1, `${parts} parts`);
    if (!body.includes("try_table")) return assert.deepEqual(found, await outcomes("native", body));
    // Node 20 has no `try_table`.
    const [plain, thrown] = await outcomes("native", ROUNDS);
    assert.deepEqual(found, [plain.with(0, 1n), thrown]);
  });
}
