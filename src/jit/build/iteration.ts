import { openCursor, stepCursor, typedValuesMethod } from "../../interpreter/iterator-cursors.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { AccessKind, loadAccess } from "../../runtime/access.ts";
import { Hint } from "../../runtime/executable.ts";
import { ElementsKind, type Shape } from "../../runtime/shape.ts";
import { Seen } from "../../runtime/site.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isTyped } from "../../runtime/typed-elements.ts";
import { HOLE, Kind, type NamedKey, type Value } from "../../runtime/values.ts";
import type { Builder } from "./builder.ts";
import { loadPresent, readKindOf, toIndex, viewOf } from "./elements.ts";
import { stepGuestIterator } from "./guest-iterators.ts";
import type { Outcome } from "./path.ts";
import { loadCell } from "./properties.ts";
import { openDirectly, stepQuietly } from "./quiet-iterators.ts";
import { checkShapes, expectedShapes, groupBy, pin, shapeCase } from "./shapes.ts";

const CURSOR = Type.Int32 | Type.Internal;

export function isDenseArray({ kind, elementsKind }: Shape): boolean {
  return kind === Kind.Array && elementsKind !== ElementsKind.None;
}

export function isTypedShape({ elementsKind }: Shape): boolean {
  return isTyped(elementsKind);
}

/** The length of a typed array that has elements. An empty one exits, since it may be out of bounds. */
export function positiveLength(builder: Builder, array: Node): Node {
  const length = builder.add(OPS.ViewLength, [viewOf(builder, array)]);
  pin(builder, builder.add(OPS.Less, [builder.constant(0), length]), true);
  return length;
}

function stepTyped(builder: Builder, array: Node, index: Node, kind: ElementsKind): Outcome[] {
  const load = (): Outcome[] => builder.done(builder.add(OPS.LoadTyped, [viewOf(builder, array), index], kind));
  const isInside = builder.add(OPS.Less, [index, positiveLength(builder, array)]);
  return builder.ifElse(isInside, load, () => builder.done(builder.constant(HOLE)));
}

function assumeValue(builder: Builder, shape: Shape, key: NamedKey, expected: Value): boolean {
  const access = loadAccess(builder.realm, shape, key);
  return access.kind === AccessKind.Dictionary && loadCell(builder, access) === builder.constant(expected);
}

/** Relies on the iteration of such arrays being the standard's. False if it may not be. */
export function assumePlainIteration(builder: Builder, shapes: readonly Shape[]): boolean {
  const { realm } = builder;
  const { values, prototype, next } = realm.arrayIteration;
  const methodOf = ({ kind }: Shape): Value => (kind === Kind.Array ? values : realm.state(typedValuesMethod));
  return (
    shapes.every((shape) => assumeValue(builder, shape, SYMBOLS.iterator, methodOf(shape))) &&
    assumeValue(builder, prototype.shape, "next", next)
  );
}

/** `RuntimeCall.IteratorClose` and `IteratorAbort`, which do nothing for a plain array while its iterator has no `return`. */
export function buildIteratorClose(builder: Builder, cursor: Node, general: () => Outcome[]): Outcome[] {
  const closeArray = (): Outcome[] =>
    assumeValue(builder, builder.realm.arrayIteration.prototype.shape, "return", undefined)
      ? builder.done()
      : general();
  return builder.ifElse(builder.isType(cursor, Type.Number), closeArray, general);
}

export function buildIteratorOpen(builder: Builder): Outcome[] {
  const [iterable, site] = [builder.read(2), builder.site(3)];
  const shapes = site.seen & Seen.Iterator ? null : expectedShapes(builder, iterable, site);
  const areTyped = builder.speculates && shapes?.every(isTypedShape);
  if (shapes?.length && (areTyped || shapes.every(isDenseArray)) && assumePlainIteration(builder, shapes)) {
    const array = checkShapes(builder, iterable, shapes);
    if (areTyped) positiveLength(builder, array);
    return builder.done(builder.constant(0));
  }
  return (
    openDirectly(builder, iterable, site) ?? builder.done(builder.callEngine(openCursor, [site, iterable], CURSOR))
  );
}

export function buildIteratorStep(builder: Builder): Outcome[] {
  const [iterable, cursor, site] = [builder.read(2), builder.read(3), builder.site(4)];
  const direct = stepQuietly(builder, cursor, site) ?? stepGuestIterator(builder, cursor, site);
  if (direct !== null) return direct;
  const shapes =
    !builder.speculates || site.seen & (Seen.Iterator | Seen.Generic) ? null : expectedShapes(builder, iterable, site);
  if (shapes === null || shapes.length === 0 || !shapes.every((shape) => isDenseArray(shape) || isTypedShape(shape))) {
    return builder.done(builder.callEngine(stepCursor, [site, iterable, cursor], Type.Value | Type.Hole));
  }
  const index = toIndex(builder, cursor);
  const step = (array: Node, kind: ElementsKind): Outcome[] => {
    if (isTyped(kind)) return stepTyped(builder, array, index, kind);
    const isDouble = kind === ElementsKind.Double;
    const list = builder.add(OPS.LoadList, [array]);
    return builder.ifElse(
      builder.add(OPS.Less, [index, builder.add(OPS.ListLength, [list])]),
      () => builder.done(loadPresent(builder, list, builder.refine(index, Type.Int32), isDouble)),
      () => builder.done(builder.constant(HOLE)),
    );
  };
  return builder.dispatch(
    groupBy(shapes, readKindOf).map((group) =>
      shapeCase(builder, iterable, group, (array) => step(array, group[0].elementsKind)),
    ),
  );
}

function advanceCursor(cursor: unknown): unknown {
  return typeof cursor === "number" ? cursor + 1 : cursor;
}

export function buildIteratorAdvance(builder: Builder): Node {
  const cursor = builder.read(2);
  if (builder.speculates && builder.hint === Hint.Other && cursor.type & Type.Internal) {
    builder.checkType(cursor, Type.Any & ~Type.Number);
    return cursor;
  }
  if (!isWithin(cursor.type, Type.Number) && (!builder.speculates || builder.hint & Hint.Other))
    return builder.add(OPS.CallPure, [cursor], advanceCursor, CURSOR);
  if (cursor.isConstant) return builder.constant((cursor.data as number) + 1);
  return builder.add(OPS.ExactAddI32, [toIndex(builder, cursor), builder.constant(1)]);
}
