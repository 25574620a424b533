// Array methods are inlined with their callbacks, and Map and Set are read directly.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const CALLS = {
  forEach: "a.forEach((x, i) => { sum += visit(a, x, i) })",
  map: "a.map((x, i) => visit(a, x, i) / 2)",
  filter: "a.filter((x, i) => visit(a, x, i) > 1)",
  some: "a.some((x, i) => visit(a, x, i) > 3)",
  every: "a.every((x, i) => visit(a, x, i) < 4)",
  find: "a.find((x, i) => visit(a, x, i) > 3)",
  findIndex: "a.findIndex((x, i) => visit(a, x, i) > 3)",
  findLast: "a.findLast((x, i) => visit(a, x, 3 - i) < 2)",
  findLastIndex: "a.findLastIndex((x, i) => visit(a, x, 3 - i) < 2)",
  reduce: "a.reduce((total, x, i) => total + visit(a, x, i), 0)",
  "reduce with no initial value": "a.reduce((total, x, i) => 2 * total + visit(a, x, i))",
  reduceRight: "a.reduceRight((total, x, i) => 2 * total + visit(a, x, 3 - i), 0)",
  "reduceRight with no initial value": "a.reduceRight((total, x, i) => 2 * total + visit(a, x, 3 - i))",
  "map with a receiver": "a.map(function (x, i) { return visit(this, x, i) + this.length }, a)",
};

const SURPRISES = [
  "a.length = 2",
  "a.push(9)",
  "delete a[2]",
  "a[2] = 0.5",
  "a[3] = 'text'",
  "throw x",
  "delete a[2]; Array.prototype[2] = 7",
  "Object.defineProperty(a, 2, { get: () => 8 })",
];

function program(call, surprise) {
  return `var turn, results = [];
    function visit(a, x, i) { if (turn >= 60 && i === 1) { ${surprise} } return x }
    function f(a) { let sum = 0; try { return [${call}, sum] } catch (thrown) { return thrown } }
    for (turn = 0; turn < 63; turn++) results.push(f([1, 2, 3, 4]));
    results.slice(-4)`;
}

for (const [title, call] of Object.entries(CALLS)) {
  const [name] = title.split(" ");
  test(`${title} is inlined with its callback, and follows what the callback does to the array`, () => {
    const { box, names } = watched({ compiler: IMPATIENT });
    box.evaluate(program(call, ""));
    assert.deepEqual(
      names("inlined").filter((inlined) => inlined === name),
      [name],
    );
    for (const surprise of SURPRISES) assertSameAsNode(program(call, surprise));
  });
}

const TYPED_SURPRISES = [
  "a[2] = 0",
  "a.buffer.resize(2 * a.BYTES_PER_ELEMENT)",
  "a.buffer.resize(0)",
  "a.buffer.resize(6 * a.BYTES_PER_ELEMENT)",
  "return { valueOf: () => 9 }",
  "return 5n",
  "throw x",
];

function typedProgram(call, surprise) {
  return `var turn, results = [];
    function visit(a, x, i) { if (turn >= 60 && i === 1) { ${surprise} } return x }
    function f(a) { let sum = 0; try { return String([${call}, sum]) } catch (thrown) { return thrown.name ?? thrown } }
    for (turn = 0; turn < 63; turn++) {
      const a = new Int16Array(new ArrayBuffer(8, { maxByteLength: 16 }));
      a.set([1, 2, 3, 4]);
      results.push(f(a));
    }
    results.slice(-4)`;
}

for (const [title, call] of Object.entries(CALLS).filter(([name]) => name !== "filter")) {
  test(`a typed array's ${title} is inlined, and follows what the callback does to the buffer`, () => {
    const { box, names } = watched({ compiler: IMPATIENT });
    box.evaluate(typedProgram(call, ""));
    assert.ok(names("inlined").includes(title.split(" ")[0]));
    for (const surprise of TYPED_SURPRISES) assertSameAsNode(typedProgram(call, surprise));
  });
}

