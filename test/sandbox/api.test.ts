import assert from "node:assert/strict";
import { test } from "node:test";
import { format } from "node:util";
import { GuestError, InternalError, LimitError, run, Sandbox, Script, tryRun } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { sleep, testInEveryTier, thrownBy } from "./harness.ts";

testInEveryTier("the opening example", async (create, tier) => {
  assert.equal(await run("order.total * 1.2", { globals: { order: { total: 50 } }, tier }), 60);
  const log = [];
  const box = create({
    limits: { cpuMs: 10_000, fuel: 1e8, memoryBytes: 64 * 2 ** 20 },
    globals: { tools: { search: async (query) => [query, query] } },
    modules: { util: "export const twice = (n: number) => 2 * n" },
    console: (level, text) => log.push([level, text]),
    deterministic: { seed: 1, now: 0 },
  });
  const rule = box.evaluate("(order) => order.total > 100");
  assert.deepEqual([rule({ total: 101 }), rule({ total: 100 })], [true, false]);
  assert.equal(await box.run("const hits = await tools.search('x'); console.warn(hits); return hits.length"), 2);
  assert.equal((await box.import("util")).twice(21), 42);
  assert.deepEqual(log, [["warn", "[ 'x', 'x' ]"]]);
});

test("evaluate runs a classic script, then its jobs", () => {
  const box = new Sandbox();
  assert.deepEqual(box.evaluate("const seen = []; Promise.resolve(1).then((n) => seen.push(n)); seen"), [1]);
  assert.throws(() => box.evaluate("const seen = 1"), { guestName: "SyntaxError" });
  assert.throws(() => box.evaluate("let n: number"), { code: "syntax-error" });
  assert.equal(box.evaluate("let n: number = 3; n", { filename: "a.TS" }), 3);
  assert.equal(box.evaluate("Promise.reject(new Error('ignored')); 5"), 5);
  assert.throws(() => box.evaluate("queueMicrotask(() => { seen.push(2) }); throw 1"), { value: 1 });
  assert.deepEqual(box.get("seen"), [1, 2]);
});

test("run keeps declarations, and may make them again", async () => {
  const box = new Sandbox({ modules: { util: "export let n = 7" } });
  await box.run("const rate: number = 2; function scaled(n: number) { return n * rate }");
  assert.equal(await box.run("const rate = 3; scaled(5)"), 15);
  assert.equal(await box.run("import { n } from 'util'; return n + rate"), 10);
  assert.equal(await box.run("if (true) { 'then' } else { 'else' }"), "then");
  assert.equal(await box.run("(function () { return this === globalThis })()"), true);
  assert.equal(await box.run("'use strict'; (function () { return this })()"), undefined);
  assert.equal(await box.run("({ then(resolve) { resolve(9) } })"), 9);
  assert.deepEqual(await box.run("const late = []; setTimeout(() => late.push(1), 1); late"), [1]);
});

test("tryRun reports one run", async () => {
  const box = new Sandbox();
  const [first, second] = await Promise.all([
    box.tryRun("await new Promise((r) => setTimeout(r, 2)); console.log('a'); for (let i = 0; i < 1e4; i++); 1"),
    box.tryRun("console.error('b'); null.x"),
  ]);
  assert.deepEqual([first.ok, first.value, first.logs], [true, 1, [{ level: "log", text: "a" }]]);
  assert.deepEqual(
    [second.ok, second.error.guestName, second.logs],
    [false, "TypeError", [{ level: "error", text: "b" }]],
  );
  assert.ok(first.usage.fuel > 1e4 && second.usage.fuel < 1e4);
  assert.equal(first.usage.fuel + second.usage.fuel, box.usage.fuel);
  assert.equal((await tryRun("Symbol()")).error.code, "cannot-cross");
  assert.equal((await tryRun("for (;;);", { limits: { fuel: 1000 } })).error.limit, "fuel");
  await assert.rejects(tryRun("1", { timeout: 1 }), /Unknown option timeout/);
});

