import { toIntegerOrInfinity, toJSString } from "../../runtime/conversions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import { isNullish, isString, type JSString, type Value } from "../../runtime/values.ts";

/** RequireObjectCoercible, for the method of String.prototype with this name. */
export function checkReceiver(realm: Realm, receiver: Value, name: string): void {
  if (isNullish(receiver)) throw realm.typeError(`String.prototype.${name} called on null or undefined`);
}

/** The receiver as a string, kept in the census's sight. */
export function thisString(realm: Realm, receiver: Value, name: string): JSString {
  // A receiver is rooted already.
  if (isString(receiver)) return receiver;
  checkReceiver(realm, receiver, name);
  return realm.root(toJSString(realm, receiver));
}

export function thisText(realm: Realm, receiver: Value, name: string): string {
  return typeof receiver === "string" ? receiver : textOf(realm, thisString(realm, receiver, name));
}

/** An argument as host text, kept in the census's sight. */
export function toRootedText(realm: Realm, value: Value): string {
  return typeof value === "string" ? value : textOf(realm, realm.root(toJSString(realm, value)));
}

/** An index argument, brought within 0 to `length`. */
export function toClampedIndex(realm: Realm, value: Value, length: number, ifUndefined: number): number {
  if (value === undefined) return ifUndefined;
  if (typeof value === "number" && (value | 0) === value && value >= 0 && value <= length) return value | 0;
  const index = toIntegerOrInfinity(realm, value);
  if (index <= 0) return 0;
  return index < length ? index | 0 : length;
}
