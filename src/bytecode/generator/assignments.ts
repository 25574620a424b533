import type * as Ast from "../../syntax/ast.ts";
import { Op } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitDestructuring } from "./destructuring.ts";
import { emitInto, emitValue, protect } from "./expressions.ts";
import { describe } from "./node-facts.ts";
import { BINARY_OPS, emitShortCircuit } from "./operators.ts";
import { type Reference, readForUpdate, resolve, writableRegister, write } from "./references.ts";

/** Whether evaluating the right side could create the global that a strict assignment must not find missing. */
function mustResolveFirst(builder: Builder, reference: Reference, right: Ast.Expression): boolean {
  if (!builder.isStrict || reference.kind !== "name" || reference.base !== DISCARD) return false;
  return builder.scope.lookup(reference.node.name) === null && right.type !== "Literal" && right.type !== "Identifier";
}

/** `target = right`. Gives the register that holds the value. */
export function emitPlainAssignment(builder: Builder, target: Ast.Target, right: Ast.Expression): number {
  const reference = resolve(builder, target, right);
  const register = writableRegister(reference);
  if (register !== null) {
    emitInto(builder, right, register);
    return register;
  }
  const name = target.type === "Identifier" && mustResolveFirst(builder, reference, right) ? target.name : null;
  const exists = name === null ? DISCARD : builder.callRuntime(DISCARD, RuntimeCall.HasGlobal, builder.string(name));
  const value = emitValue(builder, right);
  builder.after(target);
  if (name !== null) {
    const resolved = new Label();
    builder.jumpIf(Op.JumpIfTruthy, exists, true, resolved);
    builder.throwError(RuntimeCall.NewReferenceError, `${name} is not defined`);
    builder.bind(resolved);
  }
  write(builder, reference, value);
  return value;
}

/** Gives the register that holds the value. */
export function emitAssignment(builder: Builder, node: Ast.AssignmentExpression): number {
  const { operator, left, right } = node;
  if (left.type === "ObjectPattern" || left.type === "ArrayPattern") {
    const value = builder.stable(emitValue(builder, right));
    emitDestructuring(builder, left, value, "assign", describe(right));
    return value;
  }
  if (operator === "=") return emitPlainAssignment(builder, left, right);

  const reference = resolve(builder, left, right);
  const register = writableRegister(reference);
  const old = readForUpdate(builder, reference);
  const result = register ?? (old >= 0 && builder.residentOf(old) === null ? old : builder.temporary());
  const done = new Label();
  if (operator === "&&=" || operator === "||=" || operator === "??=") {
    builder.move(result, old);
    emitShortCircuit(builder, operator, result, done);
    emitInto(builder, right, result);
    builder.after(left);
  } else {
    const first = protect(builder, old, right);
    const second = emitValue(builder, right);
    builder.after(left);
    builder.emit(BINARY_OPS[operator.slice(0, -1) as Ast.BinaryOperator], result, first, second);
  }
  if (register === null) write(builder, reference, result);
  builder.bind(done);
  return result;
}

/** Gives the register that holds the value. A postfix operator needs a destination to keep the old one. */
export function emitUpdate(builder: Builder, node: Ast.UpdateExpression, destination: number): number {
  const reference = resolve(builder, node.argument, null);
  const register = writableRegister(reference);
  let old = readForUpdate(builder, reference);
  const keepsOld = !node.prefix && destination !== DISCARD;
  builder.at(node);
  if (keepsOld) {
    const numeric = builder.scratch(destination);
    builder.emit(Op.ToNumeric, numeric, old);
    old = numeric;
  }
  const updated = register ?? builder.temporary();
  builder.emit(node.operator === "++" ? Op.Increment : Op.Decrement, updated, old);
  if (register === null) write(builder, reference, updated);
  return keepsOld ? old : updated;
}
