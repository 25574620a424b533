import type { Meter } from "../limits/meter.ts";
import { PatternError } from "./pattern-error.ts";
import { caseVariants, unicodeProperty } from "./unicode.ts";

export const CODE_POINT_END = 0x110000;
export const ALL_ASCII = (1n << 128n) - 1n;
/** Bounds both the time and the recursion of one membership test. */
const MAX_TEST_COST = 2_000;

/** Up to this, the fuel that a character pays keeps the clock watched. */
const UNNOTICED_TEST_COST = 8;

type CodePointTest = (codePoint: number, meter: Meter) => boolean;

/** How much of what lies past ASCII a set holds. */
export const enum Coverage {
  None,
  All,
  Some,
}

/**
 * A set of code points: either exact ranges, or a test where ranges would need whole Unicode tables.
 * Its ASCII part is always known, and that alone serves most matches.
 */
export class CharSet {
  /** Bit `n` is set when the ASCII character `n` is a member. */
  readonly ascii: bigint;
  /** Ascending bounds: each even one starts a range, and the next is one past its end. Empty when there is a test. */
  readonly bounds: readonly number[];
  readonly test: CodePointTest | null;
  /** How many simple tests `test` may run. */
  readonly cost: number;

  private constructor(ascii: bigint, bounds: readonly number[], test: CodePointTest | null, cost: number) {
    if (cost > MAX_TEST_COST) throw new PatternError("A character class is too complex");
    this.ascii = ascii;
    this.bounds = bounds;
    this.test = test;
    this.cost = cost;
  }

  static ofBounds(bounds: readonly number[]): CharSet {
    let ascii = 0n;
    for (let i = 0; i < bounds.length && bounds[i] < 128; i += 2) {
      ascii |= (1n << BigInt(Math.min(bounds[i + 1], 128))) - (1n << BigInt(bounds[i]));
    }
    return new CharSet(ascii, bounds, null, 1);
  }

  /** Each range is packed by `packRange`. They may overlap, and come in any order. */
  static ofRanges(ranges: readonly number[]): CharSet {
    const bounds: number[] = [];
    for (const range of ranges.length > 64 ? Float64Array.from(ranges).sort() : ranges.toSorted((a, b) => a - b)) {
      const start = Math.floor(range / RANGE_RADIX) | 0;
      const end = (range % RANGE_RADIX) | 0;
      const last = bounds.length - 1;
      if (last < 0 || start > bounds[last]) bounds.push(start, end);
      else bounds[last] = Math.max(bounds[last], end);
    }
    return CharSet.ofBounds(bounds);
  }

  static ofTest(ascii: bigint, cost: number, test: CodePointTest): CharSet {
    return new CharSet(ascii, [], test, cost);
  }

  get beyondAscii(): Coverage {
    const { bounds } = this;
    if (this.test !== null) return Coverage.Some;
    if (bounds.length === 0 || bounds[bounds.length - 1] <= 128) return Coverage.None;
    const holdsAll = bounds[bounds.length - 2] <= 128 && bounds[bounds.length - 1] === CODE_POINT_END;
    return holdsAll ? Coverage.All : Coverage.Some;
  }

  has(codePoint: number, meter: Meter): boolean {
    if (this.test !== null) {
      if (this.cost > UNNOTICED_TEST_COST) meter.tick(this.cost);
      return this.test(codePoint, meter);
    }
    const { bounds } = this;
    let low = 0;
    for (let high = bounds.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (bounds[middle] <= codePoint) low = middle + 1;
      else high = middle;
    }
    return (low & 1) === 1;
  }
}

const RANGE_RADIX = 2 ** 21;

/** One number for the range from `first` to `last`, both included. Such numbers sort by `first`. */
export function packRange(first: number, last: number): number {
  return first * RANGE_RADIX + last + 1;
}

export function setOf(codePoints: readonly number[]): CharSet {
  return CharSet.ofRanges(codePoints.map((codePoint) => packRange(codePoint, codePoint)));
}

