import { bigIntValue, stringToBigInt } from "./bigints.ts";
import { toNumber, toPrimitive } from "./conversions.ts";
import type { Realm } from "./realm.ts";
import { expectCopying, stringLength, textOf } from "./strings.ts";
import {
  isBigInt,
  isCell,
  isLongString,
  isNullish,
  isObject,
  isString,
  Kind,
  type LargeBigInt,
  type LongString,
  type Value,
} from "./values.ts";

/** Runs neither guest code nor a census. */
export function isStrictlyEqual(realm: Realm, left: Value, right: Value): boolean {
  return (
    left === right ||
    (isCell(left) && left.shape.kind < Kind.Plain && isEqualBox(realm, left as LongString | LargeBigInt, right))
  );
}

function isEqualBox(realm: Realm, left: LongString | LargeBigInt, right: Value): boolean {
  if (!isCell(right) || right.shape !== left.shape) return false;
  if (!isLongString(left)) {
    realm.meter.tick(left.data.bytes >> 4);
    return left.data.value === (right as LargeBigInt).data.value;
  }
  if (stringLength(left) !== stringLength(right as LongString)) return false;
  realm.meter.tick(stringLength(left) >> 4);
  const leftText = textOf(realm, left);
  const rightText = textOf(realm, right as LongString);
  expectCopying(realm, leftText.length);
  return leftText === rightText;
}

export function sameValue(realm: Realm, left: Value, right: Value): boolean {
  return typeof left === "number" ? Object.is(left, right) : isStrictlyEqual(realm, left, right);
}

export function sameValueZero(realm: Realm, left: Value, right: Value): boolean {
  return isStrictlyEqual(realm, left, right) || (left !== left && right !== right);
}

export function isLooselyEqual(realm: Realm, left: Value, right: Value): boolean {
  if (isNullish(left) || isNullish(right)) return isNullish(left) && isNullish(right);
  if (typeof left === "string" && typeof right === "string") return left === right;
  if (typeof left === typeof right && typeof left !== "object") return left === right;
  if (isObject(left)) return isObject(right) ? left === right : isLooselyEqual(realm, toPrimitive(realm, left), right);
  if (isObject(right)) return isLooselyEqual(realm, left, toPrimitive(realm, right));
  if (typeof left === "symbol" || typeof right === "symbol") return left === right;
  if (isString(left) && isString(right)) return isStrictlyEqual(realm, left, right);
  if (!isBigInt(left))
    return isBigInt(right) ? isLooselyEqual(realm, right, left) : toNumber(realm, left) === toNumber(realm, right);
  if (isBigInt(right)) return isStrictlyEqual(realm, left, right);
  if (isString(right)) return bigIntValue(left) === stringToBigInt(realm, textOf(realm, right));
  const number = toNumber(realm, right);
  return Number.isInteger(number) && bigIntValue(left) === BigInt(number);
}
