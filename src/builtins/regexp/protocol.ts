// Steps that the methods of RegExp.prototype share when they go by the standard's observable protocol.
import { findText } from "../../regexp/text-search.ts";
import { advanceStringIndex } from "../../regexp/utf16.ts";
import { toJSString, toLength, toString } from "../../runtime/conversions.ts";
import { get, set } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import { isObject, type JSObject, type JSString, type Value } from "../../runtime/values.ts";

/** `member` is as the guest would write it after "RegExp.prototype". */
export function requireObject(realm: Realm, receiver: Value, member: string): JSObject {
  if (isObject(receiver)) return receiver;
  throw realm.typeError(`Method RegExp.prototype${member} called on incompatible receiver ${realm.describe(receiver)}`);
}

/** ToString, with the result kept in the census's sight. */
export function toRootedString(realm: Realm, value: Value): JSString {
  return typeof value === "string" ? value : realm.root(toJSString(realm, value));
}

/** What a `flags` property gave, which may be any text. */
export class ObservedFlags {
  readonly text: string;
  readonly isGlobal: boolean;
  readonly isUnicode: boolean;
  readonly isSticky: boolean;

  constructor(realm: Realm, regexp: JSObject) {
    this.text = toString(realm, get(realm, regexp, "flags"));
    const has = (letter: string): boolean => findText(realm.meter, this.text, letter, 0) >= 0;
    this.isGlobal = has("g");
    this.isUnicode = has("u") || has("v");
    this.isSticky = has("y");
    realm.root(this);
  }
}

/** Moves `lastIndex` on by one character, as is done after an empty match. */
export function advanceLastIndex(realm: Realm, regexp: JSObject, input: JSString, unicode: boolean): void {
  const index = toLength(realm, get(realm, regexp, "lastIndex"));
  set(realm, regexp, "lastIndex", advanceStringIndex(textOf(realm, input), index, unicode));
}
