import { Op, TYPE_NAMES } from "../../bytecode/opcodes.ts";
import { BINARY_OPERATIONS, UNARY_OPERATIONS } from "../../interpreter/operator-steps.ts";
import { hasDenseElement, tryHasKeyed } from "../../interpreter/quick-access.ts";
import type { Node } from "../../ir/graph.ts";
import { canFold, type OpInfo } from "../../ir/op-info.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type, typeOfConstant } from "../../ir/types.ts";
import { Hint } from "../../runtime/executable.ts";
import { mapToList } from "../../runtime/host-lists.ts";
import { add, isIn } from "../../runtime/operators.ts";
import { isPlainName } from "../../runtime/property-keys.ts";
import { Seen, Site } from "../../runtime/site.ts";
import { concatenate } from "../../runtime/strings.ts";
import { typeOf } from "../../runtime/values.ts";
import { tryConcatenate, tryHasNamed } from "../helpers.ts";
import { withSmallBigInts } from "./bigints.ts";
import type { Builder } from "./builder.ts";
import { checkElement } from "./elements.ts";
import type { Outcome } from "./path.ts";
import { tryFirst } from "./properties.ts";

const ARITHMETIC: ReadonlyMap<Op, OpInfo> = new Map([
  [Op.Add, OPS.Add],
  [Op.Subtract, OPS.Subtract],
  [Op.Multiply, OPS.Multiply],
  [Op.Divide, OPS.Divide],
  [Op.Remainder, OPS.Remainder],
  [Op.Power, OPS.Power],
  [Op.BitAnd, OPS.BitAnd],
  [Op.BitOr, OPS.BitOr],
  [Op.BitXor, OPS.BitXor],
  [Op.ShiftLeft, OPS.ShiftLeft],
  [Op.ShiftRight, OPS.ShiftRight],
  [Op.ShiftRightUnsigned, OPS.ShiftRightUnsigned],
]);

const TYPES_BY_NAME: Readonly<Record<(typeof TYPE_NAMES)[number], Type>> = {
  undefined: Type.Undefined,
  object: Type.Object | Type.Null,
  boolean: Type.Boolean,
  number: Type.Number,
  string: Type.String,
  symbol: Type.Symbol,
  bigint: Type.BigInt,
  function: Type.Callable,
};

/** What the instruction's operands have been. `Value` if it may not guess. */
function seenType(builder: Builder): Type {
  if (!builder.speculates) return Type.Value;
  const { hint } = builder;
  let type = hint & Hint.Number || !(hint & (Hint.String | Hint.Other)) ? Type.Number : Type.None;
  if (hint & Hint.Oddball) type |= Type.Nullish | Type.Boolean;
  if (hint & Hint.String) type |= Type.String;
  if (hint & Hint.Other) type |= Type.AnyObject | Type.Symbol | Type.BigInt;
  return type;
}

/** The operands, checked, if they are or have always been within `bound`. */
function operandsWithin(builder: Builder, operands: readonly Node[], bound: Type): Node[] | null {
  const seen = seenType(builder);
  const isKnown = (operand: Node): boolean => isWithin(operand.type & Type.Value, bound);
  if (!operands.every((operand) => isKnown(operand) || (isWithin(seen, bound) && operand.type & seen))) return null;
  return mapToList(operands, (operand) => (isKnown(operand) ? operand : builder.checkType(operand, seen)));
}

function arithmetic(builder: Builder, op: OpInfo, operands: Node[]): Node {
  if (canFold(op, operands))
    return builder.constant(op.fold?.(mapToList(operands, ({ root }) => root.data) as never[], operands[0]));
  // With a frame state, the choice of representations may make it an int32 op that checks for overflow.
  const mayOverflow =
    (op === OPS.Add || op === OPS.Subtract || op === OPS.Multiply) &&
    builder.speculates &&
    !(builder.hint & Hint.NotInt32);
  return mayOverflow ? builder.guard(op, operands) : builder.add(op, operands);
}

