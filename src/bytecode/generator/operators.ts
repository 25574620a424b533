// Unary, binary, logical and conditional operators, as values and as branches.
import type * as Ast from "../../syntax/ast.ts";
import { staticKey } from "../../syntax/ast.ts";
import { Op, TYPE_NAMES } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitEffect, emitInto, emitOperand, emitValue, protect } from "./expressions.ts";
import { constantOf, NOT_CONSTANT } from "./node-facts.ts";
import { emitDelete, readName, resolveName } from "./references.ts";
import { declared, read } from "./variables.ts";

export const BINARY_OPS: Readonly<Record<Ast.BinaryOperator, Op>> = {
  "+": Op.Add,
  "-": Op.Subtract,
  "*": Op.Multiply,
  "/": Op.Divide,
  "%": Op.Remainder,
  "**": Op.Power,
  "&": Op.BitAnd,
  "|": Op.BitOr,
  "^": Op.BitXor,
  "<<": Op.ShiftLeft,
  ">>": Op.ShiftRight,
  ">>>": Op.ShiftRightUnsigned,
  "==": Op.Equal,
  "!=": Op.Equal,
  "===": Op.StrictEqual,
  "!==": Op.StrictEqual,
  "<": Op.Less,
  "<=": Op.LessOrEqual,
  ">": Op.Greater,
  ">=": Op.GreaterOrEqual,
  in: Op.In,
  instanceof: Op.InstanceOf,
};

const UNARY_OPS = { "-": Op.Negate, "+": Op.ToNumber, "~": Op.BitNot, "!": Op.Not } as const;

function fusedJump(op: Op): Op | null {
  switch (op) {
    case Op.Equal:
      return Op.JumpIfEqual;
    case Op.StrictEqual:
      return Op.JumpIfStrictEqual;
    case Op.Less:
      return Op.JumpIfLess;
    case Op.LessOrEqual:
      return Op.JumpIfLessOrEqual;
    case Op.Greater:
      return Op.JumpIfGreater;
    case Op.GreaterOrEqual:
      return Op.JumpIfGreaterOrEqual;
    default:
      return null;
  }
}

export function isComparison({ operator }: Ast.BinaryExpression): boolean {
  return fusedJump(BINARY_OPS[operator]) !== null;
}

function isNegated({ operator }: Ast.BinaryExpression): boolean {
  return operator === "!=" || operator === "!==";
}

function emitTypeOfOperand(builder: Builder, node: Ast.Expression): number {
  return node.type === "Identifier"
    ? readName(builder, resolveName(builder, node), DISCARD, true)
    : emitValue(builder, node);
}

export function emitUnary(builder: Builder, node: Ast.UnaryExpression, destination: number): void {
  const { operator, argument } = node;
  const constant = constantOf(node, builder.scope);
  if (constant !== NOT_CONSTANT) {
    if (destination !== DISCARD) builder.load(destination, constant);
  } else if (operator === "delete") {
    emitDelete(builder, argument, destination);
  } else if (operator === "void" || (operator === "!" && destination === DISCARD)) {
    emitEffect(builder, argument);
    if (destination !== DISCARD) builder.load(destination, undefined);
  } else {
    const value = operator === "typeof" ? emitTypeOfOperand(builder, argument) : emitValue(builder, argument);
    builder.at(node);
    builder.emit(operator === "typeof" ? Op.TypeOf : UNARY_OPS[operator], builder.sink(destination), value);
  }
}

interface TypeTest {
  readonly operand: Ast.Expression;
  readonly type: number;
}

/** `typeof x === "…"`, either way round. */
function typeTestOf({ operator, left, right }: Ast.BinaryExpression): TypeTest | null {
  const unary = left.type === "UnaryExpression" ? left : right;
  const name = unary === left ? right : left;
  if (unary.type !== "UnaryExpression" || unary.operator !== "typeof" || name.type !== "Literal") return null;
  const op = BINARY_OPS[operator];
  const type = (TYPE_NAMES as readonly unknown[]).indexOf(name.value);
  return type >= 0 && (op === Op.Equal || op === Op.StrictEqual) ? { operand: unary.argument, type } : null;
}

/** One operator whose left operand is at hand. */
function emitLink(builder: Builder, node: Ast.BinaryExpression, left: number, result: number): void {
  const { top } = builder;
  const op = BINARY_OPS[node.operator];
  const right = emitValue(builder, node.right);
  builder.after(node.left);
  if (node.left.type === "PrivateIdentifier") builder.callRuntime(result, RuntimeCall.HasPrivate, left, right);
  else if (op === Op.InstanceOf) builder.emit(op, result, left, right, builder.site(""));
  else builder.emit(op, result, left, right);
  if (isNegated(node)) builder.emit(Op.Not, result, result);
  builder.top = top;
}

