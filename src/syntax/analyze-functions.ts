import { visitExpression, visitNamed, visitPattern } from "./analyze-expressions.ts";
import { visitFunctionBody, visitStatements } from "./analyze-statements.ts";
import type * as Ast from "./ast.ts";
import { constructorOf, isInitialized, staticKey } from "./ast.ts";
import { type Binder, Use } from "./binder.ts";
import {
  elementVariableName,
  FunctionForm,
  type FunctionSummary,
  Hidden,
  type Home,
  keyOf,
  MANY_WRITES,
  type Scope,
  ScopeKind,
  VariableKind,
} from "./scopes.ts";

export function hasUseStrict(body: readonly Ast.BodyItem[]): boolean {
  for (let index = 0; index < body.length; index++) {
    const statement = body[index];
    if (statement.type !== "ExpressionStatement") break;
    const { directive } = statement as Partial<Ast.Directive>;
    if (directive === "use strict") return true;
    if (directive === undefined) break;
  }
  return false;
}

export function visitFunction(
  binder: Binder,
  node: Ast.FunctionNode,
  form: FunctionForm,
  name: string,
  home: Home | null = null,
): FunctionSummary {
  const { tree, scope, isStrict, loopDepth } = binder;
  const { body } = node;
  const isBlock = body.type === "BlockStatement";
  const summary = binder.createFunction(form, node);
  scope.owner.addInnerScope(keyOf(tree, node), summary.scope);
  summary.name = name;
  summary.home = home;
  summary.isAsync = node.async === true;
  summary.isGenerator = node.generator === true;
  summary.isStrict ||= isBlock && hasUseStrict(body.body);
  // An expression body cannot be cut out of its parent's text, and is seldom large.
  summary.isEager = !isBlock || binder.calledAtOnce === node;
  summary.bodyStart = tree.offsets.inSource(body.start);
  summary.bodyEnd = summary.end;

  binder.descend(node);
  binder.enterFunction(summary);
  visitParameters(binder, summary, node.params);
  if (!summary.hasSimpleParameters) summary.bodyScope = binder.openScope(ScopeKind.Body, null);
  if (form === FunctionForm.DerivedConstructor) binder.useHidden(summary.scope, Hidden.This);
  if (!isBlock) visitExpression(binder, body);
  else if (form === FunctionForm.Arrow) visitStatements(binder, body.body);
  else visitFunctionBody(binder, body.body);
  binder.scope = scope;
  binder.isStrict = isStrict;
  binder.loopDepth = loopDepth;
  binder.ascend();
  // It is parsed again if it is ever called. Dropped now, its nodes die before the host has to move them.
  if (isBlock && !summary.isEager && !tree.isKept) body.body = [];
  // Declared last, so that any other declaration of the name takes its place.
  if (node.type === "FunctionExpression" && node.id) summary.scope.declare(node.id.name, VariableKind.OwnName);
  return summary;
}

function bindParameter(binder: Binder, summary: FunctionSummary, name: string): void {
  const variable = summary.scope.declare(name, VariableKind.Parameter);
  variable.writes = variable.writes === 0 ? 1 : MANY_WRITES;
  variable.hasDeadZone = !summary.hasSimpleParameters;
  variable.initializedAt = binder.clock++;
  binder.countWork();
}

function visitParameterPatterns(binder: Binder, summary: FunctionSummary, parameters: readonly Ast.Pattern[]): void {
  const firstOptional = parameters.findIndex(({ type }) => type === "AssignmentPattern" || type === "RestElement");
  if (firstOptional >= 0) summary.length = firstOptional;
  summary.hasSimpleParameters = false;
  for (const parameter of parameters)
    visitPattern(binder, parameter, ({ name }) => bindParameter(binder, summary, name));
}

function visitParameters(binder: Binder, summary: FunctionSummary, parameters: readonly Ast.Pattern[]): void {
  const { offsets } = binder.tree;
  const { length } = parameters;
  summary.length = length;
  summary.parametersStart = length === 0 ? summary.start : offsets.inSource(parameters[0].start);
  summary.parametersEnd = length === 0 ? summary.start : offsets.inSource(parameters[length - 1].end);
  let names = 0;
  while (names < length && parameters[names].type === "Identifier") names++;
  if (names < length) visitParameterPatterns(binder, summary, parameters);
  else
    for (let index = 0; index < length; index++)
      bindParameter(binder, summary, (parameters[index] as Ast.Identifier).name);
}

