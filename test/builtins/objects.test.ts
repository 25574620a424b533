import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext } from "node:vm";
import { LimitError, Sandbox } from "../../src/index.ts";

const PRELUDE = `
  function attempt(run) { try { return run(); } catch (error) { return error.name; } }
  function attributes(object) {
    return Reflect.ownKeys(object).map((key) => {
      const found = Object.getOwnPropertyDescriptor(object, key);
      return String(key) + (found.writable ? "w" : "-") + (found.enumerable ? "e" : "-") + (found.configurable ? "c" : "-");
    });
  }`;

function evaluate(source, limits = {}) {
  return new Sandbox({ tier: "interpreter", limits }).evaluate(source);
}

/** Each body returns something that JSON can write, and the host's engine gives the expected value. */
function agreesWithHost(cases) {
  for (const [name, body] of Object.entries(cases)) {
    test(name, () => {
      const source = `${PRELUDE} JSON.stringify((() => { ${body} })())`;
      assert.equal(evaluate(source), runInNewContext(source));
    });
  }
}

describe("Object", () => {
  agreesWithHost({
    "lists indices, then names, then symbols": `
      const object = { b: 1, 4e9: 1, 2: 1, 900: 1, [Symbol("s")]: 1, a: 1, 1: 1 };
      return [Object.keys(object), Object.entries(object), attributes(object), Object.keys("ab"), Object.keys([1, , 3])];`,
    "says whether an object is sealed or frozen after each change, though it has been asked before": `
      const table = (key) => Object.fromEntries(Array.from({ length: 40 }, (_, n) => [key(n), n]));
      const makers = [() => ({ a: 1 }), () => table((n) => "k" + n), () => table((n) => n * n), () => [1, , 2],
        () => Object.assign([1], { a: 1 }), () => ({ get 0() {}, get a() {} }), () => () => {}, () => new (class { #a; b })];
      const each = (change) => (o) => Reflect.ownKeys(o).forEach((key) => change(o, key));
      const readOnly = each((o, key) => "value" in Object.getOwnPropertyDescriptor(o, key) && Object.defineProperty(o, key, { writable: false }));
      const plans = [[Object.seal, Object.seal, Object.freeze, Object.freeze], [Object.freeze, Object.create, Object.seal],
        [Object.preventExtensions, readOnly, each((o, key) => Object.defineProperty(o, key, { configurable: false }))]];
      return makers.map((make) => plans.map((plan) => {
        const o = make();
        return plan.map((step) => (step(o), [Object.isSealed(o), Object.isFrozen(o), attributes(o)]));
      }));`,
    "sees changes that a getter makes while it enumerates": `
      const make = () => ({ get a() { delete this.b; this.c = 5; this.z = 1; return 1; }, b: 2, c: 3 });
      return [Object.values(make()), Object.entries(make()), Object.assign({}, make()), JSON.stringify(make())];`,
    "keeps a long key equal to its string": `
      const key = "k".repeat(1000), object = { [key]: 1 };
      return [Object.keys(object)[0] === key, Object.entries(object)[0][0] === key, Reflect.ownKeys(object)[0] === key];`,
    "assigns through a setter that appears after the shape is warm": `
      const parent = {}, log = [];
      for (let turn = 0; turn < 6; turn++) {
        if (turn === 3) Object.defineProperty(parent, "a", { set(value) { log.push(value); } });
        log.push(Object.assign(Object.create(parent), { a: turn, b: "x" }));
      }
      return [log, attempt(() => Object.assign(Object.freeze({ a: 1 }), { a: 2 }))];`,
    "freezes and seals every kind of storage": `
      const table = Object.fromEntries(Array.from({ length: 40 }, (_, index) => ["k" + index, index]));
      const makers = [() => ({ a: 1, get b() {} }), () => ({ 0: 1, a: 1 }), () => [1, , 3], () => [0.5, , 2],
        () => Object.assign([1], { a: 1 }), () => ({ ...table }), () => new String("ab"), () => [], () => () => {}];
      return makers.flatMap((make) => [Object.seal, Object.freeze].map((restrict) => {
        const object = restrict(make());
        return [attributes(object), Object.isSealed(object), Reflect.set(object, 0, 9), Reflect.set(object, "a", 9)];
      }));`,
    "keeps the other values when a property is deleted": `
      return [0, 2, 3, 6].map((position) => {
        const object = {};
        for (const key of "abcdefg") object[key] = key;
        delete object["abcdefg"[position]];
        return Object.assign(object, { y: 1, z: 2 });
      });`,
    "lists a dictionary's keys anew after each change": `
      const table = Object.fromEntries(Array.from({ length: 30 }, (_, index) => ["k" + index, index]));
      return [() => {}, () => delete table.k3, () => (table.k3 = 1), () => (table[Symbol("s")] = 1), () => (table[2] = 1),
        () => Object.defineProperty(table, "k4", { enumerable: false }), () => Object.keys(table).fill(0)].map((change) =>
        (change(), [Object.keys(table), Object.getOwnPropertyNames(table), Object.getOwnPropertySymbols(table).length]));`,
    "for-in passes over what is shadowed or deleted, at any depth": `
      const list = (object, visit = () => {}) => { const keys = []; for (const key in object) keys.push(key), visit(); return keys; };
      return [0, 2, 9].map((depth) => {
        const base = { a: 1, b: 1, length: 1, z: 1 };
        let parent = base;
        for (let link = 0; link < depth; link++) parent = Object.create(parent, { b: { value: 1 }, ["n" + link]: { enumerable: true } });
        const array = Object.setPrototypeOf(Object.assign([1, , 3], { a: 2 }), parent);
        const indexed = Object.create(parent, { 1: { value: 1 }, 0: { enumerable: true }, a: { enumerable: true } });
        return [list(array), list(indexed), list(array, () => { array.length = 1; delete base.z; })];
      });`,
    "spreads over earlier properties, and leaves out what a pattern names": `
      const source = Object.freeze({ a: 1, b: 2, c: 3 }), { b, ["c"]: c, ...rest } = source;
      const copy = { get a() {}, b: 0, z: 1, ...source, ...{ b: "s" } };
      return [rest, copy, attributes(copy), attributes({ ...source }), { ...{ get a() { delete this.b; return 1; }, b: 2 } }];`,
    "leaves private fields writable in a frozen object": `
      class Counter { #count = 0; next() { return ++this.#count; } }
      const counter = Object.freeze(new Counter());
      return [counter.next(), counter.next(), Object.isFrozen(counter), Object.keys(counter)];`,
    "reads inherited descriptor fields": `
      Object.prototype.enumerable = true;
      const object = Object.defineProperty({}, "a", { value: 1 });
      delete Object.prototype.enumerable;
      return attributes(Object.defineProperty(object, "b", { value: 1 }));`,
    "tags each kind of value": `
      return [1, "", true, null, undefined, 1n, Symbol(), [], new Proxy([], {}), new Proxy(() => {}, {}), new Date(0), /a/,
        new TypeError(), Math, (function () { return arguments; })()].map((value) => Object.prototype.toString.call(value));`,
    "tags a primitive by its prototype, and shows a getter its wrapper": `
      const tags = () => [1, "", "s".repeat(300), true, 1n, Symbol()].map((value) => Object.prototype.toString.call(value));
      for (let round = 0; round < 200; round++) tags();
      delete BigInt.prototype[Symbol.toStringTag];
      delete Symbol.prototype[Symbol.toStringTag];
      const bare = tags();
      Number.prototype[Symbol.toStringTag] = "Count";
      String.prototype[Symbol.toStringTag] = 5;
      Object.defineProperty(Object.prototype, Symbol.toStringTag, { get() { "use strict"; return typeof this; } });
      return [bare, tags()];`,
  });
});

