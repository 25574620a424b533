// Properties with a known name: slots, dictionary cells, transitions and accessors.

import { PRIVATE_FIELD_FLAGS } from "../../interpreter/keyed-access.ts";
import { defineNamed, getNamed, setNamed, tryGetNamed } from "../../interpreter/named-access.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import {
  ABSENT,
  Access,
  AccessKind,
  additionAccess,
  definitionAccess,
  loadAccess,
  storeAccess,
} from "../../runtime/access.ts";
import { takesHolders } from "../../runtime/double-fields.ts";
import { mapToList } from "../../runtime/host-lists.ts";
import { readProperty } from "../../runtime/named-properties.ts";
import { type AccessorPair, Flags, IN_DICTIONARY, type Property, type Stored } from "../../runtime/property.ts";
import { ElementsKind, type Shape } from "../../runtime/shape.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import { HOLE, type JSObject, type NamedKey } from "../../runtime/values.ts";
import { trySetNamed } from "../helpers.ts";
import type { Builder, Case } from "./builder.ts";
import { callKnown } from "./calls.ts";
import { type Expectation, exactly, expectationFor, familyCase } from "./families.ts";
import type { Outcome } from "./path.ts";
import { constantObject, groupBy, hasOpenShape, learnShape, seenStrings, shapeCase, typeCase } from "./shapes.ts";
import { stringLength } from "./strings.ts";

/** For the shapes that a site has not seen. Without one, they exit. */
export type Fallback = (() => Outcome[]) | null;

export const enum StoreKind {
  Assign,
  Define,
  AssignPrivate,
  DefinePrivate,
}

/** What the property holds in `object`, if no object has ever changed it. The code then relies on that. */
function settledValue(builder: Builder, object: JSObject | null, property: Property): Stored {
  if (!builder.unit.options.foldsProperties) return undefined;
  if (!property.isConstant || (object === null && property.slot !== IN_DICTIONARY)) return undefined;
  const value = readProperty(object as JSObject, property);
  if (value === undefined || value === HOLE) return undefined;
  property.foldedIn ??= new WeakSet();
  if (object !== null) property.foldedIn.add(object);
  builder.depend(property);
  return value;
}

function foldProperty(builder: Builder, object: JSObject | null, property: Property): Node | null {
  const value = settledValue(builder, object, property);
  return value === undefined ? null : builder.constant(value);
}

function callGetter(builder: Builder, { getter }: AccessorPair, object: Node): Outcome[] {
  return getter === undefined ? builder.done() : builder.reenter(() => callKnown(builder, getter, object, [], null));
}

/** Bundlers make each export of a module such a getter. */
function ownGetterOf(builder: Builder, object: JSObject, key: NamedKey): AccessorPair | undefined {
  const { kind, slot, property } = loadAccess(builder.realm, object.shape, key);
  if (kind !== AccessKind.Accessor || slot === IN_DICTIONARY) return undefined;
  return settledValue(builder, object, property) as AccessorPair | undefined;
}

export function fieldType(builder: Builder, properties: readonly Property[]): Type {
  // One that holds only numbers may also get holders.
  for (const property of properties) if (property.holdsOnlyNumbers) builder.depend(property);
  return properties.every((property) => property.holdsOnlyNumbers) ? Type.Number : Type.Value;
}

/** Reads through a `Dictionary` access. */
export function loadCell(builder: Builder, access: Access): Node {
  const { property } = access;
  builder.depend(access);
  if (property === ABSENT) return builder.constant(undefined);
  return (
    foldProperty(builder, null, property) ?? builder.add(OPS.LoadCell, [], property, fieldType(builder, [property]))
  );
}

/** Checks a value against the field's representation. */
export function admitted(builder: Builder, properties: readonly Property[], value: Node): Node {
  if (!(value.type & Type.Number) || !builder.speculates) {
    if (!isWithin(value.type, Type.Number)) for (const property of properties) property.admit(undefined);
    return value;
  }
  return properties.some((property) => property.holdsOnlyNumbers) ? builder.checkType(value, Type.Number) : value;
}

