// Decoded instructions and frames that are used again: neither may show in a result, or hide memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { OPCODES } from "../../src/bytecode/opcodes.ts";
import { Sandbox } from "../../src/index.ts";
import { callCount, Form } from "../../src/runtime/decoded.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { globalOf } from "../jit/harness.ts";

/** Its guest can run a census at any depth, by calling `census`. */
function interpreting() {
  const census = () => box[ISOLATE].realm.meter.census();
  const box = new Sandbox({ tier: "interpreter", limits: { timeoutMs: 60_000 }, globals: { census } });
  return { box, census };
}

const names = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);

const AS_ON_THE_HOST = {
  "a variable starts undefined at each call":
    "function f(a, b) { var c; if (a) b = c = 1; return [b, c] } [f(1), f(0), [1, 0].map((a) => f(a))]",
  "a call after a construction has no new target and no receiver to give": `const seen = [];
    function F() { seen.push(typeof new.target); return 1 }
    [new F(), F(), new F(), [0].map(F), F.call(null), seen]`,
  "a function calls itself, directly and through a built-in": `function f(n) {
      const mine = n * 2;
      return n === 0 ? [] : [f(n - 1), [n - 1].map(f), mine];
    }
    [f(3), f(2)]`,
  "a call follows one that threw": `function f(a) { var b; if (a) { b = 1; throw b } return b }
    [1, 0, 1, 0].map((a) => { try { return f(a) } catch (error) { return error } })`,
  "one function returns to different places":
    "function f(a) { return a } [f(1), f.call(0, 2), f(3), f(...[4]), f.bind(0, 5)()]",
  "calls have from none to twenty arguments": `function f(${names("a", 20)}) { return [${names("a", 20)}].join() }
    [${Array.from({ length: 21 }, (_, count) => `f(${names("1", count)})`)}]`,
  "arguments lie in very high registers": `function g(a, b) { return [a, b] }
    function f() { let ${names("v", 9000).map((name, n) => `${name} = ${n}`)}; return [g(v1, v8999), g(v8998, v2), g(v3, v4)] }
    [f(), f()]`,
  "each kind of constant is compared with each kind of value": `const long = "a".repeat(300);
    [undefined, null, 0, -0, NaN, 1, 1.5, 2 ** 31, "1", "", long, 1n, true, {}].map((v) => [${[
      "undefined",
      "null",
      "0",
      "-0",
      "1",
      "1.5",
      "-1",
      "2147483648",
      "'1'",
      "''",
      "true",
    ].map((constant) => `v === ${constant} ? 1 : 0, v !== ${constant} ? 1 : 0`)}].join(""))`,
  "one access sees more shapes than it keeps": `const objects = Array.from({ length: 7 }, (_, n) =>
      Object.assign(Object.fromEntries(Array.from({ length: n }, (_, k) => ["k" + k, k])), n % 2 ? { x: n } : {}));
    const read = (o) => o.x, write = (o, v) => { o.x = v };
    [0, 1, "s"].map((v) => [...objects, "text", []].map((o) => [read(o), write(o, v), read(o)]))`,
  "a census comes in a call, a getter and a recursion": `const o = { get x() { census(); return 1 }, y: 2 };
    function f(n) {
      const before = o.y;
      census();
      if (n > 0) return [f(n - 1), o.x + before, n === 1 ? o.y : f(0)];
      return o.x ? o.y : 0;
    }
    [f(3), f(3)]`,
};

for (const [name, source] of Object.entries(AS_ON_THE_HOST)) {
  test(name, () => {
    const text = `JSON.stringify(eval(${JSON.stringify(source)}))`;
    assert.equal(interpreting().box.evaluate(text), runInNewContext(text, { census() {} }));
  });
}

test("the forms are numbered after the opcodes", () => {
  assert.equal(Form.Edge, Object.keys(OPCODES).length);
});

