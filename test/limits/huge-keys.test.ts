// The host hashes huge text by its length alone, so each lookup among many such keys is slow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { assertSameAsNode } from "../jit/harness.ts";
import { PATIENT_MS } from "../sandbox/harness.ts";

const COUNT = 100;
const KEYS = `var keys = Array.from({ length: ${COUNT} }, (_, n) => "k".repeat(17_000) + (1000 + n));`;
const TABLE = "var table = Object.fromEntries(keys.map((key) => [key, 1]));";

function clockReadsOf(setUp, source) {
  const box = new Sandbox({ limits: { timeoutMs: PATIENT_MS }, globals: { send: () => {} } });
  const run = box.evaluate(`${KEYS} ${setUp}; () => { ${source} }`);
  const { meter } = box[ISOLATE].realm;
  let reads = 0;
  meter.onPoll = () => reads++;
  run();
  return reads;
}

test("the clock is read for each of many huge keys", () => {
  for (const source of ["({ ...table })", "Object.assign({}, table)", "send(table)", "structuredClone(table)"])
    assert.ok(clockReadsOf(TABLE, source) >= COUNT, source);
  assert.ok(clockReadsOf("var set = new Set(keys)", "send(set)") >= COUNT);
  // Each key is converted once, and then looked up in a table of the engine's own.
  const listing = "new Proxy({}, { ownKeys: () => keys })";
  assert.ok(clockReadsOf("", `Reflect.ownKeys(${listing})`) >= 2 * COUNT);
  assert.ok(clockReadsOf("", `for (const key in ${listing});`) >= 3 * COUNT);
});

test("that ends once they are garbage, and never starts for keys of different lengths", () => {
  const box = new Sandbox({ limits: { timeoutMs: PATIENT_MS } });
  const { meter } = box[ISOLATE].realm;
  box.evaluate(`var varied = {}; for (let n = 0; n < 200; n++) varied["k".repeat(17_000 + n)] = n`);
  assert.equal(meter.isWary, false);
  box.evaluate(`${KEYS} ${TABLE} 0`);
  meter.census();
  assert.equal(meter.isWary, true);
  box.evaluate("table = null");
  meter.census();
  assert.equal(meter.isWary, false);
});

test("huge keys work as any others do", () => {
  const name = "k".repeat(17_000);
  assertSameAsNode(`function f(n) {
    const base = { a: 1, ${name}: n, b: 2 }, heir = Object.create(base), before = heir.${name};
    base.${name}++;
    const seen = heir["${name}"];
    heir.${name} = -n;
    globalThis.${name} = n;
    const copy = { ...base, ${name}: ${name} + 1 }, { ${name}: taken, ...rest } = Object.assign({}, copy);
    return [before, seen, heir.${name}, taken, rest, copy.a, Object.keys(copy).map((key) => key.length), delete base.${name}];
  }
  Array.from({ length: 200 }, (_, n) => Reflect.apply(f, null, [n]))`);
});

test("a declared name has a greatest length", () => {
  const box = new Sandbox();
  for (const form of ["var NAME", "let NAME", "(NAME) => 0", "function NAME() {}", "(class { #NAME })"]) {
    box.evaluate(`{ ${form.replace("NAME", "k".repeat(15_999))} } 0`);
    const source = form.replace("NAME", "k".repeat(16_001));
    assert.throws(() => box.evaluate(source), { code: "syntax-error", message: /at most 16000 characters/ }, form);
  }
});
