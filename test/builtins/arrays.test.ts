import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import { Sandbox } from "../../src/index.ts";

const PRELUDE = `
  function attempt(run) { try { return run(); } catch (error) { return error.name; } }
  function show(value) {
    if (Object.is(value, -0)) return "-0";
    if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return typeof value === "string" ? "'" + value + "'" : String(value);
    let text = "[";
    for (let i = 0; i < value.length; i++) text += (i > 0 ? " " : "") + (i in value ? show(value[i]) : "_");
    return text + "]";
  }
  let seed = 1;
  function below(bound) { seed = (seed * 48271) % 2147483647; return seed % bound; }`;

const sandbox = (limits = {}) => new Sandbox({ tier: "interpreter", limits });
const program = (body) => `${PRELUDE} show((() => { ${body} })())`;

function agreesWithHost(cases) {
  for (const [name, body] of Object.entries(cases)) {
    test(name, () => assert.equal(sandbox().evaluate(program(body)), runInNewContext(program(body))));
  }
}

/** For what the host lacks, or gets wrong. */
function gives(name, body, expected) {
  test(name, () => assert.equal(sandbox().evaluate(program(body)), expected));
}

describe("whole lists at once", () => {
  agreesWithHost({
    "a spread takes what is left of a table or a string, across batches and past deletions": `
      const set = new Set(Array.from({ length: 2500 }, (_, n) => (n % 500 === 499 ? n / 2 : n)));
      for (let n = 0; n < 2500; n += 7) set.delete(n);
      const started = set.values(), entries = new Map([[1, "a"], [NaN, -0]]).entries();
      started.next();
      const rest = [0.5, ...started];
      set.add("late");
      return [rest, [...started], Array.from(set), [...entries], Array.from("a😀\\ud83d".repeat(700)).join("|")];`,
    "a spread calls a next that is not the iterator's own": `
      const iterator = new Set([1]).values();
      iterator.next = new Map().keys().next;
      return [attempt(() => [...iterator]), attempt(() => Array.from(iterator))];`,
    "spreading and pushing mix whole numbers, fractions and other values": `
      const lists = [[], [1, 2], [1, 0.5], [0.5, "a"], [NaN, 0.5], [-0, , 2]];
      return lists.flatMap((a) => lists.map((b) => { const c = [...a]; c.push(...b, ...a); return [[...a, ...b], c] }));`,
    "a long join takes holes, objects and changes in order": `
      const filled = (item) => Array.from({ length: 1300 }, (_, n) => item(n));
      const lists = [filled((n) => n / 4), filled((n) => [-0, 1e21, "s", NaN][n % 4]), filled((n) => (n % 100 ? n : [null, [n], 1n][n % 3]))];
      for (const list of lists) delete list[600];
      const changed = filled((n) => n);
      changed[40] = { toString() { changed[41] = "new"; changed.length = 700; return "x" } };
      Array.prototype[600] = "inherited";
      try { return [...lists, changed].map((list) => [list.join(""), list.join("; ")]) } finally { Array.prototype.length = 0 }`,
    "new arrays of holes share nothing": `
      return [1, 16, 1024, 1025].map((length) => { new Array(length).fill(1); const a = new Array(length); a[0] = 2; return a });`,
    "a changed copy leaves its source alone, and fills holes": `
      const lists = [[1, 2, 3], [0.5, 1.5, 2], [0.5, , 2], ["a", , NaN], Object.freeze([1, "b", 0.5])];
      return lists.flatMap((a) => [7, 0.25, NaN, "x"].map((v) => [a.with(-0, v), a.with(-1, v), a.toReversed(), a.toSpliced(1, 1, v, v), a]));`,
    "a copy has the length that was read before its arguments": `
      const at = (a, length) => ({ valueOf() { a.length = length; return 1; } });
      return [1, 5].map((length) => { const a = [1, 2, 3], b = [1, 2, 3]; return [a.with(at(a, length), 9), b.toSpliced(at(b, length), 1)] });`,
    "apply reads every kind of typed array": `
      return [Uint32Array.of(4e9, 1), Float64Array.of(0.5, NaN), BigInt64Array.of(1n)].map((a) => Array.of.apply(null, a));`,
    "fromCharCode converts in order, and truncates": `
      const order = [], noted = (n) => ({ valueOf() { order.push(n); return n; } });
      const codes = Array.from({ length: 2100 }, (_, n) => (n % 700 === 1 ? noted(n) : [65.9, -1, 65601, NaN, "66", null, 2 ** 53][n % 7]));
      return [escape(String.fromCharCode(...codes)), escape(String.fromCharCode(-65471.5)), order, typeof codes[1]];`,
    "an array-like with no elements still inherits them": `
      const before = Array.from({ length: 2 });
      const own = Array.from(Object.create({ 1: "parent" }, { length: { value: 2 } }));
      Object.prototype[0] = "root";
      const after = Array.from({ length: 2 });
      delete Object.prototype[0];
      return [before, own, after];`,
    "a slice of arguments keeps holes, and reads a changed length": `
      const slice = (change) => (function () { "use strict"; change(arguments); return [].slice.call(arguments, 1) })(1, 2, 3);
      return [() => {}, (a) => delete a[1], (a) => (a.length = 2), (a) => (a.length = 5),
        (a) => Object.defineProperty(a, 2, { get: () => "got" })].map(slice);`,
  });
  gives(
    "apply reads a typed array up to the length that it claims",
    `return [1, 3].map((value) => Array.of.apply(null, Object.defineProperty(Int8Array.of(-1, 2), "length", { value })));`,
    "[[-1] [-1 2 undefined]]",
  );
});