export function buildBinary(builder: Builder, op: Op): Node {
  const operands = [builder.read(2), builder.read(3)];
  const numeric = ARITHMETIC.get(op);
  if (numeric === undefined) return buildComparison(builder, op, operands[0], operands[1]);
  const numbers = operandsWithin(builder, operands, Type.Arithmetic);
  if (numbers !== null) return arithmetic(builder, numeric, numbers);
  const general = BINARY_OPERATIONS.get(op);
  const hasNumber = operands.some((operand) => isWithin(operand.type, Type.Arithmetic));
  if (op !== Op.Add) {
    const type = hasNumber ? numeric.result : Type.Number | Type.BigInt;
    return withSmallBigInts(builder, op, operands, () => builder.callEngine(general, operands, type));
  }

  const strings = operandsWithin(builder, operands, Type.String);
  if (strings !== null) {
    const short = builder.add(
      OPS.CallAllocator,
      [builder.constant(builder.realm.meter), ...strings],
      tryConcatenate,
      Type.ShortString | Type.Hole,
    );
    return builder.join(
      tryFirst(builder, short, () =>
        builder.done(builder.callEngine(concatenate, strings, Type.String, OPS.CallQuiet)),
      ),
    ) as Node;
  }
  const isText = operands.some((operand) => isWithin(operand.type, Type.String));
  const primitives = operandsWithin(builder, operands, Type.String | Type.Arithmetic);
  if (primitives !== null)
    return builder.callEngine(add, primitives, isText ? Type.String : Type.String | Type.Number, OPS.CallQuiet);
  const type = isText ? Type.String : Type.String | Type.Number | Type.BigInt;
  return withSmallBigInts(builder, op, operands, () => builder.callEngine(add, operands, type));
}

export function buildComparison(builder: Builder, op: Op, left: Node, right: Node): Node {
  if (op === Op.StrictEqual) return strictlyEqual(builder, left, right);
  const expectsElement = builder.hint === (Hint.Number | Hint.Other) && !builder.record.failures.has(builder.pc);
  if (op === Op.In && builder.speculates && expectsElement) return hasIndex(builder, left, right);
  if (op === Op.In && builder.speculates && isConstantName(left)) return hasName(builder, left, right);
  const operands = [left, right];
  if (op === Op.In)
    return tryBeforeIn(builder, builder.add(OPS.CallReader, operands, tryHasKeyed, Type.Boolean | Type.Hole), operands);
  const numbers = operandsWithin(builder, operands, Type.Arithmetic);
  const strings = numbers !== null ? null : operandsWithin(builder, operands, Type.String);
  if (op === Op.Equal) {
    if (strings !== null) return strictlyEqual(builder, strings[0], strings[1]);
    if (numbers?.every(({ type }) => isWithin(type, Type.Number))) return builder.add(OPS.Identical, numbers);
    const simple = numbers ?? looselyComparable(builder, operands);
    if (simple !== null) return builder.add(OPS.LooselyEqual, simple);
  } else if (numbers !== null || (strings !== null && builder.speculates)) {
    const ordered = numbers ?? (strings as Node[]).map((string) => builder.checkType(string, Type.ShortString));
    if (op === Op.Greater || op === Op.GreaterOrEqual) ordered.reverse();
    return builder.add(op === Op.Less || op === Op.Greater ? OPS.Less : OPS.LessOrEqual, ordered);
  }
  return withSmallBigInts(builder, op, operands, () =>
    builder.callEngine(BINARY_OPERATIONS.get(op), operands, Type.Boolean),
  );
}

/** `index in object`. It exits unless an array has the element. */
function hasIndex(builder: Builder, index: Node, object: Node): Node {
  const yes = builder.constant(true);
  if (!checkElement(builder, object, index))
    builder.guard(OPS.CheckValue, [builder.add(OPS.CallReader, [object, index], hasDenseElement, Type.Boolean), yes]);
  return yes;
}

function isConstantName({ root: { isConstant, data } }: Node): boolean {
  return isConstant && isPlainName(data);
}

/** `"name" in object`, through the cache of megamorphic reads. */
function hasName(builder: Builder, name: Node, object: Node): Node {
  const site = new Site(name.root.data as string);
  site.seen = Seen.Generic;
  const inputs = [builder.constant(builder.realm), builder.constant(site), object];
  return tryBeforeIn(builder, builder.add(OPS.CallReader, inputs, tryHasNamed, Type.Boolean | Type.Hole), [
    name,
    object,
  ]);
}

