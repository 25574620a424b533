// Opens and steps the built-in iterators with no safepoint, and with callees that the host can inline.
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { type Access, AccessKind, loadAccess } from "../../runtime/access.ts";
import { createIteratorRecord, returnReceiver } from "../../runtime/iteration.ts";
import type { NativeFunction } from "../../runtime/natives.ts";
import {
  allocateIterator,
  type IteratorOpener,
  iteratorShape,
  type PairSteps,
  type QuietSteps,
} from "../../runtime/quiet-iterators.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isNative, Kind, type NamedKey, type NativeObject } from "../../runtime/values.ts";
import type { Builder, Case } from "./builder.ts";
import type { Outcome } from "./path.ts";
import { loadCell } from "./properties.ts";
import {
  checkReceiver,
  expectedShapes,
  identityCase,
  learnShape,
  pin,
  seenStrings,
  shapeCase,
  typeCase,
} from "./shapes.ts";
import { newArray } from "./variables.ts";

const MAX_OPENED_SHAPES = 2;

export function newIterator(builder: Builder, { realm, definition }: NativeFunction, receiver: Node): Node {
  const opener = definition.opener as IteratorOpener;
  const shape = iteratorShape(realm, opener);
  const data = builder.add(OPS.CallAllocator, [receiver], opener.start, Type.Raw);
  const inputs = [builder.constant(realm.meter), builder.constant(shape), data];
  return learnShape(builder, builder.add(OPS.CallAllocator, inputs, allocateIterator, Type.Object), shape);
}

/** A call of a method such as `entries`. */
export function callOpener(builder: Builder, native: NativeFunction, receiver: Node): Outcome[] | null {
  const checked = checkReceiver(builder, receiver, (native.definition.opener as IteratorOpener).owner);
  return checked === null ? null : builder.done(newIterator(builder, native, checked));
}

/** `null` unless it reads a built-in function from a dictionary. */
function nativeAccess(realm: Realm, shape: Shape, key: NamedKey): Access | null {
  const access = loadAccess(realm, shape, key);
  return access.kind === AccessKind.Dictionary && isNative(access.property.value) ? access : null;
}

/** GetIterator for an object of the shape or, without one, for a string. `null` if that may run guest code. */
function openingOf(builder: Builder, shape: Shape | null): Case["build"] | null {
  const { realm } = builder;
  const methodAccess = nativeAccess(realm, shape ?? realm.stringPrototype.shape, SYMBOLS.iterator);
  if (methodAccess === null) return null;
  const method = methodAccess.property.value as NativeObject;
  const { call, opener } = method.data.definition;
  const isIterator = call === returnReceiver && shape !== null;
  if (!isIterator && opener?.owner !== (shape?.objectClass ?? null)) return null;
  const madeShape = isIterator ? shape : iteratorShape(method.data.realm, opener as IteratorOpener);
  const nextAccess = nativeAccess(realm, madeShape, "next");
  if (nextAccess === null) return null;
  return (iterable) => {
    pin(builder, loadCell(builder, methodAccess), method);
    const next = loadCell(builder, nextAccess);
    const iterator = isIterator ? iterable : newIterator(builder, method.data, iterable);
    const inputs = [builder.constant(realm.meter), iterator, next];
    return builder.done(builder.add(OPS.CallAllocator, inputs, createIteratorRecord, Type.Internal));
  };
}

/** `IteratorOpen`, where no iterable is an array: those the interpreter may walk by index. */
export function openDirectly(builder: Builder, iterable: Node, site: Site): Outcome[] | null {
  if (!builder.speculates || !builder.unit.options.hasIntrinsics) return null;
  const shapes = expectedShapes(builder, iterable, site);
  if (shapes === null || shapes.length > MAX_OPENED_SHAPES) return null;
  const cases: Case[] = [];
  for (const shape of shapes) {
    const open = shape.kind === Kind.Array ? null : openingOf(builder, shape);
    if (open === null) return null;
    cases.push(shapeCase(builder, iterable, [shape], open));
  }
  if (seenStrings(site) & iterable.type) {
    const open = openingOf(builder, null);
    if (open === null) return null;
    cases.unshift(typeCase(builder, iterable, Type.String, open));
  }
  return cases.length === 0 ? null : builder.dispatch(cases);
}

function checkThat(builder: Builder, test: unknown, iterator: Node): void {
  pin(builder, builder.add(OPS.CallReader, [iterator], test, Type.Boolean), true);
}

/** The pair is the graph's own, so a pattern that takes it apart leaves nothing to allocate. */
function stepToPair(builder: Builder, iterator: Node, { givesPairs, stepToKey, lastValue }: PairSteps): Outcome[] {
  checkThat(builder, givesPairs, iterator);
  const inputs = [builder.constant(builder.realm), iterator];
  const key = builder.add(OPS.CallWriter, inputs, stepToKey, Type.Value | Type.Hole);
  const makePair = (): Outcome[] => {
    const values = [builder.refine(key, Type.Value), builder.add(OPS.CallReader, [iterator], lastValue, Type.Value)];
    return builder.done(newArray(builder, builder.add(OPS.NewList, values, false), false, null));
  };
  return builder.ifElse(builder.isType(key, Type.Hole), () => builder.done(builder.constant(HOLE)), makePair);
}

/** `IteratorStep`, where each `next` that the site has met is a built-in whose steps have proved quiet. */
export function stepQuietly(builder: Builder, cursor: Node, { seen, shapes, targets }: Site): Outcome[] | null {
  if (!builder.speculates || !builder.unit.options.hasIntrinsics || !(cursor.type & Type.Internal)) return null;
  if (seen & Seen.Generic || shapes !== null || targets === null || targets.length === 0) return null;
  if (!targets.every(({ data }) => data.definition?.quietSteps)) return null;
  const failures = builder.record.failures.get(builder.pc) ?? 0;
  const hasSeenPairs = (seen & Seen.Pairs) !== 0 && targets.length === 1;
  if (failures > (hasSeenPairs ? 1 : 0)) return null;

  const record = builder.checkType(cursor, Type.Any & ~Type.Number);
  const next = builder.add(OPS.LoadField, [record], { name: "next" }, Type.Value);
  const iterator = builder.add(OPS.LoadField, [record], { name: "iterator" }, Type.AnyObject);
  const stepBy = ({ realm, definition }: NativeFunction): Outcome[] => {
    const { isQuiet, step, pairs } = definition.quietSteps as QuietSteps;
    checkThat(builder, isQuiet, iterator);
    if (pairs !== null && hasSeenPairs && failures === 0 && realm === builder.realm)
      return stepToPair(builder, iterator, pairs);
    return builder.done(builder.add(OPS.CallWriter, [builder.constant(realm), iterator], step, Type.Value | Type.Hole));
  };
  const cases = (targets as NativeObject[]).map((native) =>
    identityCase(builder, next, native, () => stepBy(native.data)),
  );
  return builder.reenter(() => builder.dispatch(cases));
}
