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
