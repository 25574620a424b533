import type { EvalSite } from "../../syntax/analyze.ts";
import type * as Ast from "../../syntax/ast.ts";
import { isArgumentsForwarding, isArgumentsSlice, isDirectEval } from "../../syntax/ast.ts";
import { Hidden } from "../../syntax/scopes.ts";
import { HOLE } from "../function-code.ts";
import { ARGUMENT_LIST, Op, Register } from "../opcodes.ts";
import { RuntimeCall, type TemplateStrings } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitFieldInitialization } from "./classes.ts";
import { emitOperand, emitValue, isVirtualArguments, protect } from "./expressions.ts";
import { emitArray } from "./literals.ts";
import { describe, type Later } from "./node-facts.ts";
import {
  emitChain,
  isPlainMember,
  readMember,
  readName,
  readPlainMember,
  resolveMember,
  resolveName,
} from "./references.ts";
import { initialize, ownerVariable, read, readUnchecked } from "./variables.ts";

type Arguments = readonly (Ast.Expression | Ast.SpreadElement)[];

/** More arguments than this travel in an array, so that they do not each take a register. */
const MAX_LISTED_ARGUMENTS = 64;

interface Callee {
  readonly callee: number;
  readonly receiver: number;
}

function needsArray(list: Arguments): boolean {
  if (list.length > MAX_LISTED_ARGUMENTS) return true;
  for (let index = 0; index < list.length; index++) if (list[index].type === "SpreadElement") return true;
  return false;
}

/** Evaluates expressions in order, each into a register that keeps its value until all are done. */
export function emitOperands(builder: Builder, list: readonly (Ast.Expression | null)[]): number[] {
  const registers: number[] = [];
  for (let index = 0; index < list.length; index++) {
    const node = list[index];
    const register = node === null ? builder.constant(HOLE) : emitValue(builder, node);
    const mayChange = builder.residentOf(register)?.isWrittenInExpression;
    registers.push(
      mayChange ? protect(builder, register, list.slice(index + 1, index + 2 + MAX_LISTED_ARGUMENTS)) : register,
    );
  }
  return registers;
}

function emitArgumentArray(builder: Builder, list: Arguments): number {
  const array = builder.temporary();
  emitArray(builder, list, array, ARGUMENT_LIST);
  return array;
}

function emitCallee(builder: Builder, node: Ast.Expression, later: Later): Callee {
  const { type } = node;
  if (type === "MemberExpression") {
    if (isPlainMember(node)) {
      const receiver = emitOperand(builder, node.object, later);
      return { callee: readPlainMember(builder, node, receiver, DISCARD), receiver };
    }
    const reference = resolveMember(builder, node, later);
    return { callee: readMember(builder, reference, DISCARD), receiver: reference.receiver };
  }
  if (type === "Identifier" && builder.scope.dynamicDepth > 0) return emitDynamicCallee(builder, node, later);
  if (type === "ChainExpression" && node.expression.type === "MemberExpression")
    return emitChainedCallee(builder, node);
  return { callee: emitOperand(builder, node, later), receiver: builder.constant(undefined) };
}

function emitDynamicCallee(builder: Builder, node: Ast.Identifier, later: Later): Callee {
  const reference = resolveName(builder, node);
  const callee = protect(builder, readName(builder, reference, DISCARD), later);
  if (reference.base === DISCARD) return { callee, receiver: builder.constant(undefined) };
  return { callee, receiver: builder.callRuntime(reference.base, RuntimeCall.BindingReceiver, reference.base) };
}

function emitChainedCallee(builder: Builder, node: Ast.ChainExpression): Callee {
  const callee = builder.temporary();
  const receiver = builder.copy(builder.constant(undefined));
  emitChain(builder, callee, undefined, () => {
    const inner = emitCallee(builder, node.expression, null);
    builder.move(callee, inner.callee);
    builder.move(receiver, inner.receiver);
  });
  return { callee, receiver };
}

function atCall(builder: Builder, callee: Ast.Expression): void {
  if (callee.type === "Identifier") builder.at(callee);
  else if (callee.type === "MemberExpression" && !callee.computed) builder.at(callee.property);
  else builder.after(callee);
}

/** The `a()` of `a().b()`. */
function receivingCall({ callee }: Ast.SimpleCallExpression): Ast.SimpleCallExpression | null {
  return callee.type === "MemberExpression" && callee.object.type === "CallExpression" ? callee.object : null;
}

/** A chain of method calls is walked without recursion, and passes its value along in one register. */
export function emitCall(builder: Builder, node: Ast.SimpleCallExpression, destination: number): void {
  if (receivingCall(node) !== null) emitReceivingCalls(builder, node);
  emitSingleCall(builder, node, destination);
}

function emitReceivingCalls(builder: Builder, node: Ast.SimpleCallExpression): void {
  const chain: Ast.SimpleCallExpression[] = [];
  for (let link = receivingCall(node); link !== null; link = receivingCall(link)) chain.push(link);
  const register = builder.temporary();
  for (let link = chain.pop(); link !== undefined; link = chain.pop()) {
    emitSingleCall(builder, link, register);
    builder.top = register + 1;
    builder.evaluated = { node: link, register };
  }
}