describe("functions and errors", () => {
  agreesWithHost({
    "binds names, lengths, arguments and construction": `
      function Point(x, y, z) { this.all = [x, y, z, new.target === Point]; }
      const twice = Point.bind(null, 1).bind(null, 2);
      Object.defineProperty(Point, "length", { value: Infinity });
      return [twice.name, twice.length, new twice(3), new twice() instanceof twice, String(Point.bind().length), String(twice)];`,
    "ties arguments to parameters until each is cut loose": `
      function f(a, b, c, missing) {
        const seen = [], look = () => seen.push([].slice.call(arguments), Object.create(arguments)[0], 1 in arguments, 3 in arguments);
        a = "a"; missing = "m"; look();
        delete arguments[1]; b = "b"; look();
        Object.defineProperty(arguments, 0, { writable: false }); a = "later"; arguments[2] = "c"; look();
        return [seen, c, attributes(arguments)];
      }
      return [f(1, 2, 3), f(1), f(1, 2, 3, 4, 5)];`,
    "builds functions from text": `
      return [Function("a", "b", "return a + b")(1, 2), String(Function("a", "")), attempt(() => Function("/*", "*/){"))];`,
    "restricts caller only on strict functions": `
      return [attempt(() => (function () {}).caller ?? "none"), attempt(() => (function () { "use strict"; }).caller)];`,
    "gives errors their own properties": `
      return [new Error("m", { cause: 0 }), new AggregateError(new Set([1]), "m"), RangeError()].map((error) =>
        [attributes(error).filter((text) => !text.startsWith("stack")).sort(), String(error), error.errors]);`,
  });

  // Hosts differ here: some make it an accessor.
  test("a stack is a writable, configurable property of the error's own", () => {
    const { value, ...attributes } = evaluate(`Object.getOwnPropertyDescriptor(new Error("m"), "stack")`);
    assert.match(value, /^Error: m/);
    assert.deepEqual(attributes, { writable: true, enumerable: false, configurable: true });
  });

  test("a stack starts below the constructors, or below the function named", () => {
    const stacks = evaluate(`
      class Base extends Error { constructor() { super("boom"); } }
      class Leaf extends Base {}
      function inner() { const holder = { name: "N", message: "m" }; Error.captureStackTrace(holder, inner); return holder; }
      function outer() { return [new Leaf().stack, inner().stack]; }
      outer()`);
    assert.match(stacks[0], /^Error: boom\n {4}at outer \(.*:5:\d+\)\n/);
    assert.match(stacks[1], /^N: m\n {4}at outer /);
    assert.equal(evaluate("Error.stackTraceLimit = 0; new TypeError('t').stack"), "TypeError: t");
  });
});

