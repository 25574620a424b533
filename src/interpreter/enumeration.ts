// `for-in`: https://tc39.es/ecma262/#sec-enumerate-object-properties. The loop pays the fuel, so caching cannot change it.
import { toObject } from "../runtime/conversions.ts";
import { indexedStoreOf } from "../runtime/indexed-store.ts";
import { WORD_BYTES } from "../runtime/layouts.ts";
import { finishedShape } from "../runtime/named-properties.ts";
import { getOwnProperty, getPrototypeOf, hasProperty, ownPropertyKeys } from "../runtime/objects.ts";
import { Flags } from "../runtime/property.ts";
import { keyToValue } from "../runtime/property-keys.ts";
import type { Realm } from "../runtime/realm.ts";
import type { Shape } from "../runtime/shape.ts";
import { MAX_SHORT_STRING_LENGTH } from "../runtime/strings.ts";
import { isNullish, type JSObject, type PropertyKey, type Value } from "../runtime/values.ts";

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
  realm.meter.allocate(64);
  if (isNullish(value)) return new Enumerator(null, null, []);
  const object = toObject(realm, value);
  const shape = finishedShape(object);
  if (shape.exotic !== null || shape.indexed !== null || !inheritsNothingEnumerable(realm, shape)) {
    return new Enumerator(object, null, collectKeys(realm, object));
  }
  return new Enumerator(object, shape.dictionary === null ? shape : null, enumerableNames(realm, shape));
}

/** `undefined` at the end. */
export function nextEnumerated(realm: Realm, enumerator: Enumerator): Value {
  const { keys } = enumerator;
  const object = enumerator.object as JSObject;
  while (enumerator.position < keys.length) {
    const key = keys[enumerator.position++];
    // Asking a proxy again would be a trap call that the standard does not make.
    if (object.shape === enumerator.shape || object.shape.exotic?.getPrototypeOf || hasProperty(realm, object, key)) {
      return typeof key === "string" && key.length <= MAX_SHORT_STRING_LENGTH ? key : keyToValue(realm, key);
    }
  }
  return undefined;
}

function enumerableNames(realm: Realm, shape: Shape): readonly string[] {
  if (shape.enumerableNames !== null) return shape.enumerableNames;
  const properties = shape.properties();
  realm.meter.tick(properties.length);
  realm.meter.allocateLate(properties.length * WORD_BYTES);
  const names: string[] = [];
  for (const { key, flags } of properties) if (typeof key === "string" && flags & Flags.Enumerable) names.push(key);
  shape.enumerableNames = names;
  return names;
}

function inheritsNothingEnumerable(realm: Realm, shape: Shape): boolean {
  for (let link = shape.prototype; link !== null; link = link.shape.prototype) {
    realm.meter.tick(1);
    if (link.shape.exotic !== null || link.shape.indexed !== null || enumerableNames(realm, link.shape).length > 0)
      return false;
  }
  return true;
}

function collectKeys(realm: Realm, object: JSObject): PropertyKey[] {
  const mark = realm.markRoots();
  const keys: PropertyKey[] = realm.root([]);
  const seen = realm.root(new Set<PropertyKey>());
  // Millions of elements would stall the host's table as it grows. An object that is no proxy can be asked for them.
  const answersForIndices = !object.shape.exotic?.getPrototypeOf;
  for (let link: JSObject | null = object; link !== null; link = getPrototypeOf(realm, link)) {
    for (const key of ownKeysOf(realm, link)) {
      realm.meter.tick(16);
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
  if (object.shape.exotic !== null) return ownPropertyKeys(realm, object);
  const indices: PropertyKey[] = indexedStoreOf(object)?.indices(realm.meter) ?? [];
  return indices.concat(
    finishedShape(object)
      .properties()
      .map(({ key }) => key),
  );
}
