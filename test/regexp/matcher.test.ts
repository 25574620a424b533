import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { parse } from "@babel/parser";
import { traverseFast } from "@babel/types";
import { Matcher, Translation } from "../../src/regexp/matcher.ts";
import { PatternError } from "../../src/regexp/pattern-error.ts";
import { programFor } from "../../src/regexp/program-cache.ts";
import { findLastText, findText, hasTextAt } from "../../src/regexp/text-search.ts";
import { translatedSource } from "../../src/regexp/translator.ts";
import { caseVariants } from "../../src/regexp/unicode.ts";
import { compareWithHost } from "./differential.ts";
import { compile, exec, meterUnder, search, TIERS } from "./harness.ts";

test("both tiers agree with the host on random patterns, and with each other on fuel", () => {
  const { matched, unmatched } = compareWithHost(1, 1_000);
  assert.ok(matched > 2_000 && unmatched > 2_000);
});

/** Mostly what Node 20 lacks or gets wrong, so the answers come from the standard. */
const CASES = [
  ["(?i:a)b", "", "AB Ab", ["Ab"]],
  ["(?-i:a)b", "i", "Ab aB", ["aB"]],
  ["(?s:.)(?m:^)b.", "", "\nb\n\nbc", ["\nbc"]],
  ["(a)(?i:\\1)", "", "aA", ["aA", "a"]],
  ["(?i:\\b)ſ", "u", " ſ", ["ſ"]],
  ["(?:(?<n>a)|(?<n>b))\\k<n>", "", "abb", ["bb", undefined, "b"]],
  ["(?:(?<n>a)|(?<n>b))+", "", "ab", ["ab", undefined, "b"]],
  ["\\k<n>(?<n>a)", "", "a", ["a", "a"]],
  ["\\k<n>", "", "k<n>", ["k<n>"]],
  ["\\8\\101\\c]{", "", "8A\\c]{", ["8A\\c]{"]],
  ["[\\d-x]+", "", "a1-x", ["1-x"]],
  ["(?=(a))*", "", "a", ["", undefined]],
  ["[\\w--[a-c]]+", "v", "abde", ["de"]],
  ["[\\p{L}&&\\p{ASCII}&&[^a]]+", "v", "éabc", ["bc"]],
  ["[\\q{ab|abc|}x]c", "v", "abc", ["abc"]],
  ["[\\q{ab|cd}--\\q{AB}]", "iv", "abCD", ["CD"]],
  ["[^\\P{Ll}]", "iv", "1A", ["A"]],
  ["[^\\P{Ll}]", "iu", "1A", null],
  ["\\p{RGI_Emoji}", "v", "a👨‍👩‍👧", ["👨‍👩‍👧"]],
  ["\\p{RGI_Emoji}\\u200d", "v", "👨‍👩‍👧", ["👨\u200d"]],
  ["(?<=\\p{RGI_Emoji_Flag_Sequence}).", "v", "x🇧🇪y", ["y"]],
  ["[\\p{Emoji_Keycap_Sequence}--\\q{1\\ufe0f\\u20e3}]", "v", "1️⃣2️⃣", ["2️⃣"]],
  ["(\\u{10400})\\1", "iu", "𐐨𐐀", ["𐐨𐐀", "𐐨"]],
  ["a{99999999999}", "", "aaa", null],
];