describe("a sparse array that fills up", () => {
  const FILL = `
    function fill(a, value = (n) => n) { for (let n = 3000; n >= 0; n -= 2) attempt(() => (a[n] = value(n))); return a; }
    function far() { const a = []; a[2999] = "far"; return a; }`;
  const cases = {
    "keeps its elements, holes and names": `
      const named = Object.assign(far(), { name: "kept" }), early = Object.assign([0.5, 1.5], { name: "kept" });
      return [fill([]), fill([], (n) => n / 4), fill(named), fill(early)].map((a) => [a, a.push(0.5), Object.keys(a).slice(-3), a.name]);`,
    "keeps attributes and accessors": `
      const fixed = Object.defineProperty(far(), 2500, { value: "fixed" }), got = Object.defineProperty(far(), 1, { get: () => "got" });
      const closed = Object.defineProperty(far(), "length", { writable: false });
      return [fixed, got, closed].map((a) => [fill(a), attempt(() => a.push(1)), Object.keys(a).length]);`,
    "still inherits and lends elements": `
      const heir = Object.setPrototypeOf(far(), { __proto__: Array.prototype, 1: "parent" }), parent = far(), child = Object.create(parent);
      return [fill(heir)[1], heir.indexOf("parent"), fill(parent).length, child[2], child[2999]];`,
    "goes back and forth, and is cut short": `
      const a = [];
      for (let round = 0; round < 6; round++) {
        const top = a.length + 1500;
        for (let n = 0; n < (round === 3 ? 5 : 400); n++) a[top - below(1400)] = round + n / 2;
        if (round % 3 === 0) a.length = 700;
      }
      return a;`,
    "is enumerated once while it changes": `
      const a = far(), seen = [];
      a[5] = 1;
      for (const key in a) { seen.push(key); fill(a); }
      a.length = 0;
      return [seen, a];`,
  };
  agreesWithHost(Object.fromEntries(Object.entries(cases).map(([name, body]) => [name, FILL + body])));

  test("takes no more memory than a list, while one that stays empty is given no list", () => {
    const limited = sandbox({ memoryBytes: 8 * 2 ** 20 });
    assert.equal(limited.evaluate("var a = []; for (let n = 200000; n--; ) a[n] = n; a.length"), 200000);
    assert.equal(limited.evaluate("var b = []; for (let n = 1; n < 2 ** 26; n *= 2) b[n] = n; b.length"), 2 ** 25 + 1);
  });
});

