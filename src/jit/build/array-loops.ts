// The array methods that take a callback, as bytecode. Inlining that lets the callback be inlined in turn, and gives an
// exit a frame in which to go on. Each loop takes the same steps as its built-in, for the same fuel.
import { CALLBACK_COST } from "../../builtins/array/shared-methods.ts";
import { compileScript } from "../../bytecode/compile.ts";
import { FunctionKind, type FunctionTemplate } from "../../bytecode/function-code.ts";
import { Template } from "../../bytecode/generator/template.ts";
import { instructionLength } from "../../bytecode/instructions.ts";
import { Flow, OPCODES, Op } from "../../bytecode/opcodes.ts";
import { createClosure, GLOBAL_SCOPE } from "../../runtime/closures.ts";
import { Executable, Hint } from "../../runtime/executable.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { Seen } from "../../runtime/site.ts";
import { countCall } from "../../runtime/site-caches.ts";
import type { Closure } from "../../runtime/values.ts";

const EACH = "for (var index = 0; index < length; index++)";
const PRESENT = `${EACH} if (index in this)`;
const CALL = "callback(this[index], index, this)";

/** `result` is a new array, or the initial value of `reduce`. `define` is CreateDataPropertyOrThrow. */
const BODIES = {
  forEach: `${PRESENT} ${CALL};`,
  some: `${PRESENT} if (${CALL}) return true; return false;`,
  every: `${PRESENT} if (!${CALL}) return false; return true;`,
  findIndex: `${EACH} if (${CALL}) return index; return -1;`,
  find: `${EACH} { var item = this[index]; if (callback(item, index, this)) return item; }`,
  reduce: `${PRESENT} result = callback(result, this[index], index, this); return result;`,
  filter: `var count = 0;
    ${PRESENT} { var item = this[index]; if (callback(item, index, this)) define(result, count++, item); }
    return result;`,
  map: `var hasHoles = false;
    ${PRESENT} define(result, index, ${CALL}); else hasHoles = true;
    if (hasHoles) result.length = length;
    return result;`,
};

export type LoopName = keyof typeof BODIES;
export const LOOP_NAMES = Object.keys(BODIES) as LoopName[];

/** A guess at how many elements an array has, for deciding whether to inline the callback. */
const USUAL_LENGTH = 4;

/** Bytecode is immutable, so all sandboxes share these. */
const TEMPLATES = new Map<LoopName, FunctionTemplate>();

function forEachInstruction(words: Int32Array, visit: (op: Op, pc: number) => void): void {
  for (let pc = 0; pc < words.length; pc += instructionLength(words, pc)) visit(words[pc], pc);
}

/** A `Template` like any other, since a second host class would slow every site that reads one. */
function createTemplate(name: LoopName): FunctionTemplate {
  const text = `"use strict"; function ${name}(callback, length, result, define) { ${BODIES[name]} }`;
  const [written] = compileScript(text, { filename: `Array.prototype.${name}` }).template.compile(() => {}).children;
  const template = new Template((written as Template).summary, null, FunctionKind.BuiltIn);
  const { words } = template.compile(() => {});
  forEachInstruction(words, (op, pc) => {
    if (op === Op.LoopHeader) words[pc + 1] = CALLBACK_COST;
  });
  return template;
}

/** The interpreter runs the built-in, so the loop starts with the feedback that it would have gathered. */
export function createArrayLoop(realm: Realm, name: LoopName): Closure {
  const template = TEMPLATES.get(name) ?? createTemplate(name);
  TEMPLATES.set(name, template);
  const executable = new Executable(realm, template);
  const { words } = executable.prepare();
  forEachInstruction(words, (op, pc) => {
    if (OPCODES[op].flow === Flow.Branch) executable.hints[pc] = Hint.Taken | Hint.NotTaken;
    else if (op === Op.In) executable.hints[pc] = Hint.Number | Hint.Other;
    else if (op === Op.Call)
      for (let call = 0; call < USUAL_LENGTH; call++) countCall(executable.caches, words[pc + 2]);
  });
  return createClosure(executable, GLOBAL_SCOPE);
}

export function expectArrays({ data: { words, sites } }: Closure, shapes: readonly Shape[]): void {
  forEachInstruction(words, (op, pc) => {
    if (op !== Op.GetKeyed) return;
    const site = sites[words[pc + 4]];
    site.seen |= Seen.IndexKey | Seen.Mixed;
    for (const shape of shapes) site.recordShape(shape);
  });
}
