import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { LimitError, Sandbox, Script } from "../../src/index.ts";
import { get } from "../../src/runtime/objects.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { generateProgram } from "../language/programs.ts";
import { assertOnlyGuestValues, MIB, PATIENT_MS, sleep, TIERS, testInEveryTier } from "./harness.ts";

testInEveryTier("a last expression is the value", async (create) => {
  assert.equal(await create().run("const a = 2; a * 21"), 42);
});

testInEveryTier("a library may patch prototypes, and nobody else sees it", (create) => {
  const patch = `function Money() {} Money.prototype.toString = () => "$1"; Array.prototype.last = function () { return this.at(-1) };
    Object.prototype.polluted = true; [String(new Money()), [1, 2].last()]`;
  assert.deepEqual(create().evaluate(patch), ["$1", 2]);
  assert.deepEqual(create().evaluate("[[].last, {}.polluted]"), [undefined, undefined]);
  assert.deepEqual([[].last, {}.polluted], [undefined, undefined]);
});

testInEveryTier("a million appends take linear fuel and memory", (create) => {
  const fuelFor = (count) => {
    const box = create({ limits: { memoryBytes: 8 * MIB, timeoutMs: PATIENT_MS } });
    assert.equal(
      box.evaluate(`(() => { let s = ""; for (let i = 0; i < ${count}; i++) s += "x"; return s.length })()`),
      count,
    );
    return box.usage.fuel;
  };
  assert.ok(fuelFor(1e6) < 11 * fuelFor(1e5));
});

testInEveryTier("one long step stops on time", (create) => {
  const box = create();
  for (const source of [
    "Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1)",
    "Array.prototype.reverse.call({ length: 2 ** 53 - 1 })",
    "new Array(2 ** 32 - 1).forEach(() => {})",
    "/(a+)+$/.test('a'.repeat(99) + '!')",
    "for (let n = 3n; ; ) n = (n + 2n ** 500000n) ** 2n % (2n ** 500000n - 1n)",
    "let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; console.dir(a, { depth: null }); a.flat(Infinity)",
    "try { for (;;); } finally { for (;;); }",
  ]) {
    assert.throws(() => box.evaluate(source, { limits: { cpuMs: 10 } }), { name: "LimitError", limit: "time" }, source);
  }
});

const HOARDS = {
  closures: "let f = null; for (;;) { const g = f; f = () => g }",
  collections: "const m = new Map(); for (let i = 0; ; i++) m.set(i, new Set([i]))",
  "promise chains": "const root = new Promise(() => {}); for (let p = root; ; ) p = p.then(() => root)",
  jobs: "for (;;) queueMicrotask(Object)",
  timers: "for (;;) setTimeout(Object, 1e6)",
  "host calls": "for (;;) never()",
  "unhandled rejections": "for (;;) Promise.reject(new Array(100).fill(0))",
  generators: "function* hold(g) { yield; g } for (let g; ; ) (g = hold(g)).next()",
  "evaluated code":
    "const all = []; for (let i = 0; ; i++) all.push(eval('() => ' + i + '/*' + ' '.repeat(9999) + '*/'))",
  "the locals of a hot function":
    "(function fill() { let list = null; for (let i = 0; i < 1e15; i++) list = { list }; return list })()",
  "deep frames": "(function dive() { const big = new Array(1e3).fill(0); dive(); return big })()",
};

testInEveryTier("memory that is held anywhere is a memory error", async (create) => {
  const box = create({
    limits: { memoryBytes: MIB, timeoutMs: PATIENT_MS },
    globals: { never: () => new Promise(() => {}) },
  });
  for (const [where, source] of Object.entries(HOARDS)) {
    await assert.rejects(box.run(`(() => { ${source} })()`, { language: "js" }), { limit: "memory" }, where);
  }
});

