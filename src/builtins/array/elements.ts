// Reading and writing the elements of any array-like, quickly where it is a dense array.
import { isWritableDense, type JSArray, MAX_ARRAY_LENGTH, MAX_BULK_LENGTH } from "../../runtime/array-storage.ts";
import { toObject } from "../../runtime/conversions.ts";
import { deletePropertyOrThrow, get, hasProperty, listedElement, set } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import { findByIndex, tryGetByIndex } from "../../runtime/quick-elements.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { HOLE, isNullish, isObject, type JSObject, Kind, type Value } from "../../runtime/values.ts";
import { isTypedArray, typedElement } from "../binary/typed-array-exotic.ts";

export { MAX_BULK_LENGTH };

/** A rooted place for one value that changes from step to step. */
export class Held {
  value: Value = undefined;
}

/** ToObject, for the receiver of the `Array.prototype` method `name`. */
export function thisObject(realm: Realm, receiver: Value, name: string): JSObject {
  if (isObject(receiver)) return receiver;
  if (isNullish(receiver)) throw realm.typeError(`Array.prototype.${name} called on null or undefined`);
  return realm.root(toObject(realm, receiver));
}

/** Whether its list is all there is to see: reading a hole runs no guest code. */
export function isReadableList(realm: Realm, value: Value): value is JSArray {
  return (
    typeof value === "object" &&
    value !== null &&
    value.shape.kind === Kind.Array &&
    value.shape.elementsKind !== ElementsKind.None &&
    realm.agent.noIndexedPrototypes.isValid
  );
}

/** Whether changing its list directly cannot be told from the standard's steps. */
export function isWritableList(realm: Realm, value: Value): value is JSArray {
  return (
    typeof value === "object" &&
    value !== null &&
    isWritableDense(value.shape) &&
    realm.agent.noIndexedPrototypes.isValid
  );
}

/** Get. */
export function elementAt(realm: Realm, object: JSObject, index: number): Value {
  const element = listedElement(object, index);
  if (element !== HOLE) return element;
  if (index < MAX_ARRAY_LENGTH && isReadableList(realm, object)) return undefined;
  if (isTypedArray(object)) return typedElement(realm, object, index);
  const found = index < MAX_ARRAY_LENGTH ? tryGetByIndex(object, index) : HOLE;
  return found === HOLE ? get(realm, object, indexToKey(index)) : found;
}

/** HasProperty and then Get: `HOLE` for a missing element. */
export function elementOrHole(realm: Realm, object: JSObject, index: number): Value {
  const element = listedElement(object, index);
  if (element !== HOLE || (index < MAX_ARRAY_LENGTH && isReadableList(realm, object))) return element;
  return unlistedOrHole(realm, object, index);
}

function unlistedOrHole(realm: Realm, object: JSObject, index: number): Value {
  const found = index < MAX_ARRAY_LENGTH ? findByIndex(object, index, HOLE, undefined) : undefined;
  if (found !== undefined) return found;
  const key = indexToKey(index);
  return hasProperty(realm, object, key) ? get(realm, object, key) : HOLE;
}

/** Set, or DeletePropertyOrThrow for a `HOLE`. */
export function setOrDelete(realm: Realm, object: JSObject, index: number, value: Value): void {
  if (value === HOLE) deletePropertyOrThrow(realm, object, indexToKey(index));
  else set(realm, object, indexToKey(index), value);
}

/** The host moves elements many times faster than it runs a bytecode, so this many cost one unit of fuel. */
const MOVES_PER_UNIT = 32;

/** Pays for `count` moves or deletions at once. */
export function chargeMoves(realm: Realm, count: number): void {
  realm.meter.charge(Math.floor(count / MOVES_PER_UNIT));
}

/** Pays the same as `chargeMoves`, one step at a time. */
export function chargeMoveStep(realm: Realm, step: number): void {
  if (step % MOVES_PER_UNIT === MOVES_PER_UNIT - 1) realm.meter.charge(1);
  realm.meter.tick(8);
}

/** Moves `count` elements, holes too, in the order that suits overlapping ranges. */
export function moveElements(
  realm: Realm,
  object: JSObject,
  from: number,
  to: number,
  count: number,
  isBackward = from < to,
): void {
  for (let step = 0; step < count; step++) {
    chargeMoveStep(realm, step);
    const offset = isBackward ? count - 1 - step : step;
    setOrDelete(realm, object, to + offset, elementOrHole(realm, object, from + offset));
  }
}

export function requireSafeLength(realm: Realm, length: number): void {
  if (length > Number.MAX_SAFE_INTEGER) throw realm.typeError("Invalid array length: the most is 2 ** 53 - 1");
}

export function requireArrayLength(realm: Realm, length: number): void {
  if (length > MAX_ARRAY_LENGTH) throw realm.rangeError("Invalid array length");
}
