// Numbers from text of any length. The host's conversions cannot be interrupted, so long text is first cut down, in
// steps that watch the clock, to short text with the same value.
import type { Meter } from "../limits/meter.ts";
import { lengthOf, unitAt } from "../regexp/host-text.ts";

const SHORT_LENGTH = 2048;
const STEP = 1 << 16;
/** Later digits can change a double only by being zero or not. An integer this long is infinite in any radix. */
const SIGNIFICANT_DIGITS = 1100;
const MAX_EXPONENT = 1e6;
const NOT_SPACE = /\S/;
const NOT_ZERO = /[^0]/;
const NOT_DIGIT = /\D/;
const NOT_DIGIT_BY_PREFIX: ReadonlyMap<string, RegExp> = new Map([
  ["0b", /[^01]/],
  ["0o", /[^0-7]/],
  ["0x", /[^\da-fA-F]/],
]);

/** Fewer digits than this are always an int32. */
const INT32_DIGITS = 10;
const ZERO = 48;

/** The value of a hexadecimal digit, or -1. */
export function hexDigit(code: number): number {
  if (code >= 0x30 && code <= 0x39) return code - 0x30;
  const lower = code | 0x20;
  return lower >= 0x61 && lower <= 0x66 ? lower - 0x61 + 10 : -1;
}

/** The value of a few decimal digits, which the host is slow to convert. -1 for any other text. */
function fewDigits(text: string): number {
  const length = lengthOf(text);
  if (length === 0 || length >= INT32_DIGITS) return -1;
  let value = 0;
  for (let index = 0; index < length; index++) {
    const digit = unitAt(text, index) - ZERO;
    if (digit < 0 || digit > 9) return -1;
    value = 10 * value + digit;
  }
  return value;
}

/** Where `pattern` first matches from `start` on, or the end of the text. */
function find(meter: Meter, text: string, start: number, pattern: RegExp): number {
  for (let position = start; position < text.length; position += STEP) {
    const offset = text.slice(position, position + STEP).search(pattern);
    meter.tick(offset < 0 ? STEP : offset);
    if (offset >= 0) return position + offset;
  }
  return text.length;
}

export function trimSpace(meter: Meter, text: string): string {
  if (text.length <= SHORT_LENGTH) return text.trim();
  const start = find(meter, text, 0, NOT_SPACE);
  for (let end = text.length; end > start; end -= STEP) {
    meter.tick(STEP);
    const from = Math.max(start, end - STEP);
    const kept = text.slice(from, end).trimEnd().length;
    if (kept > 0) return text.slice(start, from + kept);
  }
  return "";
}

function skipSign(text: string, position: number): number {
  return text.startsWith("+", position) || text.startsWith("-", position) ? position + 1 : position;
}

/** The longest StrDecimalLiteral at `start`: its value, and where it ends. */
function readDecimal(meter: Meter, text: string, start: number): [value: number, end: number] {
  const wholeStart = skipSign(text, start);
  const sign = text.slice(start, wholeStart);
  if (text.startsWith("Infinity", wholeStart)) return [Number(`${sign}Infinity`), wholeStart + "Infinity".length];
  const point = find(meter, text, wholeStart, NOT_DIGIT);
  const fractionStart = text.startsWith(".", point) ? point + 1 : point;
  let end = find(meter, text, fractionStart, NOT_DIGIT);
  if (point === wholeStart && end === fractionStart) return [NaN, start];

  const mantissa = text.slice(0, end);
  const first = find(meter, mantissa, wholeStart, /[1-9]/);
  const digits = mantissa.slice(first, first + SIGNIFICANT_DIGITS).replace(".", "");
  const remainder = find(meter, mantissa, first + SIGNIFICANT_DIGITS, /[1-9]/) < end ? "1" : "";
  let exponent = first < point ? point - first : fractionStart - first;
  if (/^e[+-]?\d/i.test(text.slice(end, end + 3))) {
    exponent += parseInteger(meter, text.slice(end + 1), 10);
    end = find(meter, text, skipSign(text, end + 1), NOT_DIGIT);
  }
  const clamped = Math.max(-MAX_EXPONENT, Math.min(exponent, MAX_EXPONENT));
  return [Number(`${sign}0.${digits}${remainder}e${clamped}`), end];
}

/** As the standard's `parseFloat`. */
export function parseDecimal(meter: Meter, text: string): number {
  const plain = fewDigits(text);
  if (plain >= 0) return plain;
  if (lengthOf(text) <= SHORT_LENGTH) return Number.parseFloat(text);
  return readDecimal(meter, text, find(meter, text, 0, NOT_SPACE))[0];
}

/** As the standard's `parseInt`. */
export function parseInteger(meter: Meter, text: string, radix: number): number {
  const plain = radix === 0 || radix === 10 ? fewDigits(text) : -1;
  if (plain >= 0) return plain;
  if (lengthOf(text) <= SHORT_LENGTH) return Number.parseInt(text, radix);
  const start = find(meter, text, 0, NOT_SPACE);
  let zeros = skipSign(text, start);
  if ((radix === 0 || radix === 16) && /^0x/i.test(text.slice(zeros, zeros + 2))) zeros += 2;
  const first = find(meter, text, zeros, NOT_ZERO);
  // Two zeros stay, so that what follows them cannot read as a prefix.
  const head = text.slice(start, Math.min(first, zeros + 2));
  return Number.parseInt(head + text.slice(first, first + SIGNIFICANT_DIGITS), radix);
}

/** https://tc39.es/ecma262/#sec-stringtonumber */
export function stringToNumber(meter: Meter, text: string): number {
  const plain = fewDigits(text);
  if (plain >= 0) return plain;
  if (lengthOf(text) <= SHORT_LENGTH) return Number(text);
  const start = find(meter, text, 0, NOT_SPACE);
  if (start === text.length) return 0;
  const prefix = text.slice(start, start + 2).toLowerCase();
  const notDigit = NOT_DIGIT_BY_PREFIX.get(prefix);
  let value: number;
  let end: number;
  if (notDigit === undefined) {
    [value, end] = readDecimal(meter, text, start);
  } else {
    end = find(meter, text, start + 2, notDigit);
    const first = Math.max(start + 2, find(meter, text, start + 2, NOT_ZERO) - 1);
    value = Number(prefix + text.slice(first, Math.min(end, first + SIGNIFICANT_DIGITS)));
  }
  return find(meter, text, end, NOT_SPACE) === text.length ? value : NaN;
}
