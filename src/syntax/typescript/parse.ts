import type * as Babel from "@babel/parser";
import { rethrowOverflow } from "../../process/host-stack.ts";
import type { Program } from "../ast.ts";
import type { Goal, Language, Source, Tick } from "../source.ts";
import { SourceError } from "../syntax-error.ts";
import { Eraser } from "./erase.ts";
import { dropTypeExports, isModuleItem, prepareImportElision } from "./module-items.ts";
import { lowerNamespaces } from "./namespaces.ts";
import { children, type Node } from "./nodes.ts";

const UNITS_PER_POSITION = 16;
/** `a < b > (c)` is two comparisons in JavaScript and a generic call in TypeScript. These may follow type arguments. */
const MAY_END_TYPE_ARGUMENTS = /(?<!=)>[^\S\n\r\u2028\u2029]*[(`/\n\r\u2028\u2029]/;
/** In `a ? (b) : c => d : e` and `case (b): c => d`, TypeScript may take `c` for a return type. */
const MAY_BE_RETURN_TYPE = /\)\s*:\s*(?:[\w$]+|\([^()]*\))\s*=>/;
const STARTS_WITH_IMPORT = /^\s*import(?:\s+[\w$]|\s*[{*"'])/;

interface BabelError extends SyntaxError {
  readonly pos: number;
  readonly missingPlugin?: readonly string[];
}

/** True if the text, should it be valid JavaScript, cannot mean something else as TypeScript. */
export function readsAsJavaScript(text: string): boolean {
  const firstAngle = text.indexOf("<");
  return !(firstAngle >= 0 && MAY_END_TYPE_ARGUMENTS.test(text.slice(firstAngle))) && !MAY_BE_RETURN_TYPE.test(text);
}

/** What is left to do for TypeScript that the JavaScript parser has read. */
export function adoptJavaScript(program: Program, goal: Goal, tick: Tick): void {
  if (goal === "module") prepareImportElision(program as unknown as Node, goal, tick)();
}

function describe({ message, missingPlugin = [] }: BabelError): string {
  if (missingPlugin.some((name) => name.startsWith("decorator"))) return "Decorators are not supported";
  if (missingPlugin.length > 0) return `The proposed syntax ${missingPlugin[0]} is not supported`;
  return message.replace(/\.? \(\d+:\d+\)$/, "");
}

function read(source: Source, options: Babel.ParserOptions, tick: Tick): Node | SourceError {
  // The bundler turns this into initialization on first use.
  const { parse }: typeof Babel = require("@babel/parser");
  // Babel has no hook for tokens, and can backtrack exponentially. It does add `startIndex` to each position it reads.
  const startIndex = {
    valueOf(): number {
      tick(UNITS_PER_POSITION);
      return 0;
    },
  } as number;
  try {
    return parse(source.text, { ...options, attachComment: false, startIndex }).program as unknown as Node;
  } catch (error) {
    rethrowOverflow(error);
    if (!(error instanceof SyntaxError)) throw error;
    const { pos } = error as BabelError;
    return new SourceError(
      pos >= source.text.length ? "Unexpected end of input" : describe(error as BabelError),
      source,
      pos,
    );
  }
}

function readProgram(source: Source, goal: Goal, language: Language, tick: Tick): Node {
  const isRun = goal === "run";
  const isModule = goal === "module" || (isRun && STARTS_WITH_IMPORT.test(source.text));
  const options: Babel.ParserOptions = {
    sourceType: isModule ? "module" : "script",
    allowReturnOutsideFunction: isRun,
    allowAwaitOutsideFunction: isRun,
    // Without it a namespace in a script could export nothing. The eraser refuses what is out of place.
    allowImportExportEverywhere: language === "ts",
    plugins: [["estree", { classFeatures: true }], ...(language === "ts" ? ["typescript" as const] : [])],
  };
  const parsed = read(source, options, tick);
  const first = isModule || parsed instanceof SourceError ? parsed : refuseModuleItems(source, parsed);
  if (!(first instanceof SourceError)) return first;
  if (isModule || !isRun || !/\b(?:import|export)\b/.test(source.text)) throw first;
  const second = read(source, { ...options, sourceType: "module" }, tick);
  if (!(second instanceof SourceError)) return second;
  throw first === parsed && first.offset >= second.offset ? first : second;
}

function refuseModuleItems(source: Source, program: Node): Node | SourceError {
  const item = children(program, "body").find(isModuleItem);
  return item === undefined ? program : new SourceError("Only a module may import or export", source, item.start);
}

/**
 * Gives plain ESTree whose offsets are those of the source. Scopes are tied to the nodes of this tree by identity, so
 * a node that opens a scope must appear once. It also serves JavaScript whose goal is `run` and that has both a
 * top-level `return` and an `import` or `export`, which the JavaScript parser cannot read.
 */
export function parseTypeScript(source: Source, goal: Goal, language: Language, tick: Tick): Program {
  const program = readProgram(source, goal, language, tick);
  if (language === "ts") {
    const elideImports = prepareImportElision(program, goal, tick);
    const eraser = new Eraser(source, tick);
    eraser.erase(program);
    if (eraser.hasNamespaces) lowerNamespaces(program, tick);
    dropTypeExports(program, eraser.erasedNames);
    elideImports();
  }
  return program as unknown as Program;
}
