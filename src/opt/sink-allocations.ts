import { commonDominator } from "../ir/flow.ts";
import type { Block, Graph, Node } from "../ir/graph.ts";
import { Heap, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import type { Shape } from "../runtime/shape.ts";
import { type Contents, dropSpareStates, fieldOf, forward, NO_FIELD, Snapshot, storedValue } from "./allocations.ts";

interface Use {
  readonly user: Node;
  /** For a phi, the predecessor. */
  readonly block: Block;
  readonly isInState: boolean;
}

/** Each exit among the stores copies the fields. */
const MAX_FIELDS = 64;

/**
 * Moves an allocation down to the last of the stores that initialize it, and gives it their values, so that it is made
 * whole. Loads before that are forwarded, and exits before that rebuild it. Linear in values plus uses.
 */
export function sinkAllocations(graph: Graph): boolean {
  const allocations = findStoredAllocations(graph);
  if (allocations.size === 0) return false;
  dropSpareStates(graph);
  collectUses(graph, allocations);
  /** By the store whose place it takes. */
  const moved = new Map<Node, Node>();
  for (const [allocation, uses] of allocations) {
    const last = lastFoldableStore(allocation, uses);
    if (last < 0) continue;
    for (let index = 0, snapshot = snapshotOf(graph, allocation); index <= last; index++) {
      const { user, isInState } = uses[index];
      if (isInState) user.state = snapshot.rewrite(user.state as Node);
      else if (fold(allocation, user)) snapshot = snapshotOf(graph, allocation);
    }
    moved.set(uses[last].user, allocation);
    allocation.block = null;
  }
  if (moved.size === 0) return false;
  for (const block of graph.blocks) {
    const { nodes } = block;
    block.nodes = [];
    for (const node of nodes) {
      // A moved allocation's old place comes first, while it is still in no block.
      const placed = node.block !== null ? node : moved.get(node);
      if (placed !== undefined) block.append(placed);
    }
  }
  return true;
}

function snapshotOf(graph: Graph, allocation: Node): Snapshot {
  return new Snapshot(graph, allocation, allocation.inputs);
}

function findStoredAllocations(graph: Graph): Map<Node, Use[]> {
  const allocations = new Map<Node, Use[]>();
  graph.forEachNode(({ op, inputs }) => {
    if (op.loadedBy === null || inputs.length < 2) return;
    const { root } = inputs[0];
    const isFresh = root.op === OPS.NewObject || root.op === OPS.NewScope || root.op === OPS.NewList;
    if (isFresh && root.inputs.length < MAX_FIELDS && !allocations.has(root)) allocations.set(root, []);
  });
  return allocations;
}

/** In the graph's order. A guard's state comes before its inputs. */
function collectUses(graph: Graph, allocations: ReadonlyMap<Node, Use[]>): void {
  const note = (root: Node, user: Node, block: Block, isInState: boolean): void => {
    if (!(root.op.traits & Trait.Allocates)) return;
    allocations.get(root)?.push({ user, block, isInState });
  };
  const visitedFor = new Int32Array(graph.nodeCount).fill(-1);
  const noteState = ({ inputs }: Node, guard: Node, block: Block): void => {
    for (let index = 0; index < inputs.length; index++) {
      const { root } = inputs[index];
      if (visitedFor[root.id] === guard.id) continue;
      visitedFor[root.id] = guard.id;
      if (root.op.traits & Trait.Floating) noteState(root, guard, block);
      else note(root, guard, block, true);
    }
  };
  const noteNode = (node: Node): void => {
    const { state, inputs } = node;
    const block = node.block as Block;
    if (state !== null) noteState(state, node, block);
    for (let index = 0; index < inputs.length; index++) note(inputs[index].root, node, block, false);
  };
  for (const block of graph.blocks) {
    block.nodes.forEach(noteNode);
    if (block.successors.length !== 1 || block.successors[0].phis.length === 0) continue;
    const edge = block.successors[0].predecessors.indexOf(block);
    for (const phi of block.successors[0].phis) note(phi.inputs[edge].root, phi, block, false);
  }
}

/** Every store up to this one runs once for each allocation, before all later uses. -1 if there is none. */
function lastFoldableStore(allocation: Node, uses: readonly Use[]): number {
  const dominatesRest = new Uint8Array(uses.length);
  let rest: Block | null = null;
  for (let index = uses.length - 1; index >= 0; index--) {
    const { block } = uses[index];
    rest = rest === null ? block : commonDominator(rest, block);
    if (rest === block) dominatesRest[index] = 1;
  }
  // Stands in for the allocation, whose shape and fields must not change yet.
  const model: Contents = { op: allocation.op, data: allocation.data, inputs: allocation.inputs.slice() };
  let last = -1;
  for (let index = 0; index < uses.length; index++) {
    const { user, block, isInState } = uses[index];
    if (isInState || (user.op === OPS.Refine && user.inputs[0].root === allocation)) continue;
    if (user.block === null || user.op === OPS.Phi || user.inputs[0].root !== allocation) break;
    if (user.op === OPS.AddSlot ? !canAdd(model, user.data as Shape) : fieldOf(model, user) === NO_FIELD) break;
    if (user.op.writes === Heap.None) continue;
    if (dominatesRest[index] === 0 || block.loop !== allocation.block?.loop) break;
    if (storedValue(user).root === allocation) break;
    if (user.op === OPS.AddSlot) {
      model.data = user.data;
      model.inputs.push(storedValue(user));
    }
    last = index;
  }
  return last;
}

function canAdd({ op, data, inputs }: Contents, next: Shape): boolean {
  return op === OPS.NewObject && next.parent === data && next.count === inputs.length + 1 && next.count <= MAX_FIELDS;
}

/** Whether the use changed the allocation. */
function fold(allocation: Node, user: Node): boolean {
  if (user.op === OPS.Refine) {
    user.replaceWith(allocation);
    return false;
  }
  if (user.op.writes === Heap.None) {
    forward(user, allocation.inputs[fieldOf(allocation, user)]);
    return false;
  }
  if (user.op === OPS.AddSlot) {
    allocation.data = user.data;
    allocation.addInput(storedValue(user));
  } else {
    allocation.setInput(fieldOf(allocation, user), storedValue(user));
  }
  user.block = null;
  return true;
}
