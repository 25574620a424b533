// Property access by name, through a site's inline cache. Compiled code uses these too, where it cannot specialize.

import { type Access, AccessKind, addThrough, definitionAccess, NO_ACCESS } from "../runtime/access.ts";
import { arrayLength, isWritableDense, type JSArray, resizeDense } from "../runtime/array-storage.ts";
import { call } from "../runtime/calls.ts";
import { noteNamedRead } from "../runtime/dictionary-sharing.ts";
import { tryStoreDouble } from "../runtime/double-fields.ts";
import { getGlobal, globalAccess, setGlobal } from "../runtime/globals.ts";
import { readSlot, writeSlot } from "../runtime/layouts.ts";
import { addProperty, findOwn, finishedShape, readProperty, writeProperty } from "../runtime/named-properties.ts";
import { createDataPropertyOrThrow, getV, putV } from "../runtime/objects.ts";
import { resolveStored } from "../runtime/ordinary.ts";
import { type AccessorPair, Flags } from "../runtime/property.ts";
import type { Realm } from "../runtime/realm.ts";
import type { Shape } from "../runtime/shape.ts";
import { Seen, type Site } from "../runtime/site.ts";
import { stringLength } from "../runtime/strings.ts";
import { HOLE, isNullish, isObject, isString, type JSObject, type Primitive, type Value } from "../runtime/values.ts";

export function getNamed(realm: Realm, site: Site, base: Value): Value {
  if (!isObject(base)) return getOnPrimitive(realm, site, base);
  let { access } = site;
  const { dictionary } = base.shape;
  if (dictionary !== null && access.shape !== base.shape) noteNamedRead(realm, base, dictionary, site.name);
  const { shape } = base;
  if (access.shape !== shape) {
    // Tables come and go, and each has a shape to itself: caching them all would cost more than it saves.
    if (site.seen & Seen.Generic && shape.dictionary !== null && shape.loads === null) {
      const value = tryGetNamed(realm, site, base);
      if (value !== HOLE) return value;
      site.seen |= Seen.Irregular;
      return getV(realm, base, site.name);
    }
    access = realm.agent.accessCache.load(realm, shape, site);
    if (access.kind === AccessKind.Uncacheable) return getUncached(realm, site, base);
    if (access.shape !== null) site.access = access;
    site.recordNamedShape(shape, false);
  }
  if (access.kind === AccessKind.Slot) return readSlot(base, access.slot);
  if (access.kind === AccessKind.Dictionary) return access.property.value;
  if (access.kind === AccessKind.ArrayLength) return arrayLength(base as JSArray);
  site.seen |= Seen.Irregular;
  return resolveStored(realm, readProperty(base, access.property), Flags.Accessor, base);
}

/** The common case of a megamorphic read, which runs no guest code and no census. `HOLE` for all else. */
export function tryGetNamed(realm: Realm, site: Site, base: Value): Value {
  if (typeof base !== "object" || base === null) return tryGetOnPrimitive(realm, site, base);
  const access = realm.agent.accessCache.loads.find(base.shape, site);
  if (access === null) return tryGetUncached(realm, site, base);
  if (access.kind === AccessKind.Slot) return readSlot(base as JSObject, access.slot);
  if (access.kind === AccessKind.Dictionary) return access.property.value;
  return access.kind === AccessKind.ArrayLength ? arrayLength(base as JSArray) : HOLE;
}

function tryGetUncached(realm: Realm, site: Site, base: Value): Value {
  if (!isObject(base)) return tryGetOnPrimitive(realm, site, base);
  let { shape } = base;
  if (shape.dictionary !== null && shape.loads === null) {
    if (shape.exotic !== null) return HOLE;
    const own = shape.find(site.name);
    if (own !== undefined) return own.flags & (Flags.Accessor | Flags.Lazy) ? HOLE : own.value;
    if (shape.prototype === null) return undefined;
    shape = shape.prototype.shape;
  }
  const { kind, property } = realm.agent.accessCache.load(realm, shape, site);
  if (kind <= AccessKind.Dictionary) return readProperty(base, property);
  return kind === AccessKind.ArrayLength && shape === base.shape ? arrayLength(base as JSArray) : HOLE;
}

function tryGetOnPrimitive(realm: Realm, site: Site, base: Primitive): Value {
  if (isNullish(base)) return HOLE;
  if (isString(base) && site.name === "length") return stringLength(base);
  const { kind, property } = realm.agent.accessCache.load(realm, realm.prototypeOfPrimitive(base).shape, site);
  return kind === AccessKind.Dictionary ? property.value : HOLE;
}

function getUncached(realm: Realm, site: Site, base: JSObject): Value {
  const { isUnfinished } = base.shape;
  site.seen |= isUnfinished ? Seen.Irregular | Seen.Unfinished : Seen.Irregular;
  const value = getV(realm, base, site.name);
  if (isUnfinished && !base.shape.isUnfinished) site.recordShape(base.shape);
  else site.seen |= Seen.Generic;
  return value;
}

