import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, watched } from "./harness.ts";

const MOVING = `const body = { x: 0, speed: 0.25, last: 0.5 };
  function f(o) { o.x += o.speed; o.last = o.x; return o.x }
  for (let n = 0; n < 201; n++) f(body);`;

const READERS = [
  "[body.x, typeof body.x, body['x'], Reflect.get(body, 'x')]",
  "[Object.values(body), Object.entries(body), Object.getOwnPropertyDescriptor(body, 'x'), JSON.stringify(body)]",
  "const copy = { ...body }, assigned = Object.assign({}, body); f(body); f(copy); f(copy); [body, copy, assigned]",
  "Object.freeze(body); [f(body), body.x]",
  "Object.setPrototypeOf(body, null); const g = () => body.x; let sum = 0; for (let n = 0; n < 200; n++) sum += g(); sum",
  "delete body.speed; body.speed = 1; [f(body), body]",
  "delete body.last; body.other = null; body",
  "const heir = Object.create(body); [f(heir), heir.x, body.x]",
  "const other = { x: 'a', speed: 1, last: {} }; for (let n = 0; n < 200; n++) [f(body), other.last = {}]; [f(other), body]",
];

test("whatever reads a field that compiled code overwrites in place gets a number of its own", () => {
  for (const reader of READERS) assertSameAsNode(`${MOVING} ${reader}`);
});

test("code that read the field before it held a fraction sees the values written in place", () => {
  assertSameAsNode(`const body = { x: 0 }, other = { x: null, y: 1 }, read = (o) => o.x;
    for (let n = 0; n < 200; n++) read(n & 1 ? body : other);
    function f() { body.x += 0.25 }
    for (let n = 0; n < 200; n++) f();
    [read(body), read(other)]`);
});

test("the host gets numbers, and the memory account counts the holders", () => {
  const source = `const all = Array.from({ length: 20_000 }, () => ({ x: 0, speed: 0.25, last: 0 }));
    for (const o of all) f(o);
    all.at(-1)`;
  const [held, bare] = [[], ["double-fields"]].map((disabledPasses) => {
    const { box } = watched({ compiler: { ...IMPATIENT, disabledPasses } });
    assert.deepEqual(box.evaluate(MOVING + source), { x: 0.25, speed: 0.25, last: 0.25 });
    return box.usage.peakMemoryBytes;
  });
  assert.ok(held - bare > 20_000 * 64, `${held} against ${bare}`);
});

test("code that writes a field in place also overwrites whatever else has got there", () => {
  assertSameAsNode(`const body = { x: 0.5 };
    function f(o, x) { o.x = x }
    for (let n = 0; n < 200; n++) Reflect.apply(f, null, [body, n + 0.5]);
    ["text", true, null, undefined, Symbol(), 1n, [1], { constructor: Array }].map((odd) => {
      Reflect.set(body, "x", odd);
      Reflect.apply(f, null, [body, 0.25]);
      return [body.x, odd?.[0]];
    })`);
});

test("a store in place notices what a call just before it has put in the field", () => {
  for (const odd of ["null", "undefined", "'text'", "[1]"]) {
    assertSameAsNode(`const body = { x: 0.5 }, odd = ${odd};
      let isArmed = false;
      const meddle = new Proxy(() => { if (isArmed) Reflect.set(body, "x", odd) }, {});
      function f(o, x) { meddle(); o.x = x }
      for (let n = 0; n < 300; n++) { isArmed = n > 250; f(body, n + 0.5) }
      [body, odd]`);
  }
});

test("one store overwrites a field of doubles, and a like field that has held other things", () => {
  assertSameAsNode(`const pure = { x: 0.5 }, list = [1];
    const other = new (class { x = 0.5 })();
    function f(o, x) { o.x = x }
    for (const each of [pure, pure, other, other]) each.x = 1.5;
    for (let n = 0; n < 300; n++) { other.x = n & 2 ? null : list; Reflect.apply(f, null, [n & 1 ? other : pure, n + 0.5]) }
    [pure, other, list]`);
});

test("the interpreter makes holders too, but only where code may be compiled", () => {
  const source = `class Body { #speed = 0; x = 0; move() { this.#speed += 0.25; return this.x += this.#speed } }
    const all = Array.from({ length: 20_000 }, () => new Body());
    all.map((body) => body.move() + body.move()).at(-1)`;
  const [held, bare] = ["auto", "interpreter"].map((tier) => {
    const { box } = watched({ tier, compiler: { patience: 1e6 } });
    assert.equal(box.evaluate(source), 1);
    assert.equal(box.usage.optimized, 0);
    return box.usage.peakMemoryBytes;
  });
  assert.ok(held - bare > 20_000 * 64, `${held} against ${bare}`);
});

test("constant scratch vectors are told apart, but not from an argument that may be one of them", () => {
  assertSameAsNode(`const a = { x: 0.5 }, b = { x: 0.25 }, same = a;
    function f(o, k) { a.x = k; b.x = a.x + 1; o.x = b.x + a.x; same.x += b.x; return [a.x, b.x, o.x] }
    Array.from({ length: 300 }, (_, n) => Reflect.apply(f, null, [[a, b, { x: 1 }][n % 3], n / 4]))`);
});