describe("Proxy", () => {
  agreesWithHost({
    "calls traps in the standard's order": `
      const log = [];
      const spy = new Proxy({}, { get: (_, trap) => (...values) => (log.push(trap), Reflect[trap](...values)) });
      const proxy = new Proxy({ a: 1, 0: 2 }, spy);
      proxy.b = 3; Object.entries(proxy); JSON.stringify(proxy); "a" in Object.create(proxy); delete proxy.a;
      Object.freeze(proxy);
      return log;`,
    "enforces the invariants": `
      const target = Object.freeze({ a: 1 });
      const lies = { get: 2, has: false, set: true, deleteProperty: true, ownKeys: [], getPrototypeOf: null, isExtensible: true };
      return Object.keys(lies).map((trap) => attempt(() => Reflect[trap](new Proxy(target, { [trap]: () => lies[trap] }), "a", 2)));`,
    "stops working once revoked": `
      const { proxy, revoke } = Proxy.revocable(function () {}, {});
      revoke();
      return [typeof proxy, attempt(proxy), attempt(() => new proxy()), attempt(() => Array.isArray(proxy))];`,
  });
});

describe("numbers", () => {
  agreesWithHost({
    "reads long text as it reads short text": `
      const zeros = "0".repeat(3000), spaces = " ".repeat(3000);
      const texts = [zeros, "-" + zeros, zeros + "12.5", "0." + zeros + "1e3001", "1" + zeros + "e-3000", "1" + zeros,
        "9007199254740993." + zeros, "9007199254740993." + zeros + "1", spaces, spaces + "-Infinity" + spaces, spaces + ".",
        spaces + ".5e", spaces + "5.e1", "1e" + zeros + "2", "1e-" + "9".repeat(3000), "0x" + zeros + "fF", "0x" + zeros, "0x" + spaces,
        "0b" + zeros + "12", "-0x" + zeros + "1", zeros + "x10", spaces + "1 2", "0o" + "7".repeat(3000), "+" + zeros + "1e+1px"];
      return texts.map((text) => [Number(text), parseFloat(text), parseInt(text), parseInt(text, 16), parseInt(text, 36)]
        .map((number) => (Object.is(number, -0) ? "-0" : String(number))));`,
    "writes and reads long BigInts in parts": `
      return [10n ** 45000n, 1n - 10n ** 45000n, 7n ** 50000n + 1n].map((big) =>
        [String(big), big.toString(7), BigInt(" " + big + " ".repeat(70000)) === big, attempt(() => BigInt(big + " 1"))]);`,
    "truncates BigInts to any width": `
      return [BigInt.asIntN(8, 255n), BigInt.asUintN(300, -1n), BigInt.asIntN(2 ** 40, -5n), BigInt(1e100)].map(String);`,
  });

  test("sumPrecise rounds once", () => {
    const sums = [
      [[1e308, 1e308, 0.1, -1e308, -1e308], 0.1],
      [[1, 2 ** -53], 1],
      [[1, 2 ** -53, Number.MIN_VALUE], 1 + Number.EPSILON],
      [[Number.MIN_VALUE, Number.MIN_VALUE], 2 * Number.MIN_VALUE],
      [[-Number.MAX_VALUE, -Number.MAX_VALUE], -Infinity],
      [[Infinity, -Infinity], NaN],
    ];
    for (const [terms, sum] of sums) assert.equal(evaluate(`Math.sumPrecise([${terms}])`), sum);
  });

  test("f16round rounds to even", () => {
    const rounded = evaluate("[2049, 2051, 65519, 65520, 2 ** -25, -(2 ** -26), 1.337].map(Math.f16round)");
    assert.deepEqual(rounded, [2048, 2052, 65504, Infinity, 0, -0, 1.3369140625]);
  });
});

