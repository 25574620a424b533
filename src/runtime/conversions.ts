// https://tc39.es/ecma262/#sec-type-conversion. ToBoolean is the host's own truthiness, for every guest value.
import { bigIntToString, bigIntValue, makeBigInt, stringToBigInt } from "./bigints.ts";
import { call } from "./calls.ts";
import { stringToNumber } from "./number-text.ts";
import { getFixed, getMethod } from "./objects.ts";
import type { Realm } from "./realm.ts";
import { makeString, textOf } from "./strings.ts";
import { SYMBOLS } from "./symbols.ts";
import {
  isBigInt,
  isCallable,
  isNullish,
  isObject,
  isString,
  type JSBigInt,
  type JSFunction,
  type JSObject,
  type JSString,
  type Primitive,
  type Value,
} from "./values.ts";
import { wrapPrimitive } from "./wrappers.ts";

export type Hint = "default" | "string" | "number";

export function toPrimitive(realm: Realm, value: Value, hint: Hint = "default"): Primitive {
  if (!isObject(value)) return value;
  const convert = getMethod(realm, value, SYMBOLS.toPrimitive);
  if (convert === undefined) return ordinaryToPrimitive(realm, value, hint);
  const result = call(realm, convert, value, hint);
  if (isObject(result)) throw realm.typeError("Cannot convert object to primitive value");
  return result;
}

export function ordinaryToPrimitive(realm: Realm, object: JSObject, hint: Hint): Primitive {
  const first = tryConversion(realm, object, hint === "string" ? "toString" : "valueOf");
  if (!isObject(first)) return first;
  const second = tryConversion(realm, object, hint === "string" ? "valueOf" : "toString");
  if (!isObject(second)) return second;
  throw realm.typeError("Cannot convert object to primitive value");
}

/** Gives an object where the method is missing, or gives one. */
function tryConversion(realm: Realm, object: JSObject, name: string): Value {
  const method = getFixed(realm, object, name);
  return isCallable(method) ? call(realm, method, object) : object;
}

export function toNumber(realm: Realm, value: Value): number {
  return typeof value === "number" ? value : convertToNumber(realm, value);
}

function convertToNumber(realm: Realm, value: Value): number {
  if (typeof value === "string") return stringToNumber(realm.meter, value);
  const primitive = toPrimitive(realm, value, "number");
  if (typeof primitive === "number") return primitive;
  if (typeof primitive === "symbol") throw realm.typeError("Cannot convert a Symbol value to a number");
  if (isBigInt(primitive)) throw realm.typeError("Cannot convert a BigInt value to a number");
  if (typeof primitive !== "object" || primitive === null) return Number(primitive);
  const text = textOf(realm, primitive);
  realm.meter.tick(text.length >> 2);
  return stringToNumber(realm.meter, text);
}

export function toNumeric(realm: Realm, value: Value): number | JSBigInt {
  if (typeof value === "number") return value;
  const primitive = toPrimitive(realm, value, "number");
  return isBigInt(primitive) ? primitive : toNumber(realm, primitive);
}

export function toIntegerOrInfinity(realm: Realm, value: Value): number {
  if (typeof value === "number" && (value | 0) === value) return value | 0;
  return Math.trunc(toNumber(realm, value)) || 0;
}

export function toInt32(realm: Realm, value: Value): number {
  return toNumber(realm, value) | 0;
}

export function toUint32(realm: Realm, value: Value): number {
  return toNumber(realm, value) >>> 0;
}

export function toLength(realm: Realm, value: Value): number {
  if (typeof value === "number" && (value | 0) === value && value >= 0) return value | 0;
  return Math.min(Math.max(toIntegerOrInfinity(realm, value), 0), Number.MAX_SAFE_INTEGER);
}

/** `what` names the value in the error: "array buffer length". */
export function toIndex(realm: Realm, value: Value, what = "index"): number {
  const index = toIntegerOrInfinity(realm, value);
  if (index < 0 || index > Number.MAX_SAFE_INTEGER) throw realm.rangeError(`Invalid ${what}: ${index}`);
  return index;
}

/** A `start` or `end` argument: negative counts from the end, and the result lies in 0 to `length`. */
export function toRelativeIndex(realm: Realm, value: Value, length: number, ifUndefined: number): number {
  if (value === undefined) return ifUndefined;
  if (typeof value === "number" && (value | 0) === value && value >= 0 && value <= length) return value | 0;
  const index = toIntegerOrInfinity(realm, value);
  return index < 0 ? Math.max(length + index, 0) : Math.min(index, length);
}

/** The host's BigInt. Give it back to the guest through `makeBigInt`. */
export function toBigInt(realm: Realm, value: Value): bigint {
  const primitive = toPrimitive(realm, value, "number");
  if (isBigInt(primitive)) return bigIntValue(primitive);
  if (typeof primitive === "boolean") return primitive ? 1n : 0n;
  if (!isString(primitive)) throw realm.typeError(`Cannot convert ${realm.describe(primitive)} to a BigInt`);
  const parsed = stringToBigInt(realm, textOf(realm, primitive));
  if (parsed === undefined) throw realm.syntaxError(`Cannot convert ${realm.describe(primitive)} to a BigInt`);
  return bigIntValue(makeBigInt(realm, parsed));
}

/** ToString, as a guest string. */
export function toJSString(realm: Realm, value: Value): JSString {
  if (typeof value === "string") return value;
  if (typeof value === "number") return makeString(realm, `${value}`);
  const primitive = toPrimitive(realm, value, "string");
  if (isString(primitive)) return primitive;
  if (typeof primitive === "symbol") throw realm.typeError("Cannot convert a Symbol value to a string");
  return makeString(realm, isBigInt(primitive) ? bigIntToString(realm, primitive) : String(primitive));
}

/** ToString, as flat host text of any length. It is a guest value again only through `makeString` or `substring`. */
export function toString(realm: Realm, value: Value): string {
  return typeof value === "string" ? value : textOf(realm, toJSString(realm, value));
}

export function toObject(realm: Realm, value: Value): JSObject {
  if (isObject(value)) return value;
  if (isNullish(value)) throw realm.typeError("Cannot convert undefined or null to object");
  return wrapPrimitive(realm, value, realm.prototypeOfPrimitive(value));
}

/** `method` is as the guest would write it: "String.prototype.trim". */
export function requireObjectCoercible(realm: Realm, value: Value, method: string): Value {
  if (isNullish(value)) throw realm.typeError(`${method} called on null or undefined`);
  return value;
}

export function requireCallable(realm: Realm, value: Value): JSFunction {
  if (isCallable(value)) return value;
  throw realm.typeError(`${realm.describe(value)} is not a function`);
}
