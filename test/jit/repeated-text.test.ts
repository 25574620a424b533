import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox, Script } from "../../src/index.ts";
import { assertSameAsNode, IMPATIENT, TIERS, watched } from "./harness.ts";

const repeatedly = (body) =>
  `function f(n) { ${body} }; var all = []; for (var n = 0; n < 60; n++) all.push(f(n)); all`;

test("each run of one text has its own variables, closures, classes and literals", () => {
  const text = `let count = n; class Box { #held = count; static holds(o) { return #held in o } }
    ({ next: () => ++count, Box, pattern: /a/g, list: [1] })`;
  assertSameAsNode(
    `var last; ${repeatedly(`const made = eval(${JSON.stringify(text)}), before = last ?? made;
      last = made;
      made.pattern.test("aa");
      return [made.next(), before.next(), made.Box.holds(new before.Box()), made.pattern.lastIndex, made.list.push(n)]`)}`,
  );
});

test("one text means another thing at another site, with other parameters, or as another kind of function", () => {
  assertSameAsNode(`var x = "global";
    const near = (x) => eval("x"), far = (x) => (0, eval)("x"), strict = (x) => { "use strict"; return eval("x") + !this };
    const Generator = function* () {}.constructor;
    ${repeatedly(`return [
      [near, far, strict][(n >> 2) % 3](n),
      n & 4 ? Function("a", "return typeof a")(n) : Function("", "return typeof a")(n),
      n & 8 ? Function("a", "b")(n) : Function("", "ab").length,
      typeof (n & 4 ? Function : Generator)("return 1")(),
    ]`)}; var b`);
});

test("each evaluation of a tagged template gives another object, and each call within one gives the same", () => {
  assertSameAsNode(`const tag = (strings) => strings; var last;
    ${repeatedly(`const get = eval("() => tag\`a\`"), before = last; last = get(); return [last === get(), last === before]`)}`);
});

test("text that is at fault is refused each time", () => {
  const names = new Sandbox().evaluate(repeatedly(`try { eval("let a; let a") } catch (error) { return error.name }`));
  assert.deepEqual(names, new Array(60).fill("SyntaxError"));
});

test("text that the host runs again keeps the file name and the language of each call", () => {
  const box = new Sandbox();
  for (const filename of ["a.js", "a.js", "a.js", "b.js", "a.js"])
    assert.ok(box.evaluate("new Error().stack", { filename }).includes(filename));
  box.evaluate("var f = () => 'called', T = 1");
  for (const language of ["js", "js", "js", "ts", "js"])
    assert.equal(box.evaluate("f<T>(0)", { language }), language === "ts" ? "called" : false);
});

test("a declaration in a script that runs again is still refused", () => {
  for (const tier of TIERS) {
    const box = new Sandbox({ tier });
    box.evaluate("let once = 1");
    for (let run = 0; run < 3; run++) assert.throws(() => box.evaluate("let once = 1"), /already been declared/);
  }
});

const RULE = "[1, 2, 3].reduce(function add(sum, n) { return sum + n * count }, 0)";

for (const [kind, source] of [
  ["text", RULE],
  ["Script", new Script(RULE)],
]) {
  test(`a short ${kind} that the host keeps running gets compiled, for the same fuel each time`, () => {
    for (const disabledPasses of [[], ["code-cache"]]) {
      const { box, names } = watched({ compiler: { ...IMPATIENT, disabledPasses } });
      const fuels = new Set();
      for (let count = 0; count < 100; count++) {
        box.set("count", count);
        const before = box.usage.fuel;
        assert.equal(box.evaluate(source), 6 * count);
        fuels.add(box.usage.fuel - before);
      }
      assert.equal(names("compiled").includes("add"), disabledPasses.length === 0);
      assert.equal(fuels.size, 1);
    }
  });
}

test("a long script that runs again warms up afresh, and so meets no shapes of its earlier runs", () => {
  const { box, take } = watched();
  const source = `{ class Point { x = 1 } function f(point) { return point.x }
    let sum = 0; for (let n = 0, point = new Point(); n < 2e6; n++) sum += f(point); sum }`;
  for (let run = 0; run < 4; run++) assert.equal(box.evaluate(source), 2e6);
  const compiled = take("compiled").filter(({ name }) => name === "f");
  assert.equal(new Set(compiled.map(({ executable }) => executable)).size, 4);
});

test("remembered text does not count against the memory limit", () => {
  const box = new Sandbox({ limits: { memoryBytes: 2 ** 21, timeoutMs: 60_000 } });
  const source = `let sum = 0;
    for (let n = 0; n < 200; n++) for (const _ of [1, 2, 3]) sum += eval("[" + "1,".repeat(2000) + n + "].length");
    sum`;
  assert.equal(box.evaluate(source), 600 * 2001);
});
