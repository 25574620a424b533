import { visitClass, visitFunction, visitMethod } from "./analyze-functions.ts";
import { noteAwait } from "./analyze-statements.ts";
import type * as Ast from "./ast.ts";
import {
  isArgumentsAccess,
  isArgumentsForwarding,
  isArgumentsSlice,
  isDirectEval,
  namesArguments,
  setsPrototype,
  staticKey,
  yieldsPrimitive,
} from "./ast.ts";
import { type Binder, Use } from "./binder.ts";
import { FunctionForm, Hidden, ScopeKind } from "./scopes.ts";

/** The parser lets the `a = 1` of `{ a = 1 }` through in a few places that turn out to be no pattern. */
type Visited = Ast.Expression | Ast.AssignmentPattern | Ast.SpreadElement | Ast.Super | Ast.PrivateIdentifier;

export function writeOf(value: Ast.Expression): Use {
  return yieldsPrimitive(value) ? Use.Write | Use.Primitive : Use.Write;
}

/** Visits an expression that is no operand of another. */
export function visitEffect(binder: Binder, node: Ast.Expression): void {
  const { type } = node;
  if (type === "AssignmentExpression") visitAssignment(binder, node, Use.Read);
  else if (type === "UpdateExpression") visitTarget(binder, node.argument, Use.Write | Use.Primitive);
  else if (type !== "SequenceExpression") visitExpression(binder, node);
  else for (let index = 0; index < node.expressions.length; index++) visitEffect(binder, node.expressions[index]);
}

/** Visits a value that takes `name` if it is an anonymous function or class. */
export function visitNamed(binder: Binder, node: Ast.Expression, name: string): void {
  const { type } = node;
  if (type === "FunctionExpression") visitFunction(binder, node, FunctionForm.Normal, node.id?.name ?? name);
  else if (type === "ArrowFunctionExpression") visitFunction(binder, node, FunctionForm.Arrow, name);
  else if (type === "ClassExpression") visitClass(binder, node, name);
  else visitExpression(binder, node);
}

function visitAll(binder: Binder, nodes: readonly (Visited | null)[]): void {
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    if (node !== null) visitExpression(binder, node);
  }
}

/** Nodes have many classes, which makes reading `type` slow. The walk reads it once for each node where it can. */
export function visitExpression(binder: Binder, node: Visited): void {
  const { type } = node;
  if (type === "Identifier") {
    visitIdentifier(binder, node, Use.Read);
    return;
  }
  if (type === "Literal") {
    binder.countWork();
    if (typeof node.value !== "string" && typeof node.value !== "number" && "regex" in node) binder.checkRegExp(node);
    return;
  }
  binder.descend(node);
  switch (type) {
    case "MemberExpression":
      visitMember(binder, node, true);
      break;
    case "CallExpression":
      visitCall(binder, node);
      break;
    case "BinaryExpression":
    case "LogicalExpression": {
      let { left } = node;
      visitExpression(binder, node.right);
      for (; isOperator(left); left = left.left) visitExpression(binder, left.right);
      visitExpression(binder, left);
      break;
    }
    case "ThisExpression":
      binder.useHidden(binder.scope.owner.thisOwner.scope, Hidden.This);
      break;
    case "AssignmentExpression":
      visitAssignment(binder, node, Use.InExpression);
      break;
    case "UnaryExpression":
      if (node.operator === "delete") visitReference(binder, node.argument);
      else visitExpression(binder, node.argument);
      break;
    case "UpdateExpression":
      visitTarget(binder, node.argument, Use.Write | Use.Primitive | Use.InExpression);
      break;
    case "FunctionExpression":
    case "ArrowFunctionExpression":
    case "ClassExpression":
      visitNamed(binder, node, "");
      break;
    case "ConditionalExpression": {
      let rest: Ast.Expression = node;
      for (; rest.type === "ConditionalExpression"; rest = rest.alternate) {
        visitExpression(binder, rest.test);
        visitExpression(binder, rest.consequent);
      }
      visitExpression(binder, rest);
      break;
    }
    case "ObjectExpression":
      visitObject(binder, node);
      break;
    case "ArrayExpression":
      visitAll(binder, node.elements);
      break;
    case "NewExpression":
      visitExpression(binder, node.callee);
      visitAll(binder, node.arguments);
      break;
    case "SequenceExpression":
    case "TemplateLiteral":
      visitAll(binder, node.expressions);
      break;
    case "TaggedTemplateExpression":
      binder.top.unit.source.hasTaggedTemplates = true;
      visitReference(binder, node.tag);
      visitAll(binder, node.quasi.expressions);
      break;
    case "AwaitExpression":
      checkSuspension(binder, node);
      noteAwait(binder);
      visitExpression(binder, node.argument);
      break;
    case "SpreadElement":
      if (namesArguments(node.argument, binder.scope.owner.argumentsAlias))
        visitArgumentOp(binder, node.argument, false);
      else visitExpression(binder, node.argument);
      break;
    case "YieldExpression":
      checkSuspension(binder, node);
      if (node.argument) visitExpression(binder, node.argument);
      break;
    case "ChainExpression":
      visitExpression(binder, node.expression);
      break;
    case "ImportExpression":
      visitAll(binder, [node.source, node.options ?? null]);
      break;
    case "PrivateIdentifier":
      binder.reference(`#${node.name}`, Use.Read);
      break;
    case "Super":
      visitSuperProperty(binder, node);
      break;
    case "MetaProperty":
      if (node.meta.name === "new") visitNewTarget(binder, node);
      break;
    case "AssignmentPattern":
      throw binder.error("Invalid shorthand property initializer", node);
  }
  binder.ascend();
}

