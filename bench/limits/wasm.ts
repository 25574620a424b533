// WebAssembly whose instructions each do the most work that they can, and a WASI program that hides what it holds.
import { assemble } from "../../conformance/wasm/assemble.ts";
import { createWasi, createWebAssembly, LimitError } from "../../src/wasm.ts";
import { heapBytes, MIB } from "./heap.ts";
import { ATTEMPTS, MAX_OVERRUN_MS } from "./stopwatch.ts";

const LIMITS = { timeoutMs: 100, memoryBytes: 64 * MIB };
const VECTORS = "v128 ".repeat(1_000);
const NEW_VECTORS = "v128.const i32x4 1 2 3 4 ".repeat(1_000);
const WIDE = `(type $wide (func (param ${VECTORS}) (result ${VECTORS})))`;
const GIVE_BACK = Array.from({ length: 1_000 }, (_, index) => `local.get ${index}`).join(" ");

function forever(body: string): string {
  return `(func (export "run") loop $again ${body} br $again end)`;
}

const LOOPS: Readonly<Record<string, string>> = {
  locals: `(func $clear (local ${VECTORS.repeat(49)})) ${forever("call $clear")}`,
  arguments: `${WIDE} (func $pass (type $wide) ${GIVE_BACK}) ${forever(`${NEW_VECTORS} call $pass call $pass`)}`,
  payloads: `(tag $tag (param ${VECTORS})) (func $throw ${NEW_VECTORS} throw $tag)
    ${forever("try call $throw catch $tag br $again end")}`,
  unwinding: `(tag $tag) (func $dive (param i32)
      (if (local.get 0) (then (call $dive (i32.sub (local.get 0) (i32.const 1)))) (else (throw $tag))))
    ${forever("try i32.const 3000 call $dive catch $tag end")}`,
  "filling a memory": `(memory 1000) ${forever("(memory.fill (i32.const 0) (i32.const 1) (i32.const 65536000))")}`,
  "filling a table": `(table 4000000 funcref) (func $entry) (elem declare func $entry)
    ${forever("(table.fill (i32.const 0) (ref.func $entry) (i32.const 4000000))")}`,
  "default fields": `(type $big (struct ${"(field i64)".repeat(10_000)})) ${forever("struct.new_default $big drop")}`,
  "small arrays": `(type $bytes (array i8)) (data $text "a")
    ${forever("(drop (array.new_data $bytes $text (i32.const 0) (i32.const 1)))".repeat(50))}`,
};

/** Each round lists a directory with a large file in it, deletes the file, and keeps the directory open. */
const LISTINGS = `
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_filestat_set_size" (func $resize (param i32 i64) (result i32)))
  (import "wasi_snapshot_preview1" "fd_close" (func $close (param i32) (result i32)))
  (import "wasi_snapshot_preview1" "fd_readdir" (func $list (param i32 i32 i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_unlink_file" (func $unlink (param i32 i32 i32) (result i32)))
  (memory (export "memory") 1) (data (i32.const 0) "f.")
  (func $opened (param $name i32) (param $flags i32) (result i32)
    (if (call $open (i32.const 3) (i32.const 0) (local.get $name) (i32.const 1) (local.get $flags)
      (i64.const 0x42) (i64.const 0) (i32.const 0) (i32.const 8)) (then unreachable))
    (i32.load (i32.const 8)))
  (func (export "_start") (local $file i32) (local $round i32) (loop
    (if (i32.or (i32.or
      (call $resize (local.tee $file (call $opened (i32.const 0) (i32.const 1))) (i64.const 30000000))
      (call $list (call $opened (i32.const 1) (i32.const 2)) (i32.const 16) (i32.const 99) (i64.const 0) (i32.const 8)))
      (i32.or (call $close (local.get $file)) (call $unlink (i32.const 3) (i32.const 0) (i32.const 1))))
      (then unreachable))
    (br_if 0 (i32.lt_u (local.tee $round (i32.add (local.get $round) (i32.const 1))) (i32.const 20)))))`;

async function overrunMs(bytes: Uint8Array, backend: "auto" | "js"): Promise<number> {
  const { instance } = await createWebAssembly({ backend, limits: LIMITS }).instantiate(bytes);
  const start = performance.now();
  try {
    instance.exports.run();
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
  }
  return performance.now() - start - LIMITS.timeoutMs;
}

async function measureLoops(): Promise<boolean> {
  let allHold = true;
  for (const [name, text] of Object.entries(LOOPS)) {
    const bytes = await assemble(`(module ${text})`);
    for (const backend of ["auto", "js"] as const) {
      let ms = Infinity;
      for (let attempt = 0; attempt < ATTEMPTS && ms > MAX_OVERRUN_MS; attempt++) {
        ms = Math.min(ms, await overrunMs(bytes, backend));
      }
      allHold &&= ms <= MAX_OVERRUN_MS;
      console.log(`${ms.toFixed(0).padStart(5)} ms  ${name}, on ${backend}${ms > MAX_OVERRUN_MS ? "  FAILED" : ""}`);
    }
  }
  return allHold;
}

async function measureListings(): Promise<boolean> {
  const wasi = createWasi();
  const wasm = createWebAssembly({ limits: { ...LIMITS, timeoutMs: Infinity } });
  const { instance } = await wasm.instantiate(await assemble(`(module ${LISTINGS})`), wasi.imports);
  const before = heapBytes();
  wasi.start(instance);
  const growth = heapBytes() - before;
  const holds = growth <= LIMITS.memoryBytes && Object.keys(wasi.files).length === 0;
  console.log(
    `${(growth / MIB).toFixed(0).padStart(5)} MiB kept by listings of deleted files${holds ? "" : "  FAILED"}`,
  );
  return holds;
}

export async function measureWasm(): Promise<boolean> {
  console.log(`WebAssembly, past limits of ${LIMITS.timeoutMs} ms and ${LIMITS.memoryBytes / MIB} MiB:`);
  return [await measureLoops(), await measureListings()].every(Boolean);
}