/** Nothing fires it, since a private name is never removed or redefined. */
function privateAccess(shape: Shape, key: NamedKey): Access {
  const property = shape.find(key);
  if (property === undefined || property.flags & Flags.Accessor)
    return new Access(shape, key, AccessKind.Uncacheable, ABSENT);
  return new Access(shape, key, property.slot === IN_DICTIONARY ? AccessKind.Dictionary : AccessKind.Slot, property);
}

function isUsable({ kind, slot, shape }: Access): boolean {
  if (kind === AccessKind.ArrayLength) return (shape as Shape).elementsKind !== ElementsKind.None;
  return kind !== AccessKind.Uncacheable && (kind !== AccessKind.Accessor || slot === IN_DICTIONARY);
}

/** Accesses with the same key here take the same code. */
function behaviourOf(access: Access): unknown {
  if (access.kind === AccessKind.ArrayLength)
    return access.shape?.elementsKind === ElementsKind.Double ? "double length" : "length";
  if (access.kind === AccessKind.Add) return access;
  return access.kind === AccessKind.Slot ? access.slot : access.property;
}

/** One case for each behaviour among the exact shapes, and one for each family. `null` if any access is of no use. */
function accessCases(
  builder: Builder,
  object: Node,
  { exact, heads, proof }: Expectation,
  accessOf: (shape: Shape) => Access | null,
  build: (checked: Node, accesses: readonly Access[]) => Outcome[],
): Case[] | null {
  const accesses: Access[] = [];
  for (const shape of exact.concat(heads)) {
    const access = accessOf(shape);
    if (access === null || !isUsable(access)) return null;
    accesses.push(access);
  }
  const cases: Case[] = [];
  const ofHeads = accesses.splice(exact.length);
  const groups = groupBy(accesses, behaviourOf);
  // Each test would otherwise begin by ruling these out.
  const subject = groups.length + ofHeads.length > 1 ? builder.checkType(object, object.type & ~Type.Nullish) : object;
  for (const group of groups) {
    const shapes = mapToList(group, ({ shape }) => shape as Shape);
    cases.push(shapeCase(builder, subject, shapes, (checked) => build(checked, group)));
  }
  for (const access of ofHeads)
    cases.push(familyCase(builder, subject, access.shape as Shape, proof, (checked) => build(checked, [access])));
  return cases;
}

export function loadThrough(builder: Builder, object: Node, accesses: readonly Access[]): Outcome[] {
  const [first] = accesses;
  if (first.kind === AccessKind.ArrayLength)
    return builder.done(builder.add(OPS.ListLength, [builder.add(OPS.LoadList, [object])]));
  if (first.kind === AccessKind.Slot) {
    const properties = mapToList(accesses, ({ property }) => property);
    // The load looks for a holder if its property may have one.
    const loaded = properties.find(({ holderMeter }) => holderMeter !== null) ?? first.property;
    return builder.done(builder.add(OPS.LoadSlot, [object], loaded, fieldType(builder, properties)));
  }
  for (const access of accesses) builder.depend(access);
  if (first.kind === AccessKind.Dictionary) return builder.done(loadCell(builder, first));
  return callGetter(builder, first.property.value as unknown as AccessorPair, object);
}

/** A read from a constant object that needs no check, if there is one. */
export function loadFromConstant(builder: Builder, object: JSObject, key: NamedKey): Node | null {
  const access = loadAccess(builder.realm, object.shape, key);
  if (access.kind === AccessKind.Slot) return foldProperty(builder, object, access.property);
  return access.kind === AccessKind.Dictionary && object.shape.dictionary !== null ? loadCell(builder, access) : null;
}

