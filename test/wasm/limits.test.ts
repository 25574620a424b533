import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assemble, isLimit, load, onBothBackends } from "./support.ts";

const PAGE = 65_536;
const MEBIBYTE = 2 ** 20;
const SPIN = `(func $spin (export "spin") (loop (br 0)))`;
const COUNT = `(func (export "count") (param i32) (result i32) (local i32)
  (loop (local.set 1 (i32.add (local.get 1) (i32.const 1))) (br_if 0 (i32.lt_u (local.get 1) (local.get 0))))
  (local.get 1))`;
const DESCEND = `(func $descend (export "descend") (param i32) (result i32)
  (if (result i32) (local.get 0)
    (then (i32.add (call $descend (i32.sub (local.get 0) (i32.const 1))) (i32.const 1))) (else (i32.const 0))))`;

const ENDLESS = {
  "a loop": `(func (export "run") (loop (br 0)))`,
  "a loop with a parameter": `(func (export "run") (i32.const 0) (loop (param i32) (br_table 0 0 (i32.const 1))))`,
  "tail calls": `(func $run (export "run") (return_call $run))`,
  "indirect tail calls": `(table funcref (elem $run)) (func $run (export "run") (return_call_indirect (i32.const 0)))`,
  "a tree of calls": `(func $tree (param i32) (if (local.get 0) (then
      (call $tree (i32.sub (local.get 0) (i32.const 1))) (call $tree (i32.sub (local.get 0) (i32.const 1))))))
    (func (export "run") (call $tree (i32.const 100)))`,
  "growing memory": `(memory 1) (func (export "run") (loop (drop (memory.grow (i32.const 1))) (br 0)))`,
  "filling memory": `(memory 64)
    (func (export "run") (loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 4000000)) (br 0)))`,
  "throwing and catching": `(tag $tag) (func $throw (throw $tag))
    (func (export "run") loop try call $throw catch_all end br 0 end)`,
  "a handler that catches everything": `${SPIN} (func (export "run") loop try call $spin catch_all end br 0 end)`,
};

