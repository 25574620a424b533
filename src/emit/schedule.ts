import { type Block, type Graph, type Node, stateLeaves } from "../ir/graph.ts";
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
    const writesBefore = new Int32Array(graph.nodeCount);
    for (const block of graph.blocks) this.countIn(block, writesBefore);
    for (const { nodes } of graph.blocks) {
      for (let index = nodes.length - 1; index >= 0; index--) {
        const node = nodes[index];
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
    const { inputs } = node;
    for (let index = 0; index < inputs.length; index++) {
      const { root } = inputs[index];
      if (this.isNested(root)) this.forEachOperand(root, visit);
      else if (!root.isConstant) visit(root);
    }
  }

  private countIn({ phis, nodes }: Block, writesBefore: Int32Array): void {
    for (let index = 0; index < phis.length; index++) this.countUses(phis[index].inputs, 2);
    for (let index = 0, writes = 0; index < nodes.length; index++) {
      const { id, op, inputs, state } = nodes[index];
      if (op !== OPS.Refine) this.countUses(inputs, 1);
      if (op.exit !== null && !this.leavesByState.has(state as Node)) this.countUses(this.leavesOf(state as Node), 2);
      writesBefore[id] = writes;
      if (op.writes !== Heap.None || op.traits & Trait.Safepoint) writes++;
    }
  }

  /** A weight of 2 is for a use that nothing can be nested into. */
  private countUses(values: readonly Node[], weight: number): void {
    for (let index = 0; index < values.length; index++) this.useCounts[values[index].root.id] += weight;
  }

  private nestInputs(user: Node, statement: Node, writesBefore: Int32Array, depth: number, waiting: number): void {
    const { inputs } = user;
    const { traits } = user.op;
    const gathered = traits & Trait.Allocates ? waiting + inputs.length : waiting;
    if (gathered > this.gatheredCount) this.gatheredCount = gathered;
    if (traits & Trait.RepeatsInputs || depth > MAX_EXPRESSION_DEPTH) return;
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index].root;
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
