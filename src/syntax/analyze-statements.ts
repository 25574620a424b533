import { visitEffect, visitExpression, visitNamed, visitPattern, visitTarget, writeOf } from "./analyze-expressions.ts";
import { visitClass, visitFunction } from "./analyze-functions.ts";
import type * as Ast from "./ast.ts";
import { boundIdentifiers, DEFAULT_EXPORT, declaredArgumentsAlias, staticKey, unwrapDeclaration } from "./ast.ts";
import { type Binder, Use } from "./binder.ts";
import { FunctionForm, Hidden, ScopeKind, type Variable, VariableKind } from "./scopes.ts";

const LEXICAL_KINDS = {
  let: VariableKind.Let,
  const: VariableKind.Const,
  using: VariableKind.Using,
  "await using": VariableKind.AwaitUsing,
} as const;

function declaresLexically(body: readonly Ast.BodyItem[]): boolean {
  for (let index = 0; index < body.length; index++) {
    const node = unwrapDeclaration(body[index]);
    const { type } = node;
    if (type === "FunctionDeclaration" || type === "ClassDeclaration") return true;
    if (type === "VariableDeclaration" && node.kind !== "var") return true;
  }
  return false;
}

export function visitStatements(binder: Binder, body: readonly Ast.BodyItem[]): void {
  for (let index = 0; index < body.length; index++) visitStatement(binder, body[index]);
}

function visitBlock(binder: Binder, node: Ast.BaseNode, body: readonly Ast.Statement[]): void {
  const scope = declaresLexically(body) ? binder.openScope(ScopeKind.Block, node) : null;
  visitStatements(binder, body);
  if (scope !== null) binder.closeScope(scope);
}

export function visitStatement(binder: Binder, node: Ast.Declared): void {
  binder.descend(node);
  switch (node.type) {
    case "ExpressionStatement":
      visitEffect(binder, node.expression);
      break;
    case "VariableDeclaration":
      visitDeclaration(binder, node, false);
      break;
    case "IfStatement":
      visitIf(binder, node);
      break;
    case "BlockStatement":
      visitBlock(binder, node, node.body);
      break;
    case "ReturnStatement":
      if (binder.scope.owner === binder.top && binder.top.unit.goal !== "run") {
        throw binder.error("Illegal return statement", node);
      }
      if (node.argument) visitExpression(binder, node.argument);
      break;
    case "FunctionDeclaration":
      visitFunctionDeclaration(binder, node);
      break;
    case "ForStatement":
      visitFor(binder, node);
      break;
    case "ForInStatement":
    case "ForOfStatement":
      visitForEach(binder, node);
      break;
    case "WhileStatement":
    case "DoWhileStatement":
      binder.loopDepth++;
      visitExpression(binder, node.test);
      visitStatement(binder, node.body);
      binder.loopDepth--;
      break;
    case "ThrowStatement":
      visitExpression(binder, node.argument);
      break;
    case "SwitchStatement":
      visitSwitch(binder, node);
      break;
    case "TryStatement":
      visitStatement(binder, node.block);
      if (node.handler) visitCatch(binder, node.handler);
      if (node.finalizer) visitStatement(binder, node.finalizer);
      break;
    case "LabeledStatement":
      visitStatement(binder, node.body);
      break;
    case "ClassDeclaration":
      visitClass(binder, node, "default");
      initialize(binder, binder.declareLexical(node.id?.name ?? DEFAULT_EXPORT, VariableKind.Let), Use.Write);
      break;
    case "WithStatement": {
      visitExpression(binder, node.object);
      const scope = binder.openScope(ScopeKind.With, node);
      scope.dynamicObject = binder.useHidden(scope, Hidden.DynamicObject);
      visitStatement(binder, node.body);
      binder.closeScope(scope);
      break;
    }
    case "ImportDeclaration":
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration":
    case "ExportAllDeclaration":
      visitModuleItem(binder, node);
      break;
  }
  binder.ascend();
}

/** `use` is `Read` for a declaration without a value, which writes only `undefined`. */
function initialize(binder: Binder, variable: Variable, use: Use): void {
  if (use !== Use.Read) binder.reference(variable.name, use);
  if (variable.scope.kind !== ScopeKind.Switch) variable.initializedAt = binder.clock++;
}

