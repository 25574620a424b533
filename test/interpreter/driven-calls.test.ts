import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Sandbox } from "../../src/index.ts";
import { DEEP_REENTRIES } from "../../src/runtime/call-stack.ts";
import { assertOnlyGuestValues, MIB, PATIENT_MS, TIERS } from "../sandbox/harness.ts";

/** `deep` runs a function where the interpreter drives its calls. */
const PRELUDE = `
  function deep(run, left = ${DEEP_REENTRIES + 10}) { return left === 0 ? run() : [left].map(() => deep(run, left - 1))[0] }
  function attempt(run) { try { return run() } catch (error) { return error?.name ?? error } }`;

function sandbox(options = {}, limits = {}) {
  const box = new Sandbox({ ...options, limits: { timeoutMs: PATIENT_MS, ...limits } });
  box.evaluate(PRELUDE);
  return box;
}

/** `body` may fill `log` from jobs too. */
async function assertAsNode(body) {
  const source = `var log = []; deep(() => { "use strict"; ${body} }); (async () => {
    for (let turn = 0; turn < 20; turn++) await null;
    return JSON.stringify(log) })()`;
  const expected = await runInNewContext(`${PRELUDE}; ${source}`);
  assert.ok(JSON.parse(expected).length > 0);
  const fuels = new Set();
  for (const tier of TIERS) {
    const box = sandbox({ tier });
    assert.equal(await box.run(source), expected, tier);
    assertOnlyGuestValues(box);
    fuels.add(box.usage.fuel);
  }
  assert.equal(fuels.size, 1);
}

test("a driven array method takes the standard's steps", () =>
  assertAsNode(`
    const spied = (list) => new Proxy(list, new Proxy({}, { get: (_, trap) => (...values) =>
      (log.push(trap + String(values[1])), Reflect[trap](...values)) }));
    const receivers = [() => [], () => [1, , 0.5, , ], () => ({ length: 2, 1: "b" }), () => spied([3, , 0]),
      () => (class Listed extends Array {}).of(1, 2), () => Object.freeze([1, 2]), () => new Uint8Array(2)];
    const answers = [(item) => item, () => false, (item) => [item, , [item]], (_, index) => { if (index) throw 7 }];
    for (const name of "forEach every some find findIndex map filter flatMap reduce".split(" "))
      for (const make of receivers) for (const answer of answers) for (const rest of [[], ["given"]]) {
        const receiver = make();
        const result = attempt(() => [][name].call(receiver, function (...values) {
          log.push([this, values.pop() === receiver, values]);
          return answer(...values);
        }, ...rest));
        log.push(name, result, result?.constructor.name);
      }`));

test("a driven method sees changes that its callback makes", () =>
  assertAsNode(`
    const list = [1, 2, 3, 4], map = new Map([[1, "a"], [2, "b"], [3, "c"]]), set = new Set([1]);
    log.push(list.map((item) => (list.pop(), item)), list.filter((_, index) => (list[index] = list.push(0))));
    map.forEach(function (value, key, same) { log.push(value, key, same === map, this.tag); map.delete(2) }, { tag: 1 });
    set.forEach((value, key) => { log.push(value, key); if (value < 4) set.add(value + 1) });
    log.push([1, 2].map(function (...values) { return [this, values] }.bind("this", "first").bind(0, "second"), 1));
    log.push(attempt(() => Map.prototype.forEach.call(set, () => {})));`));

test("a variable keeps its value until the call that is assigned to it has ended", () =>
  assertAsNode(`
    let result = "before";
    try { result = [1, 2].map((item) => { if (item > 1) throw item; return "first" }) } catch {}
    log.push(result);`));

