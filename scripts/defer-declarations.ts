// The host compiles and runs all of a module's top level at import, but only skims what is inside a function. This moves
// each declaration that is needed by one `once(() => …)` alone into that function. Constants stay constants there, which
// they would not in the bundler's own lazy modules.
import { type AnyNode, type Node, type Program, parse } from "acorn";

/** A top-level statement, or the expression of a `once`. */
interface Piece {
  readonly node: Node;
  /** The variables that it names, local ones too. Too many is safe: it only keeps more at the top level. */
  readonly words: Set<string>;
}

export interface Rearranged {
  readonly code: string;
  /** For each line, its index in the old code, or -1. */
  readonly origins: readonly number[];
}

function declaredNames(statement: Program["body"][number]): string[] {
  if (statement.type === "FunctionDeclaration" || statement.type === "ClassDeclaration") return [statement.id.name];
  if (statement.type !== "VariableDeclaration") return [];
  const names = statement.declarations.flatMap(({ id }) => (id.type === "Identifier" ? [id.name] : []));
  return names.length === statement.declarations.length ? names : [];
}

/** A `once` counts only outside any function, where its expression can see no local variable. */
function collectWords(node: AnyNode, words: Set<string>, deferred: Piece[] | null): void {
  if (node.type === "Identifier") {
    words.add(node.name);
    return;
  }
  if (
    deferred !== null &&
    node.type === "CallExpression" &&
    node.callee.type === "Identifier" &&
    node.callee.name === "once"
  ) {
    words.add("once");
    deferred.push(pieceOf(node.arguments[0], null));
    return;
  }
  const inner = deferred === null || /Function|Class/.test(node.type) ? null : deferred;
  for (const field in node) {
    if ((field === "key" || field === "property") && "computed" in node && !node.computed) continue;
    const value = Reflect.get(node, field);
    if (typeof value !== "object" || value === null) continue;
    if (typeof value.type === "string") collectWords(value, words, inner);
    else if (Array.isArray(value)) for (const child of value) if (child !== null) collectWords(child, words, inner);
  }
}

function pieceOf(node: AnyNode, deferred: Piece[] | null): Piece {
  const words = new Set<string>();
  collectWords(node, words, deferred);
  return { node, words };
}

function reachable(from: readonly Piece[], declarations: ReadonlyMap<string, Piece>, stops: Set<Piece>): Set<Piece> {
  const reached = new Set(from);
  for (const { words } of reached) {
    for (const word of words) {
      const piece = declarations.get(word);
      if (piece !== undefined && !stops.has(piece)) reached.add(piece);
    }
  }
  return reached;
}

/** For each deferred expression, the statements that nothing else reaches. */
function ownedStatements(program: Program, statements: Piece[], deferred: Piece[]): Piece[][] {
  const declarations = new Map<string, Piece>();
  const mentioned = new Set(deferred.flatMap(({ words }) => [...words]));
  const names = program.body.map(declaredNames);
  for (const [index, piece] of statements.entries()) {
    for (const name of names[index]) declarations.set(name, piece);
    for (const word of piece.words) if (!names[index].includes(word)) mentioned.add(word);
  }
  const holdsDeferred = ({ node }: Piece): boolean =>
    deferred.some((inner) => inner.node.start >= node.start && inner.node.end <= node.end);
  // What nothing mentions is there for its effects.
  const roots = statements.filter(
    (piece, at) => holdsDeferred(piece) || !names[at].some((name) => mentioned.has(name)),
  );
  const eager = reachable(roots, declarations, new Set());
  const reaches = deferred.map((piece) => reachable([piece], declarations, eager));
  return reaches.map((reach) =>
    statements.filter((piece) => reach.has(piece) && reaches.every((other) => other === reach || !other.has(piece))),
  );
}

/** The bundler starts each top-level statement on a line of its own, so whole lines move, and a source map can follow. */
export function deferDeclarations(code: string): Rearranged {
  const program = parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true });
  const deferred: Piece[] = [];
  const statements = program.body.map((node) => pieceOf(node, deferred));
  const found = deferred.map(({ node }) => node);

  let kept = code;
  for (const [index, { start, end }] of [...found.entries()].reverse()) {
    kept = `${kept.slice(0, start)}__deferred${index}${code.slice(start, end).replaceAll(/./g, "")}${kept.slice(end)}`;
  }
  const lines = kept.split("\n");
  const origins = lines.map((_, index) => index);
  const append = (line: string, origin = -1): void => {
    lines.push(line);
    origins.push(origin);
  };
  for (const [index, owned] of ownedStatements(program, statements, deferred).entries()) {
    append(`function __deferred${index}() {`);
    for (const { node } of owned) {
      const { start, end } = node.loc as NonNullable<Node["loc"]>;
      if (start.column > 0) throw new Error(`The statement in line ${start.line} of the bundle shares that line`);
      for (let line = start.line - 1; line < end.line; line++) {
        append(lines[line], line);
        lines[line] = "";
      }
    }
    for (const line of `return (${code.slice(found[index].start, found[index].end)})(); }`.split("\n")) append(line);
  }
  return { code: lines.join("\n"), origins };
}
