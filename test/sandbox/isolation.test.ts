import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { parse } from "acorn";
import { Sandbox } from "../../src/index.ts";
import { addProperty } from "../../src/runtime/named-properties.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { assertOnlyGuestValues, TIERS, testInEveryTier } from "./harness.ts";

/** Gathers one of every kind of value that a guest can get, into `found`. */
const GATHER = `
  globalThis.found = [host, host.data(), host.later(), await host.later()];
  const keep = (...values) => found.push(...values);
  const attempt = (action) => { try { action() } catch (error) { keep(error) } };
  attempt(host.fail);
  attempt(() => host.echo(Symbol()));
  attempt(() => host.call(() => null.x));
  attempt(function recurse() { recurse() });
  attempt(function reenter() { host.call(reenter) });
  attempt(function coerce() { return String({ toString: coerce }) });
  attempt(() => JSON.parse("[".repeat(1e4)));
  attempt(() => eval("(".repeat(1e4)));
  attempt(() => console.log("%j", { toJSON: host.fail }));
  await host.failLater().catch(keep);
  await import("missing").catch(keep);
  host.call(function () { keep(this, arguments, arguments.callee.caller) });
  host.echo({ get a() { keep(this); return 1 } });
  host.echo(new Proxy({ a: 1 }, new Proxy({}, { get: (_, trap) => (...values) => (keep(values), Reflect[trap](...values)) })));
  await host.awaited({ then(resolve, reject) { keep(this, resolve, reject); resolve() } });
  await new Promise((resolve) => setTimeout(function () { resolve(keep(this)) }));
  Error.prepareStackTrace = (error, frames) => keep(frames);
  keep(new Error().stack, await import("module"));`;

/** Follows properties, getters and prototypes. Gives how much it saw, and what each `Function` that it met can see. */
const CRAWL = `
  const seen = new Set(found);
  const views = new Set();
  for (const value of seen) {
    if (Object(value) !== value || value === globalThis) continue;
    seen.add(Object.getPrototypeOf(value)).add(value.constructor);
    for (const key of Reflect.ownKeys(value)) {
      const { value: stored, get, set } = Object.getOwnPropertyDescriptor(value, key);
      seen.add(stored).add(get).add(set);
    }
    if (value.name === "Function") views.add(value("return typeof process + (this === globalThis)")());
    let root = value;
    while (Object.getPrototypeOf(root) !== null) root = Object.getPrototypeOf(root);
    if (root !== Object.prototype && root !== value) views.add("a foreign root");
  }
  return [seen.size, [...views]];`;

function isolationOptions() {
  const fail = () => new Function("null.x")();
  const host = {
    data: () => [
      new Map([[{}, new Set([/a/])]]),
      new Date(),
      Buffer.from("a"),
      new Error("e"),
      new URL("a:b"),
      class {},
    ],
    later: async () => ({ method() {} }),
    fail,
    failLater: async () => fail(),
    echo: (value) => value,
    call: (callback) => callback.call(process, { callback }),
    awaited: async (thenable) => await thenable,
  };
  return { globals: { host }, modules: { module: "export default import.meta" }, limits: { timeoutMs: Infinity } };
}

const CHILD_FLAG = "TAPPET_ODD_HOST";

/** What a broad program gives, as text. */
async function observe(tier) {
  const box = new Sandbox({ ...isolationOptions(), tier });
  await box.run(GATHER, { language: "js" });
  const values = await box.tryRun(`
    const list = [1, , 3], record = { toString: 1, constructor: 2, extra: 3, ["__proto__"]: 4 };
    let holes = 0;
    for (let i = 0; i < 3000; i++) holes += list[i % 5] === undefined;
    console.log(list, record, new Map([[1, /a/]]));
    return [holes, list[1], {}.extra, ((a, b) => b)(1), "a"[1], host.echo(record), host.echo(list), new Error("e").message]`);
  const { logs, value, error } = values;
  return JSON.stringify([
    await box.run(CRAWL),
    logs,
    value.map((each) => Object.entries(Object(each))),
    value[0],
    error,
  ]);
}

