// Arithmetic on ranges of integers.
import type { Node } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";

/** Finite integers from `low` to `high`. An infinite bound is no bound. */
export interface Range {
  readonly low: number;
  readonly high: number;
  readonly mayBeMinusZero: boolean;
}

const MAX_INT32 = 2 ** 31 - 1;
export const INT32: Range = { low: -(2 ** 31), high: MAX_INT32, mayBeMinusZero: false };
const LENGTH: Range = { low: 0, high: MAX_INT32, mayBeMinusZero: false };

/** `null` where the host's arithmetic might round. */
function exactRange(low: number, high: number, mayBeMinusZero = false): Range | null {
  return low >= Number.MIN_SAFE_INTEGER && high <= Number.MAX_SAFE_INTEGER ? { low, high, mayBeMinusZero } : null;
}

export function constantRange(value: unknown): Range | null {
  return Number.isInteger(value) ? exactRange(value as number, value as number, Object.is(value, -0)) : null;
}

/** -0 aside. */
export function fitsInt32(range: Range | null): range is Range {
  return range !== null && range.low >= INT32.low && range.high <= INT32.high;
}

/** It is empty only where nothing can be reached. */
export function intersect(range: Range, low: number, high: number): Range {
  return { low: Math.max(range.low, low), high: Math.min(range.high, high), mayBeMinusZero: range.mayBeMinusZero };
}

export function union(left: Range | null, right: Range | null): Range | null {
  if (left === null || right === null) return null;
  return {
    low: Math.min(left.low, right.low),
    high: Math.max(left.high, right.high),
    mayBeMinusZero: left.mayBeMinusZero || right.mayBeMinusZero,
  };
}

function hasZero({ low, high }: Range): boolean {
  return low <= 0 && high >= 0;
}

function product(left: Range, right: Range): Range | null {
  const corners = [left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high];
  const mayBeMinusZero =
    left.mayBeMinusZero || right.mayBeMinusZero || (hasZero(left) && right.low < 0) || (hasZero(right) && left.low < 0);
  return exactRange(Math.min(...corners), Math.max(...corners), mayBeMinusZero);
}

function maskOf(range: Range | null): number {
  return fitsInt32(range) && range.low >= 0 ? range.high : Infinity;
}

/** The ops that truncate their operands, and so take any. */
function rangeOfBits({ op }: Node, left: Range | null, right: Range | null): Range | null {
  const shift = right !== null && right.low === right.high ? right.low & 31 : 0;
  const isShiftKnown = right !== null && right.low === right.high;
  const { low, high } = fitsInt32(left) ? left : INT32;
  if (op === OPS.BitAnd) return exactRange(0, Math.min(maskOf(left), maskOf(right)));
  if (op === OPS.ShiftRightUnsigned) return exactRange(0, (low >= 0 ? high : -1) >>> shift);
  if (op === OPS.ShiftRight && isShiftKnown) return exactRange(low >> shift, high >> shift);
  if (op === OPS.ShiftLeft && isShiftKnown) {
    const shifted = exactRange(low * 2 ** shift, high * 2 ** shift);
    return fitsInt32(shifted) ? shifted : null;
  }
  const mask = op === OPS.BitOr || op === OPS.BitXor ? Math.max(maskOf(left), maskOf(right)) : Infinity;
  return mask === Infinity ? null : exactRange(0, 2 ** (32 - Math.clz32(mask)) - 1);
}

/** The range of an op's result, before any check of its own, from those of its first two inputs. */
export function rangeOfResult(node: Node, left: Range | null, right: Range | null): Range | null {
  const { op } = node;
  if (op === OPS.ListLength || op === OPS.TextLength || op === OPS.StringLength) return LENGTH;
  if (op === OPS.CodeUnitAt) return exactRange(0, 0xffff);
  if (op === OPS.CheckedToI32 || op === OPS.CheckNotMinusZero) return left;
  if (op.fold === null && op.exit === null) return null;
  if (left === null || right === null) return rangeOfBits(node, left, right);
  if (op === OPS.Add || op === OPS.CheckedAddI32 || op === OPS.ExactAddI32)
    return exactRange(left.low + right.low, left.high + right.high, left.mayBeMinusZero && right.mayBeMinusZero);
  if (op === OPS.Subtract || op === OPS.CheckedSubtractI32 || op === OPS.ExactSubtractI32)
    return exactRange(left.low - right.high, left.high - right.low, left.mayBeMinusZero);
  if (op === OPS.Multiply || op === OPS.CheckedMultiplyI32 || op === OPS.ExactMultiplyI32) return product(left, right);
  if (op === OPS.Remainder && right.low > 0)
    return exactRange(left.low < 0 ? 1 - right.high : 0, right.high - 1, left.low < 0 || left.mayBeMinusZero);
  return rangeOfBits(node, left, right);
}
