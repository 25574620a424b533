import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { runInNewContext } from "node:vm";
import { run, Sandbox } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { MIB, sleep, testInEveryTier } from "./harness.ts";

const VALUES = [
  `[1, 2.5, NaN, -0, "a", "long".repeat(100), null, undefined, 2n ** 300n, [[]], { 1: "one", b: {} }]`,
  `[new Map([[1, { a: 1 }], ["k", [2]]]), new Set([1, "a"]), new Date(86400000), /a+\\/b/giu]`,
  `[new Float64Array([1.5]), new Uint8Array(3), new BigInt64Array([5n]), new ArrayBuffer(2), new DataView(new ArrayBuffer(1))]`,
  `[[1, , 3, ,], Object.assign([1], { index: 0 }), Object.assign(new Array(4e9), { 7: 1 }), [0.5, 1.5]]`,
  `[Object(1), Object("s"), Object(true), new URL("https://example.com/a?b=1"), JSON.parse('{"__proto__": {"a": 1}}')]`,
];

testInEveryTier("a returned value is deep-equal to the host's own, and prints like it", (create) => {
  const box = create();
  const echo = box.evaluate("(value) => value");
  for (const source of VALUES) {
    const own = new Function(`return ${source}`)();
    for (const copy of [box.evaluate(source), echo(own)]) {
      assert.equal(inspect(copy, { depth: 9 }), inspect(own, { depth: 9 }));
      if (!source.includes("4e9")) assert.deepEqual(copy, own);
    }
  }
});

test("cycles and shared parts are kept, both ways", () => {
  const echo = new Sandbox().evaluate("(...values) => values");
  const parts = Array.from({ length: 20 }, () => ({}));
  const root = { parts, again: [...parts], map: new Map(), bytes: new ArrayBuffer(8) };
  root.self = root.map.set(root, root);
  root.views = [new Uint8Array(root.bytes), new Uint16Array(root.bytes, 2, 1)];
  const [copy, second] = echo(root, root);
  assert.ok(copy !== root && copy === second && copy.self.get(copy) === copy);
  assert.ok(copy.parts.every((part, index) => part === copy.again[index]));
  assert.ok(copy.views.every((view) => view.buffer === copy.bytes));
});

test("records that cross one after another keep their own keys and values", () => {
  const box = new Sandbox();
  const entries = box.evaluate("(record) => Object.entries(record)");
  const reentering = {
    get a() {
      entries({ other: 1 });
      return "outer";
    },
    b: 2,
  };
  const records = [{ a: 1, b: 2 }, { a: 1, b: "text" }, { a: 1, c: 3 }, { 0: 0, a: 1 }, { b: 2, a: 1 }, reentering];
  for (const record of [...records, ...records]) {
    box.evaluate(`Object.defineProperty({}, "a", { value: 0 })`);
    assert.deepEqual([entries(record), entries(record)], [Object.entries(record), Object.entries(record)]);
  }
});

test("only own enumerable data crosses, and only a view's own bytes", () => {
  const box = new Sandbox();
  class Point {
    x = 1;
    norm() {}
  }
  const hidden = Object.defineProperty({ [Symbol("s")]: 1, shown: new Point() }, "secret", { value: 1 });
  assert.deepEqual(box.evaluate("(o) => [Reflect.ownKeys(o), o.shown, 'norm' in o.shown]")(hidden), [
    ["shown"],
    { x: 1 },
    false,
  ]);
  assert.equal(box.evaluate("(bytes) => bytes.buffer.byteLength")(Buffer.from("abc")), 3);
  assert.deepEqual(box.evaluate("new (class { a = 1; get b() { return 2 } })()"), { a: 1 });
  assert.deepEqual(box.evaluate("[new Proxy({ a: 1 }, { get: () => 2 }), new Proxy([1], {})]"), [{ a: 2 }, [1]]);
  const foreign = runInNewContext("({ list: [new Map([[1, new Date(5)]]), new TypeError('t')] })");
  assert.deepEqual(box.evaluate("({ list }) => [list[0].get(1).getTime(), list[1] instanceof TypeError]")(foreign), [
    5,
    true,
  ]);
  assert.throws(() => new Sandbox({ globals: { point: new Point() } }), {
    name: "TypeError",
    message: /globals\.point is an instance of Point.*norm: point\.norm\.bind\(point\)/,
  });
});