if (process.env[CHILD_FLAG] === undefined) {
  testInEveryTier("no chain from any value leads to the host", async (create) => {
    const box = create(isolationOptions());
    await box.run(GATHER, { language: "js" });
    const [count, views] = await box.run(CRAWL);
    assert.ok(count > 400);
    assert.deepEqual(views, ["undefinedtrue"]);
  });

  test("a guest's random numbers are not the host's, nor another guest's", (context) => {
    const hostRandom = context.mock.method(Math, "random");
    const draw = () => new Sandbox({ tier: "interpreter" }).evaluate("Array.from({ length: 500 }, Math.random)");
    const numbers = [...draw(), ...draw()];
    assert.equal(hostRandom.mock.callCount(), 0);
    assert.equal(new Set(numbers).size, 1000);
    assert.equal(new Set(numbers.map((number) => Math.floor(number * 10))).size, 10);
  });

  test("the heap check fails on a host object", () => {
    for (const leak of [{}, () => {}, Symbol.iterator]) {
      const box = new Sandbox();
      const { realm } = box[ISOLATE];
      addProperty(realm, realm.globalObject, "leak", leak);
      assert.throws(() => assertOnlyGuestValues(box), /the property leak/);
    }
  });

  test("emitted source is strict, has no free names, and holds no guest text", () => {
    const sources = [];
    const HostFunction = Function;
    globalThis.Function = new Proxy(HostFunction, {
      construct(target, parts) {
        const made = new target(...parts);
        sources.push(String(made));
        return made;
      },
    });
    try {
      for (const tier of ["auto", "stress"]) {
        new Sandbox({ tier, limits: { timeoutMs: Infinity } }).evaluate(
          `class MARKclass { #MARKprivate = 1; MARKmethod(MARKparameter) { return this.#MARKprivate + MARKparameter } }
           var MARKglobal = { MARKkey: "MARKstring", '"]);MARKquote//': 1 };
           function MARKfunction(n) {
             MARKlabel: for (const key in MARKglobal) switch (key) { case "MARKcase": break MARKlabel }
             MARKglobal.MARKtable = [1, 2, 3, 4, 5, 6, 7, 8];
             try { if (n % 999 === 0) MARKmissing } catch (MARKerror) { n++ }
             return new MARKclass().MARKmethod(n) + MARKglobal['"]);MARKquote//'] + \`MARKtemplate\${n}\`.length + /(?<MARKgroup>MARK)+pattern/.test("MARKMARKpattern");
           }
           for (let n = 0; n < 5000; n++) MARKfunction(n)`,
          { filename: "MARKfile.js" },
        );
      }
    } finally {
      globalThis.Function = HostFunction;
    }
    const emitted = sources.filter((source) => source.length > 100);
    assert.ok(emitted.length > 0);
    for (const source of emitted) {
      const [{ body }] = parse(source, { ecmaVersion: "latest" }).body;
      assert.equal(body.body[0].directive, "use strict");
      assert.doesNotMatch(source, /MARK/);
      assert.deepEqual(freeNamesOf(source), []);
    }
    assert.deepEqual(freeNamesOf("function f(a) { const { b } = a; l: for (;;) break l; return { c: b.d + Math } }"), [
      "Math",
    ]);
  });

  test("a host with frozen or extended prototypes gives the same results", async () => {
    const expected = (await Promise.all(TIERS.map(observe))).join("\n");
    assert.equal(new Set(expected.split("\n")).size, 1);
    for (const oddity of ["frozen", "extended"]) {
      const env = { [CHILD_FLAG]: oddity };
      assert.equal(
        execFileSync(process.execPath, [fileURLToPath(import.meta.url)], { env, encoding: "utf8" }),
        expected,
      );
    }
  });
} else {
  const { stdout } = process;
  if (process.env[CHILD_FLAG] === "frozen") {
    for (const name of [
      "Object",
      "Array",
      "Function",
      "String",
      "Map",
      "Set",
      "Promise",
      "Error",
      "TypeError",
      "RegExp",
    ]) {
      Object.freeze(globalThis[name].prototype);
    }
  } else {
    for (const key of [
      0,
      1,
      2,
      3,
      4,
      -1,
      "extra",
      "limits",
      "tier",
      "seed",
      "result",
      "data",
      "shape",
      "length",
      "cause",
    ]) {
      Object.prototype[key] = { leaked: true };
    }
  }
  stdout.write((await Promise.all(TIERS.map(observe))).join("\n"));
}

/** Names that are used and never declared, anywhere in the text. `undefined` cannot be rebound, so it is no reference. */
function freeNamesOf(source) {
  const declared = new Set(["undefined", "NaN", "Infinity", "arguments"]);
  const used = new Set();
  const visit = (node, names) => {
    if (node.type === "Identifier") names.add(node.name);
    for (const [field, child] of Object.entries(node)) {
      if (field === "label" || ((field === "key" || field === "property") && !node.computed)) continue;
      const declares = ["id", "params", "param"].includes(field) || (names === declared && field !== "right");
      for (const each of [child].flat()) if (typeof each?.type === "string") visit(each, declares ? declared : used);
    }
  };
  visit(parse(source, { ecmaVersion: "latest" }), used);
  return [...used].filter((name) => !declared.has(name));
}
