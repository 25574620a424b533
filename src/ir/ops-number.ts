// Arithmetic and comparison, for both front ends.
import type { Node } from "./graph.ts";
import { defineOps, type OpFacts, PURE } from "./op-info.ts";
import { isWithin, Type } from "./types.ts";

const Int32 = Type.Int32;
const Arithmetic: Type = Type.Arithmetic;

/** Code after a check that always fails never runs, but it is still folded, and there an operand may be the hole. */
function unlessHole(operand: number): number {
  return typeof operand === "symbol" ? NaN : operand;
}

function arithmetic(
  js: string,
  fold: (left: number, right: number) => unknown,
  result = Type.Number,
  operand = Arithmetic,
): OpFacts {
  return { ...PURE, args: [operand], result, js, fold: ([left, right]) => fold(unlessHole(left), unlessHole(right)) };
}

/** On two short strings, or on two values that convert to numbers. */
function comparison(js: string, fold: (left: number, right: number) => boolean): OpFacts {
  return arithmetic(js, fold, Type.Boolean, Arithmetic | Type.ShortString);
}

function checked(js: string): OpFacts {
  return { ...PURE, args: [Int32], result: Int32, js, failsIf: "($r | 0) !== $r", exit: "overflow" };
}

function isNonZeroShift({ inputs: [, count] }: Node): boolean {
  return count.isConstant && ((count.data as number) & 31) !== 0;
}

export const NUMBER_OPS = defineOps({
  Add: arithmetic("$0 + $1", (a, b) => a + b),
  Subtract: arithmetic("$0 - $1", (a, b) => a - b),
  Multiply: arithmetic("$0 * $1", (a, b) => a * b),
  Divide: arithmetic("$0 / $1", (a, b) => a / b),
  Remainder: arithmetic("$0 % $1", (a, b) => a % b),
  Power: arithmetic("$0 ** $1", (a, b) => a ** b),
  Negate: arithmetic("-$0", (a) => -a),
  ToNumber: {
    ...arithmetic("+$0", (a) => +a),
    typeOf: ({ inputs }) => (isWithin(inputs[0].type, Int32 | Type.Boolean) ? Int32 : Type.Number),
  },

  /** These three wrap. */
  AddI32: arithmetic("$0 + $1 | 0", (a, b) => (a + b) | 0, Int32, Int32),
  SubtractI32: arithmetic("$0 - $1 | 0", (a, b) => (a - b) | 0, Int32, Int32),
  MultiplyI32: {
    ...arithmetic("", Math.imul, Int32),
    js: ([a, b], _node, emission) => `${emission.constant(Math.imul)}(${a}, ${b})`,
  },
  /** These three have been proved not to overflow, nor to give -0. */
  ExactAddI32: arithmetic("$0 + $1", (a, b) => a + b, Int32, Int32),
  ExactSubtractI32: arithmetic("$0 - $1", (a, b) => a - b, Int32, Int32),
  ExactMultiplyI32: arithmetic("$0 * $1", (a, b) => a * b, Int32, Int32),
  CheckedAddI32: checked("$0 + $1"),
  CheckedSubtractI32: checked("$0 - $1"),
  /** It may give -0, so `CheckNotMinusZero` follows it. */
  CheckedMultiplyI32: { ...checked("$0 * $1"), result: Type.Number },
  /** The same number, typed as an int32. Its input is an int32 or -0. */
  CheckNotMinusZero: {
    ...PURE,
    args: [Type.Number],
    result: Int32,
    js: "$0",
    failsIf: "$r === 0 && 1 / $r < 0",
    exit: "minus-zero",
  },
  /** For an index, so -0 becomes 0. */
  CheckedToI32: { ...PURE, args: [Type.Number], result: Int32, js: "$0 | 0", failsIf: "$r !== $0", exit: "not-int32" },

  BitAnd: arithmetic("$0 & $1", (a, b) => a & b, Int32),
  BitOr: arithmetic("$0 | $1", (a, b) => a | b, Int32),
  BitXor: arithmetic("$0 ^ $1", (a, b) => a ^ b, Int32),
  BitNot: arithmetic("~$0", (a) => ~a, Int32),
  ShiftLeft: arithmetic("$0 << $1", (a, b) => a << b, Int32),
  ShiftRight: arithmetic("$0 >> $1", (a, b) => a >> b, Int32),
  /** Gives a uint32. */
  ShiftRightUnsigned: {
    ...arithmetic("$0 >>> $1", (a, b) => a >>> b),
    typeOf: (node) => (isNonZeroShift(node) ? Int32 : Type.Number),
  },

  Less: comparison("$0 < $1", (a, b) => a < b),
  LessOrEqual: comparison("$0 <= $1", (a, b) => a <= b),
  /** The host's `===`. */
  Identical: arithmetic("$0 === $1", (a, b) => a === b, Type.Boolean, Type.Any),
  /** The host's `==`: on primitives that are not boxed, or on objects, `null` and `undefined`. */
  // biome-ignore lint/suspicious/noDoubleEquals: it is the operation being folded
  LooselyEqual: arithmetic("$0 == $1", (a, b) => a == b, Type.Boolean, Type.Value),
  /** On truthiness. */
  Not: arithmetic("!$0", (a) => !a, Type.Boolean, Type.Any),

  /**
   * Data: a host function of its inputs alone, such as `Math.floor`. It must not throw on any values of their types, since
   * folding does not know of the guards before it. The front end sets the result's type.
   */
  CallPure: {
    ...PURE,
    args: [Type.Any],
    result: Type.Any,
    js: (inputs, node, emission) => `${emission.constant(node.data)}(${inputs.join(", ")})`,
    fold: (inputs, node) => (node.data as (...values: unknown[]) => unknown)(...inputs),
  },
});
