import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { runTest } from "../../conformance/js/run-test.ts";

const root = mkdtempSync(join(tmpdir(), "tappet-runner-"));
const harness = join(root, "harness");
after(() => rmSync(root, { recursive: true }));

mkdirSync(harness);
writeFileSync(join(harness, "assert.js"), "function check(ok) { if (!ok) throw new RangeError('not so'); }");
writeFileSync(join(harness, "sta.js"), "");
writeFileSync(join(harness, "extra.js"), "var extra = 1;");
writeFileSync(
  join(harness, "doneprintHandle.js"),
  "function $DONE(error) { print(error ? 'Test262:AsyncTestFailure' : 'Test262:AsyncTestComplete'); }",
);
writeFileSync(join(root, "one_FIXTURE.js"), "export default 1;");

const IS_SLOPPY = "check((function () { return this; })() !== undefined)";
const negative = (phase, type) => `negative:\n  phase: ${phase}\n  type: ${type}`;

/** Name, front matter, source and outcome. */
const CASES = [
  ["an include", "includes:\n  - extra.js", "check(extra === 1)", "passed"],
  ["an exception", "", "check(false)", "failed"],
  ["a failure in strict mode alone", "", IS_SLOPPY, "failed"],
  ["a sloppy test", "flags: [noStrict]", IS_SLOPPY, "passed"],
  ["an early error", negative("parse", "SyntaxError"), "var var;", "passed"],
  ["an error that comes too late", negative("parse", "SyntaxError"), "eval('var var')", "failed"],
  ["an error of the wrong type", negative("runtime", "TypeError"), "check(false)", "failed"],
  ["an error that never comes", negative("runtime", "TypeError"), "", "failed"],
  ["an async test", "flags: [async]", "Promise.resolve().then($DONE)", "passed"],
  ["an async failure", "flags: [async]", "Promise.resolve(1).then($DONE)", "failed"],
  ["an async test that never ends", "flags: [async]", "new Promise(() => {}).then($DONE)", "failed"],
  ["a module", "flags: [module]", "import one from './one_FIXTURE.js'; check(one === 1)", "passed"],
  ["a module that fails late", "flags: [module]", "await 0; check(false)", "failed"],
  ["a module that never ends", "flags: [module]", "await new Promise(() => {})", "failed"],
  ["another realm", "", "check($262.createRealm().evalScript('Array') !== Array)", "passed"],
  ["a proposal", "features: [Symbol, decorators]", "check(false)", "left out"],
  ["front matter that cannot be read", "flags: [", "", "failed"],
];

for (const [name, frontMatter, source, status] of CASES) {
  test(`${name}: ${status}, also with a byte-order mark and CRLF`, () => {
    const text = `/*---\ndescription: >\n  flags: [raw]\n${frontMatter}\n---*/\n${source}\n`;
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
      writeFileSync(join(root, "case.js"), saved);
      assert.equal(runTest({ root, harness, tier: "interpreter" }, "case.js").status, status);
    }
  });
}
