// `return`. Each arm of a conditional or logical expression returns by itself, which saves moves, jumps and second tests.
import type * as Ast from "../../syntax/ast.ts";
import { Op } from "../opcodes.ts";
import { Label } from "./assembler.ts";
import type { Builder } from "./builder.ts";
import { emitReturn } from "./control.ts";
import { emitAwait } from "./coroutines.ts";
import { emitValue } from "./expressions.ts";
import { emitBranch, isComparison, logicalOperands } from "./operators.ts";

function emitResult(builder: Builder, value: number): void {
  const { isAsync, isGenerator } = builder.summary;
  emitReturn(builder, isAsync && isGenerator ? emitAwait(builder, value, builder.temporary()) : value);
}

/** Returns the operand's value if its truthiness is `sense`, and otherwise falls through. */
function emitReturnIf(builder: Builder, node: Ast.Expression, sense: boolean): void {
  const { top } = builder;
  const { type } = node;
  const next = new Label();
  if (type === "LogicalExpression" && node.operator === (sense ? "&&" : "||")) {
    // Only the last operand can give such a value.
    emitBranch(builder, node.left, !sense, next);
    emitReturnIf(builder, node.right, sense);
  } else if (
    (type === "UnaryExpression" && node.operator === "!") ||
    (type === "BinaryExpression" && isComparison(node))
  ) {
    emitBranch(builder, node, !sense, next);
    emitResult(builder, builder.constant(sense));
  } else {
    const value = emitValue(builder, node);
    builder.jumpIf(Op.JumpIfTruthy, value, !sense, next);
    emitResult(builder, value);
  }
  builder.bind(next);
  builder.top = top;
}

function emitReturnOf(builder: Builder, argument: Ast.Expression): void {
  const { top } = builder;
  let rest = argument;
  for (; rest.type === "ConditionalExpression"; rest = rest.alternate) {
    const otherwise = new Label();
    emitBranch(builder, rest.test, false, otherwise);
    emitReturnOf(builder, rest.consequent);
    builder.bind(otherwise);
  }
  if (rest.type === "LogicalExpression" && rest.operator !== "??") {
    const operands = logicalOperands(rest);
    for (let index = 0; index < operands.length - 1; index++)
      emitReturnIf(builder, operands[index], rest.operator === "||");
    emitReturnOf(builder, rest.right);
  } else {
    emitResult(builder, emitValue(builder, rest));
  }
  builder.top = top;
}

export function emitReturnStatement(builder: Builder, argument: Ast.Expression | null | undefined): void {
  if (argument) emitReturnOf(builder, argument);
  else emitReturn(builder, builder.constant(undefined));
}
