// The limits, in code that is already hot when it runs away.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { heapUsed, thrownBy } from "../sandbox/harness.ts";
import { IMPATIENT, TIERS, watched } from "./harness.ts";

const MIB = 2 ** 20;

/** `subject(n)` has run often with a small `n`. */
function heated(tier, definition, limits = {}) {
  const { box, names } = watched({ tier, limits, compiler: IMPATIENT });
  box.evaluate(`${definition}; for (let n = 0; n < 200; n++) Reflect.apply(subject, null, [3])`);
  assert.equal(names("compiled").includes("subject"), tier !== "interpreter");
  return box;
}

const ENDLESS_LOOPS = [
  "function subject(n) { for (let i = 0; i < n; i++) Array(2500); return n }",
  "function subject(n) { let bits = 0; for (let i = 0; i < n; i++) bits ^= i; return n }",
  "const step = (i) => i + 1; function subject(n) { for (let i = 0; i < n; ) i = step(i); return n }",
  "function subject(n) { for (let i = 0; i < n; i++) try { while (i < n) i++ } catch {} finally { continue } return n }",
  "function* upTo(n) { for (let i = 0; i < n; i++) yield i } function subject(n) { for (const i of upTo(n)); return n }",
  "function tree(d) { return d && tree(d - 1) + tree(d - 1) } function subject(n) { return tree(Math.min(n, 99)) + n }",
];

const HOARDS = [
  "function subject(n) { const all = []; for (let i = 0; i < n && i < 2000; i++) all.push(Array(5000)); return all.length }",
  "function subject(n) { let list = null; for (let i = 0; i < n; i++) list = { list }; return Object.isFrozen(list) || n }",
  "function subject(n) { const all = []; for (let i = 0; i < n; i++) all.push(i + 0.5); return all.length }",
  "function subject(n) { let f = null; for (let i = 0; i < n; i++) { const g = f; f = () => g } return Object.isFrozen(f) || n }",
  "function subject(n) { let text = ''; for (let i = 0; i < n; i++) text += 'x'; return text.length }",
  `function link(list) { return [list, new Array(9)] }
   function subject(n) { let list = null; for (let i = 0; i < n; i++) list = link(list); return Object.isFrozen(list) || n }`,
];

for (const tier of TIERS) {
  test(`an endless hot loop runs out of time, and of fuel (${tier})`, () => {
    for (const definition of ENDLESS_LOOPS) {
      const box = heated(tier, definition);
      assert.throws(
        () => box.evaluate("subject(Infinity)", { limits: { timeoutMs: 20 } }),
        { name: "LimitError", limit: "time" },
        definition,
      );
      assert.throws(() => box.evaluate("subject(Infinity)", { limits: { fuel: 2e5 } }), { limit: "fuel" }, definition);
      assert.equal(box.evaluate("subject(4)"), 4);
    }
  });

  test(`what only a hot function's locals hold counts as memory (${tier})`, () => {
    for (const definition of HOARDS) {
      const box = heated(tier, definition, { memoryBytes: MIB });
      assert.throws(() => box.evaluate("subject(1e7)"), { name: "LimitError", limit: "memory" }, definition);
      assert.equal(box.evaluate("subject(4)"), 4);
    }
  });

  test(`each frame's locals count until they are dead (${tier})`, () => {
    const hold =
      "function subject(n) { const big = new ArrayBuffer(n * 1e3); return n && subject(n - 1) + big.byteLength }";
    assert.throws(() => heated(tier, hold, { memoryBytes: 2 * MIB }).evaluate("subject(100)"), { limit: "memory" });
    const drop =
      "function subject(n) { let sum = 0; for (let i = 0; i < n; i++) sum += new ArrayBuffer(5e4).byteLength; return sum }";
    assert.equal(heated(tier, drop, { memoryBytes: 2 * MIB }).evaluate("subject(100)"), 5e6);
  });
}

const RECURSIONS = [
  "function subject(n) { depth++; return n && subject(n - 1) + 1 }",
  "const a = (n) => b(n), b = (n) => subject(n - 1); function subject(n) { depth++; return n && a(n) + 1 }",
  "const leaf = () => depth++; function subject(n) { leaf(); return n && subject.call(null, n - 1) + 1 }",
  "class Link { constructor(n) { this.n = subject(n - 1) } } function subject(n) { depth++; return n && new Link(n).n + 1 }",
  "function subject(n) { depth++; return n && [n - 1].map(subject)[0] + 1 }",
  "const o = { get n() { return subject(this.m) } }; function subject(n) { depth++; o.m = n - 1; return n && o.n + 1 }",
  "function* g(n) { yield subject(n - 1) } function subject(n) { depth++; return n && g(n).next().value + 1 }",
];

