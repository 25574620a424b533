// The i32 and i64 instructions. An i64 is a pair of words, since BigInts would be a hundred times as slow.
import type { Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import {
  countOnes,
  countTrailingZeros,
  divideSigned,
  divideUnsigned,
  remainderSigned,
  remainderUnsigned,
} from "../numerics.ts";
import { type Code, isZero, type Value } from "./code.ts";

export type Lowering = (code: Code, left: Value, right: Value) => Value;
type WordLowering = (code: Code, left: Node, right: Node) => Node;
type Comparison = (code: Code, left: Value, right: Value) => Node;

function onWords(lower: WordLowering): Lowering {
  return (code, left, right) => [lower(code, left[0], right?.[0])];
}

function onBothWords(lower: WordLowering): Lowering {
  return (code, left, right) => [lower(code, left[0], right[0]), lower(code, left[1], right[1])];
}

/** Needs no check when the divisor is a constant above 0. */
function division(checked: (left: number, right: number) => number, op: typeof OPS.Divide, signed: boolean): Lowering {
  return onWords((code, left, right) => {
    if (!right.isConstant || (right.data as number) <= 0) return code.check(checked, Type.Int32, left, right);
    return code.apply(OPS.BitOr, code.apply(op, signed ? left : code.unsigned(left), right), 0);
  });
}

function rotateWord(code: Code, word: Node, leftCount: Node): Node {
  const rightCount = code.and(code.minus(code.constant(32), leftCount), 31);
  return code.or(code.shiftLeft(word, leftCount), code.shiftRightUnsigned(word, rightCount));
}

function lessWide(code: Code, left: Value, right: Value, signed: boolean): Node {
  const highs = signed ? code.less(left[1], right[1]) : code.lessUnsigned(left[1], right[1]);
  return code.select(code.equal(left[1], right[1]), code.lessUnsigned(left[0], right[0]), highs);
}

function difference(code: Code, left: Value, right: Value): Node {
  return code.or(code.xor(left[0], right[0]), code.xor(left[1], right[1]));
}

function comparisons(
  prefix: string,
  equal: Comparison,
  signed: Comparison,
  unsigned: Comparison,
): [string, Lowering][] {
  const rows: [string, Comparison][] = [
    ["eq", equal],
    ["ne", (code, left, right) => code.not(equal(code, left, right))],
  ];
  for (const [suffix, less] of [["s", signed] as const, ["u", unsigned] as const]) {
    rows.push(
      [`lt_${suffix}`, less],
      [`gt_${suffix}`, (code, left, right) => less(code, right, left)],
      [`le_${suffix}`, (code, left, right) => code.not(less(code, right, left))],
      [`ge_${suffix}`, (code, left, right) => code.not(less(code, left, right))],
    );
  }
  return rows.map(([name, test]) => [
    `${prefix}.${name}`,
    (code, ...values) => [code.fromBoolean(test(code, ...values))],
  ]);
}

export function addWide(code: Code, left: Value, right: Value): Value {
  const low = code.plus(left[0], right[0]);
  const carry = isZero(left[0]) ? left[0] : code.fromBoolean(code.less(code.unsigned(low), code.unsigned(right[0])));
  return [low, code.plus(code.plus(left[1], right[1]), carry)];
}

export function subtractWide(code: Code, left: Value, right: Value): Value {
  const borrow = code.fromBoolean(code.lessUnsigned(left[0], right[0]));
  return [code.minus(left[0], right[0]), code.minus(code.minus(left[1], right[1]), borrow)];
}

/** The high word of the unsigned product of two words, from their halves. */
function multiplyHigh(code: Code, left: Node, right: Node): Node {
  const lower = (word: Node): Node => code.and(word, 0xffff);
  const upper = (word: Node): Node => code.shiftRightUnsigned(word, 16);
  const [leftLow, leftHigh, rightLow, rightHigh] = [lower(left), upper(left), lower(right), upper(right)];
  const middle = code.plus(code.times(leftHigh, rightLow), upper(code.times(leftLow, rightLow)));
  const otherMiddle = code.plus(code.times(leftLow, rightHigh), lower(middle));
  return code.plus(code.plus(code.times(leftHigh, rightHigh), upper(middle)), upper(otherMiddle));
}

export function multiplyWide(code: Code, left: Value, right: Value): Value {
  const cross = code.plus(code.times(left[0], right[1]), code.times(left[1], right[0]));
  return [code.times(left[0], right[0]), code.plus(multiplyHigh(code, left[0], right[0]), cross)];
}

/** The bits that a shift by `count` carries between words. In two steps, since a shift by 32 is one by 0. */
function carried(code: Code, word: Node, count: Node, shift: "shiftLeft" | "shiftRightUnsigned"): Node {
  if (!count.isConstant) return code[shift](code[shift](word, 1), code.xor(count, 31));
  return isZero(count) ? count : code[shift](word, 32 - (count.data as number));
}

function shiftLeftWide(code: Code, [low, high]: Value, [amount]: Value): Value {
  const [count, isFar] = [code.and(amount, 31), code.and(amount, 32)];
  const shiftedLow = code.shiftLeft(low, count);
  const shiftedHigh = code.or(code.shiftLeft(high, count), carried(code, low, count, "shiftRightUnsigned"));
  return [code.select(isFar, code.constant(0), shiftedLow), code.select(isFar, shiftedLow, shiftedHigh)];
}

function shiftRightWide(signed: boolean): Lowering {
  return (code, [low, high], [amount]) => {
    const [count, isFar] = [code.and(amount, 31), code.and(amount, 32)];
    const shiftedHigh = signed ? code.shiftRight(high, count) : code.shiftRightUnsigned(high, count);
    const shiftedLow = code.or(code.shiftRightUnsigned(low, count), carried(code, high, count, "shiftLeft"));
    const fill = code.widen(high, signed)[1];
    return [code.select(isFar, shiftedHigh, shiftedLow), code.select(isFar, fill, shiftedHigh)];
  };
}

function rotateWide(code: Code, value: Value, amount: Node): Value {
  const [count, isFar] = [code.and(amount, 31), code.and(amount, 32)];
  const words = [code.select(isFar, value[1], value[0]), code.select(isFar, value[0], value[1])];
  return words.map((word, index) =>
    code.or(code.shiftLeft(word, count), carried(code, words[1 - index], count, "shiftRightUnsigned")),
  );
}

/** Counts in `first`, and on into `second` if that is all zeros. */
function countWide(code: Code, count: (word: number) => number, first: Node, second: Node): Value {
  const further = code.plus(code.fold(count, Type.Int32, second), 32);
  return code.widen(code.select(first, code.fold(count, Type.Int32, first), further), false);
}

export const INTEGER_LOWERINGS: readonly (readonly [string, Lowering])[] = [
  ...comparisons(
    "i32",
    (code, [left], [right]) => code.equal(left, right),
    (code, [left], [right]) => code.less(left, right),
    (code, [left], [right]) => code.lessUnsigned(left, right),
  ),
  ["i32.eqz", onWords((code, word) => code.fromBoolean(code.not(code.condition(word))))],
  ["i32.clz", onWords((code, word) => code.fold(Math.clz32, Type.Int32, word))],
  ["i32.ctz", onWords((code, word) => code.fold(countTrailingZeros, Type.Int32, word))],
  ["i32.popcnt", onWords((code, word) => code.fold(countOnes, Type.Int32, word))],
  ["i32.add", onWords((code, left, right) => code.plus(left, right))],
  ["i32.sub", onWords((code, left, right) => code.minus(left, right))],
  ["i32.mul", onWords((code, left, right) => code.times(left, right))],
  ["i32.div_s", division(divideSigned, OPS.Divide, true)],
  ["i32.div_u", division(divideUnsigned, OPS.Divide, false)],
  ["i32.rem_s", division(remainderSigned, OPS.Remainder, true)],
  ["i32.rem_u", division(remainderUnsigned, OPS.Remainder, false)],
  ["i32.and", onWords((code, left, right) => code.and(left, right))],
  ["i32.or", onWords((code, left, right) => code.or(left, right))],
  ["i32.xor", onWords((code, left, right) => code.xor(left, right))],
  ["i32.shl", onWords((code, word, count) => code.shiftLeft(word, count))],
  ["i32.shr_s", onWords((code, word, count) => code.shiftRight(word, count))],
  ["i32.shr_u", onWords((code, word, count) => code.shiftRightUnsigned(word, count))],
  ["i32.rotl", onWords(rotateWord)],
  ["i32.rotr", onWords((code, word, count) => rotateWord(code, word, code.minus(code.constant(32), count)))],
  ["i32.extend8_s", onWords((code, word) => code.extend(word, 8, true))],
  ["i32.extend16_s", onWords((code, word) => code.extend(word, 16, true))],
  ["i32.wrap_i64", (_code, [low]) => [low]],

  ...comparisons(
    "i64",
    (code, left, right) => code.not(difference(code, left, right)),
    (code, left, right) => lessWide(code, left, right, true),
    (code, left, right) => lessWide(code, left, right, false),
  ),
  ["i64.eqz", (code, [low, high]) => [code.fromBoolean(code.not(code.or(low, high)))]],
  ["i64.clz", (code, [low, high]) => countWide(code, Math.clz32, high, low)],
  ["i64.ctz", (code, [low, high]) => countWide(code, countTrailingZeros, low, high)],
  [
    "i64.popcnt",
    (code, [low, high]) =>
      code.widen(code.plus(code.fold(countOnes, Type.Int32, low), code.fold(countOnes, Type.Int32, high)), false),
  ],
  ["i64.add", addWide],
  ["i64.sub", subtractWide],
  ["i64.mul", multiplyWide],
  ["i64.div_s", (code, left, right) => code.checkWide(code.machine.numerics.divideWideSigned, ...left, ...right)],
  ["i64.div_u", (code, left, right) => code.checkWide(code.machine.numerics.divideWideUnsigned, ...left, ...right)],
  ["i64.rem_s", (code, left, right) => code.checkWide(code.machine.numerics.remainderWideSigned, ...left, ...right)],
  ["i64.rem_u", (code, left, right) => code.checkWide(code.machine.numerics.remainderWideUnsigned, ...left, ...right)],
  ["i64.and", onBothWords((code, left, right) => code.and(left, right))],
  ["i64.or", onBothWords((code, left, right) => code.or(left, right))],
  ["i64.xor", onBothWords((code, left, right) => code.xor(left, right))],
  ["i64.shl", shiftLeftWide],
  ["i64.shr_s", shiftRightWide(true)],
  ["i64.shr_u", shiftRightWide(false)],
  ["i64.rotl", (code, value, [amount]) => rotateWide(code, value, amount)],
  ["i64.rotr", (code, value, [amount]) => rotateWide(code, value, code.minus(code.constant(64), amount))],
  ["i64.extend8_s", (code, [low]) => code.widen(code.extend(low, 8, true), true)],
  ["i64.extend16_s", (code, [low]) => code.widen(code.extend(low, 16, true), true)],
  ["i64.extend32_s", (code, [low]) => code.widen(low, true)],
  ["i64.extend_i32_s", (code, [word]) => code.widen(word, true)],
  ["i64.extend_i32_u", (code, [word]) => code.widen(word, false)],
];
