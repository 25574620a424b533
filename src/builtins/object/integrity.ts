// Sealing and freezing. Every path that changes an object pays one unit of fuel for each own key, as `ownPropertyKeys`
// does. Asking about a plain object or an array is free, and the answer is kept: stores of frozen state ask at each update.

import type { JSArray } from "../../runtime/array-storage.ts";
import { makeTagged } from "../../runtime/array-storage.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import { indexedStoreOf } from "../../runtime/indexed-store.ts";
import { isRecordShape, keyListsOf } from "../../runtime/key-lists.ts";
import { carryOver, changeVariant, finishedShape, reshape } from "../../runtime/named-properties.ts";
import {
  definePropertyOrThrow,
  getOwnProperty,
  isExtensible,
  ownPropertyKeys,
  preventExtensions,
} from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { HOLE, type JSObject, Kind, type SpecialObject } from "../../runtime/values.ts";

export const enum IntegrityLevel {
  Sealed,
  Frozen,
}

function forbiddenAt(level: IntegrityLevel): Flags {
  return level === IntegrityLevel.Frozen ? Flags.Configurable | Flags.Writable : Flags.Configurable;
}

/** Whether its shape lists all its own keys. */
function hasOnlyNames(object: JSObject): boolean {
  return object.shape.exotic === null && object.shape.indexed === null;
}

function isDenseArray(object: JSObject): boolean {
  return object.shape.kind === Kind.Array && object.shape.elementsKind !== ElementsKind.None;
}

function isOrdinaryOrArray({ shape }: JSObject): boolean {
  return shape.exotic === null || shape.kind === Kind.Array;
}

function isAtLevel(realm: Realm, object: JSObject, level: IntegrityLevel): boolean {
  if (object.shape.isExtensible) return false;
  const shape = finishedShape(object);
  const forbidden = forbiddenAt(level);
  if (keyListsOf(realm.meter, shape).attributes & forbidden) return false;
  if (shape.elementsKind === ElementsKind.Frozen) return true;
  if (shape.kind === Kind.Array && (getOwnProperty(realm, object, "length") as Descriptor).flags & forbidden)
    return false;
  return !indexedStoreOf(object)?.hasAnyAttribute(realm.meter, forbidden);
}

/** Pays for the named properties, and gives the attributes that any of them has. */
function surveyNames(realm: Realm, object: JSObject): Flags {
  const shape = finishedShape(object);
  const properties = shape.dictionary === null ? shape.list.items : shape.properties();
  const total = shape.dictionary === null ? shape.count : properties.length;
  let count = 0;
  let attributes = Flags.None;
  for (let position = 0; position < total; position++) {
    const { flags } = properties[position];
    if (flags & Flags.Hidden) continue;
    count++;
    attributes |= flags;
  }
  realm.meter.charge(count);
  return attributes;
}

/** For the elements and the `length` of an array that is not `Double`. */
function payForElements(realm: Realm, array: JSObject): void {
  const { elements } = array as SpecialObject;
  let count = 1;
  for (let index = 0; index < elements.length; index++) {
    if ((index & 4095) === 4095) realm.meter.tick(1024);
    if (elements[index] !== HOLE) count++;
  }
  realm.meter.charge(count);
}

function restrictNames(realm: Realm, object: JSObject, level: IntegrityLevel): void {
  if (surveyNames(realm, object) & forbiddenAt(level)) dropAttributes(realm, object, level);
}

function dropAttributes(realm: Realm, object: JSObject, level: IntegrityLevel): void {
  reshape(realm, object, object.shape.prototype, ({ flags }) =>
    flags & Flags.Hidden ? flags : flags & ~forbiddenAt(level),
  );
}

/** An immutable library freezes all that it makes, so a shape of plain data remembers where that leads. */
function freezeRecord(realm: Realm, object: JSObject): void {
  const { shape } = object;
  // First, since a census forgets `frozen`.
  realm.meter.charge(shape.count);
  const { frozen, count } = shape;
  if (frozen === null || frozen.capacity !== shape.capacity) {
    if (count > 0) dropAttributes(realm, object, IntegrityLevel.Frozen);
    preventExtensions(realm, object);
    shape.frozen = object.shape;
    return;
  }
  for (let position = 0; position < count; position++)
    carryOver(object, shape.list.items[position], frozen.list.items[position]);
  object.shape = frozen;
}

/** https://tc39.es/ecma262/#sec-setintegritylevel */
export function setIntegrityLevel(realm: Realm, object: JSObject, level: IntegrityLevel): boolean {
  const { shape } = object;
  if (
    level === IntegrityLevel.Frozen &&
    shape.kind === Kind.Plain &&
    shape.isExtensible &&
    isRecordShape(realm.meter, shape)
  ) {
    freezeRecord(realm, object);
    return true;
  }
  if (isOrdinaryOrArray(object) && isAtLevel(realm, object, level)) return true;
  if (hasOnlyNames(object)) {
    restrictNames(realm, object, level);
    return preventExtensions(realm, object);
  }
  if (level === IntegrityLevel.Frozen && isDenseArray(object)) {
    makeTagged(realm, object as JSArray);
    payForElements(realm, object);
    restrictNames(realm, object, level);
    changeVariant(realm, object, ElementsKind.Frozen, false);
    return true;
  }
  if (!preventExtensions(realm, object)) return false;
  for (const key of realm.root(ownPropertyKeys(realm, object))) {
    // It can grow the object, which only a poll would notice.
    realm.meter.reserve(0);
    realm.meter.tick(32);
    const restriction = new Descriptor();
    restriction.configurable = false;
    if (level === IntegrityLevel.Frozen) {
      const current = getOwnProperty(realm, object, key);
      if (current === undefined) continue;
      if (current.isData) restriction.writable = false;
    }
    definePropertyOrThrow(realm, object, key, restriction);
  }
  return true;
}

/** https://tc39.es/ecma262/#sec-testintegritylevel */
export function testIntegrityLevel(realm: Realm, object: JSObject, level: IntegrityLevel): boolean {
  if (isOrdinaryOrArray(object)) return isAtLevel(realm, object, level);
  if (isExtensible(realm, object)) return false;
  for (const key of realm.root(ownPropertyKeys(realm, object))) {
    realm.meter.tick(8);
    if ((getOwnProperty(realm, object, key)?.flags ?? Flags.None) & forbiddenAt(level)) return false;
  }
  return true;
}
