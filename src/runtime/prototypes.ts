// Objects as prototypes, and the making of objects that inherit from them.

import type { JSArray } from "./array-storage.ts";
import { makeSparse } from "./array-storage.ts";
import { allocatePlain, allocateSpecial, Capacity, capacityFor, NO_VALUES } from "./layouts.ts";
import { toDictionary } from "./named-properties.ts";
import { type ObjectClass, PLAIN } from "./object-class.ts";
import type { Realm } from "./realm.ts";
import { type AnyClass, type Dictionary, ElementsKind, SHAPE_BYTES, Shape, Sharing } from "./shape.ts";
import { type JSObject, Kind, type SpecialObject } from "./values.ts";

/** About what the `data` of a special object takes. */
export const INTERNAL_SLOTS_BYTES = 64;

/** A longer chain would need the clock, and a walk that is cut short must not leave its end unwatched. */
const MAX_WATCHED_DEPTH = 64;

/** A prototype is a dictionary, so that each change to it can reach the caches that looked through it. */
export function becomePrototype(realm: Realm, object: JSObject): Dictionary {
  const known = object.shape.dictionary;
  if (known !== null && known.roots !== null) return known;
  if (object.shape.kind === Kind.Array) makeSparse(realm, object as JSArray);
  const dictionary = toDictionary(realm, object);
  dictionary.roots = [];
  dictionary.sharing = Sharing.Never;
  return dictionary;
}

/** Call it before a dense array, a string or an arguments object inherits from it: see `Agent.noIndexedPrototypes`. */
export function standBehindLists(realm: Realm, prototype: JSObject): void {
  const { noIndexedPrototypes } = realm.agent;
  let link: JSObject | null = prototype;
  for (let depth = 0; link !== null && noIndexedPrototypes.isValid; depth++) {
    const dictionary = becomePrototype(realm, link);
    if (dictionary.isBehindLists) return;
    dictionary.isBehindLists = true;
    if (hasIndices(link) || depth === MAX_WATCHED_DEPTH) noIndexedPrototypes.invalidate();
    link = link.shape.prototype;
  }
}

/** Whether a prototype, or one behind it, may have an indexed property. */
export function mayLendIndices(prototype: JSObject | null): boolean {
  for (let link = prototype, depth = 0; link !== null; link = link.shape.prototype, depth++)
    if (hasIndices(link) || depth === MAX_WATCHED_DEPTH) return true;
  return false;
}

/** For a prototype. An array has moved its elements to the store by then, and `String.prototype` wraps the empty string. */
function hasIndices(prototype: JSObject): boolean {
  const { indexed, exotic, kind } = prototype.shape;
  return indexed !== null || (exotic !== null && kind !== Kind.Array && (prototype as SpecialObject).data !== "");
}

/** The shared shape with no properties. */
export function rootShape(
  realm: Realm,
  objectClass: AnyClass,
  prototype: JSObject | null,
  capacity: Capacity,
  elementsKind = ElementsKind.None,
  isUnfinished = false,
): Shape {
  const roots = prototype === null ? realm.agent.orphanRoots : (becomePrototype(realm, prototype).roots as Shape[]);
  for (let index = 0; index < roots.length; index++) {
    const root = roots[index];
    if (root.objectClass !== objectClass || root.capacity !== capacity) continue;
    if (root.elementsKind === elementsKind && root.isUnfinished === isUnfinished) return root;
  }
  realm.meter.allocate(SHAPE_BYTES);
  const root = new Shape(objectClass, prototype, capacity, elementsKind);
  root.isUnfinished = isUnfinished;
  roots.push(root);
  return root;
}

export function createPlain(realm: Realm, shape: Shape): JSObject {
  realm.meter.allocate(shape.bytes);
  return allocatePlain(shape);
}

/** OrdinaryObjectCreate. The prototype defaults to the realm's `Object.prototype`. */
export function createObject(
  realm: Realm,
  prototype: JSObject | null = realm.objectPrototype,
  expectedCount: number = Capacity.Small,
): JSObject {
  return createPlain(realm, rootShape(realm, PLAIN, prototype, capacityFor(expectedCount)));
}

/** An object with internal slots. The census finds what `data` holds by itself: see census.ts. */
export function createSpecial<Data>(
  realm: Realm,
  objectClass: ObjectClass<Data>,
  prototype: JSObject | null,
  data: Data,
): SpecialObject<Data> {
  const shape = rootShape(realm, objectClass, prototype, Capacity.Special);
  realm.meter.allocate(shape.bytes + INTERNAL_SLOTS_BYTES);
  return allocateSpecial(shape, NO_VALUES, data);
}