test("tryRun cuts its logs, and says so", async () => {
  const many = await tryRun("for (let i = 0; i < 10_500; i++) console.log('x')");
  assert.equal(many.logs.length, 10_001);
  assert.match(many.logs.at(-1).text, /cut.*10000 lines/);
  const long = await tryRun("console.log('x'.repeat(3e6)); console.log('next')");
  assert.deepEqual([long.logs.length, long.logs[0].text.length], [2, 1_000_000]);
});

test("get and set", () => {
  const box = new Sandbox();
  box.set("fresh", { a: [1] });
  box.evaluate("let count = 1; const fixed = 2; fresh.a.push(2)");
  box.set("count", 5);
  assert.deepEqual([box.get("fresh"), box.evaluate("count"), box.get("missing")], [{ a: [1, 2] }, 5, undefined]);
  assert.throws(() => box.set("fixed", 3), { guestName: "TypeError" });
});

test("a Script serves any sandbox, in evaluate and in run", async () => {
  const script = new Script("globalThis.n = (globalThis.n ?? 0) + step", { filename: "step.js" });
  const [one, ten] = [1, 10].map((step) => new Sandbox({ globals: { step } }));
  assert.deepEqual([one.evaluate(script), await one.run(script), ten.evaluate(script)], [1, 2, 10]);
  await assert.rejects(run(script), { guestName: "ReferenceError", filename: "step.js" });
  const waiting = new Script("return await Promise.resolve(<number>4)", { language: "ts" });
  assert.equal(await run(waiting), 4);
  assert.throws(() => one.evaluate(waiting), { code: "syntax-error" });
  assert.throws(() => new Script("await 1;\nlet x = ;"), { name: "GuestError", line: 2, column: 9 });
});

test("the result option", async () => {
  assert.equal(await run("Symbol()", { result: false }), undefined);
  assert.equal(await run("new Map([[Symbol('a'), 1n]])", { result: "text" }), "Map(1) { Symbol(a) => 1n }");
});

test("a bad option is named", () => {
  const cases = [
    [{ limit: {} }, /Unknown option limit\b/],
    [{ limits: { memory: 1 } }, /limits\.memory\b/],
    [{ limits: { fuel: NaN } }, /limits\.fuel/],
    [{ tier: "fast" }, /tier must be one of/],
    [{ timeZone: "Mars/Olympus" }, /timeZone/],
    [{ locale: "not a tag" }, /locale/],
    [{ console }, /console must be a function/],
    [{ modules: { a: 1 } }, /modules\.a/],
    [{ deterministic: { seed: "1" } }, /deterministic\.seed/],
    [{ globals: [] }, /globals/],
    [{ globals: { undefined: 1 } }, /globals\.undefined/],
  ];
  for (const [options, message] of cases) {
    assert.throws(() => new Sandbox(options), { name: "TypeError", code: "invalid-option", message });
  }
  assert.throws(() => new Sandbox().evaluate("1", { globals: {} }), /Unknown option globals/);
  assert.throws(() => new Sandbox().evaluate(1), /source must be a string/);
});

test("a GuestError says what and where", async () => {
  const source = "function check(n) {\r\n\tif (n > 1) throw new RangeError('too big', { cause: n });\r\n}\r\ncheck(2)";
  const error = thrownBy(() => new Sandbox().evaluate(`\ufeff${source}`, { filename: "rule.js" }));
  assert.ok(error instanceof GuestError && error.value instanceof RangeError);
  assert.deepEqual(
    [error.code, error.guestName, error.message, error.value.cause, error.line, error.column],
    ["guest-exception", "RangeError", "too big", 2, 2, 19],
  );
  assert.equal(error.guestStack, "    at check (rule.js:2:19)\n    at rule.js:4:1");
  assert.deepEqual(error.codeFrame.split("\n"), [
    "  1 | function check(n) {",
    "> 2 | \tif (n > 1) throw new RangeError('too big', { cause: n });",
    `    | \t${" ".repeat(17)}^`,
    "  3 | }",
  ]);
  await assert.rejects(run("await 0;\nthrow { status: 404 }"), {
    message: "{ status: 404 }",
    value: { status: 404 },
    line: 2,
  });
  await assert.rejects(run("throw Symbol('s')"), { message: "Symbol(s)", value: undefined });
  await assert.rejects(run("throw { get message() { for (;;); } }", { limits: { fuel: 1e4 } }), LimitError);
  assert.ok(thrownBy(() => new Sandbox().evaluate(`${"1;".repeat(5000)}null.x`)).codeFrame.length < 300);
});

