import assert from "node:assert/strict";
import { test } from "node:test";
import { LimitError, Sandbox } from "../../src/index.ts";
import { globalOf } from "../jit/harness.ts";

const padded = (source, length = 3000) => `${source}\n//`.padEnd(length, "-");
const templateOf = (box) => globalOf(box, "f").data.template;

function evaluated(text, options = {}, scriptOptions = {}) {
  const box = new Sandbox(options);
  box.evaluate(text, { ...scriptOptions, result: false });
  return box;
}

/** For each, the position of the first whose `f` comes from the same parse. */
function parses(boxes) {
  const templates = boxes.map(templateOf);
  return templates.map((template) => templates.indexOf(template));
}

test("a module that comes again is parsed no more, for the same fuel, and each sandbox has its own instance", async () => {
  const counter = padded("let count = 0; export const next = () => ++count; import.meta.uses ??= []");
  const boxes = Array.from({ length: 4 }, () => new Sandbox({ modules: { counter } }));
  for (const box of boxes)
    assert.equal(await box.run(`import { next } from "counter"; globalThis.f = next; next(); next()`), 2);
  assert.deepEqual(parses(boxes), [0, 1, 1, 1]);
  assert.equal(new Set(boxes.map(({ usage }) => usage.fuel)).size, 1);
});

test("another text of the same length, or the same under another name, is parsed for itself", () => {
  const text = (value) => padded(`function f() { return [${value}, new Error().stack.includes("b.js")] }`, 3100);
  const runs = [
    [1, "a.js"],
    [1, "a.js"],
    [1, "a.js"],
    [2, "a.js"],
    [2, "b.js"],
  ];
  const boxes = runs.map(([value, filename]) => evaluated(text(value), {}, { filename }));
  assert.deepEqual(parses(boxes), [0, 1, 1, 3, 4]);
  assert.deepEqual(
    boxes.map((box) => box.evaluate("f()")),
    runs.map(([value, filename]) => [value, filename === "b.js"]),
  );
});

test("each evaluation of a tagged template still gives another object", () => {
  const text = padded("(globalThis.seen ??= new Set()).add(((strings) => strings)`a`).size", 3200);
  const box = new Sandbox();
  assert.deepEqual(
    [1, 2, 3, 4].map(() => box.evaluate(text)),
    [1, 2, 3, 4],
  );
});

test("a run that must repeat always parses", () => {
  const text = padded("function f() {}", 3300);
  assert.deepEqual(parses([1, 2, 3].map(() => evaluated(text, { deterministic: true }))), [0, 1, 2]);
});

test("shared text counts against each sandbox's memory limit", () => {
  const text = padded("function f() {}", 2_000_000);
  assert.deepEqual(parses([1, 2, 3].map(() => evaluated(text))), [0, 1, 1]);
  assert.throws(() => evaluated(text, { limits: { memoryBytes: 2 ** 21 } }), LimitError);
});

test("text is dropped once its bytecode outgrows the room", () => {
  const text = `function f(a, b) { ${"[a] = b;".repeat(150_000)} }`;
  const options = { limits: { cpuMs: 60_000, memoryBytes: 2 ** 29 } };
  const boxes = [1, 2, 3].map(() => evaluated(text, options));
  boxes[2].evaluate("f(0, [])");
  assert.deepEqual(parses([...boxes, evaluated(text, options)]), [0, 1, 1, 3]);
});