export function complement(set: CharSet): CharSet {
  const { test } = set;
  if (test !== null) {
    return CharSet.ofTest(ALL_ASCII ^ set.ascii, set.cost + 1, (codePoint, meter) => !test(codePoint, meter));
  }
  const bounds = set.bounds.at(0) === 0 ? set.bounds.slice(1) : [0, ...set.bounds];
  if (bounds.at(-1) === CODE_POINT_END) bounds.pop();
  else bounds.push(CODE_POINT_END);
  return CharSet.ofBounds(bounds);
}

export function union(sets: readonly CharSet[]): CharSet {
  if (sets.length === 1) return sets[0];
  const ranges: number[] = [];
  for (const { bounds } of sets) {
    for (let i = 0; i < bounds.length; i += 2) ranges.push(packRange(bounds[i], bounds[i + 1] - 1));
  }
  const exact = CharSet.ofRanges(ranges);
  const parts = sets.filter((set) => set.test !== null);
  if (parts.length === 0) return exact;
  if (ranges.length > 0) parts.unshift(exact);
  if (parts.length === 1) return parts[0];
  return CharSet.ofTest(
    parts.reduce((ascii, part) => ascii | part.ascii, 0n),
    parts.reduce((cost, part) => cost + part.cost, 1),
    (codePoint, meter) => parts.some((part) => part.has(codePoint, meter)),
  );
}

export function intersection(left: CharSet, right: CharSet): CharSet {
  return complement(union([complement(left), complement(right)]));
}

/** The set with every other case of its members. */
export function closeOverCase(set: CharSet, unicode: boolean, meter: Meter): CharSet {
  const letters = ((set.ascii >> 65n) | (set.ascii >> 97n)) & 0x3ffffffn;
  const added: number[] = [];
  for (let bits = Number(letters), letter = 0x61; bits !== 0; bits >>= 1, letter++) {
    if ((bits & 1) === 1) added.push(...caseVariants(letter, unicode));
  }
  if (set.beyondAscii === Coverage.None) return added.length === 0 ? set : union([set, setOf(added)]);
  if (unicode && set.has(0x212a, meter)) added.push(0x4b, 0x6b);
  if (unicode && set.has(0x17f, meter)) added.push(0x53, 0x73);
  return CharSet.ofTest(set.ascii | setOf(added).ascii, 4 * set.cost + 1, (codePoint, meter) =>
    caseVariants(codePoint, unicode).some((variant) => set.has(variant, meter)),
  );
}

export function propertySet(name: string, meter: Meter): CharSet {
  meter.tick(1_000);
  const property = unicodeProperty(name);
  let ascii = 0n;
  for (let codePoint = 0; codePoint < 128; codePoint++) {
    if (property.has(codePoint, meter)) ascii |= 1n << BigInt(codePoint);
  }
  return CharSet.ofTest(ascii, 1, (codePoint, meter) => property.has(codePoint, meter));
}

const ESCAPE_BOUNDS = {
  digit: [0x30, 0x3a],
  word: [0x30, 0x3a, 0x41, 0x5b, 0x5f, 0x60, 0x61, 0x7b],
  // biome-ignore format: pairs of bounds read best in a row
  space: [
    0x9, 0xe, 0x20, 0x21, 0xa0, 0xa1, 0x1680, 0x1681, 0x2000, 0x200b, 0x2028, 0x202a, 0x202f, 0x2030, 0x205f, 0x2060,
    0x3000, 0x3001, 0xfeff, 0xff00,
  ],
  withinLine: [0, 0xa, 0xb, 0xd, 0xe, 0x2028, 0x202a, CODE_POINT_END],
  any: [0, CODE_POINT_END],
  none: [],
} as const;

const NAMED_SETS: Partial<Record<keyof typeof ESCAPE_BOUNDS, CharSet>> = {};

export function namedSet(name: keyof typeof ESCAPE_BOUNDS): CharSet {
  NAMED_SETS[name] ??= CharSet.ofBounds(ESCAPE_BOUNDS[name]);
  return NAMED_SETS[name];
}
