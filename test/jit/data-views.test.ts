import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const KINDS = ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"];

function hot(kind) {
  return `const buffer = new ArrayBuffer(24), bytes = new Uint8Array(buffer), view = new DataView(buffer, 4, 16);
    function f(view, at, value, isLittle) {
      const before = bytes[4];
      view.set${kind}(at, value, isLittle);
      return [before, bytes[4], view.get${kind}(at), view.get${kind}(at, true)];
    }
    const attempt = (...values) => { try { return f(...values) } catch (error) { return error.name } };
    for (let n = 0; n < 200; n++) f(view, n & 7, n * -1e7 + 0.5, n & 1);`;
}

test("compiled reads and writes agree with the typed arrays on the same buffer, up to the view's ends", () => {
  const cases =
    "[0, 3e9, true], [0, -2.5], [8, 1], [9, 1], [12, 1], [13, 1], [14, 1], [15, 1], [16, 1], [-1, 1], [0.5, '7']";
  for (const kind of KINDS) assertSameAsNode(`${hot(kind)} [${cases}].map((values) => attempt(view, ...values))`);
});

test("they see a buffer that has been detached, or has shrunk", () => {
  for (const [change, result] of [
    ["buffer.transfer(); attempt(view, 0, 1)", "TypeError"],
    [
      "const other = new ArrayBuffer(8, { maxByteLength: 8 }), v = new DataView(other); other.resize(2); attempt(v, 0, 1)",
      "RangeError",
    ],
  ]) {
    const { box, take } = watched({ compiler: IMPATIENT });
    assert.equal(box.evaluate(hot("Int32") + change), result);
    assert.equal(take("exit").at(-1).reason, "out-of-bounds");
  }
});
