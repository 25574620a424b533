import { FunctionKind, type SourceFile, sourceOffsetAt } from "../bytecode/function-code.ts";
import { requireHostStack } from "../process/host-stack.ts";
import type { Position } from "./call-points.ts";
import { abbreviate } from "./describe.ts";

/** Both count from 1. */
export interface Location {
  readonly line: number;
  readonly column: number;
}

const PATTERN_STACK_BYTES = 8 << 10;
const LINE_STARTS = new WeakMap<SourceFile, readonly number[]>();

function lineStartsOf(source: SourceFile): readonly number[] {
  const known = LINE_STARTS.get(source);
  if (known !== undefined) return known;
  const starts = [source.text.startsWith("\ufeff") ? 1 : 0];
  const lineBreak = /\r\n|[\n\r\u2028\u2029]/g;
  // Bound, so that the stack is checked once, and not for each line: see scripts/guard-patterns.ts.
  const passLineBreak = lineBreak.test.bind(lineBreak, source.text);
  requireHostStack(PATTERN_STACK_BYTES);
  while (passLineBreak()) starts.push(lineBreak.lastIndex);
  LINE_STARTS.set(source, starts);
  return starts;
}

export function locate(source: SourceFile, offset: number): Location {
  const starts = lineStartsOf(source);
  let low = 1;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= offset) low = middle + 1;
    else high = middle;
  }
  return { line: low, column: Math.max(0, offset - starts[low - 1]) + 1 };
}

/** Without its line break. */
export function lineText(source: SourceFile, line: number): string | undefined {
  const starts = lineStartsOf(source);
  if (line < 1 || line > starts.length) return undefined;
  return source.text
    .slice(starts[line - 1], line < starts.length ? starts[line] : undefined)
    .replace(/[\r\n\u2028\u2029]+$/, "");
}

/** "file:line:column". */
export function formatPosition({ code, pc }: Position): string {
  const { source } = code.template;
  const { line, column } = locate(source, sourceOffsetAt(code, pc));
  return `${source.filename}:${line}:${column}`;
}

/** One frame a line, as V8 writes them. */
export function formatStack(positions: readonly Position[]): string {
  const lines = positions.map((position) => {
    const { name, kind } = position.code.template;
    const place = formatPosition(position);
    if (name === "" || kind === FunctionKind.TopLevel) return `    at ${place}`;
    const isClass = kind === FunctionKind.BaseConstructor || kind === FunctionKind.DerivedConstructor;
    return `    at ${isClass ? "new " : ""}${abbreviate(name)} (${place})`;
  });
  return lines.join("\n");
}