for (const [tier, translation] of TIERS) {
  describe(tier, () => {
    test("gives the standard's answer for newer and legacy syntax", () => {
      for (const [source, flags, input, expected] of CASES) {
        assert.deepEqual(exec(source, flags, input, translation), expected, `/${source}/${flags}`);
      }
    });

    test("a catastrophic pattern stops at the fuel limit and at the time limit", () => {
      const program = compile("(a+)+[bc]");
      const run = (limits) => search(program, "a".repeat(64), translation, { meter: meterUnder(limits) });
      assert.throws(() => run({ fuel: 100_000 }), { limit: "fuel" });
      assert.throws(() => run({ cpuMs: 20 }), { limit: "time" });
    });

    test("the stack counts as memory, and a large one is not kept", () => {
      const program = compile("(?:(a)|b)*$");
      const input = "ab".repeat(100_000);
      const meter = meterUnder({ memoryBytes: 1 << 20 });
      assert.throws(() => search(program, input, translation, { meter }), { limit: "memory" });
      const matcher = new Matcher(meterUnder(), translation);
      assert.ok(matcher.search(program, input, 0, false));
      assert.equal(matcher.registers[1], input.length);
      assert.ok(matcher.stack.byteLength <= 1 << 14);
    });

    test("a run of all but a few characters ends at the first of them, however long it is", () => {
      for (const length of [0, 23, 24, 25, 535, 536, 537, 70_000]) {
        const run = "é".repeat(length);
        for (const tail of ["", "\u2029\n", "\r\u2028"]) assert.equal(exec(".*", "", run + tail, translation)[0], run);
        assert.equal(exec("[^#?]*", "u", `${run}?#`, translation)[0], run);
      }
    });

    test("a start is ruled out by any of its first characters, for one unit of fuel", () => {
      const { indices, fuel } = search(compile("aaab|tttc", "i"), `${"aT".repeat(50_000)}AAAB`, translation);
      assert.deepEqual(indices, [[100_000, 100_004]]);
      assert.ok(fuel >= 100_000 && fuel < 100_020, String(fuel));
    });

    test("no start is ruled out where the offsets of later characters vary", () => {
      const cases = [
        ["[^a]b|cd", "u", "xx😀b"],
        ["(?:a?){20}bc|dd", "", "xaaabc"],
        ["(a|bb)\\1c|ddd", "", "xbbbbc"],
        ["(?:(?:(?:(?:[ab]*c?)+d?)+e?)+f?)+gh|ij", "", "xabcdefgh"],
        ["[ab]{9}c|d{12}", "", "xaaaaaaaaaac"],
        ["(?<=x)a(?=b)[bc]|de", "", "abxab"],
      ];
      for (const [source, flags, input] of cases)
        assert.deepEqual(exec(source, flags, input, translation), [...new RegExp(source, flags).exec(input)], source);
    });

    test("a leading loop that fails costs linear fuel", () => {
      const { indices, fuel } = search(compile("\\s+$"), `${" ".repeat(10_000)}x`, translation);
      assert.equal(indices, null);
      assert.ok(fuel >= 10_000 && fuel < 30_000, String(fuel));
    });

    test("a long pattern without loops pays by its length", () => {
      assert.ok(search(compile("[ab]".repeat(400)), "a".repeat(400), translation).fuel > 150);
    });
  });
}

test("the fuel limit strikes at the same point in both tiers", () => {
  const program = compile("(\\w+?)(?:-|\\1)*[xy]$");
  for (let fuel = 1; fuel < 300; fuel += 7) {
    const [interpreted, translated] = TIERS.map(([, translation]) => {
      const meter = meterUnder({ fuel });
      assert.throws(() => search(program, "ab-abab-".repeat(9), translation, { meter }), { limit: "fuel" });
      return meter.fuelUsed;
    });
    assert.equal(translated, interpreted);
  }
});

test("a pattern is translated once it is hot, and only where that is allowed", () => {
  const program = compile("a[bc]+d");
  const searchOften = (matcher, times) => {
    for (let i = 0; i < times; i++) assert.ok(matcher.search(program, "xxabcbcd", 0, false));
  };
  searchOften(new Matcher(meterUnder(), Translation.Never), 200_000);
  searchOften(new Matcher(meterUnder(), Translation.WhenHot), 10);
  assert.equal(program.translated, null);
  searchOften(new Matcher(meterUnder(), Translation.WhenHot), 200_000);
  assert.notEqual(program.translated, null);
});

