import { Block, type Graph, type Node } from "./graph.ts";
import { OPS } from "./ops.ts";

/** Makes a long block a chain of blocks of about `length` nodes. The caller analyzes the flow again. */
export function cutBlock(graph: Graph, first: Block, length: number, canStart: (node: Node) => boolean): void {
  const { nodes, successors } = first;
  // A call stays with the terminator that catches for it, and parameters stay in the entry.
  const from = nodes.findLastIndex(({ op }) => op === OPS.Parameter);
  let block = first;
  block.nodes = [];
  block.successors = [];
  for (const [index, node] of nodes.entries()) {
    if (block.nodes.length >= length && index > from && index < nodes.length - 2 && canStart(node)) {
      graph.watch(0);
      const next = new Block();
      block.append(graph.node(OPS.Goto, []));
      block.linkTo(next);
      block = next;
    }
    block.append(node);
  }
  block.successors = successors;
  for (const { predecessors } of successors) predecessors[predecessors.indexOf(first)] = block;
}
