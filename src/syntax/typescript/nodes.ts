// A loose view of syntax trees, for passes that treat most kinds of node alike, and makers of the few that they add.

export interface Node {
  type: string;
  start: number;
  end: number;
  [field: string]: unknown;
}

export function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && Object.hasOwn(value, "type");
}

/** Reads a field that only some nodes have. */
export function field(node: Node, name: string): unknown {
  return Object.hasOwn(node, name) ? node[name] : undefined;
}

export function child(node: Node, name: string): Node {
  return node[name] as Node;
}

export function optionalChild(node: Node, name: string): Node | null {
  return (field(node, name) as Node | undefined) ?? null;
}

export function children(node: Node, name: string): Node[] {
  return node[name] as Node[];
}

/** Of an identifier, or of a string that stands for one. */
export function nameOf(node: Node): string {
  return String(node.type === "Literal" ? node.value : node.name);
}

/** Puts what `replace` gives in the place of each child. */
export function replaceChildren(node: Node, replace: (child: Node, name: string) => Node): void {
  for (const name of Object.keys(node)) {
    const value = node[name];
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) if (isNode(item)) value[index] = replace(item, name);
    } else if (isNode(value)) {
      node[name] = replace(value, name);
    }
  }
}

/** Whether an identifier in this field of `parent` is a property's name or a label, and so means no variable. */
export function holdsMereName(parent: Node, name: string): boolean {
  if (name === "key" || name === "property") return field(parent, "computed") !== true;
  return name === "label" || name === "meta" || name === "imported" || name === "exported";
}

/** Makes nodes that point at one place in the source. Each call gives new ones, since none may appear twice. */
export class NodeMaker {
  private readonly start: number;
  private readonly end: number;

  constructor({ start, end }: Node) {
    this.start = start;
    this.end = end;
  }

  node(type: string, fields: object = {}): Node {
    return { type, start: this.start, end: this.end, ...fields };
  }

  identifier(name: string): Node {
    return this.node("Identifier", { name });
  }

  literal(value: string | number): Node {
    return this.node("Literal", { value });
  }

  emptyObject(): Node {
    return this.node("ObjectExpression", { properties: [] });
  }

  member(object: Node, key: string | Node): Node {
    const computed = typeof key !== "string";
    return this.node("MemberExpression", {
      object,
      property: computed ? key : this.identifier(key),
      computed,
      optional: false,
    });
  }

  assignment(left: Node, right: Node, operator = "="): Node {
    return this.node("AssignmentExpression", { operator, left, right });
  }

  assignmentStatement(left: Node, right: Node): Node {
    return this.node("ExpressionStatement", { expression: this.assignment(left, right) });
  }

  declaration(kind: string, name: string, init: Node): Node {
    const declarator = this.node("VariableDeclarator", { id: this.identifier(name), init });
    return this.node("VariableDeclaration", { kind, declarations: [declarator] });
  }

  block(body: Node[]): Node {
    return this.node("BlockStatement", { body });
  }

  /** With no declaration it is `export {}`. */
  exported(declaration: Node | null): Node {
    return this.node("ExportNamedDeclaration", { declaration, specifiers: [], source: null, attributes: [] });
  }
}
