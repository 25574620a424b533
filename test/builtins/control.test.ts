import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import { LimitError, Sandbox } from "../../src/index.ts";

const MEBIBYTE = 2 ** 20;

function sandbox(limits = {}, options = {}) {
  return new Sandbox({ tier: "interpreter", limits, ...options });
}

function spends(limit) {
  return (error) => error instanceof LimitError && error.limit === limit;
}

/** Each body logs as its jobs run, and the host's engine gives the expected order. */
function ordersAsHost(cases) {
  for (const [name, body] of Object.entries(cases)) {
    test(name, async () => {
      const source = `
        var lines = [], log = (line) => void lines.push(line);
        (async () => { for (let turn = 0; turn < 12; turn++) { await 0; log("turn " + turn); } })();
        ${body};
        lines`;
      const expected = runInNewContext(source);
      await new Promise(setImmediate);
      const box = sandbox();
      box.evaluate(source);
      assert.equal(box.evaluate("JSON.stringify(lines)"), JSON.stringify(expected));
    });
  }
}

describe("promise jobs", () => {
  ordersAsHost({
    "adopting a promise or a thenable": `
      new Promise((resolve) => resolve(Promise.resolve("promise"))).then(log);
      new Promise((resolve) => resolve({ then(next) { next("thenable"); next("again"); throw 1; } })).then(log);
      Promise.reject("reason").finally(() => log("finally")).catch(log)`,
    "a then that is replaced once the caches are warm": `
      for (let turn = 0; turn < 3; turn++) Promise.all([turn]).then(log);
      const { then } = Promise.prototype;
      Promise.prototype.then = function (...handlers) { log("patched"); return then.apply(this, handlers); };
      Promise.all([1, 2]).then(log);
      (async () => Promise.resolve("returned"))().then(log)`,
    "a species that is replaced before adoption runs": `
      class Loud extends Promise { constructor(executor) { super(executor); log("made"); } }
      new Promise((resolve) => resolve(Promise.resolve(1))).then(log);
      Object.defineProperty(Promise, Symbol.species, { get: () => Loud })`,
    "the combinators, on plain and unusual inputs": `
      const inputs = () => [Promise.reject("no"), 1, { then: (next) => next(2) }, Promise.resolve(3)];
      for (const name of ["all", "allSettled", "any", "race"]) Promise[name](inputs()).then(log, log);
      Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => log(error.errors))`,
    "an await whose operand throws when it is examined": `
      const trap = Object.defineProperty(Promise.resolve(), "constructor", { get() { throw "trap"; } });
      (async () => { try { await trap; } catch (error) { log(error); } log(await "after"); })()`,
    "requests that queue on an async generator": `
      const letters = (async function* () { try { log(yield "a"); yield Promise.resolve("b"); } finally { yield "c"; } })();
      for (const name of ["next", "next", "return", "next", "throw", "return"]) letters[name](name).then(log, log)`,
    "for await over a sync iterator": `
      (async () => { for await (const value of [1, Promise.resolve(2)]) log(value); })()`,
  });

  test("an error that a built-in swallows does not use up the re-entry cap", () => {
    const source = `
      const failing = { [Symbol.iterator]: () => (function* () { throw 1; })() };
      for (let turn = 0; turn < 1000; turn++) Promise.all(failing).catch(() => {});
      [1].map((value) => value + 1)[0]`;
    assert.equal(sandbox().evaluate(source), 2);
  });

  test("an async generator serves a later entry after the one that made it has failed", async () => {
    const box = sandbox({ fuel: 1e5 });
    const source = "var numbers = (async function* () { for (let n = 0; ; n++) yield n; })(); for (;;);";
    assert.throws(() => box.evaluate(source), spends("fuel"));
    assert.deepEqual(await box.run("await numbers.next()"), { value: 0, done: false });
  });

  test("an async generator whose await was dropped with its entry is complete", async () => {
    const box = sandbox({ fuel: 1e5 });
    const source = "var waiting = (async function* () { yield 1; })(); waiting.next(); for (;;);";
    assert.throws(() => box.evaluate(source), spends("fuel"));
    assert.deepEqual(await box.run("await waiting.next()"), { value: undefined, done: true });
  });
});

