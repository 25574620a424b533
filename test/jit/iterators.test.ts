// Loops over the built-in iterators, whose steps compiled code takes with no safepoint.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const LOOP = `function f(iterable, meddle) {
  const seen = [];
  for (const item of iterable) { seen.push(item); meddle(seen.length); }
  return seen;
}
const idle = () => {}, heat = (make) => { for (let n = 0; n < 200; n++) f(make(), idle); };`;

const MAKERS = [
  "new Set([1, 'a', 0.5])",
  "new Map([[1, 2], ['a', 'b']])",
  "new Map([[1, 2], ['a', 'b']]).values()",
  "'a\\u{1f600}b'",
  "[0.5, 1.5].entries()",
  "[1, , 3].values()",
  "[, 0.5, ,].keys()",
  "new Int8Array(2).keys()",
  "Float64Array.of(0.5, NaN)",
  "Uint32Array.of(-1)",
  "new Int16Array(0)",
  "[1, 2]",
  "(function* () { yield 1 })()",
];

test("a loop that is hot on one kind of iterable is right for every other", () => {
  for (const maker of MAKERS)
    assertSameAsNode(`${LOOP} heat(() => ${maker}); [${MAKERS}].map((iterable) => f(iterable, idle))`);
});

test("a step sees what the loop's body has changed", () => {
  assertSameAsNode(`${LOOP} heat(() => new Set([1, 2])); heat(() => [1, 2].values());
    const set = new Set([1, 2, 3]), list = [1, 2, 3, 4];
    const changeSet = (count) => { if (count === 1) { set.delete(2); set.add(4); } if (count === 3) { set.clear(); set.add(5); } };
    const changeList = (count) => { if (count === 1) { delete list[2]; list.push(0.5); } };
    Object.setPrototypeOf(list, { __proto__: Array.prototype, get 2() { return "inherited"; } });
    [f(set, changeSet), f(list.values(), changeList)]`);
});

test("a loop follows a replaced next, and one that is borrowed by the wrong iterator throws", () => {
  assertSameAsNode(`${LOOP} heat(() => new Set([1, 2]));
    const prototype = Object.getPrototypeOf(new Set().values()), { next } = prototype;
    let thrown;
    try { f({ [Symbol.iterator]: () => ({ next }) }, idle); } catch (error) { thrown = error.name; }
    prototype.next = () => ({ done: true });
    [thrown, f(new Set([1]), idle)]`);
});

test("a loop over a Set, a Map or a string stays compiled", () => {
  const { box, names } = watched({ compiler: IMPATIENT });
  const total =
    box.evaluate(`function f(iterable) { let count = 0; for (const item of iterable) count++; return count; }
    const kinds = [new Set([1, 2]), new Map([[1, 2]]), "abc"];
    let total = 0;
    for (let n = 0; n < 3000; n++) total += f(kinds[n % 3]);
    total`);
  assert.equal(total, 6000);
  assert.ok(names("compiled").includes("f"));
  assert.ok(!names("exit").includes("f"));
});

test("a loop over the keys of an array of holes stays compiled, and sees the array grow", () => {
  const source = `function f(array) { let sum = 0; for (const key of array.keys()) { if (key === 1) array.length++; sum += key; } return sum; }
    let total = 0;
    for (let n = 0; n < 300; n++) total += Reflect.apply(f, null, [Array(4)]);
    [total, ...Array(3).keys()]`;
  const { box, take } = watched({ compiler: IMPATIENT });
  assert.deepEqual(box.evaluate(source), [3000, 0, 1, 2]);
  assert.deepEqual(
    take("exit").filter(({ name }) => name === "f"),
    [],
  );
  assertSameAsNode(source);
});

test("the key of a for-in reads what the object holds now, whatever the loop has done to it", () => {
  assertSameAsNode(`const has = Object.prototype.hasOwnProperty;
    const make = (n) => { const o = n & 1 ? {} : () => {}; for (let k = 0; k < n % 30; k++) o["k" + ((k + n) % 31)] = k + 0.5; return o };
    const CHANGES = [() => {}, (o, key) => delete o[key], (o, key) => (o[key] = "new"), (o) => (o.more = 1), Object.freeze,
      (o, key) => Object.defineProperty(o, key, { get: () => "got" })];
    function f(o, change) {
      let text = "", earlier;
      for (const key in o) {
        change(o, key);
        text += key + has.call(o, key) + o[key] + o[earlier] + has.call("text", key);
        earlier = key;
      }
      return text;
    }
    Array.from({ length: 360 }, (_, n) => f(make(n), CHANGES[n < 180 ? 0 : (n / 30 | 0) % 6]))`);
});

test("a `return` that array iterators gain during a walk is called, on an iterator at the right place", () => {
  const walks = [
    "for (const item of list) if (item === 2) { meddle(); break }",
    "for (const item of list) { meddle(); throw item }",
    "const [first, second = meddle()] = [1, undefined, 3]",
    "for (const item of Int8Array.from(list)) if (item === 2) { meddle(); break }",
    "const [, first = meddle(), ...rest] = Int8Array.from(list); closed.push(rest.length)",
    "Array.from(list, (item) => { meddle(); throw item })",
    "new Map([{ get 0() { meddle(); throw 0 } }, 'rest'])",
  ];
  for (const walk of walks) {
    assertSameAsNode(`const holder = Object.getPrototypeOf([].values()), closed = [];
      let isArmed = false;
      const meddle = () => { if (isArmed) holder.return = function () { closed.push(this.next().value); return {} } };
      function f(list) { for (let k = 0; k < 9; k++); try { ${walk} } catch {} }
      for (let n = 0; n < 200; n++) { isArmed = n % 100 > 97; f([1, 2, 3]); delete holder.return }
      closed`);
  }
});

test("a pattern in a loop closes arrays and other iterables alike, once array iterators have a `return`", () => {
  assertSameAsNode(`let closed = 0;
    Object.getPrototypeOf([].values()).return = () => (closed++, {});
    function f(pairs) { let sum = 0; for (const [a, b] of pairs) sum += a + b; return sum }
    for (let n = 0; n < 50; n++) f([[1, 2], new Set([3, 4]), [5, 6].values()]);
    closed`);
});

const PAIRS = `function f(iterable, meddle) {
  const seen = [];
  for (const [key, value] of iterable) { meddle(key); seen.push(key + value); }
  return seen;
}
const idle = () => {}, heat = (make) => { for (let n = 0; n < 200; n++) f(make(), idle); };`;

test("a pattern that is hot on one kind of pairs is right for every other, and for what is no pair", () => {
  const makers = [
    "new Map([[1, 2], ['a', 0.5]])",
    "new Map([['xy', 'uv']]).keys()",
    "new Set(['a', 'b']).entries()",
    "[5, Symbol.iterator.description, 0.5].entries()",
    "[1, , 3].entries()",
    "['ab', 'cd'].values()",
    "Float32Array.of(0.5, NaN).entries()",
    "Array.prototype.entries.call({ length: 1, 0: 7 })",
  ];
  for (const maker of makers)
    assertSameAsNode(`${PAIRS} heat(() => ${maker}); [${makers}].map((iterable) => f(iterable, idle))`);
});

test("a pair has the value of its own step, though its entry then changes or the code is left", () => {
  assertSameAsNode(`${PAIRS} const make = () => new Map([[1, 2], [3, 4], [{}, 6]]); heat(() => new Map([[1, 2]]));
    const map = make();
    const first = f(map, (key) => { if (key === 1) { map.clear(); map.set(7, "late"); } });
    const second = f(make(), idle);
    Object.getPrototypeOf([].values()).return = function () { first.push(this.next().done); return {} };
    [first, second, f(make(), idle)]`);
});

test("opening follows a replaced or shadowed Symbol.iterator, and a next of the iterator's own", () => {
  const changes = [
    ["new Set([1, 2])", "Set.prototype[Symbol.iterator] = Set.prototype.entries"],
    ["new Set([1, 2])", "iterable[Symbol.iterator] = () => [9].values()"],
    ["new Set([1, 2])", "Set.prototype[Symbol.iterator] = Map.prototype.keys"],
    ["new Map([[1, 2]]).keys()", "iterable.next = () => ({ done: true })"],
    ["new Map([[1, 2]]).keys()", "iterable.__proto__.__proto__[Symbol.iterator] = () => [9].values()"],
    ["Int8Array.of(5, 6)", "iterable.__proto__.__proto__[Symbol.iterator] = iterable.keys"],
    ["Int8Array.of(5, 6)", "Object.getPrototypeOf([].values()).next = () => ({ done: true })"],
    ["Int8Array.of(5, 6)", "Object.defineProperty(iterable, 'length', { value: 1 })"],
    ["'ab'", "String.prototype[Symbol.iterator] = Array.prototype.keys"],
    ["'ab'", "Object.defineProperty(String.prototype, Symbol.iterator, { get: () => [].values })"],
    ["'ab'", "iterable = 'long'.repeat(100)"],
    ["'ab'", "iterable = Object('wrapped')"],
  ];
  for (const [maker, change] of changes)
    assertSameAsNode(`${LOOP} heat(() => ${maker}); let iterable = ${maker}; ${change};
      try { f(iterable, idle) } catch (error) { error.name }`);
});

test("a loop over a typed array ends with its buffer, and throws once that is out of bounds", () => {
  assertSameAsNode(`${LOOP} const make = (length) => new Uint8Array(new ArrayBuffer(4, { maxByteLength: 8 }), 0, length);
    heat(make); heat(() => make(4));
    [[undefined, 2], [undefined, 0], [undefined, 6], [4, 2]].map(([length, size]) => {
      const array = make(length);
      try { return f(array, () => array.buffer.resize(size)) } catch (error) { return error.name }
    })`);
});
