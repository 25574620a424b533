import { isParseError, type ParseError, parse } from "meriyah";
import type * as Ast from "./ast.ts";
import { type Goal, type Language, MAX_SOURCE_LENGTH, type Source, type Tick } from "./source.ts";
import { SourceError } from "./syntax-error.ts";
import { adoptJavaScript, parseTypeScript, readsAsJavaScript } from "./typescript/parse.ts";

/** A syntax tree, and how its offsets lead back to the source. */
export interface Tree<Root> {
  readonly root: Root;
  /** True if functions cannot be parsed again one by one, so the tree must be kept. */
  readonly isKept: boolean;
  sourceOffset(treeOffset: number): number;
}

/** What the code around a direct `eval` lets it use. */
export interface Surroundings {
  readonly isStrict: boolean;
  readonly inFunction: boolean;
  readonly inMethod: boolean;
  readonly inDerivedConstructor: boolean;
  readonly privateNames: readonly string[];
}

/** Text that makes a function body of what stands between its two parts. */
export type Wrapper = readonly [before: string, after: string];

export const METHOD_WRAPPER: Wrapper = ["({m(){", "}})"];
export const CONSTRUCTOR_WRAPPER: Wrapper = ["(class extends B{constructor(){", "}})"];

const TOKENS_PER_TICK = 64;
const UNITS_PER_TOKEN = 32;
const MAX_QUOTED_LENGTH = 60;

/** How to read a text. A `Checked` one has passed the checks of its declarations before. */
export const enum Mode {
  Script = 0,
  Module = 1,
  Strict = 2,
  Checked = 4,
}

const RANGES = { start: true, end: true };

export function parseText(text: string, mode: Mode, tick: Tick): Ast.Program {
  // The build makes the parser take its options as they are, and adds the last one.
  const options = {
    sourceType: mode & Mode.Module ? "module" : "script",
    impliedStrict: (mode & Mode.Strict) !== 0,
    lexical: (mode & Mode.Checked) === 0,
    ranges: RANGES,
    features: 0,
    validateRegex: false,
    onToken: (): void => tick(TOKENS_PER_TICK * UNITS_PER_TOKEN),
    tokensPerCall: TOKENS_PER_TICK,
  } as const;
  return parse(text, options) as Ast.Program;
}

/** The function in a program of one function, or of one object or class whose last member is that function. */
export function wrappedFunction(body: readonly Ast.BodyItem[]): Ast.Function | undefined {
  const [statement] = body;
  if (body.length !== 1 || statement.type !== "ExpressionStatement") return undefined;
  let node: Ast.Node | null | undefined = statement.expression;
  if (node.type === "ObjectExpression") node = node.properties.at(-1);
  else if (node.type === "ClassExpression") node = node.body.body.at(-1);
  if (node?.type === "Property" || node?.type === "MethodDefinition") node = node.value;
  return node?.type === "FunctionExpression" || node?.type === "ArrowFunctionExpression" ? node : undefined;
}

/** Names the token at fault, and words the commonest faults as V8 does. */
function reword({ description, start, end }: ParseError, text: string): string {
  const token = text.slice(start, Math.min(end, start + MAX_QUOTED_LENGTH));
  return description
    .replace(/^Unexpected token: '(identifier|number)'$/, (_, kind) => `Unexpected ${kind} '${token}'`)
    .replace(/^Unexpected token: 'string'$/, "Unexpected string")
    .replace(/^Unexpected token:/, "Unexpected token")
    .replace(/^Duplicate binding (.*)$/, "Identifier $1 has already been declared");
}

function parseChecked(source: Source, text: string, shift: number, mode: Mode, tick: Tick): Ast.Program {
  try {
    return parseText(text, mode, tick);
  } catch (error) {
    if (!isParseError(error)) throw error;
    const offset = error.start - shift;
    const isAtEnd = offset >= source.text.length || error.description.endsWith("'end of source'");
    if (isAtEnd) throw new SourceError("Unexpected end of input", source, source.text.length);
    throw new SourceError(reword(error, text), source, offset);
  }
}

function wholeTree(root: Ast.Program, isKept: boolean): Tree<Ast.Program> {
  return { root, isKept, sourceOffset: (offset) => offset };
}

function parsePlain(source: Source, mode: Mode, tick: Tick): Tree<Ast.Program> {
  return wholeTree(parseChecked(source, source.text, 0, mode, tick), false);
}

