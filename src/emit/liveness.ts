import type { Block, Graph, Node } from "../ir/graph.ts";
import { listOf, mapToList } from "../runtime/host-lists.ts";
import type { Schedule } from "./schedule.ts";

/** Where each value that has a variable is still needed. Linear in the total length of the live ranges. */
export class Liveness {
  /** By block: what is live on entry, its phis left out. */
  readonly liveIn: readonly Node[][];
  /** By node: the position of its last use, in the block that was last marked. */
  readonly lastUse: Int32Array;
  private readonly graph: Graph;
  private readonly schedule: Schedule;

  constructor(graph: Graph, schedule: Schedule) {
    this.graph = graph;
    this.schedule = schedule;
    this.lastUse = new Int32Array(graph.nodeCount);
    this.liveIn = mapToList(graph.blocks, () => listOf<Node>());
    const usingBlocks = new Map<Node, Block[]>();
    for (const block of graph.blocks) this.noteOuterUses(block, usingBlocks);
    usingBlocks.forEach((blocks, value) => {
      this.walkBack(value, blocks);
    });
  }

  markLastUses(block: Block): void {
    const { phis, nodes, successors } = block;
    const { lastUse } = this;
    let position = 0;
    const mark = (value: Node): void => {
      lastUse[value.id] = position;
    };
    // Phis are assigned together, so even an unused one needs a variable to itself.
    phis.forEach(mark);
    for (; position < nodes.length; position++) {
      mark(nodes[position]);
      this.forEachUse(nodes[position], mark);
    }
    forEachPhiInput(block, mark);
    for (let edge = 0; edge < successors.length; edge++) this.liveIn[successors[edge].index].forEach(mark);
  }

  private noteOuterUses(block: Block, usingBlocks: Map<Node, Block[]>): void {
    const note = (value: Node): void => {
      if (value.block === block) return;
      const blocks = usingBlocks.get(value);
      if (blocks === undefined) usingBlocks.set(value, [block]);
      else if (blocks[blocks.length - 1] !== block) blocks.push(block);
    };
    const { nodes } = block;
    for (let index = 0; index < nodes.length; index++) this.forEachUse(nodes[index], note);
    forEachPhiInput(block, note);
  }

  /** From the blocks that use a value to its definition. */
  private walkBack(value: Node, pending: Block[]): void {
    const { graph, liveIn } = this;
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      const { index, predecessors } = block;
      if (block === value.block || liveIn[index].at(-1) === value) continue;
      if (block === graph.entry) throw new Error(`v${value.id} = ${value.op.name} does not dominate a use`);
      graph.watch(1);
      liveIn[index].push(value);
      for (let edge = 0; edge < predecessors.length; edge++) pending.push(predecessors[edge]);
    }
  }

  private forEachUse(node: Node, visit: (value: Node) => void): void {
    const { schedule } = this;
    if (!schedule.isStatement(node)) return;
    schedule.forEachOperand(node, visit);
    if (node.op.exit !== null) schedule.leavesOf(node.state as Node).forEach(visit);
  }
}

function forEachPhiInput(block: Block, visit: (value: Node) => void): void {
  if (block.successors.length !== 1 || block.successors[0].phis.length === 0) return;
  const { predecessors, phis } = block.successors[0];
  const edge = predecessors.indexOf(block);
  for (let index = 0; index < phis.length; index++) {
    const { root } = phis[index].inputs[edge];
    if (!root.isConstant) visit(root);
  }
}
