// The methods of String.prototype that hand over to a pattern's own method, and otherwise work on plain text.

import { Flag } from "../../regexp/flags.ts";
import { lengthOf, sliceOf } from "../../regexp/host-text.ts";
import { findText } from "../../regexp/text-search.ts";
import { createArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { sharedCharacterOf } from "../../runtime/characters.ts";
import { toString } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { emptyList, listOf } from "../../runtime/host-lists.ts";
import { get, getMethod, invoke } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, substring, textOf } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isCallable, isNullish, isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { isRegExp, regExpCreate } from "../regexp/create.ts";
import { regExpMatch, regExpMatchAll, regExpSearch } from "../regexp/match.ts";
import { toRootedString } from "../regexp/protocol.ts";
import { regExpReplace } from "../regexp/replace.ts";
import { regExpSplit, toSplitLimit } from "../regexp/split.ts";
import { isPlainRegExp } from "../regexp/state.ts";
import { checkReceiver, toRootedText } from "./receiver.ts";
import { appendResult, RESULT_FUEL } from "./results.ts";
import { appendSubstitution, isTemplate } from "./substitution.ts";

function ownHandler(realm: Realm, pattern: Value, key: symbol): JSFunction | undefined {
  return isObject(pattern) ? getMethod(realm, pattern, key) : undefined;
}

function requireGlobalIfRegExp(realm: Realm, pattern: Value, name: string): void {
  if (isPlainRegExp(realm, pattern) ? pattern.data.flags & Flag.Global : !isRegExp(realm, pattern)) return;
  const flags = get(realm, pattern as JSObject, "flags");
  if (isNullish(flags) || findText(realm.meter, toString(realm, flags), "g", 0) < 0) {
    throw realm.typeError(`String.prototype.${name} called with a non-global RegExp argument`);
  }
}

/** The last steps of `match`, `matchAll` and `search`. */
function matchThrough(realm: Realm, receiver: Value, pattern: Value, key: symbol, flags: string): Value {
  const handler = ownHandler(realm, pattern, key);
  if (handler !== undefined) return call(realm, handler, pattern, receiver);
  const input = toRootedString(realm, receiver);
  return invoke(realm, regExpCreate(realm, pattern, flags), key, input);
}

/** https://tc39.es/ecma262/#sec-string.prototype.replaceall, which for one occurrence is also `replace`. */
function replace(realm: Realm, receiver: Value, pattern: Value, replaceValue: Value, every: boolean): Value {
  if (isPlainRegExp(realm, pattern)) return regExpReplace(realm, pattern, receiver, replaceValue);
  const handler = ownHandler(realm, pattern, SYMBOLS.replace);
  if (handler !== undefined) return call(realm, handler, pattern, receiver, replaceValue);

  const input = toRootedString(realm, receiver);
  const searchString = toRootedString(realm, pattern);
  const template = isCallable(replaceValue) ? "" : toRootedText(realm, replaceValue);
  const text = textOf(realm, input);
  const needle = textOf(realm, searchString);
  let position = findText(realm.meter, text, needle, 0);
  if (position < 0) return input;

  const length = lengthOf(text);
  const hasReferences = isTemplate(realm, template);
  const result = realm.root(new StringBuilder(realm));
  let copied = 0;
  while (position >= 0) {
    realm.meter.charge(8);
    result.append(sliceOf(text, copied, position));
    if (hasReferences) appendSubstitution(realm, result, template, text, position, [searchString], undefined);
    else if (!isCallable(replaceValue)) result.append(template);
    else result.append(toString(realm, call(realm, replaceValue, undefined, searchString, position, input)));
    copied = position + lengthOf(needle);
    const from = Math.max(copied, position + 1);
    position = every && from <= length ? findText(realm.meter, text, needle, from) : -1;
  }
  return result.finishWithRest(input, copied);
}

/** The host is slow to start, and cannot be interrupted. */
const MIN_HOST_SPLIT_LENGTH = 128;
const MAX_HOST_SPLIT_LENGTH = 2 ** 16;
/** The host would make a new string for each of these: see characters.ts. */
const PAST_LATIN_1 = /[\u0100-\uffff]/;

function splitIntoUnits(realm: Realm, text: string, limit: number): Value[] {
  const count = Math.min(lengthOf(text), limit);
  const suitsHost = count === lengthOf(text) && count >= MIN_HOST_SPLIT_LENGTH && count <= MAX_HOST_SPLIT_LENGTH;
  if (suitsHost && !PAST_LATIN_1.test(text)) {
    realm.meter.charge(RESULT_FUEL * count);
    return text.split("");
  }
  const units = realm.root(emptyList());
  for (let index = 0; index < count; index++) appendResult(realm, units, sharedCharacterOf(text, index));
  return units;
}

/** https://tc39.es/ecma262/#sec-string.prototype.split */
function split(realm: Realm, receiver: Value, separator: Value, limitValue: Value): Value {
  checkReceiver(realm, receiver, "split");
  if (isPlainRegExp(realm, separator)) return regExpSplit(realm, separator, receiver, limitValue);
  const handler = ownHandler(realm, separator, SYMBOLS.split);
  if (handler !== undefined) return call(realm, handler, separator, receiver, limitValue);

  const input = toRootedString(realm, receiver);
  const limit = toSplitLimit(realm, limitValue);
  const needle = toRootedText(realm, separator);
  if (limit === 0) return createArray(realm);
  if (separator === undefined) return createArray(realm, listOf(input));
  const text = textOf(realm, input);
  if (needle === "") return createArray(realm, splitIntoUnits(realm, text, limit));
  const length = lengthOf(text);
  const parts = realm.root(emptyList());
  for (let start = 0, found = 0; found >= 0 && parts.length < limit; start = found + lengthOf(needle)) {
    found = findText(realm.meter, text, needle, start);
    appendResult(realm, parts, substring(realm, input, start, found < 0 ? length : found));
  }
  return createArray(realm, parts);
}

export const PATTERN_METHODS: readonly PropertyDefinition[] = [
  method("match", 1, (realm, receiver, pattern) => {
    checkReceiver(realm, receiver, "match");
    if (isPlainRegExp(realm, pattern)) return regExpMatch(realm, pattern, receiver);
    return matchThrough(realm, receiver, pattern, SYMBOLS.match, "");
  }),
  method("matchAll", 1, (realm, receiver, pattern) => {
    checkReceiver(realm, receiver, "matchAll");
    requireGlobalIfRegExp(realm, pattern, "matchAll");
    if (isPlainRegExp(realm, pattern)) return regExpMatchAll(realm, pattern, receiver);
    return matchThrough(realm, receiver, pattern, SYMBOLS.matchAll, "g");
  }),
  method("search", 1, (realm, receiver, pattern) => {
    checkReceiver(realm, receiver, "search");
    if (isPlainRegExp(realm, pattern)) return regExpSearch(realm, pattern, receiver);
    return matchThrough(realm, receiver, pattern, SYMBOLS.search, "");
  }),
  method("replace", 2, (realm, receiver, pattern, replaceValue) => {
    checkReceiver(realm, receiver, "replace");
    return replace(realm, receiver, pattern, replaceValue, false);
  }),
  method("replaceAll", 2, (realm, receiver, pattern, replaceValue) => {
    checkReceiver(realm, receiver, "replaceAll");
    requireGlobalIfRegExp(realm, pattern, "replaceAll");
    return replace(realm, receiver, pattern, replaceValue, true);
  }),
  method("split", 2, split),
];
