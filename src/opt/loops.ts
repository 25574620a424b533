import type { Loop, Node } from "../ir/graph.ts";

export function isInvariant(value: Node, loop: Loop): boolean {
  return value.block === null || !loop.contains(value.block);
}

/** The loop must have an entry state. A guard takes the origin of the loop, which stops hoisting if it keeps failing. */
export function addBeforeLoop({ header }: Loop, node: Node): Node {
  const [before] = header.predecessors;
  if (node.state !== null || node.op.exit !== null) {
    node.state = header.entryState;
    node.origin = before.terminator.origin;
  }
  return before.insertBeforeTerminator(node);
}
