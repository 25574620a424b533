// https://tc39.es/ecma262/#sec-abstract-operations-for-regexp-matching
import { Flag } from "../../regexp/flags.ts";
import { lengthOf } from "../../regexp/host-text.ts";
import type { Program } from "../../regexp/program.ts";
import { createArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { toLength } from "../../runtime/conversions.ts";
import { emptyList, listOf, undefinedList } from "../../runtime/host-lists.ts";
import { LIST_BYTES, WORD_BYTES } from "../../runtime/layouts.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { get, set } from "../../runtime/objects.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { substring, textOf } from "../../runtime/strings.ts";
import { isCallable, isObject, type JSObject, type JSString, type Value } from "../../runtime/values.ts";
import type { Pattern } from "./pattern.ts";
import { hasPlainLastIndex, isPlainRegExp, type JSRegExp, REGEXP, type RegExpState, regExpState } from "./state.ts";

/** Searches, and records a match for the legacy statics. The match is in the matcher's registers until the next search. */
export function search(state: RegExpState, program: Program, input: JSString, from: number, sticky: boolean): boolean {
  const { matcher } = state;
  if (!matcher.search(program, textOf(state.realm, input), from, sticky)) return false;
  state.lastProgram = program;
  state.lastInput = input;
  state.lastStart = matcher.registers[0];
  state.lastBounds = null;
  state.assignedInput = null;
  return true;
}

function stateFor(realm: Realm, { home }: Pattern): RegExpState {
  return home.realm === realm ? home : regExpState(realm);
}

function readLastIndex(realm: Realm, regexp: JSRegExp): number {
  const value = regexp.shape === regexp.data.home.shape ? regexp.spill[0] : get(realm, regexp, "lastIndex");
  return typeof value === "number" && (value | 0) === value && value > 0 ? value : toLength(realm, value);
}

export function writeLastIndex(realm: Realm, regexp: JSRegExp, index: number): void {
  if (regexp.shape === regexp.data.home.shape) regexp.spill[0] = index;
  else set(realm, regexp, "lastIndex", index);
}

/** RegExpBuiltinExec up to the making of its result. Gives the registers of the match, or null. */
export function builtinMatch(realm: Realm, regexp: JSRegExp, input: JSString): Int32Array | null {
  const { home, flags } = regexp.data;
  if ((flags & (Flag.Global | Flag.Sticky)) !== 0 || !hasPlainLastIndex(realm, regexp))
    return matchFromLastIndex(realm, regexp, input);
  return search(home, regexp.data.program, input, 0, false) ? home.matcher.registers : null;
}

function matchFromLastIndex(realm: Realm, regexp: JSRegExp, input: JSString): Int32Array | null {
  // This may run guest code, which may compile the object again.
  const lastIndex = readLastIndex(realm, regexp);
  const pattern = regexp.data;
  const state = stateFor(realm, pattern);
  const { flags, program } = pattern;
  if ((flags & (Flag.Global | Flag.Sticky)) === 0) {
    return search(state, program, input, 0, false) ? state.matcher.registers : null;
  }
  const isInside = lastIndex <= lengthOf(textOf(realm, input));
  const found = isInside && search(state, program, input, lastIndex | 0, (flags & Flag.Sticky) !== 0);
  writeLastIndex(realm, regexp, found ? state.matcher.registers[1] : 0);
  return found ? state.matcher.registers : null;
}

export function groupText(realm: Realm, input: JSString, bounds: Int32Array, group: number): JSString | undefined {
  const end = bounds[2 * group + 1];
  return end < 0 ? undefined : substring(realm, input, bounds[2 * group], end);
}

/** The whole match, and then each group. */
export function groupTexts(realm: Realm, input: JSString, bounds: Int32Array, count: number): Value[] {
  const texts = undefinedList(count);
  if (count > 1 && typeof input !== "string") realm.root(texts);
  for (let group = 0; group < count; group++) {
    // Each may be a copy of much of a long input, so the memory limit must get its say between them.
    if (group > 0) realm.meter.charge(2);
    texts[group] = groupText(realm, input, bounds, group);
  }
  return texts;
}

/** The `groups` object, whose values are taken by number from `values`. */
export function namedGroups(realm: Realm, { groupNames }: Program, values: readonly Value[]): JSObject | undefined {
  if (groupNames.size === 0) return undefined;
  const groups = createObject(realm, null, groupNames.size);
  for (const [name, namesakes] of groupNames) {
    const matched = namesakes.find((group) => values[group] !== undefined);
    addProperty(realm, groups, name, matched === undefined ? undefined : values[matched]);
  }
  return groups;
}

/** https://tc39.es/ecma262/#sec-makematchindicesindexpairarray */
function matchIndices(realm: Realm, program: Program, bounds: Int32Array): JSObject {
  const pairs = emptyList();
  for (let group = 0; group < program.groupCount; group++) {
    const pair = emptyList();
    pair.push(bounds[2 * group], bounds[2 * group + 1]);
    pairs.push(bounds[2 * group + 1] < 0 ? undefined : createArray(realm, pair));
  }
  const indices = createArray(realm, pairs);
  addProperty(realm, indices, "groups", namedGroups(realm, program, pairs));
  return indices;
}

/** https://tc39.es/ecma262/#sec-regexpbuiltinexec */
export function builtinExec(realm: Realm, regexp: JSRegExp, input: JSString): JSObject | null {
  const bounds = builtinMatch(realm, regexp, input);
  if (bounds === null) return null;
  const pattern = regexp.data;
  const { program } = pattern;
  realm.meter.charge(8 + 16 * program.groupNames.size);
  const texts = groupTexts(realm, input, bounds, program.groupCount);
  const result = createArray(realm, texts, stateFor(realm, pattern).resultShape);
  realm.meter.allocate(LIST_BYTES + 3 * WORD_BYTES);
  result.spill = listOf<Value>(bounds[0], input, namedGroups(realm, program, texts));
  if (pattern.flags & Flag.HasIndices) addProperty(realm, result, "indices", matchIndices(realm, program, bounds));
  return result;
}

/** https://tc39.es/ecma262/#sec-regexpexec */
export function regExpExec(realm: Realm, regexp: JSObject, input: JSString): JSObject | null {
  if (isPlainRegExp(realm, regexp)) return builtinExec(realm, regexp, input);
  realm.meter.charge(32);
  const exec = get(realm, regexp, "exec");
  if (!isCallable(exec)) return builtinExec(realm, REGEXP.require(realm, regexp, "RegExp.prototype.exec"), input);
  const result = call(realm, exec, regexp, input);
  if (result === null || isObject(result)) return result;
  throw realm.typeError(`exec returned ${realm.describe(result)}, which is neither an object nor null`);
}