test("a driven generator yields, delegates, returns and throws", () =>
  assertAsNode(`
    function* inner() { try { log.push(yield 1); yield 2 } catch (error) { yield error } finally { yield "last" } return 3 }
    function* outer(first = log.push("bound")) { log.push(yield* inner()); yield* [4]; throw 5 }
    for (const plan of ["nnnnnn", "rn", "tn", "ntnnn", "nrnn", "nnnt"]) {
      const running = outer();
      for (const letter of plan) log.push(attempt(() => running[{ n: "next", r: "return", t: "throw" }[letter]](letter)));
    }
    log.push(attempt(() => { for (const item of outer()) log.push(item) }));
    for (const item of inner()) if (log.push(item)) break;
    const [first, second] = inner(), itself = (function* () { itself.next() })();
    log.push(first, second, attempt(() => itself.next()), itself.next());`));

test("a driven async call settles its promise, and its jobs run in order", () =>
  assertAsNode(`
    const broken = Object.defineProperty(Promise.resolve(), "constructor", { get() { throw "broken" } });
    const calls = [async () => 1, async () => { throw 2 }, async () => Promise.resolve(3), async (bad = null.x) => {},
      async () => { log.push("start"); await null; log.push("later"); return (() => { throw 4 })() },
      async () => { try { await broken } catch (error) { log.push(error) } return await 5 }];
    for (const call of calls) log.push(call().then((value) => log.push(value), (error) => log.push(error.name ?? error)));`));

test("a driven accessor gets its receiver and its value, and leaves the registers alone", () =>
  assertAsNode(`
    const key = Symbol(), spy = new Proxy({}, { get: (_, name) => "trap " + String(name), set: () => log.push("trap") });
    const pair = { get() { return [this.tag, arguments.length] }, set(...values) { log.push(this.tag, values); return 9 } };
    const parent = Object.defineProperties({}, { both: pair, [key]: pair, 0: pair, onlyGet: { get: pair.get },
      onlySet: { set: pair.set }, failing: { get() { throw 1 }, set() { throw 2 } }, later: { get: async () => 3 },
      maker: { get: class {} }, bound: { get: pair.get.bind({ tag: "bound" }) } });
    const children = [Object.create(parent, { tag: { value: "child" } }), Object.create(parent, { both: { value: 4 } }),
      Object.create(Object.setPrototypeOf(spy, parent))];
    for (let child of children) {
      log.push(child.both, attempt(() => (child.both = 5)), attempt(() => child.both++), child.tag);
      for (const name of [key, "0", 0, "onlyGet", "onlySet", "failing", "later", "maker", "bound"])
        log.push(attempt(() => child[name]), attempt(() => (child[name] = 6)));
    }`));

test("a driven conversion takes the standard's steps", () =>
  assertAsNode(`
    const methods = [undefined, 1, () => "text", () => 2, () => ({}), () => Symbol(), () => { throw 3 }, Date];
    const spied = (name, method) => typeof method !== "function" || method === Date ? method && Array.isArray :
      function (...values) { log.push(name, this === spied.object, values); return method() };
    const other = { valueOf: () => log.push("other") };
    for (const exotic of methods) for (const first of methods) for (const second of methods.slice(0, 5)) {
      const object = (spied.object = { __proto__: null, [Symbol.toPrimitive]: spied("exotic", exotic),
        get valueOf() { log.push("get"); return spied("valueOf", first) }, toString: spied("toString", second) });
      for (const use of [() => \`\${object}\`, () => String(object), () => object + other, () => other + object + 1])
        log.push(attempt(use));
    }
    log.push(String(), String(Symbol("s")), new Date(0) + 1 === String(new Date(0)) + 1);`));

test("recursion through accessors and conversions goes to the limit on depth", () => {
  for (const tier of TIERS) {
    const box = sandbox({ tier });
    box.evaluate(`class Link {
        constructor(next, show) { this.next = next; this.show = show }
        get size() { return this.next ? 1 + this.next.size : 0 }
        set mark(value) { if (this.next) this.next["mark"] = value + 1; else globalThis.marked = value }
        toString() { return this.next ? this.show(this.next) : "end" }
      }
      function chain(length, show) { let link = new Link(null); while (length--) link = new Link(link, show); return link }`);
    assert.deepEqual(box.evaluate("chain(9000).mark = 0; [chain(9000).size, marked]"), [9000, 9000]);
    for (const show of ["(next) => next + ''", "(next) => `${next}`", "String"])
      assert.equal(box.evaluate(`String(chain(3000, ${show}))`), "end");
    assert.equal(box.evaluate("attempt(() => chain(11_000).size)"), "RangeError");
  }
});

