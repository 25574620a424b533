// Spreads in object literals, and the rest of a pattern: https://tc39.es/ecma262/#sec-copydataproperties

import { readIfEnumerable } from "../builtins/object/enumeration.ts";
import type { ObjectCopy } from "../bytecode/function-code.ts";
import { type JSArray, taggedElements } from "../runtime/array-storage.ts";
import { toObject } from "../runtime/conversions.ts";
import { tickForKey, tickForLookup } from "../runtime/host-tables.ts";
import { isRecordShape } from "../runtime/key-lists.ts";
import { Capacity, capacityFor, readSlot, WORD_BYTES, writeSlot } from "../runtime/layouts.ts";
import { addProperty, finishedShape, redefineProperty } from "../runtime/named-properties.ts";
import { PLAIN } from "../runtime/object-class.ts";
import { createDataPropertyOrThrow, ownPropertyKeys } from "../runtime/objects.ts";
import { ordinaryDelete } from "../runtime/ordinary.ts";
import { Flags } from "../runtime/property.ts";
import { toPropertyKey } from "../runtime/property-keys.ts";
import { createObject, createPlain, rootShape } from "../runtime/prototypes.ts";
import type { Realm } from "../runtime/realm.ts";
import type { Shape } from "../runtime/shape.ts";
import type { Site } from "../runtime/site.ts";
import { copyTable, isPlainTable } from "../runtime/table-copies.ts";
import { HOLE, isObject, isString, type JSObject, type PropertyKey, type Value } from "../runtime/values.ts";

const FUEL_PER_PROPERTY = 4;
const NO_KEYS: readonly PropertyKey[] = [];

export function recordFuel({ count }: Shape): number {
  return count * (1 + FUEL_PER_PROPERTY);
}

/** A copy keeps the layout of its source where it can, so that the two have one shape. */
export function rootOfCopy(realm: Realm, source: Shape, { excludedKeys, laterKeys, laterCount }: ObjectCopy): Shape {
  let count = source.count - excludedKeys.length + laterCount;
  if (excludedKeys.length === 0) {
    for (let index = 0; index < laterKeys.length && count > source.capacity; index++)
      if (source.find(laterKeys[index]) !== undefined) count--;
    count = Math.max(count, source.capacity);
  }
  return rootShape(realm, PLAIN, realm.objectPrototype, capacityFor(count));
}

export function createCopy(realm: Realm, site: Site, source: Value, copy: ObjectCopy): JSObject {
  const mark = realm.markRoots();
  const shape = observeSource(realm, site, realm.root(source));
  const target = realm.root(
    shape === null
      ? createObject(realm, realm.objectPrototype, Capacity.Medium)
      : createPlain(realm, rootOfCopy(realm, shape, copy)),
  );
  copyProperties(realm, target, source, copy.excludedKeys);
  realm.releaseRoots(mark);
  return target;
}

export function spreadInto(realm: Realm, site: Site, target: JSObject, source: Value): undefined {
  const mark = realm.markRoots();
  realm.root(target);
  observeSource(realm, site, realm.root(source));
  copyProperties(realm, target, source, NO_KEYS);
  realm.releaseRoots(mark);
}

/** For a pattern with keys that are computed, or may be indices. */
export function copyRest(realm: Realm, source: Value, excluded: JSArray): JSObject {
  const target = realm.root(createObject(realm, realm.objectPrototype, Capacity.Medium));
  const keys = taggedElements(realm, excluded).map((key) => toPropertyKey(realm, key));
  copyProperties(realm, target, source, keys);
  return target;
}

/** Gives its shape if it is a record. */
function observeSource(realm: Realm, site: Site, source: Value): Shape | null {
  if (isObject(source) && isRecordShape(realm.meter, source.shape)) {
    if (site.shape !== source.shape) site.recordShape(source.shape);
    return source.shape;
  }
  site.recordUnusualValue(source);
  return null;
}

/** `target` is the object that a literal or a pattern is making. */
function copyProperties(realm: Realm, target: JSObject, source: Value, excluded: readonly PropertyKey[]): void {
  if (!isObject(source) && !isString(source)) return;
  const object = realm.root(toObject(realm, source));
  if (isRecordShape(realm.meter, finishedShape(object))) {
    copyRecord(realm, target, object, excluded);
    return;
  }
  if (isEmpty(target) && isPlainTable(realm, object)) {
    copyTable(realm, target, object, 1 + FUEL_PER_PROPERTY);
    for (const key of excluded) ordinaryDelete(realm, target, key);
    return;
  }
  let skipped: Set<PropertyKey> | null = null;
  for (const key of excluded) {
    skipped ??= new Set();
    tickForKey(realm.meter, skipped, key);
    skipped.add(key);
  }
  for (const key of realm.root(ownPropertyKeys(realm, object))) {
    realm.meter.charge(FUEL_PER_PROPERTY);
    if (skipped !== null) tickForLookup(realm.meter, skipped);
    const value = skipped?.has(key) ? HOLE : readIfEnumerable(realm, object, key);
    if (value !== HOLE) createDataPropertyOrThrow(realm, target, key, value);
  }
}

function isEmpty({ shape }: JSObject): boolean {
  return shape.count === 0 && shape.dictionary === null;
}

function copyRecord(realm: Realm, target: JSObject, source: JSObject, excluded: readonly PropertyKey[]): void {
  const { shape } = source;
  const { count, list } = shape;
  realm.meter.charge(recordFuel(shape));
  if (excluded.length === 0 && shape.root === target.shape && shape.isExtensible && shape.keyLists?.isPlainRecord) {
    realm.meter.allocateLate(count * WORD_BYTES);
    for (let slot = Math.min(count, shape.capacity) - 1; slot >= 0; slot--)
      writeSlot(target, slot, readSlot(source, slot));
    if (count > shape.capacity) target.spill = source.spill.slice();
    target.shape = shape;
    return;
  }
  const wasEmpty = isEmpty(target);
  for (let position = 0; position < count; position++) {
    const { key, slot } = list.items[position];
    if (excluded.length > 0) {
      realm.meter.tick(excluded.length);
      if (excluded.includes(key)) continue;
    }
    const known = wasEmpty ? undefined : target.shape.find(key);
    if (known === undefined) addProperty(realm, target, key, readSlot(source, slot), Flags.Default, false);
    else redefineProperty(realm, target, known, readSlot(source, slot), Flags.Default);
  }
}
