import assert from "node:assert/strict";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { WASI } from "node:wasi";
import { buildForWasi } from "../../bench/wasm/build-c.ts";
import { load, sampleText, WORKLOADS } from "../../bench/wasm/workloads.ts";
import { createWasi, createWebAssembly } from "../../src/wasm.ts";

const HOST = WebAssembly;

for (const name of ["sql.js", "xxhash-wasm", "brotli-wasm"]) {
  test(`${name} gives the host's results through its own glue`, async (context) => {
    context.after(() => Reflect.set(globalThis, "WebAssembly", HOST));
    const start = WORKLOADS[name](0.025);
    const expected = (await start())();
    for (const backend of ["host", "js"]) {
      const wasm = createWebAssembly({ backend, limits: { timeoutMs: 120_000 } });
      Reflect.set(globalThis, "WebAssembly", wasm);
      assert.equal((await start())(), expected, backend);
      assert.ok(wasm.usage.fuel > 10_000);
    }
  });
}

test("Emscripten's glue can add a host function to the guest's table", async (context) => {
  context.after(() => Reflect.set(globalThis, "WebAssembly", HOST));
  for (const backend of ["host", "js"]) {
    Reflect.set(globalThis, "WebAssembly", createWebAssembly({ backend, limits: { timeoutMs: 120_000 } }));
    const database = new (await load("sql.js")()).Database();
    database.create_function("twice", (value) => 2 * value);
    assert.deepEqual(database.exec("SELECT twice(21)")[0].values, [[42]]);
  }
});

const program = buildForWasi("bench/wasm/word-index.c");

test("a C program reads and writes files as it does under Node's WASI", {
  skip: !program && "needs clang",
}, (context) => {
  const folder = mkdtempSync(join(tmpdir(), "tappet-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const options = { args: ["word-index", "/in.txt", "/out"], env: { READER: "Zoë" } };
  const text = sampleText(5_000);
  writeFileSync(join(folder, "in.txt"), text);
  const stdout = openSync(join(folder, "stdout"), "w");
  const reference = new WASI({ ...options, version: "preview1", preopens: { "/": folder }, stdout });
  assert.equal(reference.start(new HOST.Instance(new HOST.Module(program), reference.getImportObject())), 0);

  for (const backend of ["host", "js"]) {
    const wasm = createWebAssembly({ backend, limits: { timeoutMs: 60_000 } });
    const run = (wasi) => wasi.start(new wasm.Instance(new wasm.Module(program), wasi.imports));
    const wasi = createWasi({ ...options, files: { "/in.txt": text } });
    assert.equal(run(wasi), 0);
    assert.equal(wasi.stdout, readFileSync(join(folder, "stdout"), "utf8"));
    assert.deepEqual(Object.keys(wasi.files), ["/in.txt", "/out/report.txt"]);
    assert.deepEqual(Buffer.from(wasi.files["/out/report.txt"]), readFileSync(join(folder, "out/report.txt")));

    const empty = createWasi(options);
    assert.deepEqual([run(empty), empty.stderr], [2, "/in.txt: No such file or directory\n"]);
  }
});
