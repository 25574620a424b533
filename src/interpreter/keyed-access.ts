// Property access by a computed key or a private name, with feedback. Compiled code uses these too.

import { denseElement, isWritableDense, type JSArray, storeDense, tryDouble } from "../runtime/array-storage.ts";
import { call } from "../runtime/calls.ts";
import { recordName } from "../runtime/computed-names.ts";
import { describeKey } from "../runtime/describe.ts";
import { isFraction, noteFraction, tryStoreDouble } from "../runtime/double-fields.ts";
import { addProperty, findOwn, readProperty, writeProperty } from "../runtime/named-properties.ts";
import { createDataPropertyOrThrow, getV, getWithReceiver, putV } from "../runtime/objects.ts";
import { type AccessorPair, Flags, type Property } from "../runtime/property.ts";
import { mayBeIndex, nameToKey, toPropertyKey } from "../runtime/property-keys.ts";
import { tryGetByIndex, trySetByIndex } from "../runtime/quick-elements.ts";
import type { Realm } from "../runtime/realm.ts";
import { ElementsKind, type Shape } from "../runtime/shape.ts";
import { Seen, type Site } from "../runtime/site.ts";
import { characterAt, stringLength } from "../runtime/strings.ts";
import { loadTypedElement, storeTypedElement } from "../runtime/typed-elements.ts";
import {
  HOLE,
  isNullish,
  isObject,
  isString,
  type JSObject,
  Kind,
  type NamedKey,
  type PropertyKey,
  type SpecialObject,
  type Value,
} from "../runtime/values.ts";
import { tryGetByName, trySetByName } from "./quick-access.ts";

function recordIndex(realm: Realm, site: Site, base: JSObject): void {
  site.seen |= Seen.IndexKey;
  if (base.shape === site.shape) return;
  site.recordShape(base.shape);
  if (base.shape.elementsKind !== ElementsKind.Tagged || site.seen & Seen.Mixed || !site.shapes?.some(isDoubleShape))
    return;
  // An array that meets unboxed ones at one site joins them if it can, so that the site has one kind to deal with.
  tryDouble(realm, base as JSArray);
  site.countCall();
  if (isDoubleShape(base.shape)) site.recordShape(base.shape);
  else site.seen |= Seen.Mixed;
}

function isDoubleShape(shape: Shape): boolean {
  return shape.elementsKind === ElementsKind.Double;
}

/** Records what kind of key it was, if the compiler has no fast path for it. */
function convertKey(realm: Realm, site: Site, base: Value, key: Value, verb: string): PropertyKey {
  if (isNullish(base)) {
    site.seen |= Seen.Generic;
    const name = isObject(key) ? realm.describe(key) : describeKey(toPropertyKey(realm, key));
    throw realm.typeError(
      `Cannot ${verb} properties of ${base} (${verb === "read" ? "reading" : "setting"} '${name}')`,
    );
  }
  const converted = typeof key === "string" ? nameToKey(key) : toPropertyKey(realm, key);
  if (converted === key && typeof converted !== "number" && isObject(base))
    recordName(realm.meter, site, base.shape, converted);
  else site.seen |= Seen.Generic;
  return converted;
}

function nameOrIndex(site: Site, name: string): PropertyKey {
  const key = nameToKey(name);
  if (typeof key === "number") site.seen |= Seen.Generic;
  return key;
}

/** Whether the key is a name that the short paths can take. It records that. */
function admitsName(realm: Realm, site: Site, { shape }: JSObject, key: Value): key is NamedKey {
  if (typeof key !== "string" && typeof key !== "symbol") return false;
  if (site.seen & (Seen.ManyNames | Seen.Generic)) return true;
  if (typeof key === "string" && mayBeIndex(key)) return false;
  recordName(realm.meter, site, shape, key);
  return true;
}

export function getKeyed(realm: Realm, site: Site, base: Value, key: Value): Value {
  if (typeof key === "number" && (key | 0) === key) {
    if (isObject(base)) return getIndexed(realm, site, base, key | 0);
    if (isString(base)) {
      site.seen |= Seen.IndexKey | (typeof base === "string" ? Seen.ShortString : Seen.LongString);
      if (key >= 0 && key < stringLength(base)) return characterAt(realm, base, key);
      site.seen |= key < 0 ? Seen.Generic : Seen.OutOfBounds;
      return getV(realm, base, toPropertyKey(realm, key));
    }
  }
  if (!isObject(base) || !admitsName(realm, site, base, key))
    return getV(realm, base, convertKey(realm, site, base, key, "read"));
  const value = tryGetByName(base, key);
  if (value !== HOLE) return value;
  return getWithReceiver(realm, base, typeof key === "symbol" ? key : nameOrIndex(site, key), base);
}