test("a typed array's methods take an empty one, refuse one that is out of bounds, and follow its species", () => {
  for (const change of [
    "odd = new Float64Array(0)",
    "odd = new Float64Array(new ArrayBuffer(16, { maxByteLength: 16 }), 0, 2); odd.buffer.resize(8)",
    "odd = BigInt64Array.of(1n, 2n)",
    "Float64Array.prototype.constructor = Uint8Array",
    "Float64Array.prototype.constructor = { [Symbol.species]: function () { return new Float64Array(1) } }",
  ])
    for (const call of ["a.map((x) => x + x)", "a.reduce((total, x) => total + x)", "a.every((x) => x > 1)"])
      assertSameAsNode(`function f(a) { try { return String(${call}) } catch (error) { return error.name } }
        let odd = Float64Array.of(1.25, 200);
        for (let n = 0; n < 60; n++) Reflect.apply(f, null, [odd]);
        ${change};
        Reflect.apply(f, null, [odd])`);
});

test("a search finds what the built-in finds, for the same fuel", () => {
  for (const change of ["", "Array.prototype[1] = 'inherited'"])
    assertSameAsNode(`const f = (a, wanted) => [a.indexOf(wanted), a.includes(wanted)];
      const object = {}, values = () => [0, -0, NaN, undefined, null, "a", "inherited", "k".repeat(300), 2n, 9n ** 99n, object];
      for (let n = 0; n < 60; n++) Reflect.apply(f, null, [n & 1 ? ["a"] : Object.freeze([1]), "a"]);
      ${change};
      const arrays = [[], [-0, , "a"], values(), Object.freeze(values()), [...Array(200).fill("b"), ...values()]];
      arrays.map((a) => values().map((wanted) => Reflect.apply(f, null, [a, wanted])))`);
});

test("a reduction with no initial value takes the first element that is there, and throws if none is", () => {
  for (const name of ["reduce", "reduceRight"])
    for (const usual of ["[1, 2, 3]", "[0.5, 2, 3]"])
      assertSameAsNode(`function f(a) { try { return a.${name}((total, x) => total + "," + x) } catch (error) { return error.name } }
        [[], [7], [, 1, 2, ,], [, 0.5, 2, ,], [, ,], [undefined, 1, undefined]].map((odd) => {
          for (let n = 0; n < 60; n++) Reflect.apply(f, null, [${usual}]);
          return Reflect.apply(f, null, [odd]);
        })`);
});

test("a callback gets the receiver that was given, and a reduction's gets none", () => {
  assertSameAsNode(`function strict() { "use strict"; return typeof this }
    function sloppy() { return this === globalThis ? "global" : typeof this }
    const f = (a, given) => [strict, sloppy].map((each) => [a.map(each, given), a.map(each), a.reduce(each, given)]);
    for (let n = 0; n < 60; n++) f([1], {});
    Function.prototype.call = null;
    [f([1], {}), f([1], 5), f([1], null)]`);
});

test("map and filter follow a species that changes", () => {
  for (const change of [
    "Array.prototype.constructor = Other",
    "Object.defineProperty(Array, Symbol.species, { value: Other })",
  ])
    assertSameAsNode(`class Other extends Array {}
      const f = (a) => [a.map((x) => x + 1) instanceof Other, a.filter((x) => x) instanceof Other];
      for (let n = 0; n < 60; n++) f([1, 2]);
      ${change};
      f([1, 2])`);
});

test("a stack trace through an inlined method is the interpreter's", () => {
  const source = `let stack;
    function f(a, isLast) { a.forEach(function each(x) { if (isLast) stack = new Error().stack }) }
    for (let n = 0; n < 60; n++) f([1, 2], n === 59);
    stack`;
  assert.equal(
    watched({ compiler: IMPATIENT }).box.evaluate(source),
    watched({ tier: "interpreter" }).box.evaluate(source),
  );
});

test("reads of a Map and a Set see the writes between them", () => {
  assertSameAsNode(`const map = new Map(), set = new Set(), long = "k".repeat(300);
    function f(key) {
      const before = [map.get(key), map.has(key), map.size, set.has(key), set.size];
      map.set(key, before);
      set.add(key);
      return [before.slice(1), map.get(key) === before, map.size, set.has(key), set.size];
    }
    for (let n = 0; n < 60; n++) f(n);
    [f(60), f(-0), f(NaN), f(NaN), f(long + 1), f(long + 1)]`);
});
