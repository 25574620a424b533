// A large BigInt is a cell, for the same reason as a long string. Host arithmetic cannot be interrupted, so sizes are
// capped and each operation is paid for before it starts.
import { rethrowOverflow } from "../process/host-stack.ts";
import { allocateSpecial, Capacity, NO_VALUES } from "./layouts.ts";
import { trimSpace } from "./number-text.ts";
import { ObjectClass } from "./object-class.ts";
import type { Realm } from "./realm.ts";
import { ElementsKind, Shape } from "./shape.ts";
import { type JSBigInt, Kind, type LargeBigInt } from "./values.ts";

export const MAX_BIGINT_BITS = 2 ** 20;
/** The most that the host converts to or from digits in one step. */
const MAX_CONVERTED_BITS = 2 ** 16;
const SMALL_BITS = 256;
const SMALL_BOUND = 1n << BigInt(SMALL_BITS);
const NEGATIVE_SMALL_BOUND = -SMALL_BOUND;
const WORD_RANGE = 2 ** 64;
/** A double spans twice as many. */
const WORDS_AROUND_GUESS = 8;
const WORDS_DIVIDED_PER_MS = 250;
export const SMALL_BIGINT_BYTES = 32;
export const SMALL_OPERATION_FUEL = 2;

export const LARGE_BIGINT_SHAPE = new Shape(
  new ObjectClass("BigInt", null, Kind.LargeBigInt),
  null,
  Capacity.Special,
  ElementsKind.None,
);

/** The host tests for one word without allocating, and compares with more only by a call. */
export function isSmallBigInt(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value || (value < SMALL_BOUND && value > NEGATIVE_SMALL_BOUND);
}

/** A good guess at its size in words only saves time. */
export function makeBigInt(realm: Realm, value: bigint, likelyWords = 0): JSBigInt {
  if (isSmallBigInt(value)) {
    realm.meter.allocate(SMALL_BIGINT_BYTES);
    return value;
  }
  const bits = bitLengthNear(value, likelyWords);
  if (bits > MAX_BIGINT_BITS) throw tooBig(realm);
  realm.meter.allocate(128 + (bits >> 3));
  return allocateSpecial(LARGE_BIGINT_SHAPE, NO_VALUES, { value, bytes: bits >> 3 }) as unknown as LargeBigInt;
}

export function bigIntValue(value: JSBigInt): bigint {
  return typeof value === "bigint" ? value : value.data.value;
}

/** Its size in 64-bit words, roughly: the unit in which BigInt work is charged. */
export function bigIntWords(value: JSBigInt): number {
  return typeof value === "bigint" ? 1 : value.data.bytes >> 3;
}

/** Exact to within 64 bits, by bisection: each shift costs only what it leaves. */
function bitLength(value: bigint): number {
  let rest = value < 0n ? -value : value;
  let bits = 64;
  for (let step = 2 * MAX_BIGINT_BITS; step >= 64; step >>= 1) {
    const high = rest >> BigInt(step);
    if (high === 0n) continue;
    rest = high;
    bits += step;
  }
  return bits;
}

/** What `bitLength` gives. Near the guess, the top words fit in a double, and one shift finds them. */
function bitLengthNear(value: bigint, likelyWords: number): number {
  let bits = 64 * Math.max(0, likelyWords - WORDS_AROUND_GUESS);
  let top = Math.abs(Number(bits === 0 ? value : value >> BigInt(bits)));
  if (top === Infinity) return bitLength(value);
  for (; top >= WORD_RANGE; top /= WORD_RANGE) bits += 64;
  // A 1 may be a shorter number that was rounded up.
  return top > 1 ? bits + 64 : bitLength(value);
}

function tooBig(realm: Realm): unknown {
  return realm.rangeError(`Maximum BigInt size exceeded: the most is ${MAX_BIGINT_BITS} bits`);
}

export type BigIntOperator = "+" | "-" | "*" | "/" | "%" | "**" | "&" | "|" | "^" | "<<" | ">>" | ">>>";

export function bigIntOperation(realm: Realm, operator: BigIntOperator, left: JSBigInt, right: JSBigInt): JSBigInt {
  const a = bigIntValue(left);
  const b = bigIntValue(right);
  const leftWords = bigIntWords(left);
  const rightWords = bigIntWords(right);
  const longerWords = Math.max(leftWords, rightWords);
  const isDivision = operator === "/" || operator === "%";
  if (typeof left === "bigint" && typeof right === "bigint") realm.meter.charge(SMALL_OPERATION_FUEL);
  else payForLarge(realm, isDivision || operator === "*", leftWords, rightWords);
  if (isDivision && b === 0n) throw realm.rangeError("Division by zero");
  switch (operator) {
    case "+":
      return makeBigInt(realm, a + b, longerWords);
    case "-":
      return makeBigInt(realm, a - b, longerWords);
    case "*":
      return makeBigInt(realm, a * b, leftWords + rightWords);
    case "/":
      return makeBigInt(realm, a / b, leftWords - rightWords);
    case "%":
      return makeBigInt(realm, a % b, Math.min(leftWords, rightWords));
    case "&":
      return makeBigInt(realm, a & b, Math.min(leftWords, rightWords));
    case "|":
      return makeBigInt(realm, a | b, longerWords);
    case "^":
      return makeBigInt(realm, a ^ b, longerWords);
    case "**":
      return power(realm, a, b);
    case "<<":
      return shiftLeft(realm, left, b);
    case ">>":
      return shiftLeft(realm, left, -b);
    case ">>>":
      throw realm.typeError("BigInts have no unsigned right shift, use >> instead");
  }
}

