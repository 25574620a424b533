import type { Graph } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";
import { takesHolders } from "../runtime/double-fields.ts";
import type { Property } from "../runtime/property.ts";

/**
 * Overwrites a field of doubles in place, with no allocation. An object that the graph has made is more likely being
 * initialized, and a holder costs more than one number. Linear in values.
 */
export function unboxDoubleFields(graph: Graph): boolean {
  let isChanged = false;
  graph.forEachNode((node) => {
    if (node.op !== OPS.StoreSlot) return;
    const [object, value] = node.inputs;
    if (!takesHolders(node.data as Property) || !isWithin(value.type, Type.Number)) return;
    if (object.root.op === OPS.NewObject) return;
    node.become(OPS.StoreDouble, node.inputs, node.data);
    isChanged = true;
  });
  return isChanged;
}
