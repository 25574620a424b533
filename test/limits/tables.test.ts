// Objects and arrays that serve as tables, with keys that lie far apart, or that come and go.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Sandbox } from "../../src/index.ts";
import { MAX_HOST_ENTRIES } from "../../src/runtime/host-tables.ts";
import { indexedStoreOf } from "../../src/runtime/indexed-store.ts";
import { LargeProperties } from "../../src/runtime/large-properties.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { assertSameAsNode, globalOf } from "../jit/harness.ts";
import { MIB, PATIENT_MS } from "../sandbox/harness.ts";

const RANDOM = "let seed = 1; const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;";

test("holes do not spend the memory limit", () => {
  const ways = {
    queue: ["for (let n = 0; n < 400_000; n++) { table[n] = n; delete table[n - 3] }", 3],
    strides: ["for (let n = 0; n < 5_000; n++) table[n * stride] = n", 5_000],
  };
  for (const start of ["table = {}, stride = 64", "table = [], stride = 1000", "table = [0.5], stride = 1000"]) {
    for (const [name, [source, count]] of Object.entries(ways)) {
      const box = new Sandbox({ limits: { memoryBytes: 2 * MIB, timeoutMs: PATIENT_MS } });
      assert.equal(box.evaluate(`var ${start}; ${source}; Object.keys(table).length`), count, `${name}: ${start}`);
    }
  }
});

test("an object's elements go into a list once they lie close enough, unless one has attributes", () => {
  const box = new Sandbox();
  const cases = [
    ["{}", "100 + 3 * n", true],
    ["{}", "999 - n", true],
    ["{}", "100 + 80 * n", false],
    ["Object.defineProperty({}, 90, { value: 1 })", "100 + n", false],
  ];
  for (const [start, key, isListed] of cases) {
    const source = `var table = ${start}; for (var n = 0; n < 500; n++) table[${key}] = n; table[90] = 2; Object.entries(table)`;
    assert.equal(JSON.stringify(box.evaluate(source)), JSON.stringify(runInNewContext(source)));
    assert.equal(indexedStoreOf(globalOf(box, "table")).sparse === null, isListed, source);
  }
});

test("scattered elements agree with the host as they are added, changed and deleted", () => {
  assertSameAsNode(`${RANDOM}
    function f(table, key, n) {
      const action = below(8);
      if (action < 3) return delete table[key];
      if (action < 6) return (table[key] = n % 3 === 0 ? undefined : n);
      return [table[key], key in table];
    }
    [{}, [], { __proto__: { 90: "lent" } }].map((table) => {
      const log = [];
      for (const [first, stride, span] of [[0, 1, 1500], [0, 90, 300], [2 ** 31 - 900, 9, 200], [2 ** 32 - 9, 1, 12]]) {
        for (let n = 0; n < 2500; n++) log.push(f(table, first + stride * below(span), n));
        log.push(Object.entries(table));
        for (const key in table) if (below(40) > 0) delete table[key];
        log.push(Object.entries(table), table.length);
      }
      return log;
    })`);
});

test("a scattered element keeps its attributes when it is assigned, and a copy has its own", () => {
  assertSameAsNode(`function f(table, n) { table[5000] = table[6000] = table[7000] = table[8000] = n; }
    [{}, []].map((table) => {
      const log = [];
      table[5000] = 0;
      const copy = { ...table };
      Object.defineProperties(table, {
        6000: { value: "fixed", enumerable: true },
        7000: { value: 0, writable: true },
        8000: { get: () => "got", set: (n) => log.push(n), enumerable: true },
      });
      for (let n = 0; n < 50; n++) f(n < 25 ? table : Object.seal(table), n);
      for (const key in table) log.push(key);
      return [log, copy, Object.getOwnPropertyDescriptors(table)];
    })`);
});

test("copies of a sparse array keep its holes, and see what it inherits or computes", () => {
  assertSameAsNode(`function f(array) {
      return [array.slice(2, 9000), array.slice(5000), [0].concat(array, 1)].map((copy) => [copy.length, Object.entries(copy)]);
    }
    const sparse = () => Object.assign([1, 2, 3], { 9000: "last", 4999: 0.5, 5000: undefined });
    const heir = Object.setPrototypeOf(sparse(), { __proto__: Array.prototype, 7000: "lent" });
    const growing = Object.defineProperty(sparse(), 6000, { get() { return (this[6001] = "added"); } });
    [heir, growing, ...Array.from({ length: 60 }, sparse)].map(f)`);
});

test("a table is whole wherever the clock stops a change to its form", () => {
  const changes = [
    ["{}, 2000", "for (let n = 0; n < 2000; n++) if (n % 50 > 0) delete table[n]"],
    ["{}, 2000", "for (let n = 0; n < 300; n++) table[5000 + 100 * n] = 1"],
    ["[], 2000", "for (let n = 9000; n > 6000; n--) table[n] = 1"],
  ];
  for (const [start, change] of changes) {
    let stops = 0;
    for (let allowed = 1, isStopped = true; isStopped; allowed += 1 + (allowed >> 2)) {
      const box = new Sandbox({ tier: "interpreter", limits: { timeoutMs: PATIENT_MS } });
      const run = box.evaluate(
        `var [table, count] = [${start}]; for (let n = 0; n < count; n++) table[n] = n; () => { ${change} }`,
      );
      const { meter } = box[ISOLATE].realm;
      let reads = 0;
      meter.isWary = true;
      meter.onPoll = () => {
        if (++reads === allowed) meter.budget.wallDeadline = 0;
      };
      isStopped = false;
      try {
        run();
      } catch (error) {
        assert.equal(error.limit, "time");
        isStopped = true;
        stops++;
      }
      meter.onPoll = null;
      meter.isWary = false;
      const keys = box.evaluate("Object.keys(table).filter((key) => table[key] === (key < count ? +key : 1))");
      assert.deepEqual(keys, [...new Set(box.evaluate("Object.keys(table)"))]);
      assert.equal(keys.filter((key) => key < 2000 && key % 50 === 0).length, 40);
    }
    assert.ok(stops > 20, change);
  }
});

test("a large dictionary keeps its order as names come and go", () => {
  assertSameAsNode(`${RANDOM}
    function f(table, name, n) {
      if (below(3) === 0) return delete table[name];
      const before = table[name];
      table[name] = n;
      return before;
    }
    const table = {}, heir = Object.create(table), log = [];
    for (let n = 0; n < 9000; n++) log.push(f(table, "k" + below(n % 2 === 0 ? 3 : 2500), n), heir.k1);
    Object.defineProperty(table, Object.keys(table)[5], { writable: false });
    [log, Object.entries(table), { ...table }, Object.isFrozen(Object.freeze(table))]`);
});

test("no host table of a dictionary passes the greatest size, and emptied ones are joined", () => {
  const table = new LargeProperties(new Map());
  const add = (first, end) => {
    for (let key = first; key < end; key++) table.set(key, { key });
  };
  const count = 2 * MAX_HOST_ENTRIES + 1000;
  add(0, count);
  assert.deepEqual(
    table.parts.map(({ size }) => size),
    [MAX_HOST_ENTRIES, MAX_HOST_ENTRIES, 768],
  );
  for (let key = 0; key < count; key++) if (key % 100_000 > 0) table.delete(key);
  add(count, count + 256);
  assert.equal(table.parts.length, 1);
  assert.equal(table.size, 6 + 256);
  assert.deepEqual(Array.from(table.values(), ({ key }) => key).slice(4, 8), [400_000, 500_000, count, count + 1]);
});
