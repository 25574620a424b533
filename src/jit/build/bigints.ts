// Arithmetic on BigInts that are host primitives, with no safepoint.
import { Op } from "../../bytecode/opcodes.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Meter } from "../../limits/meter.ts";
import { isSmallBigInt, SMALL_BIGINT_BYTES, SMALL_OPERATION_FUEL } from "../../runtime/bigints.ts";
import { Hint } from "../../runtime/executable.ts";
import { HOLE, type Value } from "../../runtime/values.ts";
import type { Builder } from "./builder.ts";
import type { Outcome } from "./path.ts";

/** Gives `HOLE` where the general operation must throw, or make a cell. */
type Attempt = (meter: Meter, left: bigint, right: bigint) => Value;

const MAX_SHIFT = 63n;

function counted(meter: Meter, result: bigint): Value {
  if (!isSmallBigInt(result)) return HOLE;
  meter.allocated += SMALL_BIGINT_BYTES;
  return result;
}

/** A longer shift costs more fuel. */
function isShortShift(count: bigint): boolean {
  return count >= 0n && count <= MAX_SHIFT;
}

/** A function each, so that the host specializes each to the sizes that it meets. */
const ATTEMPTS: ReadonlyMap<Op, Attempt> = new Map<Op, Attempt>([
  [Op.Add, (meter, left, right) => counted(meter, left + right)],
  [Op.Subtract, (meter, left, right) => counted(meter, left - right)],
  [Op.Multiply, (meter, left, right) => counted(meter, left * right)],
  [Op.Divide, (meter, left, right) => (right === 0n ? HOLE : counted(meter, left / right))],
  [Op.Remainder, (meter, left, right) => (right === 0n ? HOLE : counted(meter, left % right))],
  [Op.BitAnd, (meter, left, right) => counted(meter, left & right)],
  [Op.BitOr, (meter, left, right) => counted(meter, left | right)],
  [Op.BitXor, (meter, left, right) => counted(meter, left ^ right)],
  [Op.ShiftLeft, (meter, left, right) => (isShortShift(right) ? counted(meter, left << right) : HOLE)],
  [Op.ShiftRight, (meter, left, right) => (isShortShift(right) ? counted(meter, left >> right) : HOLE)],
]);

type Comparison = (left: bigint, right: bigint) => boolean;

const COMPARISONS: ReadonlyMap<Op, Comparison> = new Map<Op, Comparison>([
  [Op.Less, (left, right) => left < right],
  [Op.LessOrEqual, (left, right) => left <= right],
  [Op.Greater, (left, right) => left > right],
  [Op.GreaterOrEqual, (left, right) => left >= right],
]);

/** As `general`, with a shorter way for small BigInts where the instruction has seen no other primitive. */
export function withSmallBigInts(builder: Builder, op: Op, [left, right]: readonly Node[], general: () => Node): Node {
  const [attempt, comparison] = [ATTEMPTS.get(op), COMPARISONS.get(op)];
  const isLikely = (builder.hint & ~(Hint.Taken | Hint.NotTaken)) === Hint.Other && builder.unit.options.hasIntrinsics;
  if (!isLikely || (attempt === undefined && comparison === undefined)) return general();
  const otherwise = (): Outcome[] => builder.done(general());
  const ifSmall = (value: Node, build: (small: Node) => Outcome[]): Outcome[] =>
    builder.ifElse(
      builder.isType(value, Type.SmallBigInt),
      () => build(builder.refine(value, Type.SmallBigInt)),
      otherwise,
    );
  const operate = (operands: Node[]): Outcome[] => {
    if (attempt === undefined) return builder.done(builder.add(OPS.CallPure, operands, comparison, Type.Boolean));
    const inputs = [builder.constant(builder.realm.meter), ...operands];
    return ifSmall(builder.add(OPS.CallAllocator, inputs, attempt, Type.SmallBigInt | Type.Hole), (result) => {
      builder.chargeFuel(SMALL_OPERATION_FUEL);
      return builder.done(result);
    });
  };
  return builder.join(ifSmall(left, (first) => ifSmall(right, (second) => operate([first, second])))) as Node;
}