test("a fault in the engine is an InternalError, and disposes the sandbox", async () => {
  const box = new Sandbox();
  const waiting = box.run("await new Promise((resolve) => setTimeout(resolve, 1e4))");
  box[ISOLATE].random = () => undefined.x;
  assert.throws(() => box.evaluate("try { Math.random() } catch {}"), InternalError);
  await assert.rejects(waiting, { code: "internal-error" });
  assert.throws(() => box.evaluate("1"), { code: "disposed" });
});

test("modules, by name and by loader", async () => {
  const modules = {
    "lib/a": "import { b } from './b'; import data from '../data.json'; export const sum = b + data.n",
    "lib/b": "export const b = await Promise.resolve(1)",
    "data.json": '\ufeff{ "n": 2 }',
    broken: "\nexport const = 1",
  };
  const box = new Sandbox({ modules });
  assert.deepEqual(await box.import("lib/a"), { sum: 3 });
  await assert.rejects(box.import("toString"), { name: "GuestError", message: /Cannot find module 'toString'/ });
  await assert.rejects(box.import("broken"), { code: "syntax-error", filename: "broken", line: 2 });

  const asked = [];
  const loader = {
    resolve: async (specifier, referrer) => (asked.push(referrer) ? `/${specifier}.js` : ""),
    load: (id) => (id === "/bad.js" ? Promise.reject(new Error("offline")) : sleep(1, "export default {}")),
  };
  const same = "import a from 'x'; (await import('x')).default === a && (await import('bad').catch((e) => e.message))";
  assert.equal(await run(same, { modules: loader, filename: "main.js" }), "offline");
  assert.deepEqual(asked, ["main.js", "main.js", "main.js"]);
});

test("deterministic runs repeat, on a virtual clock", async () => {
  const source = `
    const order = [];
    setTimeout(() => order.push("timer"), 0);
    await Promise.all([0, 1, 2].map((n) => slow(n).then(() => order.push(n))));
    await new Promise((resolve) => setTimeout(resolve, 3_600_000));
    return [order, Date.now(), performance.now(), Math.random()]`;
  const attempt = (seed, delays) =>
    run(source, { deterministic: { seed, now: 1000 }, globals: { slow: (n) => sleep(delays[n]) } });
  const [first, again, other] = await Promise.all([
    attempt(1, [9, 5, 1]),
    attempt(1, [1, 9, 5]),
    attempt(2, [1, 1, 1]),
  ]);
  assert.deepEqual(first.slice(0, 3), [[0, 1, 2, "timer"], 3_601_000, 3_600_000]);
  assert.deepEqual(again, first);
  assert.notEqual(other[3], first[3]);
  const nested = "await retry(async () => { await new Promise((r) => setTimeout(r, 50)); return await ping() })";
  assert.equal(
    await run(nested, { deterministic: true, globals: { retry: async (job) => job(), ping: async () => 7 } }),
    7,
  );
});

test("the time zone and the locale are the sandbox's own", async () => {
  const source = "[new Date(0).getHours(), (1234.5).toLocaleString()]";
  assert.deepEqual(await run(source), [0, "1,234.5"]);
  assert.deepEqual(await run(source, { timeZone: "Asia/Tokyo", locale: "de-DE" }), [9, "1.234,5"]);
});

