// Which names a tree declares, and which it uses.
import { boundIdentifiers, type Target } from "../ast.ts";
import type { Tick } from "../source.ts";
import {
  child,
  children,
  holdsMereName,
  type Node,
  NodeMaker,
  nameOf,
  optionalChild,
  replaceChildren,
} from "./nodes.ts";

export const UNITS_PER_NODE = 32;

function boundNames(pattern: Node): string[] {
  return boundIdentifiers(pattern as unknown as Target).map(({ name }) => name);
}

/** Looks through the `export` that may stand before a declaration. */
export function declarationOf(statement: Node): Node {
  return statement.type === "ExportNamedDeclaration"
    ? (optionalChild(statement, "declaration") ?? statement)
    : statement;
}

export function declaredNames(declaration: Node): string[] {
  if (declaration.type === "VariableDeclaration") {
    return children(declaration, "declarations").flatMap((declarator) => boundNames(child(declarator, "id")));
  }
  if (declaration.type === "ImportDeclaration") {
    return children(declaration, "specifiers").map((specifier) => nameOf(child(specifier, "local")));
  }
  const id = optionalChild(declaration, "id");
  return id === null ? [] : [nameOf(id)];
}

/** Every identifier outside the imports that may mean a variable or a type, whichever scope it is in. */
export function mentionedNames(program: Node, tick: Tick): Set<string> {
  const names = new Set<string>();
  const pending = children(program, "body").filter(({ type }) => type !== "ImportDeclaration");
  while (pending.length > 0) {
    const node = pending.pop() as Node;
    tick(UNITS_PER_NODE);
    if (node.type === "Identifier") names.add(nameOf(node));
    replaceChildren(node, (inner, name) => {
      if (!holdsMereName(node, name)) pending.push(inner);
      return inner;
    });
  }
  return names;
}

function isFunction({ type }: Node): boolean {
  return type === "FunctionDeclaration" || type.endsWith("FunctionExpression");
}

function collectVarNames(node: Node, names: string[]): string[] {
  replaceChildren(node, (inner) => {
    if (inner.type === "VariableDeclaration" && inner.kind === "var")
      for (const name of declaredNames(inner)) names.push(name);
    else if (!inner.type.endsWith("Expression") && !isFunction(inner)) collectVarNames(inner, names);
    return inner;
  });
  return names;
}

/** The names that plain JavaScript `node` binds for its own children. */
function scopeNames(node: Node): string[] {
  if (isFunction(node)) {
    const ownName = node.type === "FunctionExpression" ? declaredNames(node) : [];
    return collectVarNames(node, [...ownName, ...children(node, "params").flatMap(boundNames)]);
  }
  switch (node.type) {
    case "BlockStatement":
      return children(node, "body").flatMap(declaredNames);
    case "StaticBlock":
      return collectVarNames(node, children(node, "body").flatMap(declaredNames));
    case "SwitchStatement":
      return children(node, "cases").flatMap((clause) => children(clause, "consequent").flatMap(declaredNames));
    case "ForStatement":
    case "ForInStatement":
    case "ForOfStatement": {
      const head = optionalChild(node, node.type === "ForStatement" ? "init" : "left");
      return head?.type === "VariableDeclaration" ? declaredNames(head) : [];
    }
    case "CatchClause":
      return node.param === null ? [] : boundNames(child(node, "param"));
    case "ClassExpression":
      return declaredNames(node);
    default:
      return [];
  }
}

/** Makes each free use of one of `names` a use of that property of the variable `owner`. */
export function qualifyNames(root: Node, names: ReadonlySet<string>, owner: string, tick: Tick): void {
  const shadowCounts = new Map<string, number>();
  const shadow = (shadowed: string[], change: number): void => {
    for (const name of shadowed) shadowCounts.set(name, (shadowCounts.get(name) ?? 0) + change);
  };
  const qualify = (node: Node): Node => {
    tick(UNITS_PER_NODE);
    if (node.type === "Identifier") {
      const name = nameOf(node);
      const make = new NodeMaker(node);
      return names.has(name) && !shadowCounts.get(name) ? make.member(make.identifier(owner), name) : node;
    }
    const shadowed = scopeNames(node);
    shadow(shadowed, 1);
    replaceChildren(node, (inner, name) => (holdsMereName(node, name) ? inner : qualify(inner)));
    shadow(shadowed, -1);
    return node;
  };
  qualify(root);
}
