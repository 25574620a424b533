// https://tc39.es/ecma262/#sec-bigint-objects
import { bigIntToString, bigIntValue, bigIntWords, MAX_BIGINT_BITS, makeBigInt } from "../../runtime/bigints.ts";
import { toBigInt, toIndex, toPrimitive } from "../../runtime/conversions.ts";
import { builtinClass, method, type PropertyDefinition, toStringTag } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString } from "../../runtime/strings.ts";
import { argumentAt, isBigInt, type JSBigInt, type Value } from "../../runtime/values.ts";
import { BIGINT_WRAPPER } from "../../runtime/wrappers.ts";
import { formatLocaleNumber } from "../intl/locale-text.ts";
import { toRadix } from "./number.ts";

/** Any greater width gives the same result as this one: the value itself, or one that is too large. */
const MAX_WIDTH = MAX_BIGINT_BITS + 128;

export function thisBigIntValue(realm: Realm, receiver: Value, name: string): JSBigInt {
  return isBigInt(receiver) ? receiver : BIGINT_WRAPPER.require(realm, receiver, name).data;
}

function truncation(name: string, truncate: (width: number, value: bigint) => bigint): PropertyDefinition {
  return method(name, 2, (realm, _receiver, bits, value) => {
    const width = Math.min(toIndex(realm, bits, "bit count"), MAX_WIDTH);
    const result = makeBigInt(realm, truncate(width, toBigInt(realm, value)));
    realm.meter.charge(bigIntWords(result));
    return result;
  });
}

export const BIGINT_INTRINSICS = builtinClass({
  name: "BigInt",
  length: 1,
  callList(realm, _receiver, values) {
    const primitive = toPrimitive(realm, argumentAt(values, 0), "number");
    if (isBigInt(primitive)) return primitive;
    if (typeof primitive !== "number") return makeBigInt(realm, toBigInt(realm, primitive));
    if (Number.isInteger(primitive)) return makeBigInt(realm, BigInt(primitive));
    throw realm.rangeError(`The number ${primitive} cannot be converted to a BigInt because it is not an integer`);
  },
  construct(realm) {
    throw realm.typeError("BigInt is not a constructor");
  },
  statics: [truncation("asIntN", BigInt.asIntN), truncation("asUintN", BigInt.asUintN)],
  members: [
    method("toString", 0, (realm, receiver, radix) => {
      const value = thisBigIntValue(realm, receiver, "BigInt.prototype.toString");
      return makeString(realm, bigIntToString(realm, value, toRadix(realm, radix)));
    }),
    method("toLocaleString", 0, (realm, receiver, locales, options) => {
      const value = bigIntValue(thisBigIntValue(realm, receiver, "BigInt.prototype.toLocaleString"));
      return makeString(realm, formatLocaleNumber(realm, value, locales, options));
    }),
    method("valueOf", 0, (realm, receiver) => thisBigIntValue(realm, receiver, "BigInt.prototype.valueOf")),
    toStringTag("BigInt"),
  ],
});
