import assert from "node:assert/strict";
import { test } from "node:test";
import { IMPATIENT, TIERS, watched } from "./harness.ts";

const SET_UP = `var depth = 0, most = 0, key = "deeper", flip = 1, wide = Array(31).fill(0), bound = f.bind(null).bind(null);
  var o = { get deeper() { f() }, set deeper(x) { f() }, get odd() { depth++; depth--; flip + 1; f() } };
  var many = Array.from({ length: 8 }, (_, n) => eval("(function () { f() })").bind(n));
  var stepping = (next) => ({ next, [Symbol.iterator]() { return this } });
  var hidden = new (class { get #deeper() { f() } set #deeper(x) { f() } read() { depth++; this.#deeper } write() { depth++; this.#deeper = 1 } })();
  var trapped = new Proxy(f, { apply: (...values) => Reflect.apply(...values) }), bare = new Proxy(bound, {});
  function* generate() { f() }
  async function call() { try { f() } catch {} }
  function depthWithin(limit) { depth = 0; most = limit; try { f() } catch {} return depth }`;

const ACCESSORS = ["o.deeper", "o.deeper = 1", "o[key]", "flip = depth % 50 ? 1 : 'exits'; o.odd"];
const REENTRIES = [
  // An accessor counts until it is driven, so a callback takes over from it before that.
  ...ACCESSORS.map((step) => `if (depth < 190) { ${step} } else [1].findLast(f)`),
  "[1].findLast(f)",
  "for (const _ of stepping(() => (f(), { done: true })));",
];
const DRIVEN = [
  ...ACCESSORS,
  "({ valueOf: f }) + 1",
  "String({ toString: f })",
  "flip = depth % 50 ? 1 : 'exits'; [1].some(() => { depth++; depth--; flip + 1; f() })",
  "[1].forEach(bound)",
  "[].map.call([1], f)",
  "new Set([1]).forEach(f)",
  "for (const _ of generate());",
  "generate().next()",
  "call()",
  "hidden.read()",
  "hidden.write()",
  "Reflect.apply(f, null, [])",
  "trapped()",
  "bare()",
];
const CALLS = ["f.call(null)", "f.apply(null, [])", "f.call.call(f)", "bound()", "many[depth % 8]()"];
const LIST_CALLS = ["f.call(null, ...wide)", "f.apply(null, wide)", "new f(...wide)", "f.bind(null, ...wide)()"];

/** How deep the recursion gets in each tier: cold, hot, and again. */
function depthsOf(step) {
  return TIERS.flatMap((tier) => {
    const { box } = watched({ tier, compiler: IMPATIENT, limits: { stackDepth: 3000 } });
    return box.evaluate(`${SET_UP} function f() { if (++depth < most) { ${step} } }
      const cold = depthWithin(Infinity);
      for (let n = 0; n < 40; n++) depthWithin(10);
      [cold, depthWithin(Infinity), depthWithin(Infinity)]`);
  });
}

test("accessors and callbacks nest equally deep in every tier, inlined or not, and across exits", () => {
  for (const step of REENTRIES) assert.deepEqual(new Set(depthsOf(step)), new Set([400]), step);
});

test("a built-in with large frames counts twice, so that the cap comes before the end of the host's stack", () => {
  for (const step of ["[1, 2].sort(f)", "JSON.stringify({ toJSON: f })", "'a'.replace(/a/, f)"])
    assert.deepEqual(new Set(depthsOf(step)), new Set([200]), step);
});

test("a call through `call`, `apply` or a bound function is no re-entry, in any tier", () => {
  for (const step of CALLS) {
    const depths = depthsOf(step);
    assert.ok(depths[0] > 1400, step);
    assert.equal(new Set(depths).size, 1, `${step}: ${depths}`);
  }
});

test("calls with lists of arguments nest as deep as any, in every tier", () => {
  for (const step of LIST_CALLS) assert.deepEqual(new Set(depthsOf(step)), new Set([2998]), step);
});

/** Runs it with about two fifths of the host's stack in use. Arguments take the same room whatever the host has optimized. */
const onUsedStack = (run) => Reflect.apply(() => run(), null, Array(50_000));

test("recursion that the host's stack cannot hold ends early enough to leave a host function room", () => {
  const steps = [
    "Array.of.call(f)",
    "'a'.at({ get valueOf() { f() } })",
    "Object.entries(o)",
    "new Proxy(o, {}).deeper",
  ];
  // Each level also nests plain calls, which take the host's stack once they are compiled.
  const source = (step) => `${SET_UP} function nest(levels) { levels > 0 ? nest(levels - 1) : useStack() }
    function f() { depth++; try { ${step} } catch (error) { if (most++ < 12) nest(300); throw error } }
    for (let n = 0; n < 20; n++) nest(10);
    try { f() } catch (error) { [depth, error.message] }`;
  for (const step of steps) {
    for (const tier of TIERS) {
      const outcomes = new Set();
      const useStack = () => {
        outcomes.add("began");
        try {
          Reflect.apply(() => {}, null, Array(6000));
        } catch {
          outcomes.add("overflowed");
        }
      };
      const { box } = watched({ tier, compiler: IMPATIENT, globals: { useStack } });
      const [depth, message] = onUsedStack(() => box.evaluate(source(step)));
      assert.ok(depth > 40 && depth < 400, `${step}: ${depth}`);
      assert.equal(message, "Maximum call stack size exceeded");
      assert.deepEqual([...outcomes], ["began"], `${tier}: ${step}`);
    }
  }
});

test("recursion through an `apply` that has also been the guest's own reaches the depth limit", () => {
  const { box, names } = watched({ compiler: IMPATIENT });
  const source = `var depth, target = { apply() {} };
    function f() { depth++; return target.apply(null, arguments) }
    for (let n = 0; n < 300; n++) f();
    target = f;
    [0, 1, 2].map(() => { depth = 0; try { f() } catch {} return depth })`;
  assert.deepEqual(
    onUsedStack(() => box.evaluate(source)),
    [9998, 9998, 9998],
  );
  assert.ok(names("compiled").includes("f"));
});

test("callbacks, generators, async calls, accessors, conversions and relayed calls nest past the cap, equally deep in every tier", () => {
  for (const step of DRIVEN) {
    const depths = depthsOf(step);
    assert.ok(depths[0] > 1400, step);
    assert.equal(new Set(depths).size, 1, `${step}: ${depths}`);
  }
});

test("a built-in that an exit leaves to the interpreter adds nothing to the depth", () => {
  const depths = TIERS.map((tier) =>
    watched({ tier, compiler: IMPATIENT }).box.evaluate(
      "var depth = 0; function f() { depth++; [null].some(f) } try { f() } catch {} depth",
    ),
  );
  assert.deepEqual(depths, [9999, 9999, 9999]);
});

test("a getter of an iterator's result runs inside the step, in every tier", () => {
  const step = "for (const _ of stepping(() => ({ get done() { f(); return true } })));";
  assert.deepEqual(new Set(depthsOf(step)), new Set([200]));
});
