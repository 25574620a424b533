import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, IMPATIENT, TIERS, watched } from "./harness.ts";

const FIELDS = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"];
const TIMES = "[0, -1, 1e12 + 7, -62198755200001, 8.64e15, -8.64e15, 951782400000, NaN]";
const readAll = (infix) => `[${FIELDS.map((field) => `date.get${infix}${field}()`)}, date.getTime(), date.valueOf()]`;

test("compiled getters give each field of a date, and NaN for an invalid one", () => {
  assertSameAsNode(`const f = (date) => ${readAll("UTC")}.map((field) => Object.is(field, -0) ? "-0" : String(field));
    let last;
    for (let round = 0; round < 20; round++) last = ${TIMES}.map((time) => Reflect.apply(f, null, [new Date(time)]));
    last`);
});

test("they see a change to the date, and refuse another receiver", () => {
  assertSameAsNode(`function f(date) {
      const seen = [];
      for (let turn = 0; turn < 3; turn++) seen.push(date.getUTCDate(), date.setUTCDate(date.getUTCDate() + 20), date.getTime());
      return seen;
    }
    const date = new Date(0), last = Array.from({ length: 60 }, () => Reflect.apply(f, null, [date])).pop();
    try { f(Object.create(date)) } catch (error) { [last, error.name] }`);
});

test("local fields follow the sandbox's zone in every tier", () => {
  const expected = { UTC: [2001, 8, 9, 0, 1, 46, 40, 7], "Pacific/Marquesas": [2001, 8, 8, 6, 16, 16, 40, 7] };
  for (const tier of TIERS)
    for (const [timeZone, fields] of Object.entries(expected)) {
      const { box } = watched({ tier, timeZone, compiler: IMPATIENT });
      const source = `const f = (date) => ${readAll("")}, date = new Date(1e12 + 7);
        Array.from({ length: 60 }, () => f(date)).pop()`;
      assert.deepEqual(box.evaluate(source), [...fields, 1e12 + 7, 1e12 + 7], `${tier} ${timeZone}`);
    }
});
