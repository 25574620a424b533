import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Sandbox } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";

const evaluate = (source, options) => new Sandbox(options).evaluate(source);

/** Each source is an expression. Its value, or the name of what it throws, must be the host's. */
function assertLikeHost(sources, prelude = "") {
  const box = new Sandbox();
  box.evaluate(prelude);
  for (const source of sources) {
    const script = `try { JSON.stringify([${source}]) } catch (error) { error.name }`;
    const expected = runInNewContext(`${prelude}; ${script}`);
    assert.ok(
      expected !== "ReferenceError" && box.evaluate(script) === expected,
      `${source} is ${expected.slice(0, 200)}`,
    );
  }
}

const PATTERNS = ["/a/", "/a/g", "/a/y", "/a/gy", "/(?:)/g", "/(?:)/gu", "/(a)|(?<n>b)/dg", "/\\s*/", "/$/gm", "/x/g"];
const USES = [
  "text.match(pattern)",
  "[...text.matchAll(pattern)].map((match) => [match, match.index, match.groups, match.indices])",
  "text.search(pattern)",
  "text.split(pattern)",
  "text.split(pattern, 2)",
  "text.replace(pattern, '-')",
  "text.replace(pattern, `[$$ $& $\\` $' $1 $02 $10 $0 $<n> $<none> $<n $]$`)",
  "text.replace(pattern, (...values) => JSON.stringify(values))",
  "text.replaceAll(pattern, '$&$&')",
  "pattern.exec(text), pattern.test(text)",
];
const PATTERN_USES = PATTERNS.flatMap((pattern) =>
  USES.map(
    (use) => `["", "aab a\\n😀b"].map((text) => {
      const pattern = ${pattern};
      pattern.lastIndex = 1;
      return [${use}, pattern.lastIndex];
    })`,
  ),
);

test("the methods that take a pattern agree with the host", () => assertLikeHost(PATTERN_USES));

test("they give the same answers by the observable protocol", () => {
  const wrapExec =
    "const { exec } = RegExp.prototype; RegExp.prototype.exec = function (s) { return exec.call(this, s) }";
  assertLikeHost(PATTERN_USES, wrapExec);
});

test("each change that the fast paths rely on is seen, also after they have run", () => {
  const changes = [
    ["RegExp.prototype.exec = () => null", "'aa'.replace(/a/g, 'b')", "aa"],
    ["Object.defineProperty(RegExp.prototype, 'global', { value: false })", "'aa'.replace(/a/g, 'b')", "ba"],
    ["Object.defineProperty(RegExp.prototype, 'flags', { get: () => '' })", "'aa'.match(/a/g).length", 1],
    ["delete RegExp.prototype[Symbol.replace]", "'/a/'.replace(/a/, 'b')", "b"],
    ["RegExp.prototype[Symbol.search] = () => 7", "'a'.search(/a/)", 7],
    [
      "Object.defineProperty(RegExp, Symbol.species, { value: function () { return /b/y } })",
      "'abc'.split(/a/)[0]",
      "a",
    ],
    ["RegExp.prototype.constructor = { [Symbol.species]: function () { return /b/y } }", "'abc'.split(/a/)[1]", "c"],
    ["", "Object.assign(/a/, { exec: () => null }).test('a')", false],
    ["", "'a'.replace(/a/, { toString() { RegExp.prototype.exec = () => null; return 'b' } })", "a"],
  ];
  for (const [change, use, expected] of changes) {
    assert.equal(evaluate(`'a'.replace(/a/g, ''); ${change}; ${use}`), expected, change || use);
  }
});

test("the legacy statics describe the last match, inside a replacer too", () => {
  const statics = "['$1', '$2', '$9', '$&', '$+', '$`', `$'`, '$_'].map((name) => RegExp[name])";
  assertLikeHost([
    `/(b)(x)?(c)/.test("abcd"), /z/.test("other"), ${statics}`,
    `"a1b2".replace(/[a-z](\\d)/g, () => RegExp.$1), ${statics}`,
    `"a,b;c".split(/([,;])/), ${statics}`,
    `/(?<=(a))b/.test("ab"), RegExp.input = 5, ${statics}`,
  ]);
});