function getIndexed(realm: Realm, site: Site, base: JSObject, index: number): Value {
  recordIndex(realm, site, base);
  const { shape } = base;
  const { elementsKind } = shape;
  if (index < 0) {
    site.seen |= elementsKind >= ElementsKind.Int8 ? Seen.OutOfBounds : Seen.Generic;
    const name = String(index);
    const value = tryGetByName(base, name);
    return value === HOLE ? getWithReceiver(realm, base, name, base) : value;
  }
  if (elementsKind === ElementsKind.None) {
    const value = tryGetByIndex(base, index);
    return value === HOLE ? getWithReceiver(realm, base, index, base) : value;
  }
  const element =
    shape.kind === Kind.Array
      ? denseElement(base as JSArray, index)
      : loadTypedElement(base as SpecialObject, elementsKind, index);
  if (element !== HOLE) return element;
  site.seen |= Seen.OutOfBounds;
  if (shape.kind === Kind.Array && realm.agent.noIndexedPrototypes.isValid) return undefined;
  return getWithReceiver(realm, base, index, base);
}

export function setKeyed(realm: Realm, site: Site, base: Value, key: Value, value: Value, isStrict: boolean): void {
  if (typeof key !== "number" || (key | 0) !== key || !isObject(base)) {
    if (!isObject(base) || !admitsName(realm, site, base, key) || !trySetByName(realm, base, key, value))
      putV(realm, base, convertKey(realm, site, base, key, "set"), value, isStrict);
    return;
  }
  const index = key | 0;
  recordIndex(realm, site, base);
  const { shape } = base;
  if (shape.elementsKind >= ElementsKind.Int8) {
    if (typeof value !== "number") site.recordUnusualValue(value);
    else if (storeTypedElement(base as SpecialObject, shape.elementsKind, index, value)) return;
  } else if (index >= 0 && isWritableDense(shape)) {
    const array = base as JSArray;
    const isNew = denseElement(array, index) === HOLE;
    if (isNew) site.seen |= index > array.elements.length ? Seen.Gap : Seen.OutOfBounds;
    if ((!isNew || realm.agent.noIndexedPrototypes.isValid) && storeDense(realm, array, index, value)) {
      if (array.shape === shape) return;
      if (isDoubleShape(shape)) site.seen |= Seen.Mixed;
      site.recordShape(array.shape);
      return;
    }
    site.seen |= Seen.Generic;
  } else if (index < 0) {
    site.seen |= Seen.Generic;
  } else if (trySetByIndex(realm, base, index, value)) {
    return;
  }
  putV(realm, base, toPropertyKey(realm, index), value, isStrict);
}

export function defineKeyed(realm: Realm, site: Site, base: JSObject, key: Value, value: Value): void {
  createDataPropertyOrThrow(realm, base, convertKey(realm, site, base, key, "set"), value);
}

function findPrivate(realm: Realm, site: Site, base: Value, name: symbol, verb: string): Property {
  const property = isObject(base) ? findOwn(base, name) : undefined;
  if (property !== undefined) {
    recordName(realm.meter, site, (base as JSObject).shape, name);
    return property;
  }
  site.seen |= Seen.Generic;
  throw realm.typeError(
    `Cannot ${verb} an object whose class did not declare it`.replace("#", () => name.description ?? ""),
  );
}

export function getPrivate(realm: Realm, site: Site, base: Value, name: symbol): Value {
  const property = findPrivate(realm, site, base, name, "read private member # from");
  const stored = readProperty(base as JSObject, property);
  if (!(property.flags & Flags.Accessor)) return stored;
  const { getter } = stored as unknown as AccessorPair;
  if (getter === undefined) throw realm.typeError(`'${name.description}' was defined without a getter`);
  return call(realm, getter, base);
}

export function setPrivate(realm: Realm, site: Site, base: Value, name: symbol, value: Value): void {
  const property = findPrivate(realm, site, base, name, "write private member # to");
  if (property.flags & Flags.Writable) {
    if (tryStoreDouble(base as JSObject, property, value)) return;
    writeProperty(base as JSObject, property, value);
    if (isFraction(value)) noteFraction(realm, property);
    return;
  }
  if (!(property.flags & Flags.Accessor)) throw realm.typeError(`Private method '${name.description}' is not writable`);
  const { setter } = readProperty(base as JSObject, property) as unknown as AccessorPair;
  if (setter === undefined) throw realm.typeError(`'${name.description}' was defined without a setter`);
  call(realm, setter, base, value);
}

export const PRIVATE_FIELD_FLAGS = Flags.Hidden | Flags.Writable;

export function definePrivate(realm: Realm, site: Site, base: JSObject, name: symbol, value: Value): void {
  if (findOwn(base, name) !== undefined) {
    site.seen |= Seen.Generic;
    throw realm.typeError(`Cannot initialize ${name.description} twice on the same object`);
  }
  recordName(realm.meter, site, base.shape, name);
  addProperty(realm, base, name, value, PRIVATE_FIELD_FLAGS, false);
}
