import type * as ESTree from "estree";

declare module "estree" {
  interface BaseNodeWithoutComments {
    start: number;
    end: number;
  }
}

export type * from "estree";

export type FunctionNode = ESTree.Function | ESTree.MaybeNamedFunctionDeclaration;
export type ClassNode = ESTree.Class | ESTree.MaybeNamedClassDeclaration;
export type BodyItem = ESTree.Statement | ESTree.ModuleDeclaration;
export type Declared = BodyItem | ESTree.MaybeNamedFunctionDeclaration | ESTree.MaybeNamedClassDeclaration;
export type MemberKey = ESTree.Expression | ESTree.PrivateIdentifier;
/** Sloppy code may name a call as a target, which throws when it runs. */
export type Target = ESTree.Pattern | ESTree.Expression;

/** The binding behind `export default`, where the text gives it no name. */
export const DEFAULT_EXPORT = "*default*";

/** Looks through the labels and the `export` that may stand before a declaration. */
export function unwrapDeclaration(item: BodyItem): Declared {
  const { type } = item;
  const isWrapped =
    type === "LabeledStatement" || type === "ExportNamedDeclaration" || type === "ExportDefaultDeclaration";
  return isWrapped ? unwrap(item) : item;
}

function unwrap(item: BodyItem): Declared {
  let statement = item;
  while (statement.type === "LabeledStatement") statement = statement.body;
  if (statement.type === "ExportNamedDeclaration") return statement.declaration ?? statement;
  if (statement.type !== "ExportDefaultDeclaration") return statement;
  const { declaration } = statement;
  return declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration"
    ? declaration
    : statement;
}

export function boundIdentifiers(pattern: Target, found: ESTree.Identifier[] = []): ESTree.Identifier[] {
  switch (pattern.type) {
    case "Identifier":
      found.push(pattern);
      break;
    case "AssignmentPattern":
      boundIdentifiers(pattern.left, found);
      break;
    case "RestElement":
      boundIdentifiers(pattern.argument, found);
      break;
    case "ArrayPattern":
      for (const element of pattern.elements) if (element !== null) boundIdentifiers(element, found);
      break;
    case "ObjectPattern":
      for (const part of pattern.properties) boundIdentifiers(part.type === "Property" ? part.value : part, found);
      break;
  }
  return found;
}

/** The name of a property whose key is written out. A private name keeps its `#`. */
export function staticKey(key: MemberKey): string {
  if (key.type === "Identifier") return key.name;
  return key.type === "PrivateIdentifier" ? `#${key.name}` : String((key as ESTree.Literal).value);
}

export function isAnonymousDefinition(node: Target): boolean {
  if (node.type === "ArrowFunctionExpression") return true;
  return (node.type === "FunctionExpression" || node.type === "ClassExpression") && !node.id;
}

/** `__proto__: value` in an object literal. */
export function setsPrototype(property: ESTree.Property): boolean {
  if (property.computed || property.shorthand || property.method || property.kind !== "init") return false;
  return staticKey(property.key) === "__proto__";
}

export function isIdentifier(node: ESTree.Node, name: string): boolean {
  return node.type === "Identifier" && node.name === name;
}

export function isDirectEval(call: ESTree.SimpleCallExpression): boolean {
  return !call.optional && isIdentifier(call.callee, "eval");
}

/** `alias` is the function's other name for it, or empty. */
export function namesArguments(node: ESTree.Node, alias: string): node is ESTree.Identifier {
  return node.type === "Identifier" && (node.name === "arguments" || node.name === alias);
}

/** The name in a statement that starts `var name = arguments`, or an empty one. */
export function declaredArgumentsAlias(statement: ESTree.Node): string {
  if (statement.type !== "VariableDeclaration" || statement.kind.endsWith("using")) return "";
  const { id, init } = statement.declarations[0];
  return init && isIdentifier(init, "arguments") && id.type === "Identifier" && id.name !== "arguments" ? id.name : "";
}

/** `arguments.length` or `arguments[key]`. */
export function isArgumentsAccess(node: ESTree.MemberExpression, alias: string): boolean {
  return namesArguments(node.object, alias) && (node.computed || isIdentifier(node.property, "length"));
}

/** `f.apply(receiver, arguments)`. */
export function isArgumentsForwarding(call: ESTree.SimpleCallExpression, alias: string): boolean {
  const list = call.arguments;
  if (list.length !== 2 || !namesArguments(list[1], alias) || list[0].type === "SpreadElement") return false;
  const { callee, optional } = call;
  if (optional || callee.type !== "MemberExpression" || callee.computed) return false;
  return callee.object.type !== "Super" && isIdentifier(callee.property, "apply");
}

/** `slice.call(arguments)`, with a literal start or none. Minified code gives the function any name. */
export function isArgumentsSlice(
  { callee, optional, arguments: list }: ESTree.SimpleCallExpression,
  alias: string,
): boolean {
  if (list.length === 0 || list.length > 2 || !namesArguments(list[0], alias)) return false;
  if (optional || callee.type !== "MemberExpression" || callee.computed || !isIdentifier(callee.property, "call"))
    return false;
  const { object } = callee;
  const isSlice =
    object.type === "MemberExpression" ? isIdentifier(object.property, "slice") : object.type === "Identifier";
  return isSlice && (list.length === 1 || isSmallCount(list[1]));
}

function isSmallCount(node: ESTree.Node): boolean {
  return node.type === "Literal" && typeof node.value === "number" && (node.value & 0xff) === node.value;
}

/** True where the form of the expression alone rules out an object. */
export function yieldsPrimitive(node: Target): boolean {
  const { type } = node;
  if (type === "Literal") return typeof node.value === "number" || !("regex" in node);
  return (
    type === "BinaryExpression" ||
    type === "UpdateExpression" ||
    type === "UnaryExpression" ||
    type === "TemplateLiteral"
  );
}

export function constructorOf(node: ClassNode): ESTree.FunctionExpression | undefined {
  for (const element of node.body.body) {
    if (element.type === "MethodDefinition" && element.kind === "constructor") return element.value;
  }
  return undefined;
}

/** Whether the element is the work of the class's static initializer, or of that of its instances. */
export function isInitialized(element: ESTree.ClassBody["body"][number], isStatic: boolean): boolean {
  if (element.type === "StaticBlock") return isStatic;
  if (element.static !== isStatic) return false;
  return element.type === "PropertyDefinition" || element.key.type === "PrivateIdentifier";
}
