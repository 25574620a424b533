import type { SourceFile } from "../bytecode/function-code.ts";
import { lineText, locate } from "../runtime/source-lines.ts";
import type { SourcePlace } from "./errors.ts";

const LINES_ABOVE = 2;
const LINES_BELOW = 1;
/** Of a longer line, such as minified code, only the part around the column is shown. */
const MAX_WIDTH = 120;

function codeFrame(source: SourceFile, line: number, column: number): string {
  const start = column < MAX_WIDTH ? 0 : column - MAX_WIDTH / 2;
  const gutterWidth = String(line + LINES_BELOW).length;
  const rows: string[] = [];
  for (let number = Math.max(1, line - LINES_ABOVE); number <= line + LINES_BELOW; number++) {
    const text = lineText(source, number);
    if (text === undefined || (number > line && text === "")) break;
    const lead = start > 0 ? "…" : "";
    const shown = `${lead}${text.slice(start, start + MAX_WIDTH)}${text.length > start + MAX_WIDTH ? "…" : ""}`;
    rows.push(`${number === line ? ">" : " "} ${String(number).padStart(gutterWidth)} | ${shown}`.trimEnd());
    if (number !== line) continue;
    // Tabs stay, so that the caret lines up however wide they are drawn.
    const indent = (lead + text.slice(start, column - 1)).replace(/[^\t]/g, " ");
    rows.push(`  ${" ".repeat(gutterWidth)} | ${indent}^`);
  }
  return rows.join("\n");
}

export function placeOf(source: SourceFile, offset: number): SourcePlace {
  const { line, column } = locate(source, offset);
  return { filename: source.filename, line, column, codeFrame: codeFrame(source, line, column) };
}