test("the host's console may be a global, and an AggregateError keeps its parts", async () => {
  assert.equal(await run("console.log", { globals: { console } }), console.log);
  const { value } = await run("Promise.any([Promise.reject(1)])").catch((error) => error);
  assert.ok(value instanceof AggregateError);
  assert.deepEqual(value.errors, [1]);
});

test("what cannot cross is named by its path", async () => {
  const box = new Sandbox({ globals: { take() {}, give: () => ({ "a b": [new WeakMap()] }) } });
  const refused = (message) => ({ name: "TypeError", code: "cannot-cross", message });
  assert.throws(
    () => box.evaluate("({ rows: [0, 0, 0, { key: Symbol() }] })"),
    refused(/^result\.rows\[3\]\.key is a symbol/),
  );
  assert.throws(() => box.evaluate("new Uint8Array(new SharedArrayBuffer(1))"), refused(/SharedArrayBuffer/));
  assert.throws(
    () => box.evaluate("() => {}")(1, { a: new Int8Array(new SharedArrayBuffer(1)) }),
    refused(/^arguments\[1\]\.a /),
  );
  assert.throws(() => new Sandbox({ globals: { a: { b: Symbol() } } }), refused(/^globals\.a\.b /));
  assert.throws(() => box.evaluate("take([(function* () {})()])"), {
    guestName: "TypeError",
    message: /^arguments\[0\]\[0\] is a Generator/,
  });
  assert.throws(() => box.evaluate("give()"), {
    guestName: "TypeError",
    message: /^result\["a b"\]\[0\] is a WeakMap/,
  });
  assert.throws(
    () => box.evaluate("(function make() { return { get next() { return make() } } })()"),
    refused(/10000 deep/),
  );
  assert.ok(box.evaluate("let list = null; for (let i = 0; i < 10_000; i++) list = { list }; list").list);
  const shy = "let asked = 0; ({ get then() { return asked++ < 1 ? undefined : () => {} } })";
  await assert.rejects(run(shy), refused(/result\.then/));
});

testInEveryTier("a function has one wrapper, and keeps its identity and its this", (create) => {
  function name() {
    return this?.label;
  }
  const counter = {
    count: 0,
    add(n) {
      this.count += n;
      return this.count;
    },
  };
  const box = create({
    globals: { echo: (value) => value, counter, a: { label: "a", name }, b: { label: "b", name } },
  });
  const guest = box.evaluate("globalThis.f = function sum(a, b) { return a + b }");
  assert.deepEqual([guest.name, guest.length, guest(1, 2)], ["sum", 2, 3]);
  assert.equal(box.get("f"), guest);
  assert.equal(box.evaluate("echo(f) === f && a.name === b.name"), true);
  assert.equal(box.evaluate("a.name"), name);
  assert.deepEqual(
    box.evaluate("const { add } = counter; [counter.add(1), add(2), counter.add.call(a, 3)]"),
    [1, 3, 6],
  );
  assert.deepEqual(box.evaluate("[a.name(), b.name(), a.name.call(counter)]"), ["a", "b", undefined]);
  const plugin = box.evaluate("({ n: 0, next() { return ++this.n }, self() { 'use strict'; return this } })");
  assert.deepEqual([plugin.next(), plugin.next(), plugin.self.call({ secret: 1 })], [1, 2, undefined]);
});

