// The values that make built-ins slowest, each about as large as the default memory limit allows.

export interface WorstInput {
  readonly name: string;
  /** A guest expression. */
  readonly source: string;
  /** The built-ins that take it as their receiver. Every built-in takes it as an argument. */
  readonly receiverOf: RegExp;
  /** A dense array, which a call that changes it can get back as a copy of the first. */
  readonly isList: boolean;
}

const STRINGS = /^(String|Object)\.prototype/;
const ARRAYS = /^(Array|Object)\.prototype/;
const TYPED = /^(TypedArray|Uint8Array|Array)\.prototype/;
const ANY = /^(Object|Function|Error)\.prototype/;

function input(name: string, receiverOf: RegExp, source: string): WorstInput {
  return { name, receiverOf, source, isList: false };
}

function list(name: string, source: string): WorstInput {
  return { name, receiverOf: ARRAYS, source, isList: true };
}

function built(start: string, count: number, step: string): string {
  return `(() => { let made = ${start}; for (let i = 0; i < ${count}; i++) ${step}; return made })()`;
}

const NOISE = new Float64Array(2 ** 22);

/** A global of the guest. An input is built anew after each call that changes it, and a copy is far quicker than sines. */
export function noise(): Float64Array {
  if (NOISE[1] === 0) for (let index = 0; index < NOISE.length; index++) NOISE[index] = Math.sin(index);
  return NOISE;
}

export const WORST_INPUTS: readonly WorstInput[] = [
  input("bigint", /^BigInt\.prototype/, "7n ** 370_000n"),
  input("many-keys", ANY, built("{}", 2 ** 18, "made['k' + i] = i")),
  input("huge-keys", ANY, built("{}", 500, "made['k'.repeat(17_000) + (1000 + i)] = i")),
  input("sparse", ARRAYS, built("new Array(2 ** 32 - 1)", 2 ** 18, "made[(i * 104729) % 4e9] = i")),
  list("objects", built("[]", 2 ** 18, "made.push([i, { i }])")),
  input("floats", TYPED, "noise()"),
  input("prototype-chain", ARRAYS, built("{ length: 2 ** 30 }", 2 ** 12, "made = Object.create(made)")),
  input("holes", ARRAYS, "new Array(2 ** 21)"),
  list("numbers", built("[]", 2 ** 21, "made.push(Math.imul(i, 7919) & 65535)")),
  input("letters", STRINGS, `"a".repeat(2 ** 25)`),
  input("digits", STRINGS, `"1".repeat(2 ** 25)`),
  input("spaces", STRINGS, `" ".repeat(2 ** 25)`),
  input("wide-text", STRINGS, `"İß\\u0323\\u0301😀Σ\\"%\\n".repeat(2 ** 20)`),
  input("combining-marks", STRINGS, `"a" + "\\u0301\\u0323".repeat(2 ** 22)`),
  input("brackets", STRINGS, `"([".repeat(2 ** 21)`),
  input(
    "long-strings",
    ARRAYS,
    `new Array(2 ** 16).fill("a".repeat(2 ** 23) + "b").fill("a".repeat(2 ** 23) + "c", 2 ** 15)`,
  ),
  input(
    "array-like",
    ARRAYS,
    "({ length: 2 ** 53 - 1, size: 2 ** 53 - 1, has: Boolean, keys: Object, raw: { length: 2 ** 53 } })",
  ),
  input("shared-parts", ARRAYS, built("[]", 60, "made = [made, made]")),
  input("nested", ARRAYS, built("[]", 2 ** 17, "made = [made]")),
  input("proxy-chain", ARRAYS, built("[1]", 2 ** 12, "made = new Proxy(made, {})")),
  input("bound-chain", ANY, built("function () {}", 2 ** 12, "made = made.bind(null, i)")),
  input("bytes", TYPED, "new Uint8Array(2 ** 25).fill(97)"),
  input("buffer", /^ArrayBuffer\.prototype/, "new ArrayBuffer(2 ** 25, { maxByteLength: 2 ** 26 })"),
  input("map", /^Map\.prototype/, built("new Map()", 2 ** 19, "made.set(i, i)")),
  input("set", /^Set\.prototype/, built("new Set()", 2 ** 19, "made.add(i)")),
  input("huge-number", /^Number\.prototype/, "2 ** 25 + 0.5"),
  input("pattern", /^RegExp\.prototype/, "/(a*)*(?=(a|a)+b)\\1c/g"),
  input(
    "endless-iterator",
    /^Iterator\.prototype/,
    "Object.assign(Object.create(Iterator.prototype), { next: Object })",
  ),
  input("query", /^URLSearchParams\.prototype/, `new URLSearchParams("b=1&a=2&".repeat(2 ** 14))`),
];

/** An ordinary receiver for the methods of each prototype, by the name of its class. */
export const SMALL_RECEIVERS: Readonly<Record<string, string>> = {
  Array: "[1, 2, 3]",
  ArrayBuffer: "new ArrayBuffer(8)",
  AsyncDisposableStack: "new AsyncDisposableStack()",
  AsyncGenerator: "(async function* () {})()",
  BigInt: "5n",
  DataView: "new DataView(new ArrayBuffer(8))",
  FinalizationRegistry: "new FinalizationRegistry(Object)",
  Function: "(function () {})",
  Generator: "(function* () {})()",
  Iterator: "[1].values()",
  Number: "1.5",
  Promise: "Promise.resolve()",
  RegExp: "/(a)|\\s+$/g",
  String: `"a".repeat(40)`,
  TypedArray: "new Uint8Array(8)",
  URL: `new URL("https://example.com/")`,
  "Intl.DisplayNames": `new Intl.DisplayNames("en", { type: "region" })`,
  "Intl.Locale": `new Intl.Locale("en")`,
};
