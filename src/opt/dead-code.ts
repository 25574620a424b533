import type { Graph, Node } from "../ir/graph.ts";
import { mustRun } from "../ir/op-info.ts";

/** Keeps what writes, exits or ends a block, and whatever those need. Linear in values plus uses. */
export function removeDeadValues(graph: Graph): void {
  const isLive = new Uint8Array(graph.nodeCount);
  const pending: Node[] = [];
  const reach = (node: Node): void => {
    if (isLive[node.id] === 1) return;
    isLive[node.id] = 1;
    pending.push(node);
  };
  for (const block of graph.blocks) for (const node of block.nodes) if (mustRun(node.op)) reach(node);
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    for (const input of node.inputs) reach(input);
    if (node.op.exit === null) node.state = null;
    else reach(node.state as Node);
  }
  for (const block of graph.blocks) {
    // What these states refer to may be gone.
    block.entryState = null;
    for (const node of block.phis) if (isLive[node.id] === 0) node.block = null;
    for (const node of block.nodes) if (isLive[node.id] === 0) node.block = null;
    block.compact();
  }
}
