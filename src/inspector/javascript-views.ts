// A JavaScript function's source, and its bytecode with feedback.
import { showInstruction } from "../bytecode/disassemble.ts";
import { sourceOffsetAt } from "../bytecode/function-code.ts";
import { instructionLength } from "../bytecode/instructions.ts";
import { OPCODES, type Op, Operand } from "../bytecode/opcodes.ts";
import { abbreviate, describeKey } from "../runtime/describe.ts";
import { type Executable, Hint } from "../runtime/executable.ts";
import type { Shape } from "../runtime/shape.ts";
import { Seen, type Site } from "../runtime/site.ts";
import { lineText, locate } from "../runtime/source-lines.ts";
import { isClosure, type JSFunction } from "../runtime/values.ts";
import { locationOf, nameOf } from "./happenings.ts";
import type { PlaceTable } from "./places.ts";
import type { FunctionView, Row } from "./report.ts";

const MAX_LINE_LENGTH = 500;
const MAX_KEYS = 6;

const HINT_WORDS: readonly (readonly [Hint, string])[] = [
  [Hint.Taken, "taken"],
  [Hint.NotTaken, "not taken"],
  [Hint.Oddball, "boolean or nullish"],
  [Hint.String, "string"],
  [Hint.Other, "other"],
  [Hint.Number, "number"],
  [Hint.NotInt32, "not int32"],
  [Hint.Entered, "entered"],
];

const SEEN_WORDS: readonly (readonly [Seen, string])[] = [
  [Seen.Generic, "generic"],
  [Seen.Number, "number"],
  [Seen.ShortString, "short string"],
  [Seen.LongString, "long string"],
  [Seen.IndexKey, "index"],
  [Seen.NamedKey, "named key"],
  [Seen.ManyNames, "many names"],
  [Seen.OutOfBounds, "out of bounds"],
  [Seen.ManyClosures, "many closures"],
  [Seen.Iterator, "iterator"],
  [Seen.OddballValue, "boolean or nullish value"],
  [Seen.Gap, "leaves holes"],
  [Seen.Mixed, "mixed elements"],
];

function wordsFor(bits: number, table: readonly (readonly [number, string])[]): string[] {
  return table.filter(([bit]) => bits & bit).map(([, word]) => word);
}

function describeShape(shape: Shape): string {
  const { name } = shape.objectClass;
  if (shape.dictionary !== null) return `${name} (dictionary)`;
  const keys = shape
    .properties()
    .slice(0, MAX_KEYS)
    .map(({ key }) => describeKey(key));
  if (shape.count > MAX_KEYS) keys.push("…");
  return name === "Object" ? `{${keys.join(", ")}}` : keys.length === 0 ? name : `${name} {${keys.join(", ")}}`;
}

function describeTarget(target: JSFunction): string {
  return `calls ${isClosure(target) ? nameOf(target.data) : abbreviate(target.data.definition.name) || "a built-in"}`;
}

function describeSite({ shapes, targets, seen }: Site): string[] {
  return [...(shapes ?? []).map(describeShape), ...(targets ?? []).map(describeTarget), ...wordsFor(seen, SEEN_WORDS)];
}

function feedbackAt({ words, sites, hints }: Executable, pc: number): string {
  const fromSites = OPCODES[words[pc] as Op].operands.flatMap((kind, index) =>
    kind === Operand.Site ? describeSite(sites[words[pc + 1 + index]]) : [],
  );
  return [...fromSites, ...wordsFor(hints[pc], HINT_WORDS)].join(", ");
}

export function placeOfInstruction(places: PlaceTable, executable: Executable, pc: number): number {
  const { source } = executable.template;
  const { line, column } = locate(source, sourceOffsetAt(executable.prepare(), pc));
  return places.indexOf(source, line, column);
}

function sourceRows(places: PlaceTable, { template: { source, start, end } }: Executable): Row[] {
  const rows: Row[] = [];
  const lastLine = locate(source, Math.max(start, end - 1)).line;
  for (let { line } = locate(source, start); line <= lastLine; line++) {
    const text = lineText(source, line) ?? "";
    const shown = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
    rows.push({ text: shown, label: String(line), places: [places.indexOf(source, line, 0)] });
  }
  return rows;
}

export function viewFunction(places: PlaceTable, executable: Executable): FunctionView {
  const code = executable.prepare();
  const bytecode: Row[] = [];
  for (let pc = 0; pc < code.words.length; pc += instructionLength(code.words, pc)) {
    bytecode.push({
      text: showInstruction(code, pc).slice(0, MAX_LINE_LENGTH),
      label: String(pc),
      note: feedbackAt(executable, pc),
      places: [placeOfInstruction(places, executable, pc)],
    });
  }
  return {
    title: `${nameOf(executable)}, ${locationOf(executable)}`,
    source: sourceRows(places, executable),
    bytecode,
  };
}
