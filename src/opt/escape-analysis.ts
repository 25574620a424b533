import type { Block, Graph, Node } from "../ir/graph.ts";
import { Heap, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";
import { sampled } from "../process/samples.ts";
import type { Shape } from "../runtime/shape.ts";
import {
  builderOf,
  dropSpareStates,
  fieldOf,
  forward,
  isPlainAllocation,
  NO_FIELD,
  Snapshot,
  storedValue,
  virtualInputs,
} from "./allocations.ts";
import { inferTypes } from "./infer-types.ts";
import { simplifyPhis } from "./simplify-phis.ts";

/** Each allocation that is stored to takes a walk of the graph. */
const MAX_MUTABLE = 16;
/** An exit passes every field, and its text grows with them. */
const MAX_FIELDS = 24;
/** An allocation is tried again when one that held it is removed. */
const MAX_TRIES = 4;

/**
 * Removes each allocation that is only read, written, tested and named in frame states. Exits rebuild it. One that
 * another holds escapes until that one is removed, so those removed never form a cycle. Linear in values plus uses.
 */
export function removeAllocations(graph: Graph): boolean {
  const pending: Node[] = [];
  graph.forEachNode((node) => {
    if (isPlainAllocation(node.op)) pending.push(node);
  });
  if (pending.length === 0) return false;
  const tries = new Uint8Array(graph.nodeCount);
  let removed = 0;
  let mutable = 0;
  for (let allocation = pending.pop(); allocation !== undefined; allocation = pending.pop()) {
    if (allocation.block === null || allocation.inputs.length > MAX_FIELDS || tries[allocation.id] === MAX_TRIES)
      continue;
    tries[allocation.id]++;
    const users: Node[] = [];
    if (!collectUsers(allocation, allocation, users)) continue;
    const stores = users.filter(({ op }) => op.writes !== Heap.None);
    if (stores.length > 0 && ++mutable > MAX_MUTABLE) continue;
    if (removed++ === 0) dropSpareStates(graph);
    for (const { root } of [...allocation.inputs, ...stores.map(storedValue)])
      if (isPlainAllocation(root.op)) pending.push(root);
    remove(graph, allocation, users, stores);
  }
  if (removed === 0) return false;
  for (const block of graph.blocks) block.compact();
  inferTypes(graph);
  return true;
}

/** Adds the nodes in blocks that use `value`, which is the allocation or a refinement of it. False if it escapes. */
function collectUsers(allocation: Node, value: Node, users: Node[]): boolean {
  for (const user of new Set(value.uses)) {
    if (user.block === null || user.block.index < 0 || !user.inputs.includes(value)) continue;
    if (isAlias(allocation, user)) {
      if (!collectUsers(allocation, user, users)) return false;
    } else if (!isAccess(allocation, user) && answerOf(allocation, user) === undefined) {
      return false;
    }
    users.push(user);
  }
  return true;
}

/** A refinement, or a check that must pass. */
function isAlias(allocation: Node, { op, data }: Node): boolean {
  if (op === OPS.CheckType) return isWithin(allocation.type, data as Type);
  if (op === OPS.CheckShape) return (data as Shape[]).includes(allocation.data as Shape);
  return op === OPS.Refine || (op === OPS.CheckExecutable && executableOf(allocation) === data);
}

function executableOf({ op, inputs }: Node): unknown {
  return op === OPS.NewClosure && inputs[1].isConstant ? inputs[1].data : undefined;
}

function isAccess(allocation: Node, user: Node): boolean {
  if (fieldOf(allocation, user) === NO_FIELD || user.inputs[0].root !== allocation) return false;
  return user.op.writes === Heap.None || storedValue(user).root !== allocation;
}

/** What a test of an allocation that does not escape gives. `undefined` for any other op. */
function answerOf(allocation: Node, { op, data, inputs }: Node): boolean | number | undefined {
  if (op === OPS.ListLength) return allocation.op === OPS.NewList ? allocation.inputs.length : undefined;
  if (!isWithin(allocation.type, Type.AnyObject)) return undefined;
  if (op === OPS.HasShape) return (data as Shape[]).includes(allocation.data as Shape);
  if (op === OPS.IsType) return (allocation.type & (data as Type)) !== 0;
  if (op === OPS.Identical || op === OPS.StrictlyEqual) return inputs[0].root === inputs[1].root;
  if (op === OPS.HasExecutable && executableOf(allocation) !== undefined) return executableOf(allocation) === data;
  return op === OPS.Not ? false : undefined;
}

function remove(graph: Graph, allocation: Node, users: readonly Node[], stores: readonly Node[]): void {
  // A census saw the list through its array.
  if (allocation.op === OPS.NewArray) allocation.inputs[0].root.type |= Type.Internal;
  for (const user of users) {
    if (user.block === null) continue;
    if (isAlias(allocation, user)) user.replaceWith(allocation);
    else if (!isAccess(allocation, user)) user.replaceWith(graph.constant(answerOf(allocation, user)));
    else if (stores.length === 0) forward(user, allocation.inputs[fieldOf(allocation, user)]);
  }
  if (stores.length > 0) {
    trackFields(graph, allocation, stores);
    simplifyPhis(graph);
  } else {
    const build = builderOf(allocation);
    allocation.become(OPS.Virtual, virtualInputs(graph, allocation, allocation.inputs), build);
  }
  allocation.block = null;
}

/** Puts the fields in SSA form, through the blocks that the allocation dominates. */
function trackFields(graph: Graph, allocation: Node, stores: readonly Node[]): void {
  const start = allocation.block as Block;
  const stored = [...new Set(stores.map((store) => fieldOf(allocation, store)))];
  const holders = statesHolding(allocation);
  const atExit = new Array<Snapshot | null>(graph.blocks.length).fill(null);
  const phis: [phi: Node, field: number][] = [];
  const atEntry = (block: Block): Snapshot => {
    const first = atExit[block.predecessors[0].index] as Snapshot;
    if (!block.isLoopHeader && block.predecessors.every(({ index }) => atExit[index] === first)) return first;
    const fields = first.fields.slice();
    for (const field of stored) {
      fields[field] = graph.phi(block, [], Type.Value | Type.Hole | Type.Internal);
      phis.push([fields[field], field]);
    }
    return new Snapshot(graph, allocation, fields);
  };
  for (const block of graph.blocks) {
    if (block !== start && (block.dominator === null || atExit[block.dominator.index] === null)) continue;
    let snapshot = block === start ? sampled(new Snapshot(graph, allocation, allocation.inputs)) : atEntry(block);
    for (const node of block.nodes) {
      if (node.block === null) continue;
      if (node.state !== null && holders.has(node.state)) node.state = snapshot.rewrite(node.state);
      if (node.inputs.length === 0 || node.inputs[0] !== allocation) continue;
      const field = fieldOf(allocation, node);
      if (node.op.writes === Heap.None) {
        forward(node, snapshot.fields[field]);
      } else {
        snapshot = new Snapshot(graph, allocation, snapshot.fields.with(field, storedValue(node)));
        node.block = null;
      }
    }
    atExit[block.index] = snapshot;
  }
  for (const [phi, field] of phis)
    for (const { index } of (phi.block as Block).predecessors) phi.addInput((atExit[index] as Snapshot).fields[field]);
}

/** It may have a few more, since use lists may. */
function statesHolding(allocation: Node): Set<Node> {
  const holders = new Set([allocation]);
  for (const held of holders) for (const user of held.uses) if (user.op.traits & Trait.Floating) holders.add(user);
  return holders;
}