test("usage sees memory that is held, and not garbage", () => {
  const box = new Sandbox();
  box.evaluate("for (let i = 0; i < 100; i++) new Array(5e4).fill(0)");
  assert.ok(box.usage.peakMemoryBytes < 2e6);
  box.evaluate("globalThis.kept = Array.from({ length: 20 }, () => new Array(5e4).fill(0)); 0");
  assert.ok(box.usage.peakMemoryBytes > 8e6);
  box.dispose();
  assert.ok(box.usage.peakMemoryBytes > 8e6);
});

test("the console prints as Node's does", () => {
  const cases = [
    `"text", 1, -0, 5n, null, undefined, true, Symbol("s")`,
    `"%s is %d%% %i %f %j %O %c|", "it", "42", 4.9, "1.5", { a: 1 }, [1], "css", "rest"`,
    `["it's", 'say "hi"', "a\\nb\\u0001", \`'"\`], { "a-b": 1, $: 2, 3: 4, [Symbol("k")]: 5 }`,
    `{ a: { b: { c: { d: 1 }, e: [] }, f: [[1]] } }, [, 1, , , 2, ,], Object.assign([1], { extra: 2 }), new Array(1e9)`,
    `Array.from({ length: 120 }, (_, i) => i * 7), "abcdefghijklmnopqrstuvwxyz".split("")`,
    `Array.from({ length: 8 }, (_, id) => ({ id, name: "item number " + id, tags: ["a", "b"] }))`,
    `new Map([[{}, new Set([1, "2"])]]), new Map(), new WeakMap(), new Date(0), new Date(NaN), /a\\/b/gi`,
    `function named() {}, () => {}, async function* g() {}, class A {}, class B extends Map {}, Math.max`,
    `new (class Point { x = 1; #hidden = 2 })(), Object.create(null), new Number(1), new String("s"), Object(1n)`,
    `{ get a() { return 1 }, set b(v) {}, get c() { return 1 }, set c(v) {} }, new Proxy({ a: 1 }, {})`,
    `(() => { const a = { list: [] }; a.list.push(a); return a })(), (function () { return arguments })(1, 2)`,
    `new Uint8Array([1, 2]), new Float64Array(0), new ArrayBuffer(2), new BigInt64Array(1)`,
    `{ text: "a long line of text that goes on for some time, and then ends\\nand a second line that follows it" }`,
  ];
  for (const values of cases) {
    const lines = [];
    new Sandbox({ console: (_level, text) => lines.push(text) }).evaluate(`console.log(${values})`);
    // Later versions of Node put the brackets around other keys.
    const expected = format(...new Function(`return [${values}]`)())
      .replace(" Symbol(k):", " [Symbol(k)]:")
      .replace("[byteLength]", "byteLength");
    assert.equal(lines[0], expected);
  }
});

test("the console's other methods", async () => {
  const { logs } = await tryRun(
    `console.group("g"); console.info("a\\nb"); console.groupEnd(); console.count(); console.count();
     console.assert(1, "no"); console.assert(0, "%d", 3); console.dir({ a: { b: 1 } }, { depth: 0 });
     console.time("t"); console.timeEnd("t"); console.table([{ a: 1 }, { b: "x" }]);
     console.log(Promise.resolve(1), new Error("e", { cause: 2 }))`,
    { deterministic: true, filename: "a.js" },
  );
  assert.deepEqual(
    logs.map(({ text }) => text),
    [
      "g",
      "  a\n  b",
      "default: 1",
      "default: 2",
      "Assertion failed: 3",
      "{ a: [Object] }",
      "t: 0ms",
      "┌─────────┬───┬─────┐\n│ (index) │ a │ b   │\n├─────────┼───┼─────┤\n│ 0       │ 1 │     │\n│ 1       │   │ 'x' │\n└─────────┴───┴─────┘",
      "Promise { 1 } Error: e\n    at a.js:4:38 {\n  [cause]: 2\n}",
    ],
  );
});
