import type { Graph, Node } from "../ir/graph.ts";
import { Heap, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { FIRST_SPILL_SLOT } from "../runtime/layouts.ts";
import type { Shape } from "../runtime/shape.ts";
import { missesObject } from "./aliasing.ts";

/** Bounds the work at each node, which keeps the pass linear. */
const MAX_UNSEEN = 8;

/**
 * Removes a store that another in its block overwrites before anything can see it. Of a run of added properties, only
 * the last sets the shape. Linear in values.
 */
export function removeDeadStores(graph: Graph): boolean {
  let isChanged = false;
  let unseen: Node[] = [];
  for (const block of graph.blocks) {
    let isBlockChanged = false;
    const { nodes } = block;
    for (let position = 0; position < nodes.length; position++) {
      const node = nodes[position];
      const { op } = node;
      if (op.loadedBy !== null) {
        for (let index = unseen.length - 1; index >= 0; index--) {
          if (!overwrite(unseen[index], node)) continue;
          unseen.splice(index, 1);
          isBlockChanged = true;
        }
        if (unseen.length === MAX_UNSEEN) unseen.shift();
        unseen.push(node);
      } else if (unseen.length > 0) {
        // An exit, a census, a throw and the next block can see anything.
        const seesAll =
          op.exit !== null ||
          op.writes !== Heap.None ||
          op.traits & (Trait.Safepoint | Trait.Throws | Trait.Terminator);
        if (seesAll) unseen.length = 0;
        else if (op.reads !== Heap.None) unseen = unseen.filter((store) => !mayRead(node, store));
      }
    }
    if (isBlockChanged) block.compact();
    isChanged ||= isBlockChanged;
  }
  return isChanged;
}

function mayRead(load: Node, store: Node): boolean {
  if (!(load.op.reads & store.op.writes)) return false;
  if (load.op.alias === null || store.op.alias === null) return true;
  return load.op.alias(load) === store.op.alias(store) && !missesObject(store, load.inputs);
}

/** Takes from `earlier` what `later` writes again. False if that is nothing. */
function overwrite(earlier: Node, later: Node): boolean {
  const { op, inputs } = earlier;
  if (op !== later.op) return false;
  for (let index = 0; index < inputs.length - 1; index++)
    if (inputs[index].root !== later.inputs[index].root) return false;
  if (op !== OPS.AddSlot) {
    if (earlier.data === later.data) earlier.block = null;
    return earlier.block === null;
  }
  const { lastProperty } = earlier.data as Shape;
  if (lastProperty.slot >= FIRST_SPILL_SLOT) return false;
  earlier.become(OPS.StoreSlot, inputs, lastProperty);
  return true;
}
