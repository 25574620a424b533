// Source in which one instruction, or one token, stands for a great deal of work.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { lineText, locate } from "../../src/runtime/source-lines.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { assertSameAsNode } from "../jit/harness.ts";
import { PATIENT_MS } from "../sandbox/harness.ts";

const listOf = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const names = (count) => listOf(count, (index) => `a${index}`).join();

/** The clock reads and the fuel of the second call of a function with this body. */
function costOf(body) {
  const box = new Sandbox({ tier: "interpreter", limits: { timeoutMs: PATIENT_MS } });
  const run = box.evaluate(`(x) => { ${body} }`);
  run();
  const { meter } = box[ISOLATE].realm;
  const before = meter.fuelUsed;
  let reads = 0;
  meter.onPoll = () => reads++;
  run();
  return { reads, fuel: meter.fuelUsed - before };
}

test("fuel grows with the width of an instruction, a frame or a scope", () => {
  const bodies = {
    call: (count) => `Object(${listOf(count, () => "x")})`,
    switch: (count) => `switch (x) { ${listOf(count, (index) => `case ${index}:`).join("")} }`,
    literal: (count) => `x = [${listOf(count, () => 1)}]`,
    frame: (count) => `if (x) var ${names(count)}`,
    scope: (count) => `var ${names(count)}; if (x) return () => [${names(count)}]`,
  };
  for (const [name, bodyOf] of Object.entries(bodies))
    assert.ok(costOf(bodyOf(20_000)).fuel > costOf(bodyOf(20)).fuel + 100, name);
});

test("long straight code reads the clock as it goes", () => {
  assert.ok(costOf("x = {};".repeat(100_000)).reads > costOf("x = {}").reads + 10);
});

test("a switch finds integers of either sign, and takes nothing else for one", () => {
  const cases = [0, 1, -1, 7, 2 ** 30, -(2 ** 31), 2 ** 31 - 1, 7];
  const arms = cases.map((key, index) => `case ${key}: return ${index};`).join("");
  const values = `[${cases}, -0, 0.5, 2 ** 31, 2 ** 32 + 7, NaN, "7", 7n, null]`;
  for (const more of ["", listOf(12, (index) => `case "k${index}":`).join("")])
    assertSameAsNode(`function f(x) { switch (x) { ${arms} ${more} } return -1; }
      Array.from({ length: 30 }, () => ${values}.map(f))`);
});

test("a function may have more constants than are shared", () => {
  const terms = listOf(5000, (index) => `sum += ${index + 0.5} + "k${index}".length + ${index + 0.5};`);
  assert.equal(new Sandbox().evaluate(`let sum = 0; ${terms.join("")} sum`), 5000 * 5000 + 23_890);
});

test("a long token has the same value however its pieces fall", () => {
  for (const [language, start] of [
    ["js", ""],
    ["ts", "let a: 1;"],
  ]) {
    const run = (source) => new Sandbox().evaluate(start + source, { language });
    assert.equal(run(`"${"\\u0101b\\n".repeat(3000)}"`), "āb\n".repeat(3000));
    assert.equal(run(`0.${"0_".repeat(5000)}25e5001`), 2.5);
    for (const lead of ["", "a"]) {
      const parts = run(`((parts) => [parts[0], parts.raw[0]])\`${lead}${"\r\n".repeat(5000)}\\t\r\``);
      assert.deepEqual(parts, [`${lead}${"\n".repeat(5000)}\t\n`, `${lead}${"\n".repeat(5000)}\\t\n`]);
    }
  }
});

test("every offset has its line and column, whatever ends the lines", () => {
  const breaks = ["\n", "\r\n", "\u2028", "\r", "\u2029"];
  const lines = listOf(120, (index) => "x".repeat(index % 3 === 0 ? 0 : index % 70));
  const source = { text: lines.map((line, index) => line + breaks[index % 5]).join("") };
  let offset = 0;
  for (const [index, line] of lines.entries()) {
    assert.equal(lineText(source, index + 1), line);
    for (let column = 1; column <= line.length + breaks[index % 5].length; column++)
      assert.deepEqual(locate(source, offset++), { line: index + 1, column });
  }
  assert.deepEqual(locate(source, offset), { line: 121, column: 1 });
  assert.deepEqual(
    [0, 121, 122].map((line) => lineText(source, line)),
    [undefined, "", undefined],
  );
});
