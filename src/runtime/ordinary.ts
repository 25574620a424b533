// The internal methods of ordinary objects: https://tc39.es/ecma262/#sec-ordinary-object-internal-methods-and-internal-slots

import type { Meter } from "../limits/meter.ts";
import { isArrayObject, makeSparse } from "./array-storage.ts";
import { call } from "./calls.ts";
import { Descriptor } from "./descriptor.ts";
import { sameValue } from "./equality.ts";
import { emptyList } from "./host-lists.ts";
import { ensureIndexedStore, indexedStoreOf } from "./indexed-store.ts";
import { keyListsOf } from "./key-lists.ts";
import { WORD_BYTES } from "./layouts.ts";
import {
  addProperty,
  assignProperty,
  changeVariant,
  findOwn,
  finishedShape,
  readProperty,
  redefineProperty,
  removeProperty,
  reshape,
} from "./named-properties.ts";
import { defineOwnProperty, getOwnProperty } from "./objects.ts";
import { type AccessorPair, Flags } from "./property.ts";
import { becomePrototype, mayLendIndices, standBehindLists } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import { ElementsKind, type Shape } from "./shape.ts";
import { HOLE, isObject, type JSObject, Kind, type PropertyKey, type Value } from "./values.ts";

/** Whether an exotic object has its own idea of this key. */
export function isIntercepted(shape: Shape, key: PropertyKey): boolean {
  return shape.exotic !== null && (typeof key === "number" || shape.exotic.intercepts(key));
}

export function ordinarySetPrototypeOf(realm: Realm, object: JSObject, prototype: JSObject | null): boolean {
  const { shape } = object;
  if (prototype === shape.prototype) return true;
  if (!shape.isExtensible || object === shape.dictionary?.realm.objectPrototype) return false;
  for (let link = prototype; link !== null; link = link.shape.prototype) {
    realm.meter.tick(1);
    if (link === object) return false;
    if (link.shape.exotic?.getPrototypeOf) break;
  }
  if (prototype !== null) becomePrototype(realm, prototype);
  // This array alone then takes the slow paths, and not every array.
  if (isArrayObject(object) && mayLendIndices(prototype)) makeSparse(realm, object);
  const isDense = shape.kind === Kind.Array && object.shape.elementsKind !== ElementsKind.None;
  if (prototype !== null && (isDense || shape.dictionary?.isBehindLists)) standBehindLists(realm, prototype);
  reshape(realm, object, prototype, (property) => property.flags);
  return true;
}

export function ordinaryPreventExtensions(realm: Realm, object: JSObject): boolean {
  changeVariant(realm, object, object.shape.elementsKind, false);
  return true;
}

export function ordinaryGetOwnProperty(_realm: Realm, object: JSObject, key: PropertyKey): Descriptor | undefined {
  if (typeof key === "number") {
    const found = indexedStoreOf(object)?.find(key);
    return found === undefined ? undefined : Descriptor.of(found.stored, found.flags);
  }
  const property = findOwn(object, key);
  return property === undefined ? undefined : Descriptor.of(readProperty(object, property), property.flags);
}

/** https://tc39.es/ecma262/#sec-iscompatiblepropertydescriptor */
export function isCompatibleDescriptor(
  realm: Realm,
  isExtensible: boolean,
  descriptor: Descriptor,
  current: Descriptor | undefined,
): boolean {
  if (current === undefined) return isExtensible;
  if (current.configurable) return true;
  if (descriptor.configurable) return false;
  if (descriptor.enumerable !== undefined && descriptor.enumerable !== current.enumerable) return false;
  if (current.isAccessor) {
    if (descriptor.isData || (descriptor.hasGetter && descriptor.getter !== current.getter)) return false;
    return !descriptor.hasSetter || descriptor.setter === current.setter;
  }
  if (descriptor.isAccessor) return false;
  if (current.writable) return true;
  return !descriptor.writable && (!descriptor.hasValue || sameValue(realm, descriptor.value, current.value));
}

export function ordinaryDefineOwnProperty(
  realm: Realm,
  object: JSObject,
  key: PropertyKey,
  descriptor: Descriptor,
): boolean {
  const current = ordinaryGetOwnProperty(realm, object, key);
  if (!isCompatibleDescriptor(realm, object.shape.isExtensible, descriptor, current)) return false;
  const { stored, flags } = current === undefined ? descriptor : descriptor.appliedTo(current);
  if (typeof key === "number") {
    ensureIndexedStore(realm, object).put(realm, key, stored, flags);
    return true;
  }
  const property = findOwn(object, key);
  if (property === undefined) addProperty(realm, object, key, stored, flags);
  else redefineProperty(realm, object, property, stored, flags);
  return true;
}

export function ordinaryHasProperty(realm: Realm, object: JSObject, key: PropertyKey): boolean {
  for (let holder: JSObject | null = object; holder !== null; holder = holder.shape.prototype) {
    const { shape } = holder;
    if (isIntercepted(shape, key)) {
      if (holder !== object && shape.exotic?.hasProperty) return shape.exotic.hasProperty(realm, holder, key);
      if (getOwnProperty(realm, holder, key) !== undefined) return true;
    } else if ((typeof key === "number" ? indexedStoreOf(holder)?.find(key) : findOwn(holder, key)) !== undefined) {
      return true;
    }
    realm.meter.tick(2);
  }
  return false;
}

