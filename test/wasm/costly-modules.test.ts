// Small modules that ask for a great deal of work.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createWebAssembly } from "../../src/wasm.ts";
import { assemble, load, onBothBackends } from "./support.ts";

const values = (count) => "i32 ".repeat(count);
const zeros = (count) => "i32.const 0 ".repeat(count);
const WIDE = `(type $wide (func (param ${values(1_000)}) (result ${values(1_000)})))`;

describe("validation", () => {
  const FLOODS = {
    blocks: (count) => `${WIDE} (func ${zeros(1_000)} ${"block (type $wide) end ".repeat(count)} unreachable)`,
    calls: (count) => `${WIDE} (func (type $wide) unreachable ${"call 0 ".repeat(2 * count)})`,
    branches: (count) => `${WIDE} (func (type $wide) unreachable ${"br 0 ".repeat(4 * count)})`,
  };
  for (const [name, flood] of Object.entries(FLOODS)) {
    test(`refuses far more values than bytes: ${name}`, async () => {
      const wasm = createWebAssembly();
      assert.equal(wasm.validate(await assemble(`(module ${flood(100)})`)), true);
      await assert.rejects(wasm.compile(await assemble(`(module ${flood(4_500)})`)), /too many values for its size/);
    });
  }

  test("refuses far more values than bytes: locals", async () => {
    // As text these locals would take seconds to assemble. Each body declares 3 * 2^14 of them.
    const body = [6, 1, 0x80, 0x80, 3, 0x7f, 0x0b];
    const twoBytes = (number) => [0x80 | (number & 0x7f), number >> 7];
    const section = (id, count, item) => {
      const content = [...twoBytes(count), ...Array(count).fill(item).flat()];
      return [id, ...twoBytes(content.length), ...content];
    };
    const start = await assemble("(module (type (func)))");
    const flood = (count) => new Uint8Array([...start, ...section(3, count, [0]), ...section(10, count, body)]);
    const wasm = createWebAssembly();
    assert.equal(wasm.validate(flood(10)), true);
    await assert.rejects(wasm.compile(flood(400)), /too many values for its size/);
  });
});

describe("what the host's compiler would spend", () => {
  const wide = (piece, count) => `(func (result i32) (local ${values(20_000)}) ${piece.repeat(count)} i32.const 7)`;
  const module = (functions) => `(memory 1) (export "run" (func 0)) ${functions}`;
  const CHOICE = "local.get 0 if end ";
  const COSTLY = {
    blocks: wide("block local.get 0 br_if 0 end ", 3_000),
    choices: wide(CHOICE, 1_500),
    loops: wide("loop local.get 0 br_if 0 end ", 400),
    "bulk instructions": wide(`${zeros(3)} memory.fill `, 1_500),
    branches: wide(`block ${"local.get 0 br_if 0 ".repeat(15_000)} end `, 1),
    "many functions": wide(CHOICE, 200).repeat(8),
    operands: `(func (result i32) ${zeros(20_000)} ${"i32.const 0 if end ".repeat(1_500)} i32.const 7 return)`,
  };
  for (const [name, functions] of Object.entries(COSTLY)) {
    test(`keeps a module from the host back end: ${name}`, async () => {
      await assert.rejects(load(module(functions), { backend: "host" }), /compiling it could take \d+ MiB/);
      assert.equal((await load(module(functions))).run(), 7);
    });
  }

  test("is allowed where it is moderate, or the memory limit is high", async () => {
    assert.equal((await load(module(wide(CHOICE, 20)), { backend: "host" })).run(), 7);
    const { run } = await load(module(COSTLY.choices), { backend: "host", limits: { memoryBytes: 2 ** 30 } });
    assert.equal(typeof run, "function");
  });
});

async function fuelOf(text, backend) {
  const { wasm, run } = await load(text, { backend });
  const before = wasm.usage.fuel;
  run();
  return wasm.usage.fuel - before;
}

onBothBackends("fuel grows with the values that one instruction handles", (backend) => {
  const USES = {
    locals: `(func $clear (local ${values(16_000)})) (func (export "run") ${"call $clear ".repeat(10)})`,
    calls: `${WIDE} (func $never (type $wide) unreachable)
      (func (export "run") ${zeros(1_000)} (br_if 0 (i32.const 1)) ${"call $never ".repeat(10)} return)`,
    blocks: `${WIDE} (func (export "run") ${zeros(1_000)} ${"block (type $wide) end ".repeat(10)} return)`,
    labels: `(func $pick block i32.const 9 br_table ${"0 1 ".repeat(3_200)} end) (func (export "run") ${"call $pick ".repeat(100)})`,
  };
  for (const [name, text] of Object.entries(USES)) {
    test(name, async () => assert.ok((await fuelOf(text, backend)) >= 20_000));
  }
});

describe("fuel grows with what the JavaScript back end allocates", () => {
  const USES = {
    "default fields": `(type $big (struct ${"(field i32)".repeat(2_000)}))
      (func (export "run") ${"(drop (struct.new_default $big))".repeat(10)})`,
    "small arrays": `(type $bytes (array i8))
      (func (export "run") ${"(drop (array.new_default $bytes (i32.const 1)))".repeat(100)})`,
    payloads: `(tag $tag (param ${values(500)})) (func (export "run") try ${zeros(500)} throw $tag catch $tag return end)`,
  };
  for (const [name, text] of Object.entries(USES)) {
    test(name, async () => assert.ok((await fuelOf(text, "js")) >= 20_000));
  }
});
