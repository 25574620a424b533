import assert from "node:assert/strict";
import { test } from "node:test";
import { createWasi } from "../../src/wasm.ts";
import { isLimit, load, onBothBackends } from "./support.ts";

const ROOT = 3;
const [CREATE, DIRECTORY, EXCLUSIVE] = [1, 2, 4];
const [BAD_DESCRIPTOR, EXISTS, FAULT, INVALID, LOOP, NO_ENTRY, NOT_EMPTY, NOT_CAPABLE] = [
  8, 20, 21, 28, 32, 44, 55, 76,
];
const [IS_DIRECTORY, NOT_DIRECTORY] = [31, 54];
const APPEND = 1;
const RESULT = 16;

/** Makes system calls as a guest would. A string stands for its address and length. */
async function guest(options, limits) {
  const wasi = createWasi(options);
  const { instance, memory } = await load(`(memory (export "memory") 2)`, { limits });
  wasi.initialize(instance);
  const bytes = Buffer.from(memory.buffer);
  const call = (name, ...values) => {
    let free = 4_096;
    const place = (text) => {
      free += 4_096;
      return [free, bytes.write(text, free)];
    };
    return wasi.imports.wasi_snapshot_preview1[name](
      ...values.flatMap((value) => (typeof value === "string" ? place(value) : value)),
    );
  };
  const result = () => bytes.readUInt32LE(RESULT);
  const transfer = (name, descriptor, length) => {
    bytes.writeUInt32LE(65_536, 0);
    bytes.writeUInt32LE(length, 4);
    return call(name, descriptor, 0, 1, RESULT);
  };
  const tryOpen = (path, flags = 0, base = ROOT) => call("path_open", base, 1, path, flags, 0x42n, 0n, 0, RESULT);
  return {
    wasi,
    bytes,
    call,
    result,
    tryOpen,
    open(path, flags) {
      assert.equal(tryOpen(path, flags), 0);
      return result();
    },
    write: (descriptor, text) => transfer("fd_write", descriptor, bytes.write(text, 65_536)),
    read(descriptor, length = 100) {
      assert.equal(transfer("fd_read", descriptor, length), 0);
      return bytes.toString("utf8", 65_536, 65_536 + result());
    },
  };
}

test("files can be written, sought, cut, linked and renamed", async () => {
  const { wasi, call, open, tryOpen, read, write } = await guest({ files: { "/a/b.txt": "hello", "empty/": "" } });
  const file = open("a/../a/./b.txt");
  assert.equal(read(file, 2), "he");
  assert.equal(call("fd_seek", file, 2n, 2, RESULT), 0);
  write(file, "!");
  assert.equal(call("fd_seek", file, -9n, 1, RESULT), INVALID);
  assert.equal(tryOpen("a/b.txt", CREATE | EXCLUSIVE), EXISTS);
  assert.equal(call("path_link", ROOT, 0, "a/b.txt", ROOT, "empty/twin"), 0);
  assert.equal(call("path_rename", ROOT, "a", ROOT, "a/inside"), INVALID);
  assert.equal(call("path_rename", ROOT, "a", ROOT, "empty"), NOT_EMPTY);
  assert.equal(call("path_rename", ROOT, "a", ROOT, "moved"), 0);
  assert.equal(read(open("empty/twin")), "hello\0\0!");
  call("fd_filestat_set_size", file, 2n);
  call("fd_filestat_set_size", file, 3n);
  assert.equal(call("path_unlink_file", ROOT, "empty/twin"), 0);
  assert.deepEqual(wasi.files, { "/moved/b.txt": new TextEncoder().encode("he\0") });
  assert.deepEqual([call("fd_close", file), call("fd_close", file)], [0, BAD_DESCRIPTOR]);
});

test("a last slash asks for a directory, and no name is added or removed through a link", async () => {
  const { wasi, call, tryOpen } = await guest({ files: { file: "", "folder/": "" } });
  for (const [target, name] of [
    ["missing", "dangling"],
    ["folder", "shortcut"],
    ["file/", "slashed"],
  ])
    assert.equal(call("path_symlink", target, ROOT, name), 0);
  assert.equal(tryOpen("new/", CREATE), IS_DIRECTORY);
  assert.equal(call("path_open", ROOT, 1, "folder", CREATE, 2n, 0n, 0, RESULT), IS_DIRECTORY);
  assert.equal(tryOpen("dangling", CREATE | EXCLUSIVE), EXISTS);
  assert.equal(tryOpen("slashed"), NOT_DIRECTORY);
  assert.equal(call("path_link", ROOT, 0, "file", ROOT, "new/"), NO_ENTRY);
  assert.equal(call("path_symlink", "file", ROOT, "new/"), NO_ENTRY);
  assert.equal(call("path_rename", ROOT, "file", ROOT, "new/"), NOT_DIRECTORY);
  assert.equal(call("path_rename", ROOT, "folder", ROOT, "folder/."), INVALID);
  assert.equal(call("path_remove_directory", ROOT, "shortcut/"), NOT_DIRECTORY);
  assert.equal(call("path_filestat_get", ROOT, 0, "shortcut/", RESULT), 0);
  assert.deepEqual(Object.keys(wasi.files), ["/file"]);
});

test("appending nothing leaves the position alone", async () => {
  const { call, open, read, write } = await guest({ files: { file: "text" } });
  const file = open("file");
  call("fd_fdstat_set_flags", file, APPEND);
  write(file, "");
  assert.equal(read(file), "text");
});

