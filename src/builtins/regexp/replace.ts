// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%
import { Flag } from "../../regexp/flags.ts";
import { lengthOf, sliceOf } from "../../regexp/host-text.ts";
import type { Program } from "../../regexp/program.ts";
import { advanceStringIndex } from "../../regexp/utf16.ts";
import { MAX_DENSE_LENGTH } from "../../runtime/array-storage.ts";
import { call, callList } from "../../runtime/calls.ts";
import { toIntegerOrInfinity, toJSString, toObject, toString } from "../../runtime/conversions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { get, lengthOfArrayLike, MAX_ARGUMENTS, set } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, stringLength, substring, textOf } from "../../runtime/strings.ts";
import { isCallable, type JSFunction, type JSObject, type JSString, type Value } from "../../runtime/values.ts";
import { appendResult } from "../string/results.ts";
import { appendSubstitution, isTemplate } from "../string/substitution.ts";
import { builtinMatch, groupTexts, namedGroups, regExpExec, search, writeLastIndex } from "./exec.ts";
import type { Pattern } from "./pattern.ts";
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

/** Searches on after the match from `start` to `end`, if the pattern is global. */
function findNext(
  { home, program, flags }: Pattern,
  input: JSString,
  text: string,
  start: number,
  end: number,
): boolean {
  if ((flags & Flag.Global) === 0) return false;
  const from = end > start ? end : advanceStringIndex(text, end, program.unicode);
  return from <= lengthOf(text) && search(home, program, input, from, (flags & Flag.Sticky) !== 0);
}

/** Starts at the match in the registers. No guest code runs, so it can replace as it goes. */
function replaceByTemplate(realm: Realm, pattern: Pattern, input: JSString, template: string): JSString {
  const { home, program } = pattern;
  const text = textOf(realm, input);
  const hasReferences = isTemplate(realm, template);
  const result = realm.root(new StringBuilder(realm));
  const mark = realm.markRoots();
  let start: number;
  let end = 0;
  do {
    const bounds = home.matcher.registers;
    realm.meter.charge(8);
    start = bounds[0];
    if (start > end) result.append(sliceOf(text, end, start));
    end = bounds[1];
    if (hasReferences) {
      const captures = groupTexts(realm, input, bounds, program.groupCount);
      const groups = realm.root(namedGroups(realm, program, captures));
      appendSubstitution(realm, result, template, text, start, captures, groups);
      realm.releaseRoots(mark);
    } else {
      result.append(template);
    }
  } while (findNext(pattern, input, text, start, end));
  return result.finishWithRest(input, end);
}

/** Starts at the match in the registers. Finds every match before the first call, as `RegExp.$1` can tell. */
function replaceByFunction(realm: Realm, pattern: Pattern, input: JSString, replacer: JSFunction): JSString {
  // A replacer may compile the object again.
  const { home, program } = realm.root(pattern);
  const { matcher } = home;
  const text = textOf(realm, input);
  const width = 2 * program.groupCount;
  const allBounds = realm.root<number[]>([]);
  do {
    if (allBounds.length > MAX_DENSE_LENGTH) throw realm.rangeError("There are too many matches to replace");
    realm.meter.reserve(width * WORD_BYTES);
    realm.meter.expectGrowth(allBounds.length);
    for (let register = 0; register < width; register++) allBounds.push(matcher.registers[register]);
  } while (findNext(pattern, input, text, matcher.registers[0], matcher.registers[1]));

  const result = realm.root(new StringBuilder(realm));
  const mark = realm.markRoots();
  let end = 0;
  realm.stack.enter(realm);
  for (let offset = 0; offset < allBounds.length; offset += width) {
    const bounds = matcher.registers;
    realm.meter.charge(8);
    for (let register = 0; register < width; register++) bounds[register] = allBounds[offset + register];
    if (bounds[0] > end) result.append(sliceOf(text, end, bounds[0]));
    end = bounds[1];
    result.append(toString(realm, callReplacer(realm, replacer, program, input, bounds)));
    realm.releaseRoots(mark);
  }
  realm.stack.leave();
  return result.finishWithRest(input, end);
}

function replacePlain(realm: Realm, regexp: JSRegExp, input: JSString, replacement: JSFunction | JSString): JSString {
  const pattern = regexp.data;
  const isGlobal = (pattern.flags & Flag.Global) !== 0;
  if (isGlobal) writeLastIndex(realm, regexp, 0);
  if (builtinMatch(realm, regexp, input) === null) return input;
  if (isGlobal) writeLastIndex(realm, regexp, 0);
  if (isCallable(replacement)) return replaceByFunction(realm, pattern, input, replacement);
  return replaceByTemplate(realm, pattern, input, textOf(realm, replacement));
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
