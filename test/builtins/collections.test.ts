import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import { LimitError, Sandbox } from "../../src/index.ts";
import { MAX_HOST_ENTRIES } from "../../src/runtime/host-tables.ts";

const MEBIBYTE = 2 ** 20;
/** Allocates enough, under a limit of one or two mebibytes, to bring on a census. */
const CHURN = "for (let turn = 0; turn < 1000; turn++) Array(1000).fill(0);";

function sandbox(limits = {}, options = {}) {
  return new Sandbox({ tier: "interpreter", limits: { cpuMs: 60_000, ...limits }, ...options });
}

function assertAgreesWithHost(body) {
  const source = `JSON.stringify((() => { ${body} })())`;
  assert.equal(sandbox().evaluate(source), runInNewContext(source));
}

describe("Map and Set", () => {
  test("compare keys by SameValueZero, long strings and large BigInts too", () => {
    assertAgreesWithHost(`
      const make = () => [NaN, -0, 0, "0", 0n, "a".repeat(300), "a".repeat(299) + "b", "é".repeat(20000),
        1n << 300n, -(1n << 300n), (1n << 300n) + 262139n];
      const map = new Map(make().map((key, index) => [key, index])), set = new Set([...make(), ...make()]);
      return [make().map((key) => map.get(key)), set.size, Object.is([...set][1], 0),
        make().map((key) => [set.delete(key), set.has(key)]), set.size];`);
  });

  test("find a long string by its text, however it was made, as entries come and go", () => {
    assertAgreesWithHost(`
      const text = Array.from({ length: 5000 }, (_, n) => n).join(), map = new Map();
      const lengths = [256, 257, 300, 15999, 16000, 16001, 20000], ways = [
        (length, at) => text.slice(at, at + length),
        (length, at) => text.slice(at, at + 100) + text.slice(at + 100, at + length),
        (length, at) => [...text.slice(at, at + length)].join("")];
      const each = (visit) => lengths.map((length) => Array.from({ length: 30 }, (_, at) => visit(length, at)));
      each((length, at) => map.set(ways[at % 3](length, at), at));
      return [each((length, at) => at % 9 && map.delete(ways[(at + 1) % 3](length, at))),
        each((length, at) => map.get(ways[(at + 2) % 3](length, at))), map.size];`);
  });

  test("find every kind of key at each small size, as they outgrow their list", () => {
    assertAgreesWithHost(`
      const kinds = () => [2, "2", 0.5, -0, 2n, null, undefined, 5000, 1, Set, true, NaN, "a".repeat(300)];
      return kinds().map((_, first) => {
        const keys = [...kinds().slice(first), ...kinds().slice(0, first)], map = new Map();
        return keys.map((key, at) => {
          map.set(key, at);
          if (at % 3 === 2) map.delete(keys[at - 1]);
          return kinds().map((other) => map.get(other));
        });
      });`);
  });

  test("a copy of a Map is its own, and goes through methods that were replaced", () => {
    assertAgreesWithHost(`
      const source = new Map([[1, "a"], ["b", 2], [NaN, 3]]), copies = [new Map(source).set(1, "changed")];
      const iterators = Object.getPrototypeOf(source.entries()), { next } = iterators, { set } = Map.prototype;
      iterators.next = function () { next.call(this); return next.call(this); };
      copies.push(new Map(source));
      iterators.next = next;
      Map.prototype.set = function (key) { return set.call(this, key, 0); };
      copies.push(new Map(source));
      Map.prototype.set = set;
      source[Symbol.iterator] = function* () { yield [7, 8]; };
      return [...copies, new Map(source), source].map((map) => [...map.entries()]);`);
  });

  test("a copy of a Set is its own, and goes through methods that were replaced", () => {
    assertAgreesWithHost(`
      const source = new Set([1, "gone", "b", NaN, "c".repeat(300)]), { add, forEach } = Set.prototype;
      source.delete("gone");
      class Doubling extends Set { add(value) { return super.add(value + value) } }
      const copies = [new Set(source).add("c".repeat(300)).add(2), new Doubling(source), new Set(new Map([[1, 2]]))];
      Set.prototype.add = function (value) { return add.call(this, typeof value) };
      copies.push(new Set(source));
      Set.prototype.add = add;
      source[Symbol.iterator] = function* () { yield "own" };
      copies.push(new Set(source));
      delete source[Symbol.iterator];
      Object.getPrototypeOf(source.values()).next = () => ({ done: true });
      return [...copies, new Set(source), source].map((set) => {
        const values = [];
        forEach.call(set, (value) => values.push(value));
        return values;
      });`);
  });

  test("take an array with holes, repeats and odd entries, through whatever was replaced", () => {
    for (const change of [
      "",
      "Array.prototype[1] = [8, 9]",
      "Map.prototype.set = Set.prototype.add = (...values) => log.push(values)",
      "Array.prototype[Symbol.iterator] = function* () { yield [4, 5] }",
      "Object.getPrototypeOf([].values()).return = () => log.push('closed')",
    ])
      assertAgreesWithHost(`
        const log = [], getter = Object.defineProperty([1], 1, { get: () => log.push("read") });
        const lists = [[], [-0, , 0, NaN, NaN], [0.5, , 0.5], [[1, 2], [1, 3], [], [0.5, 1.5, 2.5], [, 7], Object.freeze([6])],
          [[1, 2], getter, { 0: "a", 1: "b" }], [[1, 2], , [3, 4]], [[1, 2], "ab"]];
        const entriesOf = (Maker, list) => {
          try { new Maker(list).forEach((value, key) => log.push([String(key), Object.is(key, -0), String(value)])); }
          catch (error) { log.push(error.name); }
        };
        ${change};
        lists.forEach((list) => { entriesOf(Set, list); entriesOf(Map, list); });
        return log;`);
  });

  test("iterators keep their place through deleting, compacting and clearing", () => {
    assertAgreesWithHost(`
      let seed = 1, digest = 0;
      const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
      const note = (value) => { digest = (Math.imul(digest, 31) + (value ?? -1)) | 0; };
      const keyOf = (n) => (n % 7 === 0 ? "k".repeat(300) + n : n);
      const map = new Map(), cursors = [0, 1, 2, 3].map(() => map.values());
      for (let turn = 0; turn < 30000; turn++) {
        const choice = below(100), isShrinking = (turn >> 10) & 1;
        if (choice < 80) {
          if (choice < (isShrinking ? 5 : 70)) map.set(keyOf(below(200)), turn);
          else note(+map.delete(keyOf(below(200))));
        } else if (choice < 99) {
          const index = below(1 + below(4)), { value, done } = cursors[index].next();
          note(value);
          if (done) cursors[index] = map.values();
        } else if (below(30) === 0) map.clear();
        note(map.size);
      }
      return [digest, [...map.values()]];`);
  });

  test("agree with the host as a few keys come and go", () => {
    assertAgreesWithHost(`
      let seed = 1;
      const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
      const keys = ["a", "b", 3, 150, 0.5, NaN, undefined, {}], log = [], map = new Map();
      for (let turn = 0; turn < 6000; turn++) {
        const key = keys[below(turn < 5000 ? 8 : keys.length)], choice = below(3);
        if (turn % 50 === 0) map.set(turn / 50, turn);
        if (turn === 4999) keys.push("k".repeat(300));
        log.push(choice === 0 ? map.delete(key) : choice === 1 ? map.set(key, turn).size : [map.has(key), map.get(key)]);
      }
      return [log, [...map.values()]];`);
  });

  test("keep their order and their keys past the size of one host table", () => {
    const count = MAX_HOST_ENTRIES + 100;
    assertAgreesWithHost(`
      const set = new Set(Array.from({ length: ${count} }, (_, n) => -n)), late = ["text", 0.5, {}, Symbol(), 5n, null, "l".repeat(300)];
      for (const key of late) set.add(key).add(key);
      set.delete(-1);
      set.add(${1 - count}).add(-1);
      return [set.size, late.map((key) => [set.has(key), set.delete(key), set.has(key)]), [...set].slice(-3)];`);
  });

  test("combine with set-like objects, group and insert", () => {
    const source = `
      const low = new Set([1, 2, 3]), other = new Map([[3, "c"], [4, "d"]]), counts = new Map();
      for (const letter of "aba") counts.getOrInsertComputed(letter, () => []).push(letter);
      [...["union", "intersection", "difference", "symmetricDifference"].map((name) => [...low[name](other)].join("")),
        low.isDisjointFrom(other), String([...Map.groupBy(low, (n) => n % 2)]), counts.getOrInsert("a", 0).length]`;
    assert.deepEqual(sandbox().evaluate(source), ["1234", "3", "12", "124", false, "1,1,3,0,2", 2]);
  });

  test("a cache that evicts its oldest key stays small, also under an idle iterator", () => {
    const source = `
      const cache = new Map(), idle = cache.keys();
      for (let key = 0; key < 60000; key++) if (cache.set(key, key).size > 100) cache.delete(cache.keys().next().value);
      idle.next().value`;
    assert.equal(sandbox({ memoryBytes: MEBIBYTE }).evaluate(source), 59_900);
  });
});