describe("generators and iterator helpers", () => {
  const expectations = {
    "[...(function* () { yield* [1, 2]; yield 3; return 4; })()]": [1, 2, 3],
    "naturals().drop(2).filter((n) => n % 2).map((n, index) => n * index).take(3).toArray()": [0, 5, 14],
    "naturals().take(3).flatMap((n) => [n, -n - 1]).reduce((sum, n) => sum + n)": -3,
    "naturals().take(5).chunks(2).toArray()": [[0, 1], [2, 3], [4]],
    "naturals().take(5).windows(3).map(String).toArray()": ["0,1,2", "1,2,3", "2,3,4"],
    "naturals().take(2).windows(3, 'allow-partial').toArray()": [[0, 1]],
    "[naturals().includes(3), naturals().take(9).includes(3, 4)]": [true, false],
    "Iterator.concat([1], new Set([2]), [], [3]).toArray()": [1, 2, 3],
    "Iterator.zip([[1, 2], [3]], { mode: 'longest', padding: [8, 9] }).map(String).toArray()": ["1,3", "2,9"],
    "Iterator.zipKeyed({ n: naturals(), letter: ['a'] }).toArray()": [{ n: 0, letter: "a" }],
  };
  for (const [source, expected] of Object.entries(expectations)) {
    test(source, () => {
      const program = `function* naturals() { for (let n = 0; ; n++) yield n; } JSON.stringify(${source})`;
      assert.deepEqual(JSON.parse(sandbox().evaluate(program)), expected);
    });
  }

  test("a generator that a limit stopped is complete, and not running", () => {
    const box = sandbox({ fuel: 1e5 });
    assert.throws(() => box.evaluate("var stuck = (function* () { for (;;); })(); stuck.next()"), spends("fuel"));
    assert.equal(box.evaluate("stuck.next().done"), true);
  });

  test("a chain of helpers or generators that is deeper than the stack gives a RangeError", () => {
    for (const link of ["inner.map((n) => n)", "(function* (from) { yield* from; })(inner)"]) {
      const source = `
        let inner = [1].values();
        for (let depth = 0; depth < 10_000; depth++) inner = ${link};
        try { inner.next(); } catch (error) { error.name }`;
      assert.equal(sandbox().evaluate(source), "RangeError");
    }
  });
});

describe("disposal and Array.fromAsync", () => {
  test("a stack disposes in reverse, and chains its errors", async () => {
    const source = `
      const order = [], stack = new AsyncDisposableStack();
      stack.use({ [Symbol.dispose]() { order.push("sync"); throw "second"; } });
      stack.adopt("adopted", async (value) => { await 0; order.push(value); });
      stack.defer(() => Promise.reject("first"));
      const { error, suppressed } = await stack.move().disposeAsync().catch((thrown) => thrown);
      return [order, error, suppressed, stack.disposed]`;
    assert.deepEqual(await sandbox().run(source), [["adopted", "sync"], "second", "first", true]);
  });

  test("fromAsync awaits the closing of its iterator, and keeps the mapper's error", async () => {
    const source = `
      let isClosed = false;
      async function* source() { try { yield 1; } finally { await 0; await 0; isClosed = true; throw "ignored"; } }
      const error = await Array.fromAsync(source(), () => Promise.reject("mapper")).catch((thrown) => thrown);
      return [error, isClosed, await Array.fromAsync({ length: 2, 0: Promise.resolve(5) }, (n = 1, index) => n + index)]`;
    assert.deepEqual(await sandbox().run(source), ["mapper", true, [5, 2]]);
  });
});

describe("under limits", () => {
  // Its `next` is a built-in, so that the loop under test is the only thing that can pay.
  const PRELUDE = `
    var endless = { __proto__: Iterator.prototype, next: Object.prototype.valueOf, done: false, value: [] };
    var never = new Promise(() => {}), kept = [];`;

  const ENDLESS = [
    "endless.forEach(Boolean)",
    "endless.filter(Number.isNaN).next()",
    "endless.drop(Infinity).next()",
    "endless.flatMap(Object).next()",
    "endless.includes(1)",
    "endless.reduce(Object)",
    "Promise.race(endless)",
    "new Set(endless)",
    "new Set([1]).union({ size: 1, has: Boolean, keys: () => endless })",
    "Array.fromAsync({ length: 2 ** 32 - 1 })",
    "const loop = { then(resolve) { resolve(loop); } }; Promise.resolve(loop)",
  ];
  for (const source of ENDLESS) {
    test(`runs out of fuel: ${source}`, () => {
      assert.throws(() => sandbox({ fuel: 1e5 }).evaluate(PRELUDE + source), spends("fuel"));
    });
  }

  const HOARDING = [
    "endless.toArray()",
    "endless.chunks(2 ** 32 - 1).next()",
    "endless.windows(2 ** 32 - 1).next()",
    "Iterator.zip(endless)",
    "Promise.all(endless)",
    "for (;;) never.then()",
    "for (;;) (async (big) => { await never; })(Array(1000).fill(0))",
    "for (;;) kept.push((function* (big) {})(Array(1000).fill(0)))",
    "const stalled = (async function* () { await never; })(); for (;;) stalled.next()",
    "const stack = new DisposableStack(); for (;;) stack.defer(Boolean)",
  ];
  for (const source of HOARDING) {
    test(`runs out of memory: ${source}`, () => {
      assert.throws(() => sandbox({ memoryBytes: MEBIBYTE }).evaluate(PRELUDE + source), spends("memory"));
    });
  }

  test("finished coroutines and settled promises are garbage", async () => {
    const source = `
      async function* numbers() { for (let n = 0; n < 10000; n++) yield n; }
      let sum = 0;
      for await (const n of numbers()) sum += await Promise.all([n]).then(([first]) => first);
      return sum`;
    assert.equal(await sandbox({ memoryBytes: MEBIBYTE }).run(source), 49_995_000);
  });
});
