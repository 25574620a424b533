import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { copyPackage } from "../built-package.ts";

const FOLDER = resolve(".build/test/pool/dist");
copyPackage(FOLDER);
const ENTRY = pathToFileURL(`${FOLDER}/pool.js`).href;
const { Pool, PoolError } = await import(ENTRY);
const { currentSignal, GuestError, LimitError, Script } = await import(pathToFileURL(`${FOLDER}/index.js`).href);

const setup = `${FOLDER}/set up é.mjs`;
writeFileSync(
  setup,
  `export { threadId } from "node:worker_threads";
   export const twice = (n) => 2 * n;
   export default { die: () => process.exit(1) };`,
);
const pool = new Pool({ workers: 1, setup, globals: { base: 1, name: "pool" }, limits: { fuel: 1e12 } });
after(() => pool.close());

function gate() {
  let open: (value?: unknown) => void;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("a job gets a fresh sandbox, with its options over the pool's", async () => {
  assert.deepEqual(await pool.run("var left = 1; [base, name, twice(4)]", { globals: { name: "job" } }), [1, "job", 8]);
  assert.equal(await pool.run("typeof left"), "undefined");
  const script = new Script("base + (n as number)", { language: "ts" });
  assert.deepEqual(await Promise.all([1, 2].map((n) => pool.run(script, { globals: { n } }))), [2, 3]);
});

test("values cross as they were at the call, with cycles, errors and URLs", async () => {
  const value = { bytes: new Uint8Array([1]), map: new Map([[1n, new Set([new Date(5)])]]), holes: new Array(2) };
  Object.assign(value, { self: value, url: new URL("https://example.com/a"), error: new RangeError("far") });
  const answers = [pool.run("0"), pool.run("value", { globals: { value } })];
  value.bytes[0] = 2;
  const copy = await answers[1];
  value.bytes[0] = 1;
  assert.deepEqual(copy, value);
  assert.equal(copy.self, copy);
  assert.equal(copy.url.href, "https://example.com/a");
  const odd = await pool.run(`Object.assign(JSON.parse('{"__proto__": {"x": 1}}'), { e: new Error() })`);
  assert.deepEqual([Object.getPrototypeOf(odd), Object.keys(odd)], [Object.prototype, ["__proto__", "e"]]);
});

test("what cannot cross is refused with its path", async () => {
  await assert.rejects(pool.run("({ rows: [{ f() {} }] })"), {
    code: "cannot-cross",
    message: /^result\.rows\[0\]\.f /,
  });
  await assert.rejects(pool.run("1", { globals: { a: { b: new WeakMap() } } }), { message: /^globals\.a\.b / });
  await assert.rejects(pool.run("1", { globals: { db: new (class Db {})() } }), /globals\.db is an instance of Db/);
  const { ok, error } = await pool.tryRun("let a = []; for (let i = 0; i < 5000; i++) a = [a]; a");
  assert.deepEqual([ok, error.code], [false, "cannot-cross"]);
  assert.equal((await pool.run("let a = [new Error()]; for (let i = 0; i < 490; i++) a = [a]; a")).length, 1);
});

test("errors keep their classes, and a guest cannot forge one", async () => {
  const error = await pool.run("\nnull.x", { filename: "a.js" }).catch((thrown) => thrown);
  assert.ok(error instanceof GuestError);
  assert.deepEqual([error.guestName, error.line, error.filename], ["TypeError", 2, "a.js"]);
  await assert.rejects(pool.run("throw { f() {} }"), { name: "GuestError", value: undefined });
  const result = await pool.tryRun("console.log(1); for (;;);", { limits: { fuel: 1000 } });
  assert.ok(result.error instanceof LimitError);
  assert.deepEqual([result.error.limit, result.logs], ["fuel", [{ level: "log", text: "1" }]]);
  assert.ok(!((await pool.run(`Object.assign(new Error(), { name: "LimitError" })`)) instanceof LimitError));
});

test("an aggregate keeps its errors, and what a guest's callback throws comes back under its own name", async () => {
  const { value } = await pool.run("Promise.any([Promise.reject(1), Promise.reject(2)])").catch((thrown) => thrown);
  assert.ok(value instanceof AggregateError);
  assert.deepEqual([value.errors, Object.keys(value)], [[1, 2], []]);
  const source = "await call(() => null.x).catch((error) => error instanceof TypeError)";
  assert.equal(await pool.run(source, { globals: { call: (callback) => callback() } }), true);
});

test("host functions run on the calling thread, and may call back", async () => {
  const tools = {
    factor: 3,
    scale(n) {
      return this.factor * n;
    },
    each: async (items, visit) => Promise.all(items.map((item) => visit(item))),
    same: (value) => value,
    fail: () => Promise.reject(Object.assign(new TypeError("no"), { code: "E_NO", secret: 1 })),
    later: Promise.resolve(7),
  };
  const source = `const f = () => {};
    const error = await tools.fail().catch((e) => e);
    return [await tools.scale(2), await tools.each([1, 2], (n) => n + 1), (await tools.same(f)) === f, await tools.later,
      error instanceof TypeError, error.code, error.secret];`;
  assert.deepEqual(await pool.run(source, { globals: { tools } }), [6, [2, 3], true, 7, true, "E_NO", undefined]);
});

test("a module loader and the console stay on the calling thread, and every line comes before the answer", async () => {
  const modules = new (class {
    #source = "export default 300";
    load() {
      return this.#source;
    }
  })();
  const lines = [];
  const source = "import n from 'n'; for (let i = 0; i < n; i++) console.log(i)";
  await pool.run(source, { modules, console: (_level, text) => lines.push(Number(text)) });
  assert.deepEqual(lines, [...Array(300).keys()]);
  await assert.rejects(pool.run("for (;;) console.log(1)", { console: () => assert.fail("full") }), /full/);
});

test("an abort stops a running or a waiting guest, and keeps its worker", async () => {
  const before = await pool.run("threadId");
  for (const source of ["started(); for (;;);", "await started()"]) {
    const controller = new AbortController();
    let hostSignal: AbortSignal;
    const started = () => {
      hostSignal = currentSignal();
      controller.abort("enough");
      return new Promise(() => {});
    };
    const limits = { timeoutMs: Infinity, fuel: Infinity };
    const reason = await pool.run(source, { globals: { started }, signal: controller.signal, limits }).catch((r) => r);
    assert.deepEqual([reason, hostSignal.reason], ["enough", "enough"]);
    assert.equal(await pool.run("threadId"), before);
  }
});

test("a job that is aborted while its worker starts never runs, and the pool goes on", async () => {
  const own = new Pool({ workers: 1 });
  const controller = new AbortController();
  let calls = 0;
  const aborted = own.run("await count()", { globals: { count: () => calls++ }, signal: controller.signal });
  controller.abort("too late");
  assert.equal(await aborted.catch((reason) => reason), "too late");
  assert.deepEqual([await own.run("1"), calls], [1, 0]);
  await own.close();
});

test("a worker that dies fails its own job alone, and is replaced", async () => {
  const [before, killed, next] = await Promise.allSettled(["threadId", "die()", "threadId"].map((s) => pool.run(s)));
  assert.ok(killed.reason instanceof PoolError);
  assert.equal(killed.reason.code, "worker-died");
  assert.ok(next.value > before.value);
});

test("a worker that dies while idle fails no job", async () => {
  const own = new Pool({ workers: 1, setup });
  const created = new Promise((resolve) => process.once("worker", resolve));
  assert.equal(await own.run("1"), 1);
  await (await created).terminate();
  assert.equal(await own.run("2"), 2);
  await own.close();
});

test("the queue is bounded, a cancelled job leaves it, and close lets the rest finish", async () => {
  const own = new Pool({ workers: 1, maxQueue: 1 });
  const { open, opened } = gate();
  const running = own.run("await wait()", { globals: { wait: () => opened } });
  const controller = new AbortController();
  const cancelled = own.run("1", { signal: controller.signal });
  await assert.rejects(own.tryRun("2"), { name: "PoolError", code: "queue-full" });
  controller.abort();
  await assert.rejects(cancelled, { name: "AbortError" });
  const queued = own.run("3");
  const closed = own.close();
  await assert.rejects(own.run("4"), { code: "closed" });
  open("first");
  assert.deepEqual(await Promise.all([running, queued, closed]), ["first", 3, undefined]);
});

test("bad options are named", async () => {
  for (const options of [{ workers: 0 }, { maxQueue: -1 }, { setup: 1 }, { worker: 2 }, { onPoll() {} }]) {
    assert.throws(() => new Pool(options), { name: "TypeError", message: new RegExp(Object.keys(options)[0]) });
  }
  await assert.rejects(pool.run("1", { limits: { cpu: 1 } }), /limits\.cpu/);
  const own = new Pool({ workers: 1, setup: "missing.mjs" });
  await assert.rejects(own.run("1"), { code: "invalid-option", message: /setup .*missing\.mjs/ });
  await own.close();
});

test("an idle pool does not keep the process alive, and a busy one does", async () => {
  const program = `import { Pool } from "${ENTRY}"; const pool = new Pool();
    console.log(await pool.run("1"), await pool.run("await new Promise((done) => setTimeout(done, 20, 2))"));`;
  const flags = ["--disallow-code-generation-from-strings", "--input-type=module", "--eval", program];
  const { stdout } = await promisify(execFile)(process.execPath, flags, { env: { NO_COLOR: "1" } });
  assert.equal(stdout, "1 2\n");
});
