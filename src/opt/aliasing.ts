import type { Node } from "../ir/graph.ts";
import { Heap } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";

function hasOwnIdentity(root: Node): boolean {
  return root.isConstant || root.op === OPS.NewObject;
}

/**
 * Whether `store` writes a slot of another object than the one that a read with these `inputs` looks at. Numeric code
 * keeps its scratch vectors in constants, which all have the same few field names.
 */
export function missesObject(store: Node, inputs: readonly Node[]): boolean {
  if (store.op.writes !== Heap.Slots) return false;
  const written = store.inputs[0].root;
  const read = inputs[0].root;
  return written !== read && hasOwnIdentity(written) && hasOwnIdentity(read);
}
