// The twins of the array methods that take a callback.
import { CALLBACK_COST } from "../../builtins/array/shared-methods.ts";
import type { Template } from "../../bytecode/generator/template.ts";
import { Op } from "../../bytecode/opcodes.ts";
import type { Shape } from "../../runtime/shape.ts";
import { Seen } from "../../runtime/site.ts";
import type { Closure } from "../../runtime/values.ts";
import { createLoopTwin, forEachInstruction } from "./twins.ts";

const EACH = "for (var index = 0; index < length; index++)";
const EACH_BACKWARD = "for (var index = length - 1; index >= 0; index--)";
const PRESENT = `${EACH} if (index in this)`;
const CALL = "callback(this[index], index, this)";
const FIND = "{ var item = this[index]; if (callback(item, index, this)) return item; }";
const FIND_INDEX = `if (${CALL}) return index; return -1;`;
const REDUCE =
  "if (index !== taken && index in this) result = callback(result, this[index], index, this); return result;";

/** `result` is a new array, and `define` is CreateDataPropertyOrThrow. */
const VISITS = {
  forEach: `${PRESENT} ${CALL};`,
  some: `${PRESENT} if (${CALL}) return true; return false;`,
  every: `${PRESENT} if (!${CALL}) return false; return true;`,
  find: `${EACH} ${FIND}`,
  findIndex: `${EACH} ${FIND_INDEX}`,
  findLast: `${EACH_BACKWARD} ${FIND}`,
  findLastIndex: `${EACH_BACKWARD} ${FIND_INDEX}`,
  filter: `var count = 0;
    ${PRESENT} { var item = this[index]; if (callback(item, index, this)) define(result, count++, item); }
    return result;`,
  map: `var hasHoles = false;
    ${PRESENT} define(result, index, ${CALL}); else hasHoles = true;
    if (hasHoles) result.length = length;
    return result;`,
};

/** `result` is the initial value. `taken` is the index of the element that gave it, or -1. */
const REDUCTIONS = { reduce: `${EACH} ${REDUCE}`, reduceRight: `${EACH_BACKWARD} ${REDUCE}` };
const BODIES = { ...VISITS, ...REDUCTIONS };

export type LoopName = keyof typeof BODIES;
export const LOOP_NAMES = Object.keys(BODIES) as LoopName[];

export function isReduction(name: LoopName): boolean {
  return Object.hasOwn(REDUCTIONS, name);
}

export function createLoopTemplate(name: LoopName): Template {
  const parameters = `receiver, callback, length, result, ${isReduction(name) ? "taken" : "define"}`;
  const declaration = `function ${name}(${parameters}) { ${BODIES[name]} }`;
  return createLoopTwin(declaration, `Array.prototype.${name}`, CALLBACK_COST);
}

export function expectArrays({ data: { words, sites } }: Closure, shapes: readonly Shape[]): void {
  forEachInstruction(words, (op, pc) => {
    if (op !== Op.GetKeyed) return;
    const site = sites[words[pc + 4]];
    site.seen |= Seen.IndexKey | Seen.Mixed;
    for (const shape of shapes) site.recordShape(shape);
  });
}
