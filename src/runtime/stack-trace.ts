import { FunctionKind, sourceOffsetAt } from "../bytecode/function-code.ts";
import type { Position } from "./call-points.ts";
import { abbreviate } from "./describe.ts";
import { locate } from "./source-lines.ts";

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
