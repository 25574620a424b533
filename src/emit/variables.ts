// Gives SSA values host variables, and reuses each once its value is dead. The host's frames, and the time that its
// compiler takes, grow with their number.

import type { Block, Graph, Node } from "../ir/graph.ts";
import { Heap, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { canShareVariable, expectedHostClasses } from "./host-classes.ts";
import { Liveness } from "./liveness.ts";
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
  const liveness = new Liveness(graph, schedule);
  const { liveIn, lastUse } = liveness;
  const indices = new Int32Array(graph.nodeCount).fill(-1);
  const roots = new Map<Node, Node[]>();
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

  const findRoots = (safepoint: Node, position: number): void => {
    // The host holds a call's arguments until it returns, even if the callee has done with them.
    const isTidyCall = dropsGarbage && safepoint.op.writes === Heap.All;
    const after = isTidyCall || safepoint.op.traits & Trait.NeedsRootedInputs ? position - 1 : position;
    if (isTidyCall) inUse.set(safepoint, new Set([...holders.keys()].filter((index) => !isFree(index, after))));
    const held = holders.filter(
      (holder): holder is Node => holder !== null && (holder.type & Type.Rooted) !== 0 && lastUse[holder.id] > after,
    );
    roots.set(safepoint, held);
    graph.watch(held.length + (isTidyCall ? holders.length : 0));
  };
  const assignParameter = (parameter: Node): void => {
    const index = parameter.data as number;
    indices[parameter.id] = index;
    holders[index] = parameter;
    heldClasses[index] = hostClasses[parameter.id];
  };
  const assignIn = (block: Block): void => {
    const { phis, nodes } = block;
    const entering = liveIn[block.index];
    graph.watch(0);
    holders.fill(null);
    liveness.markLastUses(block);
    for (let index = 0; index < entering.length; index++) holders[indices[entering[index].id]] = entering[index];
    if (block === graph.entry) nodes.filter(({ op }) => op === OPS.Parameter).forEach(assignParameter);
    for (let index = 0; index < phis.length; index++) assign(phis[index], -1);
    for (let position = 0; position < nodes.length; position++) {
      const node = nodes[position];
      const { op } = node;
      if (needsRoots && op.traits & Trait.Safepoint) findRoots(node, position);
      // A guard is tested after its result is assigned, so that must not take the place of an input.
      if (op !== OPS.Parameter && schedule.defines(node)) assign(node, op.exit === null ? position : position - 1);
    }
  };

  for (const block of graph.blocks) assignIn(block);
  const garbage = new Map<Node, number[]>();
  for (const [call, used] of inUse)
    garbage.set(
      call,
      [...heapVariables].filter((index) => !used.has(index)),
    );
  return { indices, count: holders.length, liveIn, roots, garbage };
}
