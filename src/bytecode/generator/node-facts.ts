// What can be told from the form of an expression, without generating it.
import type * as Ast from "../../syntax/ast.ts";
import { staticKey } from "../../syntax/ast.ts";
import type { Scope } from "../../syntax/scopes.ts";
import { type Immediate, MAX_SHORT_STRING_LENGTH } from "../function-code.ts";

export const NOT_CONSTANT: unique symbol = Symbol("not constant");

/** Code that runs while an operand waits in its register. `ANYTHING` is for code that is not worth looking into. */
export type Later = Ast.Node | readonly (Ast.Node | null)[] | null | typeof ANYTHING;
export const ANYTHING: unique symbol = Symbol("anything");

const INSPECTED_NODES = 48;
const REPEATED_NODES = 16;
const DESCRIBED_LINKS = 4;

function shortString(text: string): string | typeof NOT_CONSTANT {
  return text.length <= MAX_SHORT_STRING_LENGTH ? text : NOT_CONSTANT;
}

function globalConstant(name: string, scope: Scope): Immediate | typeof NOT_CONSTANT {
  if (name !== "undefined" && name !== "NaN" && name !== "Infinity") return NOT_CONSTANT;
  if (scope.dynamicDepth > 0 || scope.lookup(name)?.isGlobal === false) return NOT_CONSTANT;
  return name === "undefined" ? undefined : Number(name);
}

export function constantOf(node: Ast.Node, scope: Scope): Immediate | typeof NOT_CONSTANT {
  switch (node.type) {
    case "Literal": {
      const { value } = node;
      if (typeof value === "number" || typeof value === "boolean") return value;
      if (typeof value === "string") return shortString(value);
      return "regex" in node || "bigint" in node ? NOT_CONSTANT : null;
    }
    case "Identifier":
      return globalConstant(node.name, scope);
    case "UnaryExpression": {
      const value = node.argument.type === "UnaryExpression" ? NOT_CONSTANT : constantOf(node.argument, scope);
      if (value === NOT_CONSTANT) return value;
      if (node.operator === "!") return !value;
      if (node.operator === "void") return undefined;
      if (typeof value !== "number") return NOT_CONSTANT;
      return node.operator === "-" ? -value : node.operator === "+" ? value : NOT_CONSTANT;
    }
    case "TemplateLiteral":
      return node.expressions.length === 0 ? shortString(node.quasis[0].value.cooked ?? "") : NOT_CONSTANT;
    default:
      return NOT_CONSTANT;
  }
}

/** The name for a named op, if the key is written out and cannot be a number. */
export function propertyName(key: Ast.MemberKey, isComputed: boolean): string | null {
  if (key.type === "Identifier") return isComputed ? null : key.name;
  if (key.type !== "Literal" || typeof key.value !== "string") return null;
  const mayBeNumber = key.value.startsWith("-") || (key.value >= "0" && key.value < ":");
  return mayBeNumber || key.value.length > MAX_SHORT_STRING_LENGTH ? null : key.value;
}

/** Pushes the operands of a plain expression. False for any other node. */
function pushOperands(node: Ast.Node, pending: (Ast.Node | null)[]): boolean {
  switch (node.type) {
    case "Identifier":
    case "Literal":
    case "ThisExpression":
    case "PrivateIdentifier":
      return true;
    case "MemberExpression":
      pending.push(node.object, node.property);
      return true;
    case "BinaryExpression":
    case "LogicalExpression":
    case "AssignmentExpression":
      pending.push(node.left, node.right);
      return true;
    case "UnaryExpression":
    case "UpdateExpression":
      pending.push(node.argument);
      return true;
    case "ConditionalExpression":
      pending.push(node.test, node.consequent, node.alternate);
      return true;
    case "CallExpression":
    case "NewExpression":
      if (node.arguments.length > INSPECTED_NODES) return false;
      pending.push(node.callee, ...node.arguments);
      return true;
    default:
      return false;
  }
}

/** Errs towards true, and takes constant time. */
export function mayAssign(later: Later, name: string): boolean {
  if (later === null) return false;
  if (later === ANYTHING || ("length" in later && later.length > INSPECTED_NODES)) return true;
  const pending = Array.isArray(later) ? [...later] : [later];
  for (let budget = INSPECTED_NODES; budget > 0; budget--) {
    const node = pending.pop();
    if (node === undefined) return false;
    if (node === null) continue;
    const target = node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" && node.argument;
    if (target && target.type === "Identifier" && target.name === name) return true;
    if (!pushOperands(node, pending)) return true;
  }
  return true;
}

/** Whether it is small and plain enough to be generated twice. */
export function isRepeatable(expression: Ast.Expression): boolean {
  const pending: (Ast.Node | null)[] = [expression];
  for (let budget = REPEATED_NODES; budget > 0; budget--) {
    const node = pending.pop();
    if (!node) return true;
    if (node.type === "CallExpression" || !pushOperands(node, pending)) return false;
  }
  return false;
}

/** A short text for error messages, such as `list.map(...).first`. */
export function describe(node: Ast.Node, links = DESCRIBED_LINKS): string {
  const { type } = node;
  if (type === "Identifier") return node.name;
  if (type === "ThisExpression") return "this";
  if (type === "Super") return "super";
  if (links === 0) return "(intermediate value)";
  switch (type) {
    case "MemberExpression": {
      const object = describe(node.object, links - 1);
      if (node.computed) return `${object}${node.optional ? "?." : ""}[${describe(node.property, 1)}]`;
      return `${object}${node.optional ? "?." : "."}${staticKey(node.property)}`;
    }
    case "CallExpression":
      return `${describe(node.callee, links - 1)}(...)`;
    case "ChainExpression":
      return describe(node.expression, links);
    case "Literal":
      if ("regex" in node) return "(intermediate value)";
      return typeof node.value === "string" ? JSON.stringify(node.value.slice(0, 40)) : String(node.value);
    default:
      return "(intermediate value)";
  }
}