test("translated source has no text of the pattern, and no free identifier", () => {
  const program = compile('secret"`(?<hidden>\\p{L}+?)\\k<hidden>(?<!x|yz)\\b\\p{RGI_Emoji_Flag_Sequence}{2,3}', "v");
  const source = translatedSource(program);
  assert.doesNotMatch(source.replace('"use strict"', ""), /secret|hidden|["'`]/);
  const bound = new Set();
  const used = new Set();
  const notVariables = new Set();
  traverseFast(parse(`(function (program, helpers) { ${source} })`), (node) => {
    const declared = node.type === "VariableDeclarator" ? node.id.properties?.map((one) => one.value) : node.params;
    for (const { name } of [...(declared ?? []), ...(node.id ? [node.id] : [])]) bound.add(name);
    if (node.type === "MemberExpression" && !node.computed) notVariables.add(node.property);
    if (node.label) notVariables.add(node.label);
    if (node.type === "Identifier" && !notVariables.has(node)) used.add(node.name);
  });
  assert.ok(used.has("position"));
  assert.deepEqual(
    [...used].filter((name) => !bound.has(name)),
    [],
  );
});

test("malformed and oversized patterns are refused with a reason", () => {
  const refused = [
    ["(", "", /^Unterminated group$/],
    ["\\p{Nope}", "u", /Invalid property name/],
    ["(?<a>.)(?<a>.)", "", /Duplicate/],
    ["(".repeat(100_000), "", /nests more than/],
    ["[".repeat(100_000), "v", /nests more than/],
    ["()".repeat(40_000), "", /capture groups/],
    ["a".repeat(300_000), "", /longer than/],
    [`[\\p{L}${"--\\p{N}".repeat(1_000)}]`, "v", /too complex/],
  ];
  for (const [source, flags, message] of refused) {
    assert.throws(
      () => compile(source, flags),
      (error) => error instanceof PatternError && message.test(error.message),
    );
  }
});

test("compiling watches the clock", () => {
  assert.throws(() => compile("(?<a>.)|".repeat(30_000), "", meterUnder({ cpuMs: 20 })), { limit: "time" });
});

test("case variants are those that the host matches", () => {
  const all = Array.from({ length: 0x1f000 }, (_, codePoint) => String.fromCodePoint(codePoint));
  const cased = all.filter((one) => /\p{Changes_When_Casemapped}/u.test(one));
  for (const flags of ["gi", "giu"]) {
    const unicode = flags === "giu";
    const characters = cased.filter((one) => unicode || one.length === 1);
    const text = characters.join("");
    for (const character of characters) {
      const expected = text.match(new RegExp(character, flags)).map((one) => one.codePointAt(0));
      assert.deepEqual(caseVariants(character.codePointAt(0), unicode), expected);
    }
  }
});

test("text search agrees with the host across its windows, and pays for the distance", () => {
  const meter = meterUnder();
  for (const needle of ["", "b", "ab", `${"a".repeat(70)}b`, `b${"a".repeat(300)}`]) {
    for (const at of [0, 65_466, 65_535, 65_536, 65_537]) {
      const text = `${"c".repeat(at)}${"a".repeat(80)}b${"a".repeat(400)}${"c".repeat(70_000)}`;
      for (const from of [0, at + 80, at + 81, text.length]) {
        assert.equal(findText(meter, text, needle, from), text.indexOf(needle, from));
        assert.equal(findLastText(meter, text, needle, from), text.lastIndexOf(needle, from));
        assert.equal(hasTextAt(meter, text, needle, from), text.startsWith(needle, from));
      }
    }
  }
  assert.throws(() => findText(meterUnder({ fuel: 1_000 }), "a".repeat(1e6), "b", 0), { limit: "fuel" });
});

test("a list of thousands of words is compiled once", () => {
  const source = Array.from({ length: 4_000 }, (_, index) => `word${index}`).join("|");
  assert.equal(programFor(source, 0, meterUnder()), programFor(source, 0, meterUnder()));
});

test("a long list of words is searched as a tree, whatever their order and case", () => {
  const words = Array.from({ length: 4_000 }, (_, index) => `w${String((index * 7) % 4_000).padStart(4, "0")}`);
  for (const flags of ["", "i"]) {
    const program = compile(`&(${words.join("|")});`, flags);
    assert.ok(program.stackWords < 40, `${program.stackWords} words of stack`);
    for (const [, translation] of TIERS) {
      const { indices, fuel } = search(program, `&${words.at(-1)};`, translation);
      assert.deepEqual(indices[1], [1, 6]);
      assert.ok(fuel < 100, `${fuel} fuel`);
    }
  }
});

test("the first alternative that matches wins in a long list too", () => {
  const others = "p|q|r|s|t|u";
  for (const [source, flags, input, expected] of [
    [`ab|${others}|a|abc`, "", "abc", ["ab"]],
    [`ax|${others}|[ab]|ab`, "", "ab", ["a"]],
    [`ax|${others}|.|ab`, "", "ab", ["a"]],
    [`ax|${others}||ab`, "", "ab", [""]],
    [`ax|${others}|(?i:a)|ab`, "", "ab", ["a"]],
    [`a(x)|${others}|a(b)|a(.)`, "i", "AB", ["AB", undefined, "B", undefined]],
    [`(?<=(ax|${others}|b|ab))c`, "", "abc", ["c", "b"]],
  ]) {
    for (const [, translation] of TIERS) assert.deepEqual(exec(source, flags, input, translation), expected, source);
  }
});

test("a pattern as long as a parser's table of identifiers is compiled once", () => {
  const source = `[${Array.from({ length: 1_900 }, (_, index) => `\\u${(0x1000 + 2 * index).toString(16)}`).join("")}]`;
  assert.equal(programFor(source, 0, meterUnder()), programFor(source, 0, meterUnder()));
});

test("equal classes share a table, and classes with equal hashes do not", () => {
  assert.equal(compile("[a-f]x[a-f]", "").sets.length, compile("[a-f]", "").sets.length);
  const source = "[\\u0100-\\u3000][\\u0101-\\u1001][\\u0100-\\u3000]";
  for (const [, translation] of TIERS) {
    assert.deepEqual(exec(source, "", "\u2000\u0200\u2000", translation), ["\u2000\u0200\u2000"]);
    assert.equal(exec(source, "", "\u2000\u2000\u2000", translation), null);
  }
});