export function visitMethod(binder: Binder, node: Ast.Property | Ast.MethodDefinition, home: Home): void {
  const prefix = node.kind === "get" || node.kind === "set" ? `${node.kind} ` : "";
  const name = node.computed ? "" : prefix + staticKey(node.key);
  const summary = visitFunction(binder, node.value as Ast.FunctionExpression, FunctionForm.Method, name, home);
  summary.start = binder.tree.offsets.inSource(node.start);
  if (node.type === "MethodDefinition" && node.static) {
    const modifier = /static(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
    modifier.lastIndex = summary.start;
    if (modifier.test(summary.unit.source.text)) summary.start = modifier.lastIndex;
  }
}

export function visitClass(binder: Binder, node: Ast.ClassNode, inferredName: string): void {
  const { isStrict } = binder;
  binder.descend(node);
  binder.isStrict = true;
  const nameScope = binder.openScope(ScopeKind.Block, node);
  const ownName = node.id ? nameScope.declare(node.id.name, VariableKind.Const) : null;
  if (node.superClass) visitExpression(binder, node.superClass);

  const scope = binder.openScope(ScopeKind.Block, node.body);
  const elements = node.body.body;
  for (const element of elements) {
    binder.countWork();
    if (element.type === "StaticBlock") continue;
    if (element.key.type === "PrivateIdentifier") scope.declare(staticKey(element.key), VariableKind.Hidden);
    if (element.computed) visitExpression(binder, element.key);
  }
  // Nothing can reach the class's functions before it has its name.
  if (ownName !== null) ownName.initializedAt = binder.clock++;
  for (const element of elements) {
    if (element.type !== "MethodDefinition" || element.kind === "constructor") continue;
    visitMethod(binder, element, { scope, name: element.static ? Hidden.StaticHome : Hidden.Home });
  }
  const classConstructor = visitConstructor(binder, node, scope, node.id?.name ?? inferredName);
  const instanceInitializer = visitInitializer(binder, node, scope, false);
  const staticInitializer = visitInitializer(binder, node, scope, true);
  scope.classFunctions = { classConstructor, instanceInitializer, staticInitializer };
  if (instanceInitializer !== null) {
    classConstructor.fields = binder.useHidden(scope, Hidden.Fields, classConstructor.scope);
    classConstructor.fieldCount = elements.filter((element) => isInitialized(element, false)).length;
  }
  binder.closeScope(nameScope);
  binder.isStrict = isStrict;
  binder.ascend();
}

function visitConstructor(binder: Binder, node: Ast.ClassNode, scope: Scope, name: string): FunctionSummary {
  const form = node.superClass ? FunctionForm.DerivedConstructor : FunctionForm.BaseConstructor;
  const definition = constructorOf(node);
  if (definition === undefined) {
    const summary = binder.createFunction(form, node);
    summary.name = name;
    summary.isEager = true;
    binder.inside(summary, () => binder.useHidden(summary.scope, Hidden.This));
    return summary;
  }
  const summary = visitFunction(binder, definition, form, name, { scope, name: Hidden.Home });
  summary.start = binder.tree.offsets.inSource(node.start);
  summary.end = binder.tree.offsets.inSource(node.end);
  return summary;
}

/** The method that adds the fields and private methods of an instance, or those of the class and its static blocks. */
function visitInitializer(
  binder: Binder,
  node: Ast.ClassNode,
  scope: Scope,
  isStatic: boolean,
): FunctionSummary | null {
  const elements = node.body.body;
  if (!elements.some((element) => isInitialized(element, isStatic))) return null;
  const summary = binder.createFunction(
    isStatic ? FunctionForm.StaticInitializer : FunctionForm.InstanceInitializer,
    node,
  );
  summary.name = isStatic ? "<static_initializer>" : "<instance_members_initializer>";
  summary.home = { scope, name: isStatic ? Hidden.StaticHome : Hidden.Home };
  summary.isEager = true;
  binder.inside(summary, () => {
    binder.useHidden(summary.scope, Hidden.This);
    for (const [index, element] of elements.entries()) {
      if (!isInitialized(element, isStatic)) continue;
      binder.countWork();
      if (element.type === "StaticBlock") {
        visitStaticBlock(binder, element, summary);
        continue;
      }
      if (element.key.type === "PrivateIdentifier") binder.reference(staticKey(element.key), Use.Read);
      if (element.computed || element.type === "MethodDefinition") binder.useHidden(scope, elementVariableName(index));
      if (element.type === "PropertyDefinition" && element.value) {
        visitNamed(binder, element.value, element.computed ? "" : staticKey(element.key));
      }
    }
  });
  return summary;
}

function visitStaticBlock(binder: Binder, node: Ast.StaticBlock, initializer: FunctionSummary): void {
  const summary = binder.createFunction(FunctionForm.StaticBlock, node);
  initializer.addInnerScope(keyOf(binder.tree, node), summary.scope);
  summary.name = initializer.name;
  summary.home = initializer.home;
  summary.isEager = true;
  binder.inside(summary, () => visitStatements(binder, node.body));
}
