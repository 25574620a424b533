// The operators, for operands of any type. The interpreter and compiled code handle numbers themselves.
import { peek } from "./access.ts";
import { type BigIntOperator, bigIntOperation, bigIntValue, stringToBigInt } from "./bigints.ts";
import { call, storedPrototype } from "./calls.ts";
import { toJSString, toNumber, toNumeric, toPrimitive } from "./conversions.ts";
import { getFixed, getMethod, getPrototypeOf, hasProperty } from "./objects.ts";
import { toPropertyKey } from "./property-keys.ts";
import type { Realm } from "./realm.ts";
import { concatenate, expectCopying, stringLength, textOf } from "./strings.ts";
import { SYMBOLS } from "./symbols.ts";
import {
  isBigInt,
  isCallable,
  isClosure,
  isObject,
  isString,
  type JSBigInt,
  type JSObject,
  type Primitive,
  type Value,
} from "./values.ts";

export function add(realm: Realm, left: Value, right: Value): Value {
  if (isString(left) && isString(right)) return concatenate(realm, left, right);
  if (typeof left === "bigint" && typeof right === "bigint") return bigIntOperation(realm, "+", left, right);
  if (typeof left === "string" && typeof right === "number") return concatenate(realm, left, `${right}`);
  if (typeof left === "number" && typeof right === "string") return concatenate(realm, `${left}`, right);
  const mark = realm.markRoots();
  const first = realm.root(toPrimitive(realm, left));
  const second = toPrimitive(realm, right);
  realm.releaseRoots(mark);
  if (isString(first) || isString(second))
    return concatenate(realm, toJSString(realm, first), toJSString(realm, second));
  return arithmetic(realm, "+", first, second);
}

/** https://tc39.es/ecma262/#sec-applystringornumericbinaryoperator, past its case for strings. */
export function arithmetic(realm: Realm, operator: BigIntOperator, left: Value, right: Value): number | JSBigInt {
  const a = toNumeric(realm, left);
  const b = toNumeric(realm, right);
  if (typeof a !== "number" && typeof b !== "number") return bigIntOperation(realm, operator, a, b);
  if (typeof a !== "number" || typeof b !== "number") {
    throw realm.typeError("Cannot mix BigInt and other types, use explicit conversions");
  }
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return a / b;
    case "%":
      return a % b;
    case "**":
      return a ** b;
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    case "<<":
      return a << b;
    case ">>":
      return a >> b;
    case ">>>":
      return a >>> b;
  }
}

export function negate(realm: Realm, value: Value): number | JSBigInt {
  const numeric = toNumeric(realm, value);
  return typeof numeric === "number" ? -numeric : bigIntOperation(realm, "-", 0n, numeric);
}

export function bitNot(realm: Realm, value: Value): number | JSBigInt {
  const numeric = toNumeric(realm, value);
  return typeof numeric === "number" ? ~numeric : bigIntOperation(realm, "-", -1n, numeric);
}

/** `step` is 1 or -1. */
export function increment(realm: Realm, value: Value, step: number): number | JSBigInt {
  const numeric = toNumeric(realm, value);
  return typeof numeric === "number" ? numeric + step : bigIntOperation(realm, "+", numeric, step > 0 ? 1n : -1n);
}

/** Negative, zero or positive as `left` is below, equal to or above `right`, and NaN if they have no order. */
export function compare(realm: Realm, left: Value, right: Value): number {
  if (typeof left === "number" && typeof right === "number") return order(left, right);
  if (typeof left === "string" && typeof right === "string") return left < right ? -1 : left === right ? 0 : 1;
  if (typeof left === "bigint" && typeof right === "bigint") return left < right ? -1 : left === right ? 0 : 1;
  const mark = realm.markRoots();
  const first = realm.root(toPrimitive(realm, left, "number"));
  const second = toPrimitive(realm, right, "number");
  realm.releaseRoots(mark);
  if (isString(first) && isString(second)) {
    const firstText = textOf(realm, first);
    const secondText = textOf(realm, second);
    const length = Math.min(stringLength(first), stringLength(second));
    realm.meter.tick(length >> 4);
    expectCopying(realm, length);
    return order(firstText, secondText);
  }
  return order(comparable(realm, first, second), comparable(realm, second, first));
}

function comparable(realm: Realm, value: Primitive, other: Primitive): number | bigint {
  if (isBigInt(value)) return bigIntValue(value);
  if (isString(value) && isBigInt(other)) return stringToBigInt(realm, textOf(realm, value)) ?? NaN;
  return toNumber(realm, value);
}

function order<Operand extends string | number | bigint>(left: Operand, right: Operand): number {
  if (left < right) return -1;
  if (left > right) return 1;
  return left <= right ? 0 : NaN;
}

export function isIn(realm: Realm, key: Value, object: Value): boolean {
  if (isObject(object)) return hasProperty(realm, object, toPropertyKey(realm, key));
  throw realm.typeError(`Cannot use 'in' operator to search for ${realm.describe(key)} in ${realm.describe(object)}`);
}

/** Whether `instanceof` on it does nothing but OrdinaryHasInstance. */
export function hasOrdinaryInstanceCheck(realm: Realm, maker: JSObject): boolean {
  return peek(realm, maker, SYMBOLS.hasInstance) === realm.forwarders.hasInstance;
}

/** https://tc39.es/ecma262/#sec-instanceofoperator */
export function isInstanceOf(realm: Realm, value: Value, maker: Value): boolean {
  if (!isObject(maker)) throw realm.typeError("Right-hand side of 'instanceof' is not an object");
  if (hasOrdinaryInstanceCheck(realm, maker)) return ordinaryHasInstance(realm, maker, value);
  const check = getMethod(realm, maker, SYMBOLS.hasInstance);
  if (check !== undefined) return Boolean(call(realm, check, maker, value));
  if (!isCallable(maker)) throw realm.typeError("Right-hand side of 'instanceof' is not callable");
  return ordinaryHasInstance(realm, maker, value);
}

export function ordinaryHasInstance(realm: Realm, maker: Value, value: Value): boolean {
  if (!isCallable(maker)) return false;
  const target = maker.shape.exotic === null ? maker.data.definition?.target : null;
  if (target) {
    realm.stack.enter(realm);
    const answer = isInstanceOf(realm, value, target(realm, maker));
    realm.stack.leave();
    return answer;
  }
  if (!isObject(value)) return false;
  const stored = isClosure(maker) ? storedPrototype(maker.data, maker) : undefined;
  const prototype = stored ?? getFixed(realm, maker, "prototype");
  if (isObject(prototype)) return inheritsFrom(realm, value, prototype);
  throw realm.typeError(`Function has non-object prototype ${realm.describe(prototype)} in instanceof check`);
}

export function inheritsFrom(realm: Realm, value: Value, prototype: JSObject): boolean {
  if (!isObject(value)) return false;
  for (let link = getPrototypeOf(realm, value); link !== null; link = getPrototypeOf(realm, link)) {
    if (link === prototype) return true;
    realm.meter.tick(1);
  }
  return false;
}