test("a directory is listed in pieces", async () => {
  const { bytes, call, result } = await guest({ files: { one: "", two: "" } });
  const names = [];
  for (let cookie = 0n; call("fd_readdir", ROOT, 100, 30, cookie, RESULT) === 0 && result() > 0; ) {
    names.push(bytes.toString("utf8", 124, 124 + bytes.readUInt32LE(116)));
    cookie = bytes.readBigUInt64LE(100);
  }
  assert.deepEqual(names, [".", "..", "one", "two"]);
});

test("no path leads out of the file system, and no pointer out of memory", async () => {
  const { call, open, tryOpen, read } = await guest({ files: { "/inner/x": "", "/package.json": "mine" } });
  assert.equal(tryOpen("../../etc/passwd"), NO_ENTRY);
  assert.equal(tryOpen("/package.json"), NOT_CAPABLE);
  assert.equal(tryOpen("../package.json", 0, open("inner", DIRECTORY)), NOT_CAPABLE);
  call("path_symlink", "/../package.json", ROOT, "link");
  assert.equal(read(open("link")), "mine");
  call("path_symlink", "circle", ROOT, "circle");
  assert.equal(tryOpen("circle"), LOOP);
  assert.equal(call("random_get", 131_070, 3), FAULT);
  assert.equal(call("fd_write", 1, -4, 1, RESULT), FAULT);
});

test("standard streams take and give bytes as they come", async () => {
  const pieces = ["abc", "d"];
  const written = [];
  const { wasi, read, write } = await guest({
    stdin: () => pieces.shift() ?? null,
    stdout: (chunk) => written.push([...chunk]),
  });
  assert.deepEqual([read(0, 2), read(0), read(0), read(0)], ["ab", "c", "d", ""]);
  assert.deepEqual([write(1, "é"), write(2, "oops"), write(0, "no")], [0, 0, BAD_DESCRIPTOR]);
  assert.deepEqual([written, wasi.stderr], [[[0xc3, 0xa9]], "oops"]);
});

test("files and kept output count against the memory limit, until they are deleted", async () => {
  const limits = { memoryBytes: 2 * 65_536 + 100_000 };
  const chunk = "x".repeat(60_000);
  const { call, open, write } = await guest({}, limits);
  for (let round = 0; round < 5; round++) {
    const file = open("scratch", CREATE);
    assert.deepEqual(
      [write(file, chunk), call("path_unlink_file", ROOT, "scratch"), call("fd_close", file)],
      [0, 0, 0],
    );
  }
  write(1, chunk);
  assert.throws(() => write(open("big", CREATE), chunk), isLimit("memory"));
  assert.throws(() => call("fd_filestat_set_size", open("big"), 2n ** 40n), isLimit("memory"));
  await assert.rejects(guest({ files: { big: chunk + chunk } }, limits), isLimit("memory"));
});

test("a listing outlives the files in it, and counts by the length of their names", async () => {
  const name = "n".repeat(250);
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [name + index, ""]));
  const { bytes, call, open, result } = await guest({ files }, { memoryBytes: 2 * 65_536 + 100_000 });
  const list = (directory, cookie) => call("fd_readdir", directory, 65_536, 24 + 251, cookie, RESULT);
  list(ROOT, 0n);
  assert.equal(call("path_unlink_file", ROOT, `${name}0`), 0);
  assert.equal(list(ROOT, 2n), 0);
  assert.equal(bytes.toString("utf8", 65_536 + 24, 65_536 + result()), `${name}0`);
  assert.throws(() => Array.from({ length: 10 }, () => list(open(".", DIRECTORY), 0n)), isLimit("memory"));
});

test("the paths of deep files cannot take far more memory than the files did", async () => {
  const { wasi, call, open, result, tryOpen } = await guest({}, { memoryBytes: 2 ** 20 });
  const name = "d".repeat(250);
  let directory = open(".", DIRECTORY);
  const deepen = (levels) => {
    for (let level = 0; level < levels; level++) {
      assert.equal(tryOpen("file", CREATE, directory), 0);
      call("path_create_directory", directory, name);
      assert.equal(tryOpen(name, DIRECTORY, directory), 0);
      directory = result();
    }
  };
  deepen(20);
  assert.equal(Object.keys(wasi.files).length, 20);
  deepen(200);
  assert.throws(() => wasi.files, isLimit("memory"));
});

test("names an option that makes no sense", () => {
  assert.throws(() => createWasi({ preopens: {} }), /Unknown option preopens/);
  assert.throws(() => createWasi({ args: [1] }), /args\[0]/);
  assert.throws(() => createWasi({ files: { a: "", "a/b": "" } }), /files\["a\/b"]/);
  assert.throws(() => createWasi().start({ exports: {} }), /_start/);
});

onBothBackends("a WASI command", (backend) => {
  const run = async (text, limits) => {
    const wasi = createWasi();
    const { instance } = await load(`${text} (memory (export "memory") 1)`, { backend, limits, imports: wasi.imports });
    return wasi.start(instance);
  };

  test("exits with its status, even if it catches the exit", async () => {
    const text = `(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
      (func (export "_start") try (call $exit (i32.const 7)) catch_all end (call $exit (i32.const 8)))`;
    assert.equal(await run(text), 7);
  });

  test("cannot sleep past the time limit", async () => {
    const text = `(import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
      (func (export "_start") (i64.store (i32.const 24) (i64.const -1))
        (drop (call $poll (i32.const 0) (i32.const 100) (i32.const 1) (i32.const 200))))`;
    await assert.rejects(run(text, { timeoutMs: 25 }), isLimit("time"));
  });
});
