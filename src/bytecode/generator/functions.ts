// A function's prologue, body and closure.
import type * as Ast from "../../syntax/ast.ts";
import type { Origin } from "../../syntax/parse.ts";
import {
  FunctionForm,
  type FunctionSummary,
  Hidden,
  Readiness,
  type Variable,
  VariableKind,
} from "../../syntax/scopes.ts";
import { Op, Register, Suspension } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitFieldInitialization } from "./classes.ts";
import { guard } from "./control.ts";
import { hoistFunctions } from "./declarations.ts";
import { emitDefault, emitDestructuring } from "./destructuring.ts";
import { withDisposal } from "./disposal.ts";
import { emitReturnStatement } from "./returns.ts";
import { emitStatement } from "./statements.ts";
import { type Recipe, Template } from "./template.ts";
import { declared, enterScope, homeFor, initialize, ownerVariable, read, readUnchecked, slotOf } from "./variables.ts";

function emitTemplateOf(builder: Builder, summary: FunctionSummary, result: number, recipe: Recipe | null): void {
  builder.emit(
    Op.CreateClosure,
    result,
    builder.scope.register,
    builder.children.push(new Template(summary, recipe)) - 1,
  );
}

/** For a function that has no text of its own to be parsed again. */
export function createClosure(
  builder: Builder,
  summary: FunctionSummary,
  result: number,
  emit: (inner: Builder) => void,
): void {
  emitTemplateOf(builder, summary, result, { tree: builder.tree, emit });
}

export function recipeFor(tree: Origin, node: Ast.FunctionNode): Recipe {
  return { tree, emit: (builder) => emitFunction(builder, node) };
}

export function emitClosure(builder: Builder, node: Ast.FunctionNode, result: number): void {
  const { tree } = builder;
  const summary = builder.scopeOf(node).owner;
  emitTemplateOf(builder, summary, result, summary.isEager || tree.isKept ? recipeFor(tree, node) : null);
}

/** The register in which the caller leaves the value of a variable that no parameter binds. */
function arrivalOf({ kind, name }: Variable): Register | null {
  if (kind === VariableKind.OwnName) return Register.Callee;
  if (kind !== VariableKind.Hidden) return null;
  if (name === Hidden.This) return Register.This;
  return name === Hidden.NewTarget ? Register.NewTarget : name === Hidden.Callee ? Register.Callee : null;
}

/** Enters the function's outermost scope, and binds `this`, `new.target` and the function's own name. */
export function emitEntry(builder: Builder, parameters: readonly Ast.Pattern[] = []): void {
  const { scope, form, isStrict } = builder.summary;
  const coercesThis = !isStrict && form !== FunctionForm.TopLevel;
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index];
    if (parameter.type === "RestElement") break;
    const register = builder.temporary();
    const target = parameter.type === "AssignmentPattern" ? parameter.left : parameter;
    const variable = target.type === "Identifier" ? declared(scope, target.name) : null;
    if (variable !== null && !variable.isCaptured) builder.house(variable, register);
    builder.parameterCount++;
  }
  for (let variable = scope.variables.first; variable !== null; variable = variable.next) {
    const register = variable.isCaptured ? null : arrivalOf(variable);
    if (register !== null && (register !== Register.This || !coercesThis)) builder.house(variable, register);
  }
  enterScope(builder, scope);

  const { top } = builder;
  for (let variable = scope.variables.first; variable !== null; variable = variable.next) {
    const register = arrivalOf(variable);
    if (register === null) continue;
    if (register === Register.NewTarget) builder.readsNewTarget = true;
    if (variable.hasDeadZone) {
      variable.readiness = Readiness.Unknown;
    } else if (register === Register.This && coercesThis) {
      const coerced = homeFor(builder, variable);
      builder.emit(Op.CoerceThis, coerced, register);
      initialize(builder, variable, coerced);
    } else {
      initialize(builder, variable, register);
    }
    builder.top = top;
  }
  if (form === FunctionForm.BaseConstructor || form === FunctionForm.DerivedConstructor) emitConstructorEntry(builder);
}

function emitConstructorEntry(builder: Builder): void {
  const { name, form } = builder.summary;
  const isConstructed = new Label();
  builder.readsNewTarget = true;
  builder.jumpIf(Op.JumpIfNullish, Register.NewTarget, false, isConstructed);
  const subject = name === "" ? "Class constructors" : `Class constructor ${name}`;
  builder.throwError(RuntimeCall.NewTypeError, `${subject} cannot be invoked without 'new'`);
  builder.bind(isConstructed);
  if (form === FunctionForm.BaseConstructor) emitFieldInitialization(builder, Register.This);
}

function emitArgumentsObject(builder: Builder, parameters: readonly Ast.Pattern[]): void {
  const { scope, needsArgumentsObject, mapsArguments } = builder.summary;
  const variable = scope.variables.get("arguments");
  if (variable?.kind !== VariableKind.Arguments) return;
  builder.readsArguments = true;
  if (!needsArgumentsObject) return;
  const { top } = builder;
  const object = homeFor(builder, variable);
  builder.emit(Op.CreateArguments, object, Register.Arguments, Register.Callee);
  if (mapsArguments) {
    // Of two parameters with one name, only the last is mapped.
    const slots = parameters.map((parameter) => slotOf(declared(scope, (parameter as Ast.Identifier).name)));
    const lastIndexes = new Map(slots.map((slot, index) => [slot, index]));
    const mapping = slots.map((slot, index) => (lastIndexes.get(slot) === index ? slot : -1));
    builder.callRuntime(object, RuntimeCall.MapArguments, object, scope.register, builder.data(mapping));
  }
  initialize(builder, variable, object);
  builder.top = top;
}

