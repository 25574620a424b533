import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const NESTED = `function f(rows) {
    let total = 0, last;
    for (let row = 0; row < rows; row++) for (let column = 0; column < 1000; column++) total += (last = { row, column }).row;
    return [total, last];
  }
  f(200)`;

test("a long loop that hands its frame back keeps its values and its fuel", () => {
  assertSameAsNode(NESTED);
});

test("handing a frame back is no deoptimization, and needs no new code", () => {
  const { box, take } = watched({ compiler: IMPATIENT });
  box.evaluate("let total = 0; (function () { for (let n = 0; n < 1e6; n++) total += n })()");
  assert.equal(take("compiled").length, 1);
  assert.deepEqual(
    take("exit").filter(({ reason }) => reason !== "unreached"),
    [],
  );
});

test("a loop reaches a constant typed array through a variable", () => {
  const source = `const bytes = Uint8Array.of(1, 2, 3);
    function f(count) { let sum = 0; for (let n = 0; n < count; n++) sum += bytes[n % 3]; return sum }
    for (let n = 0; n < 200; n++) Reflect.apply(f, null, [4]);
    f(7)`;
  assertSameAsNode(source);
  const { box, take } = watched({ compiler: IMPATIENT });
  box.evaluate(source);
  const { text } = take("compiled").findLast(({ name, entryPc }) => name === "f" && entryPc === null);
  const [, view] = /(k\d+)\[/.exec(text.slice(text.indexOf("for (")));
  assert.match(text.split("\n")[1], new RegExp(`^var .*\\b${view} = _${view}\\b`));
});
