import { isClobbered, loopWrites, walkDominatorTree } from "../ir/flow.ts";
import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { Heap, isRepeatable, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin } from "../ir/types.ts";
import type { Shape } from "../runtime/shape.ts";
import { missesObject } from "./aliasing.ts";

/** What a read would give. Reads of one place are the same whichever check led to it, so inputs are compared by root. */
interface Available {
  readonly opName: string;
  readonly reads: Heap;
  /** `undefined` where the op does not split its region. Then `data` must match instead. */
  readonly alias: unknown;
  readonly data: unknown;
  readonly inputs: readonly Node[];
  readonly value: Node;
}

/** Bounds the work at each node, which keeps the pass linear. */
const MAX_AVAILABLE = 32;

/** Replaces each op by an equal one that dominates it, unless a write between them may differ. Forwards stores to loads. */
export function numberValues(graph: Graph): void {
  const pure = new Map<number, Node[]>();
  const added: Node[][][] = [];
  const atExit: Available[][] = new Array(graph.blocks.length).fill([]);

  const enter = (block: Block): void => {
    const buckets: Node[][] = [];
    let available = atEntry(block, atExit);
    const { nodes } = block;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      const { op } = node;
      if (op.writes !== Heap.None) {
        available = afterWrite(available, node);
      } else if (op.traits & Trait.Allocates) {
        available = afterAllocation(graph, available, node);
      } else if (isRepeatable(op) && op.reads === Heap.None) {
        const hash = hashOf(node);
        const bucket = pure.get(hash) ?? [];
        const equal = bucket.findLast(
          (other) => other.op === op && isSameData(other.data, node.data) && isSameInputs(other.inputs, node.inputs),
        );
        if (equal !== undefined) {
          node.replaceWith(equal);
        } else if (bucket.length < MAX_AVAILABLE) {
          if (bucket.length === 0) pure.set(hash, bucket);
          bucket.push(node);
          buckets.push(bucket);
        }
      } else if (isRepeatable(op) && op !== OPS.HasShape && op !== OPS.InFamily) {
        // Those two are never merged, since a branch learns an object's shape only from a test beside it.
        const known = findAvailable(available, node);
        if (known === undefined) remember(available, describeRead(node));
        else if (isWithin(known.type, node.type)) node.replaceWith(known);
        else node.become(OPS.Refine, [known], node.type);
      }
    }
    block.compact();
    atExit[block.index] = available;
    added.push(buckets);
  };
  const leave = (): void => {
    for (const bucket of added.pop() as Node[][]) bucket.pop();
  };
  walkDominatorTree(graph, enter, leave);
}

function atEntry(block: Block, atExit: readonly Available[][]): Available[] {
  const { predecessors } = block;
  if (predecessors.length === 0) return [];
  const first = atExit[predecessors[0].index];
  if (first.length === 0 || predecessors.length === 1) return first.slice();
  if (block.isLoopHeader) {
    const writes = loopWrites(block.loop as Loop);
    return first.filter(({ reads, alias }) => !isClobbered(writes, reads, alias));
  }
  return first.filter((entry) => predecessors.every((predecessor) => atExit[predecessor.index].includes(entry)));
}

function remember(available: Available[], entry: Available): void {
  if (available.length === MAX_AVAILABLE) available.shift();
  available.push(entry);
}

function describeRead(node: Node): Available {
  const { op, data, inputs } = node;
  return { opName: op.name, reads: op.reads, alias: op.alias?.(node), data, inputs, value: node };
}

function findAvailable(available: readonly Available[], node: Node): Node | undefined {
  const { op } = node;
  const alias = op.alias?.(node);
  for (let index = available.length - 1; index >= 0; index--) {
    const entry = available[index];
    if (entry.opName !== op.name || entry.alias !== alias) continue;
    if ((alias !== undefined || isSameData(entry.data, node.data)) && isSameInputs(entry.inputs, node.inputs))
      return entry.value;
  }
  return undefined;
}

function afterWrite(available: Available[], store: Node): Available[] {
  const { op, inputs } = store;
  if (op.writes === Heap.Order) return available;
  const written = op.alias?.(store);
  const kept = available.filter((entry) => {
    if (!(entry.reads & op.writes)) return true;
    if (written === undefined || entry.alias === undefined) return false;
    return entry.alias !== written || missesObject(store, entry.inputs);
  });
  if (op.loadedBy !== null) {
    const { reads } = OPS[op.loadedBy as keyof typeof OPS] ?? { reads: op.writes };
    remember(kept, {
      opName: op.loadedBy,
      reads,
      alias: written,
      data: store.data,
      inputs: inputs.slice(0, -1),
      value: inputs[inputs.length - 1],
    });
  }
  return kept;
}

/** An allocation stores its inputs. */
function afterAllocation(graph: Graph, available: Available[], node: Node): Available[] {
  const holds = (load: (typeof OPS)[keyof typeof OPS], alias: unknown, value: Node): void =>
    remember(available, { opName: load.name, reads: load.reads, alias, data: null, inputs: [node], value });
  if (node.op === OPS.NewObject) {
    const { items } = (node.data as Shape).list;
    for (const [position, value] of node.inputs.slice(0, 8).entries()) holds(OPS.LoadSlot, items[position].key, value);
  } else if (node.op === OPS.NewArray) {
    holds(OPS.LoadList, undefined, node.inputs[0]);
  } else if (node.op === OPS.NewList) {
    holds(OPS.ListLength, undefined, graph.constant(node.inputs.length));
  }
  return available;
}

function hashOf({ op, inputs }: Node): number {
  let hash = op.name.length;
  for (let index = 0; index < inputs.length; index++) hash = (Math.imul(hash, 31) + inputs[index].root.id) & 0xfffffff;
  return hash;
}

function isSameInputs(left: readonly Node[], right: readonly Node[]): boolean {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) if (left[index].root !== right[index].root) return false;
  return true;
}

function isSameData(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  return (
    Array.isArray(left) &&
    Array.isArray(right) &&
    left.length === right.length &&
    left.every((item, index) => item === right[index])
  );
}
