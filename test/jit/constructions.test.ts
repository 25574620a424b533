import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const OTHERS = `[Map, Number, class extends Array {}, class extends null {}, function () { return [1] }, function () { return 1 },
  function () { this.same = new.target === this.constructor }, Object.assign(function () {}, { prototype: 1 }),
  function (a, b) { this.sum = a + b }.bind(null, 1), new Proxy(class { p = 1 }, {}), () => {}, function* () {}, {}, 1, null]`;

/** `f` is compiled for the constructors in `makers`, and then gets those and others of every kind. */
function assertConstructs(makers) {
  assertSameAsNode(`const makers = ${makers};
    function f(maker, value) { try { return new maker(value) } catch (error) { return error.name } }
    for (let n = 0; n < 300; n++) Reflect.apply(f, null, [makers[n % makers.length], n]);
    [...makers, ...${OTHERS}].map((maker) => {
      const made = f(maker, 2);
      return [made, Object.getPrototypeOf(made) === maker?.prototype];
    })`);
}

for (const [name, makers] of [
  [
    "classes from one factory",
    "[1, 2, 3].map((k) => class { constructor(v) { this.v = v + k; this.t = new.target === this.constructor } })",
  ],
  [
    "derived classes from one factory",
    "[1, 2].map((k) => class extends (class { constructor(v) { this.v = v } }) { k = k })",
  ],
  [
    "functions from one factory, that may return an object",
    "[0, 1].map((k) => function (v) { this.v = v; return k && [v] })",
  ],
  ["many classes", "Array.from({ length: 9 }, (_, k) => eval(`(class { constructor(v) { this.v${k} = v } })`))"],
  ["constructors of every kind", OTHERS],
]) {
  test(`one \`new\` for ${name}`, () => assertConstructs(makers));
}

test("the constructor that a factory's classes share is inlined", () => {
  const { box, names } = watched({ compiler: IMPATIENT });
  box.evaluate(`const makers = [1, 2, 3].map(() => function Made(v) { this.v = v });
    const f = (maker) => new maker(1);
    for (let n = 0; n < 300; n++) Reflect.apply(f, null, [makers[n % 3]]); 0`);
  assert.ok(names("inlined").includes("Made"));
});

test("a getter read through `super` is inlined, gets the receiver, and can be replaced", () => {
  const source = `class Base { get size() { return this.own } }
    class Derived extends Base { own = 1; f() { return super.size } }
    const made = new Derived(), seen = [];
    for (const change of [{ get: undefined }, { get() { return -this.own } }, { value: 3 }, {}]) {
      for (let n = 0; n < 200; n++) Reflect.apply(made.f, made, []);
      seen.push(made.f(), made.f.call({ own: 2 }));
      Object.defineProperty(Base.prototype, "size", change);
    }
    seen`;
  assertSameAsNode(source);
  const { box, names } = watched({ compiler: IMPATIENT });
  box.evaluate(source);
  assert.ok(names("inlined").includes("get size"));
});

test("`new Array` gives holes, or throws, where earlier arrays from that place were unboxed", () => {
  assertSameAsNode(`function f(length) { return new Array(length) }
    for (let n = 0; n < 200; n++) Reflect.apply(f, null, [3])[1] = 0.5;
    [0, -0, 2, 1024, 2500, 70001, 2 ** 32 - 1, 2 ** 32, -1, 1.5, NaN, "2", null].map((length) => {
      try {
        const made = f(length);
        const before = [made.length, Object.keys(made)];
        made[1] = "text";
        return [before, made.slice(0, 3), Object.keys(f(2))];
      } catch (error) { return error.name }
    })`);
});

test("a constructor that is not inlined gives its receiver, unless some path returns an object", () => {
  const long = "this.n = (this.n | 0) + 1;".repeat(30);
  assertSameAsNode(`function Plain(stop) { if (stop) return; ${long} }
    function Swapped(stop) { try { if (stop) return [stop] } finally { ${long} } }
    const f = (stop) => [new Plain(stop), new Swapped(stop)];
    for (let n = 0; n < 200; n++) Reflect.apply(f, null, [0]);
    [f(0), f(1)]`);
});

test("a built-in constructor that is called directly gets its arguments and its new target, and may throw", () => {
  assertSameAsNode(`class Listing extends Map { constructor(pairs) { super(pairs); this.first = pairs[0][0]; } }
    const Bound = Date.bind(null, 2020), Trapped = new Proxy(Set, { construct: (_, [size]) => ({ size }) });
    function f(n) {
      const listing = new Listing([[n, 1]]);
      let error = null;
      try { new Set(n % 50 === 49 ? n : [n]); } catch (thrown) { error = thrown.name; }
      return [listing instanceof Listing, listing.first, listing.get(n), new Bound(n).getMonth(), new Trapped(n).size, error];
    }
    [...Array(200).keys()].map(f)`);
});

test("each run of a pattern's literal makes an object of its own", () => {
  assertSameAsNode(`function f(text) {
      const made = [];
      for (let count = 0; count < 2; count++) made.push(/a/g);
      made[0].test(text);
      const seen = [made[0] === made[1], made[0].lastIndex, made[1].lastIndex, made[1].source];
      made[1].compile("b");
      return seen;
    }
    Array.from({ length: 100 }, (_, n) => "-".repeat(n) + "a").map(f)`);
});

test("String converts each type of value in compiled code", () => {
  assertSameAsNode(`const values = ["a", "long".repeat(100), 1.5, -0, null, Symbol("s"), 2n ** 300n, [1, [2]], Object.create(null)];
    function f(value) { try { return String(value); } catch (error) { return error.name; } }
    Array.from({ length: 200 }, (_, n) => f(values[n < 50 ? 0 : n % values.length]))`);
});
