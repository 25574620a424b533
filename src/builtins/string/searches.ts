// The methods of String.prototype that look for plain text.
import { lengthOf } from "../../regexp/host-text.ts";
import { findLastText, findText, hasTextAt } from "../../regexp/text-search.ts";
import { toNumber } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { positionIn, stringLength, textFrom } from "../../runtime/strings.ts";
import type { Value } from "../../runtime/values.ts";
import { isRegExp } from "../regexp/create.ts";
import { thisString, thisText, toClampedIndex, toRootedText } from "./receiver.ts";

function toNeedle(realm: Realm, value: Value, name: string): string {
  if (typeof value === "string") return value;
  if (!isRegExp(realm, value)) return toRootedText(realm, value);
  throw realm.typeError(`First argument to String.prototype.${name} must not be a regular expression`);
}

export const SEARCH_METHODS: readonly PropertyDefinition[] = [
  method("indexOf", 1, (realm, receiver, search, position) => {
    const text = thisText(realm, receiver, "indexOf");
    const needle = toRootedText(realm, search);
    return findText(realm.meter, text, needle, toClampedIndex(realm, position, lengthOf(text), 0));
  }),
  method("lastIndexOf", 1, (realm, receiver, search, position) => {
    const text = thisText(realm, receiver, "lastIndexOf");
    const needle = toRootedText(realm, search);
    const from = toNumber(realm, position);
    const length = lengthOf(text);
    return findLastText(
      realm.meter,
      text,
      needle,
      Number.isNaN(from) ? length : toClampedIndex(realm, from, length, 0),
    );
  }),
  method("includes", 1, (realm, receiver, search, position) => {
    const text = thisText(realm, receiver, "includes");
    const needle = toNeedle(realm, search, "includes");
    return findText(realm.meter, text, needle, toClampedIndex(realm, position, lengthOf(text), 0)) >= 0;
  }),
  method("startsWith", 1, (realm, receiver, search, position) => {
    const text = thisText(realm, receiver, "startsWith");
    const needle = toNeedle(realm, search, "startsWith");
    return hasTextAt(realm.meter, text, needle, toClampedIndex(realm, position, lengthOf(text), 0));
  }),
  method("endsWith", 1, (realm, receiver, search, position) => {
    const string = thisString(realm, receiver, "endsWith");
    const needle = toNeedle(realm, search, "endsWith");
    const start = toClampedIndex(realm, position, stringLength(string), stringLength(string)) - lengthOf(needle);
    const text = textFrom(realm, string, start);
    return hasTextAt(realm.meter, text, needle, positionIn(text, string, start));
  }),
];
