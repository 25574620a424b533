// Between offsets and lines. A list of every line's start could take four times the memory that the text counts for.
import type { SourceFile } from "../bytecode/function-code.ts";
import { lengthOf, unitAt } from "../regexp/host-text.ts";

/** Both count from 1. */
export interface Location {
  readonly line: number;
  readonly column: number;
}

/** One mark stands at each multiple of this offset. */
const STRIDE = 32;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const PARAGRAPH_SEPARATOR = 0x2029;

/** By mark: the line that it is in, and where that starts. */
interface Marks {
  readonly lines: Int32Array;
  readonly starts: Int32Array;
}

const MARKS = new WeakMap<SourceFile, Marks>();

function endsLine(text: string, offset: number): boolean {
  const unit = unitAt(text, offset);
  if (unit === CARRIAGE_RETURN) return offset + 1 === lengthOf(text) || unitAt(text, offset + 1) !== LINE_FEED;
  return unit === LINE_FEED || (unit | 1) === PARAGRAPH_SEPARATOR;
}

function marksOf(source: SourceFile): Marks {
  const known = MARKS.get(source);
  if (known !== undefined) return known;
  const { text } = source;
  const length = lengthOf(text);
  const lines = new Int32Array(Math.floor(length / STRIDE) + 1);
  const starts = new Int32Array(lines.length);
  let line = 1;
  let start = text.startsWith("\ufeff") ? 1 : 0;
  for (let mark = 0, offset = 0; mark < lines.length; mark++) {
    for (; offset < mark * STRIDE; offset++) {
      if (!endsLine(text, offset)) continue;
      line++;
      start = offset + 1;
    }
    lines[mark] = line;
    starts[mark] = start;
  }
  const marks = { lines, starts };
  MARKS.set(source, marks);
  return marks;
}

export function locate(source: SourceFile, offset: number): Location {
  const { text } = source;
  const { lines, starts } = marksOf(source);
  const end = Math.max(0, Math.min(offset, lengthOf(text)));
  const mark = Math.floor(end / STRIDE);
  let line = lines[mark];
  let start = starts[mark];
  for (let at = mark * STRIDE; at < end; at++) {
    if (!endsLine(text, at)) continue;
    line++;
    start = at + 1;
  }
  return { line, column: Math.max(0, offset - start) + 1 };
}

function startOfLine(source: SourceFile, line: number): number | undefined {
  const { text } = source;
  const { lines, starts } = marksOf(source);
  if (line <= 1) return line === 1 ? starts[0] : undefined;
  let low = 0;
  for (let high = lines.length; low + 1 < high; ) {
    const middle = (low + high) >> 1;
    if (lines[middle] < line) low = middle;
    else high = middle;
  }
  for (let at = low * STRIDE, reached = lines[low]; at < lengthOf(text); at++)
    if (endsLine(text, at) && ++reached === line) return at + 1;
  return undefined;
}

/** Without its line break. */
export function lineText(source: SourceFile, line: number): string | undefined {
  const start = startOfLine(source, line);
  if (start === undefined) return undefined;
  const next = startOfLine(source, line + 1);
  if (next === undefined) return source.text.slice(start);
  return source.text.slice(start, source.text.endsWith("\r\n", next) ? next - 2 : next - 1);
}