function payForLarge({ meter }: Realm, isProduct: boolean, leftWords: number, rightWords: number): void {
  meter.charge(leftWords + rightWords + (isProduct ? Math.floor((leftWords * rightWords) / 16) : 0));
  if (isProduct) meter.expectMs((2 * Math.min(leftWords, rightWords)) / WORDS_DIVIDED_PER_MS);
}

function shiftLeft(realm: Realm, operand: JSBigInt, count: bigint): JSBigInt {
  const value = bigIntValue(operand);
  if (value === 0n) return 0n;
  if (count > MAX_BIGINT_BITS) throw tooBig(realm);
  if (count < -2 * MAX_BIGINT_BITS) return value < 0n ? -1n : 0n;
  if (count > 0n) realm.meter.charge(Number(count) >> 6);
  return makeBigInt(realm, value << count, bigIntWords(operand) + (Number(count) >> 6));
}

function power(realm: Realm, base: bigint, exponent: bigint): JSBigInt {
  if (exponent < 0n) throw realm.rangeError("Exponent must be non-negative");
  if (exponent === 0n) return 1n;
  if (base >= -1n && base <= 1n) return base === -1n && (exponent & 1n) === 0n ? 1n : base;
  const magnitude = Math.abs(Number(base));
  const bits = (Number.isFinite(magnitude) ? Math.log2(magnitude) : bitLength(base) - 64) * Number(exponent);
  if (bits > MAX_BIGINT_BITS) throw tooBig(realm);
  realm.meter.charge(1 + Math.floor((bits / 64) ** 2 / 32));
  return makeBigInt(realm, base ** exponent);
}

export function bigIntToString(realm: Realm, value: JSBigInt, radix = 10): string {
  realm.meter.expectMs(bigIntWords(value) / WORDS_DIVIDED_PER_MS);
  realm.meter.charge(4 + Math.floor(bigIntWords(value) ** 2 / 8));
  if (typeof value === "bigint") return value.toString(radix);
  const { value: whole, bytes } = value.data;
  return whole < 0n ? `-${digitsOf(realm, -whole, 8 * bytes, radix)}` : digitsOf(realm, whole, 8 * bytes, radix);
}

/** Halves a long number until the host can write each part quickly. `bits` is about its size. */
function digitsOf(realm: Realm, magnitude: bigint, bits: number, radix: number): string {
  realm.meter.tick(bits);
  if (bits <= MAX_CONVERTED_BITS || (radix & (radix - 1)) === 0) return magnitude.toString(radix);
  const lowLength = Math.floor(bits / 2 / Math.log2(radix));
  const scale = BigInt(radix) ** BigInt(lowLength);
  realm.meter.tick(bits);
  realm.meter.expectMs(bits / 64 / WORDS_DIVIDED_PER_MS);
  const high = magnitude / scale;
  const low = digitsOf(realm, magnitude - high * scale, bits / 2, radix);
  return high === 0n ? low : digitsOf(realm, high, bits / 2, radix) + low.padStart(lowLength, "0");
}

/** The inverse, for decimal digits. */
function valueOfDigits(realm: Realm, digits: string): bigint {
  realm.meter.tick(4 * digits.length);
  if (digits.length <= MAX_CONVERTED_BITS / 4) return BigInt(digits);
  const lowLength = digits.length >> 1;
  const high = valueOfDigits(realm, digits.slice(0, -lowLength)) * 10n ** BigInt(lowLength);
  return high + valueOfDigits(realm, digits.slice(-lowLength));
}

/** StringToBigInt. */
export function stringToBigInt(realm: Realm, text: string): bigint | undefined {
  realm.meter.charge(1 + (text.length >> 3));
  const digits = trimSpace(realm.meter, text);
  if (digits.length > MAX_BIGINT_BITS / 3) throw tooBig(realm);
  realm.meter.charge(Math.floor((digits.length / 64) ** 2));
  if (digits.length > MAX_CONVERTED_BITS / 4 && /^[+-]?\d+$/.test(digits)) {
    return valueOfDigits(realm, digits.replace(/^[+-]/, "")) * (digits.startsWith("-") ? -1n : 1n);
  }
  try {
    return BigInt(digits);
  } catch (thrown) {
    rethrowOverflow(thrown);
    return undefined;
  }
}
