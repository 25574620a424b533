// Gives SSA values host variables, and reuses each once its value is dead. The host's frames, and the time that its
// compiler takes, grow with their number.

import type { Block, Graph, Node } from "../ir/graph.ts";
import { Heap, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { listOf, mapToList } from "../runtime/host-lists.ts";
import { canShareVariable, expectedHostClasses } from "./host-classes.ts";
import type { Schedule } from "./schedule.ts";

export interface Variables {
  /** By node. Parameters have the first ones, in order. */
  readonly indices: Int32Array;
  readonly count: number;
  /** By block: what is live on entry, its phis left out. */
  readonly liveIn: readonly Node[][];
  /** For each safepoint, the values that a census must see there. */
  readonly roots: ReadonlyMap<Node, Node[]>;
  /** For each call that must leave no garbage in its frame, the variables that may hold some. */
  readonly garbage: ReadonlyMap<Node, number[]>;
}

/** Linear in the total length of the live ranges. */
export function assignVariables(
  graph: Graph,
  schedule: Schedule,
  parameterCount: number,
  needsRoots: boolean,
  dropsGarbage: boolean,
): Variables {
  const liveIn = findLiveIn(graph, schedule);
  const indices = new Int32Array(graph.nodeCount).fill(-1);
  const roots = new Map<Node, Node[]>();
  /** By node: the position, in the current block, of its last use. */
  const lastUse = new Int32Array(graph.nodeCount);
  const holders: (Node | null)[] = new Array(parameterCount).fill(null);
  const hostClasses = expectedHostClasses(graph);
  /** By variable: those of all the values that it has held. */
  const heldClasses: number[] = new Array(parameterCount).fill(0);
  const inUse = new Map<Node, Set<number>>();
  const heapVariables = new Set<number>();
  const feeds = new Map<Node, Node>();
  for (const block of graph.blocks)
    for (const phi of block.phis) for (const input of phi.inputs) feeds.set(input.root, phi);

  const isFree = (index: number, position: number): boolean => {
    const holder = holders[index];
    return holder === null || lastUse[holder.id] <= position;
  };
  const suits = (index: number, node: Node, position: number): boolean =>
    index >= 0 && isFree(index, position) && canShareVariable(heldClasses[index], hostClasses[node.id]);
  /** It prefers the variable of a value that a phi joins it with, which saves a move. */
  const assign = (node: Node, position: number): void => {
    graph.watch(0);
    const phi = feeds.get(node);
    const freeIndexOf = ({ root }: Node): number => (suits(indices[root.id], node, position) ? indices[root.id] : -1);
    let index = phi === undefined ? -1 : freeIndexOf(phi);
    for (let edge = 0; phi !== undefined && index < 0 && edge < Math.min(phi.inputs.length, 4); edge++)
      index = freeIndexOf(phi.inputs[edge]);
    for (let edge = 0; node.op === OPS.Phi && index < 0 && edge < node.inputs.length; edge++)
      index = freeIndexOf(node.inputs[edge]);
    for (let candidate = 0; index < 0; candidate++) {
      if (candidate === holders.length) {
        holders.push(null);
        heldClasses.push(0);
      }
      if (suits(candidate, node, position)) index = candidate;
    }
    indices[node.id] = index;
    holders[index] = node;
    heldClasses[index] |= hostClasses[node.id];
    if (dropsGarbage && node.type & (Type.Rooted | Type.Raw)) heapVariables.add(index);
  };

  for (const block of graph.blocks) {
    graph.watch(0);
    holders.fill(null);
    markLastUses(block, schedule, liveIn, lastUse);
    for (const value of liveIn[block.index]) holders[indices[value.id]] = value;
    for (const node of block.nodes) {
      if (node.op !== OPS.Parameter) continue;
      indices[node.id] = node.data as number;
      holders[node.data as number] = node;
      heldClasses[node.data as number] = hostClasses[node.id];
    }
    for (const phi of block.phis) assign(phi, -1);
    block.nodes.forEach((node, position) => {
      if (needsRoots && node.op.traits & Trait.Safepoint) {
        // The host holds a call's arguments until it returns, even if the callee has done with them.
        const isTidyCall = dropsGarbage && node.op.writes === Heap.All;
        const after = isTidyCall || node.op.traits & Trait.NeedsRootedInputs ? position - 1 : position;
        if (isTidyCall) inUse.set(node, new Set([...holders.keys()].filter((index) => !isFree(index, after))));
        const held = holders.filter(
          (holder): holder is Node =>
            holder !== null && (holder.type & Type.Rooted) !== 0 && lastUse[holder.id] > after,
        );
        roots.set(node, held);
        graph.watch(held.length + (isTidyCall ? holders.length : 0));
      }
      // A guard is tested after its result is assigned, so that must not take the place of an input.
      if (node.op !== OPS.Parameter && schedule.defines(node))
        assign(node, node.op.exit === null ? position : position - 1);
    });
  }
  const garbage = new Map<Node, number[]>();
  for (const [call, used] of inUse)
    garbage.set(
      call,
      [...heapVariables].filter((index) => !used.has(index)),
    );
  return { indices, count: holders.length, liveIn, roots, garbage };
}

function forEachUse(node: Node, schedule: Schedule, visit: (value: Node) => void): void {
  if (!schedule.isStatement(node)) return;
  schedule.forEachOperand(node, visit);
  if (node.op.exit !== null) for (const leaf of schedule.leavesOf(node.state as Node)) visit(leaf);
}

function forEachPhiInput(block: Block, visit: (value: Node) => void): void {
  if (block.successors.length !== 1 || block.successors[0].phis.length === 0) return;
  const [successor] = block.successors;
  const edge = successor.predecessors.indexOf(block);
  for (const phi of successor.phis) if (!phi.inputs[edge].root.isConstant) visit(phi.inputs[edge].root);
}

function markLastUses(block: Block, schedule: Schedule, liveIn: readonly Node[][], lastUse: Int32Array): void {
  let position = 0;
  const mark = (value: Node): void => {
    lastUse[value.id] = position;
  };
  // Phis are assigned together, so even an unused one needs a variable to itself.
  for (const phi of block.phis) mark(phi);
  for (const node of block.nodes) {
    mark(node);
    forEachUse(node, schedule, mark);
    position++;
  }
  forEachPhiInput(block, mark);
  for (const successor of block.successors) for (const value of liveIn[successor.index]) mark(value);
}

/** Walks back from each value's uses to its definition. */
function findLiveIn(graph: Graph, schedule: Schedule): Node[][] {
  const usingBlocks = new Map<Node, Block[]>();
  for (const block of graph.blocks) {
    const note = (value: Node): void => {
      if (value.block === block) return;
      const blocks = usingBlocks.get(value);
      if (blocks === undefined) usingBlocks.set(value, [block]);
      else if (blocks[blocks.length - 1] !== block) blocks.push(block);
    };
    for (const node of block.nodes) forEachUse(node, schedule, note);
    forEachPhiInput(block, note);
  }
  const liveIn = mapToList(graph.blocks, () => listOf<Node>());
  const lastReached = new Int32Array(graph.blocks.length).fill(-1);
  for (const [value, pending] of usingBlocks) {
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      if (block === value.block || lastReached[block.index] === value.id) continue;
      if (block === graph.entry) throw new Error(`v${value.id} = ${value.op.name} does not dominate a use`);
      lastReached[block.index] = value.id;
      graph.watch(1);
      liveIn[block.index].push(value);
      for (const predecessor of block.predecessors) pending.push(predecessor);
    }
  }
  return liveIn;
}
