// Enums and namespaces. Each becomes a variable that holds an object, and a function, called at once, that fills it.
// Its members are properties of that object, so that later declarations of the same name can add to it.
import type { Tick } from "../source.ts";
import { declarationOf, declaredNames, qualifyNames, UNITS_PER_NODE } from "./names.ts";
import { child, children, type Node, NodeMaker, nameOf, optionalChild, replaceChildren } from "./nodes.ts";

/** What all the declarations of one name have in common. */
interface Merged {
  /** An enum and a namespace share the object, but neither sees the other's names. */
  readonly members: Set<string>;
  readonly enumMembers: Set<string>;
  readonly exported: Map<string, Merged>;
}

/** The namespace whose body is being lowered. */
interface Parent {
  /** The variable that holds its object. No source can spell the name. */
  readonly variable: string;
  readonly merged: Merged;
}

const STATEMENT_LISTS = new Map([
  ["Program", "body"],
  ["BlockStatement", "body"],
  ["StaticBlock", "body"],
  ["SwitchCase", "consequent"],
]);

function isNamespace({ type }: Node): boolean {
  return type === "TSModuleDeclaration" || type === "TSEnumDeclaration";
}

/** `namespace A.B {}` is read as `namespace A { export namespace B {} }`. */
function statementsOf(namespace: Node): Node[] {
  const body = child(namespace, "body");
  return body.type === "TSModuleBlock" ? children(body, "body") : [new NodeMaker(body).exported(body)];
}

function mergedFor(declaration: Node, table: Map<string, Merged>): Merged {
  const name = nameOf(child(declaration, "id"));
  const merged = table.get(name) ?? { members: new Set(), enumMembers: new Set(), exported: new Map() };
  table.set(name, merged);
  return merged;
}

function collectMembers(declaration: Node, table: Map<string, Merged>): void {
  const { members, enumMembers, exported } = mergedFor(declaration, table);
  if (declaration.type === "TSEnumDeclaration") {
    for (const member of children(declaration, "members")) enumMembers.add(nameOf(child(member, "id")));
    return;
  }
  for (const statement of statementsOf(declaration)) {
    const inner = declarationOf(statement);
    if (inner === statement) continue;
    for (const name of declaredNames(inner)) members.add(name);
    if (isNamespace(inner)) collectMembers(inner, exported);
  }
}

/** A member with no value is one more than the last. One whose value is not a string also maps back to its name. */
function enumStatements(members: Node[], variable: string, tick: Tick): Node[] {
  return members.flatMap((member, index) => {
    tick(UNITS_PER_NODE);
    const make = new NodeMaker(member);
    const nameAt = (position: number): Node => make.literal(nameOf(child(members[position], "id")));
    const valueAt = (position: number): Node => make.member(make.identifier(variable), nameAt(position));
    const implied =
      index === 0
        ? make.literal(0)
        : make.node("BinaryExpression", { operator: "+", left: valueAt(index - 1), right: make.literal(1) });
    const type = make.node("UnaryExpression", { operator: "typeof", prefix: true, argument: valueAt(index) });
    return [
      make.assignmentStatement(valueAt(index), optionalChild(member, "initializer") ?? implied),
      make.node("IfStatement", {
        test: make.node("BinaryExpression", { operator: "!==", left: type, right: make.literal("string") }),
        consequent: make.assignmentStatement(make.member(make.identifier(variable), valueAt(index)), nameAt(index)),
        alternate: null,
      }),
    ];
  });
}

/** An exported variable lives only in the namespace's object: `qualifyNames` redirects these assignments to it. */
function exportFrom({ variable }: Parent, declaration: Node): Node[] {
  if (declaration.type === "VariableDeclaration") {
    return children(declaration, "declarations")
      .filter(({ init }) => init !== null)
      .map((part) => new NodeMaker(part).assignmentStatement(child(part, "id"), child(part, "init")));
  }
  const make = new NodeMaker(declaration);
  const [name] = declaredNames(declaration);
  return [declaration, make.assignmentStatement(make.member(make.identifier(variable), name), make.identifier(name))];
}

class Lowering {
  private readonly tick: Tick;
  private count = 0;

  constructor(tick: Tick) {
    this.tick = tick;
  }

  visit(node: Node): Node {
    this.tick(UNITS_PER_NODE);
    const list = STATEMENT_LISTS.get(node.type);
    if (isNamespace(node)) return new NodeMaker(node).block(this.lowerList([node], "let", null));
    if (list !== undefined)
      node[list] = this.lowerList(children(node, list), node.type === "Program" ? "var" : "let", null);
    else replaceChildren(node, (inner) => this.visit(inner));
    return node;
  }

  private lowerList(statements: Node[], kind: "var" | "let", parent: Parent | null): Node[] {
    const local = new Map<string, Merged>();
    const declarations = statements.map(declarationOf);
    const declared = new Set(declarations.filter((node) => !isNamespace(node)).flatMap(declaredNames));
    const tables = statements.map((statement, index) =>
      parent !== null && statement !== declarations[index] ? parent.merged.exported : local,
    );
    for (const [index, node] of declarations.entries()) {
      if (isNamespace(node) && tables[index] === local) collectMembers(node, local);
    }
    return statements.flatMap((statement, index) => {
      const declaration = declarations[index];
      const isExported = statement !== declaration;
      if (!isNamespace(declaration)) {
        this.visit(statement);
        return isExported && parent !== null ? exportFrom(parent, declaration) : [statement];
      }
      const make = new NodeMaker(declaration);
      const name = nameOf(child(declaration, "id"));
      const filling = this.fill(declaration, name, mergedFor(declaration, tables[index]));
      if (declared.has(name)) return [filling];
      declared.add(name);
      if (isExported && parent !== null) {
        const member = make.member(make.identifier(parent.variable), name);
        return [make.declaration(kind, name, make.assignment(member, make.emptyObject(), "||=")), filling];
      }
      const variable = make.declaration(kind, name, make.emptyObject());
      return [isExported ? make.exported(variable) : variable, filling];
    });
  }

  /** The call stands in a declaration, so that it leaves a program's completion value as it is. */
  private fill(declaration: Node, name: string, merged: Merged): Node {
    const make = new NodeMaker(declaration);
    const variable = `*${name} ${this.count++}*`;
    const isEnum = declaration.type === "TSEnumDeclaration";
    const statements = isEnum
      ? enumStatements(children(declaration, "members"), variable, this.tick).map((statement) => this.visit(statement))
      : this.lowerList(statementsOf(declaration), "let", { variable, merged });
    const callee = make.node("ArrowFunctionExpression", {
      params: [make.identifier(variable)],
      body: make.block(statements),
      expression: false,
      async: false,
      generator: false,
    });
    qualifyNames(callee, isEnum ? merged.enumMembers : merged.members, variable, this.tick);
    const call = make.node("CallExpression", { callee, arguments: [make.identifier(name)], optional: false });
    return make.block([make.declaration("const", "*filled*", call)]);
  }
}

/** The program must be free of types already. */
export function lowerNamespaces(program: Node, tick: Tick): void {
  new Lowering(tick).visit(program);
}
