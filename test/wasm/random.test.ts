// Set WASM_SEEDS to run more seeds than the usual few.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { createWebAssembly } from "../../src/wasm.ts";
import { randomModuleText } from "./random-module.ts";
import { assemble, seededRandom } from "./support.ts";

const SEEDS = Number(process.env.WASM_SEEDS ?? 40);
const ARGUMENTS = [
  [0, 0n, 0],
  [-1, -(2n ** 63n), -0.5],
  [12_345, 0x1234_5678_9abc_def0n, 1e18],
];

function observe(wasm, bytes) {
  const { main, memory } = new wasm.Instance(new wasm.Module(bytes)).exports;
  return ARGUMENTS.map((values) => {
    let outcome: unknown;
    try {
      outcome = main(...values);
    } catch (error) {
      if (!(error instanceof wasm.RuntimeError || error instanceof wasm.Exception)) throw error;
      outcome = error instanceof wasm.RuntimeError ? "trap" : "exception";
    }
    return { outcome, memory: createHash("sha1").update(new Uint8Array(memory.buffer)).digest("hex") };
  });
}

async function compare(seed, options) {
  const bytes = await assemble(randomModuleText(seed, options));
  const expected = observe(WebAssembly, bytes);
  for (const backend of ["js", "host"]) {
    assert.deepEqual(
      observe(createWebAssembly({ backend, limits: { timeoutMs: Infinity } }), bytes),
      expected,
      `seed ${seed} on ${backend}`,
    );
  }
  return expected.map(({ outcome }) => (Array.isArray(outcome) ? "values" : outcome));
}

test("random modules give the host's results, traps and memory on both back ends", async () => {
  const outcomes = new Set();
  for (let seed = 0; seed < SEEDS; seed++) for (const outcome of await compare(seed)) outcomes.add(outcome);
  assert.deepEqual([...outcomes].sort(), ["exception", "trap", "values"]);
});

test("so do functions that are large enough to be split", async () => {
  for (let seed = 0; seed < SEEDS / 20; seed++) {
    assert.deepEqual(await compare(seed, { statements: 150, mayTrap: false }), ["values", "values", "values"]);
  }
});

const LATER_FEATURES = `(module
  (rec (type $node (sub (struct (field (mut (ref null $node))) (field i8)))) (type $list (array (mut i64))))
  (type $leaf (sub final $node (struct (field (mut (ref null $node))) (field i8) (field f32))))
  (memory i64 1) (memory $second 1) (table i64 2 anyref (ref.i31 (i32.const 1))) (tag $tag (param (ref $node)))
  (global (ref $list) (array.new_fixed $list 2 (i64.const 1) (i64.add (i64.const 2) (i64.const 3))))
  (elem declare func $f) (data "12345678")
  (func $f (export "main") (param anyref) (result i32) (local $made (ref $node))
    (local.set $made (struct.new_default $leaf))
    (block $caught (result (ref $node) exnref)
      (try_table (catch_ref $tag $caught)
        (throw $tag (block (result (ref $node)) (br_on_cast 0 anyref (ref $node) (local.get 0)) drop (local.get $made))))
      unreachable)
    drop (struct.get_s $node 1)
    (memory.copy 0 $second (i64.const 0) (i32.const 0) (i32.const 4))
    (array.len (array.new_data $list 0 (i32.const 0) (i32.const 1))) i32.add))`;

function mutate(bytes, random) {
  const mutant = [...bytes];
  for (let edits = 1 + random.below(2); edits > 0; edits--) {
    const at = 8 + random.below(mutant.length - 8);
    const byte = random.pick([0, 1, 0x7f, 0x80, 0xff, random.below(256), mutant[at] ^ 1, random.pick(mutant)]);
    const [removed, added] = random.pick([
      [1, [byte]],
      [1, [byte]],
      [1, [byte]],
      [1, [byte]],
      [1, []],
      [0, [byte]],
    ]);
    mutant.splice(at, removed, ...added);
  }
  return Uint8Array.from(mutant);
}

test("mutated modules give a module or a CompileError, and the valid ones run", async () => {
  const originals = [await assemble(LATER_FEATURES), await assemble(randomModuleText(1, { statements: 1 }))];
  const counts = { valid: 0, invalid: 0 };
  for (let seed = 0; seed < 20 * SEEDS; seed++) {
    const mutant = mutate(originals[seed % 2], seededRandom(seed));
    const wasm = createWebAssembly({
      backend: seed % 4 < 2 ? "js" : "auto",
      limits: { fuel: 1e5, memoryBytes: 2 ** 22 },
    });
    const isValid = wasm.validate(mutant);
    counts[isValid ? "valid" : "invalid"]++;
    if (WebAssembly.validate(mutant)) assert.ok(isValid, `seed ${seed}: the host accepts it`);
    if (!isValid) {
      assert.throws(() => new wasm.Module(mutant), wasm.CompileError, `seed ${seed}`);
      continue;
    }
    const module = new wasm.Module(mutant);
    try {
      for (const main of Object.values(new wasm.Instance(module).exports))
        if (typeof main === "function") main(1, 1n, 1);
    } catch (error) {
      const isExpected =
        error instanceof wasm.Exception || /^(Runtime|Limit|Range)Error|BigInt|cannot pass|is not a \(ref/.test(error);
      assert.ok(isExpected, `seed ${seed}: ${error.stack}`);
    }
  }
  assert.ok(counts.valid > SEEDS && counts.invalid > SEEDS, JSON.stringify(counts));
});
