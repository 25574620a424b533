// Listing own properties. Every path pays one unit of fuel for each own key, as `ownPropertyKeys` does.

import { createArray, expectList, type JSArray } from "../../runtime/array-storage.ts";
import { isRecordShape, type KeyLists, keyListsOf } from "../../runtime/key-lists.ts";
import { readSlot } from "../../runtime/layouts.ts";
import { findOwn, finishedShape, readProperty } from "../../runtime/named-properties.ts";
import { get, getOwnProperty, listedElement, ownPropertyKeys } from "../../runtime/objects.ts";
import { isIntercepted, resolveStored } from "../../runtime/ordinary.ts";
import { Flags } from "../../runtime/property.ts";
import { keyToValue } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { HOLE, type JSObject, type PropertyKey, type Value } from "../../runtime/values.ts";

const VISIT_FUEL = 4;
const KEYS_PER_CHARGE = 256;

/**
 * The own keys of every object of this shape, if they are all enumerable names: the usual case. Each is at the
 * position of its property in `shape.list`. Otherwise `null`.
 */
export function recordNames(realm: Realm, shape: Shape): readonly string[] | null {
  if (shape.dictionary !== null || shape.exotic !== null || shape.isUnfinished) return null;
  const lists = keyListsOf(realm.meter, shape);
  return lists.isRecord ? lists.enumerableNames : null;
}

/** Pays for all the own keys, and gives them if the shape lists them all. Otherwise `null`, for nothing. */
export function namedKeys(realm: Realm, object: JSObject): KeyLists | null {
  const shape = finishedShape(object);
  if (shape.exotic !== null || shape.indexed !== null) return null;
  const lists = keyListsOf(realm.meter, shape);
  realm.meter.charge(lists.all.length);
  return lists;
}

export function isOwnEnumerable(realm: Realm, object: JSObject, key: PropertyKey): boolean {
  if (typeof key === "number") {
    if (listedElement(object, key) !== HOLE) return true;
  } else if (!isIntercepted(object.shape, key)) {
    return ((findOwn(object, key)?.flags ?? Flags.None) & Flags.Enumerable) !== 0;
  }
  return getOwnProperty(realm, object, key)?.enumerable === true;
}

/** EnumerableOwnProperties, for keys. The list stays rooted, and may be shared. */
export function enumerableOwnKeys(realm: Realm, object: JSObject): readonly (string | number)[] {
  const lists = namedKeys(realm, object);
  if (lists !== null) return lists.enumerableNames;
  const keys = realm.root(ownPropertyKeys(realm, object));
  let count = 0;
  for (const key of keys) {
    realm.meter.tick(4);
    if (typeof key !== "symbol" && isOwnEnumerable(realm, object, key)) keys[count++] = key;
  }
  // Setting a host list's length is a call into the host's runtime.
  while (keys.length > count) keys.pop();
  return keys as (string | number)[];
}

/** Reads each own property that is enumerable when its turn comes, and hands it to `visit` with `context`. */
export function forEachEnumerable<Context>(
  realm: Realm,
  object: JSObject,
  includesSymbols: boolean,
  context: Context,
  visit: (realm: Realm, context: Context, key: PropertyKey, value: Value) => void,
): void {
  const mark = realm.markRoots();
  const lists = namedKeys(realm, object);
  const { shape } = object;
  const keys = realm.root(lists === null ? ownPropertyKeys(realm, object) : lists.all);
  for (let position = 0; position < keys.length; position++) {
    const key = keys[position];
    if (lists?.isDataRecord && object.shape === shape) {
      visit(realm, context, key, readSlot(object, shape.list.items[position].slot));
    } else if (includesSymbols || typeof key !== "symbol") {
      const value = readIfEnumerable(realm, object, key);
      if (value !== HOLE) visit(realm, context, key, value);
    }
    realm.meter.charge(VISIT_FUEL);
  }
  realm.releaseRoots(mark);
}

/** The value of an own enumerable property, or `HOLE`. */
export function readIfEnumerable(realm: Realm, object: JSObject, key: PropertyKey): Value {
  const listed = typeof key === "number" ? listedElement(object, key) : HOLE;
  if (listed !== HOLE) return listed;
  if (typeof key === "number" || object.shape.exotic !== null)
    return isOwnEnumerable(realm, object, key) ? get(realm, object, key) : HOLE;
  const property = findOwn(object, key);
  if (property === undefined || !(property.flags & Flags.Enumerable)) return HOLE;
  return resolveStored(realm, readProperty(object, property), property.flags, object);
}

/** The values of an object that has only enumerable names with values, for the fuel of `forEachEnumerable`. Else `null`. */
export function recordValues(realm: Realm, object: JSObject): Value[] | null {
  const shape = finishedShape(object);
  if (!isRecordShape(realm.meter, shape)) return null;
  realm.meter.charge((1 + VISIT_FUEL) * shape.count);
  const values: Value[] = keyListsOf(realm.meter, shape).enumerableNames.slice();
  for (let position = 0; position < values.length; position++)
    values[position] = readSlot(object, shape.list.items[position].slot);
  return values;
}

/** What `Object.keys` gives. */
export function enumerableKeyArray(realm: Realm, object: JSObject): JSArray {
  const { keyLists, count } = object.shape;
  if (keyLists === null || !keyLists.isRecord || !keyLists.hasShortNames || count >= KEYS_PER_CHARGE)
    return keysToArray(realm, enumerableOwnKeys(realm, object));
  realm.meter.charge(count);
  return createArray(realm, keyLists.enumerableNames.slice());
}

/** An array of the keys, as the guest sees them. */
export function keysToArray(realm: Realm, keys: readonly PropertyKey[]): JSArray {
  const mark = realm.markRoots();
  // The host's collector moves each new string as well, and that is two more words.
  realm.meter.expectGrowth(3 * keys.length);
  expectList(realm, keys.length);
  const values: Value[] = realm.root(keys.slice());
  for (let position = 0; position < keys.length; position++) {
    if ((position + 1) % KEYS_PER_CHARGE === 0) realm.meter.charge(KEYS_PER_CHARGE);
    values[position] = keyToValue(realm, keys[position]);
  }
  realm.releaseRoots(mark);
  return createArray(realm, values);
}
