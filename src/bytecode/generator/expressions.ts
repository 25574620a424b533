// The three ways to generate an expression: into a given register, into any register, and for its effects.
import type * as Ast from "../../syntax/ast.ts";
import { isArgumentsAccess, namesArguments } from "../../syntax/ast.ts";
import { Hidden, isArgumentsAlias, VariableKind } from "../../syntax/scopes.ts";
import { Op, Register } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { emitAssignment, emitUpdate } from "./assignments.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitCall, emitNew, emitTaggedTemplate } from "./calls.ts";
import { emitClass } from "./classes.ts";
import { emitAwait, emitYield } from "./coroutines.ts";
import { emitClosure } from "./functions.ts";
import { emitArray, emitObject, emitTemplate } from "./literals.ts";
import { constantOf, type Later, mayAssign, NOT_CONSTANT } from "./node-facts.ts";
import { emitBinary, emitConditional, emitLogical, emitUnary } from "./operators.ts";
import {
  atMember,
  emitChain,
  emitThis,
  isPlainMember,
  readMember,
  readName,
  readPlainMember,
  resolveMember,
  resolveName,
} from "./references.ts";
import { ownerVariable, read, readableRegister } from "./variables.ts";

export function emitEffect(builder: Builder, node: Ast.Expression): void {
  emitInto(builder, node, DISCARD);
}

function emitIdentifier(builder: Builder, node: Ast.Identifier, destination: number): number {
  const variable = builder.scope.dynamicDepth > 0 ? null : builder.scope.lookup(node.name);
  if (variable === null || variable.isGlobal) {
    const constant = constantOf(node, builder.scope);
    return constant === NOT_CONSTANT
      ? readName(builder, resolveName(builder, node), destination)
      : builder.constant(constant);
  }
  const register = readableRegister(variable);
  if (register !== null) return register;
  builder.at(node);
  return read(builder, variable, destination);
}

/** Gives a register that holds the value: a variable's, a constant's, or a temporary that the caller gives back. */
export function emitValue(builder: Builder, node: Ast.Expression): number {
  const { type } = node;
  switch (type) {
    case "Identifier":
      return emitIdentifier(builder, node, DISCARD);
    case "ThisExpression":
      return emitThis(builder, node);
    case "CallExpression":
      if (builder.evaluated?.node === node) return builder.evaluated.register;
      break;
    case "Literal":
    case "UnaryExpression":
    case "TemplateLiteral": {
      const constant = constantOf(node, builder.scope);
      if (constant !== NOT_CONSTANT) return builder.constant(constant);
      break;
    }
    case "AssignmentExpression":
      return emitAssignment(builder, node);
    case "UpdateExpression":
      if (node.prefix) return emitUpdate(builder, node, DISCARD);
      break;
  }
  const result = builder.temporary();
  emitInto(builder, node, result);
  return result;
}

/** Copies a variable's register if the code that runs before it is read may assign the variable. */
export function protect(builder: Builder, register: number, later: Later, alsoLater: Later = null): number {
  const resident = builder.residentOf(register);
  if (resident === null || !resident.isWrittenInExpression) return register;
  return mayAssign(later, resident.name) || mayAssign(alsoLater, resident.name) ? builder.copy(register) : register;
}

/** As `emitValue`, for a value that must outlast the evaluation of later operands. */
export function emitOperand(builder: Builder, node: Ast.Expression, later: Later, alsoLater: Later = null): number {
  return protect(builder, emitValue(builder, node), later, alsoLater);
}

/** Whether it names this function's own `arguments`, and that is served by the argument ops. */
export function isVirtualArguments({ scope, summary }: Builder, node: Ast.Node): boolean {
  if (!namesArguments(node, summary.argumentsAlias)) return false;
  let variable = scope.lookup(node.name);
  if (variable !== null && isArgumentsAlias(variable)) variable = summary.bodyScope.lookup("arguments");
  if (variable === null || variable.kind !== VariableKind.Arguments) return false;
  return !variable.scope.owner.needsArgumentsObject;
}

function emitMember(builder: Builder, node: Ast.MemberExpression, destination: number): void {
  if (!isArgumentsAccess(node, builder.summary.argumentsAlias) || !isVirtualArguments(builder, node.object)) {
    if (isPlainMember(node)) readPlainMember(builder, node, emitValue(builder, node.object), destination);
    else readMember(builder, resolveMember(builder, node, null), destination);
  } else if (node.computed) {
    const key = emitValue(builder, node.property as Ast.Expression);
    atMember(builder, node);
    builder.emit(Op.ArgumentAt, builder.sink(destination), Register.Arguments, key);
  } else {
    builder.emit(Op.ArgumentCount, builder.sink(destination), Register.Arguments);
  }
}