function visitIdentifier(binder: Binder, node: Ast.Identifier, use: Use): void {
  if (node.name === "arguments" && binder.scope.owner.thisOwner.form > FunctionForm.TopLevel) {
    throw binder.error("'arguments' is not allowed in class field initializer or static initialization block", node);
  }
  binder.reference(node.name, use);
}

/** The parser misses some in what turns out to be an arrow function's parameters. Only a coroutine's body can suspend. */
function checkSuspension(binder: Binder, node: Ast.AwaitExpression | Ast.YieldExpression): void {
  const { owner } = binder.scope;
  const isYield = node.type === "YieldExpression";
  const isAllowed = isYield ? owner.isGenerator : owner.isAsync || owner === binder.top;
  if (!isAllowed || binder.tree.offsets.inSource(node.start) < owner.parametersEnd)
    throw binder.error(`'${isYield ? "yield" : "await"}' is not allowed here`, node);
}

function visitNewTarget(binder: Binder, node: Ast.BaseNode): void {
  const { form, scope } = binder.scope.owner.thisOwner;
  if (form === FunctionForm.TopLevel) throw binder.error("new.target expression is not allowed here", node);
  binder.useHidden(scope, Hidden.NewTarget);
}

function visitSuperProperty(binder: Binder, node: Ast.Super): void {
  const { home, scope } = binder.scope.owner.thisOwner;
  if (home === null) throw binder.error("'super' keyword unexpected here", node);
  binder.useHidden(home.scope, home.name);
  binder.useHidden(scope, Hidden.This);
}

function isOperator(node: Visited): node is Ast.BinaryExpression | Ast.LogicalExpression {
  const { type } = node;
  return type === "BinaryExpression" || type === "LogicalExpression";
}

function visitArgumentOp(binder: Binder, node: Ast.Identifier, mayLend: boolean): void {
  binder.scope.owner.mayLendArguments ||= mayLend;
  visitIdentifier(binder, node, Use.ArgumentOp);
}

/** `isRead`: it is only read, which `arguments.length` and `arguments[key]` can be without an object. */
function visitMember(binder: Binder, node: Ast.MemberExpression, isRead: boolean): void {
  const { object, property } = node;
  const { argumentsAlias } = binder.scope.owner;
  if (object.type !== "Identifier") visitExpression(binder, object);
  else if (isRead && isArgumentsAccess(node, argumentsAlias) && !node.optional)
    visitArgumentOp(binder, object, node.computed);
  else visitIdentifier(binder, object, Use.Read);
  if (node.computed || property.type === "PrivateIdentifier") visitExpression(binder, property);
}

/** A callee, or what is deleted or assigned: here the object of a member is needed for itself. */
function visitReference(binder: Binder, node: Visited): void {
  if (node.type === "MemberExpression") visitMember(binder, node, false);
  else visitExpression(binder, node);
}

