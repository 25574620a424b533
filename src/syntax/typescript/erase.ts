// Removes all that only the type checker reads. Enums and namespaces that hold values are left for `lowerNamespaces`.
import type { Source, Tick } from "../source.ts";
import { SourceError } from "../syntax-error.ts";
import { isModuleItem } from "./module-items.ts";
import { declarationOf, declaredNames, UNITS_PER_NODE } from "./names.ts";
import { child, children, field, type Node, NodeMaker, nameOf, optionalChild, replaceChildren } from "./nodes.ts";

/** Positions by line and column go too: the tree is kept, and they are much of its size. */
const ERASED_FIELDS = [
  "loc",
  "extra",
  "typeAnnotation",
  "returnType",
  "typeParameters",
  "typeArguments",
  "superTypeParameters",
  "superTypeArguments",
  "implements",
];

const TYPED_EXPRESSIONS = new Set([
  "TSAsExpression",
  "TSSatisfiesExpression",
  "TSNonNullExpression",
  "TSTypeAssertion",
  "TSInstantiationExpression",
]);

const TYPE_DECLARATIONS = new Set([
  "TSTypeAliasDeclaration",
  "TSInterfaceDeclaration",
  "TSDeclareFunction",
  "TSDeclareMethod",
  "TSIndexSignature",
  "TSNamespaceExportDeclaration",
  "TSAbstractMethodDefinition",
  "TSAbstractPropertyDefinition",
]);

function isTypeOnly(node: Node): boolean {
  if (TYPE_DECLARATIONS.has(node.type) || field(node, "declare") === true) return true;
  if (field(node, "importKind") === "type" || field(node, "exportKind") === "type") return true;
  switch (node.type) {
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration":
      return field(node, "declaration") != null && isTypeOnly(child(node, "declaration"));
    case "TSModuleDeclaration":
      return isTypeOnly(child(node, "body"));
    case "TSModuleBlock":
      return children(node, "body").every(isTypeOnly);
    case "MethodDefinition":
      return optionalChild(child(node, "value"), "body") === null;
    case "PropertyDefinition":
      return field(node, "abstract") === true;
    default:
      return false;
  }
}

/** A namespace may export its own declarations, and no more. */
function isMisplaced(node: Node, parent: Node): boolean {
  if (!isModuleItem(node) || parent.type === "Program") return false;
  return parent.type !== "TSModuleBlock" || declarationOf(node) === node;
}

/** `export declare const a` in a namespace makes no code, but `a` then means that property of its object. */
function keepAmbientMember(statement: Node): void {
  const declaration = declarationOf(statement);
  if (declaration === statement || declaration.type !== "VariableDeclaration" || declaration.declare !== true) return;
  declaration.declare = false;
  statement.exportKind = "value";
  for (const declarator of children(declaration, "declarations")) declarator.init = null;
}

function isSuperCall(statement: Node): boolean {
  const expression = optionalChild(statement, "expression");
  return expression?.type === "CallExpression" && child(expression, "callee").type === "Super";
}

function aliasedValue(name: Node): Node {
  if (name.type === "Identifier") return name;
  return new NodeMaker(name).member(aliasedValue(child(name, "left")), nameOf(child(name, "right")));
}

export class Eraser {
  /** What was declared only for the type checker, in any scope. */
  readonly erasedNames = new Set<string>();
  hasNamespaces = false;
  private readonly source: Source;
  private readonly tick: Tick;

  constructor(source: Source, tick: Tick) {
    this.source = source;
    this.tick = tick;
  }

