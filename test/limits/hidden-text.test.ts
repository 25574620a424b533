// Text that the guest has let go of must not stay in the host's heap, nor count against the guest.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { IMPATIENT } from "../jit/harness.ts";
import { heapUsed, MIB, PATIENT_MS } from "../sandbox/harness.ts";

const ROUNDS = 240;
/** Over all rounds, six times the limit. */
const BULK = "b".repeat(100_000);
/** About the longest that is cached. Three take as much as `BULK`. */
const LONG_NAME = "ā".repeat(15_900);
const ROOM_FOR_A_TREE = { memoryBytes: 8 * MIB };

function assertNothingStays(round) {
  const box = new Sandbox({ limits: { memoryBytes: 4 * MIB, timeoutMs: PATIENT_MS }, compiler: IMPATIENT });
  box.evaluate(
    `var kept = [], record = { a: 1 }, family = Array.from({ length: 9 }, (_, n) => ({ a: 1, ["k" + n]: 2 }))`,
  );
  round(box, ROUNDS);
  const before = heapUsed();
  for (let index = 0; index < ROUNDS; index++) round(box, index);
  const growth = heapUsed() - before;
  assert.ok(growth < 8 * MIB, `${growth} bytes`);
  box.dispose();
}

/** `NAME` is a name of its own in each round. */
const KEPT_TOKENS = {
  "a function's name": "(function NAME() {}).name",
  "a string": "'NAME'",
  "a string that is most of a function": "[() => 'NAME'][0]()",
  "a key": "({ NAME: 1 })",
  "a template": "((strings) => strings.raw[0])`NAME`",
  "a pattern": "/NAME/",
};

for (const [what, expression] of Object.entries(KEPT_TOKENS)) {
  test(`${what} does not keep its source alive`, () => {
    assertNothingStays((box, index) => {
      const source = `kept.push(${expression.replace("NAME", "n".repeat(70) + index)}); //${BULK}`;
      if (index % 2 === 0) box.evaluate(source);
      else box.evaluate(`${source}\nnull as unknown`, { language: "ts", limits: ROOM_FOR_A_TREE });
    });
  });
}

/** `bulk` is a long string of its own in each round. */
const KEPT_PARTS = {
  "an error's message": "try { null[bulk] } catch (error) { kept.push(Symbol(error.message)) }",
  "a long string that ends in a message":
    "try { BigInt(bulk) } catch (error) { kept.push('a'.repeat(300) + error.message) }",
  "a padding": "kept.push(''.padStart(40, bulk), ''.padEnd(400, bulk))",
  "a host function's result": "kept.push(head(bulk, 40), head(bulk, 400))",
};

for (const [what, statement] of Object.entries(KEPT_PARTS)) {
  test(`${what} does not keep alive the text that it was cut from`, () => {
    assertNothingStays((box, index) => {
      box.set("head", (text, length) => text.slice(0, length));
      box.evaluate(`{ const bulk = "k${index}".padEnd(${BULK.length}, "b"); ${statement} } 0`);
    });
  });
}

const LOOKUPS = {
  "a read": "record.NAME",
  "an addition": "for (let n = 0; n < 3; n++) ({ a: 1 }).NAME = n",
  "an assigned copy": "for (let n = 0; n < 3; n++) Object.assign({ a: 1 }, { NAME: n })",
  "a global": "NAME = 1; NAME = 2; delete globalThis.NAME",
  "a read that a family lacks": "{ const read = (o) => o.NAME; for (let n = 0; n < 300; n++) read(family[n % 9]) }",
  "a read by a symbol": "{ const key = Symbol('NAME'); for (let n = 0; n < 300; n++) record[key] }",
};

for (const [what, source] of Object.entries(LOOKUPS)) {
  test(`caches let go of the key of ${what}`, () => {
    assertNothingStays((box, index) => {
      for (let part = 0; part < 3; part++)
        box.evaluate(`${source.replaceAll("NAME", `k${3 * index + part}${LONG_NAME}`)}; 0`);
    });
  });
}

test("the logs do not keep alive the text that they show a part of", async () => {
  const box = new Sandbox({ limits: { memoryBytes: 4 * MIB, timeoutMs: PATIENT_MS } });
  const before = heapUsed();
  const { logs } = await box.tryRun(`for (let n = 0; n < ${ROUNDS}; n++)
    console.log(...Object.values({ [("k" + n).padEnd(${BULK.length}, "b")]() {} }))`);
  const growth = heapUsed() - before;
  assert.equal(logs.length, ROUNDS);
  assert.ok(growth < 8 * MIB, `${growth} bytes`);
});
