// Variable, function and class declarations, and the blocks that hold them.
import type * as Ast from "../../syntax/ast.ts";
import { DEFAULT_EXPORT, unwrapDeclaration } from "../../syntax/ast.ts";
import { type Scope, type Variable, VariableKind } from "../../syntax/scopes.ts";
import { Op } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { emitPlainAssignment } from "./assignments.ts";
import type { Builder } from "./builder.ts";
import { emitClass } from "./classes.ts";
import { emitDestructuring } from "./destructuring.ts";
import { addResource, withDisposal } from "./disposal.ts";
import { emitInto, emitValue, isVirtualArguments } from "./expressions.ts";
import { emitClosure } from "./functions.ts";
import { describe } from "./node-facts.ts";
import { emitStatement } from "./statements.ts";
import { assign, declared, homeFor, initialize, read, withScope } from "./variables.ts";

export function emitLexical(
  builder: Builder,
  name: Ast.Identifier | null,
  init: Ast.Expression | null | undefined,
): void {
  const variable = declared(builder.scope, name?.name ?? DEFAULT_EXPORT);
  let value = variable.register;
  if (!init) value = builder.constant(undefined);
  else if (variable.isCaptured || variable.isGlobal) value = emitValue(builder, init);
  else emitInto(builder, init, value);
  if (name !== null) builder.at(name);
  if (variable.kind >= VariableKind.Using) addResource(builder, variable, value);
  initialize(builder, variable, value);
}

export function emitVariables(builder: Builder, { kind, declarations }: Ast.VariableDeclaration): void {
  const { top } = builder;
  for (let index = 0; index < declarations.length; index++) {
    const { id, init: written } = declarations[index];
    // The alias of `arguments` is never read.
    const init = written && isVirtualArguments(builder, written) ? null : written;
    if (id.type === "Identifier" && kind !== "var") {
      emitLexical(builder, id, init);
    } else if (init && id.type === "Identifier") {
      emitPlainAssignment(builder, id, init);
    } else if (init) {
      const value = builder.stable(emitValue(builder, init));
      emitDestructuring(builder, id, value, kind === "var" ? "assign" : "initialize", describe(init));
    }
    builder.top = top;
  }
}

export function emitClassDeclaration(builder: Builder, node: Ast.ClassNode): void {
  const variable = declared(builder.scope, node.id?.name ?? DEFAULT_EXPORT);
  const value = homeFor(builder, variable);
  emitClass(builder, node, value);
  initialize(builder, variable, value);
}

/** The variable that a `var` of this name is in a function's scope, unless only an `eval` has declared it. */
export function ownVariable(scope: Scope, name: string): Variable | null {
  const variable = scope.variables.get(name);
  return variable === undefined || variable.kind === VariableKind.OwnName ? null : variable;
}

/** Writes the `var` of a name, past any block, catch clause or `with` that binds it too. */
function assignVar(builder: Builder, name: string, value: number, isBlockFunction: boolean): void {
  const scope = builder.scope.variableScope();
  const variable = scope === null ? null : ownVariable(scope, name);
  if (variable !== null) {
    assign(builder, variable, value);
  } else if (scope !== null && scope.dynamicObject !== null) {
    const object = read(builder, scope.dynamicObject);
    builder.perform(RuntimeCall.SetBinding, object, builder.string(name), value, builder.constant(false));
  } else if (isBlockFunction) {
    builder.perform(RuntimeCall.SetGlobalBlockFunction, builder.string(name), value);
  } else {
    builder.emit(Op.SetGlobal, builder.site(name), value);
  }
}

/** Where a function declaration stands, only one in a sloppy block has anything left to do. */
export function emitFunctionInPlace(builder: Builder, node: Ast.MaybeNamedFunctionDeclaration): void {
  const variable = node.id ? builder.scope.variables.get(node.id.name) : undefined;
  if (variable?.isAlsoVar && !node.async && !node.generator)
    assignVar(builder, variable.name, read(builder, variable), true);
}

export function hoistFunctions(builder: Builder, body: readonly Ast.BodyItem[]): void {
  const { top, scope } = builder;
  for (let index = 0; index < body.length; index++) {
    const node = unwrapDeclaration(body[index]);
    if (node.type !== "FunctionDeclaration") continue;
    const name = node.id?.name ?? DEFAULT_EXPORT;
    const variable = scope.variables.get(name);
    const isLocal = variable !== undefined && !variable.isGlobal;
    if (isLocal && !variable.isReferenced) continue;
    const closure = isLocal ? homeFor(builder, variable) : builder.temporary();
    emitClosure(builder, node, closure);
    if (isLocal) initialize(builder, variable, closure);
    else assignVar(builder, name, closure, false);
    builder.top = top;
  }
}

export function emitStatements(builder: Builder, body: readonly Ast.BodyItem[]): void {
  for (let index = 0; index < body.length; index++) emitStatement(builder, body[index]);
}

/** `node` is what the analysis tied the block's scope to. */
export function emitBlock(builder: Builder, node: Ast.BaseNode, body: readonly Ast.Statement[]): void {
  const scope = builder.summary.innerScope(builder.tree, node);
  if (scope === undefined) emitStatements(builder, body);
  else emitScopedBlock(builder, scope, body);
}

function emitScopedBlock(builder: Builder, scope: Scope, body: readonly Ast.Statement[]): void {
  withScope(builder, scope, () => {
    hoistFunctions(builder, body);
    withDisposal(builder, scope, () => emitStatements(builder, body));
  });
}