function getOnPrimitive(realm: Realm, site: Site, base: Primitive): Value {
  site.seen |= Seen.Irregular;
  if (!isString(base)) {
    site.seen |= typeof base === "number" ? Seen.Number : Seen.Generic;
    const value = tryGetOnPrimitive(realm, site, base);
    return value === HOLE ? getV(realm, base, site.name) : value;
  }
  site.seen |= typeof base === "string" ? Seen.ShortString : Seen.LongString;
  if (site.name === "length") return stringLength(base);
  const { shape } = realm.stringPrototype;
  if (site.access.shape !== shape) {
    const access = realm.agent.accessCache.load(realm, shape, site);
    if (access.kind !== AccessKind.Dictionary || access.shape === null) return getV(realm, base, site.name);
    site.access = access;
  }
  return site.access.kind === AccessKind.Dictionary ? site.access.property.value : getV(realm, base, site.name);
}

export function setNamed(realm: Realm, site: Site, base: Value, value: Value, isStrict: boolean): void {
  if (isObject(base)) {
    // Compiled code would never meet the shape that the function is about to get.
    if (base.shape.isUnfinished) site.seen |= Seen.Generic;
    const shape = finishedShape(base);
    const access = site.access.shape === shape ? site.access : findStore(realm, site, shape);
    if (access === null) {
      setUncached(realm, site, base, value, isStrict);
      return;
    }
    if (storeThrough(realm, access, base, value)) return;
  }
  site.seen |= Seen.Generic;
  putV(realm, base, site.name, value, isStrict);
}

function findStore(realm: Realm, site: Site, shape: Shape): Access | null {
  if (shape.dictionary !== null && shape.find(site.name) === undefined && shape.exotic === null) {
    // Adding to a dictionary is never cached, but a setter up the chain is.
    if (shape.loads === null || site.seen & Seen.Generic) return null;
  }
  const access = realm.agent.accessCache.store(realm, shape, site);
  if (access === null) return null;
  if (access.shape !== null) site.access = access;
  site.recordNamedShape(shape, true);
  return access;
}

/** The general path makes the shape, or marks the property mutable, so that the next such store can be cached. */
function setUncached(realm: Realm, site: Site, base: JSObject, value: Value, isStrict: boolean): void {
  const { shape } = base;
  if (shape.dictionary !== null && shape.find(site.name) === undefined) site.seen |= Seen.Generic;
  else site.recordNamedShape(shape, true);
  const isPlainAddition = shape.dictionary === null && shape.isExtensible && shape.find(site.name) === undefined;
  if (isPlainAddition) addProperty(realm, base, site.name, value, Flags.Default, false);
  else putV(realm, base, site.name, value, isStrict);
}

/** False if the access cannot do the store. */
export function storeThrough(realm: Realm, access: Access, base: JSObject, value: Value): boolean {
  const { kind, property } = access;
  if (kind === AccessKind.Accessor) {
    const { setter } = readProperty(base, property) as unknown as AccessorPair;
    if (setter !== undefined) call(realm, setter, base, value);
    return setter !== undefined;
  }
  if (kind === AccessKind.ArrayLength) {
    if (typeof value !== "number" || value >>> 0 !== value || !isWritableDense(base.shape)) return false;
    resizeDense(realm, base as JSArray, value >>> 0);
    return true;
  }
  if (kind === AccessKind.Uncacheable) return false;
  if (kind === AccessKind.Add) {
    addThrough(realm, access, base, value);
    return true;
  }
  property.admit(value);
  if (kind !== AccessKind.Slot) property.value = value;
  else if (!tryStoreDouble(base, property, value)) writeSlot(base, access.slot, value);
  return true;
}

export function defineNamed(realm: Realm, site: Site, base: JSObject, value: Value): void {
  const { shape } = base;
  if (site.access.shape === shape) {
    storeThrough(realm, site.access, base, value);
    return;
  }
  const own = shape.exotic === null ? findOwn(base, site.name) : null;
  if (own === undefined && shape.isExtensible) addProperty(realm, base, site.name, value, Flags.Default, false);
  else if (own?.flags === Flags.Default) writeProperty(base, own, value);
  else createDataPropertyOrThrow(realm, base, site.name, value);
  if (site.seen & Seen.Generic) return;
  site.access = definitionAccess(shape, site.name) ?? NO_ACCESS;
  if (site.access === NO_ACCESS) site.seen |= Seen.Generic;
  else site.recordShape(shape);
}

export function getGlobalAt(realm: Realm, site: Site, isLenient: boolean): Value {
  if (site.access.shape === null) site.access = globalAccess(realm, site.name, false) ?? NO_ACCESS;
  return site.access.shape === null ? getGlobal(realm, site.name, isLenient) : site.access.property.value;
}

export function setGlobalAt(realm: Realm, site: Site, value: Value, isStrict: boolean): void {
  if (site.access.shape === null) {
    setGlobal(realm, site.name, value, isStrict);
    site.access = globalAccess(realm, site.name, true) ?? NO_ACCESS;
    return;
  }
  const { property } = site.access;
  property.admit(value);
  property.value = value;
}
