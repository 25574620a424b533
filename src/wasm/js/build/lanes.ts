// A v128 is four words. These take it apart into lanes, each a scalar value, and put it back together.
import type { Node } from "../../../ir/graph.ts";
import type { Code, Value } from "./code.ts";
import { bitsOfFloat, floatFromBits } from "./lower-floats.ts";

export interface Shape {
  readonly bits: number;
  readonly isFloat: boolean;
  /** The prefix of the scalar instructions on one lane. */
  readonly scalar: string;
}

/** From a name such as `i16x8`. The bitwise instructions on `v128` work on words. */
export function shapeOf(name: string): Shape {
  const bits = name === "v128" ? 32 : Number.parseInt(name.slice(1), 10);
  const isFloat = name[0] === "f";
  return { bits, isFloat, scalar: `${isFloat ? "f" : "i"}${Math.max(32, bits)}` };
}

/** A narrow lane comes extended to an i32. */
export function laneOf(code: Code, vector: Value, { bits, isFloat }: Shape, lane: number, signed: boolean): Value {
  const first = (lane * bits) >> 5;
  if (bits >= 32) {
    const words = vector.slice(first, first + bits / 32);
    return isFloat ? [floatFromBits(code, words)] : words;
  }
  const shift = (lane * bits) & 31;
  if (signed) return [code.shiftRight(code.shiftLeft(vector[first], 32 - bits - shift), 32 - bits)];
  const shifted = code.shiftRightUnsigned(vector[first], shift);
  return [shift + bits === 32 ? shifted : code.extend(shifted, bits, false)];
}

export function lanesOf(code: Code, words: Value, shape: Shape, signed: boolean): Value[] {
  return Array.from({ length: (32 * words.length) / shape.bits }, (_, lane) =>
    laneOf(code, words, shape, lane, signed),
  );
}

/** Narrow lanes wrap, and missing ones are zero. */
export function packLanes(code: Code, lanes: readonly Value[], { bits, isFloat }: Shape): Value {
  const words: Node[] = new Array(4).fill(code.constant(0));
  for (const [lane, value] of lanes.entries()) {
    const first = (lane * bits) >> 5;
    const shift = (lane * bits) & 31;
    if (bits >= 32) {
      words.splice(first, bits / 32, ...(isFloat ? bitsOfFloat(code, value[0], bits === 64) : value));
    } else {
      const kept = shift + bits === 32 ? value[0] : code.extend(value[0], bits, false);
      words[first] = code.or(words[first], code.shiftLeft(kept, shift));
    }
  }
  return words;
}

export function splat(code: Code, value: Value, shape: Shape): Value {
  return packLanes(code, new Array(128 / shape.bits).fill(value), shape);
}

export function replaceLane(code: Code, vector: Value, shape: Shape, lane: number, value: Value): Value {
  const { bits } = shape;
  const first = (lane * bits) >> 5;
  const words = packLanes(code, [value], shape);
  if (bits >= 32) return vector.toSpliced(first, bits / 32, ...words.slice(0, bits / 32));
  const shift = (lane * bits) & 31;
  const others = code.and(vector[first], ~((2 ** bits - 1) << shift));
  return vector.with(first, code.or(others, code.shiftLeft(words[0], shift)));
}

/** Extends lanes to twice their width. */
export function widenLanes(code: Code, words: Value, from: Shape, signed: boolean): Value[] {
  return lanesOf(code, words, from, signed).map((lane) => (from.bits === 32 ? code.widen(lane[0], signed) : lane));
}

/** Lanes that stay in order within a word are moved together. */
export function shuffle(code: Code, sources: Value, selectors: Int32Array): Value {
  return [...selectors].map((selector) => {
    let word = code.constant(0);
    for (let start = 0, end = 1; start < 4; start = end++) {
      const lane = (selector >> (8 * start)) & 31;
      const continues = (at: number): boolean => ((selector >> (8 * at)) & 31) === lane + at - start;
      while (end < 4 && continues(end) && (lane + end - start) % 4 !== 0) end++;
      const run = code.extend(code.shiftRightUnsigned(sources[lane >> 2], 8 * (lane & 3)), 8 * (end - start), false);
      word = code.or(word, code.shiftLeft(run, 8 * start));
    }
    return word;
  });
}
