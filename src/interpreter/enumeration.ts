// `for-in`: https://tc39.es/ecma262/#sec-enumerate-object-properties. The loop pays the fuel, so caching cannot change it.

import type { Meter } from "../limits/meter.ts";
import { denseIndices } from "../runtime/array-exotic.ts";
import { isArrayObject } from "../runtime/array-storage.ts";
import { toObject } from "../runtime/conversions.ts";
import { emptyList } from "../runtime/host-lists.ts";
import { tickForKey } from "../runtime/host-tables.ts";
import { type IndexedProperty, indexedStoreOf } from "../runtime/indexed-store.ts";
import { keyListsOf } from "../runtime/key-lists.ts";
import { NO_VALUES, WORD_BYTES } from "../runtime/layouts.ts";
import { finishedShape } from "../runtime/named-properties.ts";
import { getOwnProperty, getPrototypeOf, hasProperty, ownPropertyKeys } from "../runtime/objects.ts";
import { appendKeys } from "../runtime/ordinary.ts";
import { Flags } from "../runtime/property.ts";
import { keyToValue } from "../runtime/property-keys.ts";
import type { Realm } from "../runtime/realm.ts";
import type { Shape } from "../runtime/shape.ts";
import { isNullish, type JSObject, Kind, type PropertyKey, type Value } from "../runtime/values.ts";

/** Each inherited name is looked for in every object before it, so a longer chain takes a set. */
const MAX_SEARCHED_LINKS = 6;

export class Enumerator {
  readonly object: JSObject | null;
  /** While the object keeps this shape, it has every key. */
  readonly shape: Shape | null;
  readonly keys: readonly PropertyKey[];
  position = 0;

  constructor(object: JSObject | null, shape: Shape | null, keys: readonly PropertyKey[]) {
    this.object = object;
    this.shape = shape;
    this.keys = keys;
  }
}

export function openEnumerator(realm: Realm, value: Value): Enumerator {
  const { meter } = realm;
  meter.allocate(64);
  if (isNullish(value)) return new Enumerator(null, null, NO_VALUES as PropertyKey[]);
  const object = toObject(realm, value);
  const shape = finishedShape(object);
  const inheritedCount = isListed(shape) && realm.agent.cachesEnumeration ? countInherited(meter, shape) : -1;
  if (inheritedCount < 0) return new Enumerator(object, null, collectKeys(realm, object));
  const names = keyListsOf(meter, shape).enumerableNames;
  if (inheritedCount === 0 && shape.exotic === null && shape.indexed === null)
    return new Enumerator(object, shape.dictionary === null ? shape : null, names);
  const keys = appendKeys(meter, indicesOf(realm, object), names);
  if (inheritedCount > 0) appendInherited(meter, keys, shape);
  meter.allocateLate(keys.length * WORD_BYTES);
  return new Enumerator(object, null, keys);
}

/** Whether the object surely has every key that was listed, all of which are then names. Only while a key is left. */
export function hasKeptKeys({ object, shape, keys }: Enumerator): boolean {
  const current = (object as JSObject).shape;
  return current === shape || current.keyLists?.enumerableNames === keys;
}

/** `undefined` at the end. */
export function nextEnumerated(realm: Realm, enumerator: Enumerator): Value {
  const { keys } = enumerator;
  const object = enumerator.object as JSObject;
  while (enumerator.position < keys.length) {
    const key = keys[enumerator.position++];
    // Asking a proxy again would be a trap call that the standard does not make.
    if (hasKeptKeys(enumerator) || object.shape.exotic?.getPrototypeOf || hasProperty(realm, object, key))
      return keyToValue(realm, key);
  }
  return undefined;
}

/** Whether its keys are its indices and the names of its shape, and an array's `length`. */
function isListed(shape: Shape): boolean {
  return shape.exotic === null || shape.kind === Kind.Array;
}

/** How many enumerable names the prototypes have, or -1 where `appendInherited` cannot list them. */
function countInherited(meter: Meter, shape: Shape): number {
  let count = 0;
  let depth = 0;
  for (let link = shape.prototype; link !== null; link = link.shape.prototype) {
    if (!isListed(link.shape) || link.shape.indexed !== null || ++depth > MAX_SEARCHED_LINKS) return -1;
    count += keyListsOf(meter, link.shape).enumerableNames.length;
  }
  return count;
}

function appendInherited(meter: Meter, keys: PropertyKey[], shape: Shape): void {
  for (let link = shape.prototype; link !== null; link = link.shape.prototype) {
    const names = keyListsOf(meter, link.shape).enumerableNames;
    for (let position = 0; position < names.length; position++) {
      meter.tick(16);
      if (!isShadowed(shape, link.shape, names[position])) keys.push(names[position]);
    }
  }
}

function isShadowed(first: Shape, holder: Shape, name: string): boolean {
  for (let shape = first; shape !== holder; shape = (shape.prototype as JSObject).shape) {
    if (shape.find(name) !== undefined || (shape.kind === Kind.Array && name === "length")) return true;
  }
  return false;
}

/** The enumerable ones. */
function indicesOf(realm: Realm, object: JSObject): PropertyKey[] {
  const indices = isArrayObject(object) ? denseIndices(realm, object) : (emptyList() as PropertyKey[]);
  const store = indexedStoreOf(object);
  if (store === null) return indices;
  for (const index of store.indices(realm.meter)) {
    realm.meter.tick(4);
    if (!store.hasHadAttributes || (store.find(index) as IndexedProperty).flags & Flags.Enumerable) indices.push(index);
  }
  return indices;
}

function collectKeys(realm: Realm, object: JSObject): PropertyKey[] {
  const mark = realm.markRoots();
  const keys: PropertyKey[] = realm.root(emptyList() as PropertyKey[]);
  const seen = realm.root(new Set<PropertyKey>());
  // Millions of elements would stall the host's table as it grows. An object that is no proxy can be asked for them.
  const answersForIndices = !object.shape.exotic?.getPrototypeOf;
  for (let link: JSObject | null = object; link !== null; link = getPrototypeOf(realm, link)) {
    for (const key of ownKeysOf(realm, link)) {
      tickForKey(realm.meter, seen, key);
      if (typeof key === "symbol" || seen.has(key)) continue;
      const isAnswered = answersForIndices && typeof key === "number";
      if (isAnswered && link !== object && getOwnProperty(realm, object, key) !== undefined) continue;
      const descriptor = getOwnProperty(realm, link, key);
      if (descriptor === undefined) continue;
      realm.meter.reserve(48);
      if (!isAnswered || link !== object) seen.add(key);
      if (descriptor.enumerable) keys.push(key);
    }
    realm.meter.tick(16);
  }
  realm.releaseRoots(mark);
  return keys;
}

function ownKeysOf(realm: Realm, object: JSObject): PropertyKey[] {
  const { meter } = realm;
  if (!isListed(object.shape)) return ownPropertyKeys(realm, object);
  const keys = isArrayObject(object) ? appendKeys(meter, denseIndices(realm, object), ["length"]) : [];
  appendKeys(meter, keys, indexedStoreOf(object)?.indices(meter) ?? []);
  return appendKeys(meter, keys, keyListsOf(meter, finishedShape(object)).all);
}