export function noteAwait(binder: Binder): void {
  if (binder.scope.owner === binder.top) binder.top.isAsync = true;
}

type DeclarationKind = Ast.VariableDeclaration["kind"];

function declare(binder: Binder, kind: DeclarationKind, identifier: Ast.Identifier, use: Use): void {
  binder.countWork();
  if (kind !== "var") {
    initialize(binder, binder.declareLexical(identifier.name, LEXICAL_KINDS[kind]), use);
    return;
  }
  binder.declareVar(identifier, false);
  if (use !== Use.Read) binder.reference(identifier.name, use);
}

function declarePattern(binder: Binder, kind: DeclarationKind, pattern: Ast.Pattern): void {
  visitPattern(binder, pattern, (identifier) => declare(binder, kind, identifier, Use.Write));
}

/** `isLoopTarget`: the head of a `for-in` or `for-of`, which gives the names their values. */
function visitDeclaration(binder: Binder, node: Ast.VariableDeclaration, isLoopTarget: boolean, first = 0): void {
  const { kind, declarations } = node;
  if (kind === "await using") noteAwait(binder);
  const isUsing = kind === "using" || kind === "await using";
  if (isUsing && binder.scope === binder.top.scope && binder.top.unit.goal === "eval") {
    throw binder.error("A using declaration cannot stand at the top level of eval code", node);
  }
  for (let index = first; index < declarations.length; index++) {
    const { id, init } = declarations[index];
    const isName = id.type === "Identifier";
    if (init) visitNamed(binder, init, isName ? id.name : "");
    if (isName) declare(binder, kind, id, isLoopTarget ? Use.Write : init ? writeOf(init) : Use.Read);
    else declarePattern(binder, kind, id);
  }
}

/** A statement here runs before all that follow it, so it can give `arguments` another name for them. */
export function visitFunctionBody(binder: Binder, body: readonly Ast.BodyItem[]): void {
  const { owner, variables } = binder.scope;
  for (let index = 0; index < body.length; index++) {
    const statement = body[index];
    const alias = declaredArgumentsAlias(statement as Ast.Node);
    if (alias === "" || owner.argumentsAlias !== "" || variables.get(alias) !== undefined) {
      visitStatement(binder, statement);
      continue;
    }
    const declaration = statement as Ast.VariableDeclaration;
    owner.argumentsAlias = alias;
    binder.reference("arguments", Use.ArgumentOp);
    declare(binder, declaration.kind, declaration.declarations[0].id as Ast.Identifier, Use.Write | Use.ArgumentOp);
    visitDeclaration(binder, declaration, false, 1);
  }
}

function visitFunctionDeclaration(binder: Binder, node: Ast.MaybeNamedFunctionDeclaration): void {
  const { scope } = binder;
  const id = node.id ?? { type: "Identifier", name: DEFAULT_EXPORT, start: node.start, end: node.end };
  if (scope === scope.owner.bodyScope) binder.declareVar(id, true);
  else binder.declareBlockFunction(id.name, node.async === true || node.generator === true);
  binder.reference(id.name, Use.Write | Use.Hoisted);
  visitFunction(binder, node, FunctionForm.Normal, node.id?.name ?? "default").createdAt = scope.enteredAt;
}

function visitBranch(binder: Binder, node: Ast.Statement): void {
  // The function's own scope is found by its start, so the block that sloppy code implies is found by its name.
  if (node.type === "FunctionDeclaration") visitBlock(binder, node.id, [node]);
  else visitStatement(binder, node);
}

function visitIf(binder: Binder, first: Ast.IfStatement): void {
  let node: Ast.Statement | null | undefined = first;
  for (; node?.type === "IfStatement"; node = node.alternate) {
    visitExpression(binder, node.test);
    visitBranch(binder, node.consequent);
  }
  if (node) visitBranch(binder, node);
}