const RANDOM_STEPS = `
  const pools = [[1, 2, 3], [0.5, 1.5, 2, -0], [0.5, NaN, undefined, "a", null, 7]];
  const log = [];
  for (let round = 0; round < 90; round++) {
    let pool = pools[round % 3];
    const item = () => pool[below(pool.length)], at = () => below(12) - 4;
    let a = [];
    const steps = [
      () => a.push(item(), item()), () => a.push(item()), () => a.pop(), () => a.shift(), () => a.unshift(item()),
      () => a.unshift(item(), item()), () => a.splice(at(), below(3), item()), () => a.splice(at(), 1),
      () => (a = a.slice(at())), () => (a = a.concat([item()], item())), () => a.concat(a), () => a.indexOf(item(), at()),
      () => a.lastIndexOf(item()), () => a.includes(item(), at()), () => a.fill(item(), at(), at()), () => a.reverse(),
      () => a.sort(), () => a.join("-"), () => delete a[below(6)], () => (a.length = below(8)), () => (a = a.map(item)),
      () => a.filter(Boolean), () => a.copyWithin(at(), at()), () => a.toSpliced(at(), 1, item()), () => [a, a].flat(),
      () => a.reduce((count) => count + 1, 0), () => Array.from(a), () => a.toSorted(), () => a.findLastIndex(Boolean),
    ];
    for (let step = 0; step < 40; step++) {
      if (step === 25) pool = pools[below(3)];
      log.push(show(steps[below(steps.length)]()) + show(a));
    }
  }
  return log.join("\\n");`;

describe("Array", () => {
  agreesWithHost({
    "random steps on lists of integers, doubles, holes and mixed values": RANDOM_STEPS,
    "the same steps once a prototype has an element": `Object.prototype[1000] = 0; ${RANDOM_STEPS}`,
    "holes show what the prototype has": `
      Array.prototype[1] = "p";
      return [[0.5, , 2].slice(), [0, , 2].indexOf("p"), [0, ,].pop(), [0, , 2].concat().hasOwnProperty(1)];`,
    "a species that changes after it was used": `
      class Other extends Array {}
      const makes = () => [[1].slice(), [1].map(String), [1].concat(), [1].splice(0)].map((a) => a instanceof Other).join();
      const before = makes();
      Object.defineProperty(Array, Symbol.species, { get: () => Other });
      return [before, makes()];`,
    "spread and from read holes, and copy": `
      return [[1, , 2], [0.5, , 2], ["a", , "b"], Object.freeze(["a", , 1])].map((a) => {
        const copies = [[...a], [0, ...a, ...a], Array.from(a), Array.of.apply(null, a), a.concat([, 1.5], 2)];
        for (const copy of copies) copy[0] = "changed";
        return [a, copies];
      });`,
    "concat asks what is spreadable": `
      const closed = Object.assign([1], { [Symbol.isConcatSpreadable]: false });
      return [0].concat(closed, { length: 2, 1: "x", [Symbol.isConcatSpreadable]: true }, new Proxy([5], {}));`,
    "a frozen array is read and never written": `
      const a = Object.freeze([2, 1]);
      return [a.slice().push(1), ...["push", "pop", "shift", "sort", "reverse", "fill"].map((name) => attempt(() => a[name]())), Object.create(a)[1]];`,
    "sort is stable at every length": `
      return [2, 31, 32, 33, 65, 1000].map((length) =>
        Array.from({ length }, (_, id) => ({ id, key: below(7) })).sort((x, y) => x.key - y.key).map(({ id }) => id).join());`,
    "sort keeps every element under a comparator that lies or throws": `
      const a = Array.from({ length: 200 }, (_, i) => i);
      const shuffled = a.toSorted(() => below(3) - 1);
      return [shuffled.sort((x, y) => x - y), attempt(() => a.sort((x) => x === 150 ? null.x : -1)), a];`,
    "long strings compare by their text": `
      const long = (end) => "x".repeat(1000) + end;
      return [[long("a"), long("b")].indexOf(long("b")), [long("b"), long("a")].sort()[0] === long("a")];`,
    "join passes over a cycle, and recovers from a throw": `
      const a = [1]; a.push([a, 2]);
      const b = [Symbol()], failed = attempt(() => b.join()); b[0] = 3;
      return [String(a), failed, b.join()];`,
    "join reads strings after its separator has changed them": `
      const a = ["a", "b", "c"], long = "x".repeat(200);
      const joinAfter = (change) => a.join({ toString() { change(); return "-"; } });
      return [joinAfter(() => a.push("d")), joinAfter(() => a.length = 2), [long, "", long].join("") === long + long];`,
    "nesting too deep is a RangeError": `
      const a = []; a.push(a);
      let deep = []; for (let i = 0; i < 20000; i++) deep = [deep];
      return [attempt(() => a.flat(Infinity)), attempt(() => deep.join())];`,
    "lists too long for one host call": `
      const a = new Array(4_200_000).fill(0); a[4_199_999] = 1;
      return [a.length, a.indexOf(1, 4_000_000), a.slice(3_100_000).at(-1), a.shift(), a.pop()];`,
  });

  gives(
    "an argument's conversion shrinks the array",
    `
      const run = (use) => { const a = [1, 2, 3, 4]; return [use(a, { valueOf: () => (a.length = 1) }), a]; };
      return [run((a, n) => a.slice(n)), run((a, n) => a.splice(n, 2)), run((a, n) => a.fill(0, n)), run((a, n) => a.includes(undefined, n))];`,
    "[[[_ _ _] [1]] [[_ _] [1 _]] [[1 0 0 0] [1 0 0 0]] [true [1]]]",
  );

  test("a fast path costs the fuel of the slow one", () => {
    // biome-ignore format: a paragraph reads better than a column
    const calls = [
      "push(1, 2)", "pop()", "shift()", "unshift(1)", "unshift(1, 2)", "splice(5, 70, 1)", "splice(5, 1, 1)", "slice(3)",
      "concat(a, 1)", "indexOf(60)", "includes(-1)", "fill(0, 2)", "reverse()", "map(String)",
      "constructor.from(a)", "concat.apply([], a)", "concat([...a, ...a])",
    ];
    // biome-ignore format: a paragraph reads better than a column
    const takers = [
      "new Set(a)", "new Map(a.map((x) => [x, x]))", "new Int8Array(a)", "new Int8Array(a.map((x) => x / 2))",
      "Int8Array.from(a)", "new Int8Array(300).set(a, 1)",
    ];
    for (const call of [...calls.map((method) => `a.${method}`), ...takers]) {
      const [fast, slow] = ["", "Object.prototype[1000] = 0"].map((spoiler) => {
        const guest = sandbox();
        guest.evaluate(`var a = Array.from({ length: 200 }, (_, i) => i); ${spoiler}`);
        const before = guest.usage.fuel;
        guest.evaluate(`void ${call}`);
        return guest.usage.fuel - before;
      });
      assert.equal(fast, slow, call);
    }
  });
});

