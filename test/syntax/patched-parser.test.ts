import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { Sandbox } from "../../src/index.ts";
import { Mode, parseText } from "../../src/syntax/parse.ts";

const published = createRequire(import.meta.url)("meriyah");
const OPTIONS = { lexical: true, ranges: { start: true, end: true }, webcompat: true, validateRegex: false };

function outcome(parse) {
  try {
    // The patches leave out the host's own object for a regular expression.
    return JSON.parse(JSON.stringify(parse(), (_, value) => (value instanceof RegExp ? null : value)));
  } catch (error) {
    const { description, start, end } = error;
    if (description === undefined) throw error;
    return { description, start, end };
  }
}

function assertAgrees(text) {
  assert.deepEqual(
    outcome(() => parseText(text, Mode.Script, () => {})),
    outcome(() => published.parse(text, OPTIONS)),
  );
}

test("the patched parser gives the published one's tree for a real library", () => {
  assertAgrees(readFileSync("node_modules/marked/lib/marked.umd.js", "utf8"));
});

test("the patched parser agrees with the published one on every prefix of a varied text, errors included", () => {
  const text = `"use strict"; /* a */ l: for (const [a = 1_0, ...b] of c?.[0]) { continue l } // b
    class A extends B { static { p } static #x = #z in this; get y() { return super.y + this.#z } #z }
    async function* f({ d, e: [g] }) { yield await t\`a\${d}\\u\`, (h, i) => new.target ?? /=/g }
    x\\u0061 = { j, [k]: "\\x41", ...m }; try { var n } catch ({ o }) { let o }`;
  for (let end = 0; end <= text.length; end++) if (text[end - 1] !== "\\") assertAgrees(text.slice(0, end));
});

test("valid programs that the published parser refuses give their values", () => {
  const cases = [
    ["const async = (...values) => values.join(); async(1, ...[2, 3]) + async(4, 5,)", "1,2,34,5"],
    ['"use strict"; const { st\\u0061tic: a } = { static: 1 }; a', 1],
    ["for (let a = 0 && import('a' in {}); ; ) break; 2", 2],
    ["0 && import('a', /b/); 2", 2],
    ["const async = (value) => value; async([1][0] += 2)", 3],
    ["for (var f = (a) => a in { b: 1 }) f = 'b'; f", "b"],
    ["class A { static #a = 1; static b; static m() { 'c' + (A.b = this.#a); } } A.m(); A.b", 1],
    ["class A { #a = 4; m() { return { super: this }.super.#a; } } new A().m()", 4],
    ["class A { #a; *m() { yield #a in this; } } new A().m().next().value", true],
    ["function* g() { for (var a = yield in { b: 1 }); return a; } const i = g(); i.next(); i.next().value", "b"],
    ["let a = 0; for (using => a++; ; ) break; for (let => a++; ; ) break; a", 0],
    ['const async = () => {}; async(eval); ({ m() { "use strict"; return 5; } }).m()', 5],
    ["Object.keys({ get f\\u006fr() {}, *\\u0069f() {}, async *d\\u006f() {} }).join()", "for,if,do"],
  ];
  for (const [text, value] of cases) assert.equal(new Sandbox().evaluate(text), value, text);
  const keys = "function* g() { return { \\u0079ield: 3 }.\\u0079ield } g().next().value";
  assert.equal(new Sandbox().evaluate(keys), 3);
});

test("a line that cannot continue an expression starts a statement, however deep the expression ends", () => {
  const ends = ["-a++", "() => a++", "() => {}", "() => () => {}", "a ? a : () => {}", "yield", "() => a || a--"];
  for (const end of ends) {
    const takesOperator = end.endsWith("++") || end.endsWith("--");
    for (const start of ["(a)", "[a]", "`a`", ...(takesOperator ? [] : ["-a", "/a/"])]) {
      const text = `function* g() { a = ${end}\n${start}; a(a)[a] + a }`;
      const [, second, third] = parseText(text, Mode.Script, () => {}).body[0].body.body;
      assert.equal(text.slice(second.start, second.end), `${start};`, text);
      assert.equal(third.expression.type, "BinaryExpression", text);
    }
  }
});

test("a string or template that ends with the text, in a backslash, is a syntax error", () => {
  for (const text of ['"\\', "`\\", "/\\", "a\\"]) {
    assert.match(outcome(() => parseText(text, Mode.Script, () => {})).description, /Unterminated|Illegal/);
  }
});
