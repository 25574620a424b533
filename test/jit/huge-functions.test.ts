import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const NAMES = Array.from({ length: 100 }, (_, index) => `a${index}`);
const WIDE = `function f(o, rare) {
    var ${NAMES.map((name, index) => `${name} = o.n * ${index}`)};
    ${NAMES.map((name, index) => `o.last = ${name}; if (rare === ${index}) return [${name}, sum(${NAMES.slice(index, index + 3)})];`).join("\n")}
    return sum(${NAMES.slice(0, 30)}) + ${NAMES.join(" + ")};
  }
  function sum(...values) { return values.reduce((total, value) => total + value) }
  for (let n = 0; n < 40; n++) f({ n, last: 0 }, -1);`;

test("a function with many live values at many exits has text in proportion to its source", () => {
  const { box, take } = watched({ compiler: IMPATIENT });
  box.evaluate(WIDE);
  const { text } = take("compiled").find(({ name }) => name === "f");
  assert.ok(text.length < 2 * WIDE.length, `${text.length} characters`);
});

test("its exits rebuild the frame", () => {
  for (const rare of [0, 41, 99])
    assertSameAsNode(`${WIDE} [f({ n: 3, last: 0 }, ${rare}), f({ last: 0, n: 0.5 }, -1)]`);
});

const CASES = Array.from(
  { length: 250 },
  (
    _,
    index,
  ) => `case ${index}: try { a = (a + o.n * ${index}) | 0; o.last = check(a, ${index}) } catch (at) { b += at; continue }
    if (a & 1) b ^= a; else if (o.stop === ${index}) return [a, b]; ${index % 7 === 0 ? "" : "break;"}`,
);
const MACHINE = `function check(a, at) { if (a % 5 === 0) throw at; return a }
  function f(o) {
    var a = 1, b = 0.5;
    for (var step = 0; step < 500; step++) { switch (step % 250) { ${CASES.join("\n")} } b++ }
    return [a, b, o.last];
  }
  for (let n = 0; n < 30; n++) f({ n, last: 0, stop: -1 });`;

test("a function too large for the host to optimize is cut into parts, unless that is turned off", () => {
  const lengthsWithout = (disabledPasses) => {
    const { box, take } = watched({ compiler: { ...IMPATIENT, disabledPasses } });
    box.evaluate(MACHINE);
    const { text, origins } = take("compiled").findLast(({ name }) => name === "f");
    assert.equal(origins.length, text.split("\n").length);
    return text.split(/^function /m).map(({ length }) => length);
  };
  assert.ok(Math.max(...lengthsWithout([])) < 30_000);
  assert.ok(Math.max(...lengthsWithout(["splitting"])) > 80_000);
});

test("its parts return, throw, jump and exit as the whole would", () => {
  assertSameAsNode(
    `${MACHINE} [-1, 3, 120, 249].flatMap((stop) => [f({ n: 7, last: 0, stop }), f({ stop, n: 0.5, last: 0 })])`,
  );
});

test("a function with more constants than one host function can take stays in the interpreter", () => {
  const { box, take } = watched({ tier: "stress", compiler: { verify: false } });
  const steps = Array.from({ length: 7000 }, (_, n) => `o.n += o.text === "${n}";`);
  assert.equal(box.evaluate(`function f(o) { ${steps.join("")} return o.n } f({ n: 5, text: "99" })`), 6);
  assert.deepEqual(
    take("refused").map(({ name, reason }) => [name, reason]),
    [["f", "its code is too large"]],
  );
});

function refusalsOf(statements, options) {
  const names = Array.from({ length: 5000 }, (_, n) => `x${n}`);
  const { box, take } = watched(options);
  const source = `function f(o) { var ${names.map((name) => `${name} = o.n`)}; ${statements} return ${names.join("+")} }
    let sum = 0; for (let n = 0; n < 60; n++) sum += f({ n: 1, list: [0] }); sum`;
  assert.equal(box.evaluate(source), 300_000);
  return take("refused").map(({ reason }) => reason);
}

test("a function whose exits would each hold thousands of values stays in the interpreter", () => {
  const guardedStores = "o.list[0] = (o.list[0] + 1) | 0;".repeat(60);
  assert.deepEqual(refusalsOf(guardedStores, { compiler: IMPATIENT }), ["its graph is too large"]);
});

test("so does one with thousands of values live across thousands of calls", () => {
  assert.deepEqual(refusalsOf("", { tier: "stress", compiler: { seed: 1 } }), ["too many values are live in it"]);
});

test("a huge run of straight-line code is cut into parts too", () => {
  const steps = Array.from(
    { length: 1500 },
    (_, n) => `a = (a ^ list[${n % 7}]) * 31 + b | 0; b = b + (a >>> ${n % 13}) | 0;`,
  );
  const source = `function f(list) { var a = 1, b = 2; ${steps.join("\n")} try { return [a, b, list.at(0)] } catch { return a } }
    for (let n = 0; n < 40; n++) f([n, 1, 2, 3, 4, 5, 6]);`;
  const { box, take } = watched({ compiler: IMPATIENT });
  box.evaluate(source);
  const { text } = take("compiled").findLast(({ name }) => name === "f");
  assert.ok(text.length > 60_000);
  assert.ok(Math.max(...text.split(/^function /m).map(({ length }) => length)) < 30_000);
  assertSameAsNode(`${source} [f([9, 8, 7, 6, 5, 4, 3]), f([1, 2, 3, 4, 5, "6", 7]), f([1])]`);
});
