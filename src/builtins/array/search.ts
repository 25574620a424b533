// Looking for a value in an array-like. Each element looked at costs one unit of fuel.
import { isStrictlyEqual, sameValueZero } from "../../runtime/equality.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { isCell, type JSObject, Kind, type Value } from "../../runtime/values.ts";
import { searchRange } from "../binary/bulk.ts";
import { isTypedArray } from "../binary/typed-array-exotic.ts";
import { holdsDoubles } from "./dense.ts";
import { elementAt, elementOrHole, isReadableList } from "./elements.ts";

/** The host's search cannot be interrupted, and one comparison of short strings can take tens of nanoseconds. */
const MAX_HOST_SEARCH_LENGTH = 2 ** 17;

/** Whether the host's `===` decides equality with it, and no hole can match it. */
export function isFoundByIdentity(wanted: Value): boolean {
  return isCell(wanted) ? wanted.shape.kind >= Kind.Plain : wanted !== undefined && wanted === wanted;
}

/** The first match from `start`, which is below `length`, or -1. */
export function findElement(
  realm: Realm,
  object: JSObject,
  wanted: Value,
  start: number,
  length: number,
  isIncludes: boolean,
): number {
  if (isTypedArray(object) && object.elements.length === length && object.shape.elementsKind < ElementsKind.Float16) {
    if (typeof wanted === "number" && wanted === wanted) return searchRange(realm, object.elements, wanted, start);
  }
  const isSmall = length - start <= MAX_HOST_SEARCH_LENGTH;
  if (isSmall && isReadableList(realm, object) && object.elements.length === length && isFoundByIdentity(wanted)) {
    const found = holdsDoubles(object)
      ? object.elements.indexOf(wanted, start)
      : object.elements.indexOf(wanted, start);
    realm.meter.charge((found < 0 ? length : found + 1) - start);
    return found;
  }
  for (let index = start; index < length; index++) {
    realm.meter.charge(1);
    const isMatch = isIncludes
      ? sameValueZero(realm, wanted, elementAt(realm, object, index))
      : isStrictlyEqual(realm, wanted, elementOrHole(realm, object, index));
    if (isMatch) return index;
  }
  return -1;
}

export function findLastElement(realm: Realm, object: JSObject, wanted: Value, start: number): number {
  for (let index = start; index >= 0; index--) {
    realm.meter.charge(1);
    if (isStrictlyEqual(realm, wanted, elementOrHole(realm, object, index))) return index;
  }
  return -1;
}
