// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%
import { advanceStringIndex } from "../../regexp/utf16.ts";
import { createArray, MAX_ARRAY_LENGTH } from "../../runtime/array-storage.ts";
import { construct } from "../../runtime/calls.ts";
import { toLength, toUint32 } from "../../runtime/conversions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { get, lengthOfArrayLike, set, speciesConstructor } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString, stringLength, substring, textOf } from "../../runtime/strings.ts";
import { isObject, type JSObject, type JSString, type Value } from "../../runtime/values.ts";
import { appendResult } from "../string/results.ts";
import { groupText, regExpExec, search } from "./exec.ts";
import type { Pattern } from "./pattern.ts";
import { ObservedFlags, requireObject, toRootedString } from "./protocol.ts";
import { isPlainRegExp } from "./state.ts";

export function toSplitLimit(realm: Realm, limit: Value): number {
  return limit === undefined ? MAX_ARRAY_LENGTH : toUint32(realm, limit);
}

/** One search stands for all the sticky attempts that the standard makes up to the next separator. */
function splitPlain(realm: Realm, { home, program }: Pattern, input: JSString, limit: number, parts: Value[]): void {
  const length = stringLength(input);
  if (limit === 0 || (length === 0 && search(home, program, input, 0, true))) return;
  let partStart = 0;
  for (let from = 0; from < length && search(home, program, input, from, false); ) {
    const bounds = home.matcher.registers;
    if (bounds[0] === length) break;
    if (bounds[1] === partStart) {
      from = advanceStringIndex(textOf(realm, input), from, program.unicode);
      continue;
    }
    if (appendResult(realm, parts, substring(realm, input, partStart, bounds[0])) === limit) return;
    for (let group = 1; group < program.groupCount; group++) {
      if (appendResult(realm, parts, groupText(realm, input, bounds, group)) === limit) return;
    }
    partStart = bounds[1];
    from = partStart;
  }
  appendResult(realm, parts, substring(realm, input, partStart, length));
}

function splitObserved(realm: Realm, regexp: JSObject, input: JSString, limitValue: Value, parts: Value[]): void {
  const maker = realm.root(speciesConstructor(realm, regexp, "RegExp"));
  const flags = new ObservedFlags(realm, regexp);
  const stickyFlags = makeString(realm, flags.isSticky ? flags.text : `${flags.text}y`);
  const splitter = realm.root(construct(realm, maker, [regexp, stickyFlags]));
  const limit = toSplitLimit(realm, limitValue);
  const length = stringLength(input);
  if (limit === 0 || (length === 0 && regExpExec(realm, splitter, input) !== null)) return;
  let partStart = 0;
  for (let from = 0, mark = realm.markRoots(); from < length; realm.releaseRoots(mark)) {
    realm.meter.charge(16);
    set(realm, splitter, "lastIndex", from);
    const result = realm.root(regExpExec(realm, splitter, input));
    const end = result === null ? partStart : Math.min(toLength(realm, get(realm, splitter, "lastIndex")), length);
    if (result === null || end === partStart) {
      from = advanceStringIndex(textOf(realm, input), from, flags.isUnicode);
      continue;
    }
    if (appendResult(realm, parts, substring(realm, input, partStart, from)) === limit) return;
    const count = lengthOfArrayLike(realm, result);
    for (let group = 1; group < count; group++) {
      if (appendResult(realm, parts, get(realm, result, indexToKey(group))) === limit) return;
    }
    partStart = end;
    from = end;
  }
  appendResult(realm, parts, substring(realm, input, partStart, length));
}

export function regExpSplit(realm: Realm, receiver: Value, string: Value, limit: Value): Value {
  const regexp = requireObject(realm, receiver, "[Symbol.split]");
  const input = toRootedString(realm, string);
  const parts = realm.root(emptyList());
  if (!isObject(limit) && isPlainRegExp(realm, regexp)) {
    splitPlain(realm, regexp.data, input, toSplitLimit(realm, limit), parts);
  } else {
    splitObserved(realm, regexp, input, limit, parts);
  }
  return createArray(realm, parts);
}
