// Where an object keeps its named properties. Nothing here checks attributes or runs guest code.

import { lengthOf } from "../regexp/host-text.ts";
import { finishFunction } from "./closures.ts";
import type { PropertyDefinition } from "./definitions.ts";
import { emptyList, listOf } from "./host-lists.ts";
import { isHugeKey } from "./huge-keys.ts";
import { bitOfKey } from "./key-filter.ts";
import { appendSlot, Capacity, NO_VALUES, readSlot, WORD_BYTES, writeSlot } from "./layouts.ts";
import { Flags, IN_DICTIONARY, Property, type Stored } from "./property.ts";
import { rootShape } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import {
  DICTIONARY_BYTES,
  Dictionary,
  type ElementsKind,
  PROPERTY_BYTES,
  PropertyList,
  SHAPE_BYTES,
  Shape,
  Sharing,
} from "./shape.ts";
import { noteDeparture } from "./shape-families.ts";
import { INDEXED_KEY } from "./symbols.ts";
import { HOLE, isClosure, type JSFunction, type JSObject, Kind, type NamedKey, type Value } from "./values.ts";

/** Past this many properties an object becomes a dictionary. */
export const MAX_SHARED_PROPERTIES = 1020;
/** The same, when a computed key leads to a shape that no object has had: the object is likely a table. */
export const MAX_COMPUTED_PROPERTIES = 24;
/** A shape that leads to more is where tables start, each with a key of its own. */
const MAX_COMPUTED_TRANSITIONS = 1024;
/** An object up to this size stays on shared shapes when a property is deleted or reconfigured. */
export const MAX_RESHAPED_PROPERTIES = 24;

/** The list of every dictionary's shape. Never written. */
const NO_PROPERTIES = new PropertyList(listOf());

export function findOwn(object: JSObject, key: NamedKey): Property | undefined {
  if (object.shape.isUnfinished) {
    if (!isFunctionOwnName(key)) return undefined;
    finishFunction(object as JSFunction);
  }
  const { shape } = object;
  const { dictionary } = shape;
  if (dictionary === null) return shape.list.find(key, shape.count);
  const property = dictionary.properties.get(key);
  if (property !== undefined) resolveLazy(shape, property);
  return property;
}

export function resolveLazy(shape: Shape, property: Property): void {
  if (!(property.flags & Flags.Lazy)) return;
  const { realm } = shape.dictionary as Dictionary;
  property.value = (property.value as unknown as PropertyDefinition).create(realm) as Value;
  property.flags &= ~Flags.Lazy;
}

export function isFunctionOwnName(key: NamedKey): boolean {
  return key === "prototype" || key === "name" || key === "length";
}

/** The shape, once it lists every property that the object has. */
export function finishedShape(object: JSObject): Shape {
  if (object.shape.isUnfinished) finishFunction(object as JSFunction);
  return object.shape;
}

/** An accessor gives its `AccessorPair`. */
export function readProperty(object: JSObject, property: Property): Value {
  return property.slot === IN_DICTIONARY ? property.value : readSlot(object, property.slot);
}

export function writeProperty(object: JSObject, property: Property, value: Value): void {
  if (
    property.slot === IN_DICTIONARY &&
    property.isConstant &&
    (property.value === HOLE || (property.value === undefined && value !== undefined))
  ) {
    // A declared global gets its first value. Nothing folds these two. No store to a constant is cached, so one that only
    // repeats `undefined` must count as a change.
    property.holdsOnlyNumbers = typeof value === "number";
    property.value = value;
    return;
  }
  property.markMutable();
  property.admit(value);
  if (property.slot === IN_DICTIONARY) property.value = value;
  else writeSlot(object, property.slot, value);
}

/** An assignment. Functions share their record of `prototype`, so one that replaces it leaves: for the rest it is a constant. */
export function assignProperty(realm: Realm, object: JSObject, property: Property, value: Value): void {
  if (property.key === "prototype" && property.isConstant && property.slot !== IN_DICTIONARY && isClosure(object)) {
    toDictionary(realm, object);
    addToDictionary(object.shape, property.key, value, property.flags);
  } else {
    writeProperty(object, property, value);
  }
}