function emitLiteral(builder: Builder, node: Ast.Literal, destination: number): void {
  const constant = constantOf(node, builder.scope);
  if (constant !== NOT_CONSTANT) {
    builder.load(destination, constant);
  } else if ("regex" in node) {
    const { pattern, flags } = node.regex;
    builder.at(node);
    builder.emit(Op.CreateRegExp, destination, builder.site(""), builder.pool(pattern), builder.pool(flags));
  } else {
    builder.emit(Op.LoadConstant, destination, builder.pool(node.value));
  }
}

function emitImport(builder: Builder, node: Ast.ImportExpression, destination: number): void {
  const specifier = emitOperand(builder, node.source, node.options ?? null);
  const options = node.options ? emitValue(builder, node.options) : builder.constant(undefined);
  builder.at(node);
  builder.callRuntime(
    destination,
    RuntimeCall.DynamicImport,
    specifier,
    options,
    builder.data(builder.summary.unit.source),
  );
}

function emitSequence(builder: Builder, parts: readonly Ast.Expression[], destination: number): void {
  for (let index = 0; index < parts.length; index++) {
    emitInto(builder, parts[index], index === parts.length - 1 ? destination : DISCARD);
  }
}

/** Apart from `emitInto`, where a closure would make the host allocate at every call. */
function emitOptionalChain(builder: Builder, node: Ast.ChainExpression, destination: number): void {
  emitChain(builder, destination, undefined, () => emitInto(builder, node.expression, destination));
}

/** Leaves no register taken. If `destination` is a live variable's, it is written last. */
export function emitInto(builder: Builder, node: Ast.Expression, destination: number): void {
  const { top } = builder;
  switch (node.type) {
    case "MemberExpression":
      emitMember(builder, node, destination);
      break;
    case "CallExpression":
      emitCall(builder, node, destination);
      break;
    case "AssignmentExpression":
      builder.deliver(destination, emitAssignment(builder, node));
      break;
    case "BinaryExpression":
      emitBinary(builder, node, destination);
      break;
    case "Identifier":
      builder.deliver(destination, emitIdentifier(builder, node, destination));
      break;
    case "Literal":
      if (destination !== DISCARD) emitLiteral(builder, node, destination);
      break;
    case "UpdateExpression":
      builder.deliver(destination, emitUpdate(builder, node, destination));
      break;
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      emitClosure(builder, node, builder.sink(destination));
      break;
    case "UnaryExpression":
      emitUnary(builder, node, destination);
      break;
    case "LogicalExpression":
      emitLogical(builder, node, destination);
      break;
    case "ConditionalExpression":
      emitConditional(builder, node, destination);
      break;
    case "ThisExpression":
      builder.deliver(destination, emitThis(builder, node, destination));
      break;
    case "NewExpression":
      emitNew(builder, node, destination);
      break;
    case "ObjectExpression":
      emitObject(builder, node, destination);
      break;
    case "ArrayExpression":
      emitArray(builder, node.elements, destination);
      break;
    case "SequenceExpression":
      emitSequence(builder, node.expressions, destination);
      break;
    case "TemplateLiteral":
      emitTemplate(builder, node, destination);
      break;
    case "ChainExpression":
      emitOptionalChain(builder, node, destination);
      break;
    case "AwaitExpression": {
      const value = emitValue(builder, node.argument);
      builder.at(node);
      builder.deliver(destination, emitAwait(builder, value, builder.scratch(destination)));
      break;
    }
    case "YieldExpression":
      builder.deliver(destination, emitYield(builder, node, builder.scratch(destination)));
      break;
    case "ClassExpression":
      emitClass(builder, node, destination);
      break;
    case "TaggedTemplateExpression":
      emitTaggedTemplate(builder, node, destination);
      break;
    case "ImportExpression":
      emitImport(builder, node, destination);
      break;
    case "MetaProperty":
      if (node.meta.name === "new")
        builder.deliver(destination, read(builder, ownerVariable(builder, Hidden.NewTarget)));
      else builder.callRuntime(destination, RuntimeCall.ImportMeta, builder.data(builder.summary.unit.source));
      break;
    default:
      throw new Error(`No bytecode is known for a ${(node as Ast.Node).type}`);
  }
  builder.top = top;
}
