import assert from "node:assert/strict";
import { test } from "node:test";
import { compileDynamicFunction, compileModule, compileRun, compileScript } from "../../src/bytecode/compile.ts";
import { MAX_SOURCE_LENGTH } from "../../src/syntax/source.ts";
import { SourceError } from "../../src/syntax/syntax-error.ts";

function faultOf(compile) {
  try {
    compile();
  } catch (error) {
    assert.ok(error instanceof SourceError, error.stack);
    return [error.message, error.offset];
  }
  assert.fail("it compiled");
}

function compileAll(template) {
  for (const child of template.compile(() => {}).children) compileAll(child);
}

test("a fault has a message that names it, and its offset", () => {
  const cases = [
    [compileScript, "one two", "Unexpected identifier 'two'", 4],
    [compileScript, "let a; let a", "Identifier 'a' has already been declared", 11],
    [compileScript, "if (a) {", "Unexpected end of input", 8],
    [compileScript, "function later() { a b }", "Unexpected identifier 'b'", 21],
    [compileScript, "x = /(/", "Invalid regular expression: /(/: Unterminated group", 4],
    [compileScript, "\ufeff#!/usr/bin/env tappet\r\n)", "Unexpected token ')'", 23],
    [compileModule, "import a from 'a'; let a", "Identifier 'a' has already been declared", 23],
    [compileRun, "await 1; one two", "Unexpected identifier 'two'", 13],
    [compileRun, "import a from 'a'; one two", "Unexpected identifier 'two'", 23],
    [compileRun, "a\n}", "Unexpected token '}'", 2],
    [compileScript, "/(/; one two", "Unexpected identifier 'two'", 9],
    [compileRun, "a; /(/; return 1", "Invalid regular expression: /(/: Unterminated group", 3],
    [compileRun, "a; /(/; export {}", "Invalid regular expression: /(/: Unterminated group", 3],
    [compileScript, '"\\', "Unterminated string literal", 0],
    [compileScript, "(...[p.q]) => {}", "Illegal property in declaration context", 5],
    [compileScript, "class A { m(a, = 1) {} }", "Unexpected token '='", 15],
    [compileScript, "x = { ...{ a = 1 } }", "Invalid shorthand property initializer", 11],
    [compileScript, "for ({ a = 1 }[b] of c);", "Invalid shorthand property initializer", 7],
    [compileScript, "new A(b)++", "Invalid assignment target", 0],
    [compileScript, "[async()] = a", "Invalid assignment target", 1],
    [compileScript, "function* g() { var \\u0079ield }", "Unexpected token 'escaped keyword'", 20],
    [compileScript, "function* g() { (a = yield [1]) => a }", "'yield' is not allowed here", 21],
    [compileScript, "async function f() { (a = await {}) => a }", "'await' is not allowed here", 26],
    [compileScript, "async function f() { async (a = await {}) => a }", "'await' is not allowed here", 32],
    [compileScript, "x = { a [b]() {} }", "Unexpected token '['", 8],
    [compileScript, "x = { a 'b'() {} }", "Unexpected string", 8],
    [compileScript, "x = { async\n*a() {} }", "Unexpected token '*'", 12],
    [compileScript, "a => a: 1", "Unexpected token ':'", 6],
    [compileScript, "-a++ (b)", "Unexpected token '('", 5],
    [compileScript, "let [a]\nof", "Missing initializer in destructuring declaration", 8],
    [compileScript, "for ({} += a; ; );", "Invalid left-hand side in assignment", 5],
    [compileScript, "for (async\nof a);", "Unexpected token 'of'", 11],
    [compileScript, "class A extends a++ {}", "Unexpected token '{'", 20],
    [compileScript, "async () => class extends await a {}", "Unexpected token '{'", 34],
    [compileScript, "function* g() { yield in a }", "Unexpected token 'in'", 22],
    [compileScript, "async (await = {}) => 1", "Await expression not allowed in formal parameter", 7],
    [compileScript, '"use strict"\n010', "Octal escape sequences are not allowed in strict mode", 13],
    [compileScript, '() => { "use strict"\nst\\u0061tic }', "Unexpected token 'escaped future reserved keyword'", 21],
    [compileRun, "new.target", "new.target expression is not allowed here", 0],
  ];
  for (const [compile, text, message, offset] of cases) {
    assert.deepEqual(
      faultOf(() => compile(text)),
      [message, offset],
      text,
    );
  }
});

