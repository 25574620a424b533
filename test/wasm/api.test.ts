import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "../../scripts/bundle.ts";
import { createWebAssembly } from "../../src/wasm.ts";
import { assemble, load, onBothBackends } from "./support.ts";

onBothBackends("the JavaScript interface", (backend) => {
  test("converts arguments and results", async () => {
    const text = `(func (export "echo") (param i32 i64 f32 f64 externref) (result i32 i64 f32 f64 externref)
      local.get 0 local.get 1 local.get 2 local.get 3 local.get 4)
      (func (export "vector") (param v128))`;
    const { echo, vector } = await load(text, { backend });
    assert.deepEqual(echo(2 ** 32 + 5, 2n ** 64n - 2n, 0.1, "1.5", echo), [5, -2n, Math.fround(0.1), 1.5, echo]);
    assert.deepEqual(echo(undefined, "7"), [0, 7n, NaN, NaN, undefined]);
    assert.throws(() => echo(1, 1), TypeError);
    assert.throws(() => echo(1n, 1n), TypeError);
    assert.throws(vector, TypeError);
    assert.deepEqual([echo.name, echo.length], ["0", 5]);
  });

  test("calls imports with no receiver, and takes several results from any iterable", async () => {
    const text = `(import "host" "pair" (func $pair (param i64) (result i64 f64)))
      (func (export "run") (result i64 f64) (call $pair (i64.const -3)))`;
    function* pair(value) {
      assert.equal(this, undefined);
      yield* [value * 2n, 0.5];
    }
    assert.deepEqual((await load(text, { backend, imports: { host: { pair } } })).run(), [-6n, 0.5]);
    assert.throws((await load(text, { backend, imports: { host: { pair: () => [1n] } } })).run, TypeError);
  });

  test("a function keeps one identity through exports, tables, globals and calls", async () => {
    const text = `(table (export "table") 2 funcref) (elem (i32.const 0) $same $hidden)
      (global (export "global") funcref (ref.func $same))
      (func $same (export "same") (param funcref) (result funcref) local.get 0) (func $hidden (result i32) i32.const 9)`;
    const { same, table, global, wasm } = await load(text, { backend });
    assert.equal(table.get(0), same);
    assert.equal(global.value, same);
    assert.equal(same(table.get(1)), table.get(1));
    assert.equal(table.get(1)(), 9);
    assert.throws(() => table.set(0, () => 1), TypeError);
    assert.throws(() => table.get(2), RangeError);
    assert.equal(table.grow(1, same), 2);
    assert.equal(new wasm.Table({ element: "anyfunc", initial: 1 }, table.get(2)).get(0), same);
  });

  test("growth detaches the old buffer and keeps the bytes, in the middle of a call too", async () => {
    const text = `(import "host" "grow" (func $grow)) (memory (export "memory") 1 3)
      (func (export "run") (result i32) (i32.store (i32.const 8) (i32.const 7)) (call $grow)
        (i32.store (i32.const 70000) (i32.load (i32.const 8))) (drop (memory.grow (i32.const 1))) (i32.load (i32.const 70000)))`;
    const { memory, run } = await load(text, { backend, imports: { host: { grow: () => memory.grow(1) } } });
    const before = memory.buffer;
    assert.equal(memory.buffer, before);
    assert.equal(run(), 7);
    assert.deepEqual([before.byteLength, memory.buffer.byteLength], [0, 3 * 65_536]);
    assert.equal(new Int32Array(memory.buffer)[70_000 / 4], 7);
  });

  test("exceptions cross in both directions", async () => {
    const text = `(import "host" "tag" (tag $tag (param i32 i64))) (import "host" "fail" (func $fail))
      (func (export "raise") (throw $tag (i32.const 1) (i64.const 2)))
      (func (export "catches") (result i32) try (result i32) call $fail i32.const 0 catch $tag drop catch_all i32.const -1 end)
      (func (export "rethrows") try call $fail catch_all rethrow 0 end)`;
    let [tag, thrown] = [];
    const fail = () => {
      throw thrown;
    };
    const imports = (wasm) => {
      tag = new wasm.Tag({ parameters: ["i32", "i64"] });
      return { host: { tag, fail } };
    };
    const { wasm, raise, catches, rethrows } = await load(text, { backend, imports });
    assert.throws(raise, (error) => error instanceof wasm.Exception && error.is(tag) && error.getArg(tag, 1) === 2n);
    for (const [value, caught] of [
      [new wasm.Exception(tag, [42, 0n]), 42],
      [new RangeError("mine"), -1],
      ["text", -1],
    ]) {
      thrown = value;
      assert.equal(catches(), caught);
      assert.throws(rethrows, (error) => error === value);
    }
  });

  test("a trap is a RuntimeError that no handler catches", async () => {
    const text = `(memory 1) (func $read (drop (i32.load offset=1 (i32.const -1))))
      (func (export "run") try call $read catch_all end)`;
    const { wasm, run } = await load(text, { backend });
    assert.throws(run, (error) => error instanceof wasm.RuntimeError && /out of bounds/.test(error.message));
  });

  test("instances of one module keep their own state", async () => {
    const text = `(memory 1) (global $count (mut i32) (i32.const 0)) (func (export "next") (result i32)
      (global.set $count (i32.add (global.get $count) (i32.const 1)))
      (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (global.get $count))) (i32.load (i32.const 0)))`;
    const { wasm, module, next } = await load(text, { backend });
    const other = new wasm.Instance(module).exports.next;
    const elsewhere = new (createWebAssembly({ backend }).Instance)(module).exports.next;
    assert.deepEqual([next(), next(), other(), next(), elsewhere(), other()], [1, 3, 1, 6, 1, 3]);
  });

  test("a module's imports cannot name what every object inherits", async () => {
    const imports = { host: {} };
    await assert.rejects(load(`(import "host" "constructor" (func))`, { backend, imports }), { name: "LinkError" });
    await assert.rejects(load(`(import "constructor" "keys" (func))`, { backend, imports }), TypeError);
  });

  test("a bad module's error names the function and the offset", async () => {
    const message = "Invalid WebAssembly in function 1 at byte offset 32: type mismatch: expected i32, found f32";
    await assert.rejects(load("(func) (func f32.const 0 i32.eqz drop)", { backend }), {
      name: "CompileError",
      message,
    });
  });
});

