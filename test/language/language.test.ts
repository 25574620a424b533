import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { runInNewContext, runInThisContext } from "node:vm";
import { GuestError, LimitError, run, Sandbox } from "../../src/index.ts";
import { generateProgram } from "./programs.ts";

const evaluate = (text, options = {}) => new Sandbox(options).evaluate(text);

test("generated programs do what they do on the host", () => {
  const box = new Sandbox();
  for (let seed = 1; seed <= 60; seed++) {
    const program = generateProgram(seed);
    assert.equal(box.evaluate(program), runInThisContext(program), `seed ${seed}`);
  }
});

const AS_ON_THE_HOST = {
  "functions that are parsed again at their first call": [
    "function* yield() { yield 1; } yield().next().value",
    "function f(a = (1), /* ) */ b = function () { return a; },) { return b(); } f()",
    "function f() { x = 1\n--> a comment\n; return x; } f()",
    "function f() { return (x => { return x; })\n(2); } f()",
    "function f() { class A { x = function () { return 5; }; static { A.y = 3; } } return new A().x() + A.y; } f()",
    "class A { m() { return 1; } } class B extends A { constructor() { const f = async () => { super(); }; f(); } m() { const f = () => { return super.m(); }; return f() + 1; } } new B().m()",
    "class A { static /* c */ m() {} static async *#p() {} static q() { return A.#p; } } `${A.m} ${A.q()}`",
  ],
  "returned logical expressions": [
    "a || b && c",
    "a && b || c",
    "(a || b) && c",
    "a && (b || c) && a",
    "!a || b < c || c",
    "a == null && !b && c",
    "(a ?? b) || c",
    "typeof a === 'string' || (b ? a && c : !c || a)",
    "(a = b) && (b = c) || a",
    "true && a || '' || b",
  ].map(
    (expression) => `function f(a, b, c) { try { return ${expression}; } finally { a = b = c = 7; } }
      const values = [0, 1, "", "x", null, NaN];
      values.flatMap((a) => values.flatMap((b) => values.map((c) => String(f(a, b, c))))).join()`,
  ),
  "eval and with": [
    "function f() { var a = 1; eval('var b = 2'); return (function () { return a + b; })(); } f()",
    "(function g() { eval('var g = 1'); return g; })()",
    "function f() { return eval('new.target') === f ? [] : null; } Array.isArray(new f())",
    "class A { #x = 1; m() { return eval('this.#x'); } } new A().m()",
    "function f() { with ({ arguments: [1, 2, 3] }) return arguments.length; } f()",
    "var o = { m() { return this === o; } }; with (o) with ({}) m()",
    "function f() { eval('function g() { return typeof this.g; }'); return g(); } f()",
    "(function (a, keys) { with ({ a: undefined }) with ([7, 8]) return [a, length, keys].join(); })(1, 2)",
    "(function (name, hypot) { with (Math) with (function inner() {}) return name + hypot(3, 4); })()",
    "(function (a) { var n = 0; with (Object.create({ get a() { return ++n; } })) return a + a; })(9)",
    "(function (a) { var o = { a: 1 }; for (var i = 0; i < 20; i++) o = Object.create(o); with (o) return a; })(2)",
    "(function (a) { with ({ a: 1, get [Symbol.unscopables]() { return { a: true }; } }) return a; })(2)",
  ],
  arguments: [
    "function f(a) { arguments[0] = 5; return a; } f(1)",
    "function f(a) { a = 5; return arguments[0]; } f(1)",
    "function f(a) { delete arguments[0]; a = 5; return arguments[0]; } f(1)",
    "function f(a) { function a() {} return typeof arguments[0]; } f(1)",
    "function f(a, a) { a = 3; return [...arguments].join(); } f(1, 2)",
    "function f() { return arguments['callee'] === f; } f()",
  ],
  "completion values": [
    "1; do { 2; continue; } while (0)",
    "3; try { 4; } finally { 5; }",
    "l: { 6; try { 7; } finally { break l; } }",
  ],
  "a variable that its own new value reads": [
    "function f() { let a = 1; a = class { static x = a; }; return a.x; } f()",
    "function f() { var a = 1; a = { x: a, [a]: a }; return JSON.stringify(a); } f()",
    "function f() { var a = 1; a = `${a}${a}`; a = [a, ...[a]]; return a.join(); } f()",
  ],
  "error messages": [
    "function f() { try { x; } catch (e) { return e.message; } let x; } f()",
    "var o = { a: {} }; try { o.a.b(); } catch (e) { e.message; }",
    "try { const { a } = undefined; } catch (e) { e.message; }",
    "var n = 1; try { [...n]; } catch (e) { e.message; }",
  ],
};

for (const [topic, texts] of Object.entries(AS_ON_THE_HOST)) {
  test(`as on the host: ${topic}`, () => {
    for (const text of texts) assert.equal(evaluate(text), runInNewContext(text), text);
  });
}