test("text cannot close the function that it is parsed inside", () => {
  assert.match(faultOf(() => compileRun("}); (function () {"))[0], /Unexpected token '}'/);
  assert.match(faultOf(() => compileDynamicFunction("function", "/*", "*/) {"))[0], /must each be complete/);
  assert.match(
    faultOf(() => compileDynamicFunction("function", "", "} function other() {"))[0],
    /must each be complete/,
  );
});

test("code within the stated nesting compiles", () => {
  const texts = [
    `${"[".repeat(600)}${"]".repeat(600)}`,
    `${"(".repeat(600)}1${")".repeat(600)}`,
    `${"{".repeat(990)}${"}".repeat(990)}`,
    `${"if (a) b; else ".repeat(1000)}c`,
    `${"a ? b : ".repeat(1000)}c`,
    `a${".b()".repeat(990)}`,
    `a${".b".repeat(990)}`,
    `a${"()".repeat(600)}`,
    `${"a = ".repeat(600)}1`,
    `${"for (a of a) try {".repeat(200)}${"} finally {}".repeat(200)}`,
    `${"a + ".repeat(20_000)}a`,
    `if (${"a && ".repeat(20_000)}a) b`,
  ];
  for (const text of texts)
    assert.doesNotThrow(() => compileAll(compileScript(`function f(a) { ${text} }`).template), text.slice(0, 20));
});

test("code past a limit gives an error that says so", () => {
  assert.match(faultOf(() => compileScript("[".repeat(100_000)))[0], /nested too deeply/);
  assert.match(faultOf(() => compileScript(`a${".b".repeat(1001)}`))[0], /nested more than 1000 levels/);
  assert.match(faultOf(() => compileScript(" ".repeat(MAX_SOURCE_LENGTH + 1)))[0], /too long/);
  assert.match(faultOf(() => compileScript(`if (0) /${"a".repeat(300_000)}/`))[0], /longer than 262144/);
  for (const language of ["js", "ts"]) {
    const text = `${language === "ts" ? "let a: 1;" : ""} ({ ${"1".repeat(320_001)}n: 1 })`;
    assert.match(faultOf(() => compileScript(text, { language }))[0], /BigInt is too long/);
  }
});

test("work that grows faster than the text is reported to the limits", () => {
  const workFor = (text) => {
    let work = 0;
    compileScript(text, { tick: (units) => (work += units) });
    return work;
  };
  const groups = (nameOf) => `/${Array.from({ length: 500 }, (_, n) => `(?<${nameOf(n)}>a)`).join("|")}/`;
  assert.ok(workFor(groups(() => "same")) > 20 * workFor(groups((n) => `n${n}`)));
  const declarations = Array.from({ length: 500 }, (_, n) => `var a${n};`).join("");
  const [opening, closing] = ["{".repeat(300), "}".repeat(300)];
  assert.ok(workFor(opening + declarations + closing) > 20 * workFor(opening + closing + declarations));
});

test("a deadline stops the parser in the middle of a long text", () => {
  const stop = new Error("deadline");
  let ticks = 0;
  const tick = () => {
    if (++ticks === 100) throw stop;
  };
  assert.throws(() => compileScript(`${"a;".repeat(50_000)})`, { tick }), stop);
});

test("the work of compiling nested functions grows with their size, not with its square", () => {
  const workAt = (depth) => {
    let work = 0;
    const tick = (units) => {
      work += units;
    };
    const text = `${`function f() { ${"g(1, 2);".repeat(10)}`.repeat(depth)}${"}".repeat(depth)}`;
    let { template } = compileScript(text, { tick });
    while (template !== undefined) template = template.compile(tick).children[0];
    return work;
  };
  assert.ok(workAt(200) < 11 * workAt(20));
});
