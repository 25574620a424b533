import type { Graph, Node } from "../ir/graph.ts";
import { Type } from "../ir/types.ts";

/** The least types that agree with every op's rule, through loops too. Each type can grow only a few times. */
export function inferTypes(graph: Graph): void {
  const derived: Node[] = [];
  for (const block of graph.blocks) {
    for (const phi of block.phis) derived.push(phi);
    for (const node of block.nodes) if (node.op.typeOf !== null) derived.push(node);
  }
  for (const node of derived) node.type = Type.None;
  const pending = derived.reverse();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const type = node.type | (node.op.typeOf as (node: Node) => Type)(node);
    if (type === node.type) continue;
    node.type = type;
    for (const user of node.uses) if (user.block !== null && user.op.typeOf !== null) pending.push(user);
  }
}