export function ordinaryGet(realm: Realm, object: JSObject, key: PropertyKey, receiver: Value): Value {
  for (let holder: JSObject | null = object; holder !== null; holder = holder.shape.prototype) {
    const { shape } = holder;
    if (isIntercepted(shape, key)) {
      if (holder !== object && shape.exotic?.get) return shape.exotic.get(realm, holder, key, receiver);
      const descriptor = getOwnProperty(realm, holder, key);
      if (descriptor !== undefined)
        return descriptor.getter === undefined ? descriptor.value : call(realm, descriptor.getter, receiver);
    } else if (typeof key === "number") {
      const store = indexedStoreOf(holder);
      if (store !== null) {
        if (key < store.dense.length && store.dense[key] !== HOLE) return store.dense[key];
        const found = store.find(key);
        if (found !== undefined) return resolveStored(realm, found.stored as Value, found.flags, receiver);
      }
    } else {
      const property = findOwn(holder, key);
      if (property !== undefined) return resolveStored(realm, readProperty(holder, property), property.flags, receiver);
    }
    realm.meter.tick(2);
  }
  return undefined;
}

/** A data property's value, or what an accessor's getter returns. */
export function resolveStored(realm: Realm, stored: Value, flags: Flags, receiver: Value): Value {
  if (!(flags & Flags.Accessor)) return stored;
  const { getter } = stored as unknown as AccessorPair;
  return getter === undefined ? undefined : call(realm, getter, receiver);
}

export function ordinarySet(realm: Realm, object: JSObject, key: PropertyKey, value: Value, receiver: Value): boolean {
  const isDirect = receiver === object && !isIntercepted(object.shape, key);
  for (let holder: JSObject | null = object; holder !== null; holder = holder.shape.prototype) {
    realm.meter.tick(2);
    const { shape } = holder;
    if (isIntercepted(shape, key)) {
      if (holder !== object && shape.exotic?.set) return shape.exotic.set(realm, holder, key, value, receiver);
    } else if (typeof key !== "number") {
      const property = findOwn(holder, key);
      if (property === undefined) continue;
      if (holder === receiver && property.flags & Flags.Writable) {
        assignProperty(realm, holder, property, value);
        return true;
      }
    }
    const descriptor = getOwnProperty(realm, holder, key);
    if (descriptor === undefined) continue;
    if (descriptor.setter !== undefined) {
      call(realm, descriptor.setter, receiver, value);
      return true;
    }
    return descriptor.writable === true && setOnReceiver(realm, receiver, key, value);
  }
  if (!isDirect) return setOnReceiver(realm, receiver, key, value);
  if (!object.shape.isExtensible) return false;
  if (typeof key === "number") ensureIndexedStore(realm, object).put(realm, key, value, Flags.Default);
  else addProperty(realm, object, key, value);
  return true;
}

function setOnReceiver(realm: Realm, receiver: Value, key: PropertyKey, value: Value): boolean {
  if (!isObject(receiver)) return false;
  const existing = getOwnProperty(realm, receiver, key);
  if (existing === undefined) return defineOwnProperty(realm, receiver, key, Descriptor.of(value, Flags.Default));
  return existing.writable === true && defineOwnProperty(realm, receiver, key, Descriptor.ofValue(value));
}

export function ordinaryDelete(realm: Realm, object: JSObject, key: PropertyKey): boolean {
  if (typeof key === "number") {
    const store = indexedStoreOf(object);
    const found = store?.find(key);
    if (store === null || found === undefined) return true;
    if (!(found.flags & Flags.Configurable)) return false;
    store.remove(realm, key);
    return true;
  }
  const property = findOwn(object, key);
  if (property === undefined) return true;
  if (!(property.flags & Flags.Configurable)) return false;
  removeProperty(realm, object, property);
  return true;
}

/** Appends to `keys`, an exotic object's own indices. `firstName` is an exotic name that comes before the others. */
export function ordinaryOwnPropertyKeys(
  realm: Realm,
  object: JSObject,
  keys = emptyList() as PropertyKey[],
  firstName: string | null = null,
): PropertyKey[] {
  const { meter } = realm;
  const before = keys.length;
  const store = indexedStoreOf(object);
  if (store !== null) appendKeys(meter, keys, store.indices(meter));
  if (firstName !== null) keys.push(firstName);
  const { all } = keyListsOf(meter, finishedShape(object));
  const joined = keys.length === 0 ? all.slice() : appendKeys(meter, keys, all);
  meter.allocateLate(joined.length * WORD_BYTES);
  meter.charge(joined.length - before);
  return joined;
}

/** Costs no fuel. */
export function appendKeys(meter: Meter, keys: PropertyKey[], more: readonly PropertyKey[]): PropertyKey[] {
  meter.expectGrowth(keys.length + more.length);
  for (let position = 0; position < more.length; position++) {
    meter.tick(2);
    keys.push(more[position]);
  }
  return keys;
}
