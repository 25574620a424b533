// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%
import { Flag } from "../../regexp/flags.ts";
import { lengthOf, sliceOf } from "../../regexp/host-text.ts";
import type { Program } from "../../regexp/program.ts";
import { advanceStringIndex } from "../../regexp/utf16.ts";
import { call, callList } from "../../runtime/calls.ts";
import { toIntegerOrInfinity, toJSString, toObject, toString } from "../../runtime/conversions.ts";
import { emptyList } from "../../runtime/layouts.ts";
import { get, lengthOfArrayLike, MAX_ARGUMENTS, set } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, stringLength, substring, textOf } from "../../runtime/strings.ts";
import { isCallable, type JSFunction, type JSObject, type JSString, type Value } from "../../runtime/values.ts";
import { appendResult } from "../string/results.ts";
import { appendSubstitution, isTemplate } from "../string/substitution.ts";
import { builtinMatch, groupTexts, namedGroups, regExpExec, search, writeLastIndex } from "./exec.ts";
import { advanceLastIndex, ObservedFlags, requireObject, toRootedString } from "./protocol.ts";
import { isPlainRegExp, type JSRegExp } from "./state.ts";

function callReplacer(
  realm: Realm,
  replacer: JSFunction,
  program: Program,
  input: JSString,
  bounds: Int32Array,
): Value {
  const start = bounds[0];
  if (program.groupCount === 1) {
    return call(realm, replacer, undefined, substring(realm, input, start, bounds[1]), start, input);
  }
  const values = groupTexts(realm, input, bounds, program.groupCount);
  const groups = namedGroups(realm, program, values);
  values.push(start, input);
  if (groups !== undefined) values.push(groups);
  return callList(realm, replacer, undefined, values);
}

/** Replaces as it goes. The standard finds every match first, but only `RegExp.$1` could tell, and code expects this. */
function replacePlain(realm: Realm, regexp: JSRegExp, input: JSString, replacement: JSFunction | JSString): JSString {
  const { home, program, flags } = regexp.data;
  const isGlobal = (flags & Flag.Global) !== 0;
  const isSticky = (flags & Flag.Sticky) !== 0;
  if (isGlobal) writeLastIndex(realm, regexp, 0);
  if (builtinMatch(realm, regexp, input) === null) return input;
  if (isGlobal) writeLastIndex(realm, regexp, 0);

  const text = textOf(realm, input);
  const length = lengthOf(text);
  const template = isCallable(replacement) ? "" : textOf(realm, replacement);
  const hasReferences = isTemplate(realm, template);
  const result = realm.root(new StringBuilder(realm));
  // A replacer may compile the object again.
  realm.root(program);
  const mark = realm.markRoots();
  let copied = 0;
  for (;;) {
    const bounds = home.matcher.registers;
    const start = bounds[0];
    const end = bounds[1];
    realm.meter.charge(8);
    if (start > copied) result.append(sliceOf(text, copied, start));
    copied = end;
    if (isCallable(replacement)) {
      result.append(toString(realm, callReplacer(realm, replacement, program, input, bounds)));
    } else if (hasReferences) {
      const captures = groupTexts(realm, input, bounds, program.groupCount);
      appendSubstitution(realm, result, template, text, start, captures, namedGroups(realm, program, captures));
    } else {
      result.append(template);
    }
    realm.releaseRoots(mark);
    const from = end > start ? end : advanceStringIndex(text, end, program.unicode);
    if (!isGlobal || from > length || !search(home, program, input, from, isSticky)) break;
  }
  result.append(sliceOf(text, copied, length));
  return result.finish();
}

function collectResults(realm: Realm, regexp: JSObject, input: JSString): JSObject[] {
  const flags = new ObservedFlags(realm, regexp);
  if (flags.isGlobal) set(realm, regexp, "lastIndex", 0);
  const results = realm.root(emptyList());
  for (const mark = realm.markRoots(); ; realm.releaseRoots(mark)) {
    const result = regExpExec(realm, regexp, input);
    if (result === null) break;
    appendResult(realm, results, result);
    if (!flags.isGlobal) break;
    if (toJSString(realm, get(realm, result, 0)) === "") advanceLastIndex(realm, regexp, input, flags.isUnicode);
  }
  return results as JSObject[];
}

function replaceObserved(
  realm: Realm,
  regexp: JSObject,
  input: JSString,
  replacement: JSFunction | JSString,
): JSString {
  const text = textOf(realm, input);
  const results = collectResults(realm, regexp, input);
  const output = realm.root(new StringBuilder(realm));
  const mark = realm.markRoots();
  let copied = 0;
  for (const result of results) {
    const count = lengthOfArrayLike(realm, result);
    const matched = toJSString(realm, get(realm, result, 0));
    const captures: Value[] = realm.root([matched]);
    const position = Math.max(Math.min(toIntegerOrInfinity(realm, get(realm, result, "index")), text.length), 0);
    for (let group = 1; group < count; group++) {
      const capture = get(realm, result, indexToKey(group));
      appendResult(realm, captures, capture === undefined ? undefined : toJSString(realm, capture));
    }
    const groups = realm.root(get(realm, result, "groups"));
    // A match that starts inside the one before it is still evaluated, and then dropped.
    const target = position >= copied ? output : realm.root(new StringBuilder(realm));
    target.append(text.slice(copied, position));
    if (isCallable(replacement)) {
      if (count > MAX_ARGUMENTS) throw realm.rangeError(`Too many arguments: a call takes at most ${MAX_ARGUMENTS}`);
      captures.push(position, input);
      if (groups !== undefined) captures.push(groups);
      target.append(toString(realm, callList(realm, replacement, undefined, captures)));
    } else {
      const named = groups === undefined ? undefined : toObject(realm, groups);
      appendSubstitution(realm, target, textOf(realm, replacement), text, position, captures, named);
    }
    if (target === output) copied = position + stringLength(matched);
    realm.releaseRoots(mark);
    realm.meter.charge(32);
  }
  output.append(text.slice(copied));
  return output.finish();
}

export function regExpReplace(realm: Realm, receiver: Value, string: Value, replaceValue: Value): Value {
  const regexp = requireObject(realm, receiver, "[Symbol.replace]");
  const input = toRootedString(realm, string);
  const replacement = isCallable(replaceValue) ? replaceValue : toRootedString(realm, replaceValue);
  if (isPlainRegExp(realm, regexp)) return replacePlain(realm, regexp, input, replacement);
  return replaceObserved(realm, regexp, input, replacement);
}