function emitParameters(builder: Builder, parameters: readonly Ast.Pattern[]): void {
  const { top, summary } = builder;
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index];
    let register = Register.FirstParameter + index;
    let target = parameter;
    if (parameter.type === "RestElement") {
      target = parameter.argument;
      register =
        target.type === "Identifier" ? homeFor(builder, declared(summary.scope, target.name)) : builder.temporary();
      builder.readsArguments = true;
      builder.emit(Op.CreateRest, register, Register.Arguments, index);
    } else if (parameter.type === "AssignmentPattern") {
      target = parameter.left;
      emitDefault(builder, register, parameter.right);
    }
    // A name that appears twice lives in the register of its last appearance.
    const isInPlace =
      summary.hasSimpleParameters && !declared(summary.scope, (target as Ast.Identifier).name).isCaptured;
    if (!isInPlace) emitDestructuring(builder, target, register, "initialize", "");
    builder.top = top;
  }
}

function enterBody(builder: Builder): void {
  const { scope, bodyScope } = builder.summary;
  if (bodyScope === scope) return;
  enterScope(builder, bodyScope);
  const { top } = builder;
  for (const variable of bodyScope.variables.values()) {
    const shadowed = variable.kind === VariableKind.Var ? scope.variables.get(variable.name) : undefined;
    if (shadowed === undefined || shadowed.kind === VariableKind.OwnName) continue;
    initialize(builder, variable, read(builder, shadowed));
    builder.top = top;
  }
}

function isSuperCall(node: Ast.BodyItem): boolean {
  return (
    node.type === "ExpressionStatement" &&
    node.expression.type === "CallExpression" &&
    node.expression.callee.type === "Super"
  );
}

/** The statements of a function or a program, whose functions have been hoisted. */
export function emitBodyStatements(builder: Builder, body: readonly Ast.BodyItem[]): void {
  const { bodyScope, form } = builder.summary;
  withDisposal(builder, bodyScope, () => {
    for (let index = 0; index < body.length; index++) {
      const statement = body[index];
      emitStatement(builder, statement);
      if (form === FunctionForm.DerivedConstructor && isSuperCall(statement)) {
        ownerVariable(builder, Hidden.This).readiness = Readiness.Ready;
      }
    }
  });
}

/** The result is checked outside every `try` of the body, so each `return` jumps to the end. */
function emitDerivedBody(builder: Builder, body: readonly Ast.Statement[]): void {
  const thisVariable = ownerVariable(builder, Hidden.This);
  const returned = builder.temporary();
  const { barrier } = guard(builder, returned, () => emitBodyStatements(builder, body));
  builder.position = builder.summary.bodyEnd - 1;
  if (thisVariable.readiness === Readiness.Ready) builder.emit(Op.Return, read(builder, thisVariable));
  else builder.emit(Op.Move, returned, builder.constant(undefined));
  for (const landing of barrier.landings.values()) builder.bind(landing);
  builder.emit(
    Op.Return,
    builder.callRuntime(returned, RuntimeCall.DerivedResult, returned, readUnchecked(builder, thisVariable)),
  );
}

/** Whether no guest could tell when it is bound. */
function bindsUnseen(parameter: Ast.Pattern): boolean {
  if (parameter.type === "RestElement") return parameter.argument.type === "Identifier";
  if (parameter.type !== "AssignmentPattern") return parameter.type === "Identifier";
  const { left, right } = parameter;
  if (left.type !== "Identifier") return false;
  if (right.type === "ObjectExpression") return right.properties.length === 0;
  return right.type === "ArrayExpression" ? right.elements.length === 0 : right.type === "Literal";
}

/** `ignored` takes the argument of the first `next`. */
function emitStart(builder: Builder, ignored: number): void {
  builder.emit(Op.Suspend, ignored, Suspension.Start, builder.constant(undefined));
}

function emitFunction(builder: Builder, { params, body }: Ast.FunctionNode): void {
  const { form, isGenerator, scope } = builder.summary;
  // Where it can, a generator starts by suspending, so that making one runs no code.
  const startsFirst = isGenerator && scope.variables.get(Hidden.NewTarget) === undefined && params.every(bindsUnseen);
  if (startsFirst) emitStart(builder, Register.NewTarget);
  emitEntry(builder, params);
  emitArgumentsObject(builder, params);
  emitParameters(builder, params);
  enterBody(builder);
  if (body.type !== "BlockStatement") {
    emitReturnStatement(builder, body);
    return;
  }
  hoistFunctions(builder, body.body);
  if (isGenerator && !startsFirst) {
    emitStart(builder, builder.sink(DISCARD));
    builder.top--;
  }
  if (form === FunctionForm.DerivedConstructor) {
    emitDerivedBody(builder, body.body);
    return;
  }
  emitBodyStatements(builder, body.body);
  if (builder.isReachable) builder.emit(Op.Return, builder.constant(undefined));
}
