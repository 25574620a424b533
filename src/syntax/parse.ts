import { isParseError, type ParseError, parse } from "meriyah";
import { sampled } from "../process/samples.ts";
import type * as Ast from "./ast.ts";
import { Offsets } from "./offsets.ts";
import { type Goal, type Language, MAX_SOURCE_LENGTH, type Source, type Tick } from "./source.ts";
import { SourceError } from "./syntax-error.ts";
import { adoptJavaScript, parseTypeScript, readsAsJavaScript } from "./typescript/parse.ts";

/** How the nodes of a syntax tree lead back to the source. */
export interface Origin {
  /** True if functions cannot be parsed again one by one, so the tree must be kept. */
  readonly isKept: boolean;
  readonly offsets: Offsets;
}

export interface Tree<Root> extends Origin {
  readonly root: Root;
}

/** Whom a source is parsed for. */
export interface Listener {
  readonly source: Source;
  readonly tick: Tick;
  /** May be given the top-level statements so far, as they are parsed. The rest of the text may yet be at fault. */
  onStatements(body: readonly Ast.BodyItem[], origin: Origin): void;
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

/** In the place of the offset of a function's body. */
const TOP_LEVEL = -1;

function ignoreStatements(): void {}

export function parseText(
  text: string,
  mode: Mode,
  tick: Tick,
  onStatements: (body: Ast.BodyItem[], parserScope: unknown) => void = ignoreStatements,
  watchedBody = TOP_LEVEL,
): Ast.Program {
  // The build makes the parser take its options as they are, and adds those from `onTokens` on.
  const options = {
    sourceType: mode & Mode.Module ? "module" : "script",
    impliedStrict: (mode & Mode.Strict) !== 0,
    lexical: (mode & Mode.Checked) === 0,
    ranges: RANGES,
    features: 0,
    validateRegex: false,
    onTokens: (tokens: number): void => tick(tokens * UNITS_PER_TOKEN),
    tokensPerCall: TOKENS_PER_TICK,
    onStatements,
    watchedBody,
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

/** The source starts at `shift` in the text. Unless that is 0, it follows a function's brace and a line break. */
function parseChecked(listener: Listener, text: string, shift: number, mode: Mode): Tree<Ast.Program> {
  const { source, tick } = listener;
  const origin = { isKept: false, offsets: new Offsets(shift) };
  const onStatements = (body: Ast.BodyItem[], parserScope: unknown): void => {
    sampled(parserScope);
    listener.onStatements(body, origin);
  };
  try {
    const root = parseText(text, mode, tick, onStatements, shift === 0 ? TOP_LEVEL : shift - 2);
    return treeOf(root, false, origin.offsets);
  } catch (error) {
    if (!isParseError(error)) throw error;
    const offset = error.start - shift;
    const isAtEnd = offset >= source.text.length || error.description.endsWith("'end of source'");
    if (isAtEnd) throw new SourceError("Unexpected end of input", source, source.text.length);
    throw new SourceError(reword(error, text), source, offset);
  }
}

export function treeOf<Root>(root: Root, isKept: boolean, offsets = new Offsets()): Tree<Root> {
  return { isKept, offsets, root };
}

/** For a tree that must be whole before it is analyzed. */
function deaf({ source, tick }: Listener): Listener {
  return { source, tick, onStatements: ignoreStatements };
}

function parsePlain(listener: Listener, mode: Mode): Tree<Ast.Program> {
  return parseChecked(listener, listener.source.text, 0, mode);
}

/** The parser has no options for what only a function may hold, so the text is parsed as the body of one. */
function parseAsBody(listener: Listener, [before, after]: Wrapper, mode: Mode): Tree<Ast.Program> {
  const { source } = listener;
  const shift = before.length + 1;
  const inner = source.text.startsWith("#!") ? `//${source.text.slice(2)}` : source.text;
  const { root: wrapped, offsets } = parseChecked(listener, `${before}\n${inner}\n${after}`, shift, mode);
  const body = wrappedFunction(wrapped.body)?.body;
  if (body?.type !== "BlockStatement" || body.start !== before.length - 1 || body.end !== shift + inner.length + 2) {
    throw new SourceError("Unexpected token '}'", source, inner.indexOf("}"));
  }
  const root: Ast.Program = { type: "Program", sourceType: "script", body: body.body, start: shift, end: body.end };
  return treeOf(root, false, offsets);
}

function attempt(read: () => Tree<Ast.Program>): Tree<Ast.Program> | SourceError {
  try {
    return read();
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

function parseRun(listener: Listener): Tree<Ast.Program> {
  const { source, tick } = listener;
  const asBody = attempt(() => parseAsBody(listener, ["(async function(){", "})"], Mode.Script));
  if (!(asBody instanceof SourceError)) return asBody;
  // Only the whole text tells whether it is strict.
  const asModule = attempt(() => parsePlain(deaf(listener), Mode.Module));
  if (!(asModule instanceof SourceError)) return asModule;
  const usesModules = /\b(?:import|export)\b/.test(source.text);
  if (usesModules && source.text.startsWith("return", asModule.offset)) {
    return treeOf(parseTypeScript(source, "run", "js", tick), true);
  }
  // The reading that got further is the one that was meant. The wrapper's own brace can hide a stray one.
  const isStrayBrace = source.text.startsWith("}", asModule.offset);
  throw isStrayBrace || asModule.offset > asBody.offset ? asModule : asBody;
}

function checkLength(source: Source): void {
  if (source.text.length <= MAX_SOURCE_LENGTH) return;
  throw new SourceError(`The source is too long (at most ${MAX_SOURCE_LENGTH} characters)`, source, 0);
}

export function parseProgram(listener: Listener, goal: Goal, language: Language): Tree<Ast.Program> {
  const { source, tick } = listener;
  checkLength(source);
  if (language === "js") return parseJavaScript(listener, goal);
  // Much of what is run as TypeScript has no types, and can do without the slower parser.
  const plain = readsAsJavaScript(source.text) ? attempt(() => parseJavaScript(deaf(listener), goal)) : null;
  if (plain === null || plain instanceof SourceError)
    return treeOf(parseTypeScript(source, goal, language, tick), true);
  adoptJavaScript(plain.root, goal, tick);
  return plain;
}

function parseJavaScript(listener: Listener, goal: Goal): Tree<Ast.Program> {
  if (goal === "run") return parseRun(listener);
  return parsePlain(listener, goal === "module" ? Mode.Module : Mode.Script);
}

function wrapperFor({ inMethod, inDerivedConstructor, privateNames }: Surroundings): Wrapper {
  if (!inDerivedConstructor && privateNames.length === 0) return inMethod ? METHOD_WRAPPER : ["(function(){", "})"];
  const fields = privateNames.map((name) => `${name};`).join("");
  return [`(class extends B{${fields}${inDerivedConstructor ? "constructor" : "m"}(){`, "}})"];
}

export function parseDirectEval(listener: Listener, surroundings: Surroundings): Tree<Ast.Program> {
  const { source } = listener;
  checkLength(source);
  const mode = surroundings.isStrict ? Mode.Strict : Mode.Script;
  const plain = attempt(() => parsePlain(listener, mode));
  if (!(plain instanceof SourceError)) return plain;
  const mayNeedWrapper = surroundings.inFunction || surroundings.privateNames.length > 0;
  if (!mayNeedWrapper || !/super|target|#/.test(source.text)) throw plain;
  return parseAsBody(listener, wrapperFor(surroundings), mode);
}

/** A program whose value is the function. `bodyStart` is where its brace must be, or one part has leaked into the other. */
export function parseDynamicFunction(listener: Listener, bodyStart: number): Tree<Ast.Program> {
  const { source } = listener;
  checkLength(source);
  const { root } = parsePlain(deaf(listener), Mode.Script);
  const [declaration] = root.body;
  if (root.body.length !== 1 || declaration.type !== "FunctionDeclaration" || declaration.body.start !== bodyStart) {
    throw new SourceError("The parameters and the body of a function must each be complete", source, bodyStart);
  }
  const expression: Ast.FunctionExpression = { ...declaration, type: "FunctionExpression", id: null };
  return treeOf({ ...root, body: [{ type: "ExpressionStatement", expression, start: 0, end: root.end }] }, false);
}