/** Adds a property that the object does not have. `isComputed` says that the key did not come from source text. */
export function addProperty(
  realm: Realm,
  object: JSObject,
  key: NamedKey,
  stored: Stored,
  flags: Flags = Flags.Default,
  isComputed = true,
): void {
  const shape = finishedShape(object);
  if (shape.dictionary === null) {
    let next = shape.findTransition(key, flags);
    if (next === null && mayLeadToNewShape(shape, isComputed) && !isHugeKey(key)) {
      realm.meter.allocate(keyBytes(key));
      next = shape.withProperty(realm.meter, key, flags, typeof stored === "number");
    }
    if (next !== null) {
      extendTo(realm, object, next, stored);
      return;
    }
    toDictionaryForNow(realm, object);
  }
  if (isHugeKey(key)) realm.agent.noteHugeKey(key);
  realm.meter.allocate(PROPERTY_BYTES + keyBytes(key));
  addToDictionary(object.shape, key, stored, flags);
  forgetAccesses(object.shape, key);
}

/** `next` is a transition of the object's shape. */
export function extendTo(realm: Realm, object: JSObject, next: Shape, stored: Stored): void {
  const property = next.lastProperty;
  property.admit(stored);
  realm.meter.allocate(2 * WORD_BYTES);
  appendSlot(object, property.slot, stored as Value);
  object.shape = next;
}

function mayLeadToNewShape({ count, transitions }: Shape, isComputed: boolean): boolean {
  if (!isComputed) return count < MAX_SHARED_PROPERTIES;
  return count < MAX_COMPUTED_PROPERTIES && (transitions?.size ?? 0) < MAX_COMPUTED_TRANSITIONS;
}

export function addToDictionary(shape: Shape, key: NamedKey, stored: Stored | PropertyDefinition, flags: Flags): void {
  const property = new Property(key, IN_DICTIONARY, flags, typeof stored === "number");
  property.value = stored as Value;
  shape.dictionary?.put(property);
  shape.keyFilter |= bitOfKey(key);
  if (key === INDEXED_KEY) shape.indexed = property;
}

/** Gives a property that the object has a new value and new attributes. */
export function redefineProperty(
  realm: Realm,
  object: JSObject,
  property: Property,
  stored: Stored,
  flags: Flags,
): void {
  if (flags === property.flags && !(flags & Flags.Accessor)) {
    if (!Object.is(readProperty(object, property), stored)) writeProperty(object, property, stored as Value);
    return;
  }
  const { shape } = object;
  if (shape.dictionary === null && shape.count <= MAX_RESHAPED_PROPERTIES) {
    if (!Object.is(readProperty(object, property), stored)) writeProperty(object, property, stored as Value);
    reshape(realm, object, shape.prototype, (each) => (each === property ? flags : each.flags));
    return;
  }
  toDictionaryForNow(realm, object);
  addToDictionary(object.shape, property.key, stored, flags);
  forgetAccesses(object.shape, property.key);
}

export function removeProperty(realm: Realm, object: JSObject, property: Property): void {
  const { shape } = object;
  const { parent } = shape;
  if (parent !== null && parent.count < shape.count && property === shape.lastProperty) {
    if (property.foldedIn?.has(object)) property.markMutable();
    writeSlot(object, property.slot, undefined);
    noteDeparture(shape);
    object.shape = parent;
    return;
  }
  // An object that keeps losing properties is likely a table, for which each deletion would make a chain of shapes.
  const isTable = shape.isAfterDeletion && shape.kind === Kind.Plain;
  if (shape.dictionary === null && shape.count <= MAX_RESHAPED_PROPERTIES && !isTable) {
    reshape(realm, object, shape.prototype, (each) => (each === property ? null : each.flags));
    if (object.shape.transitions === null) object.shape.isAfterDeletion = true;
    return;
  }
  toDictionaryForNow(realm, object).remove(property.key);
  forgetAccesses(object.shape, property.key);
}

/** Moves an object's value to the record of the shape that it is about to get, if that has one. */
export function carryOver(object: JSObject, from: Property, to: Property | null): void {
  // Later writes go through other records, which code that folded this one does not watch.
  if (from.foldedIn?.has(object)) from.markMutable();
  if (to === null) return;
  const value = readSlot(object, from.slot);
  to.admit(value);
  // Also where it stays, since the new record may allow no holder.
  writeSlot(object, to.slot, value);
}