export function emitBinary(builder: Builder, node: Ast.BinaryExpression, destination: number): void {
  const test = typeTestOf(node);
  if (test !== null) {
    const result = builder.sink(destination);
    builder.emit(Op.TypeOfIs, result, emitTypeOfOperand(builder, test.operand), test.type);
    if (isNegated(node)) builder.emit(Op.Not, result, result);
    return;
  }
  // A long chain leans to the left, and is walked without recursion.
  const chain = [node];
  let first = node.left;
  for (; first.type === "BinaryExpression" && typeTestOf(first) === null; first = first.left) chain.push(first);
  const partial = chain.length > 1 ? builder.scratch(destination) : DISCARD;
  let left =
    first.type === "PrivateIdentifier"
      ? read(builder, declared(builder.scope, staticKey(first)))
      : emitOperand(builder, first, chain[chain.length - 1].right);
  for (let index = chain.length - 1; index > 0; index--) {
    emitLink(builder, chain[index], left, partial);
    left = partial;
  }
  emitLink(builder, node, left, builder.sink(destination));
}

/** The operands of a chain of one logical operator, in order. */
export function logicalOperands(node: Ast.LogicalExpression): Ast.Expression[] {
  const operands: Ast.Expression[] = [];
  let left: Ast.Expression = node;
  for (; left.type === "LogicalExpression" && left.operator === node.operator; left = left.left)
    operands.push(left.right);
  operands.push(left);
  return operands.reverse();
}

/** Jumps if `value` is the result of a logical operator whose left side it is. */
export function emitShortCircuit(builder: Builder, operator: string, value: number, label: Label): void {
  if (operator.startsWith("??")) builder.jumpIf(Op.JumpIfNullish, value, false, label);
  else builder.jumpIf(Op.JumpIfTruthy, value, operator.startsWith("||"), label);
}

export function emitLogical(builder: Builder, node: Ast.LogicalExpression, destination: number): void {
  const done = new Label();
  if (destination === DISCARD && node.operator !== "??") {
    emitBranch(builder, node.left, node.operator === "||", done);
    emitEffect(builder, node.right);
    builder.bind(done);
    return;
  }
  const result = builder.scratch(destination);
  for (const operand of logicalOperands(node)) {
    emitInto(builder, operand, result);
    if (operand !== node.right) emitShortCircuit(builder, node.operator, result, done);
  }
  builder.bind(done);
  builder.deliver(destination, result);
}

export function emitConditional(builder: Builder, node: Ast.ConditionalExpression, destination: number): void {
  const done = new Label();
  let rest: Ast.Expression = node;
  for (; rest.type === "ConditionalExpression"; rest = rest.alternate) {
    const otherwise = new Label();
    emitBranch(builder, rest.test, false, otherwise);
    emitInto(builder, rest.consequent, destination);
    builder.jump(done);
    builder.bind(otherwise);
  }
  emitInto(builder, rest, destination);
  builder.bind(done);
}

function isNullish(builder: Builder, node: Ast.Node): boolean {
  const constant = constantOf(node, builder.scope);
  return constant === null || constant === undefined;
}

/** False if the comparison has no better form than a value and a test of it. */
function emitComparison(builder: Builder, node: Ast.BinaryExpression, wanted: boolean, label: Label): boolean {
  const op = BINARY_OPS[node.operator];
  const jump = fusedJump(op);
  if (jump === null) return false;
  const sense = wanted !== isNegated(node);
  const left = node.left as Ast.Expression;
  const test = typeTestOf(node);
  if (test !== null) {
    const result = builder.temporary();
    builder.emit(Op.TypeOfIs, result, emitTypeOfOperand(builder, test.operand), test.type);
    builder.jumpIf(Op.JumpIfTruthy, result, sense, label);
  } else if (op === Op.Equal && (isNullish(builder, node.right) || isNullish(builder, left))) {
    builder.jumpIf(Op.JumpIfNullish, emitValue(builder, isNullish(builder, left) ? node.right : left), sense, label);
  } else {
    const first = protect(builder, emitValue(builder, left), node.right);
    const second = emitValue(builder, node.right);
    builder.after(left);
    builder.jumpIfCompared(jump, first, second, sense, label);
  }
  return true;
}

/** Jumps to `label` if the truthiness of the expression is `sense`, and otherwise falls through. */
export function emitBranch(builder: Builder, node: Ast.Expression, sense: boolean, label: Label): void {
  const { top } = builder;
  const constant = constantOf(node, builder.scope);
  if (constant !== NOT_CONSTANT) {
    if (Boolean(constant) === sense) builder.jump(label);
  } else if (node.type === "UnaryExpression" && node.operator === "!") {
    emitBranch(builder, node.argument, !sense, label);
  } else if (node.type === "LogicalExpression" && node.operator !== "??") {
    const decisive = node.operator === "||";
    const skip = new Label();
    for (const operand of logicalOperands(node)) {
      if (operand === node.right) emitBranch(builder, operand, sense, label);
      else emitBranch(builder, operand, decisive, decisive === sense ? label : skip);
    }
    builder.bind(skip);
  } else if (node.type === "SequenceExpression") {
    for (const part of node.expressions.slice(0, -1)) emitEffect(builder, part);
    emitBranch(builder, node.expressions[node.expressions.length - 1], sense, label);
  } else if (node.type !== "BinaryExpression" || !emitComparison(builder, node, sense, label)) {
    builder.jumpIf(Op.JumpIfTruthy, emitValue(builder, node), sense, label);
  }
  builder.top = top;
}