onBothBackends("limits", (backend) => {
  for (const [name, text] of Object.entries(ENDLESS)) {
    test(`${name} stops at the time limit and at the fuel limit, and the instance lives on`, async () => {
      for (const [limit, limits] of Object.entries({ time: { timeoutMs: 25 }, fuel: { fuel: 50_000 } })) {
        const { run, count } = await load(text + COUNT, {
          backend,
          limits: { ...limits, memoryBytes: 8 * MEBIBYTE },
        });
        assert.throws(run, isLimit(limit));
        if (limit === "fuel") assert.equal(count(10), 10);
      }
    });
  }

  test("a bulk instruction that would end far past the deadline does not start", async () => {
    const text = `(memory (export "memory") 2000) (table (export "table") 4000000 funcref) (elem declare func $fill)
      (func $fill (export "fill") (param i32) (memory.fill (i32.const 0) (i32.const 1) (local.get 0)))
      (func (export "fillTable") (table.fill (i32.const 0) (ref.func $fill) (i32.const 4000000)))`;
    const limits = { timeoutMs: 100, memoryBytes: 256 * MEBIBYTE };
    const { fill, fillTable, memory, table } = await load(text, { backend, limits });
    assert.throws(() => fill(2000 * PAGE), isLimit("time"));
    assert.throws(fillTable, isLimit("time"));
    assert.deepEqual([new Uint8Array(memory.buffer)[0], table.get(0)], [0, null]);
    assert.throws(() => fill(-1), { name: "RuntimeError" });
  });

  test("a start function that never returns stops", async () => {
    await assert.rejects(load(`${SPIN} (start $spin)`, { backend, limits: { timeoutMs: 25 } }), isLimit("time"));
  });

  test("a wait with no timeout stops", async () => {
    const text = `(memory 1 1 shared) (func (export "wait") (result i32)
      (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const -1)))`;
    assert.throws((await load(text, { backend, limits: { timeoutMs: 25 } })).wait, isLimit("time"));
  });

  test("time spent in an import counts", async () => {
    let calls = 0;
    const slow = () => {
      calls++;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    };
    const text = `(import "host" "slow" (func $slow)) (func (export "run") (loop (call $slow) (br 0)))`;
    const { run } = await load(text, { backend, imports: { host: { slow } }, limits: { timeoutMs: 35 } });
    assert.throws(run, isLimit("time"));
    assert.ok(calls <= 4, `${calls} calls`);
  });

  test("no handler runs for a spent limit, even if the host swallows it", async () => {
    const text = `(import "host" "swallow" (func $swallow)) ${SPIN} (global $ran (export "ran") (mut i32) (i32.const 0))
      (func (export "run") try call $swallow catch_all i32.const 1 global.set $ran end i32.const 2 global.set $ran)`;
    const swallow = () => assert.throws(guest.spin, isLimit("fuel"));
    const guest = await load(text, { backend, imports: { host: { swallow } }, limits: { fuel: 10_000 } });
    assert.throws(guest.run, isLimit("fuel"));
    assert.equal(guest.ran.value, 0);
  });

  test("fuel repeats exactly, grows with the work, and is the same under any limit", async () => {
    const fuelFor = async (passes, fuel) => {
      const { count, wasm } = await load(COUNT, { backend, limits: { fuel } });
      assert.equal(count(passes), passes);
      return wasm.usage.fuel;
    };
    const fuel = await fuelFor(200_000, Infinity);
    assert.equal(await fuelFor(200_000, Infinity), fuel);
    assert.equal(await fuelFor(200_000, fuel), fuel);
    await assert.rejects(fuelFor(200_000, fuel - 1), isLimit("fuel"));
    assert.equal(Math.round((await fuelFor(400_000, 1e9)) / fuel), 2);
  });

  test("each entry has its own fuel", async () => {
    for (const [fuel, passes] of [
      [1_000, 60],
      [1e6, 60_000],
    ]) {
      const { count, wasm } = await load(COUNT, { backend, limits: { fuel } });
      for (let entry = 0; entry < 10; entry++) assert.equal(count(passes), passes);
      assert.ok(wasm.usage.fuel > 3 * fuel);
      assert.throws(() => count(4 * passes), isLimit("fuel"));
      assert.equal(count(passes), passes);
    }
  });

  test("recursion stops at the stack depth, and leaves the full depth for the next call", async () => {
    const { descend } = await load(DESCEND, { backend, limits: { stackDepth: 100 } });
    for (let round = 0; round < 2; round++) {
      assert.equal(descend(98), 98);
      assert.throws(() => descend(100), RangeError);
    }
    const unlimited = await load(DESCEND, { backend, limits: { stackDepth: Infinity } });
    assert.throws(() => unlimited.descend(-1), RangeError);
    assert.equal(unlimited.descend(500), 500);
  });

  test("frames that an exception unwinds are given back", async () => {
    const text = `(tag $tag) ${DESCEND}
      (func $fall (param i32) (if (local.get 0) (then (call $fall (i32.sub (local.get 0) (i32.const 1))))) (throw $tag))
      (func (export "run") (result i32) (local i32)
        loop try (call $fall (i32.const 50)) catch $tag end
          (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 20))) end
        (call $descend (i32.const 90)))`;
    assert.equal((await load(text, { backend, limits: { stackDepth: 100 } })).run(), 90);
  });

  test("recursion through the host shares one stack", async () => {
    let depth = 0;
    const text = `(import "host" "again" (func $again)) (func (export "run") (call $again))`;
    const again = () => guest.run(depth++);
    const guest = await load(text, { backend, imports: { host: { again } }, limits: { stackDepth: 50 } });
    assert.throws(guest.run, RangeError);
    assert.equal(depth, 49);
  });

  for (const [frames, locals] of Object.entries({ narrow: 1, wide: 2_000 })) {
    test(`an import has room on the host's stack, however deep ${frames} frames go`, async () => {
      const text = `(import "host" "work" (func $work))
        (func $run (export "run") (local ${"f64 ".repeat(locals)}) (call $work) (call $run))`;
      const words = new Array(48_000 / 8).fill(0);
      let started = 0;
      let finished = 0;
      const work = () => {
        started++;
        Reflect.apply(() => finished++, null, words);
      };
      const { run } = await load(text, { backend, imports: { host: { work } }, limits: { stackDepth: Infinity } });
      // The first calls are probed in another way than the rest.
      while (started < 100_000 && finished === started) assert.throws(run, RangeError);
      assert.equal(finished, started);
    });
  }

  test("growth fails at the memory limit, which memories and tables share", async () => {
    const text = `(memory (export "memory") 1) (table $table (export "table") 0 externref)
      (func (export "grow") (result i32) (loop (br_if 0 (i32.ne (memory.grow (i32.const 1)) (i32.const -1)))) memory.size)
      (func (export "growTable") (param i32) (result i32) (table.grow $table (ref.null extern) (local.get 0)))`;
    const { grow, growTable, memory, table, wasm } = await load(text, { backend, limits: { memoryBytes: 100 * PAGE } });
    assert.equal(growTable(1_000_000), -1);
    assert.equal(growTable(PAGE / 16), 0);
    assert.equal(grow(), 99);
    assert.equal(memory.buffer.byteLength, 99 * PAGE);
    assert.throws(() => memory.grow(1), RangeError);
    assert.throws(() => table.grow(1), RangeError);
    assert.equal(wasm.usage.peakMemoryBytes, 100 * PAGE);
  });

  test("what starts past the memory limit is refused", async () => {
    const limits = { memoryBytes: 2 * PAGE };
    await assert.rejects(load("(memory 3)", { backend, limits }), isLimit("memory"));
    await assert.rejects(load("(table 100000 funcref)", { backend, limits }), isLimit("memory"));
    const imports = (wasm) => ({ host: { memory: new wasm.Memory({ initial: 2 }) } });
    const text = `(import "host" "memory" (memory 1)) (table 1 funcref)`;
    await assert.rejects(load(text, { backend, limits, imports }), isLimit("memory"));
    const { wasm, module } = await load("(memory 2)", { backend, limits });
    assert.throws(() => new wasm.Memory({ initial: 3 }), isLimit("memory"));
    assert.ok(new wasm.Instance(module) instanceof wasm.Instance, "each instance has the whole limit");
  });
});