/** While its innermost record is made, the fields of all the others wait on the host's stack. */
const NESTED_RECORDS = `${`{ ${[..."abcdefghijklmnopqrs"].map((key) => `${key}: n`)}, z: `.repeat(24)}n${" }".repeat(24)}`;
RECURSIONS.push(`function subject(n) { depth++; globalThis.last = ${NESTED_RECORDS}; return n && subject(n - 1) + 1 }`);

for (const definition of RECURSIONS) {
  test(`endless recursion ends at one depth, with one trace, in every tier: ${definition.slice(0, 130)}`, () => {
    const outcomes = TIERS.map((tier) => {
      const box = heated(tier, `var depth = 0; ${definition}`);
      return [40, 301, 10_000].map((stackDepth) => {
        const error = thrownBy(() => box.evaluate("depth = 0; subject(Infinity)", { limits: { stackDepth } }));
        assert.match(error.message, /Maximum call stack size exceeded/);
        assert.equal(error.guestName, "RangeError");
        const depth = box.evaluate("depth");
        assert.equal(box.evaluate("subject(4)"), 4);
        return [depth, error.guestStack];
      });
    });
    assert.deepEqual(outcomes[1], outcomes[0]);
    assert.deepEqual(outcomes[2], outcomes[0]);
  });
}

test("a stack trace shows inlined frames as the interpreter shows its own", () => {
  const definition = `
    class Box { constructor(n) { this.size = measure(n) } }
    const measure = (n) => n.length;
    const holder = { get box() { return new Box(this.n) }, n: 0 };
    function subject(n) { holder.n = n; return holder.box.size }`;
  const traces = TIERS.map((tier) => thrownBy(() => heated(tier, definition).evaluate("subject(null)")).guestStack);
  assert.deepEqual(traces[0].match(/(?<=at ).*(?= \()/g), ["measure", "new Box", "get box", "subject"]);
  assert.deepEqual(traces, [traces[0], traces[0], traces[0]]);
});

const PINS = {
  "a dead variable":
    "function subject(n, size = 1) { const { length } = make(size); return n ? subject(n - 1, size) + length : probe(size) }",
  "a dead root":
    "function subject(n, size = 1) { const big = make(size); probe(1); const { length } = big; return n ? subject(n - 1, size) + length : probe(size) }",
  "an argument": "function subject(n, size = 1, big) { return n ? subject(n - 1, size, make(size)) : probe(size) }",
};

for (const [where, definition] of Object.entries(PINS)) {
  test(`deep compiled frames do not keep garbage in the host's heap through ${where}`, () => {
    const { box, names } = watched({ limits: { memoryBytes: 4 * MIB }, compiler: IMPATIENT, globals: { heapUsed } });
    box.evaluate(`var make = Array.bind(null), probe = (size) => size > 1 ? (globalThis.deepest = heapUsed()) : 0;
      ${definition}; for (let n = 0; n < 200; n++) Reflect.apply(subject, null, [3])`);
    assert.ok(names("compiled").includes("subject"));
    const before = heapUsed();
    // 100 frames make 100 MB. To count some of it and stop is as good as to let it go.
    let growth = 0;
    try {
      growth = box.evaluate("subject(100, 125e3); deepest") - before;
    } catch (error) {
      assert.equal(error.limit, "memory");
    }
    assert.ok(growth < 20 * MIB, `${growth} bytes`);
  });
}

test("the call points of discarded code are used again after a census, and those of running code stay", () => {
  const { box } = watched({ compiler: IMPATIENT });
  const { meter, stack } = box[ISOLATE].realm;
  box.set("census", () => void meter.census());
  const round = `(0, eval)(\`var step = 1;
    function inner(isLast) { if (isLast) { step = 2; census(); census(); return new Error().stack } return Date.now() && step }
    function f(isLast) { return [step, inner(isLast)] }\`);
    for (let n = 0; n < 60; n++) Reflect.apply(f, null, []);
    f(true)[1]`;
  const counts = Array.from({ length: 30 }, () => {
    assert.match(box.evaluate(round), /at inner .*\n +at f /);
    return stack.points.points.length;
  });
  assert.ok(counts[0] > 1);
  assert.ok(counts.at(-1) <= counts[10], counts.join());
});
