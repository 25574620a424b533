import { listOf } from "../runtime/host-lists.ts";
import { type Block, type Graph, Loop } from "./graph.ts";
import { Heap } from "./op-info.ts";

/** Orders the reachable blocks, unlinks the rest, and finds dominators and loops. Near-linear in a reducible graph. */
export function analyzeFlow(graph: Graph): void {
  for (const block of graph.blocks) block.index = -1;
  const blocks = reversePostorder(graph.entry);
  for (const block of blocks) {
    for (let at = block.predecessors.length - 1; at >= 0; at--) {
      if (block.predecessors[at].index < 0) block.removePredecessor(block.predecessors[at]);
    }
    block.dominated = listOf();
    block.loop = null;
    block.dominator = immediateDominator(graph, block);
    block.dominator?.dominated.push(block);
  }
  graph.blocks = blocks;
  graph.loops = findLoops(graph);
}

function reversePostorder(entry: Block): Block[] {
  const order: Block[] = [];
  const path = [entry];
  const remaining = [entry.successors.length];
  entry.index = 0;
  while (path.length > 0) {
    const block = path[path.length - 1];
    const next = --remaining[remaining.length - 1];
    if (next < 0) {
      order.push(block);
      path.pop();
      remaining.pop();
    } else if (block.successors[next].index < 0) {
      block.successors[next].index = 0;
      path.push(block.successors[next]);
      remaining.push(block.successors[next].successors.length);
    }
  }
  order.reverse();
  for (let index = 0; index < order.length; index++) order[index].index = index;
  return order;
}

/** Back edges cannot change it, since the graph is reducible. */
function immediateDominator(graph: Graph, block: Block): Block | null {
  let dominator: Block | null = null;
  const { predecessors } = block;
  for (let edge = 0; edge < predecessors.length; edge++) {
    const predecessor = predecessors[edge];
    graph.watch(0);
    if (predecessor.index < block.index)
      dominator = dominator === null ? predecessor : commonDominator(dominator, predecessor);
  }
  return dominator;
}

export function commonDominator(first: Block, second: Block): Block {
  let left = first;
  let right = second;
  while (left !== right) {
    if (left.index > right.index) left = left.dominator as Block;
    else right = right.dominator as Block;
  }
  return left;
}

export function dominates(first: Block, second: Block): boolean {
  let block = second;
  while (block.index > first.index) block = block.dominator as Block;
  return block === first;
}

function findLoops({ blocks, watch }: Graph): Loop[] {
  const loops: Loop[] = [];
  for (let index = blocks.length - 1; index >= 0; index--) {
    const header = blocks[index];
    if (header.predecessors.length < 2) continue;
    const pending = header.predecessors.filter((predecessor) => predecessor.index >= index);
    if (pending.length === 0) continue;
    const loop = new Loop(header);
    header.loop = loop;
    loops.push(loop);
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      watch(0);
      let inner = block.loop;
      while (inner?.parent) inner = inner.parent;
      if (inner === loop) continue;
      if (inner === null) {
        block.loop = loop;
        for (const predecessor of block.predecessors) pending.push(predecessor);
      } else {
        inner.parent = loop;
        pending.push(inner.header.predecessors[0]);
      }
    }
  }
  for (const block of blocks) {
    for (let loop = block.loop; loop !== null; loop = loop.parent) {
      watch(1);
      loop.blocks.push(block);
    }
  }
  return loops.reverse();
}

/** Visits each block after its dominator and its forward predecessors, and leaves it after all that it dominates. */
export function walkDominatorTree(graph: Graph, enter: (block: Block) => void, leave: (block: Block) => void): void {
  const path = [graph.entry];
  const visited = [0];
  enter(graph.entry);
  while (path.length > 0) {
    const block = path[path.length - 1];
    const next = visited[visited.length - 1]++;
    if (next < block.dominated.length) {
      graph.watch(0);
      enter(block.dominated[next]);
      path.push(block.dominated[next]);
      visited.push(0);
    } else {
      leave(block);
      path.pop();
      visited.pop();
    }
  }
}

/** What a loop may write: the regions that it writes anywhere, and the aliases that it writes within the others. */
export interface LoopWrites {
  regions: Heap;
  aliasedRegions: Heap;
  readonly aliases: Set<unknown>;
}

export function loopWrites(loop: Loop): LoopWrites {
  const writes: LoopWrites = { regions: Heap.None, aliasedRegions: Heap.None, aliases: new Set() };
  for (const { nodes } of loop.blocks) {
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      const { op } = node;
      if (op.writes === Heap.All) return { ...writes, regions: Heap.All };
      if (op.writes === Heap.None) continue;
      if (op.alias === null) {
        writes.regions |= op.writes;
      } else {
        writes.aliasedRegions |= op.writes;
        writes.aliases.add(op.alias(node));
      }
    }
  }
  return writes;
}

/** `alias` is `undefined` for a read of whole regions. */
export function isClobbered(writes: LoopWrites, reads: Heap, alias: unknown): boolean {
  if (writes.regions & reads) return true;
  return (writes.aliasedRegions & reads) !== 0 && (alias === undefined || writes.aliases.has(alias));
}
