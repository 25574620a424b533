// https://tc39.es/ecma262/#sec-properties-of-the-string-constructor
import { appendUnits } from "../../regexp/utf16.ts";
import { toNumber, toObject, toString } from "../../runtime/conversions.ts";
import { type PropertyDefinition, variadicMethod } from "../../runtime/definitions.ts";
import { get, lengthOfArrayLike } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder } from "../../runtime/strings.ts";
import { argumentAt, type JSString, type Value } from "../../runtime/values.ts";

/** How many numbers go to the host in one call. */
const BATCH = 1024;

function toCodePoint(realm: Realm, value: Value): number {
  const number = toNumber(realm, value);
  if (Number.isInteger(number) && number >= 0 && number <= 0x10ffff) return number | 0;
  throw realm.rangeError(`Invalid code point ${number}`);
}

/** The host truncates each number to a code unit itself. */
function fromCodeUnits(realm: Realm, batch: Value[]): string {
  for (let index = 0; index < batch.length; index++)
    if (typeof batch[index] !== "number") batch[index] = toNumber(realm, batch[index]);
  return String.fromCharCode(...(batch as number[]));
}

function fromCodePoints(realm: Realm, batch: Value[]): string {
  const units: number[] = [];
  for (let index = 0; index < batch.length; index++) appendUnits(units, toCodePoint(realm, batch[index]));
  return String.fromCharCode(...units);
}

function fromNumbers(realm: Realm, values: readonly Value[], convert: typeof fromCodePoints): JSString {
  const result = realm.root(new StringBuilder(realm));
  for (let start = 0; start < values.length; start += BATCH) {
    const end = Math.min(start + BATCH, values.length);
    realm.meter.charge(2 * (end - start));
    result.append(convert(realm, values.slice(start, end)));
  }
  return result.finish();
}

export const STRING_STATICS: readonly PropertyDefinition[] = [
  variadicMethod("fromCharCode", 1, (realm, _receiver, values) =>
    values.length === 1 ? String.fromCharCode(toNumber(realm, values[0])) : fromNumbers(realm, values, fromCodeUnits),
  ),
  variadicMethod("fromCodePoint", 1, (realm, _receiver, values) =>
    values.length === 1
      ? String.fromCodePoint(toCodePoint(realm, values[0]))
      : fromNumbers(realm, values, fromCodePoints),
  ),
  variadicMethod("raw", 1, (realm, _receiver, values) => {
    const literals = realm.root(toObject(realm, get(realm, toObject(realm, argumentAt(values, 0)), "raw")));
    const count = lengthOfArrayLike(realm, literals);
    const result = realm.root(new StringBuilder(realm));
    for (let index = 0; index < count; index++) {
      realm.meter.charge(8);
      result.append(toString(realm, get(realm, literals, indexToKey(index))));
      if (index + 1 < count && index + 1 < values.length) result.append(toString(realm, values[index + 1]));
    }
    return result.finish();
  }),
];
