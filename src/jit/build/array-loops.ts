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
/** Left out for a typed array, which gives `undefined` for an element that it has lost. */
const IF_PRESENT = "if (index in this)";
const CALL = "callback(this[index], index, this)";
const FIND = "{ var item = this[index]; if (callback(item, index, this)) return item; }";
const FIND_INDEX = `if (${CALL}) return index; return -1;`;
const REDUCE = `if (index !== taken) ${IF_PRESENT} result = callback(result, this[index], index, this); return result;`;

const VISITS = {
  forEach: `${EACH} ${IF_PRESENT} ${CALL};`,
  some: `${EACH} ${IF_PRESENT} if (${CALL}) return true; return false;`,
  every: `${EACH} ${IF_PRESENT} if (!${CALL}) return false; return true;`,
  find: `${EACH} ${FIND}`,
  findIndex: `${EACH} ${FIND_INDEX}`,
  findLast: `${EACH_BACKWARD} ${FIND}`,
  findLastIndex: `${EACH_BACKWARD} ${FIND_INDEX}`,
};

/** `result` is a new array, and `define` is CreateDataPropertyOrThrow. */
const COPIES = {
  filter: `var count = 0;
    ${EACH} ${IF_PRESENT} { var item = this[index]; if (callback(item, index, this)) define(result, count++, item); }
    return result;`,
  map: `var hasHoles = false;
    ${EACH} ${IF_PRESENT} define(result, index, ${CALL}); else hasHoles = true;
    if (hasHoles) result.length = length;
    return result;`,
};

/** `create` is TypedArraySpeciesCreate. It may run guest code, after which only the twin's frame could take an exit. */
const TYPED_MAP = `var result = create(this, length); ${EACH} result[index] = ${CALL}; return result;`;

/** `result` is the initial value. `taken` is the index of the element that gave it, or -1. */
const REDUCTIONS = { reduce: `${EACH} ${REDUCE}`, reduceRight: `${EACH_BACKWARD} ${REDUCE}` };
const BODIES = { ...VISITS, ...COPIES, ...REDUCTIONS };

export type LoopName = keyof typeof BODIES;
export const LOOP_NAMES = Object.keys(BODIES) as LoopName[];
export const TYPED_LOOP_NAMES = LOOP_NAMES.filter((name) => name !== "filter");

export function isReduction(name: LoopName): boolean {
  return Object.hasOwn(REDUCTIONS, name);
}

export function createLoopTemplate(name: LoopName, isTyped: boolean): Template {
  const isTypedMap = isTyped && name === "map";
  const parameters = isTypedMap ? "create" : `result, ${isReduction(name) ? "taken" : "define"}`;
  const body = isTypedMap ? TYPED_MAP : BODIES[name].replace(IF_PRESENT, isTyped ? "" : IF_PRESENT);
  return createLoopTwin(`function ${name}(receiver, callback, length, ${parameters}) { ${body} }`, name, CALLBACK_COST);
}

export function expectArrays({ data: { words, sites } }: Closure, shapes: readonly Shape[]): void {
  forEachInstruction(words, (op, pc) => {
    if (op !== Op.GetKeyed && op !== Op.SetKeyed) return;
    const site = sites[words[pc + (op === Op.GetKeyed ? 4 : 3)]];
    site.seen |= Seen.IndexKey | Seen.Mixed;
    for (const shape of shapes) site.recordShape(shape);
  });
}