describe("compiling for the JavaScript back end", () => {
  const wrap = (body) => `(global (mut i32) (i32.const 0)) (func (export "run") (param i32) ${body})`;

  test("stops at the time limit", async () => {
    const text = wrap(`block ${"local.get 0 br_if 0 ".repeat(10_000)} end`);
    assert.throws((await load(text, { backend: "js", limits: { timeoutMs: 5 } })).run, isLimit("time"));
  });

  test("stops before it takes too much memory", async () => {
    const sets = Array.from({ length: 6_000 }, (_, index) => `local.get 0 local.set ${index}`).join(" ");
    const text = wrap(`(local ${"i32 ".repeat(6_000)}) ${sets} block ${"local.get 0 br_if 0 ".repeat(7_000)} end`);
    assert.throws((await load(text, { backend: "js", limits: { timeoutMs: Infinity } })).run, isLimit("memory"));
  });
});

describe("the memory limit on GC objects", () => {
  const limits = { memoryBytes: MEBIBYTE };
  const TYPES = `(type $bytes (array (mut i8))) (type $node (struct (field anyref) (field anyref)))
    (func $block (result anyref) (array.new_default $bytes (i32.const 50000)))`;
  const repeat = (body) => `(loop ${body} (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))`;
  const KEEPERS = {
    local: `(func (export "run") (param i32) (local anyref)
      ${repeat("(local.set 1 (struct.new $node (local.get 1) (call $block)))")} (drop (ref.as_non_null (local.get 1))))`,
    global: `(global $kept (mut anyref) (ref.null any)) (func (export "run") (param i32)
      ${repeat("(global.set $kept (struct.new $node (global.get $kept) (call $block)))")})`,
    table: `(table 200 anyref) (func (export "run") (param i32) ${repeat("(table.set (local.get 0) (call $block))")})`,
    "operand stack": `(func $run (export "run") (param i32) (if (local.get 0) (then
      (call $block) (call $run (i32.sub (local.get 0) (i32.const 1))) ref.as_non_null drop)))`,
    exception: `(tag $tag (param exnref anyref)) (global $kept (mut exnref) (ref.null exn)) (func (export "run") (param i32)
      ${repeat(`(global.set $kept (block (result exnref)
        (try_table (catch_all_ref 0) (throw $tag (global.get $kept) (call $block))) unreachable))`)})`,
  };
  const SHARED_PLACES = {
    table: {
      declaration: "(table 200 externref)",
      create: (wasm) => new wasm.Table({ element: "externref", initial: 200 }),
      keep: "(table.set (local.get 0) (extern.convert_any (call $block)))",
    },
    global: {
      declaration: "(global (mut externref))",
      create: (wasm) => new wasm.Global({ value: "externref", mutable: true }, null),
      keep: "(global.set 0 (extern.convert_any (struct.new $node (call $block) (any.convert_extern (global.get 0)))))",
    },
  };
  for (const [place, text] of Object.entries(KEEPERS)) {
    test(`what is held counts: ${place}`, async () => {
      const { run } = await load(TYPES + text, { limits });
      run(10);
      assert.throws(() => run(100), isLimit("memory"));
    });
  }

  for (const [place, { declaration, create, keep }] of Object.entries(SHARED_PLACES)) {
    test(`what is held counts: an imported ${place}`, async () => {
      const text = `(import "host" "place" ${declaration}) ${TYPES} (func (export "run") (param i32) ${repeat(keep)})`;
      const { run } = await load(text, { limits, imports: (wasm) => ({ host: { place: create(wasm) } }) });
      run(10);
      assert.throws(() => run(100), isLimit("memory"));
    });
  }

  test("objects are made at instantiation under limits of its own", async () => {
    const { wasm, spin } = await load(SPIN, { backend: "js", limits: { fuel: 10_000 } });
    const withArray = (length) =>
      assemble(`(module ${TYPES} (global (export "made") anyref (array.new_default $bytes (i32.const ${length}))))`);
    assert.throws(spin, isLimit("fuel"));
    assert.notEqual((await wasm.instantiate(await withArray(1_000))).instance.exports.made.value, null);
    await assert.rejects(wasm.instantiate(await withArray(1_000_000)), isLimit("fuel"));
  });

  test("garbage does not count", async () => {
    const text = `(func (export "run") (param i32) (result i32) (local anyref)
      ${repeat("(local.set 1 (call $block))")} (array.len (ref.cast (ref $bytes) (local.get 1))))`;
    assert.equal((await load(TYPES + text, { limits })).run(500), 50_000);
  });

  test("one huge array is refused before it is made", async () => {
    const text = `(func (export "run") (drop (array.new_default $bytes (i32.const -1))))`;
    assert.throws((await load(TYPES + text, { limits })).run, isLimit("memory"));
  });

  test("the host back end refuses to run what it cannot count", async () => {
    const { wasm } = await load("", { backend: "host", limits });
    await assert.rejects(wasm.compile(await assemble(`(module ${TYPES})`)), /allocates GC objects/);
  });
});