/** Changes the prototype and the flags of all properties at once. `flagsOf` gives `null` to drop one. */
export function reshape(
  realm: Realm,
  object: JSObject,
  prototype: JSObject | null,
  flagsOf: (property: Property) => Flags | null,
): void {
  const shape = finishedShape(object);
  realm.meter.tick(4 * (shape.dictionary?.properties.size ?? shape.count));
  if (shape.dictionary !== null) {
    const next = renewDictionaryShape(realm, object);
    next.prototype = prototype;
    for (const property of shape.dictionary.properties.values()) {
      const flags = flagsOf(property);
      if (flags === null) shape.dictionary.remove(property.key);
      else property.flags = flags | (property.flags & Flags.Lazy);
    }
    return;
  }
  noteDeparture(shape);
  const { items } = shape.list;
  let next = rootShape(realm, shape.objectClass, prototype, shape.capacity, shape.root.elementsKind);
  // A value only ever moves to an earlier slot, so this works in place.
  for (let position = 0; position < shape.count; position++) {
    const property = items[position];
    const flags = flagsOf(property);
    if (flags !== null)
      next = next.withProperty(realm.meter, property.key, flags, typeof readSlot(object, property.slot) === "number");
    carryOver(object, property, flags === null ? null : next.lastProperty);
  }
  for (let position = next.count; position < shape.count; position++)
    writeSlot(object, items[position].slot, undefined);
  object.shape = next.variant(realm.meter, shape.elementsKind, shape.isExtensible);
}

/** Changes the elements kind or the extensibility that an object's shape states. */
export function changeVariant(realm: Realm, object: JSObject, elementsKind: ElementsKind, isExtensible: boolean): void {
  const shape = finishedShape(object);
  if (shape.dictionary === null) {
    object.shape = shape.variant(realm.meter, elementsKind, isExtensible);
  } else if (elementsKind !== shape.elementsKind || isExtensible !== shape.isExtensible) {
    const next = renewDictionaryShape(realm, object);
    next.elementsKind = elementsKind;
    next.isExtensible = isExtensible;
  }
}

/** As `toDictionary`, but a plain object may come back. */
export function toDictionaryForNow(realm: Realm, object: JSObject): Dictionary {
  const { shape } = object;
  if (shape.dictionary !== null) return shape.dictionary;
  const dictionary = toDictionary(realm, object);
  if (shape.kind === Kind.Plain && realm.agent.sharesDictionaries)
    dictionary.sharing = shape.hasTakenDictionary ? Sharing.AfterManyReads : Sharing.AtFirstRead;
  return dictionary;
}

export function toDictionary(realm: Realm, object: JSObject): Dictionary {
  const shape = finishedShape(object);
  if (shape.dictionary !== null) return shape.dictionary;
  noteDeparture(shape);
  const properties = shape.properties();
  const values = takeValues(object, properties);
  const dictionary = new Dictionary(realm);
  realm.meter.allocate(DICTIONARY_BYTES + properties.length * PROPERTY_BYTES);
  object.shape = dictionaryShapeLike(realm, shape, dictionary);
  for (let position = 0; position < properties.length; position++)
    addToDictionary(object.shape, properties[position].key, values[position], properties[position].flags);
  return dictionary;
}

function dictionaryShapeLike(realm: Realm, shape: Shape, dictionary: Dictionary): Shape {
  realm.meter.allocate(SHAPE_BYTES);
  const next = new Shape(shape.objectClass, shape.prototype, shape.capacity, shape.elementsKind, NO_PROPERTIES);
  next.isExtensible = shape.isExtensible;
  next.dictionary = dictionary;
  return next;
}

/** Gives a dictionary a new shape, so that every check and cache of the old one fails. */
function renewDictionaryShape(realm: Realm, object: JSObject): Shape {
  const { shape } = object;
  for (const access of shape.loads?.values() ?? []) access.invalidate();
  object.shape = dictionaryShapeLike(realm, shape, shape.dictionary as Dictionary);
  object.shape.indexed = shape.indexed;
  object.shape.keyFilter = shape.keyFilter;
  return object.shape;
}

/** Empties the slots of an object that is leaving its shared shape. */
function takeValues(object: JSObject, properties: readonly Property[]): Value[] {
  const values = emptyList();
  for (const property of properties) {
    // Later writes go through other records, which code that folded this one does not watch.
    if (property.foldedIn?.has(object)) property.markMutable();
    values.push(readSlot(object, property.slot));
    if (property.slot < Capacity.Large) writeSlot(object, property.slot, undefined);
  }
  object.spill = NO_VALUES;
  return values;
}

/** Stores depend on the load of the same key, so they go with it. */
function forgetAccesses(shape: Shape, key: NamedKey): void {
  shape.keyLists = null;
  (shape.dictionary as Dictionary).readsSinceChange = 0;
  const access = shape.loads?.get(key);
  if (access === undefined) return;
  access.invalidate();
  shape.loads?.delete(key);
  shape.stores?.delete(key);
}

function keyBytes(key: NamedKey): number {
  return typeof key === "string" ? lengthOf(key) : 0;
}