testInEveryTier("far more garbage than the limit runs to its end", (create) => {
  const box = create({ limits: { memoryBytes: MIB, timeoutMs: PATIENT_MS }, globals: { echo: (value) => value } });
  const source =
    "let n = 0; for (let i = 0; i < 3000; i++) n += echo({ list: new Array(9).fill(i), text: 'x'.repeat(9999) }).list.length; n";
  assert.equal(box.evaluate(source), 27_000);
});

testInEveryTier("a full sandbox can still delete what it holds", (create) => {
  const box = create({ limits: { memoryBytes: MIB } });
  const grow = box.evaluate("globalThis.kept = []; () => { kept.push({ n: kept.length }) }");
  assert.throws(() => Array.from({ length: 1e6 }, () => grow()), { limit: "memory" });
  box.evaluate("delete globalThis.kept");
  assert.equal(box.evaluate("new Array(6e4).fill(0).length"), 6e4);
});

testInEveryTier("deep recursion is a RangeError that the guest can catch", (create) => {
  const box = create({ limits: { stackDepth: 500 }, globals: { call: (callback) => callback() } });
  const depthOf = (step, options?) =>
    box.evaluate(
      `{ let n = 0; const f = () => { n++; ${step} }; try { f() } catch (e) { e instanceof RangeError && n } }`,
      options,
    );
  assert.equal(depthOf("f()"), 499);
  assert.equal(depthOf("f()", { limits: { stackDepth: 50 } }), 49);
  assert.equal(depthOf("call(f)", { limits: { stackDepth: 1e4 } }), 200);
});

const VARIED = new Script(`
  const { twice } = await import("util");
  class Stack { #items = []; push(item) { this.#items.push(item); return this } *[Symbol.iterator]() { yield* this.#items } }
  const stack = new Stack().push(3).push(1).push(twice(1));
  const sorted = [...stack].sort((a, b) => a - b);
  const table = new Map(Object.entries({ a: 1, ...echo({ b: [new Date(0), new Set([1])] }) }));
  let text = "a1b22".replace(/\\d+/g, (digits) => digits.length);
  try { null.x } catch (error) { text += error.name } finally { text += eval("'!'") }
  console.log(table);
  await new Promise((resolve) => setTimeout(resolve, 5));
  const answer = await each(async (n) => n + (await later(2n ** 70n)).toString().length);
  return JSON.stringify([sorted, [...table.keys()], text, answer, new Uint8Array(sorted).at(-1)]);`);
const VARIED_RESULT = '[[1,2,3],["a","b"],"a1b2TypeError!",23,3]';

function variedSandbox(tier) {
  const globals = { echo: (value) => value, later: async (value) => value, each: async (callback) => callback(1) };
  return new Sandbox({
    tier,
    globals,
    limits: { timeoutMs: PATIENT_MS },
    deterministic: true,
    modules: { util: "export function twice(n) { return 2 * n }" },
  });
}

test("a program uses the same fuel in every tier, and each time", async () => {
  const reports = await Promise.all([...TIERS, ...TIERS].map((tier) => variedSandbox(tier).tryRun(VARIED)));
  assert.equal(new Set(reports.map(({ usage }) => usage.fuel)).size, 1);
  for (const { value } of reports) assert.equal(value, VARIED_RESULT);
});

test("generated programs use the same fuel in every tier", () => {
  const boxes = TIERS.map((tier) => new Sandbox({ tier, limits: { timeoutMs: PATIENT_MS } }));
  for (let seed = 1; seed <= 25; seed++) {
    const script = new Script(generateProgram(seed));
    const outcomes = boxes.map((box) => [box.evaluate(script), box.usage.fuel]);
    for (const outcome of outcomes) assert.deepEqual(outcome, outcomes[0], `seed ${seed}`);
  }
});