describe("weak collections", () => {
  test("drop the entries of dead keys, and keep those that a live key leads to", () => {
    const source = `
      const map = new WeakMap(), first = {}, symbol = Symbol();
      map.set(first, {}).set(map.get(first), "chained").set(symbol, "symbol");
      for (let turn = 0; turn < 2000; turn++) { const key = {}; map.set(key, [key, Array(1000).fill(0)]); }
      [map.get(map.get(first)), map.get(symbol)]`;
    assert.deepEqual(sandbox({ memoryBytes: MEBIBYTE }).evaluate(source), ["chained", "symbol"]);
  });

  test("a key that was just deleted is gone in every way, and can come back", () => {
    const source = `
      const map = new WeakMap(), [a, b] = [{}, {}], seen = [];
      const look = () => seen.push([map.has(a), map.get(a), map.has(b)]);
      map.set(a, 1).set(b, 2);
      seen.push([map.delete(a), map.delete(a)]), look();
      map.set(a, undefined), look();
      map.delete(a), map.delete(b), look();
      seen.push(map.getOrInsert(b, 3), map.getOrInsert(b, 4)), look();
      map.delete(b);
      ${CHURN}
      look(), seen`;
    const gone = [false, undefined, false];
    const onlyB = [false, undefined, true];
    const expected = [[true, false], onlyB, [true, undefined, true], gone, 3, 3, onlyB, gone];
    assert.deepEqual(sandbox({ memoryBytes: MEBIBYTE }).evaluate(source), expected);
  });

  const WATCH = `
    var cleaned = [], registry = new FinalizationRegistry((name) => cleaned.push(name)), live = {}, token = {};
    var refs = (() => [new WeakRef({}), new WeakRef(live)])();
    (() => { registry.register({}, "dead"); registry.register(live, "live"); registry.register({}, "dropped", token); })();
    var wasRegistered = [registry.unregister(token), registry.unregister(token)];
    ${CHURN}
    refs[0].deref() !== undefined`;
  const REPORT = "[refs.map((ref) => ref.deref() !== undefined), cleaned, wasRegistered]";

  test("a WeakRef holds for its own turn, and then a census clears it and cleans up", () => {
    const box = sandbox({ memoryBytes: 2 * MEBIBYTE });
    assert.equal(box.evaluate(WATCH), true);
    box.evaluate(CHURN);
    assert.deepEqual(box.evaluate(REPORT), [[false, true], ["dead"], [true, false]]);
  });

  test("a deterministic sandbox neither clears nor cleans up", () => {
    const box = sandbox({ memoryBytes: 2 * MEBIBYTE }, { deterministic: { seed: 1, now: 0 } });
    box.evaluate(WATCH);
    box.evaluate(CHURN);
    assert.deepEqual(box.evaluate(REPORT), [[true, true], [], [true, false]]);
  });
});

