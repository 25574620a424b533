import type { Graph, Node } from "../ir/graph.ts";
import { Type } from "../ir/types.ts";

/** The least types that agree with every op's rule, through loops too. Each type can grow only a few times. */
export function inferTypes(graph: Graph): void {
  const derived: Node[] = [];
  const reset = (node: Node): void => {
    if (node.op.typeOf === null) return;
    node.type = Type.None;
    derived.push(node);
  };
  for (const { phis, nodes } of graph.blocks) {
    phis.forEach(reset);
    nodes.forEach(reset);
  }
  const pending = derived.reverse();
  const revisit = (user: Node): void => {
    if (user.block !== null && user.op.typeOf !== null) pending.push(user);
  };
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const type = node.type | (node.op.typeOf as (node: Node) => Type)(node);
    if (type === node.type) continue;
    node.type = type;
    node.uses.forEach(revisit);
  }
}