  /** Changes the tree in place, and gives what stands for `node`. */
  erase(node: Node): Node {
    this.tick(UNITS_PER_NODE);
    if (TYPED_EXPRESSIONS.has(node.type)) return this.erase(child(node, "expression"));
    if (isTypeOnly(node)) return new NodeMaker(node).node("EmptyStatement");
    for (const name of ERASED_FIELDS) if (Object.hasOwn(node, name)) node[name] = null;
    switch (node.type) {
      case "Program":
      case "BlockStatement":
      case "StaticBlock":
      case "ClassBody":
        this.dropTypeOnly(node, "body");
        break;
      case "TSModuleBlock":
        for (const statement of children(node, "body")) keepAmbientMember(statement);
        this.dropTypeOnly(node, "body");
        break;
      case "ImportDeclaration":
      case "ExportNamedDeclaration":
        this.dropTypeOnly(node, "specifiers");
        break;
      case "FunctionDeclaration":
      case "FunctionExpression":
        node.params = children(node, "params").filter((parameter) => field(parameter, "name") !== "this");
        break;
      case "ClassDeclaration":
      case "ClassExpression":
        this.lowerParameterProperties(node);
        break;
      case "TSEnumDeclaration":
      case "TSModuleDeclaration":
        this.hasNamespaces = true;
        break;
      case "TSImportEqualsDeclaration":
        return this.lowerAlias(node);
      case "TSExportAssignment":
        throw this.error("`export =` is CommonJS, which is not supported: use `export default`", node);
    }
    replaceChildren(node, (inner) => {
      const erased = this.erase(inner);
      if (isMisplaced(erased, node)) throw this.error("An import or an export must be at the top level", inner);
      return erased;
    });
    return node;
  }

  /** An import or re-export that names nothing but types goes too, as it does in TypeScript's own output. */
  private dropTypeOnly(node: Node, list: string): void {
    node[list] = children(node, list).filter((item) => {
      const specifiers = (field(item, "specifiers") ?? []) as Node[];
      if (!isTypeOnly(item) && !(specifiers.length > 0 && specifiers.every(isTypeOnly))) return true;
      const names =
        item.type === "ImportSpecifier" ? [nameOf(child(item, "local"))] : declaredNames(declarationOf(item));
      for (const name of names) this.erasedNames.add(name);
      return false;
    });
  }

  /** `constructor(private x)` declares the field `x`, and assigns it as soon as there is a `this`. */
  private lowerParameterProperties(node: Node): void {
    const body = child(node, "body");
    const definition = children(body, "body").find(
      (member) => field(member, "kind") === "constructor" && !isTypeOnly(member),
    );
    if (definition === undefined) return;
    const method = child(definition, "value");
    const fields: Node[] = [];
    const assignments: Node[] = [];
    method.params = children(method, "params").map((property) => {
      if (property.type !== "TSParameterProperty") return property;
      const parameter = child(property, "parameter");
      const name = nameOf(optionalChild(parameter, "left") ?? parameter);
      const make = new NodeMaker(property);
      fields.push(
        make.node("PropertyDefinition", { key: make.identifier(name), value: null, computed: false, static: false }),
      );
      assignments.push(make.assignmentStatement(make.member(make.node("ThisExpression"), name), make.identifier(name)));
      return parameter;
    });
    if (fields.length === 0) return;
    const block = child(method, "body");
    const statements = children(block, "body");
    const position = statements.findIndex(isSuperCall) + 1;
    if (node.superClass !== null && position === 0) {
      throw this.error(
        "With parameter properties, the call of super must be a statement of the constructor itself",
        definition,
      );
    }
    block.body = [...statements.slice(0, position), ...assignments, ...statements.slice(position)];
    body.body = [...fields, ...children(body, "body")];
  }

  /** `import name = Outer.inner`. */
  private lowerAlias(node: Node): Node {
    let root = child(node, "moduleReference");
    if (root.type === "TSExternalModuleReference") {
      throw this.error("`import = require` is CommonJS, which is not supported: use `import … from`", node);
    }
    while (root.type !== "Identifier") root = child(root, "left");
    const make = new NodeMaker(node);
    // The alias of a type may start from a namespace that leaves nothing behind.
    const type = make.node("UnaryExpression", {
      operator: "typeof",
      prefix: true,
      argument: make.identifier(nameOf(root)),
    });
    const init = make.node("ConditionalExpression", {
      test: make.node("BinaryExpression", { operator: "===", left: type, right: make.literal("undefined") }),
      consequent: make.node("UnaryExpression", { operator: "void", prefix: true, argument: make.literal(0) }),
      alternate: aliasedValue(child(node, "moduleReference")),
    });
    const declaration = make.declaration("var", nameOf(child(node, "id")), init);
    return field(node, "isExport") === true ? make.exported(declaration) : declaration;
  }

  private error(message: string, node: Node): SourceError {
    return new SourceError(message, this.source, node.start);
  }
}
