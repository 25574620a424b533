// Spreading an array whose values the graph knows, such as an inlined function's rest parameter.
import type { Node } from "../../ir/graph.ts";
import { Heap } from "../../ir/op-info.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { STEP_FUEL } from "../../runtime/iteration.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { Builder } from "./builder.ts";
import { assumePlainIteration } from "./iteration.ts";
import { newArray } from "./variables.ts";

const MAX_SEARCHED_NODES = 40;
const ARRAY_STATE = Heap.Lists | Heap.Lengths | Heap.Elements;

/** The values of a list or an array that this graph has just made, and that nothing can have changed. */
export function freshValues(builder: Builder, { root }: Node): Node[] | null {
  if (root.op === OPS.Virtual) return root.inputs;
  if (root.op !== OPS.NewArray || root.inputs[0].op !== OPS.NewList) return null;
  const { nodes } = builder.path.env.block;
  const values = root.inputs[0].inputs;
  for (let index = nodes.length - 1; index >= Math.max(0, nodes.length - MAX_SEARCHED_NODES); index--) {
    if (nodes[index] === root) return values.some(({ type }) => type === Type.Hole) ? null : values;
    if (nodes[index].op.writes & ARRAY_STATE) return null;
  }
  return null;
}

/** `RuntimeCall.AppendSpread`. Only its register holds the literal so far, so a longer one can take its place there. */
export function foldSpread(builder: Builder, register: number, iterable: Node): boolean {
  const literal = builder.register(register).root;
  const isFoldable = builder.speculates && literal.op === OPS.NewArray && literal.data === builder.realm.arrayShape;
  const known = isFoldable ? freshValues(builder, literal) : null;
  const added = known !== null && iterable.root.op === OPS.NewArray ? freshValues(builder, iterable) : null;
  if (known === null || added === null || !assumePlainIteration(builder, [iterable.root.data as Shape])) return false;
  if (builder.path.shapeOf(iterable) !== iterable.root.data) return false;
  builder.chargeFuel(STEP_FUEL * (added.length + 1));
  const list = builder.add(OPS.NewList, known.concat(added), false);
  builder.path.env.set(register, newArray(builder, list, false, literal.inputs[1].data));
  return true;
}
