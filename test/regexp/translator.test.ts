// The steps that a hot pattern becomes. matcher.test.ts checks what they do, and their fuel.
import assert from "node:assert/strict";
import { test } from "node:test";
import { translatedSource } from "../../src/regexp/translator.ts";
import { compile } from "./harness.ts";

const READ = "next = position < length ? (unit = charCodeAt.call(input, position)) < 128 ? unit : 128 : 129";
const words = (text) => text.trim().split(/\s+/).join(" ");

function assertSteps(pattern, steps) {
  const [, found] = /step: \{(.*?)registers\[1\] = position/s.exec(translatedSource(compile(pattern, "")));
  assert.equal(words(found), words(steps));
}

test("alternatives that start differently are chosen by a table, with nothing saved and one read", () => {
  assertSteps(
    "^(a|bc)$",
    `
    to15: { to11: { to0: { switch (label) { case 0: break to0; }
    } if (position !== 0) break step;
    registers[2] = position;
    width = tables[0 + (${READ})]; if (width === 2) break to11; if (width === 0) break step;
    if ((position + 1 | 0) > length || next !== 97) break step; position = position + 1 | 0;
    break to15;
    } if ((position + 2 | 0) > length || next !== 98 || charCodeAt.call(input, position + 1 | 0) !== 99) break step; position = position + 2 | 0;
    } registers[3] = position;
    if (position !== length) break step;`,
  );
});

test("a repeat of what cannot follow it never backtracks, and pays for each turn", () => {
  assertSteps(
    "^a??b",
    `
    to0: { switch (label) { case 0: break to0; }
    } if (position !== 0) break step;
    for (left = 1; left > 0 && (width = (position < length ? (unit = charCodeAt.call(input, position)) < 128 ? tables[0 + unit] : 0 : 0)) !== 0; left = left - 1 | 0) { position = position + 1 | 0; fuel = settle(meter, fuel - 1 | 0) | 0; }
    if ((position + 1 | 0) > length || charCodeAt.call(input, position + 0 | 0) !== 98) break step; position = position + 1 | 0;`,
  );
});

test("backtracking reads the character again where the code that it resumes relies on that", () => {
  assert.match(translatedSource(compile("ab|ac|d", "")), /case 1: next = .*?; break to\d+;/);
  assert.match(translatedSource(compile("ab|ac", "")), /case 1: {2}break to\d+;/);
});
