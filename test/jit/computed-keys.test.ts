// Accesses by computed names, at sites that see too many names or shapes to specialize.
import { test } from "node:test";
import { assertSameAsNode } from "./harness.ts";

test("a search by name finds own and inherited keys of every kind, as they come and go", () => {
  assertSameAsNode(`const symbol = Symbol("s");
    const keys = ["", "a", "A", "é", "\\u{1F600}", "1a", "01", "7", "-1", "4294967295", "length", "toString", symbol];
    function f(object, key) { return [key in object, Object.prototype.hasOwnProperty.call(object, key), typeof object[key]]; }
    function put(object, key) { object[key] = 1; }
    const seen = [];
    for (const make of [() => ({}), () => [], () => Object.create(Object.create(null)), () => function () {}]) {
      const parent = make(), child = Object.create(parent);
      const look = () => seen.push([parent, child].map((object) => keys.map((key) => Reflect.apply(f, null, [object, key]))).join());
      for (const key of keys) { put(parent, key); look(); }
      for (const key of keys) { put(child, key); Reflect.deleteProperty(parent, key); look(); }
      Object.setPrototypeOf(child, { a: 1 }); look();
      for (const key of keys.slice(0, 5)) { delete child[key]; look(); }
      Object.freeze(child); look();
    }
    seen`);
});

test("an assignment by name meets a setter or a read-only property of a prototype", () => {
  assertSameAsNode(`const names = ["a", "bb", "ccc", "dddd", "e", "ff"], log = [], parent = {};
    function f(object, key) { object[key] = key; return Object.keys(object).length; }
    for (let turn = 0; turn < 60; turn++) {
      if (turn === 30) Object.defineProperty(parent, "bb", { set(value) { log.push(value); } });
      if (turn === 40) Object.defineProperty(parent, "e", { value: 0 });
      const object = Object.create(parent);
      log.push(names.map((name) => Reflect.apply(f, null, [object, name])).join());
    }
    log`);
});

for (const key of ['"@@marker"', 'Symbol("marker")', '"length"']) {
  test(`a read by the constant ${key} follows changes to the objects of many shapes`, () => {
    assertSameAsNode(`const KEY = ${key};
      class Base {}
      class Derived extends Base {}
      const table = {};
      const objects = [table, [1, 2], "text", 5, Object.create(null), (a) => a, new Proxy({}, { get: () => "trap" })];
      for (let index = 0; index < 12; index++) objects.push(Object.assign(index % 2 ? new Derived() : {}, { ["p" + index]: 1 }));
      function f(object) { return object[KEY]; }
      const changes = [
        () => { Base.prototype[KEY] = "base"; },
        () => { Base.prototype[KEY] = "changed"; },
        () => { objects[8][KEY] = "own"; },
        () => { Object.defineProperty(Derived.prototype, KEY, { get() { return Object.keys(this)[0]; }, configurable: true }); },
        () => { delete Derived.prototype[KEY]; },
        () => { for (let index = 0; index < 40; index++) table["k" + index] = index; table[KEY] = "table"; },
        () => { delete table[KEY]; Object.setPrototypeOf(Derived.prototype, table); },
        () => { table[KEY] = "again"; },
      ];
      changes.map((change) => {
        for (let turn = 0; turn < 40; turn++) objects.forEach(f);
        change();
        return objects.map(f);
      })`);
  });
}

test("a computed field of a literal or a class is defined, whatever its key and whatever it meets", () => {
  const makers = [
    "({ [key]: n, last: 1 })",
    "({ a: 0.5, [key]: n })",
    "({ __proto__: guarded, [key]: n })",
    "new Fields[key === fixed ? 0 : 1](n < 79 ? {} : other)",
  ];
  for (const maker of makers)
    for (const usual of ["fixed", "'a'", "['a', 'b'][n % 2]"])
      assertSameAsNode(`const fixed = Symbol("fixed"), guarded = { set a(_) { throw "set" }, set [fixed](_) { throw "set" } };
        const Fields = [fixed, "a"].map((key) => class extends function (made) { return made } { [key] = "field" });
        const others = [Object.freeze({}), () => {}, [], Object.create(guarded), { get a() {}, get [fixed]() {} }];
        const show = (made) => Reflect.ownKeys(made).map((key) => [String(key), Object.getOwnPropertyDescriptor(made, key)]);
        [fixed, "a", "__proto__", 0, "1"].map((later, index) => {
          const f = eval(${JSON.stringify(`(function f(key, n, other) { return ${maker} }) //`)} + index);
          return Array.from({ length: 80 }, (_, n) => {
            try { return show(Reflect.apply(f, null, [n < 79 ? ${usual} : later, n, others[index]])) } catch (error) { return error.name }
          }).slice(-2);
        })`);
});

test("a test for an index finds what is listed, scattered, inherited or undefined, and nothing that was deleted", () => {
  for (const usual of ["{ 0: 1, 1: 1 }", "[1, , 1]"])
    assertSameAsNode(`function f(object, key) { return [key in object, Object.prototype.hasOwnProperty.call(object, key)] }
      for (let n = 0; n < 200; n++) Reflect.apply(f, null, [${usual}, n & 3]);
      const table = { 0: undefined, 1: 1, 2: 2, 5000: 1, 6000: 1, get 7() { throw 1 } };
      delete table[1];
      delete table[6000];
      const objects = [table, { __proto__: table }, {}, [undefined, , 0.5], Object.setPrototypeOf([], table), () => {},
        new String("ab"), new Int8Array(2), new Proxy({}, { has: () => true }), { __proto__: new Int8Array(2) },
        (function () { return arguments })(1, 2)];
      objects.map((object) => [0, -0, 1, 2, 7, 5000, 6000, -1, 0.5, null].map((key) => Reflect.apply(f, null, [object, key])))`);
});

test("the values of an object with index keys are read in turn, after what a getter has changed", () => {
  assertSameAsNode(`function f(object) { return [Object.values(object), Object.keys(object)] }
    for (let n = 0; n < 60; n++) Reflect.apply(f, null, [{ 1: n, a: 1 }]);
    f({ 0: 0, get 1() { delete this[2]; this[3] = "new"; Object.defineProperty(this, 4, { enumerable: false }) }, 2: 2, 3: 3, 4: 4, 9000: 5 })`);
});

test("a loop over a table's keys skips those that it deletes, and takes a long one", () => {
  assertSameAsNode(`const make = () => Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n === 5 ? "k".repeat(300) : "k" + n, n]));
    function f(table, doomed) { let text = ""; for (const key in table) { text += key.length + "," + table[key]; if (doomed) delete table[doomed] } return text }
    for (let n = 0; n < 60; n++) Reflect.apply(f, null, [make()]);
    [f(make()), f(make(), "k9")]`);
});