/** The parser has no options for what only a function may hold, so the text is parsed as the body of one. */
function parseAsBody(source: Source, [before, after]: Wrapper, mode: Mode, tick: Tick): Tree<Ast.Program> {
  const shift = before.length + 1;
  const inner = source.text.startsWith("#!") ? `//${source.text.slice(2)}` : source.text;
  const text = `${before}\n${inner}\n${after}`;
  const body = wrappedFunction(parseChecked(source, text, shift, mode, tick).body)?.body;
  if (body?.type !== "BlockStatement" || body.start !== before.length - 1 || body.end !== shift + inner.length + 2) {
    throw new SourceError("Unexpected token '}'", source, inner.indexOf("}"));
  }
  const root: Ast.Program = { type: "Program", sourceType: "script", body: body.body, start: shift, end: body.end };
  return { root, isKept: false, sourceOffset: (offset) => offset - shift };
}

function attempt(read: () => Tree<Ast.Program>): Tree<Ast.Program> | SourceError {
  try {
    return read();
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

function parseRun(source: Source, tick: Tick): Tree<Ast.Program> {
  const asBody = attempt(() => parseAsBody(source, ["(async function(){", "})"], Mode.Script, tick));
  if (!(asBody instanceof SourceError)) return asBody;
  const asModule = attempt(() => parsePlain(source, Mode.Module, tick));
  if (!(asModule instanceof SourceError)) return asModule;
  const usesModules = /\b(?:import|export)\b/.test(source.text);
  if (usesModules && source.text.startsWith("return", asModule.offset)) {
    return wholeTree(parseTypeScript(source, "run", "js", tick), true);
  }
  // The reading that got further is the one that was meant. The wrapper's own brace can hide a stray one.
  const isStrayBrace = source.text.startsWith("}", asModule.offset);
  throw isStrayBrace || asModule.offset > asBody.offset ? asModule : asBody;
}

function checkLength(source: Source): void {
  if (source.text.length <= MAX_SOURCE_LENGTH) return;
  throw new SourceError(`The source is too long (at most ${MAX_SOURCE_LENGTH} characters)`, source, 0);
}

export function parseProgram(source: Source, goal: Goal, language: Language, tick: Tick): Tree<Ast.Program> {
  checkLength(source);
  if (language === "js") return parseJavaScript(source, goal, tick);
  // Much of what is run as TypeScript has no types, and can do without the slower parser.
  const plain = readsAsJavaScript(source.text) ? attempt(() => parseJavaScript(source, goal, tick)) : null;
  if (plain === null || plain instanceof SourceError)
    return wholeTree(parseTypeScript(source, goal, language, tick), true);
  adoptJavaScript(plain.root, goal, tick);
  return plain;
}

function parseJavaScript(source: Source, goal: Goal, tick: Tick): Tree<Ast.Program> {
  if (goal === "run") return parseRun(source, tick);
  return parsePlain(source, goal === "module" ? Mode.Module : Mode.Script, tick);
}

function wrapperFor({ inMethod, inDerivedConstructor, privateNames }: Surroundings): Wrapper {
  if (!inDerivedConstructor && privateNames.length === 0) return inMethod ? METHOD_WRAPPER : ["(function(){", "})"];
  const fields = privateNames.map((name) => `${name};`).join("");
  return [`(class extends B{${fields}${inDerivedConstructor ? "constructor" : "m"}(){`, "}})"];
}

export function parseDirectEval(source: Source, surroundings: Surroundings, tick: Tick): Tree<Ast.Program> {
  checkLength(source);
  const mode = surroundings.isStrict ? Mode.Strict : Mode.Script;
  const plain = attempt(() => parsePlain(source, mode, tick));
  if (!(plain instanceof SourceError)) return plain;
  const mayNeedWrapper = surroundings.inFunction || surroundings.privateNames.length > 0;
  if (!mayNeedWrapper || !/super|target|#/.test(source.text)) throw plain;
  return parseAsBody(source, wrapperFor(surroundings), mode, tick);
}

/** A program whose value is the function. `bodyStart` is where its brace must be, or one part has leaked into the other. */
export function parseDynamicFunction(source: Source, bodyStart: number, tick: Tick): Tree<Ast.Program> {
  checkLength(source);
  const { root } = parsePlain(source, Mode.Script, tick);
  const [declaration] = root.body;
  if (root.body.length !== 1 || declaration.type !== "FunctionDeclaration" || declaration.body.start !== bodyStart) {
    throw new SourceError("The parameters and the body of a function must each be complete", source, bodyStart);
  }
  const expression: Ast.FunctionExpression = { ...declaration, type: "FunctionExpression", id: null };
  return wholeTree({ ...root, body: [{ type: "ExpressionStatement", expression, start: 0, end: root.end }] }, false);
}