describe("binary data", () => {
  agreesWithHost({
    "every type converts as it stores": `
      const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
      const values = [1.5, -129, 300, 2 ** 32 + 5, NaN, -0, "7", null];
      return types.map((Type) => [new Type(values), new Type(Float64Array.from(values)).sort(), new Type(values).reverse()]);`,
    "every type takes an array of numbers, with a hole as NaN or as what is inherited": `
      const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array, BigInt64Array];
      const lists = [[], [1, -129, 300], [1.5, 2.5, -0, 2 ** 32 + 5], [, 1, ,], [0.5, , 1e40], [NaN, 1], Object.freeze([7, 0.5])];
      const setAt = (Type, list, at) => { const target = new Type(5); target.set(list, at); return target; };
      const takeAll = () => types.map((Type) => lists.map((list) =>
        [() => new Type(list), () => Type.from(list), () => setAt(Type, list, 2)].map(attempt)));
      const plain = takeAll();
      Array.prototype[1] = 9;
      const inherited = takeAll();
      delete Array.prototype[1];
      return [plain, inherited];`,
    "a constructor takes an array's values before it converts any, and follows its iterator": `
      const list = [1, { valueOf() { list[2] = 9; return 2; } }, 3], own = [1, 2];
      own[Symbol.iterator] = function* () { yield 5; };
      return [new Uint8Array(list), new Uint8Array(own)];`,
    "from keeps to the length that it read, though the constructor resizes the source": `
      return [(list) => list.push(4, 5), (list) => list.length = 1].map((resize) => [[1, 2, 3], [0.5, 1.5]].map((list) => {
        list[Symbol.iterator] = undefined;
        return Float64Array.from.call(function (length) { resize(list); return new Float64Array(length); }, list);
      }));`,
    "reversing takes an odd length, a part of a buffer, and more than one host call would": `
      const whole = Int16Array.of(1, 2, 3, 4, 5, 6), long = new Uint8Array(2 ** 20 + 1).fill(1, 0, 2).reverse();
      whole.subarray(1, 4).reverse();
      return [whole, new Int8Array(0).reverse(), BigInt64Array.of(1n, 2n).reverse(), long.indexOf(1)];`,
    "views follow a buffer that shrinks and grows": `
      const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
      const tracking = new Uint16Array(buffer, 2), fixed = new Uint16Array(buffer, 4, 2), view = new DataView(buffer, 6);
      return [4, 16, 0].map((size) => (buffer.resize(size), [tracking.length, fixed.byteOffset, attempt(() => fixed.at(0)), attempt(() => view.byteLength)]));`,
    "overlapping copies longer than one host call": `
      const bytes = new Uint8Array(2_500_000), marks = [0, 2 ** 20 - 1, 2 ** 20, 2 ** 21];
      for (const mark of marks) bytes[mark] = 1;
      bytes.copyWithin(3, 0); bytes.set(bytes.subarray(0, -5), 5); bytes.copyWithin(0, 1);
      const found = [];
      for (let at = bytes.indexOf(1); at >= 0; at = bytes.indexOf(1, at + 1)) found.push(at);
      return found;`,
    "sorting across runs puts -0 first and NaN last": `
      const a = new Float32Array(70000);
      for (let i = 0; i < 700; i++) a.fill([NaN, 0, -0, below(99) - 50][below(4)], i * 100, i * 100 + 100);
      a.sort();
      return Array.from({ length: 700 }, (_, i) => a[i * 100]);`,
    "a numeric name is never a property": `
      const a = new Uint8Array(1);
      for (const key of ["-0", "1.5", "Infinity", "NaN", "1e+21", "01", "Name", 5]) a[key] = 1;
      return Object.keys(a);`,
    "DataView in both byte orders": `
      const view = new DataView(new ArrayBuffer(12), 2);
      view.setFloat64(0, Math.PI); view.setUint16(8, -2, true); view.setBigUint64(1, -3n);
      return [new Uint8Array(view.buffer), view.getInt32(6, true), view.getBigInt64(0), attempt(() => view.getInt16(9))];`,
    "Atomics wrap their operands": `
      const a = new Int8Array([100]), b = new BigUint64Array(1);
      return [Atomics.add(a, 0, 2 ** 40 + 100), Atomics.compareExchange(a, 0, 200, 1), a, Atomics.sub(b, 0, 1n), b];`,
  });

  gives(
    "a tracking view of a buffer that ends in part of an element",
    `const buffer = new ArrayBuffer(5, { maxByteLength: 8 }); new Uint8Array(buffer).fill(9);
     const words = new Uint32Array(buffer), before = words.length; buffer.resize(8);
     return [before, words.length, new Uint8Array(buffer)];`,
    "[1 2 [9 9 9 9 9 0 0 0]]",
  );
  gives(
    "transfer empties every view",
    `const a = Uint8Array.of(1, 2), view = new DataView(a.buffer), moved = a.buffer.transfer();
     return [a.length, a[0], a.buffer.detached, attempt(() => view.getInt8(0)), new Uint8Array(moved.transfer(3))];`,
    "[0 undefined true 'TypeError' [1 2 0]]",
  );
  gives(
    "Float16 keeps every value, and rounds ties to even",
    `const bits = Uint16Array.from({ length: 0x7c01 }, (_, i) => i), copy = Float16Array.from(new Float16Array(bits.buffer));
     return [new Uint16Array(copy.buffer).every((x, i) => x === i), Float16Array.of(2049, 2051, 65519.9, 65520, 2 ** -25, -(2 ** -25)).sort()];`,
    "[true [-0 0 2048 2052 65504 Infinity]]",
  );
  gives(
    "base64 writes what precedes a fault",
    `const a = new Uint8Array(5), strict = { lastChunkHandling: "strict" };
     return [attempt(() => a.setFromBase64("AQID !")), a, attempt(() => Uint8Array.fromBase64("AR==", strict)), Uint8Array.fromBase64("A Q")];`,
    "['SyntaxError' [1 2 3 0 0] 'SyntaxError' [1]]",
  );

  test("base64 and hex agree with Node's, across pieces", () => {
    const bytes = Buffer.from(Array.from({ length: 7000 }, (_, index) => index * 7));
    const guest = sandbox();
    guest.evaluate(`var bytes = Uint8Array.fromHex("${bytes.toString("hex").toUpperCase()}"); 0`);
    assert.equal(guest.evaluate("bytes.toBase64()"), bytes.toString("base64"));
    assert.equal(
      guest.evaluate("bytes.toBase64({ alphabet: 'base64url', omitPadding: true })"),
      bytes.toString("base64url"),
    );
    assert.equal(guest.evaluate("Uint8Array.fromBase64(bytes.toBase64()).toHex()"), bytes.toString("hex"));
  });

  test("waitAsync ends by a notification or a timeout", async () => {
    const source = `
      const cells = new Int32Array(new SharedArrayBuffer(8));
      const waits = [Atomics.waitAsync(cells, 0, 0, 1e6), Atomics.waitAsync(cells, 0, 0, 1), Atomics.waitAsync(cells, 1, 5)];
      [Atomics.notify(cells, 0, 1), ...await Promise.all(waits.map(({ value }) => value))].join()`;
    assert.equal(await sandbox().run(source), "1,ok,timed-out,not-equal");
  });
});

