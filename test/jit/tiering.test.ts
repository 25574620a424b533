// The default tier with its real thresholds. Each test checks the answer, and what the compiler did to get it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { watched } from "./harness.ts";

const HOT = 30_000;

/** Calls from the host, so that no caller gets hot and inlines the function. */
function heat(box, name, ...values) {
  const call = box.get(name);
  for (let n = 0; n < HOT; n++) call(...values);
  return call(...values);
}

test("cold code is not compiled, and a hot function is", () => {
  const { box, take } = watched();
  assert.equal(box.evaluate("function area(w, h) { return w * h + 1 } area(2, 3)"), 7);
  assert.deepEqual(take("compiled"), []);
  assert.equal(heat(box, "area", 4, 5), 21);
  assert.deepEqual(
    take("compiled").map(({ name, entryPc }) => [name, entryPc]),
    [["area", null]],
  );
  assert.deepEqual(take("exit"), []);
});

test("the interpreter tier compiles nothing", () => {
  const { box, take } = watched({ tier: "interpreter" });
  assert.equal(box.evaluate("let sum = 0; for (let n = 0; n < 2e5; n++) sum += n; sum"), 19_999_900_000);
  assert.deepEqual(take("compiled"), []);
});

test("one call enters compiled code at its hot loop, inside another loop", () => {
  const { box, take } = watched();
  const source = `function sum(rows, columns) {
    let total = 0;
    for (let row = 0; row < rows; row++) for (let column = 0; column < columns; column++) total += row + column;
    return total;
  } sum(3, 2e5)`;
  assert.equal(box.evaluate(source), 3 * 19_999_900_000 + 3 * 2e5);
  const [first] = take("compiled");
  assert.equal(first.name, "sum");
  assert.equal(typeof first.entryPc, "number");
});

// `inner` counts its calls first, so an exit cannot go back to before the call: it must rebuild the inlined frame.
const SURPRISES = [
  {
    reason: "overflow",
    inner: "const at = (a | 0) + (b | 0); return [at, table[at]]",
    usual: ["1, 1", [2, 30]],
    surprise: ["2147483647, 1", [2147483648, undefined]],
  },
  {
    reason: "minus-zero",
    inner: "const at = (a | 0) * (b | 0); return [at, table[at]]",
    usual: ["1, 2", [2, 30]],
    surprise: ["0, -1", [-0, 10]],
  },
  {
    reason: "wrong-shape",
    inner: "return a.x + b",
    usual: ["point, 1", 2],
    surprise: ["other, 1", 8],
  },
  {
    reason: "wrong-type",
    inner: "return a + b",
    usual: ["1, 2", 3],
    surprise: ["'1', 2", "12"],
  },
  {
    reason: "invalidated",
    // It changes the prototype itself, so the compiled frame is running when its assumption breaks.
    inner: "Reflect.set(b, 'size', two); return a.size()",
    usual: ["shape, other", 1],
    surprise: ["shape, Shape.prototype", 2],
  },
];

for (const { reason, inner, usual, surprise } of SURPRISES) {
  test(`an inlined frame is rebuilt after "${reason}", and the second compilation stays`, () => {
    const { box, take, names } = watched();
    box.evaluate(`
      var calls = 0;
      const table = new Int32Array([10, 20, 30]), point = { x: 1 }, other = { y: 0, x: 7 };
      class Shape { size() { return 1 } }
      const shape = new Shape(), one = shape.size, two = () => 2;
      function inner(a, b) { calls++; ${inner} }
      function outer(a, b) { const before = calls; return [inner(a, b), calls - before] }
      // Through a built-in, so that \`outer\` is not itself inlined.
      function repeat(count, ...values) { let last; while (count-- > 0) last = Reflect.apply(outer, null, values); return last }`);
    const run = (count, [values, answer]) => assert.deepEqual(box.evaluate(`repeat(${count}, ${values})`), [answer, 1]);
    const idsOfOuter = () =>
      take("compiled")
        .filter(({ name }) => name === "outer")
        .map(({ id }) => id);

    run(HOT, usual);
    const [first, ...others] = idsOfOuter();
    assert.deepEqual(others, []);
    assert.ok(take("inlined").some(({ id, name }) => id === first && name === "inner"));
    take("exit");

    run(1, surprise);
    assert.deepEqual(
      take("exit").map(({ id, name, reason, frames }) => ({ id, name, reason, frames })),
      [{ id: first, name: "inner", reason, frames: 2 }],
    );

    run(HOT, surprise);
    assert.ok(take("discarded").some(({ id }) => id === first));
    const later = idsOfOuter();
    assert.equal(later.length, 1);
    take("exit");

    run(HOT, surprise);
    if (reason !== "invalidated") run(HOT, usual);
    assert.deepEqual(
      take("exit").filter(({ id }) => id === later[0]),
      [],
    );
    assert.ok(!names("discarded").includes("outer"));
    assert.deepEqual(idsOfOuter(), []);
  });
}