for (const tier of TIERS) {
  test(`a limit spent at each charge in turn leaves a sandbox that works (${tier})`, async () => {
    // The module is loaded first: one that a limit stops half-way stays failed, as one that throws does.
    const box = variedSandbox(tier);
    await box.import("util");
    let stops = 0;
    for (let fuel = 1; ; stops++) {
      const { ok, error, usage } = await box.tryRun(VARIED, { limits: { fuel } });
      if (ok) break;
      assert.ok(error instanceof LimitError && error.limit === "fuel", `at ${fuel}: ${error.stack}`);
      // What it has used, the failed charge included, is just enough to reach the next charge.
      assert.ok(usage.fuel > fuel);
      fuel = usage.fuel;
      assert.equal(await box.run(VARIED), VARIED_RESULT, `after ${fuel}`);
    }
    assert.ok(stops > 100);
    assertOnlyGuestValues(box);
  });
}

test("a census at every charge finds each temporary", async () => {
  const box = variedSandbox("interpreter");
  const { meter } = box[ISOLATE].realm;
  const { charge } = meter;
  meter.charge = (units) => {
    meter.census();
    charge.call(meter, units);
  };
  assert.equal(await box.run(VARIED), VARIED_RESULT);
});

test("source, nesting, strings and BigInts each have a greatest size", () => {
  const box = new Sandbox({ limits: { memoryBytes: Infinity } });
  assert.throws(() => box.evaluate(" ".repeat(2 ** 24 + 1)), { code: "syntax-error", message: /too long/ });
  assert.throws(() => box.evaluate("[".repeat(1e5)), { code: "syntax-error", message: /nested too deeply/ });
  assert.throws(() => box.evaluate("'x'.repeat(2 ** 28 + 1)"), { guestName: "RangeError" });
  assert.throws(() => box.evaluate("1n << 2_000_000n"), { guestName: "RangeError" });
});

test("with no memory limit, the entries of dead keys still go", () => {
  const box = new Sandbox({ limits: { memoryBytes: Infinity, timeoutMs: PATIENT_MS } });
  const churn = "for (let i = 0; i < 300; i++) new ArrayBuffer(2 ** 20)";
  box.evaluate(`${churn}; var table = new WeakMap(); for (let i = 0; i < 100; i++) table.set({}, i)`, {
    result: false,
  });
  box.evaluate(churn);
  const { realm } = box[ISOLATE];
  const { parts } = get(realm, realm.globalObject, "table").data;
  assert.deepEqual(
    parts.flatMap((part) => [...part.values()]),
    [],
  );
});

test("resizable buffers have a greatest number, which the dead do not count toward", () => {
  const box = new Sandbox({ limits: { memoryBytes: Infinity, timeoutMs: PATIENT_MS } });
  box.evaluate("var kept = [], make = () => new ArrayBuffer(0, { maxByteLength: 8 })");
  assert.throws(() => box.evaluate("for (;;) kept.push(make())"), { guestName: "RangeError", message: /at most 4096/ });
  assert.equal(box.evaluate("kept.length"), 4096);
  assert.equal(box.evaluate("kept = null; make().resizable"), true);
});

test("the engine makes sure of the time for each step that the host cannot interrupt", () => {
  const box = new Sandbox({ limits: { timeoutMs: Infinity, memoryBytes: Infinity } });
  box.evaluate(`var list = new Array(2e6), text = "a".repeat(2e7), twin = "a".repeat(2e7), huge = 1n << 1_000_000n;
    var bytes = new Uint8Array(2e6), letters = "a".repeat(1e6), json = "[" + "0,".repeat(1e6) + "0]"; list[0] = 1`);
  box.set("hostList", () => Array(1e6).fill(0));
  const { meter } = box[ISOLATE].realm;
  const { checkClock } = meter;
  meter.checkClock = (comingMs = 0) => {
    // As if the deadline were always a millisecond away.
    if (comingMs + meter.budget.marginMs > 1) meter.budget.spent ??= new LimitError("Too late", "time", "");
    checkClock.call(meter, comingMs);
  };
  assert.equal(box.evaluate("new Array(1e5).concat(Object.keys(new Uint8Array(1e4))).length"), 110_000);
  assert.equal(box.evaluate("letters.slice(0, 1000).split('').length"), 1000);
  for (const source of [
    "new Array(4e6)",
    "new Array(8e6).fill(0)",
    "list.length += 1e5",
    "Object.keys(list)",
    "Object.keys(bytes)",
    "Object.keys(text)",
    "for (const key in list);",
    "text === twin",
    "text < twin",
    "text.slice(0, 9e6)",
    "String(huge)",
    "[].sort.call(bytes, () => 0)",
    "bytes.filter(() => true)",
    "JSON.parse(json)",
    "letters.split('')",
    "letters.replace(/a/g, () => '')",
    "{ const table = {}; for (let n = 0; n < 1e6; n++) table[n] = 0 }",
    "hostList()",
  ]) {
    assert.throws(() => box.evaluate(source, { result: false }), { limit: "time" }, source);
  }
});