describe("arrays under limits", () => {
  // biome-ignore format: a paragraph reads better than a column
  const endless = [
    "copyWithin(0, 1)", "every(String)", "filter(String)", "find(() => 0)", "findLast(() => 0)", "flat()", "forEach(String)",
    "includes(1)", "indexOf(1)", "join('')", "lastIndexOf(1)", "map(String)", "reduce(String)", "reverse()", "shift()",
    "slice()", "sort()", "splice(0, 1)", "toReversed()", "toSorted()", "unshift(1)", "with(0, 1)", "fill(1)", "concat()",
  ];
  const receivers = {
    "a sparse array": "new Array(2 ** 32 - 2)",
    "an array-like": "({ __proto__: Array.prototype, length: 2 ** 32 - 2, [Symbol.isConcatSpreadable]: true })",
  };
  for (const [name, receiver] of Object.entries(receivers)) {
    test(`every method stops on ${name}`, () => {
      for (const call of endless) {
        assert.throws(() => sandbox({ fuel: 3000 }).evaluate(`${receiver}.${call}`), { limit: "fuel" }, call);
        assert.throws(() => sandbox({ timeoutMs: 3 }).evaluate(`${receiver}.${call}`), { limit: "time" }, call);
      }
    });
  }

  test("one call on a long typed array pays fuel", () => {
    for (const call of [
      "sort()",
      "fill(1)",
      "slice()",
      "indexOf(1)",
      "reverse()",
      "toHex()",
      "copyWithin(1, 0)",
      "join()",
    ]) {
      assert.throws(
        () => sandbox({ fuel: 100_000 }).evaluate(`void new Uint8Array(4e6).${call}`),
        { limit: "fuel" },
        call,
      );
    }
  });

  test("what arrays and buffers hold counts as memory", () => {
    for (const source of [
      "new ArrayBuffer(1e9)",
      "new Float64Array(1e8)",
      "new ArrayBuffer(0, { maxByteLength: 1e9 }).resize(1e9)",
      "new Array(5e7).fill(0)",
      "Array.from({ length: 1e9 })",
      "new Array(1e5).join('x'.repeat(200))",
      "for (let a = [1]; ; ) a = a.concat(a)",
      "for (const kept = []; ; ) kept.push(new Uint8Array(1e5).subarray(0, 1))",
      "for (const kept = []; kept.length < 100; ) kept.push(new ArrayBuffer(0, { maxByteLength: 2 ** 32 }))",
      "for (const cells = new Int32Array(new SharedArrayBuffer(4)); ; ) Atomics.waitAsync(cells, 0, 0)",
    ]) {
      assert.throws(() => sandbox({ memoryBytes: 2 ** 21 }).evaluate(source), { limit: "memory" }, source);
    }
  });

  test("dead buffers and the views of one buffer do not", () => {
    const source = `
      const bytes = new Uint8Array(1e6), views = [];
      for (let i = 0; i < 200; i++) views.push(bytes.subarray(i)), bytes.slice(0, 2e5);
      views.length`;
    assert.equal(sandbox({ memoryBytes: 2 ** 21 }).evaluate(source), 200);
  });
});
