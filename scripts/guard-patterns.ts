// V8 compiles a pattern as it uses it, and in Node 20 it ends the process if the stack runs out at one stage of that. A
// guest chooses how deep the parsers and WebAssembly recurse. So each use of a pattern, in dependencies too, first takes
// more of the stack than that stage needs: if there is too little, that is an ordinary overflow.
import { type AnyNode, type CallExpression, parse } from "acorn";

const GUARD = "withStackRoom";
const DEFINITION = `const STACK_ROOM = new Array(1024).fill(0); function ${GUARD}(value) { Reflect.apply(Function.prototype, null, STACK_ROOM); return value; }`;
const METHODS_OF_PATTERNS = new Set(["test", "exec"]);
const SEARCHES = new Set(["match", "matchAll", "search"]);
/** These are more often given text, or are the engine's own. */
const EDITS = new Set(["replace", "replaceAll", "split"]);

function collectNodes(node: AnyNode, nodes: AnyNode[]): AnyNode[] {
  nodes.push(node);
  for (const child of Object.values(node).flat()) if (typeof child?.type === "string") collectNodes(child, nodes);
  return nodes;
}

function makesPattern(node: AnyNode | null | undefined): boolean {
  if (node?.type === "Literal") return node.regex !== undefined;
  return node?.type === "NewExpression" && node.callee.type === "Identifier" && node.callee.name === "RegExp";
}

function usesPattern(
  { callee, arguments: [first, second] }: CallExpression,
  patternNames: ReadonlySet<string>,
): boolean {
  if (first === undefined || callee.type !== "MemberExpression" || callee.property.type !== "Identifier") return false;
  const { name } = callee.property;
  if (METHODS_OF_PATTERNS.has(name)) return callee.object.type !== "ThisExpression";
  if (SEARCHES.has(name)) return second === undefined;
  return EDITS.has(name) && (makesPattern(first) || (first.type === "Identifier" && patternNames.has(first.name)));
}

/** Passes the first argument of each such call through the guard. Every line keeps its number, for the source map. */
export function guardPatterns(code: string): string {
  const nodes = collectNodes(parse(code, { ecmaVersion: "latest", sourceType: "module" }), []);
  const patternNames = new Set<string>();
  for (const node of nodes) {
    if (node.type === "VariableDeclarator" && node.id.type === "Identifier" && makesPattern(node.init))
      patternNames.add(node.id.name);
  }
  const insertions = nodes.flatMap((node): [offset: number, text: string][] => {
    if (node.type !== "CallExpression" || !usesPattern(node, patternNames)) return [];
    const [{ start, end }] = node.arguments;
    return [
      [start, `${GUARD}(`],
      [end, ")"],
    ];
  });
  if (insertions.length === 0) return code;
  insertions.push([code.startsWith("#!") ? code.indexOf("\n") + 1 : 0, DEFINITION]);
  insertions.sort(([first], [second]) => first - second);
  const pieces = insertions.map(([offset, text], index) => code.slice(insertions[index - 1]?.[0] ?? 0, offset) + text);
  return pieces.join("") + code.slice(insertions[insertions.length - 1][0]);
}
