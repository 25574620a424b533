// The twins of the array methods that take a callback.
import { CALLBACK_COST } from "../../builtins/array/shared-methods.ts";
import { FunctionKind } from "../../bytecode/function-code.ts";
import { Template } from "../../bytecode/generator/template.ts";
import { Op } from "../../bytecode/opcodes.ts";
import type { Shape } from "../../runtime/shape.ts";
import { Seen } from "../../runtime/site.ts";
import type { Closure } from "../../runtime/values.ts";
import { forEachInstruction, summaryOf } from "./twins.ts";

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

export function createLoopTemplate(name: LoopName): Template {
  const declaration = `function ${name}(callback, length, result, define) { ${BODIES[name]} }`;
  const template = new Template(summaryOf(declaration, `Array.prototype.${name}`), null, FunctionKind.BuiltIn);
  const { words } = template.compile(() => {});
  forEachInstruction(words, (op, pc) => {
    if (op === Op.LoopHeader) words[pc + 1] = CALLBACK_COST;
  });
  return template;
}

export function expectArrays({ data: { words, sites } }: Closure, shapes: readonly Shape[]): void {
  forEachInstruction(words, (op, pc) => {
    if (op !== Op.GetKeyed) return;
    const site = sites[words[pc + 4]];
    site.seen |= Seen.IndexKey | Seen.Mixed;
    for (const shape of shapes) site.recordShape(shape);
  });
}