test("a callee that has had no effect is called again from its caller's frame", () => {
  const { box, take } = watched();
  box.evaluate("function inner(a) { return a + 1 } function outer(a) { return inner(a) + 1 }");
  assert.equal(heat(box, "outer", 1), 3);
  assert.equal(box.evaluate("outer('a')"), "a11");
  assert.deepEqual(
    take("exit").map(({ reason, frames }) => [reason, frames]),
    [["wrong-type", 1]],
  );
  assert.deepEqual(take("discarded"), []);
});

const CONSTRUCTS = {
  "a generator": [
    "function* subject(n) { let sum = 0; while (n-- > 0) sum += yield sum; return sum }",
    "const g = subject(5e4); let step = g.next(); while (!step.done) step = g.next(2); step.value",
    1e5,
  ],
  "an async function": [
    "async function subject(n) { let sum = 0; while (n-- > 0) sum += await 2; return sum }",
    "await subject(5e4)",
    1e5,
  ],
  "an async generator": [
    "async function* subject(n) { while (n-- > 0) yield await 2 }",
    "let sum = 0; for await (const n of subject(2e4)) sum += n; sum",
    4e4,
  ],
  "try, catch and finally": [
    `function subject(n, seen) {
      try { if (n % 4 === 0) throw n; if (n % 4 === 1) return 1 } catch { return 10 } finally { seen.count++ }
      return 100;
    }`,
    "const seen = { count: 0 }; Array.from({ length: 4e4 }, (_, n) => Reflect.apply(subject, null, [n, seen])).reduce((a, b) => a + b) + seen.count",
    211 * 1e4 + 4e4,
  ],
  "for-of, spread, destructuring and classes": [
    `class Pair { #left; constructor(left, right) { this.#left = left; this.right = right } get left() { return this.#left } }
    function subject(rows) {
      let sum = 0;
      for (const [first, ...rest] of rows) { const { left, right } = new Pair(first, ...rest); sum += left * right }
      return sum;
    }`,
    "subject(new Array(3e4).fill([2, 3]))",
    18e4,
  ],
};

for (const [name, [definition, use, answer]] of Object.entries(CONSTRUCTS)) {
  test(`${name} in hot code: compiled, and it stays so`, async () => {
    const { box, take, names } = watched();
    assert.equal(await box.run(`${definition}\n${use}`), answer);
    assert.ok(names("compiled").includes("subject"));
    assert.ok(!names("discarded").includes("subject"));
    assert.deepEqual(take("refused"), []);
    // The way out of a loop has never run, so it may be an exit.
    assert.ok(take("exit").filter(({ name }) => name === "subject").length <= 1);
  });
}

test("hot code sees an imported binding change", async () => {
  const modules = {
    counter: "export let step = 1; export function setStep(value) { step = value }",
    main: `import { step, setStep } from "counter";
      export function subject() { let sum = 0; for (let n = 0; n < 2e5; n++) { if (n % 5e4 === 0) setStep(n); sum += step } return sum }`,
  };
  const { box, names } = watched({ modules });
  assert.equal((await box.import("main")).subject(), 5e4 * 3e5);
  assert.ok(names("compiled").includes("subject"));
});

test("a function that always throws gets hot", () => {
  const { box, names } = watched();
  box.evaluate(`function fail(n) { throw n }
    [...Array(2000).keys()].forEach(new Proxy((n) => { try { fail(n) } catch {} }, {})); 0`);
  assert.ok(names("compiled").includes("fail"));
});

test("a function whose calls are long waits for fewer of them than one whose calls are short", () => {
  const callsUntilCompiled = (turns) => {
    const { box, take } = watched();
    // The wait grows with the code made so far.
    const terms = Array.from({ length: 400 }, (_, index) => `list[${index % 7}] * list[${index % 5}] / ++n`).join(
      " + ",
    );
    for (let copy = 0; copy < 12; copy++) {
      box.evaluate(`function other${copy}(list, n) { return ${terms} }
        for (let n = 0; n < 4000; n++) other${copy}([1, 2, 3, 4, 5, 6, 7], n)`);
    }
    box.evaluate("function sum(turns) { let total = 0; for (let n = 0; n < turns; n++) total += n; return total }");
    for (let calls = 1; ; calls++) {
      assert.equal(box.get("sum")(turns), (turns * (turns - 1)) / 2);
      if (take("compiled").some(({ name, entryPc }) => name === "sum" && entryPc === null)) return calls;
    }
  };
  assert.ok(2 * callsUntilCompiled(40_000) < callsUntilCompiled(2_200));
});