describe("the namespace", () => {
  test("describes a module", async () => {
    const wasm = createWebAssembly();
    const bytes = await assemble(
      `(module (@custom "note" "hi") (import "a" "b" (memory 0)) (func (export "__proto__")))`,
    );
    const module = await wasm.compileStreaming(
      new Response(bytes, { headers: { "Content-Type": "application/wasm" } }),
    );
    assert.deepEqual(wasm.Module.imports(module), [{ module: "a", name: "b", kind: "memory" }]);
    assert.deepEqual(wasm.Module.exports(module), [{ name: "__proto__", kind: "function" }]);
    assert.deepEqual(
      wasm.Module.customSections(module, "note").map((part) => Buffer.from(part).toString()),
      ["hi"],
    );
    const { exports } = await wasm.instantiate(module, { a: { b: new wasm.Memory({ initial: 0 }) } });
    assert.deepEqual([Object.keys(exports), Object.isFrozen(exports)], [["__proto__"], true]);
    assert.equal(String(module), "[object WebAssembly.Module]");
    await assert.rejects(wasm.compileStreaming(new Response(bytes)), /application\/wasm/);
  });

  test("names an option that makes no sense", () => {
    assert.throws(() => createWebAssembly({ limit: {} }), /Unknown option limit\b/);
    assert.throws(() => createWebAssembly({ backend: "native" }), /backend must be one of/);
    assert.throws(() => createWebAssembly({ limits: { fuel: -1 } }), /limits\.fuel/);
    assert.throws(() => new (createWebAssembly().Module)("text"), TypeError);
  });

  test("links modules that run on different back ends", async () => {
    const first =
      await load(`(memory (export "memory") 1) (table (export "table") 2 funcref) (tag $tag (export "tag") (param i32))
      (global (export "total") (mut i64) (i64.const 1)) (elem (i32.const 0) $raise) (func $raise (throw $tag (i32.const 20)))
      (func (export "run") (result i32) (i32.add (call_indirect (result i32) (i32.const 1)) (i32.load (i32.const 0))))`);
    // Allocating keeps this one off the host's engine.
    const second = await assemble(`(module (type $box (struct (field i32)))
      (import "first" "memory" (memory 1)) (import "first" "table" (table 2 funcref))
      (import "first" "tag" (tag $tag (param i32))) (import "first" "total" (global $total (mut i64)))
      (elem (i32.const 1) $work) (func $work (result i32)
        (global.set $total (i64.shl (global.get $total) (i64.const 40))) (i32.store (i32.const 0) (i32.const 3))
        (struct.get $box 0 (struct.new $box
          (block (result i32) (try_table (catch $tag 0) (call_indirect (i32.const 0))) unreachable)))))`);
    await first.wasm.instantiate(second, { first: first.instance.exports });
    assert.deepEqual([first.run(), first.total.value], [23, 2n ** 40n]);
  });

  test("runs as JavaScript in a host that has no WebAssembly and frozen built-ins", async () => {
    const bytes = await assemble(`(module (memory 1) (func (export "run") (param i64) (result i64)
      (drop (memory.grow (i32.const 1))) (i64.store (i32.const 70000) (local.get 0)) (i64.load32_u (i32.const 70004))))`);
    const main = `import { createWebAssembly } from "./src/wasm.ts";
      const { instance } = await createWebAssembly().instantiate(Uint8Array.of(${bytes}));
      console.log(typeof WebAssembly, instance.exports.run(-1n));`;
    const { outputFiles } = await build({
      ...BUNDLE_OPTIONS,
      stdin: { contents: main, resolveDir: "." },
      write: false,
    });
    const withoutWasm = ["--import", "data:text/javascript,delete globalThis.WebAssembly"];
    const flags = [...withoutWasm, "--frozen-intrinsics", "--no-warnings", "--input-type=module"];
    assert.equal(
      execFileSync(process.execPath, flags, { input: outputFiles[0].text }).toString(),
      "undefined 4294967295n\n",
    );
  });

  test("says so when the host allows neither back end", async (context) => {
    const forbid = () => {
      throw new EvalError("forbidden");
    };
    context.mock.method(globalThis, "Function", forbid);
    await assert.rejects(load("(type $box (struct)) (func (drop (struct.new $box)))"), {
      name: "CompileError",
      message: /forbids new Function.*host back end cannot run/,
    });
  });
});

test("a number is an i31 only if it comes back as itself", async () => {
  const text = `(func (export "isI31") (param anyref) (result i32) (ref.test (ref i31) (local.get 0)))`;
  const { isI31 } = await load(text, { backend: "js" });
  assert.deepEqual([0, -(2 ** 30), -0, 2 ** 30, 0.5].map(isI31), [1, 1, 0, 0, 0]);
});

test("an exception's options are an object, if there are any", () => {
  const { Exception, Tag } = createWebAssembly();
  const make = (options) => new Exception(new Tag({ parameters: [] }), [], options);
  assert.deepEqual(
    [undefined, null, { traceStack: true }].map((options) => typeof make(options).stack),
    ["undefined", "undefined", "string"],
  );
  assert.throws(() => make("traceStack"), TypeError);
});