test("walks by callbacks, generators and async calls go thousands deep", async () => {
  const box = sandbox();
  box.evaluate(`var chain = { next: [] }; for (let n = 0; n < 3000; n++) chain = { next: [chain] };
    var size = ({ next }) => next.reduce((sum, node) => sum + size(node), 1);
    function* last({ next }) { if (next.length === 0) yield "end"; for (const node of next) yield* last(node) }
    async function depth({ next }) { return next.length && 1 + await depth(next[0]) }`);
  assert.deepEqual(box.evaluate("[size(chain), ...last(chain)]"), [3001, "end"]);
  assert.equal(await box.run("depth(chain)"), 3000);
});

test("a limit completes the generators that it ends", () => {
  const box = sandbox();
  box.evaluate(`var all = [];
    function* nest(left) { if (left === 0) for (;;); all.push(nest(left - 1)); yield* all.at(-1) }`);
  assert.throws(() => box.evaluate("nest(500).next()", { limits: { fuel: 100_000 } }), { limit: "fuel" });
  assert.equal(box.evaluate("all.filter((each) => each.next().done).length"), 500);
});

test("what a driver holds counts as memory, and survives a census", () => {
  const box = sandbox({}, { memoryBytes: 4 * MIB });
  const mapped = (length) => `deep(() => Array(200).fill().map((_, n) => Array(${length}).fill(n)).length)`;
  assert.throws(() => box.evaluate(mapped(10_000)), { limit: "memory" });
  const source = `deep(() => { const weak = new WeakMap();
    return Array(200).fill().map((_, n) => { const key = {}; weak.set(key, Array(10_000).fill(n)[0]); return key })
      .filter((key) => weak.has(key)).length })`;
  assert.equal(box.evaluate(source), 200);
});

test("a trace goes through driven frames", () => {
  const source = `deep(function outer() { return [1].map(function callback() {
    return (function* generator() { yield new Error().stack })().next().value })[0] })`;
  assert.match(sandbox().evaluate(source), /at generator .*\n +at callback .*\n +at outer /);
});

test("a driven `Reflect.apply`, or call of a proxy, takes the standard's steps", () =>
  assertAsNode(`
    function echo(...values) { return [this, values] }
    const counted = { get length() { log.push("length"); return 2 }, get 0() { log.push("first"); return 0.5 } };
    for (const target of [echo, echo.bind("bound", 1), class {}, Math.max, 1])
      for (const list of [[1, , 3], counted, undefined, "text"]) log.push(attempt(() => Reflect.apply(target, "this", list)));
    const { proxy: revoked, revoke } = Proxy.revocable(echo, {});
    revoke();
    const handlers = [{}, { apply: null }, { apply: 1 }, { get apply() { log.push("trap"); return Reflect.apply } },
      { __proto__: { name: "inherited", apply(target, receiver, list) { return [this.name, target === echo, receiver, list.concat(9)] } } },
      new Proxy({}, { get(_, key) { log.push(key) } })];
    for (const handler of handlers) log.push(attempt(() => new Proxy(echo, handler).call("this", 1, 2)));
    log.push(attempt(revoked));`));

test("a driven private accessor serves only the objects that have it", () =>
  assertAsNode(`
    class Sized {
      get #size() { return this.held } set #size(value) { this.held = value * 2 } get #fixed() { return 1 }
      static use(o) { return [o.#size = 2, o.#size] } static fix(o) { o.#fixed = 2 }
    }
    for (const o of [new Sized(), Object.create(new Sized()), new Proxy(new Sized(), {}), 1])
      log.push(attempt(() => Sized.use(o)), attempt(() => Sized.fix(o)));`));
