// A guest that keeps all that it makes must not teach the host to make later objects in its old space.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { Sandbox } from "../../src/index.ts";
import { globalOf } from "../jit/harness.ts";

setFlagsFromString("--allow-natives-syntax");
const isYoung = new Function("object", "return %InYoungGeneration(object)");

/** What a guest makes, and the host objects that stand for it. */
const KINDS = [
  ["({ i })", (cell) => [cell]],
  ["[null, i]", (cell) => [cell, cell.elements]],
  ["() => i", (cell) => [cell, cell.elements]],
  ["new Proxy(Math, Math)", (cell) => [cell.elements]],
  ["Math.max.bind(null)", (cell) => [cell.elements]],
  ["Promise.withResolvers().resolve", (cell) => [cell.elements]],
  ["/a/g", (cell) => [cell.spill]],
  ["/a/.exec('a')", (cell) => [cell.spill]],
  ["Object.entries({ i })[0]", (cell) => [cell.elements]],
  ["new Map([[i, i]]).entries().next().value", (cell) => [cell.elements]],
  ["(function () { return arguments })(i)", (cell) => [cell.spill]],
  ["(function (first) { return arguments })(i)", (cell) => [cell.data]],
  ["{ const row = []; row.push(i + 0.5); return row }", (cell) => [cell.elements]],
  ["[i].values()", (cell) => [cell.data]],
  ["new Set().values()", (cell) => [cell.data]],
  ["new Uint8Array(4)", (cell) => [cell.data]],
  ["new DataView(new ArrayBuffer(4))", (cell) => [cell.data]],
  ["[i].values().drop(1)", (cell) => [cell.data]],
  ["'a'[Symbol.iterator]()", (cell) => [cell.data]],
  ["'a'.matchAll(/a/g)", (cell) => [cell.data]],
  ["new Set([1])", (cell) => [cell.data.direct]],
  ["new WeakSet([Math])", (cell) => [cell.data.parts]],
  ["new Error()", (cell) => [cell.data.positions, cell.data.positions.at(-1)]],
];

test("objects stay young after many like them have been kept", () => {
  // The host judges its allocation sites only once its young space has grown to the full size.
  new Sandbox().evaluate("var kept = Array.from({ length: 1e6 }, () => ({})); 0");
  const old = KINDS.filter(([expression, partsOf]) => {
    const box = new Sandbox({ limits: { timeoutMs: 60_000, memoryBytes: 2 ** 30 } });
    box.evaluate(
      `var last, kept = [], make = (i) => ${expression}; for (var i = 0; i < 2e5; i++) kept.push(make(i)); 0`,
    );
    const makesYoung = () => {
      box.evaluate("for (var i = 0; i < 1e4; i++) last = make(i); 0");
      return partsOf(globalOf(box, "last")).every(isYoung);
    };
    // A full collection makes everything old, and may come just before one look.
    return !makesYoung() && !makesYoung();
  });
  assert.deepEqual(
    old.map(([expression]) => expression),
    [],
  );
});
