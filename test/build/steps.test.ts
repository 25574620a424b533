import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, open, readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { bundleProgram } from "../../scripts/bundle.ts";
import { deferDeclarations } from "../../scripts/defer-declarations.ts";
import { enclose } from "../../scripts/enclose.ts";
import { guardPatterns } from "../../scripts/guard-patterns.ts";
import { restoreConstants } from "../../scripts/restore-constants.ts";

const MODULE = `const log = [];
function once(make) {
  return make;
}
function note(name) {
  return log.push(name);
}
const SHARED = note("shared");
const FIRST = note("first");
function second() {
  return { FIRST: SECOND + SHARED };
}
const SECOND = note("second");
const UNNAMED = note("effect");
const EXPORTED = note("exported");
const parts = [once(() => [FIRST, SHARED, EXPORTED]), once(() =>
  second())];
export { EXPORTED, log, parts };`;

test("a declaration that one deferred expression alone needs runs with it", async () => {
  const { code } = deferDeclarations(MODULE);
  const { log, parts } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  assert.deepEqual(log, ["shared", "effect", "exported"]);
  assert.deepEqual(parts[1](), { FIRST: 5 });
  assert.deepEqual(parts[0](), [5, 1, 3]);
  assert.deepEqual(log.slice(3), ["second", "first"]);
});

test("a moved line knows where it came from", () => {
  const { code, origins } = deferDeclarations(MODULE);
  const line = 'const SECOND = note("second");';
  const [before, after] = [MODULE, code].map((text) => text.split("\n").indexOf(line));
  assert.notEqual(after, before);
  assert.equal(origins[after], before);
});

test("an enclosed bundle keeps its imports, its exports and the numbers of its lines", async () => {
  const bundle = `var a = 1;
import {
  sep
} from "node:path";
function line() {
  return \`import x from "y";\${a}\` + sep;
}
export { line as made, sep };`;
  const code = enclose(bundle);
  assert.equal(code.split("\n").indexOf("function line() {"), 4);
  const { made, sep } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  assert.equal(made(), `import x from "y";1${sep}`);
  assert.match(enclose("#!/bin/node\nawait 1;"), /^#!\/bin\/node\nawait \(async /);
});

test("each use of a pattern is guarded, on its own line, and gives what it gave", async () => {
  const uses = [
    "/b/.test('ab')",
    "B.exec('ab').index",
    "'ab'.search(pick())",
    "'abab'.replace(B, 'c'.replace(/c/, 'd'))",
  ];
  const others = ["'a b'.split(' ').length", "own.search('b', 0)"];
  const bundle = `const B = /b/, pick = () => B, own = { search: () => 7 };
export default [\n${[...uses, ...others].join(",\n")}];`;
  const code = guardPatterns(bundle);
  const guards = code.split("\n").map((line) => line.split("withStackRoom(").length - 1);
  assert.deepEqual(guards.slice(2), [1, 1, 1, 2, 0, 0]);
  const { default: results } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  assert.deepEqual(results, [true, 1, 1, "adab", 2, 7]);
});

test("guarded patterns that are first used at the end of the stack leave the process alive", () => {
  const program = `let left = 3000;
    function descend() {
      try { descend() } catch {}
      if (left-- > 0) try { new RegExp("(?:a(b|c(d|e)))+" + left).test("a") } catch {}
    }
    descend();
    console.log("alive");`;
  assert.equal(execFileSync(process.execPath, ["-e", guardPatterns(program)], { encoding: "utf8" }), "alive\n");
});

test("only the engine's own constants are restored, and a bundle without path comments is refused", () => {
  const bundle = "// src/a.ts\nvar A = 1;\nvar b = 2;\n// node_modules/c.js\nvar C = 3;\n";
  assert.equal(restoreConstants(bundle, true), bundle.replace("var A", "const A"));
  assert.throws(() => restoreConstants("var A = 1;\n", true), /No path comment/);
});

test("bundling a program again leaves whole the file that another command is reading", async () => {
  const folder = ".build/test/build/again";
  const [entry, outfile] = [`${folder}/main.js`, `${folder}/out/main.js`];
  await mkdir(folder, { recursive: true });
  await writeFile(entry, 'console.log("first");');
  await bundleProgram(entry, outfile);
  const reader = await open(outfile);
  await writeFile(entry, 'console.log("second");');
  await bundleProgram(entry, outfile);
  assert.match(await reader.readFile("utf8"), /"first"/);
  await reader.close();
  assert.match(await readFile(outfile, "utf8"), /"second"/);
  assert.deepEqual(JSON.parse(await readFile(`${outfile}.map`, "utf8")).sources, ["../main.js"]);
});
