import assert from "node:assert/strict";
import { test } from "node:test";
import { compileScript } from "../../src/bytecode/compile.ts";
import { disassemble, showInstruction } from "../../src/bytecode/disassemble.ts";
import { sourceOffsetAt } from "../../src/bytecode/function-code.ts";
import { instructionLength } from "../../src/bytecode/instructions.ts";
import { Flow, OPCODES, Op, Operand } from "../../src/bytecode/opcodes.ts";
import { generateProgram } from "../language/programs.ts";

const ignore = () => {};

/** The code of the first function in the text, or of the first function in that, and so on. */
function codeOf(text, depth = 1) {
  let code = compileScript(text).template.compile(ignore);
  for (let level = 0; level < depth; level++) code = code.children[0].compile(ignore);
  return code;
}

function offsetsOf(code) {
  const offsets = [];
  for (let pc = 0; pc < code.words.length; pc += instructionLength(code.words, pc)) offsets.push(pc);
  return offsets;
}

function linesOf(text, depth = 1) {
  const code = codeOf(text, depth);
  return offsetsOf(code).map((pc) => showInstruction(code, pc).replace(/@\d+/g, "@"));
}

function opsOf(text, depth = 1) {
  const code = codeOf(text, depth);
  return offsetsOf(code).map((pc) => OPCODES[code.words[pc]].name);
}

test("a counting loop works on registers, with one jump in each turn", () => {
  assert.equal(
    disassemble(codeOf("function sum(a, n) { let s = 0; for (let i = 0; i < n; i++) s += a[i] * 2; return s; }")),
    `   0  r2 = LoadConstant 0
   3  r3 = LoadConstant 0
   6  JumpIfLess r3, r1, 0, @35
  11  LoopHeader 6, 35
  14  r5 = GetKeyed r0, r3, <>
  19  r4 = Multiply r5, 2
  23  r2 = Add r2, r4
  27  r3 = Increment r3
  30  JumpIfLess r3, r1, 1, @11
  35  Return r2`,
  );
});

test("each operand of a returned logical expression is tested once, and returns by itself", () => {
  assert.deepEqual(linesOf("function f(a, b, c) { return a === b || (a && b) || c; }"), [
    "JumpIfStrictEqual r0, r1, 0, @",
    "Return true",
    "JumpIfTruthy r0, 0, @",
    "JumpIfTruthy r1, 0, @",
    "Return r1",
    "Return r2",
  ]);
});

test("an operand is copied only if a later one may assign it", () => {
  assert.deepEqual(linesOf("function f(a, b) { return a + (b = 1); }"), [
    "r1 = LoadConstant 1",
    "r2 = Add r0, r1",
    "Return r2",
  ]);
  assert.deepEqual(linesOf("function f(a) { return a + (a = 1); }"), [
    "r2 = Move r0",
    "r0 = LoadConstant 1",
    "r1 = Add r2, r0",
    "Return r1",
  ]);
});

test("common tests have their own instructions", () => {
  assert.deepEqual(opsOf("function f(x) { if (x == null) return 1; }"), ["JumpIfNullish", "Return", "Return"]);
  assert.deepEqual(opsOf("function f(x) { return typeof x === 'string'; }"), ["TypeOfIs", "Return"]);
  assert.deepEqual(linesOf("function f() { return undefined; }"), ["Return undefined"]);
  assert.deepEqual(linesOf("function f(undefined) { return undefined; }"), ["Return r0"]);
  const cases = (count) => Array.from({ length: count }, (_, index) => `case ${index}: g();`).join(" ");
  assert.ok(opsOf(`function f(x) { switch (x) { ${cases(4)} } }`).includes("Switch"));
  assert.ok(!opsOf(`function f(x) { switch (x) { ${cases(3)} } }`).includes("Switch"));
});

test("a dead zone is checked only where the order of the code leaves it open", () => {
  const isChecked = (body) => opsOf(`function f() { ${body} }`, 2).includes("CheckInitialized");
  assert.equal(isChecked("const x = 1; return () => x;"), false);
  assert.equal(isChecked("const g = () => x; const x = 1;"), true);
  assert.equal(isChecked("const x = 1; g(); function g() { return x; }"), true);
  assert.equal(isChecked("switch (0) { case 1: const x = 1; default: return () => x; }"), true);
});