test("source, escape and duplicate names", () => {
  assertLikeHost(
    ["", "/", "[/]/", "\\/", "\n", "\\\n\u2028"].map((text) => `RegExp(${JSON.stringify(text)}, "yg") + ""`),
  );
  assert.equal(evaluate(String.raw`RegExp.escape("a.b-c\n 1\ud800")`), String.raw`\x61\.b\x2dc\n\x201\ud800`);
  assert.equal(evaluate(`JSON.stringify(/(?<y>a)(?<x>b)|(?<x>c)/.exec("c").groups)`), '{"x":"c"}');
  assert.throws(() => evaluate("RegExp('a(')"), { message: /Invalid regular expression: \/a\(\/: Unterminated group/ });
});

test("methods that take indices agree with the host, on short and long strings", () => {
  const indices = "[undefined, NaN, -Infinity, -2, -0, 1.9, 3, 300, Infinity]";
  const calls = [
    ...["at", "charAt", "charCodeAt", "codePointAt", "slice", "substring", "substr"].map((name) => `${name}(a, b)`),
    ...["indexOf", "lastIndexOf", "includes", "startsWith", "endsWith"].map((name) => `${name}(b > 1 ? "b" : "", a)`),
    ...["padStart", "padEnd", "split"].map((name) => `${name}(a, b)`),
    "repeat(a === 300 ? 2 : a)",
  ];
  const attempt = "const attempt = (run) => { try { return run() } catch (error) { return error.name } }";
  const each = (call) => `${indices}.map((a) => ${indices}.map((b) => attempt(() => text.${call})))`;
  assertLikeHost(
    calls.map((call) => `["", "ab😀b3", "ab".repeat(200)].map((text) => ${each(call)})`),
    attempt,
  );
});

test("a part of any length is the same text, as a value and as a key", () => {
  const prelude = `var texts = [1, 20].map((times) => "abcdefghij\u20acklmnopqrstuvwxyz0123".repeat(times));`;
  const parts = (text) => `Array.from({ length: 30 }, (_, length) => ${text}.slice(1, 1 + length))`;
  assertLikeHost(
    ["texts[0]", "texts[1]"].flatMap((text) => [
      parts(text),
      `new Set([...${parts(text)}, ...${parts(text)}.map((part) => [...part].join(""))]).size`,
    ]),
    prelude,
  );
});

test("conversions give the host's answer wherever a long string is cut into pieces", () => {
  const conversions = [
    ["aΣ'aΣ' Σİ𐐀", "text.toLowerCase()"],
    ["ßŉ𐐨", "text.toUpperCase()"],
    ["I\u0307IΣ", "text.toLocaleLowerCase('tr')"],
    ["i\u0307\u0301", "text.toLocaleUpperCase('lt')"],
    ["e\u0301\u0323\u1100\u1161\u11a8ｶﾞㄱㅏ", "text.normalize(), text.normalize('NFKC'), text.normalize('NFD')"],
    ["😀😀\ud800", "text.toWellFormed(), text.isWellFormed(), text.slice(0, -1).isWellFormed()"],
    ["😀é/ ", "encodeURI(text), encodeURIComponent(text), escape(text)"],
    ["%F0%9F%98%80%2F%C3%A9", "decodeURI(text), decodeURIComponent(text)"],
    ["%F0%9F%98%80%80", "decodeURIComponent(text)"],
    ["%u20AC%41%%u1", "unescape(text)"],
  ];
  const shifted = (tail) =>
    `Array.from({ length: 24 }, (_, shift) => "a".repeat(2026 + shift) + ${JSON.stringify(tail)})`;
  assertLikeHost(conversions.map(([tail, use]) => `${shifted(tail)}.map((text) => [${use}])`));
  assertLikeHost([`("a" + "'".repeat(5000) + "Σ" + "'".repeat(5000)).toLowerCase()`]);
});

test("the rest of String agrees with the host", () => {
  assertLikeHost([
    String.raw`" \ufeff\u2003a b\n\u180e".trim(), " a ".trimLeft(), " a ".trimEnd(), "".trimLeft.name`,
    `"aXbX".replace("X", "$'$&"), "aXbX".replaceAll("X", (...values) => values), "ab".replaceAll("", "-")`,
    `"a,b,".split(","), "".split(""), "".split(","), "a😀".split(""), [..."a😀\\ud800"]`,
    "String.raw`a${1}\\n${2}`, String.fromCharCode(65, 65601, -1), String.fromCodePoint(0x1f600, 97)",
    "String.fromCodePoint(1.5)",
    `String(Symbol("s")), new String("ab"), Object.keys(new String("ab")), "a".concat(1, null), "x".link('"')`,
    `["b", "A", "a", "ä"].sort((a, b) => a.localeCompare(b)), "a10".localeCompare("a9", "en", { numeric: true })`,
    `"a".localeCompare("b", "not a locale")`,
    `"a".includes(/a/)`,
    `"".trim.call(null)`,
  ]);
  assert.equal(evaluate(`"I".toLocaleLowerCase()`, { locale: "tr" }), "ı");
  assert.equal(evaluate(`"I".toLocaleLowerCase("tr-Latn-ax-1111-11111111-1-aaaaaaaa-19-a-true")`), "ı");
});

test("one call on a long string runs out of fuel", () => {
  const calls = [
    "long.indexOf('b')",
    "long.lastIndexOf('b')",
    "long.startsWith(long)",
    "long.trim()",
    "long.toUpperCase()",
    "long.normalize()",
    "long.isWellFormed()",
    "long.split('')",
    "long.split(/(?:)/)",
    "long.replaceAll(' ', '')",
    "long.replace(/ /g, '')",
    "long.match(/./g)",
    "' '.replace(' ', long.replace(/^/, '$$'))",
    "/( +)+\\S/.test(long)",
    "RegExp.escape(long)",
    "encodeURI(long)",
    "String.raw({ raw: { length: 1e15 } })",
    "'a'.split({ __proto__: RegExp.prototype, flags: '', constructor: { [Symbol.species]: function () {" +
      " return { exec() { this.lastIndex = 1; return { length: 1e15 } } } } } })",
  ];
  const box = new Sandbox();
  box.evaluate("var long = ' '.repeat(2e6)");
  for (const call of calls) assert.throws(() => box.evaluate(call, { limits: { fuel: 1e5 } }), { limit: "fuel" }, call);
});

test("results count as memory while they are built", () => {
  const calls = [
    "'a'.repeat(1e8)",
    "''.padEnd(1e8)",
    "long.replace(/a/g, '$`')",
    "long.replaceAll('a', () => long)",
    "long.repeat(10).split('')",
    "RegExp('(?=([^b]*))(?=[^b]*b([^c]*))'.repeat(250)).exec(long + 'b' + long + 'c' + long)",
    "/(?:(a)|b)*$/.test(long.repeat(20))",
    "for (const kept = []; ; ) kept.push(RegExp('[a-z]+(x|y)' + kept.length))",
  ];
  for (const call of calls) {
    const source = `const long = 'a'.repeat(1e5); ${call}`;
    assert.throws(() => evaluate(source, { limits: { memoryBytes: 4 << 20 } }), { limit: "memory" }, call);
  }
});

test("what is past a stated size is an error that the guest can catch", () => {
  assert.throws(() => evaluate("'ab'.repeat(2 ** 28)"), { guestName: "RangeError" });
  assert.throws(() => evaluate("'\\u0301'.repeat(1e5).normalize()"), { guestName: "RangeError", message: /combining/ });
  assert.throws(() => evaluate("'a'.localeCompare('\\u0301'.repeat(1e5))"), { guestName: "RangeError" });
  assert.equal(evaluate("'e\\u0301'.repeat(1e4).localeCompare('é'.repeat(1e4))"), 0);
  assert.throws(() => evaluate("RegExp('('.repeat(1e4))"), { guestName: "SyntaxError", message: /nests/ });
});

test("fuel does not depend on the tier, or on what earlier sandboxes compiled", () => {
  const source = `for (let i = 0; i < 3000; i++) "one two, three".repeat(9).replace(RegExp("(\\\\w+),? ", "g"), "$1");`;
  const [first, ...rest] = ["interpreter", "auto", "auto"].map((tier) => {
    const box = new Sandbox({ tier });
    box.evaluate(source);
    return box.usage.fuel;
  });
  assert.deepEqual(rest, [first, first]);
});

test("localeCompare follows the sandbox's locale, whatever the host's is", () => {
  const source = `["z", "ä", "a"].sort((a, b) => a.localeCompare(b)).join("")`;
  const sorted = ["sv", "de", "en-US"].map((locale) => new Sandbox({ locale }).evaluate(source));
  assert.deepEqual(sorted, ["azä", "aäz", "aäz"]);
});

test("short runs of digits convert as the host converts them", () => {
  const texts = ["", "0", "007", "999999999", "4294967296", "0x10", "1e3", "12/", "12:", " 12", "-0"];
  const source = `${JSON.stringify(texts)}.map((text) => [+text, parseFloat(text), parseInt(text), parseInt(text, 16)])`;
  assert.deepEqual(new Sandbox().evaluate(source), structuredClone(runInNewContext(source)));
});

test("every code unit comes out of a string as itself", () => {
  // A space between each two, so that no surrogates pair.
  const prelude = `
    var units = Array.from({ length: 0x10000 }, (_, unit) => String.fromCharCode(unit));
    var text = units.join(" ");
    var wrongIn = (list) => units.filter((unit, index) => list[2 * index] !== unit).length;`;
  const lists = ["[...text]", `text.split("")`, "text", "Object(text)", "new AggregateError(text).errors"];
  assert.deepEqual(evaluate(`${prelude} [${lists}].map(wrongIn)`, { limits: { timeoutMs: 60_000 } }), [0, 0, 0, 0, 0]);
});

test("text splits into its units for the same fuel, whatever its characters, and stops at a limit", () => {
  const box = new Sandbox();
  const fuels = ["é", "ā"].map((last) => {
    const text = "ab".repeat(100) + last;
    box.set("text", text);
    assert.deepEqual(box.evaluate(`text.split("", 150)`), text.split("", 150));
    const before = box.usage.fuel;
    assert.deepEqual(box.evaluate(`text.split("")`), [...text]);
    return box.usage.fuel - before;
  });
  assert.equal(fuels[0], fuels[1]);
});

test("each single character changes case as the host's does", () => {
  const source = `Array.from({ length: 0x180 }, (_, unit) => String.fromCharCode(unit).toUpperCase())`;
  assert.deepEqual(evaluate(source), [...runInNewContext(source)]);
});

test("a pattern is refused when it is made, though it is compiled only when it first runs", () => {
  const box = new Sandbox();
  const refused = [
    `"("`,
    `"\\\\-", "u"`,
    `"(?<n>a)(?<n>b)"`,
    `"(".repeat(402) + ")".repeat(402)`,
    `"[".repeat(402) + "]".repeat(402), "v"`,
    `"\\\\p{RGI_Emoji}".repeat(257), "v"`,
    `"a".repeat(2 ** 18 + 1)`,
  ];
  // The same text is well formed under other flags, and the cache must not take one for the other.
  box.evaluate(String.raw`new RegExp("\\-")`);
  for (const operands of [...refused, ...refused])
    assert.throws(() => box.evaluate(`void new RegExp(${operands})`), /Invalid regular expression/, operands);
  assert.throws(() => box.evaluate(`() => /${"(".repeat(402)}/`), /Unterminated group/);
});

test("a pattern's program counts as memory from its first match", () => {
  const box = new Sandbox({ limits: { memoryBytes: 4 * 2 ** 20, timeoutMs: 60_000 } });
  box.evaluate(`var patterns = Array.from({ length: 6_000 }, (_, index) => new RegExp("[a-f]+" + index))`, {
    result: false,
  });
  assert.equal(box.evaluate(`patterns[12].test("fade12")`), true);
  assert.throws(() => box.evaluate(`for (const pattern of patterns) pattern.test("")`), { limit: "memory" });
});

test("slices that share a copy of their parent have their own text, wherever the next one falls", () => {
  const prelude = `var text = Array.from({ length: 3000 }, (_, n) => n).join(), other = text.replaceAll("1", "€");
    var places = Array.from({ length: 300 }, (_, n) => 5000 + n * 29 - (n % 7) * 150);`;
  assertLikeHost(
    [
      "places.map((at) => text.slice(at))",
      "places.map((at) => text.slice(0, at - 4000))",
      "places.map((at) => text.slice(at, at + 700))",
      "places.map((at, n) => (n % 5 ? text : other).slice(at))",
    ],
    prelude,
  );
});

test("a scan by slices copies its input a few times, not once for each step", () => {
  const box = new Sandbox();
  const { meter } = box[ISOLATE].realm;
  box.evaluate(`var text = "word ".repeat(20_000)`);
  const { allocateLate } = meter;
  let copied = 0;
  meter.allocateLate = (bytes) => {
    copied += bytes;
    allocateLate.call(meter, bytes);
  };
  for (const scan of [
    "for (let at = 0; at < text.length; at += 50) text.slice(at), text.slice(Math.max(0, at - 20))",
    "for (let at = 0; at < text.length; at += 50) text.slice(0, at)",
    "for (let rest = text; rest !== ''; ) rest = rest.replace(/^.{50}/, '')",
    "for (let rest = text; rest !== ''; ) rest = rest.replace('word '.repeat(10), '')",
  ]) {
    copied = 0;
    box.evaluate(scan, { result: false });
    assert.ok(copied > 50_000 && copied < 1_000_000, `${scan}: ${copied}`);
  }
});

test("a replacement that only removes a head gives the rest", () => {
  const heads = ["/^a+/", "/a/g", "/^/", "/.*/", "'a'", "''"];
  assertLikeHost(
    heads.flatMap((head) =>
      ["''", "() => ''", "'$1'"].map((by) => `texts.map((text) => text.replace(${head}, ${by}))`),
    ),
    `var texts = ["", "a", "aab", "aa" + "b".repeat(20), "a".repeat(900) + "b".repeat(300), "a" + "€".repeat(900)]`,
  );
});

test("JSON.stringify of a lone string or number still consults a replacer and a gap", () => {
  const values = `["", "a\\"\\n\\ud800", "\\0".repeat(256), -0, NaN, 1e21]`;
  const gap = "Object.assign(Object(1), { valueOf() { throw Error() } })";
  assertLikeHost(
    ["", ", null, 2", ", (_, value) => typeof value", `, null, ${gap}`].map(
      (rest) => `${values}.map((value) => JSON.stringify(value${rest}))`,
    ),
  );
});

test("a letter means the same in each pattern, whatever flags an earlier one gave it", () => {
  const flags = ["", "i", "iu", "u", "i", ""];
  assertLikeHost(flags.map((each) => `[..."kK\\u212asS\\u017f"].map((text) => /k|s{1,2}/${each}.test(text))`));
});