function visitCall(binder: Binder, node: Ast.SimpleCallExpression): void {
  const { callee } = node;
  const { type } = callee;
  if (type === "MemberExpression") {
    binder.calledAtOnce = callee.object;
    visitMember(binder, callee, false);
  } else if (type === "Super") {
    const { form, scope } = binder.scope.owner.thisOwner;
    if (form !== FunctionForm.DerivedConstructor) throw binder.error("'super' keyword unexpected here", callee);
    for (const name of [Hidden.This, Hidden.NewTarget, Hidden.Callee]) binder.useHidden(scope, name);
  } else {
    binder.calledAtOnce = callee;
    visitExpression(binder, callee);
    if (type === "Identifier" && isDirectEval(node)) binder.noteDirectEval();
  }
  const { argumentsAlias } = binder.scope.owner;
  if (isArgumentsForwarding(node, argumentsAlias)) {
    visitExpression(binder, node.arguments[0]);
    visitArgumentOp(binder, node.arguments[1] as Ast.Identifier, true);
  } else if (isArgumentsSlice(node, argumentsAlias)) {
    visitArgumentOp(binder, node.arguments[0] as Ast.Identifier, true);
  } else {
    visitAll(binder, node.arguments);
  }
}

/** A name in parentheses starts after its parent does, and gives a function no name. */
function inferredName(node: Ast.AssignmentExpression | Ast.AssignmentPattern): string {
  return node.left.type === "Identifier" && node.left.start === node.start ? node.left.name : "";
}

function visitAssignment(binder: Binder, node: Ast.AssignmentExpression, place: Use): void {
  const { operator, left, right } = node;
  if (left.type !== "Identifier") {
    visitNamed(binder, right, "");
    visitTarget(binder, left, place | Use.Write);
    return;
  }
  const takesValue = operator === "=" || operator === "&&=" || operator === "||=" || operator === "??=";
  visitNamed(binder, right, takesValue ? inferredName(node) : "");
  visitIdentifier(binder, left, place | (takesValue ? writeOf(right) : Use.Write | Use.Primitive));
}

export function visitTarget(binder: Binder, node: Ast.Target, use: Use): void {
  const { type } = node;
  if (type === "Identifier") {
    visitIdentifier(binder, node, use);
  } else if (type === "MemberExpression") {
    binder.descend(node);
    visitMember(binder, node, false);
    binder.ascend();
  } else if (type === "CallExpression") {
    visitExpression(binder, node);
  } else {
    visitAssignedPattern(binder, node, use);
  }
}

function visitAssignedPattern(binder: Binder, node: Ast.Target, use: Use): void {
  visitPattern(binder, node, (identifier) => visitIdentifier(binder, identifier, use), true);
}

/** Visits the keys, defaults and members of a pattern, and hands each name to `bind` in the order of evaluation. */
export function visitPattern(
  binder: Binder,
  node: Ast.Target,
  bind: (identifier: Ast.Identifier) => void,
  isAssigned = false,
): void {
  binder.descend(node);
  switch (node.type) {
    case "Identifier":
      bind(node);
      break;
    case "AssignmentPattern":
      visitNamed(binder, node.right, inferredName(node));
      visitPattern(binder, node.left, bind, isAssigned);
      break;
    case "RestElement":
      visitPattern(binder, node.argument, bind, isAssigned);
      break;
    case "ArrayPattern":
      for (const element of node.elements) if (element !== null) visitPattern(binder, element, bind, isAssigned);
      break;
    case "ObjectPattern":
      for (const part of node.properties) {
        if (part.type === "Property" && part.computed) visitExpression(binder, part.key);
        visitPattern(binder, part.type === "Property" ? part.value : part, bind, isAssigned);
      }
      break;
    case "MemberExpression":
      // The parser lets one through in the rest parameter of an arrow function.
      if (!isAssigned) throw binder.error("Illegal property in declaration context", node);
      visitMember(binder, node, false);
      break;
    default:
      throw binder.error("Invalid assignment target", node);
  }
  binder.ascend();
}

function isMethod(part: Ast.Property | Ast.SpreadElement): boolean {
  return part.type === "Property" && (part.method || part.kind !== "init");
}

function visitObject(binder: Binder, node: Ast.ObjectExpression): void {
  const scope = node.properties.some(isMethod) ? binder.openScope(ScopeKind.Block, node) : null;
  for (const part of node.properties) {
    if (part.type === "SpreadElement") {
      visitExpression(binder, part.argument);
      continue;
    }
    if (part.computed) visitExpression(binder, part.key);
    if (scope !== null && isMethod(part)) visitMethod(binder, part, { scope, name: Hidden.Home });
    else
      visitNamed(binder, part.value as Ast.Expression, part.computed || setsPrototype(part) ? "" : staticKey(part.key));
  }
  if (scope !== null) binder.closeScope(scope);
}
