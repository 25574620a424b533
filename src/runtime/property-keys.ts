import { unboxed } from "../bytecode/canonical.ts";
import { lengthOf, unitAt } from "../regexp/host-text.ts";
import { toPrimitive, toString } from "./conversions.ts";
import type { Realm } from "./realm.ts";
import { MAX_SHORT_STRING_LENGTH, makeString } from "./strings.ts";
import { isObject, type JSString, type PropertyKey, type Value } from "./values.ts";

const MAX_INDEX = 2 ** 32 - 2;
const ZERO = 48;
const NINE = 57;

/** Whether it starts with a digit. */
export function mayBeIndex(name: string): boolean {
  if (lengthOf(name) === 0) return false;
  const first = unitAt(name, 0);
  return first >= ZERO && first <= NINE;
}

/** The key for a name, which is a number if the name spells an array index. */
export function nameToKey(name: string): string | number {
  if (!mayBeIndex(name)) return name;
  const length = lengthOf(name);
  if (length > 10 || (length > 1 && unitAt(name, 0) === ZERO)) return name;
  let index = 0;
  for (let position = 0; position < length; position++) {
    const unit = unitAt(name, position);
    if (unit < ZERO || unit > NINE) return name;
    index = 10 * index + (unit - ZERO);
  }
  return index <= MAX_INDEX ? unboxed(index) : name;
}

/** Whether it is a string that spells no index. */
export function isPlainName(value: unknown): value is string {
  return typeof value === "string" && nameToKey(value) === value;
}

/** The key for any number. */
export function indexToKey(index: number): string | number {
  const whole = index >>> 0;
  return whole === index && whole <= MAX_INDEX ? whole : String(index);
}

export function toPropertyKey(realm: Realm, value: Value): PropertyKey {
  if (typeof value === "string") return nameToKey(value);
  if (typeof value === "number") return indexToKey(value);
  if (typeof value === "symbol") return value;
  const primitive = isObject(value) ? toPrimitive(realm, value, "string") : value;
  if (typeof primitive === "symbol") return primitive;
  const name = toString(realm, primitive);
  // Hosts hash very long text by its length alone, so one lookup may compare many.
  realm.meter.tick(name.length);
  return nameToKey(name);
}

/** A key as the guest sees it. A short name has been paid for by whatever it came from. */
export function keyToValue(realm: Realm, key: PropertyKey): JSString | symbol {
  if (typeof key === "symbol") return key;
  if (typeof key === "number") return makeString(realm, `${key}`);
  return lengthOf(key) <= MAX_SHORT_STRING_LENGTH ? key : makeString(realm, key);
}

/** The name that a function gets from its key. */
export function keyToFunctionName(key: PropertyKey): string {
  if (typeof key !== "symbol") return String(key);
  return key.description === undefined ? "" : `[${key.description}]`;
}