test("for-in gives an index once, and not at all where a hidden one shadows it", () => {
  const source = `const base = Object.assign([], ["a", "b", "c"]), middle = Object.setPrototypeOf({ 2: 0, 3: 0 }, base);
    const object = Object.defineProperty(Object.setPrototypeOf([0], middle), 1, { value: 0 });
    const keys = []; for (const key in object) keys.push(key); keys`;
  assert.deepEqual(new Sandbox().evaluate(source), ["0", "2", "3"]);
});

test("a sandbox forgets the functions that the host has dropped, without being used again", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const box = new Sandbox();
  const make = box.evaluate("(n) => () => n");
  const kept = make(7);
  for (let n = 0; n < 3000; n++) make(n);
  const { holdings } = box[ISOLATE].boundary;
  for (let round = 0; round < 50 && holdings.tokens.length > 10; round++) {
    await sleep(1);
    collect();
    await sleep(1);
  }
  // A dead variable of the host may still hold the last few.
  assert.ok(holdings.tokens.length <= 10, `${holdings.tokens.length} are left`);
  assert.equal(make(kept)(), kept);
});

testInEveryTier("doubles that the host must box are stopped within twice the limit", (create) => {
  const box = create({ limits: { memoryBytes: 2 * MIB } });
  assert.throws(() => box.evaluate("var kept = [null]; for (let i = 0; ; i++) kept.push(i + 0.5)"), {
    limit: "memory",
  });
  // A word, half a word of spare room, and a box of two.
  assert.ok(box.evaluate("const { length } = kept; kept = null; length") * 28 < 4 * MIB);
});

test("a prototype counts for about what it takes of the host's heap", () => {
  const box = new Sandbox({ limits: { memoryBytes: 4 * MIB } });
  assert.throws(() => box.evaluate("var kept = []; for (;;) kept.push(Object.create({ a: 1 }))"), { limit: "memory" });
  // Measured: 1,500 bytes.
  assert.ok(box.evaluate("const { length } = kept; kept = null; length") * 1500 < 6 * MIB);
});

test("a long array of holes has just its length", () => {
  const lengths = [17, 32, 33, 64, 100, 2 ** 15, 2 ** 15 + 1, 2 ** 16, 100_001];
  const measure = new Sandbox().evaluate(
    "(n) => [new Array(n).length, new Array(n).findIndex((item) => item !== undefined)]",
  );
  for (const length of lengths) assert.deepEqual(measure(length), [length, -1]);
});

testInEveryTier("a function does not keep alive the dead tables that it has read", (create) => {
  const box = create({ limits: { memoryBytes: 4 * MIB } });
  box.evaluate(`function read(table, key) { let n = 0; for (let i = 0; i < 4000; i++) n += table.k1 + table[key]; return n }
    function makeTable() {
      const table = { payload: new ArrayBuffer(1.2e6) };
      for (let i = 0; i < 100; i++) table["k" + i] = i;
      return table;
    }`);
  for (let round = 0; round < 6; round++) assert.equal(box.evaluate("read(makeTable(), 'k2')"), 12_000);
  assert.ok(box[ISOLATE].realm.meter.census() < MIB);
});