testInEveryTier("a host function that throws or rejects can be caught, and shows no stack", async (create) => {
  class QuotaError extends Error {
    name = "QuotaError";
    code = "E_QUOTA";
    secret = "token";
  }
  const fail = () => {
    throw new QuotaError("over", { cause: new TypeError("inner", { cause: { id: 1 } }) });
  };
  const box = create({ globals: { fail, failLater: async () => fail(), failOddly: () => Promise.reject(Symbol()) } });
  const describe =
    "[e instanceof Error, e.name, e.message, e.code, e.cause instanceof TypeError, e.cause.cause, e.secret]";
  const expected = [true, "QuotaError", "over", "E_QUOTA", true, { id: 1 }, undefined];
  assert.deepEqual(box.evaluate(`try { fail() } catch (e) { globalThis.kept = e; ${describe} }`), expected);
  assert.deepEqual(await box.run(`try { await failLater() } catch (e) { return ${describe} }`), expected);
  assert.doesNotMatch(box.evaluate("kept.stack + kept.cause.stack"), /test|node:|file:/);
  assert.equal(await box.run("failOddly().catch((e) => e.name)"), "TypeError");
  await assert.rejects(box.run("await failLater()"), { guestName: "QuotaError", message: "over" });
});

test("an exception keeps its identity through a host function, and a host getter's is the host's", () => {
  const box = new Sandbox({ globals: { call: (callback) => callback() } });
  assert.equal(
    box.evaluate("const mine = new Error(); try { call(() => { throw mine }) } catch (e) { e === mine }"),
    true,
  );
  const fault = new Error("getter");
  const trap = {
    get a() {
      throw fault;
    },
  };
  assert.throws(
    () => box.set("trap", trap),
    (error) => error === fault,
  );
  assert.equal(box.evaluate("1"), 1);
});

testInEveryTier("promises cross at any depth, both ways", async (create) => {
  const box = create({
    globals: { ready: sleep(2, "r"), nested: () => ({ later: sleep(1, [5]) }), wait: async ({ p }) => (await p) + 1 },
  });
  assert.deepEqual(await box.run("[await ready, await nested().later, await wait({ p: Promise.resolve(1) })]"), [
    "r",
    [5],
    2,
  ]);
  const { soon, never } = box.evaluate(
    "({ soon: new Promise((r) => globalThis.go = r), never: Promise.reject(new Error('no')) })",
  );
  box.evaluate("go({ done: true })");
  assert.deepEqual(await soon, { done: true });
  await sleep(1);
  await assert.rejects(never, { name: "GuestError", message: "no" });
  assert.equal(await box.evaluate("async (n) => (await nested().later)[0] * n")(2), 10);
});

testInEveryTier("100,000 records from a host function all arrive, at a cost in proportion", async (create) => {
  const fuelFor = async (count) => {
    const records = Array.from({ length: count }, (_, id) => ({ id, name: `n${id}` }));
    const { value, usage } = await create({
      limits: { timeoutMs: Infinity },
      globals: { load: async () => records },
    }).tryRun("load().then((rows) => [rows.length, rows.at(-1)])");
    assert.deepEqual(value, [count, records.at(-1)]);
    return usage.fuel;
  };
  assert.ok((await fuelFor(100_000)) <= 10 * (await fuelFor(10_000)));
});

test("what the host passes in, or holds on to, counts as memory", () => {
  const limits = { memoryBytes: 2 * MIB };
  assert.throws(() => new Sandbox({ limits, globals: { big: new Uint8Array(3 * MIB) } }), { limit: "memory" });
  const kept = [];
  const box = new Sandbox({ limits, globals: { keep: (callback) => void kept.push(callback) } });
  assert.throws(
    () => box.evaluate("for (let i = 0; ; i++) { const big = new Array(1e4).fill(i); keep(() => big[0]) }"),
    { limit: "memory" },
  );
  assert.ok(kept.length < 40);
});

test("a host function comes back whole after a census has dropped its wrapper", () => {
  const helper = () => 1;
  const box = new Sandbox({ globals: { give: () => helper, kept: Math.abs, again: () => Math.abs } });
  box.evaluate("give().hidden = new Array(1e4).fill(0); 0");
  box.evaluate("give(); 0");
  box[ISOLATE].realm.meter.census();
  assert.deepEqual(box.evaluate("[give()(), again() === kept]"), [1, true]);
});