/** `null` if it cannot be specialized. */
export function loadProperty(
  builder: Builder,
  object: Node,
  site: Site,
  key: NamedKey,
  isPrivate: boolean,
  otherwise: Fallback = null,
): Outcome[] | null {
  const { realm } = builder;
  const holder = isPrivate || !builder.speculates ? null : constantObject(object);
  const folded = holder === null ? null : loadFromConstant(builder, holder, key);
  if (folded !== null) return builder.done(folded);
  const pair = holder === null ? undefined : ownGetterOf(builder, holder, key);
  if (pair !== undefined) return callGetter(builder, pair, object);

  const isString = isWithin(object.type, Type.String);
  const expected = isString ? exactly([]) : expectationFor(builder, object, site, key, false);
  if (expected === null) return null;
  const cases = accessCases(
    builder,
    object,
    expected,
    (shape) => (isPrivate ? privateAccess(shape, key) : loadAccess(realm, shape, key)),
    (checked, group) => loadThrough(builder, checked, group),
  );
  if (cases === null) return null;
  builder.unit.expectedShapes.set(object.root, expected.exact.concat(expected.heads));
  const strings = isString ? Type.String : expected.proof === null ? seenStrings(site) : Type.None;
  if (strings & object.type && !isPrivate) {
    const access = key === "length" ? null : loadAccess(realm, realm.stringPrototype.shape, key);
    if (access !== null && access.kind !== AccessKind.Dictionary) return null;
    cases.unshift(
      typeCase(builder, object, strings, (string) =>
        builder.done(access === null ? stringLength(builder, string) : loadCell(builder, access)),
      ),
    );
  }
  if (site.seen & Seen.Number && object.type & Type.Number && expected.proof === null) {
    const access = loadAccess(realm, realm.numberPrototype.shape, key);
    if (access.kind !== AccessKind.Dictionary) return null;
    cases.unshift(typeCase(builder, object, Type.Number, () => builder.done(loadCell(builder, access))));
  }
  return cases.length === 0 ? null : builder.dispatch(cases, otherwise);
}

/** The general operation is slower, but gathers feedback. These sites have no use for more. */
function takesSharedCache({ record, pc }: Builder, site: Site): boolean {
  return (site.seen & Seen.Generic) !== 0 || record.hasFailedAt(pc);
}

/** Whether compiling again would not end the exits for shapes. */
function expectsMoreShapes(builder: Builder, object: Node, { shapes, seen }: Site): boolean {
  const { unit, record, pc } = builder;
  if (!hasOpenShape(builder, object)) return false;
  // These sites do not record every shape that comes.
  if (seen & (Seen.Families | Seen.Unfinished) && record.failures.has(pc)) return true;
  // Where classes are made again and again, each recompilation would learn of just one more shape.
  if (unit.options.shapeMisses < 2) return false;
  return (seen & Seen.DeadShapes) !== 0 || new Set(shapes?.map(({ prototype }) => prototype)).size >= 3;
}

export function buildGetNamed(builder: Builder): Outcome[] {
  const object = builder.read(2);
  const site = builder.site(3);
  const general = (): Outcome[] => builder.done(builder.callEngine(getNamed, [site, object]));
  const shared = (): Outcome[] => {
    const inputs = [builder.constant(builder.realm), builder.constant(site), object];
    const attempt = builder.add(OPS.CallReader, inputs, tryGetNamed, Type.Value | Type.Hole);
    if (site.seen & Seen.Irregular || !builder.speculates) return tryFirst(builder, attempt, general);
    return builder.done(builder.checkType(attempt, Type.Value));
  };
  const otherwise = expectsMoreShapes(builder, object, site) ? shared : null;
  const specialized = loadProperty(builder, object, site, site.name, false, otherwise);
  return specialized ?? (takesSharedCache(builder, site) ? shared() : general());
}

/** `attempt` is `HOLE` where it could not give the value. */
export function tryFirst(builder: Builder, attempt: Node, general: () => Outcome[]): Outcome[] {
  return builder.ifElse(builder.isType(attempt, Type.Hole), general, () =>
    builder.done(builder.refine(attempt, Type.Value)),
  );
}

