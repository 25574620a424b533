// https://tc39.es/ecma262/#sec-number-objects, and the global functions on numbers.

import { lengthOf } from "../../regexp/host-text.ts";
import { bigIntValue } from "../../runtime/bigints.ts";
import { toInt32, toIntegerOrInfinity, toNumber, toNumeric, toString } from "../../runtime/conversions.ts";
import {
  builtinClass,
  constant,
  globalFunction,
  type IntrinsicDefinition,
  method,
  type PropertyDefinition,
  reference,
} from "../../runtime/definitions.ts";
import { parseDecimal, parseInteger } from "../../runtime/number-text.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString } from "../../runtime/strings.ts";
import type { Value } from "../../runtime/values.ts";
import { NUMBER_WRAPPER } from "../../runtime/wrappers.ts";
import { formatLocaleNumber } from "../intl/locale-text.ts";

const MAX_DIGITS = 100;

export function thisNumberValue(realm: Realm, receiver: Value, name: string): number {
  return typeof receiver === "number" ? receiver : NUMBER_WRAPPER.require(realm, receiver, name).data;
}

export function toRadix(realm: Realm, value: Value): number {
  const radix = value === undefined ? 10 : toIntegerOrInfinity(realm, value);
  if (radix < 2 || radix > 36) throw realm.rangeError("toString() radix must be between 2 and 36");
  return radix;
}

function numberFrom(realm: Realm, values: Value[]): number {
  const numeric = values.length === 0 ? 0 : toNumeric(realm, values[0]);
  return typeof numeric === "number" ? numeric : Number(bigIntValue(numeric));
}

function checkDigits(realm: Realm, digits: number, least: number, name: string): number {
  if (digits >= least && digits <= MAX_DIGITS) return digits;
  throw realm.rangeError(`${name}() argument must be between ${least} and ${MAX_DIGITS}`);
}

function formatted(realm: Realm, text: string): Value {
  realm.meter.charge(4 + lengthOf(text));
  return makeString(realm, text);
}

function textToParse(realm: Realm, value: Value): string {
  const text = toString(realm, value);
  realm.meter.charge(lengthOf(text) >> 2);
  return text;
}

/** Whether it is a number whose text has no exponent, and all the digits of its whole part. */
export function hasPlainDigits(value: Value): value is number {
  return typeof value === "number" && (value === 0 || (Math.abs(value) >= 1e-6 && Math.abs(value) < 2 ** 53));
}

const STATICS: readonly PropertyDefinition[] = [
  method("isFinite", 1, (_realm, _receiver, value) => Number.isFinite(value)),
  method("isInteger", 1, (_realm, _receiver, value) => Number.isInteger(value)),
  method("isNaN", 1, (_realm, _receiver, value) => Number.isNaN(value)),
  method("isSafeInteger", 1, (_realm, _receiver, value) => Number.isSafeInteger(value)),
  reference("parseFloat", "parseFloat"),
  reference("parseInt", "parseInt"),
  constant("MAX_VALUE", Number.MAX_VALUE),
  constant("MIN_VALUE", Number.MIN_VALUE),
  constant("NaN", NaN),
  constant("NEGATIVE_INFINITY", -Infinity),
  constant("POSITIVE_INFINITY", Infinity),
  constant("MAX_SAFE_INTEGER", Number.MAX_SAFE_INTEGER),
  constant("MIN_SAFE_INTEGER", Number.MIN_SAFE_INTEGER),
  constant("EPSILON", Number.EPSILON),
];

const MEMBERS: readonly PropertyDefinition[] = [
  method("toExponential", 1, (realm, receiver, fractionDigits) => {
    const number = thisNumberValue(realm, receiver, "Number.prototype.toExponential");
    const digits = toIntegerOrInfinity(realm, fractionDigits);
    if (!Number.isFinite(number)) return String(number);
    checkDigits(realm, digits, 0, "toExponential");
    return formatted(realm, number.toExponential(fractionDigits === undefined ? undefined : digits));
  }),
  method("toFixed", 1, (realm, receiver, fractionDigits) => {
    const number = thisNumberValue(realm, receiver, "Number.prototype.toFixed");
    return formatted(
      realm,
      number.toFixed(checkDigits(realm, toIntegerOrInfinity(realm, fractionDigits), 0, "toFixed")),
    );
  }),
  method("toPrecision", 1, (realm, receiver, precision) => {
    const number = thisNumberValue(realm, receiver, "Number.prototype.toPrecision");
    const digits = toIntegerOrInfinity(realm, precision);
    if (precision === undefined || !Number.isFinite(number)) return formatted(realm, String(number));
    return formatted(realm, number.toPrecision(checkDigits(realm, digits, 1, "toPrecision")));
  }),
  method("toString", 1, (realm, receiver, value) => {
    const number = thisNumberValue(realm, receiver, "Number.prototype.toString");
    const radix = toRadix(realm, value);
    return formatted(realm, radix === 10 ? String(number) : number.toString(radix));
  }),
  method("toLocaleString", 0, (realm, receiver, locales, options) => {
    const value = thisNumberValue(realm, receiver, "Number.prototype.toLocaleString");
    return makeString(realm, formatLocaleNumber(realm, value, locales, options));
  }),
  method("valueOf", 0, (realm, receiver) => thisNumberValue(realm, receiver, "Number.prototype.valueOf")),
];

export const NUMBER_INTRINSICS: readonly IntrinsicDefinition[] = [
  ...builtinClass({
    name: "Number",
    length: 1,
    callList: (realm, _receiver, values) => numberFrom(realm, values),
    construct(realm, values, newTarget) {
      const number = numberFrom(realm, values);
      return createSpecial(
        realm,
        NUMBER_WRAPPER,
        getPrototypeFromConstructor(realm, newTarget, "Number.prototype"),
        number,
      );
    },
    createPrototype: (realm, parent) => createSpecial(realm, NUMBER_WRAPPER, parent, 0),
    statics: STATICS,
    members: MEMBERS,
  }),
  globalFunction("parseFloat", 1, (realm, _receiver, value) => parseDecimal(realm.meter, textToParse(realm, value))),
  globalFunction("parseInt", 2, (realm, _receiver, value, radix) =>
    (radix === undefined || radix === 10) && hasPlainDigits(value)
      ? Math.trunc(value + 0)
      : parseInteger(realm.meter, textToParse(realm, value), radix === undefined ? 0 : toInt32(realm, radix)),
  ),
  globalFunction("isFinite", 1, (realm, _receiver, value) => Number.isFinite(toNumber(realm, value))),
  globalFunction("isNaN", 1, (realm, _receiver, value) => Number.isNaN(toNumber(realm, value))),
];
