// The operators on operands that are not all numbers, with the hints that tell the compiler so.
import { Op, TYPE_NAMES } from "../bytecode/opcodes.ts";
import type { BigIntOperator } from "../runtime/bigints.ts";
import { toJSString, toNumber, toNumeric, toObject, toPrimitive } from "../runtime/conversions.ts";
import { isLooselyEqual, isStrictlyEqual } from "../runtime/equality.ts";
import { Hint } from "../runtime/executable.ts";
import { add, arithmetic, bitNot, compare, increment, isIn, negate } from "../runtime/operators.ts";
import type { Realm } from "../runtime/realm.ts";
import { isNullish, isString, typeOf, type Value } from "../runtime/values.ts";
import { drive } from "./driven-calls.ts";
import { DRIVERS } from "./drivers.ts";
import type { Step } from "./frames.ts";

export type UnaryOperation = (realm: Realm, value: Value) => Value;
export type BinaryOperation = (realm: Realm, left: Value, right: Value) => Value;

function numeric(operator: BigIntOperator): BinaryOperation {
  return (realm, left, right) => arithmetic(realm, operator, left, right);
}

/** Each for operands of any type. Compiled code calls these where it cannot specialize. */
export const BINARY_OPERATIONS: ReadonlyMap<Op, BinaryOperation> = new Map<Op, BinaryOperation>([
  [Op.Add, add],
  [Op.Subtract, numeric("-")],
  [Op.Multiply, numeric("*")],
  [Op.Divide, numeric("/")],
  [Op.Remainder, numeric("%")],
  [Op.Power, numeric("**")],
  [Op.BitAnd, numeric("&")],
  [Op.BitOr, numeric("|")],
  [Op.BitXor, numeric("^")],
  [Op.ShiftLeft, numeric("<<")],
  [Op.ShiftRight, numeric(">>")],
  [Op.ShiftRightUnsigned, numeric(">>>")],
  [Op.Equal, isLooselyEqual],
  [Op.StrictEqual, isStrictlyEqual],
  [Op.Less, (realm, left, right) => compare(realm, left, right) < 0],
  [Op.LessOrEqual, (realm, left, right) => compare(realm, left, right) <= 0],
  [Op.Greater, (realm, left, right) => compare(realm, left, right) > 0],
  [Op.GreaterOrEqual, (realm, left, right) => compare(realm, left, right) >= 0],
  [Op.In, isIn],
]);

export const UNARY_OPERATIONS: ReadonlyMap<Op, UnaryOperation> = new Map<Op, UnaryOperation>([
  [Op.Negate, negate],
  [Op.BitNot, bitNot],
  [Op.Increment, (realm, value) => increment(realm, value, 1)],
  [Op.Decrement, (realm, value) => increment(realm, value, -1)],
  [Op.ToNumber, toNumber],
  [Op.ToNumeric, toNumeric],
  [Op.ToString, toJSString],
  [Op.ToPropertyKey, (realm, value) => toPrimitive(realm, value, "string")],
  [Op.TypeOf, (_realm, value) => typeOf(value)],
  [Op.CoerceThis, (realm, value) => (isNullish(value) ? realm.globalObject : toObject(realm, value))],
]);

/** The comparison that each compare-and-jump makes. */
export const JUMP_COMPARISONS: ReadonlyMap<Op, Op> = new Map([
  [Op.JumpIfEqual, Op.Equal],
  [Op.JumpIfStrictEqual, Op.StrictEqual],
  [Op.JumpIfLess, Op.Less],
  [Op.JumpIfLessOrEqual, Op.LessOrEqual],
  [Op.JumpIfGreater, Op.Greater],
  [Op.JumpIfGreaterOrEqual, Op.GreaterOrEqual],
]);

function hintOf(value: Value): Hint {
  if (typeof value === "number") return Hint.Number;
  if (isString(value)) return Hint.String;
  return typeof value === "boolean" || isNullish(value) ? Hint.Oddball : Hint.Other;
}

export function operatorSteps(): [Op, Step][] {
  const steps: [Op, Step][] = [];
  for (const [op, operate] of BINARY_OPERATIONS) {
    const step: Step = ({ registers, executable }, at, pc) => {
      const left = registers[at.b];
      const right = registers[at.c];
      executable.hints[pc] |= hintOf(left) | hintOf(right);
      registers[at.a] = operate(executable.realm, left, right);
      return pc + 4;
    };
    steps.push([op, step]);
  }
  for (const [op, operate] of UNARY_OPERATIONS) {
    const step: Step = ({ registers, executable }, at, pc) => {
      const value = registers[at.b];
      executable.hints[pc] |= hintOf(value);
      registers[at.a] = operate(executable.realm, value);
      return pc + 3;
    };
    steps.push([op, step]);
  }
  for (const [op, comparison] of JUMP_COMPARISONS) {
    const operate = BINARY_OPERATIONS.get(comparison) as BinaryOperation;
    const step: Step = ({ registers, executable }, at, pc) => {
      const left = registers[at.a];
      const right = registers[at.b];
      executable.hints[pc] |= hintOf(left) | hintOf(right);
      const isTaken = (operate(executable.realm, left, right) ? 1 : 0) === at.c;
      executable.hints[pc] |= isTaken ? Hint.Taken : Hint.NotTaken;
      return isTaken ? at.d : pc + 5;
    };
    steps.push([op, step]);
  }
  const typeOfIs: Step = ({ registers }, at, pc) => {
    registers[at.a] = typeOf(registers[at.b]) === TYPE_NAMES[at.c];
    return pc + 4;
  };
  // The steps above share one body, so the host cannot inline their operations. These three are too common for that,
  // and the first two may also be driven.
  const addStep: Step = (frame, at, pc) => {
    const { registers, executable } = frame;
    const { realm } = executable;
    const left = registers[at.b];
    const right = registers[at.c];
    executable.hints[pc] |= hintOf(left) | hintOf(right);
    const driver = realm.stack.isDeep ? DRIVERS().forSum(realm, left, right) : null;
    if (driver !== null) return drive(frame, driver, at.a, pc + 4);
    registers[at.a] = add(realm, left, right);
    return pc + 4;
  };
  const toStringStep: Step = (frame, at, pc) => {
    const { registers, executable } = frame;
    const { realm } = executable;
    const value = registers[at.b];
    executable.hints[pc] |= hintOf(value);
    const driver = realm.stack.isDeep ? DRIVERS().forString(realm, value) : null;
    if (driver !== null) return drive(frame, driver, at.a, pc + 3);
    registers[at.a] = toJSString(realm, value);
    return pc + 3;
  };
  const strictEqualStep: Step = ({ registers, executable }, at, pc) => {
    registers[at.a] = isStrictlyEqual(executable.realm, registers[at.b], registers[at.c]);
    return pc + 4;
  };
  steps.push(
    [Op.TypeOfIs, typeOfIs],
    [Op.Add, addStep],
    [Op.ToString, toStringStep],
    [Op.StrictEqual, strictEqualStep],
  );
  return steps;
}