function accessForStore(builder: Builder, shape: Shape, key: NamedKey, kind: StoreKind): Access | null {
  if (kind === StoreKind.Define) return definitionAccess(shape, key);
  if (kind === StoreKind.DefinePrivate) return additionAccess(shape, key, PRIVATE_FIELD_FLAGS);
  if (shape.isUnfinished) return null;
  const own = shape.find(key);
  // This store has never run. A built-in's fast path, and so its fuel, may rest on that.
  if (own?.slot === IN_DICTIONARY && own.isConstant && own.flags & Flags.Writable) return null;
  if (own !== undefined && own.flags & Flags.Writable) own.markMutable();
  if (kind === StoreKind.AssignPrivate)
    return own !== undefined && own.flags & Flags.Writable ? privateAccess(shape, key) : null;
  const access = storeAccess(builder.realm, shape, key);
  if (
    access?.kind === AccessKind.Accessor &&
    access.slot === IN_DICTIONARY &&
    (access.property.value as unknown as AccessorPair).setter === undefined
  )
    return null;
  return access?.kind === AccessKind.ArrayLength ? null : access;
}

export function storeThrough(
  builder: Builder,
  object: Node,
  accesses: readonly Access[],
  value: Node,
  kind: StoreKind,
): Outcome[] {
  const [first] = accesses;
  if (kind === StoreKind.Assign && first.kind !== AccessKind.Slot)
    for (const access of accesses) builder.depend(access);
  if (first.kind === AccessKind.Accessor) {
    const { setter } = first.property.value as unknown as AccessorPair;
    return builder.reenter(() => callKnown(builder, setter as NonNullable<typeof setter>, object, [value], null));
  }
  const stored = admitted(
    builder,
    mapToList(accesses, ({ property }) => property),
    value,
  );
  if (first.kind === AccessKind.Slot) {
    // A later pass may store through a holder only if every property takes one, and so holds nothing but numbers.
    const refuser = accesses.find(({ property }) => !takesHolders(property));
    if (refuser === undefined) for (const { property } of accesses) builder.depend(property);
    builder.add(OPS.StoreSlot, [object, stored], (refuser ?? first).property);
  } else if (first.kind === AccessKind.Dictionary) {
    builder.add(OPS.StoreCell, [stored], first.property);
  } else {
    const { path } = builder;
    builder.add(OPS.AddSlot, [object, stored], first.next);
    path.knownShapes = path.knownShapes.filter(({ shape }) => shape !== first.shape);
    learnShape(builder, object, first.next as Shape);
  }
  return builder.done();
}

/** `null` if it cannot be specialized. */
export function storeProperty(
  builder: Builder,
  object: Node,
  site: Site,
  key: NamedKey,
  value: Node,
  kind: StoreKind,
  otherwise: Fallback = null,
): Outcome[] | null {
  const expected = expectationFor(builder, object, site, key, true);
  if (expected === null) return null;
  const cases = accessCases(
    builder,
    object,
    expected,
    (shape) => accessForStore(builder, shape, key, kind),
    (checked, group) => storeThrough(builder, checked, group, value, kind),
  );
  return cases === null || cases.length === 0 ? null : builder.dispatch(cases, otherwise);
}

export function buildSetNamed(builder: Builder): Outcome[] {
  const [object, site, value] = [builder.read(1), builder.site(2), builder.read(3)];
  const general = (): Outcome[] =>
    builder.done(builder.callEngine(setNamed, [site, object, value, builder.code.template.isStrict]));
  const shared = (): Outcome[] => {
    const isStored = builder.add(
      OPS.CallSlotWriter,
      [builder.constant(builder.realm), builder.constant(site), object, value],
      trySetNamed,
      Type.Boolean,
    );
    return builder.ifElse(isStored, () => builder.done(), general);
  };
  const otherwise = expectsMoreShapes(builder, object, site) ? shared : null;
  const specialized = storeProperty(builder, object, site, site.name, value, StoreKind.Assign, otherwise);
  return specialized ?? (takesSharedCache(builder, site) ? shared() : general());
}

export function buildDefineNamed(builder: Builder): Outcome[] {
  const [object, site, value] = [builder.read(1), builder.site(2), builder.read(3)];
  return (
    storeProperty(builder, object, site, site.name, value, StoreKind.Define) ??
    builder.done(builder.callEngine(defineNamed, [site, object, value]))
  );
}
