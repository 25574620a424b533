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
  graph.forEachNode((node) => {
    if (mustRun(node.op)) reach(node);
  });
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    node.inputs.forEach(reach);
    if (node.op.exit === null) node.state = null;
    else reach(node.state as Node);
  }
  const dropIfDead = (node: Node): void => {
    if (isLive[node.id] === 0) node.block = null;
  };
  for (const block of graph.blocks) {
    // What these states refer to may be gone.
    block.entryState = null;
    block.phis.forEach(dropIfDead);
    block.nodes.forEach(dropIfDead);
    block.compact();
  }
}