/** As in `this.init()` and `Base.call(this)`. */
function passesThis({ callee, arguments: list }: Ast.SimpleCallExpression): boolean {
  if (callee.type === "MemberExpression" && callee.object.type === "ThisExpression") return true;
  return list.length > 0 && list[0].type === "ThisExpression";
}

function emitSingleCall(builder: Builder, node: Ast.SimpleCallExpression, destination: number): void {
  const { callee: calleeNode, arguments: list } = node;
  if (calleeNode.type === "Super") {
    emitSuperCall(builder, node, destination);
    return;
  }
  builder.sharesThis ||= passesThis(node);
  const { callee, receiver } = emitCallee(builder, calleeNode, list);
  if (node.optional && builder.chainExit !== null) builder.jumpIf(Op.JumpIfNullish, callee, true, builder.chainExit);
  const text = describe(calleeNode);
  const { argumentsAlias } = builder.summary;
  if (isArgumentsForwarding(node, argumentsAlias) && isVirtualArguments(builder, list[1])) {
    const target = emitValue(builder, list[0] as Ast.Expression);
    atCall(builder, calleeNode);
    builder.emit(
      Op.ApplyArguments,
      builder.sink(destination),
      builder.describedSite(text),
      callee,
      receiver,
      target,
      Register.Arguments,
    );
  } else if (isArgumentsSlice(node, argumentsAlias) && isVirtualArguments(builder, list[0])) {
    const start = list.length === 1 ? 0 : ((list[1] as Ast.Literal).value as number) + 1;
    atCall(builder, calleeNode);
    const site = builder.describedSite(text);
    builder.emit(Op.SliceArguments, builder.sink(destination), site, callee, receiver, start, Register.Arguments);
  } else if (isDirectEval(node) || needsArray(list)) {
    const array = emitArgumentArray(builder, list);
    const result = builder.sink(destination);
    const done = new Label();
    atCall(builder, calleeNode);
    if (isDirectEval(node)) emitDirectEval(builder, callee, array, result, done);
    builder.emit(Op.CallSpread, result, builder.describedSite(text), callee, receiver, array);
    builder.bind(done);
  } else {
    const operands = emitOperands(builder, list as Ast.Expression[]);
    atCall(builder, calleeNode);
    builder.call(destination, text, callee, receiver, operands);
  }
}

/** Falls through if the callee is some other function than `eval`. */
function emitDirectEval(builder: Builder, callee: number, array: number, result: number, done: Label): void {
  const ordinary = new Label();
  const site: EvalSite = { scope: builder.scope, isStrict: builder.isStrict };
  builder.jumpIf(Op.JumpIfTruthy, builder.callRuntime(DISCARD, RuntimeCall.IsEval, callee), false, ordinary);
  builder.callRuntime(result, RuntimeCall.DirectEval, array, builder.scope.register, builder.data(site));
  builder.jump(done);
  builder.bind(ordinary);
}

function emitConstruct(
  builder: Builder,
  node: Ast.CallExpression,
  callee: number,
  newTarget: number,
  result: number,
): void {
  const list = node.arguments;
  const text = node.callee.type === "Super" ? "Super constructor" : describe(node.callee);
  if (needsArray(list)) {
    const array = emitArgumentArray(builder, list);
    builder.at(node);
    builder.emit(Op.ConstructSpread, result, builder.describedSite(text), callee, newTarget, array);
  } else {
    const operands = emitOperands(builder, list as Ast.Expression[]);
    builder.at(node);
    builder.emit(Op.Construct, result, builder.describedSite(text), callee, newTarget);
    builder.list(operands);
  }
}

export function emitNew(builder: Builder, node: Ast.NewExpression, destination: number): void {
  const callee = emitOperand(builder, node.callee as Ast.Expression, node.arguments);
  emitConstruct(builder, node, callee, callee, builder.sink(destination));
}

function emitSuperCall(builder: Builder, node: Ast.SimpleCallExpression, destination: number): void {
  const result = builder.temporary();
  const newTarget = read(builder, ownerVariable(builder, Hidden.NewTarget));
  builder.emit(Op.GetPrototype, result, read(builder, ownerVariable(builder, Hidden.Callee)), builder.site(""));
  emitConstruct(builder, node, result, newTarget, result);

  const thisVariable = ownerVariable(builder, Hidden.This);
  const isFirst = new Label();
  builder.jumpIfIs(readUnchecked(builder, thisVariable), HOLE, true, isFirst);
  builder.throwError(RuntimeCall.NewReferenceError, "Super constructor may only be called once");
  builder.bind(isFirst);
  initialize(builder, thisVariable, result);
  emitFieldInitialization(builder, result);
  builder.deliver(destination, result);
}

export function emitTaggedTemplate(builder: Builder, node: Ast.TaggedTemplateExpression, destination: number): void {
  const { quasis, expressions } = node.quasi;
  const { callee, receiver } = emitCallee(builder, node.tag, expressions);
  const strings: TemplateStrings = {
    source: builder.summary.unit.source,
    cooked: quasis.map(({ value }) => value.cooked ?? undefined),
    raw: quasis.map(({ value }) => value.raw.replace(/\r\n?/g, "\n")),
  };
  const template = builder.data(strings);
  builder.callRuntime(template, RuntimeCall.GetTemplateObject, template);
  const operands = emitOperands(builder, expressions);
  atCall(builder, node.tag);
  builder.call(destination, describe(node.tag), callee, receiver, [template, ...operands]);
}
