// The steps that a hot pattern becomes. matcher.test.ts checks what they do, and their fuel.
import assert from "node:assert/strict";
import { test } from "node:test";
import { translatedSource } from "../../src/regexp/translator.ts";
import { compile } from "./harness.ts";

const words = (text) => text.trim().split(/\s+/).join(" ");

function assertSteps(pattern, steps) {
  const [, found] = /switch \(label\) \{(.*?)registers\[1\] = position/s.exec(translatedSource(compile(pattern, "")));
  assert.equal(words(found), words(steps));
}

test("alternatives that start differently are chosen by a table, with nothing saved", () => {
  assertSteps(
    "^(a|bc)$",
    `
    case 0: if (position !== 0) break step;
    registers[2] = position;
    width = (position < length ? (unit = charCodeAt.call(input, position)) < 128 ? tables[0 + unit] : 0 : 0); if (width === 2) { label = 1; continue attempt; } if (width === 0) break step;
    if ((position + 1 | 0) > length || charCodeAt.call(input, position + 0 | 0) !== 97) break step; position = position + 1 | 0;
    { label = 2; continue attempt; }
    case 1: if ((position + 2 | 0) > length || charCodeAt.call(input, position + 0 | 0) !== 98 || charCodeAt.call(input, position + 1 | 0) !== 99) break step; position = position + 2 | 0;
    case 2: registers[3] = position;
    if (position !== length) break step;`,
  );
});

test("a repeat of what cannot follow it never backtracks, and pays for each turn", () => {
  assertSteps(
    "^a??b",
    `
    case 0: if (position !== 0) break step;
    for (left = 1; left > 0 && (width = (position < length ? (unit = charCodeAt.call(input, position)) < 128 ? tables[0 + unit] : 0 : 0)) !== 0; left = left - 1 | 0) { position = position + 1 | 0; fuel = settle(meter, fuel - 1 | 0) | 0; }
    if ((position + 1 | 0) > length || charCodeAt.call(input, position + 0 | 0) !== 98) break step; position = position + 1 | 0;`,
  );
});