describe("memory held in collections", () => {
  const HOARDING = [
    "const map = new Map(); for (let n = 0; ; n++) map.set(n, n)",
    "const set = new Set(); for (let n = 0; ; n++) set.add('k'.repeat(1000) + n)",
    "const kept = []; for (;;) kept.push(new Set([Array(1000).fill(0)]).values())",
    "const map = new WeakMap(), first = {}; for (let key = first; ; ) map.set(key, (key = {}))",
    "const registry = new FinalizationRegistry(Boolean); for (;;) registry.register(registry, Array(1000).fill(0))",
  ];
  for (const source of HOARDING) {
    test(source, () => {
      assert.throws(
        () => sandbox({ memoryBytes: MEBIBYTE }).evaluate(source),
        (error) => error instanceof LimitError && error.limit === "memory",
      );
    });
  }
});

test("spreading an iterator takes what it has left, and ends it", () => {
  const sources = [
    "new Set(numbers)",
    "new Map(numbers.map((number) => [number, -number]))",
    "numbers",
    "numbers.map((number) => number / 4)",
    "new Float64Array(numbers)",
    "new BigInt64Array(numbers.map(BigInt))",
    "Object.setPrototypeOf(numbers, Object.create(Array.prototype, { 1: { get: () => 'inherited' } }))",
  ];
  const changes = [
    "",
    "source.delete ? source.delete(1) : Reflect.deleteProperty(source, 1)",
    "for (let key = 0; key < size - 2; key++) source.delete?.(key)",
    "source.clear?.(); source.add?.(7)",
  ];
  for (const source of sources)
    for (const change of changes)
      assertAgreesWithHost(`
        return [0, 3, 1024, 1026].flatMap((size) => ["keys", "values", "entries"].flatMap((kind) => [0, 1].map((skipped) => {
          const numbers = Array.from({ length: size }, (_, index) => index), source = ${source}, iterator = source[kind]();
          if (skipped) iterator.next();
          ${change};
          const rest = [...iterator];
          source.add?.("late"); source.push?.("late");
          rest.push("own");
          return [rest.join(";"), iterator.next().done, source.size ?? source.length];
        })))`);
});