function tryBeforeIn(builder: Builder, attempt: Node, operands: readonly Node[]): Node {
  const general = (): Outcome[] => builder.done(builder.callEngine(isIn, operands, Type.Boolean));
  return builder.join(tryFirst(builder, attempt, general)) as Node;
}

/** The host's `==` is the guest's among short primitives, and among objects and nullish values. */
function looselyComparable(builder: Builder, operands: readonly Node[]): Node[] | null {
  const { hint } = builder;
  if (!builder.speculates || (hint & Hint.Other && hint & (Hint.Number | Hint.String))) return null;
  const bound = hint & Hint.Other ? Type.AnyObject | Type.Nullish : Type.Arithmetic | Type.ShortString;
  return operands.every(({ type }) => type & bound)
    ? mapToList(operands, (operand) => builder.checkType(operand, bound))
    : null;
}

function strictlyEqual(builder: Builder, left: Node, right: Node): Node {
  for (const [value, other] of [
    [left, right],
    [right, left],
  ]) {
    const type = other.isConstant ? typeOfConstant(other.data) : Type.None;
    if (type === Type.Undefined || type === Type.Null || type === Type.Hole) return builder.isType(value, type);
  }
  if (left.type & right.type & Type.Boxed)
    return builder.add(OPS.StrictlyEqual, [left, right], builder.unit.helpers.areBoxesEqual);
  return left.isConstant && right.isConstant
    ? builder.constant(left.data === right.data)
    : builder.add(OPS.Identical, [left, right]);
}

export function buildTypeOfIs(builder: Builder): Node {
  return builder.isType(builder.read(2), TYPES_BY_NAME[TYPE_NAMES[builder.word(3)]]);
}

export function buildUnary(builder: Builder, op: Op): Node {
  const value = builder.read(2);
  const general = (type: Type, callOp?: OpInfo): Node =>
    builder.callEngine(UNARY_OPERATIONS.get(op), [value], type, callOp);
  const PRIMITIVE = Type.Arithmetic | Type.String;
  switch (op) {
    case Op.Not:
      return value.isConstant ? builder.constant(!value.data) : builder.add(OPS.Not, [value]);
    case Op.TypeOf:
      return builder.add(OPS.CallPure, [value], typeOf, Type.ShortString);
    case Op.CoerceThis:
      if (isWithin(value.type, Type.Nullish)) return builder.constant(builder.realm.globalObject);
      if (isWithin(value.type, Type.AnyObject) || (builder.speculates && builder.hint === Hint.None))
        return builder.checkType(value, Type.AnyObject);
      return general(Type.AnyObject, OPS.CallQuiet);
    case Op.ToString: {
      const primitive = operandsWithin(builder, [value], PRIMITIVE);
      if (primitive === null) return general(Type.String);
      return isWithin(primitive[0].type, Type.String) ? primitive[0] : general(Type.String, OPS.CallQuiet);
    }
    case Op.ToPropertyKey:
      return operandsWithin(builder, [value], PRIMITIVE)?.[0] ?? general(Type.Value & ~Type.AnyObject);
  }
  const number = operandsWithin(builder, [value], Type.Arithmetic)?.[0];
  if (number === undefined && (op === Op.Increment || op === Op.Decrement)) {
    const operands = [value, builder.constant(op === Op.Increment ? 1n : -1n)];
    return withSmallBigInts(builder, Op.Add, operands, () => general(Type.Number | Type.BigInt));
  }
  if (number === undefined) return general(op === Op.ToNumber ? Type.Number : Type.Number | Type.BigInt);
  if (op === Op.Increment || op === Op.Decrement)
    return arithmetic(builder, op === Op.Increment ? OPS.Add : OPS.Subtract, [number, builder.constant(1)]);
  if (op === Op.Negate || op === Op.BitNot)
    return arithmetic(builder, op === Op.Negate ? OPS.Negate : OPS.BitNot, [number]);
  return isWithin(number.type, Type.Number) ? number : arithmetic(builder, OPS.ToNumber, [number]);
}