test("a captured variable is fixed only if one write can reach it", () => {
  const isFixed = (body) => linesOf(`function f(p) { g = () => x; ${body} }`, 2)[0].endsWith(", 1");
  for (const body of ["const x = p;", "var x = p;", "let x; x = p;", "var x = p, y = x;"])
    assert.ok(isFixed(body), body);
  const changing = ["let x = 1; x = 2;", "while (p) var x = p;", "var x; h = () => { x = 1; };", "var x = 1; eval(p);"];
  for (const body of changing) assert.ok(!isFixed(body), body);
});

test("an arguments object is made only where it escapes, and mapped only in sloppy code", () => {
  const plain = "function f(a) { return g.apply(this, arguments) + arguments.length + arguments[a]; }";
  assert.deepEqual(
    opsOf(plain).filter((name) => name.includes("Argument")),
    ["ApplyArguments", "ArgumentCount", "ArgumentAt"],
  );
  assert.deepEqual(opsOf("function f(a) { 'use strict'; return slice.call(arguments, 1) + a; }").slice(2), [
    "SliceArguments",
    "Add",
    "Return",
  ]);
  assert.ok(!opsOf("function f(a) { return g(...arguments); }").includes("CreateArguments"));
  assert.ok(!opsOf("function f(a) { return arguments.length + a; }").includes("GetParameter"));
  assert.deepEqual(opsOf("function f(a) { 'use strict'; return arguments; }"), ["CreateArguments", "Return"]);
  assert.ok(opsOf("function f(a) { a = 1; return arguments[0]; }").includes("CallRuntime"));
});

test("frames stay small for large literals and many blocks", () => {
  const items = Array.from({ length: 500 }, (_, index) => index);
  const bodies = [
    `return [${items.map((index) => `g(${index})`)}];`,
    `return {${items.map((index) => `k${index}: g("${index}")`)}};`,
    items.map((index) => `{ let a = g(${index}), b = a + 1; }`).join(""),
    `g${".next()".repeat(500)};`,
  ];
  for (const body of bodies) assert.ok(codeOf(`function f(g) { ${body} }`).registers.length < 80);
});

test("a call points at its method's name, also after inner functions were cut out to parse it again", () => {
  const text = "// é\nfunction f(list) { const g = function () { return 1; }; return list.map(g); }";
  const code = codeOf(text);
  const call = offsetsOf(code).find((pc) => code.words[pc] === Op.Call);
  assert.equal(sourceOffsetAt(code, call), text.indexOf("map"));
});

function checkControlFlow(code) {
  const { words } = code;
  const offsets = offsetsOf(code);
  const starts = new Set(offsets);
  const loops = offsets.filter((pc) => words[pc] === Op.LoopHeader).map((pc) => [pc, words[pc + 2]]);
  const checkEdge = (from, to) => {
    assert.ok(starts.has(to));
    if (to <= from) assert.ok(words[to] === Op.LoopHeader && from < words[to + 2]);
    for (const [start, end] of loops) if (to > start && to < end) assert.ok(from >= start && from < end);
  };
  for (const pc of offsets) {
    const { operands } = OPCODES[words[pc]];
    if (operands.at(-1) === Operand.Target) checkEdge(pc, words[pc + operands.length]);
    if (words[pc] === Op.Switch)
      for (const [, target] of code.constants[words[pc + 2]].entries()) checkEdge(pc, target);
    if (operands[0] === Operand.Write) assert.ok(words[pc + 1] < code.firstConstantRegister);
  }
  for (const { start, end, target } of code.handlers) {
    assert.ok(target >= end);
    checkEdge(start, target);
  }
  assert.ok([Flow.Leave, Flow.Jump].includes(OPCODES[words[offsets.at(-1)]].flow));
  for (const child of code.children) checkControlFlow(child.compile(ignore));
}

test("control flow is reducible: a loop is entered only at its header, and only headers are jumped back to", () => {
  for (let seed = 1; seed <= 20; seed++) checkControlFlow(codeOf(generateProgram(seed), 0));
  checkControlFlow(
    codeOf("async function* f(a) { for await (using x of a) { await using y = x; if (y) break; yield* y; } }"),
  );
});
