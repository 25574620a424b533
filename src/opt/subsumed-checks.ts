import type { Graph, Node } from "../ir/graph.ts";
import { Heap, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";

/** Bounds the search, which keeps the pass linear. */
const MAX_DISTANCE = 12;

/**
 * Drops a type check, such as the one for a hole, when the value's next use is a stricter check that resumes at the
 * same state. Linear in values.
 */
export function removeSubsumedChecks(graph: Graph): boolean {
  let isChanged = false;
  for (const block of graph.blocks) {
    const { nodes } = block;
    let isBlockChanged = false;
    for (let position = 0; position < nodes.length; position++) {
      const check = nodes[position];
      const stricter = check.op === OPS.CheckType ? stricterCheck(nodes, position) : null;
      if (stricter === null) continue;
      stricter.setInput(0, check.inputs[0]);
      check.replaceWith(stricter);
      isBlockChanged = true;
    }
    if (isBlockChanged) block.compact();
    isChanged ||= isBlockChanged;
  }
  return isChanged;
}

function stricterCheck(nodes: readonly Node[], position: number): Node | null {
  const check = nodes[position];
  const { root } = check;
  const [value] = check.inputs;
  // The tests of the other checks are written for guest values and holes.
  if (!isWithin(value.type, Type.Value | Type.Hole)) return null;
  for (let next = position + 1; next < nodes.length && next <= position + MAX_DISTANCE; next++) {
    const node = nodes[next];
    const { op, inputs } = node;
    if (node.state !== null && node.state !== check.state) return null;
    if (op.writes !== Heap.None || op.traits & (Trait.Safepoint | Trait.Throws)) return null;
    for (const input of inputs) {
      if (input.root !== root) continue;
      return (input === check || input === value) && isWithin(passedType(node), check.data as Type) ? node : null;
    }
  }
  return null;
}

/** What a guard lets through, whatever its input. */
function passedType({ op, data, type }: Node): Type {
  if (op === OPS.CheckType) return data as Type;
  return op === OPS.CheckShape || op === OPS.CheckExecutable ? type : ~Type.None;
}
