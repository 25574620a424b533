// The common cases of an access by any key. They run no guest code and no census, and record no feedback.
import { lengthOf } from "../regexp/host-text.ts";
import { AccessKind, noteAddition, tryAddAgain } from "../runtime/access.ts";
import { arrayLength, denseElement, isArrayObject, type JSArray } from "../runtime/array-storage.ts";
import { sharedCharacterOf } from "../runtime/characters.ts";
import { indexedStoreOf } from "../runtime/indexed-store.ts";
import { bitOfKey, KeyBit } from "../runtime/key-filter.ts";
import { readSlot } from "../runtime/layouts.ts";
import { addProperty, assignProperty, readProperty } from "../runtime/named-properties.ts";
import { Flags } from "../runtime/property.ts";
import { indexToKey, nameToKey } from "../runtime/property-keys.ts";
import { findByIndex, MAX_QUICK_DEPTH, tryGetByIndex } from "../runtime/quick-elements.ts";
import type { Realm } from "../runtime/realm.ts";
import type { Shape } from "../runtime/shape.ts";
import { HOLE, isObject, isString, type JSObject, Kind, type NamedKey, type Value } from "../runtime/values.ts";

/** Each `tryGet` gives `HOLE` where it cannot give the value. */
export function tryGetKeyed(base: Value, key: Value): Value {
  if (!isObject(base)) return tryGetCharacter(base, key);
  if (typeof key === "string" || typeof key === "symbol") return tryGetByName(base, key);
  if (isQuickIndex(key)) return tryGetByIndex(base, key | 0);
  if (key === undefined) return tryGetByName(base, "undefined");
  if (typeof key !== "number") return typeof key === "boolean" ? tryGetByName(base, `${key}`) : HOLE;
  const converted = indexToKey(key);
  return typeof converted === "number" ? tryGetByIndex(base, converted) : tryGetByName(base, converted);
}

function tryGetCharacter(base: Value, key: Value): Value {
  if (!isString(base) || !isQuickIndex(key)) return HOLE;
  const text = typeof base === "string" ? base : base.data >= 0 ? base.elements : "";
  return key < lengthOf(text) ? sharedCharacterOf(text, key | 0) : HOLE;
}

/** The name may spell an index. */
export function tryGetByName(base: JSObject, key: NamedKey): Value {
  const bit = bitOfKey(key);
  if (bit === KeyBit.Numeral) {
    const index = nameToKey(key as string);
    if (typeof index === "number") return tryGetByIndex(base, index);
  }
  let holder = base;
  for (let depth = 0; depth < MAX_QUICK_DEPTH; depth++) {
    const { shape } = holder;
    if (shape.isUnfinished || (shape.exotic !== null && shape.kind !== Kind.Array)) return HOLE;
    if (shape.kind === Kind.Array && key === "length") return arrayLength(holder as JSArray);
    const property = shape.findFiltered(key, bit);
    if (property !== undefined)
      return property.flags & (Flags.Accessor | Flags.Lazy) ? HOLE : readProperty(holder, property);
    if (shape.prototype === null) return undefined;
    holder = shape.prototype;
  }
  return HOLE;
}

/** For a name that is a constant of the caller, and spells no index. `hash` is the name's. */
export function tryGetByConstant(realm: Realm, base: Value, key: NamedKey, hash: number): Value {
  if (!isObject(base)) return HOLE;
  const access = realm.agent.accessCache.loadComputed(realm, base.shape, key, hash);
  if (access.kind === AccessKind.Slot) return readSlot(base, access.slot);
  return access.kind === AccessKind.Dictionary ? access.property.value : tryGetByName(base, key);
}

/** `key in base`, or `HOLE` where an object on the way cannot say by its shape. */
export function tryHasKeyed(key: Value, base: Value): Value {
  if (!isObject(base)) return HOLE;
  if (typeof key !== "string" && typeof key !== "symbol") {
    const found = isQuickIndex(key) ? findByIndex(base, key | 0, HOLE, undefined) : undefined;
    return found === undefined ? hasDenseElement(base, key) || HOLE : found !== HOLE;
  }
  const bit = bitOfKey(key);
  for (let { shape } = base, depth = 0; depth < MAX_QUICK_DEPTH; depth++) {
    const isOwn = tryHasName(shape, key, bit);
    if (isOwn !== false || shape.prototype === null) return isOwn;
    shape = shape.prototype.shape;
  }
  return HOLE;
}

/** `HOLE` unless the object's shape or its elements settle it. */
export function tryHasOwn(base: Value, key: Value): Value {
  if (!isObject(base)) return HOLE;
  if (typeof key === "string" || typeof key === "symbol") return tryHasName(base.shape, key, bitOfKey(key));
  if (base.shape.exotic === null && isQuickIndex(key)) return indexedStoreOf(base)?.has(key | 0) === true;
  return hasDenseElement(base, key) || HOLE;
}

function isQuickIndex(key: Value): key is number {
  return typeof key === "number" && (key | 0) === key && key >= 0;
}

function tryHasName(shape: Shape, key: NamedKey, bit: number): Value {
  if (shape.isUnfinished || (shape.exotic !== null && (shape.kind !== Kind.Array || key === "length"))) return HOLE;
  return shape.findFiltered(key, bit) !== undefined || (bit === KeyBit.Numeral && HOLE);
}

export function hasDenseElement(array: Value, index: Value): boolean {
  return isArrayObject(array) && isQuickIndex(index) && denseElement(array, index | 0) !== HOLE;
}

/** Overwrites or adds a data property. False where that takes more, or the name may spell an index. */
export function trySetByName(realm: Realm, base: JSObject, key: NamedKey, value: Value): boolean {
  if (tryAddAgain(realm, base, key, value)) return true;
  const { shape } = base;
  if (shape.exotic !== null || shape.isUnfinished) return false;
  const bit = bitOfKey(key);
  const own = shape.findFiltered(key, bit);
  if (own !== undefined) {
    if ((own.flags & (Flags.Writable | Flags.Lazy)) !== Flags.Writable) return false;
    assignProperty(realm, base, own, value);
    return true;
  }
  if (!shape.isExtensible || bit === KeyBit.Numeral) return false;
  for (let link = shape.prototype, depth = 0; link !== null; link = link.shape.prototype, depth++) {
    if (depth === MAX_QUICK_DEPTH || link.shape.exotic !== null || link.shape.findFiltered(key, bit) !== undefined)
      return false;
  }
  const earlier = shape.recentTransition;
  addProperty(realm, base, key, value);
  if (base.shape === earlier) noteAddition(realm, shape, key);
  return true;
}