describe("JSON", () => {
  agreesWithHost({
    "accepts and refuses the same texts": String.raw`
      const sample = '{"a":[1,-0.25,2e+3,true,null,{}],"b\\n":"\\u00e9\\"", "0":[ ],"a":false,"__proto__":10}';
      const results = [];
      for (let index = 0; index <= sample.length; index++) {
        for (const piece of ["", ",", "0", "-", '"', "]", "}", "\\", "\t", "e", "."]) {
          for (const skip of [0, 1]) results.push(attempt(() => JSON.parse(sample.slice(0, index) + piece + sample.slice(index + skip))));
        }
      }
      return results;`,
    "reads numbers exactly": `
      const texts = ["0.1", "-0", "0.3", "123456789012345", "1234567890123456789", "4.35", "0.000001234567", "1e400", "2147483648"];
      return texts.map((text) => Object.is(JSON.parse(text), Number(text)));`,
    "keeps apart objects whose keys only look alike": `
      return JSON.parse('[{"ab":1,"m":2,"z":3},{"ab":1,"n":2,"z":3},{"ac":"s","m":null,"z":3},{"Aa":1},{"BB":2}]');`,
    "quotes long text with pairs and lone surrogates at every offset": String.raw`
      return ["", "a"].map((lead) => JSON.stringify(lead + "😀".repeat(9000) + "\ud800\n" + "\udc00".repeat(3)));`,
    "applies toJSON, replacers and gaps": `
      const value = { a: [undefined, () => {}, NaN, new Number(1), {}, []], b: undefined, 1: { toJSON: (key) => key }, c: { d: undefined } };
      return [JSON.stringify(value), JSON.stringify(value, null, 2), JSON.stringify(value, ["c", 1, "c"], "--"),
        JSON.stringify(value, (key, each) => (typeof each === "number" ? key : each))];`,
    "finds a cycle at any depth, and allows a repeat": `
      const chain = Array.from({ length: 40 }, () => []), shared = {};
      chain.forEach((link, depth) => depth > 0 && chain[depth - 1].push(shared, link, shared));
      const whole = JSON.stringify(chain[0]);
      return [whole, [0, 15, 16, 39].map((depth) => ((chain[39][0] = chain[depth]), attempt(() => JSON.stringify(chain[0]))))];`,
    "revives from the inside out": `
      const log = [];
      return [JSON.parse('{"a":[1,2],"b":{"c":3}}', (key, value) => (log.push(key), value === 2 ? undefined : value)), log];`,
  });

  test("source text and raw text carry a number that a double cannot", () => {
    const text = '{"id":12345678901234567890,"list":[1.0]}';
    const revive = "(key, value, { source }) => (source === undefined ? value : JSON.rawJSON(source))";
    assert.equal(evaluate(`JSON.stringify(JSON.parse('${text}', ${revive}))`), text);
  });

  test("nests deeper than the host's stack", () => {
    const source = `
      const text = '[{"a":'.repeat(20000) + "1" + "}]".repeat(20000);
      JSON.stringify(JSON.parse(text, (key, value) => value)) === text`;
    assert.equal(evaluate(source), true);
  });

  test("names a byte-order mark", () => {
    assert.throws(() => evaluate(String.raw`JSON.parse("\ufeff{}")`), /byte-order mark.*position 0/);
  });
});

