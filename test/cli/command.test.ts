import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { build } from "esbuild";
import wabt from "wabt";
import { BUNDLE_OPTIONS } from "../../scripts/bundle.ts";

const COMMAND = resolve(".build/test/cli/tappet.js");
await build({ ...BUNDLE_OPTIONS, entryPoints: ["src/cli/main.ts"], outfile: COMMAND, packages: "external" });

const folder = mkdtempSync(join(tmpdir(), "tappet-"));
after(() => rmSync(folder, { recursive: true }));

function save(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

function start(words) {
  return spawn(process.execPath, [COMMAND, ...words], { cwd: folder });
}

async function tappet(words, input = "") {
  const child = start(words);
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

test("the README's example runs", async () => {
  const { status, stdout, stderr } = await tappet([
    "run",
    resolve("examples/primes.ts"),
    "--stats",
    "--timeout",
    "none",
  ]);
  assert.deepEqual([status, stdout.slice(0, 23)], [0, "There are 148933 primes"]);
  assert.match(stderr, /^fuel +\d+\n(.*\n)*optimized +\d/);
});

test("imports work from files, and stay in the program's folder", async () => {
  save({
    "app/main.ts": `import { twice } from "./lib/math.js"; import data from "./data.json" with { type: "json" };
      export const base: number = 1; console.log(twice(data.n), args);
      for (const path of ["../secret.js", "./link.js", "./notes.txt", "fs"]) await import(path).then(() => console.log("in"), (e) => console.log(e.message));`,
    "app/lib/math.ts": "import { base } from '../main.ts'; export const twice = (n: number) => 2 * n * base",
    "app/data.json": '\ufeff{ "n": 21 }',
    "app/notes.txt": "",
    "secret.js": "",
  });
  symlinkSync(join(folder, "secret.js"), join(folder, "app/link.js"));
  const [confined, widened] = await Promise.all([
    tappet(["run", "app/main.ts", "--", "-x", "y"]),
    tappet(["run", "app/main.ts", "--root", "."]),
  ]);
  assert.match(
    confined.stdout,
    /^42 \[ '-x', 'y' \]\n.*outside.*--root.*\n.*outside.*\nCannot find.*\n.*only files.*\n$/,
  );
  assert.match(widened.stdout, /^42 \[\]\nin\nin\n/);
});

test("CommonJS files can require one another", async () => {
  save({
    "a.cjs": "console.log(require('./b.cjs').b, require.main === module)",
    "b.cjs": "exports.b = require('./c.json')",
    "c.json": "[1]",
  });
  assert.equal((await tappet(["run", "a.cjs"])).stdout, "[ 1 ] true\n");
});

test("a file gives the same error at the same place, however it was saved", async () => {
  const source = "#!/usr/bin/env tappet\nconst é: any = null;\né.x;\n";
  save({ "clean.ts": source, "my café.TS": `\ufeff${source.replaceAll("\n", "\r\n")}` });
  const [clean, saved] = await Promise.all([tappet(["run", "clean.ts"]), tappet(["run", "my café.TS"])]);
  assert.equal(clean.status, 1);
  assert.match(clean.stderr, /^TypeError: Cannot read.*\n.*\n.*\n> 3 \| é\.x;\n +\| {3}\^\n {4}at clean\.ts:3:3\n$/);
  assert.deepEqual({ ...saved, stderr: saved.stderr.replace("my café.TS", "clean.ts") }, clean);
});

test("a wrong call gets one line that names the cause", async () => {
  save({ "wide.js": Buffer.from("\ufeff1", "utf16le"), "latin.js": Buffer.from("'é'", "latin1") });
  const cases = [
    [["run", "missing.js"], /missing\.js: there is no such file/],
    [["run", "."], /it is a folder/],
    [["run", "wide.js"], /other than UTF-8/],
    [["run", "latin.js"], /other than UTF-8/],
    [["eval", "1", "--memory", "lots"], /--memory.*256MB/],
  ];
  for (const [words, cause] of cases) {
    const { status, stderr } = await tappet(words);
    assert.deepEqual([status, stderr.trimEnd().split("\n").length], [2, 1]);
    assert.match(stderr, cause);
  }
});

test("eval prints the value, and a limit has its own status", async () => {
  assert.deepEqual(await tappet(["eval", "{ a: await 1n }"]), { status: 0, stdout: "{ a: 1n }\n", stderr: "" });
  const { status, stdout } = await tappet(["run", "-", "--json", "--fuel", "1e4"], "console.warn('w'); for (;;);");
  const { ok, error, logs } = JSON.parse(stdout);
  assert.deepEqual(
    [status, ok, error.name, error.limit, logs],
    [3, false, "LimitError", "fuel", [{ level: "warn", text: "w" }]],
  );
});

test("a WASI program's status passes through", async () => {
  const wat = `(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
    (memory (export "memory") 1) (func (export "_start") (call $exit (i32.const 7))))`;
  save({ "seven.wasm": (await wabt()).parseWat("seven.wat", wat).toBinary({}).buffer });
  assert.deepEqual(await tappet(["run", "seven.wasm"]), { status: 7, stdout: "", stderr: "" });
});

test("the REPL takes input over several lines, and Ctrl-C stops only the guest", async () => {
  const child = start(["repl", "--timeout", "none"]);
  const stderr = text(child.stderr);
  let stdout = "";
  child.stdout.on("data", (chunk) => {
    stdout += chunk;
    if (String(chunk).includes("spinning")) child.kill("SIGINT");
  });
  child.stdin.end(
    "const n: number = await 20\nfunction f() {\nreturn `${n}\n`.length }\nconsole.log('spinning'); for (;;);\nf() + n\n",
  );
  await once(child, "close");
  assert.deepEqual([stdout, await stderr], ["undefined\nundefined\nspinning\n23\n", "Interrupted\n"]);
});