/** How often a new small function is called before it is compiled. */
function waitOfNewFunction({ box, names }, name) {
  const call = box.evaluate(
    `function ${name}(n) { return n + 1; } () => { for (let n = 0; n < 50; n++) Reflect.apply(${name}, null, [n]); }`,
  );
  let calls = 0;
  for (; !names("compiled").includes(name); calls += 50) call();
  return calls;
}

test("a function waits longer just after much has been compiled than it does later", () => {
  const watch = watched();
  const { box } = watch;
  const atFirst = waitOfNewFunction(watch, "early");
  box.evaluate(`const object = { step(n) { return this.steps.indexOf(n); }, steps: [] };
    for (let count = 0; count < 12; count++) {
      const large = Function("object", "n", "n = object.step(n) + n;".repeat(60) + "return n + " + count);
      for (let turn = 0; turn < 3000; turn++) large(object, turn);
    }`);
  const justAfter = waitOfNewFunction(watch, "busy");
  box.evaluate("for (let turn = 0; turn < 1e8; turn++);");
  const later = waitOfNewFunction(watch, "late");
  assert.ok(atFirst < later && later < justAfter, `${atFirst}, ${justAfter}, ${later}`);
});

test("a function waits longer in a program that has run many functions than in one that has run few", () => {
  const callsUntilCompiled = (functionCount) => {
    const watch = watched();
    watch.box.evaluate(Array.from({ length: functionCount }, (_, index) => `(() => ${index})();`).join(""));
    return waitOfNewFunction(watch, "next");
  };
  const withNone = callsUntilCompiled(0);
  assert.equal(callsUntilCompiled(50), withNone);
  assert.ok(callsUntilCompiled(200) > 2 * withNone);
  assert.equal(callsUntilCompiled(2000), callsUntilCompiled(200));
});

/** How often the code of `f` was discarded for its exits, and what the source gave. */
function discardsOf(source) {
  const { box, take } = watched();
  const value = box.evaluate(source);
  return [take("discarded").filter(({ name, reason }) => name === "f" && reason === "exits").length, value];
}

test("a class that is made again and again stops costing its methods their code", () => {
  const [discards, value] = discardsOf(`function round(k) {
      function Point() { this.x = k; this.y = 1; this.z = 2 }
      Point.prototype.f = function f() { this.z = this.x + this.y; return this.z };
      return new Point();
    }
    var call = new Proxy(() => {}, { apply: (_, point) => point.f.call.call(point.f, point) }), sum = 0;
    for (let k = 0; k < 16; k++) { const point = round(k); for (let n = 0; n < 2e4; n++) sum += call.call(point) }
    sum`);
  assert.deepEqual([discards, value], [2, 2e4 * 136]);
});

test("a constant key through a helper that has seen many others costs its caller no code", () => {
  const [discards, value] =
    discardsOf(`const get = (object, key) => object[key], set = (object, key, value) => { object[key] = value };
    for (const key of "abcde") { const other = { [key]: 1 }; set(other, key, get(other, key)) }
    function f(point) { set(point, "y", get(point, "x") + 1); return get(point, "y") }
    var call = f.bind(null).bind(null), sum = 0;
    for (let n = 0; n < 1e5; n++) sum += call({ x: 1, y: 0 });
    sum`);
  assert.deepEqual([discards, value], [0, 2e5]);
});

test("shapes that a site does not record cost its function the code only once", () => {
  for (const [read, made] of [
    // The site takes them all for one family, which is too large for the compiler to check.
    ["object.toString", "{ const table = {}; table['k' + (n % 600)] = 1; return table }"],
    // A new function has another shape until its properties are first needed.
    ["object.prototype", "function () {}"],
  ]) {
    const [discards, value] = discardsOf(`function f(object) { return ${read} ? 1 : 0 }
      var make = (n) => ${made}, call = f.bind(null).bind(null), sum = 0;
      for (let n = 0; n < 1e5; n++) sum += call(make(n));
      sum`);
    assert.deepEqual([discards, value], [1, 1e5], read);
  }
});

test("arrays that keep arriving boxed cost a loop its code only once", () => {
  const [discards, value] = discardsOf(`
    function f(list) { let sum = 0; for (let n = 1; n < 8; n++) sum += list[n] + list[n - 1]; return sum }
    var call = f.bind(null).bind(null), kinds = [Array(8).fill(1), Array(8).fill(0.5)], sum = 0;
    for (let n = 0; n < 4e4; n++) sum += call(kinds[n & 1].slice());
    sum`);
  assert.deepEqual([discards, value], [1, 2e4 * 21]);
});