describe("worst inputs", () => {
  const spends = (limit) => (error) => error instanceof LimitError && error.limit === limit;
  const ENDLESS = {
    "stringify of a huge sparse array": "JSON.stringify(new Array(2 ** 32 - 1))",
    "a huge list of chosen keys": "JSON.stringify({}, new Array(2 ** 32 - 1))",
    "stringify of a value shared many times": "let a = []; for (let n = 0; n < 60; n++) a = [a, a]; JSON.stringify(a)",
    "a reviver that plants a huge array": "JSON.parse('[0,0]', function () { this[1] ||= new Array(2 ** 32 - 1); })",
    "parse of much white space": "JSON.parse(' '.repeat(2e6))",
    "keys of a long string": "Object.keys('a'.repeat(2e6))",
    "an endless prototype chain": "const p = new Proxy({}, { getPrototypeOf: () => p }); p.__lookupGetter__('a')",
    "an endless key list":
      "Reflect.ownKeys(new Proxy({}, { ownKeys: () => new Proxy({}, { get: (_, k) => (k === 'length' ? 2 ** 53 : k) }) }))",
  };
  for (const [name, source] of Object.entries(ENDLESS)) {
    test(`${name} runs out of fuel`, () => assert.throws(() => evaluate(source, { fuel: 300_000 }), spends("fuel")));
  }

  const GREEDY = {
    "open brackets": "JSON.parse('['.repeat(1e6))",
    "many empty objects": "JSON.parse('[' + '{},'.repeat(2e5) + '0]')",
    "one long string written many times": "JSON.stringify(new Array(1000).fill('a'.repeat(1e5)))",
    "registered symbols": "for (let n = 0; ; n++) Symbol.for('s' + n)",
    "symbol descriptions":
      "const all = [], text = 'a'.repeat(1e5); for (let n = 0; n < 1000; n++) all.push(Symbol(text + n))",
    "a chain of bound functions": "let f = () => {}; for (;;) f = f.bind()",
    "a chain of proxies": "let p = {}; for (;;) p = new Proxy(p, {})",
  };
  for (const [name, source] of Object.entries(GREEDY)) {
    test(`${name}: runs out of memory`, () =>
      assert.throws(() => evaluate(source, { memoryBytes: 2 ** 22 }), spends("memory")));
  }

  const TOO_DEEP = {
    "a chain of proxy targets": "let p = {}; for (let n = 0; n < 1e4; n++) p = new Proxy(p, {}); p.a",
    "a chain of proxy handlers": "let p = {}; for (let n = 0; n < 1e4; n++) p = new Proxy({}, p); p.a",
    "a toJSON that never ends": "const toJSON = () => [{ toJSON }]; JSON.stringify({ toJSON })",
    "a huge list of arguments": "Math.max.apply(null, { length: 2 ** 32 })",
    "a huge BigInt width": "BigInt.asUintN(2 ** 40, -1n)",
  };
  for (const [name, source] of Object.entries(TOO_DEEP)) {
    test(`${name} is a RangeError that the guest can catch`, () => {
      assert.equal(evaluate(`${PRELUDE} attempt(() => { ${source} })`), "RangeError");
    });
  }
});

test("asking again whether an object is frozen, or freezing it again, costs the same fuel at any size", () => {
  for (const make of ["list", "{ ...list }", "Object.fromEntries(list.map((n) => ['k' + n, n]))"]) {
    const [small, large] = [50, 5000].map((length) => {
      const box = new Sandbox();
      box.evaluate(`var list = Array.from({ length: ${length} }, (_, n) => n), o = Object.freeze(${make})`);
      const before = box.usage.fuel;
      assert.equal(box.evaluate("Object.isFrozen(Object.freeze(o))"), true);
      return box.usage.fuel - before;
    });
    assert.equal(large, small, make);
  }
});

test("an empty array that cannot grow is sealed, and is frozen only once its length is read-only", () => {
  const source =
    "const a = Object.preventExtensions([]); [Object.isSealed(a), Object.isFrozen(a), Object.isFrozen(Object.freeze(a))]";
  assert.deepEqual(evaluate(source), [true, false, true]);
});
