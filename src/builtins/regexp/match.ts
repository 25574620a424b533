// RegExp.prototype[Symbol.match], [Symbol.matchAll] and [Symbol.search], and the iterator that the second returns.
import { Flag } from "../../regexp/flags.ts";
import { advanceStringIndex } from "../../regexp/utf16.ts";
import { createArray } from "../../runtime/array-storage.ts";
import { construct } from "../../runtime/calls.ts";
import { toJSString, toLength } from "../../runtime/conversions.ts";
import { intrinsic, iteratorNext, toStringTag } from "../../runtime/definitions.ts";
import { sameValue } from "../../runtime/equality.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { get, set, speciesConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString, stringLength, substring, textOf } from "../../runtime/strings.ts";
import { HOLE, type JSObject, type JSString, type Value } from "../../runtime/values.ts";
import { appendResult } from "../string/results.ts";
import { allocateRegExp } from "./create.ts";
import { builtinExec, regExpExec, search, writeLastIndex } from "./exec.ts";
import { advanceLastIndex, ObservedFlags, requireObject, toRootedString } from "./protocol.ts";
import { isPlainRegExp, type JSRegExp } from "./state.ts";

function matchEveryPlain(realm: Realm, regexp: JSRegExp, input: JSString): Value {
  const { home, program, flags } = regexp.data;
  const length = stringLength(input);
  const matches = realm.root(emptyList());
  writeLastIndex(realm, regexp, 0);
  for (let from = 0; from <= length && search(home, program, input, from, (flags & Flag.Sticky) !== 0); ) {
    const start = home.matcher.registers[0];
    const end = home.matcher.registers[1];
    appendResult(realm, matches, substring(realm, input, start, end));
    from = end > start ? end : advanceStringIndex(textOf(realm, input), end, program.unicode);
  }
  return matches.length === 0 ? null : createArray(realm, matches);
}

/** https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match% */
export function regExpMatch(realm: Realm, receiver: Value, string: Value): Value {
  const regexp = requireObject(realm, receiver, "[Symbol.match]");
  const input = toRootedString(realm, string);
  if (isPlainRegExp(realm, regexp)) {
    return regexp.data.flags & Flag.Global ? matchEveryPlain(realm, regexp, input) : builtinExec(realm, regexp, input);
  }
  const flags = new ObservedFlags(realm, regexp);
  if (!flags.isGlobal) return regExpExec(realm, regexp, input);
  set(realm, regexp, "lastIndex", 0);
  const matches = realm.root(emptyList());
  for (const mark = realm.markRoots(); ; realm.releaseRoots(mark)) {
    const result = regExpExec(realm, regexp, input);
    if (result === null) return matches.length === 0 ? null : createArray(realm, matches);
    const matched = toJSString(realm, get(realm, result, 0));
    appendResult(realm, matches, matched);
    if (matched === "") advanceLastIndex(realm, regexp, input, flags.isUnicode);
  }
}

/** https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search% */
export function regExpSearch(realm: Realm, receiver: Value, string: Value): Value {
  const regexp = requireObject(realm, receiver, "[Symbol.search]");
  const input = toRootedString(realm, string);
  if (isPlainRegExp(realm, regexp)) {
    const { home, program, flags } = regexp.data;
    return search(home, program, input, 0, (flags & Flag.Sticky) !== 0) ? home.lastStart : -1;
  }
  const previous = realm.root(get(realm, regexp, "lastIndex"));
  if (!sameValue(realm, previous, 0)) set(realm, regexp, "lastIndex", 0);
  const result = realm.root(regExpExec(realm, regexp, input));
  if (!sameValue(realm, get(realm, regexp, "lastIndex"), previous)) set(realm, regexp, "lastIndex", previous);
  return result === null ? -1 : get(realm, result, "index");
}

class MatchIteration {
  readonly regexp: JSObject;
  readonly input: JSString;
  readonly isGlobal: boolean;
  readonly isUnicode: boolean;
  isDone = false;

  constructor(regexp: JSObject, input: JSString, isGlobal: boolean, isUnicode: boolean) {
    this.regexp = regexp;
    this.input = input;
    this.isGlobal = isGlobal;
    this.isUnicode = isUnicode;
  }
}

const MATCH_ITERATOR = new ObjectClass<MatchIteration>("RegExp String Iterator");

function createMatchIterator(
  realm: Realm,
  regexp: JSObject,
  input: JSString,
  isGlobal: boolean,
  isUnicode: boolean,
): JSObject {
  const prototype = realm.intrinsic("RegExpStringIterator.prototype");
  return createSpecial(realm, MATCH_ITERATOR, prototype, new MatchIteration(regexp, input, isGlobal, isUnicode));
}

/** https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall% */
export function regExpMatchAll(realm: Realm, receiver: Value, string: Value): Value {
  const regexp = requireObject(realm, receiver, "[Symbol.matchAll]");
  const input = toRootedString(realm, string);
  if (isPlainRegExp(realm, regexp) && regexp.data.hasLegacyFeatures) {
    const { flags } = regexp.data;
    const copy = allocateRegExp(realm, regexp.data);
    writeLastIndex(realm, copy, toLength(realm, regexp.spill[0]));
    return createMatchIterator(realm, copy, input, (flags & Flag.Global) !== 0, (flags & Flag.EitherUnicode) !== 0);
  }
  const maker = realm.root(speciesConstructor(realm, regexp, "RegExp"));
  const flags = new ObservedFlags(realm, regexp);
  const copy = realm.root(construct(realm, maker, [regexp, makeString(realm, flags.text)]));
  set(realm, copy, "lastIndex", toLength(realm, get(realm, regexp, "lastIndex")));
  return createMatchIterator(realm, copy, input, flags.isGlobal, flags.isUnicode);
}

/** https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next */
function nextMatch(realm: Realm, receiver: Value): Value {
  const iteration = MATCH_ITERATOR.require(realm, receiver, "%RegExpStringIterator%.prototype.next").data;
  if (iteration.isDone) return HOLE;
  const { regexp, input, isGlobal, isUnicode } = iteration;
  const result = realm.root(regExpExec(realm, regexp, input));
  if (result === null || !isGlobal) iteration.isDone = true;
  else if (toJSString(realm, get(realm, result, 0)) === "") advanceLastIndex(realm, regexp, input, isUnicode);
  return result ?? HOLE;
}

export const MATCH_ITERATOR_PROTOTYPE = intrinsic(
  "RegExpStringIterator.prototype",
  [iteratorNext(nextMatch), toStringTag("RegExp String Iterator")],
  { parent: "Iterator.prototype" },
);
