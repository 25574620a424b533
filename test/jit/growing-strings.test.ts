import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, globalOf, IMPATIENT, TIERS, watched } from "./harness.ts";

const READS = [
  "s[s.length - back]",
  "s.charAt(s.length - back)",
  "s.charCodeAt(s.length - back)",
  "s.codePointAt(s.length - back)",
  "s.at(-back)",
  "s.slice(-back)",
  "s.substring(s.length - back, s.length - 1)",
  "s.substr(-back, 30)",
  "s.endsWith('b€😀'.repeat(80).slice(-back))",
  "s.endsWith('a', s.length - back + 1)",
];

for (const read of READS) {
  test(`${read} is right however the string has grown`, () => {
    assertSameAsNode(`function f(s, back) { return ${read} }
      const pieces = ["a", "b€😀", "", "c".repeat(63), "0123456789".repeat(7), "de".repeat(200)], seen = [];
      for (const back of [1, 2, 14, 26, 63, 64, 65, 300, 0, -1]) {
        let s = "";
        for (let n = 0; n < 120; n++) {
          const before = s, piece = n % 17 === 16 ? pieces[5] + n : pieces[n % 41 < 30 ? n % 3 : n % 6];
          s = n % 50 === 49 ? piece + s : s + piece;
          seen.push(f(s, back));
          if (n % 13 === 0) seen.push(f(before + n, back), f(s, back));
        }
      }
      seen`);
  });

  test(`${read} does not copy a string that is being appended to`, () => {
    for (const tier of TIERS) {
      const { box } = watched({ tier, compiler: IMPATIENT });
      box.evaluate(`function f(s, back) { return ${read} }
        var s = "x".repeat(100_000);
        for (let n = 0; n < 300; n++) f((s += "word "), 3)`);
      assert.ok(globalOf(box, "s").data < 0, tier);
    }
  });
}