function visitFor(binder: Binder, node: Ast.ForStatement): void {
  const { init } = node;
  const isLexical = init?.type === "VariableDeclaration" && init.kind !== "var";
  const scope = isLexical ? binder.openScope(ScopeKind.Block, node) : null;
  if (init?.type === "VariableDeclaration") visitDeclaration(binder, init, false);
  else if (init) visitEffect(binder, init);
  binder.loopDepth++;
  if (node.test) visitExpression(binder, node.test);
  visitStatement(binder, node.body);
  if (node.update) visitEffect(binder, node.update);
  binder.loopDepth--;
  if (scope !== null) binder.closeScope(scope);
}

function visitForEach(binder: Binder, node: Ast.ForInStatement | Ast.ForOfStatement): void {
  const { left } = node;
  if (node.type === "ForOfStatement" && node.await) noteAwait(binder);
  const isLexical = left.type === "VariableDeclaration" && left.kind !== "var";
  if (isLexical) {
    // The subject sees the loop's names, in a dead zone that never ends.
    const deadScope = binder.openScope(ScopeKind.Block, left);
    for (const { name } of boundIdentifiers(left.declarations[0].id)) deadScope.declare(name, VariableKind.Let);
    visitExpression(binder, node.right);
    binder.closeScope(deadScope);
  } else {
    visitExpression(binder, node.right);
  }
  binder.loopDepth++;
  const scope = isLexical ? binder.openScope(ScopeKind.Block, node) : null;
  if (left.type === "VariableDeclaration") visitDeclaration(binder, left, true);
  else visitTarget(binder, left, Use.Write);
  visitStatement(binder, node.body);
  if (scope !== null) binder.closeScope(scope);
  binder.loopDepth--;
}

function visitSwitch(binder: Binder, node: Ast.SwitchStatement): void {
  visitExpression(binder, node.discriminant);
  const isLexical = node.cases.some((clause) => declaresLexically(clause.consequent));
  const scope = isLexical ? binder.openScope(ScopeKind.Switch, node) : null;
  for (const { test, consequent } of node.cases) {
    if (test) visitExpression(binder, test);
    visitStatements(binder, consequent);
  }
  if (scope !== null) binder.closeScope(scope);
}

function visitCatch(binder: Binder, node: Ast.CatchClause): void {
  const { param } = node;
  const scope = param ? binder.openScope(ScopeKind.Block, node) : null;
  if (param) {
    const kind = param.type === "Identifier" ? VariableKind.Caught : VariableKind.Let;
    visitPattern(binder, param, ({ name }) => initialize(binder, binder.declareLexical(name, kind), Use.Write));
  }
  visitStatement(binder, node.body);
  if (scope !== null) binder.closeScope(scope);
}

function visitModuleItem(binder: Binder, node: Ast.ModuleDeclaration): void {
  const isRun = binder.top.unit.goal === "run";
  if (isRun && "source" in node && node.source) noteAwait(binder);
  if (node.type === "ImportDeclaration") {
    for (const { local } of node.specifiers) binder.declareLexical(local.name, VariableKind.Import).isCaptured = true;
    return;
  }
  const declaration = unwrapDeclaration(node);
  if (declaration !== node) {
    visitStatement(binder, declaration);
  } else if (node.type === "ExportDefaultDeclaration") {
    visitNamed(binder, node.declaration as Ast.Expression, "default");
    initialize(binder, binder.declareLexical(DEFAULT_EXPORT, VariableKind.Const), Use.Write);
  }
  for (const name of locallyExportedNames(node)) {
    binder.countWork();
    binder.reference(name, Use.Exported);
  }
}

/** The module's own bindings that an `export` names or declares. */
export function locallyExportedNames(node: Ast.ModuleDeclaration): string[] {
  const declaration = unwrapDeclaration(node);
  switch (declaration.type) {
    case "VariableDeclaration":
      return declaration.declarations.flatMap(({ id }) => boundIdentifiers(id)).map(({ name }) => name);
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return [declaration.id?.name ?? DEFAULT_EXPORT];
    case "ExportDefaultDeclaration":
      return [DEFAULT_EXPORT];
    case "ExportNamedDeclaration":
      return declaration.source ? [] : declaration.specifiers.map(({ local }) => staticKey(local));
    default:
      return [];
  }
}
