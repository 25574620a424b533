// The compiler's events, in words.

import { FunctionKind } from "../bytecode/function-code.ts";
import type { ExitReason } from "../ir/op-info.ts";
import type { CompilerEvent } from "../jit/events.ts";
import { Position } from "../runtime/call-points.ts";
import { abbreviate } from "../runtime/describe.ts";
import type { Executable } from "../runtime/executable.ts";
import { locate } from "../runtime/source-lines.ts";
import { formatPosition } from "../runtime/stack-trace.ts";
import type { WasmEvent } from "../wasm/js/events.ts";
import type { Happening } from "./report.ts";
import { wasmFunctionName } from "./wasm-names.ts";

const EXIT_REASONS: Readonly<Record<ExitReason, string>> = {
  unreached: "this code had never run",
  "wrong-type": "a value had another type",
  "wrong-shape": "an object had another shape",
  "wrong-value": "a value was not the expected one",
  "wrong-target": "another function was called",
  "not-int32": "a number was not an int32",
  overflow: "int32 arithmetic overflowed",
  "minus-zero": "the result was -0",
  "out-of-bounds": "an index was out of bounds",
  hole: "an element or a variable had no value yet",
  invalidated: "the code was discarded while it ran",
  forced: "the stress tier chose to",
};

const DISCARD_REASONS = { exits: "it deoptimized too often", watchpoint: "a fact that it relied on has changed" };

/** A function that is assigned to a property has no name, so it goes by the text on the left. */
export function nameOf({ template: { kind, name, source, start } }: Executable): string {
  if (kind === FunctionKind.TopLevel) return "(top level)";
  if (name !== "") return abbreviate(name);
  return /([\w$.]+)\s*=\s*$/.exec(source.text.slice(Math.max(0, start - 80), start))?.[1] ?? "(anonymous)";
}

export function locationOf({ template }: Executable): string {
  const { line, column } = locate(template.source, template.start);
  return `${template.source.filename}:${line}:${column}`;
}

function subject(executable: Executable, pc: number | null = null): Pick<Happening, "name" | "location"> {
  const location = pc === null ? locationOf(executable) : formatPosition(new Position(executable.prepare(), pc));
  return { name: nameOf(executable), location };
}

/** `null` for a pass. */
export function describeEvent(event: CompilerEvent): Happening | null {
  switch (event.kind) {
    case "pass":
      return null;
    case "compiled": {
      const cause = event.entryPc === null ? "its calls were hot" : "a loop or resumption was hot";
      const reason = `${cause}; took ${event.ms.toFixed(1)} ms`;
      return { kind: "compiled", id: event.id, ...subject(event.executable, event.entryPc), reason };
    }
    case "inlined": {
      const { name, location } = subject(event.origin.executable, event.origin.pc);
      return { kind: "inlined", id: event.id, name: nameOf(event.callee), location, reason: `called here by ${name}` };
    }
    case "exit": {
      const reason = `${event.reason}: ${EXIT_REASONS[event.reason]}`;
      return { kind: "deoptimized", id: event.id, ...subject(event.origin.executable, event.origin.pc), reason };
    }
    case "discarded":
      return { kind: "discarded", id: event.id, ...subject(event.executable), reason: DISCARD_REASONS[event.reason] };
    case "refused":
      return { kind: "refused", id: null, ...subject(event.executable), reason: event.reason };
  }
}

export function describeWasmEvent(event: WasmEvent): Happening | null {
  if (event.kind === "pass") return null;
  const { module, index, isPart } = event;
  const reason = isPart ? "a part of it was first reached" : "it was first called";
  return { kind: "compiled", id: index, name: wasmFunctionName(module, index), location: `function ${index}`, reason };
}

/** The guest chooses its names, so a control character in one is spelled out. */
export function traceLine({ kind, id, name, location, reason }: Happening): string {
  const line = `${kind.padEnd(11)} ${`#${id ?? "-"}`.padEnd(4)} ${name} at ${location}: ${reason}`;
  return line.replace(/[\p{Cc}\u2028\u2029]/gu, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}
