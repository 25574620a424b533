// A twin is bytecode that takes the same steps as a part of the engine that calls guest code, for the same fuel. Inlining
// it lets its callees be inlined in turn, and gives an exit a frame in which to go on.
import { compileScript } from "../../bytecode/compile.ts";
import { FunctionKind, type FunctionTemplate } from "../../bytecode/function-code.ts";
import { Template } from "../../bytecode/generator/template.ts";
import { instructionLength } from "../../bytecode/instructions.ts";
import { Flow, OPCODES, Op, Register } from "../../bytecode/opcodes.ts";
import { createClosure, GLOBAL_SCOPE } from "../../runtime/closures.ts";
import { Executable, Hint } from "../../runtime/executable.ts";
import type { Closure } from "../../runtime/values.ts";
import type { FunctionSummary } from "../../syntax/scopes.ts";
import type { Builder } from "./builder.ts";

/** A guess at how many items a loop has, for deciding whether to inline what it calls. */
const USUAL_LENGTH = 4;

/** Bytecode is immutable, so all sandboxes share these. */
const TEMPLATES = new Map<string, FunctionTemplate>();

export function forEachInstruction(words: Int32Array, visit: (op: Op, pc: number) => void): void {
  for (let pc = 0; pc < words.length; pc += instructionLength(words, pc)) visit(words[pc], pc);
}

export function summaryOf(declaration: string, filename: string): FunctionSummary {
  const [written] = compileScript(`"use strict"; ${declaration}`, { filename }).template.compile(() => {}).children;
  return (written as Template).summary;
}

/** Each turn of its loop costs `turnFuel`, and its first parameter is the receiver of all that it calls. */
export function createLoopTwin(declaration: string, filename: string, turnFuel: number): Template {
  const template = new Template(summaryOf(declaration, filename), null, FunctionKind.BuiltIn);
  const { words } = template.compile(() => {});
  forEachInstruction(words, (op, pc) => {
    if (op === Op.LoopHeader) words[pc + 1] = turnFuel;
    // Source could pass the receiver only through `call`, which a guest may replace.
    else if (op === Op.Call) words[pc + 4] = Register.FirstParameter;
  });
  return template;
}

/**
 * The twin for the builder's instruction. The interpreter runs the original, so a twin starts with the feedback that it
 * would have gathered. `create` gives a `Template`, since a second host class would slow every site that reads one.
 */
export function twinAt({ realm, record, pc }: Builder, name: string, create: () => Template): Closure {
  const key = `${pc} ${name}`;
  const known = record.twins.get(key);
  if (known !== undefined) return known;
  const template = TEMPLATES.get(name) ?? create();
  TEMPLATES.set(name, template);
  const executable = new Executable(realm, template);
  const { words } = executable.prepare();
  forEachInstruction(words, (op, at) => {
    if (OPCODES[op].flow === Flow.Branch) executable.hints[at] = Hint.Taken | Hint.NotTaken;
    else if (op === Op.In) executable.hints[at] = Hint.Number | Hint.Other;
    else if (op === Op.Call) executable.sites[words[at + 2]].calls = USUAL_LENGTH;
  });
  const twin = createClosure(executable, GLOBAL_SCOPE);
  record.twins.set(key, twin);
  return twin;
}
