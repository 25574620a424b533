// Spreads in array literals and arguments. Where the graph knows the values, a call takes them by position, and may be inlined.
import {
  appendElements,
  appendQuickly,
  appendSpread,
  copyQuickly,
  QUICK_LENGTH,
  usualLength,
} from "../../interpreter/array-spreads.ts";
import type { Node } from "../../ir/graph.ts";
import { Heap } from "../../ir/op-info.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { STEP_FUEL } from "../../runtime/iteration.ts";
import { ElementsKind, type Shape } from "../../runtime/shape.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import type { Builder } from "./builder.ts";
import { newList } from "./calls.ts";
import { assumeBarePrototypes, loadPresent, readKindOf } from "./elements.ts";
import { assumePlainIteration } from "./iteration.ts";
import { checkShapes, pin } from "./shapes.ts";
import { newArray } from "./variables.ts";

const MAX_SEARCHED_NODES = 40;
const MAX_KNOWN_VALUES = 64;
const MAX_LOADED_VALUES = 6;
const ARRAY_STATE = Heap.Lists | Heap.Lengths | Heap.Elements;

/** The values of a list or an array that this graph has just made, and that nothing can have changed. */
export function freshValues(builder: Builder, { root }: Node): Node[] | null {
  if (root.op === OPS.Virtual) return root.inputs;
  if (root.op !== OPS.NewArray || root.inputs[0].op !== OPS.NewList) return null;
  const { nodes } = builder.path.env.block;
  const values = root.inputs[0].inputs;
  for (let index = nodes.length - 1; index >= Math.max(0, nodes.length - MAX_SEARCHED_NODES); index--) {
    if (nodes[index] === root) return values.some(({ type }) => type === Type.Hole) ? null : values;
    if (nodes[index].op.writes & ARRAY_STATE) return null;
  }
  return null;
}

/**
 * The values so far of the instruction's literal, if the graph knows them and there is room for `count` more. Only its
 * register holds it, so nothing else can have changed it, and a longer one can take its place there.
 */
function knownLiteral(builder: Builder, count: number): Node[] | null {
  const literal = builder.read(1).root;
  if (literal.op !== OPS.NewArray || literal.data !== builder.realm.arrayShape) return null;
  const { op, inputs } = literal.inputs[0];
  const isKnown = op === OPS.NewList && !builder.unit.grownLiterals.has(literal);
  return isKnown && inputs.length + count <= MAX_KNOWN_VALUES ? inputs : null;
}

/** The instruction's literal, which is about to be added to in place. */
function growingLiteral(builder: Builder): Node {
  builder.unit.grownLiterals.add(builder.read(1).root);
  return builder.read(1);
}

function replaceLiteral(builder: Builder, list: Node): void {
  const origin = builder.read(1).root.inputs[1].data;
  builder.path.env.set(builder.word(1), newArray(builder, list, false, origin));
}

function quickLength(builder: Builder, list: Node): Node {
  return builder.guard(OPS.CheckBounds, [builder.add(OPS.ListLength, [list]), builder.constant(QUICK_LENGTH)]);
}

function listOfLiteral(builder: Builder): Node {
  const list = builder.add(OPS.LoadList, [checkShapes(builder, growingLiteral(builder), [builder.realm.arrayShape])]);
  quickLength(builder, list);
  return list;
}

function spreadKnown(builder: Builder, known: Node[], added: Node[]): void {
  builder.chargeFuel(STEP_FUEL * (added.length + 1));
  replaceLiteral(builder, builder.add(OPS.NewList, known.concat(added), false));
}

/** As for an inlined function's rest parameter. */
function trySpreadFresh(builder: Builder, iterable: Node): boolean {
  const { op, data: shape } = iterable.root;
  const added = op === OPS.NewArray && builder.path.shapeOf(iterable) === shape ? freshValues(builder, iterable) : null;
  const known = added === null ? null : knownLiteral(builder, added.length);
  if (added === null || known === null || !assumePlainIteration(builder, [shape as Shape])) return false;
  spreadKnown(builder, known, added);
  return true;
}

function loadAll(builder: Builder, list: Node, length: number, isDouble: boolean): Node[] {
  const actual = builder.add(OPS.ListLength, [list]);
  pin(builder, actual, length);
  // Only its input holds a load below a check.
  const within = (index: number): Node => builder.guard(OPS.CheckBounds, [builder.constant(index), actual]);
  return Array.from({ length }, (_, index) => loadPresent(builder, list, within(index), isDouble));
}

/** `source` is a `Tagged` or `Frozen` list. */
function spreadAnyLength(builder: Builder, source: Node): void {
  const isFirst = knownLiteral(builder, 0)?.length === 0;
  const meter = builder.constant(builder.realm.meter);
  const steps = builder.add(OPS.ExactAddI32, [quickLength(builder, source), builder.constant(1)]);
  if (isFirst) replaceLiteral(builder, builder.add(OPS.CallAllocator, [meter, source], copyQuickly, Type.Raw));
  else builder.add(OPS.CallAppender, [meter, listOfLiteral(builder), source], appendQuickly);
  builder.chargeComputedFuel(builder.add(OPS.ExactMultiplyI32, [steps, builder.constant(STEP_FUEL)]));
}

function trySpreadAsSeen(builder: Builder, iterable: Node, site: Site): boolean {
  const shapes = site.seen & Seen.Generic ? null : site.shapes;
  if (!shapes?.length || shapes.some((shape) => readKindOf(shape) !== readKindOf(shapes[0]))) return false;
  const isDouble = shapes[0].elementsKind === ElementsKind.Double;
  // A hole exits from the loads of a usual length, and the site does not record it.
  const length = builder.record.failures.has(builder.pc) ? null : usualLength(site);
  const known = length !== null && length <= MAX_LOADED_VALUES ? knownLiteral(builder, length) : null;
  if ((isDouble && known === null) || !assumeBarePrototypes(builder) || !assumePlainIteration(builder, shapes))
    return false;
  const source = builder.add(OPS.LoadList, [checkShapes(builder, iterable, shapes)]);
  if (known === null) spreadAnyLength(builder, source);
  else spreadKnown(builder, known, loadAll(builder, source, length as number, isDouble));
  return true;
}

function mayLower({ speculates, unit }: Builder): boolean {
  return speculates && unit.options.lowersSpreads;
}

export function buildAppendSpread(builder: Builder): null {
  const [site, iterable] = [builder.site(2), builder.read(3)];
  if (!mayLower(builder) || !(trySpreadFresh(builder, iterable) || trySpreadAsSeen(builder, iterable, site)))
    builder.callEngine(appendSpread, [site, growingLiteral(builder), iterable]);
  return null;
}

export function buildAppendElements(builder: Builder): null {
  const [site, values] = [builder.site(2), builder.readList(3)];
  if (!mayLower(builder) || site.seen & Seen.Generic || values.some(({ type }) => type === Type.Hole)) {
    builder.callEngine(appendElements, [site, growingLiteral(builder), newList(builder, values)]);
    return null;
  }
  const known = knownLiteral(builder, values.length);
  if (known === null) {
    const list = listOfLiteral(builder);
    for (const value of values) builder.add(OPS.AppendElement, [list, value]);
  } else {
    replaceLiteral(builder, builder.add(OPS.NewList, known.concat(values), false));
  }
  builder.chargeFuel(values.length);
  return null;
}
