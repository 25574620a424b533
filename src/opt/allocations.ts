// What the passes on allocations know of each kind: where its fields are, and how an exit rebuilds it.
import type { Graph, Node } from "../ir/graph.ts";
import { type OpInfo, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";
import { emptyDoubleList } from "../runtime/array-storage.ts";
import { emptyList } from "../runtime/host-lists.ts";
import { allocatePlain, allocateSpecial, appendSlot, FIRST_SPILL_SLOT, slotFor } from "../runtime/layouts.ts";
import type { Property } from "../runtime/property.ts";
import type { Shape } from "../runtime/shape.ts";
import type { Value } from "../runtime/values.ts";

export const NO_FIELD = -1;

export type Contents = Pick<Node, "op" | "data" | "inputs">;

/** Whether its inputs are all that it holds. They are its fields. */
export function isPlainAllocation(op: OpInfo): boolean {
  return (
    (op.traits & Trait.Allocates) !== 0 &&
    (op === OPS.NewObject || op === OPS.NewScope || op === OPS.NewClosure || op === OPS.NewArray || op === OPS.NewList)
  );
}

/** The field of `allocation` that a load or a store reaches through its first input. */
export function fieldOf(allocation: Contents, { op, data, inputs }: Node): number {
  let field = NO_FIELD;
  if (allocation.op === OPS.NewObject) {
    if (op === OPS.LoadSlot || op === OPS.StoreSlot) field = positionOf(allocation.data as Shape, data as Property);
  } else if (allocation.op === OPS.NewScope) {
    if (op === OPS.LoadVariable || op === OPS.StoreVariable) field = data as number;
    else if (op === OPS.LoadParentScope) field = 1;
  } else if (allocation.op === OPS.NewList) {
    const isElement = (op === OPS.LoadElement || op === OPS.StoreElement) && data === allocation.data;
    const index = isElement ? inputs[1].root : null;
    if (index?.isConstant && index.type === Type.Int32) field = index.data as number;
  } else if (op === (allocation.op === OPS.NewArray ? OPS.LoadList : OPS.LoadClosureScope)) {
    field = 0;
  }
  return field >= 0 && field < allocation.inputs.length ? field : NO_FIELD;
}

/** An access on a path that cannot be taken may name a property that the shape lacks. */
function positionOf(shape: Shape, { key, slot }: Property): number {
  if (shape.find(key)?.slot !== slot) return NO_FIELD;
  return slot < FIRST_SPILL_SLOT ? slot : shape.capacity + slot - FIRST_SPILL_SLOT;
}

export function storedValue({ inputs }: Node): Node {
  return inputs[inputs.length - 1];
}

/** Gives the users of `load` the value that it would read, and keeps what they know of its type. */
export function forward(load: Node, value: Node): void {
  if (isWithin(value.type, load.type)) load.replaceWith(value);
  else load.become(OPS.Refine, [value], load.type);
}

function buildObject(values: unknown[]): unknown {
  const shape = values[0] as Shape;
  const object = allocatePlain(shape);
  for (let index = 1; index < values.length; index++)
    appendSlot(object, slotFor(index - 1, shape.capacity), values[index] as Value);
  return object;
}

function buildSpecial([shape, elements, data]: unknown[]): unknown {
  return allocateSpecial(shape as Shape, elements, data);
}

function buildList(values: unknown[]): unknown {
  const list = emptyList();
  for (const value of values) list.push(value as Value);
  return list;
}

function buildDoubleList(values: unknown[]): unknown {
  const list = emptyDoubleList();
  for (const value of values) list.push(value as number);
  return list;
}

/** The data of the `Virtual` that stands for it. */
export function builderOf({ op, data }: Node): (values: unknown[]) => unknown {
  if (op === OPS.NewObject) return buildObject;
  if (op === OPS.NewArray || op === OPS.NewClosure) return buildSpecial;
  return data === true ? buildDoubleList : buildList;
}

/** A shape is an input, so that the compiled code keeps it alive as one of its constants. */
export function virtualInputs(graph: Graph, { op, data }: Node, fields: readonly Node[]): Node[] {
  return op === OPS.NewScope || op === OPS.NewList ? fields.slice() : [graph.constant(data), ...fields];
}

/** Rewrites frame states to hold a `Virtual` for an allocation, with its fields as they are at one point. */
export class Snapshot {
  readonly fields: readonly Node[];
  private readonly graph: Graph;
  private readonly allocation: Node;
  /** One copy of each node, so that guards go on sharing their states, and an exit builds each object once. */
  private copies: Map<Node, Node> | null = null;

  constructor(graph: Graph, allocation: Node, fields: readonly Node[]) {
    this.graph = graph;
    this.allocation = allocation;
    this.fields = fields;
  }

  rewrite(node: Node): Node {
    const { graph, allocation } = this;
    const { root } = node;
    if (root !== allocation && (root.isConstant || !(root.op.traits & Trait.Floating))) return node;
    this.copies ??= new Map();
    let copy = this.copies.get(root);
    if (copy !== undefined) return copy;
    if (root === allocation) {
      copy = graph.node(OPS.Virtual, virtualInputs(graph, allocation, this.fields), builderOf(allocation));
    } else {
      const inputs = root.inputs.map((input) => this.rewrite(input));
      const isSame = inputs.every((input, index) => input.root === root.inputs[index].root);
      copy = isSame ? root : graph.node(root.op, inputs, root.data);
      copy.origin = root.origin;
    }
    this.copies.set(root, copy);
    return copy;
  }
}

/** Drops the states that are kept only for passes that add guards, since they would not follow an allocation. */
export function dropSpareStates(graph: Graph): void {
  for (const block of graph.blocks) block.entryState = null;
  graph.forEachNode((node) => {
    if (node.op.exit === null) node.state = null;
  });
}