test("the head of a class is strict inside a sloppy function", () => {
  assert.throws(
    () => evaluate("(function () { class A extends (undeclared = Object) {} })()"),
    /undeclared is not defined/,
  );
});

test("resources are disposed in reverse, and a later error suppresses an earlier one", async () => {
  const text = `
    const log = [];
    const resource = (name, key) => ({ [key]() { log.push(name); if (name === "b") throw "from b"; } });
    try {
      using a = resource("a", Symbol.dispose), none = null;
      await using b = resource("b", Symbol.asyncDispose), c = resource("c", Symbol.dispose);
      throw "from the body";
    } catch (error) {
      return [...log, error.error, error.suppressed];
    }`;
  assert.deepEqual(await run(text, { language: "js" }), ["c", "b", "a", "from b", "from the body"]);
});

test("a byte-order mark, a shebang and CRLF change neither a result nor a position", async () => {
  const clean = "// first\nconst text = `a\nb` + String.raw`c\nd`;\nfunction f() {\n  throw new Error(text);\n}\nf();";
  const saved = `\ufeff${clean.replace("//", "#!").replaceAll("\n", "\r\n")}`;
  for (const text of [clean, saved]) {
    const expected = { message: "a\nbc\nd", line: 6, column: 9 };
    assert.throws(() => evaluate(text), expected);
    await assert.rejects(run(text), expected);
  }
});

test("the memory that compiling takes is limited", () => {
  const isMemoryError = (error) => error instanceof LimitError && error.limit === "memory";
  const limits = { memoryBytes: 2 * 2 ** 20 };
  assert.throws(() => evaluate("eval('a => a,'.repeat(10000) + 1)", { limits }), isMemoryError);
  assert.equal(
    evaluate("let n = 0; for (let i = 0; i < 600; i++) n += eval('((s) => s.length)`a`'); n", { limits }),
    600,
  );
});

describe("run", () => {
  test("declarations persist, and a later one replaces an earlier for all code", async () => {
    const box = new Sandbox();
    await box.run("const a = 1; var b = 2; function read() { return [a, b]; }");
    assert.deepEqual(await box.run("var a = 3; class b {} read().map((value) => typeof value)"), [
      "number",
      "function",
    ]);
    assert.deepEqual(await box.run("let a = 4, b = await 5; read()"), [4, 5]);
  });

  test("one text may import, await and return, and its imports are live", async () => {
    const box = new Sandbox({ modules: { counter: "export let count = 0; export const bump = () => count++;" } });
    const text = "bump(); import { count, bump } from 'counter'; await 0; if (count === 1) return 'live'; 'stale'";
    assert.equal(await box.run(text, { language: "js" }), "live");
    assert.equal(await box.run("bump()"), 1);
    await assert.rejects(
      box.run("import { missing } from 'counter'; missing"),
      /does not provide an export named 'missing'/,
    );
  });
});

describe("modules", () => {
  test("a cycle with top-level await runs in the standard's order", async () => {
    const log = [];
    const modules = {
      a: "import 'b'; import 'c'; log('a'); export function hoisted() { return 'hoisted'; }",
      b: "import { hoisted } from 'a'; log(hoisted()); await 0; log('b');",
      c: "log('c');",
    };
    await new Sandbox({ modules, globals: { log: (line) => void log.push(line) } }).import("a");
    assert.deepEqual(log, ["hoisted", "c", "b", "a"]);
  });

  test("a JSON module may start with a byte-order mark", async () => {
    const modules = { "data.json": '\ufeff{"a": [1]}\r\n' };
    assert.deepEqual(await run("(await import('data.json', { with: { type: 'json' } })).default", { modules }), {
      a: [1],
    });
  });

  test("a missing export is reported where it is imported", async () => {
    const box = new Sandbox({ modules: { a: "\nimport { x } from 'b'; x;", b: "export const y = 1;" } });
    const error = await box.import("a").catch((thrown) => thrown);
    assert.ok(error instanceof GuestError);
    assert.deepEqual([error.guestName, error.line, error.column], ["SyntaxError", 2, 10]);
  });

  test("a module that a limit stopped fails when it is imported again", async () => {
    const box = new Sandbox({ modules: { spin: "for (;;);" }, limits: { fuel: 100_000 } });
    await assert.rejects(box.import("spin"), LimitError);
    await assert.rejects(box.import("spin"), /stopped by a limit/);
  });

  test("a long chain of imports loads", async () => {
    const text = (index) => (index === 0 ? "export default 0" : `import n from 'm${index - 1}'; export default n + 1`);
    const modules = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`m${index}`, text(index)]));
    assert.equal((await new Sandbox({ modules }).import("m999")).default, 999);
  });
});
