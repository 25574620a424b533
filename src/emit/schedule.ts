import { type Graph, type Node, stateLeaves } from "../ir/graph.ts";
import { Heap, mustRun, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";

/** The host's parser recurses on nested expressions. */
const MAX_EXPRESSION_DEPTH = 24;

/** Which values are written inside the expression that uses them, and so which variables each statement reads. */
export class Schedule {
  /** By node: how many inputs and frame states refer to it. */
  readonly useCounts: Int32Array;
  /** How many values the distinct frame states hold in all. */
  exitValueCount = 0;
  /** The most values that allocations gather at once. Each waits in a word of the host's frame. */
  gatheredCount = 0;
  private readonly nested: Uint8Array;
  private readonly leavesByState = new Map<Node, Node[]>();

  constructor(graph: Graph) {
    this.useCounts = new Int32Array(graph.nodeCount);
    this.nested = new Uint8Array(graph.nodeCount);
    const { useCounts } = this;
    for (const block of graph.blocks) {
      for (const phi of block.phis) for (const input of phi.inputs) useCounts[input.root.id] += 2;
      for (const node of block.nodes) {
        if (node.op !== OPS.Refine) for (const input of node.inputs) useCounts[input.root.id]++;
        if (node.op.exit !== null && !this.leavesByState.has(node.state as Node)) {
          for (const leaf of this.leavesOf(node.state as Node)) useCounts[leaf.id] += 2;
        }
      }
    }
    const writesBefore = new Int32Array(graph.nodeCount);
    for (const block of graph.blocks) {
      let writes = 0;
      for (const node of block.nodes) {
        writesBefore[node.id] = writes;
        if (node.op.writes !== Heap.None || node.op.traits & Trait.Safepoint) writes++;
      }
      for (let index = block.nodes.length - 1; index >= 0; index--) {
        const node = block.nodes[index];
        if (this.isStatement(node)) this.nestInputs(node, node, writesBefore, 0, 0);
      }
    }
  }

  isNested(node: Node): boolean {
    return this.nested[node.id] === 1;
  }

  isStatement(node: Node): boolean {
    return node.op !== OPS.Refine && !this.isNested(node);
  }

  /** Whether it assigns a variable. */
  defines(node: Node): boolean {
    const { op } = node;
    if (op.result === Type.None || op.traits & Trait.Refines || this.isNested(node)) return false;
    return this.useCounts[node.id] > 0 || op.exit !== null;
  }

  leavesOf(state: Node): Node[] {
    let leaves = this.leavesByState.get(state);
    if (leaves === undefined) {
      leaves = stateLeaves(state);
      this.leavesByState.set(state, leaves);
      this.exitValueCount += leaves.length;
    }
    return leaves;
  }

  /** The variables that a statement's expression reads. */
  forEachOperand(node: Node, visit: (value: Node) => void): void {
    for (const { root } of node.inputs) {
      if (this.isNested(root)) this.forEachOperand(root, visit);
      else if (!root.isConstant) visit(root);
    }
  }

  private nestInputs(user: Node, statement: Node, writesBefore: Int32Array, depth: number, waiting: number): void {
    const { traits } = user.op;
    const gathered = traits & Trait.Allocates ? waiting + user.inputs.length : waiting;
    if (gathered > this.gatheredCount) this.gatheredCount = gathered;
    if (traits & Trait.RepeatsInputs || depth > MAX_EXPRESSION_DEPTH) return;
    for (const { root: input } of user.inputs) {
      const { op } = input;
      if (this.useCounts[input.id] !== 1 || input.block !== statement.block || op.js === null || mustRun(op)) continue;
      if (op.traits & (Trait.Pinned | Trait.Safepoint)) continue;
      if (statement.op.traits & Trait.NeedsRootedInputs && input.type & Type.Rooted) continue;
      if (op.reads !== Heap.None && writesBefore[input.id] !== writesBefore[statement.id]) continue;
      this.nested[input.id] = 1;
      this.nestInputs(input, statement, writesBefore, depth + 1, gathered);
    }
  }
}
