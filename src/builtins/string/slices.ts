// The methods of String.prototype that take a character or a part of a string, or put strings together.
import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import { codePointAfter } from "../../regexp/utf16.ts";
import { toIntegerOrInfinity, toJSString, toLength, toRelativeIndex } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition, variadicMethod } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import {
  characterAt,
  concatenate,
  makeString,
  ownString,
  positionIn,
  reserveString,
  stringLength,
  substring,
  textFrom,
  textOf,
} from "../../runtime/strings.ts";
import type { JSString, Value } from "../../runtime/values.ts";
import { thisString, thisText, toClampedIndex, toRootedText } from "./receiver.ts";

function toPosition(realm: Realm, value: Value): number {
  return typeof value === "number" && (value | 0) === value ? value | 0 : toIntegerOrInfinity(realm, value);
}

function isInside(string: JSString, index: number): boolean {
  return index >= 0 && index < stringLength(string);
}

/** https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl */
function padMethod(name: string, atStart: boolean): PropertyDefinition {
  return method(name, 1, (realm, receiver, maxLength, fillString) => {
    const string = thisString(realm, receiver, name);
    const length = toLength(realm, maxLength);
    if (length <= stringLength(string)) return string;
    const filler = fillString === undefined ? " " : toRootedText(realm, fillString);
    if (filler === "") return string;
    reserveString(realm, length);
    const text = textOf(realm, string);
    const padded = atStart ? text.padStart(length, filler) : text.padEnd(length, filler);
    return lengthOf(filler) > 1 ? ownString(realm, padded) : makeString(realm, padded);
  });
}

export const SLICE_METHODS: readonly PropertyDefinition[] = [
  method("at", 1, (realm, receiver, position) => {
    const string = thisString(realm, receiver, "at");
    const relative = toPosition(realm, position);
    const index = relative < 0 ? stringLength(string) + relative : relative;
    return isInside(string, index) ? characterAt(realm, string, index) : undefined;
  }),
  method("charAt", 1, (realm, receiver, position) => {
    const string = thisString(realm, receiver, "charAt");
    const index = toPosition(realm, position);
    return isInside(string, index) ? characterAt(realm, string, index) : "";
  }),
  method("charCodeAt", 1, (realm, receiver, position) => {
    const string = thisString(realm, receiver, "charCodeAt");
    const index = toPosition(realm, position);
    if (!isInside(string, index)) return NaN;
    const text = textFrom(realm, string, index);
    return unitAt(text, positionIn(text, string, index));
  }),
  method("codePointAt", 1, (realm, receiver, position) => {
    const string = thisString(realm, receiver, "codePointAt");
    const index = toPosition(realm, position);
    if (!isInside(string, index)) return undefined;
    const text = textFrom(realm, string, index);
    return codePointAfter(text, positionIn(text, string, index));
  }),
  method("slice", 2, (realm, receiver, start, end) => {
    const string = thisString(realm, receiver, "slice");
    const length = stringLength(string);
    const from = toRelativeIndex(realm, start, length, 0) | 0;
    const to = toRelativeIndex(realm, end, length, length) | 0;
    return from < to ? substring(realm, string, from, to) : "";
  }),
  method("substring", 2, (realm, receiver, start, end) => {
    const string = thisString(realm, receiver, "substring");
    const length = stringLength(string);
    const from = toClampedIndex(realm, start, length, 0);
    const to = toClampedIndex(realm, end, length, length);
    return substring(realm, string, Math.min(from, to), Math.max(from, to));
  }),
  method("substr", 2, (realm, receiver, start, count) => {
    const string = thisString(realm, receiver, "substr");
    const length = stringLength(string);
    const from = toRelativeIndex(realm, start, length, 0) | 0;
    return substring(realm, string, from, from + toClampedIndex(realm, count, length - from, length - from));
  }),
  variadicMethod("concat", 1, (realm, receiver, values) => {
    let result = thisString(realm, receiver, "concat");
    const mark = realm.markRoots();
    for (const value of values) {
      realm.releaseRoots(mark);
      realm.root(result);
      realm.meter.charge(4);
      result = concatenate(realm, result, toJSString(realm, value));
    }
    return result;
  }),
  method("repeat", 1, (realm, receiver, times) => {
    const text = thisText(realm, receiver, "repeat");
    const count = toIntegerOrInfinity(realm, times);
    if (count < 0 || count === Infinity) throw realm.rangeError(`Invalid count value: ${count}`);
    if (text === "") return "";
    reserveString(realm, text.length * count);
    return makeString(realm, text.repeat(count));
  }),
  padMethod("padStart", true),
  padMethod("padEnd", false),
];
