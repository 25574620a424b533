// The host keeps one record of feedback for all reads of one name from one variable, as in each `v0.shape`. So values
// that are of different host classes must not share a variable, or each access is compiled for all of them.
import type { Graph, Node } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";
import { CAPACITIES, type Capacity } from "../runtime/layouts.ts";
import { ElementsKind, type Shape } from "../runtime/shape.ts";

/** A set of host classes: a bit for each layout of cell, then one for each kind of list. */
const enum Classes {
  None = 0,
  Special = 1,
  Cells = 15,
  FirstList = 16,
}

function cellClassOf({ capacity }: Shape): Classes {
  return 1 << CAPACITIES.indexOf(capacity as Capacity);
}

function listClassOf(kind: ElementsKind): Classes {
  return Classes.FirstList << (kind === ElementsKind.Frozen ? ElementsKind.Tagged : kind);
}

/** Cells and lists are read by different names, so one variable can serve a set of each. */
export function canShareVariable(one: Classes, other: Classes): boolean {
  return agree(one & Classes.Cells, other & Classes.Cells) && agree(one & ~Classes.Cells, other & ~Classes.Cells);
}

function agree(one: Classes, other: Classes): boolean {
  return one === other || one === Classes.None || other === Classes.None;
}

/** By node: the classes that its accesses expect. It is only a hint, so a guess costs nothing but speed. */
export function expectedHostClasses(graph: Graph): Int32Array {
  const classes = new Int32Array(graph.nodeCount);
  /** By object: the classes of its list. */
  const lists = new Int32Array(graph.nodeCount);
  const unchecked: Node[] = [];
  const expect = ({ root: { id } }: Node, shape: Shape): void => {
    classes[id] |= cellClassOf(shape);
    lists[id] |= listClassOf(shape.elementsKind);
  };
  const visit = (node: Node): void => {
    const { op, inputs, data } = node;
    if (op === OPS.CheckShape || op === OPS.HasShape) for (const shape of data as Shape[]) expect(inputs[0], shape);
    else if (op === OPS.CheckFamily || op === OPS.InFamily) expect(inputs[0], data as Shape);
    else if (op === OPS.NewObject || op === OPS.NewArray) expect(node, data as Shape);
    else if (op === OPS.LoadList || op === OPS.LoadView) classes[node.id] = lists[inputs[0].root.id];
    else if (op === OPS.CheckType && isWithin(node.type, Type.Callable)) classes[node.root.id] |= Classes.Special;
    else if (readsCell(node)) unchecked.push(inputs[0].root);
  };
  for (const { nodes } of graph.blocks) {
    graph.watch(0);
    nodes.forEach(visit);
  }
  for (const value of unchecked) {
    if (classes[value.id] !== Classes.None) continue;
    if (value.op === OPS.Phi) for (const { root } of value.inputs) classes[value.id] |= classes[root.id];
    classes[value.id] ||= Classes.Cells;
  }
  return classes;
}

function readsCell({ op, inputs, data }: Node): boolean {
  if (op === OPS.LoadSlot || op === OPS.StoreSlot || op === OPS.StrictlyEqual) return true;
  if (op !== OPS.IsType && op !== OPS.CheckType) return false;
  const cells = inputs[0].type & Type.Cell;
  return (cells & (data as Type)) !== 0 && !isWithin(cells, data as Type);
}