test("a census leaves a function no instructions and no frame, but keeps the counts of its calls", () => {
  const { box, census } = interpreting();
  box.evaluate("function g() {} function f(h) { h() } for (let n = 0; n < 5; n++) f(g)");
  const executable = globalOf(box, "f").data;
  const held = executable.decoded.filter(Boolean);
  const { pc } = held.find(({ op }) => op === Form.ShortCall);
  assert.notEqual(executable.spareFrame, null);
  census();
  assert.deepEqual(executable.decoded.filter(Boolean), []);
  assert.equal(executable.spareFrame, null);
  for (const instruction of held) assert.deepEqual([instruction.op, instruction.held], [Form.Dropped, null]);
  box.evaluate("f(g)");
  assert.equal(callCount(executable, pc), 6);
});

test("a function stays decoded from its second call, and a generator from its first yield", () => {
  const { box } = interpreting();
  box.evaluate(
    "function once() {} function twice() {} function* steps() { yield } once(); twice(); twice(); steps().next()",
  );
  const isDecoded = (name) => globalOf(box, name).data.decoded.some(Boolean);
  assert.deepEqual(["once", "twice", "steps"].map(isDecoded), [false, true, true]);
});

test("an access that a census interrupts caches nothing in the dropped instruction", () => {
  const { box } = interpreting();
  box.evaluate(
    "var isDue = false, o = new Proxy({}, { get() { if (isDue) census() } }); function f(o) { return o[0] } f({}); f({})",
  );
  const read = globalOf(box, "f").data.firstDecoded;
  box.evaluate("isDue = true; f(o)");
  assert.equal(read.op, Form.Dropped);
  assert.notEqual(read.shape, read.site.shape);
});

test("decoding straight-line code watches the clock", () => {
  const { box } = interpreting();
  box.evaluate(`function f(a) { ${"a = -~a;".repeat(4000)} return a }`);
  const executable = globalOf(box, "f").data;
  const progress = new Set();
  box[ISOLATE].realm.meter.onPoll = () =>
    progress.add(executable.decoded.findLastIndex(Boolean) / executable.decoded.length);
  assert.equal(box.evaluate("f(0)"), 4000);
  assert.ok(
    [...progress].some((share) => share > 1 / 8 && share < 7 / 8),
    [...progress].join(),
  );
});

test("a huge function's first call keeps little of what it has passed, until it loops", () => {
  const decodedAtEnd = (turns) => {
    let count = 0;
    const look = () => {
      count = globalOf(box, "f").data.decoded.filter(Boolean).length;
    };
    const box = new Sandbox({ tier: "interpreter", globals: { look } });
    box.evaluate(`function f(a, turns) { do { ${"a = -~a;".repeat(4000)} } while (--turns); look(); return a }`);
    assert.equal(box.evaluate(`f(0, ${turns})`), 4000 * turns);
    return count;
  };
  assert.ok(decodedAtEnd(1) < 1000);
  assert.ok(decodedAtEnd(3) > 8000);
});

test("a function that is no longer called lets go of its last arguments, with no census", () => {
  const { box } = interpreting();
  const churn = (mebibytes) => box.evaluate(`for (let n = 0; n < ${mebibytes} * 128; n++) new Array(1024).fill(n)`);
  // Past the early censuses.
  churn(40);
  box.evaluate("function f(a) {} var last = {}; f(1); f(2); f(last)");
  const holdsLast = () => globalOf(box, "f").data.spareFrame?.registers.includes(globalOf(box, "last")) ?? false;
  assert.ok(holdsLast());
  churn(10);
  assert.ok(!holdsLast());
});

test("the stack does not hold on to a function that has run only once", () => {
  const { box } = interpreting();
  const isHeld = () => box[ISOLATE].realm.stack.spareOwners.includes(globalOf(box, "f").data);
  box.evaluate("function f() {} f()");
  assert.ok(!isHeld());
  box.evaluate("f()");
  assert.ok(isHeld());
});
