// Loops over iterators whose `next` the guest wrote, which compiled code inlines.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, TIERS, watched } from "./harness.ts";

/** `next` has an effect first, so an exit inside it cannot go back to before the step. */
const SET_UP = `const log = [];
  const over = (results) => ({
    at: 0,
    [Symbol.iterator]() { return this },
    next() { const result = results[this.at++]; if (result === "throw") throw new RangeError(); return result },
    return() { log.push("closed"); return {} },
  });
  const usual = () => over([{ value: 1, done: false }, { value: 2, done: false }, { value: 3, done: true }]);`;

const SURPRISES = `[
  usual(),
  over([{ done: 0, value: "a" }, { done: "yes" }]),
  over([{}, { __proto__: { value: 4 } }, Object.assign(() => {}, { done: true })]),
  over([{ get done() { log.push("done") }, get value() { log.push("value"); return 5 } }, { done: true, get value() { log.push("read") } }]),
  over([new Proxy({}, { get: (_, key) => void log.push(key) }), { done: true }]),
  over([{ value: 1, done: false }, 7]),
  over([{ value: 1, done: false }, "throw"]),
  over([{ get value() { throw new SyntaxError() } }]),
  { [Symbol.iterator]: () => ({ next: 1 }) },
  { [Symbol.iterator]: () => ({ next: class {} }) },
  [8, 9],
  new Set([8]),
]`;

const USES = {
  "for-of": "const seen = []; for (const item of iterable) seen.push(item); return seen",
  "a loop that is left early": "for (const item of iterable) if (item !== 1) return item",
  "a pattern": "const [a, b = 6, c] = iterable; return [a, b, c]",
};

for (const [name, use] of Object.entries(USES)) {
  test(`${name} is right for every result, after it has run hot on plain ones`, () => {
    assertSameAsNode(`${SET_UP} function f(iterable) { try { ${use} } catch (error) { return error.name } }
      for (let n = 0; n < 200; n++) Reflect.apply(f, null, [usual()]);
      log.length = 0;
      const results = Array.from({ length: 30 }, () => ${SURPRISES}.map((iterable) => Reflect.apply(f, null, [iterable])));
      [results, log]`);
  });
}

test("an error has the same message and trace in every tier", () => {
  for (const result of ["7", "'throw'"]) {
    const stacks = TIERS.map((tier) =>
      watched({ tier, compiler: IMPATIENT }).box.evaluate(`${SET_UP} function f(iterable) { for (const _ of iterable); }
        for (let n = 0; n < 200; n++) Reflect.apply(f, null, [usual()]);
        try { f(over([${result}])) } catch (error) { error.stack }`),
    );
    assert.match(stacks[0], /at f /);
    assert.equal(new Set(stacks).size, 1, stacks.join("\n"));
  }
});
