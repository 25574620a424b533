// https://tc39.es/ecma262/#sec-regexp-regular-expression-objects
import { FLAG_LETTERS, formatFlags } from "../../regexp/flags.ts";
import { toJSString } from "../../runtime/conversions.ts";
import {
  accessor,
  builtinClass,
  type IntrinsicDefinition,
  method,
  type PropertyDefinition,
  speciesGetter,
} from "../../runtime/definitions.ts";
import { get, getPrototypeFromConstructor } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { concatenate } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { argumentAt, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { allocateRegExp, isRegExp, toPattern } from "./create.ts";
import { escapeRegExpPattern, regExpEscape } from "./escape.ts";
import { builtinExec, builtinMatch, regExpExec, writeLastIndex } from "./exec.ts";
import { LEGACY_STATICS } from "./legacy-statics.ts";
import { MATCH_ITERATOR_PROTOTYPE, regExpMatch, regExpMatchAll, regExpSearch } from "./match.ts";
import type { Pattern } from "./pattern.ts";
import { requireObject, toRootedString } from "./protocol.ts";
import { regExpReplace } from "./replace.ts";
import { regExpSplit } from "./split.ts";
import { FLAG_NAMES, isPlainRegExp, REGEXP, regExpShape } from "./state.ts";

/** https://tc39.es/ecma262/#sec-regexp-pattern-flags. `newTarget` is null for a call without `new`. */
function constructRegExp(realm: Realm, values: Value[], newTarget: JSFunction | null, callee: JSFunction): JSObject {
  let source = argumentAt(values, 0);
  let flags = argumentAt(values, 1);
  if (isRegExp(realm, source)) {
    const like = source as JSObject;
    if (newTarget === null && flags === undefined && get(realm, like, "constructor") === callee) return like;
    if (!REGEXP.is(like)) {
      source = realm.root(get(realm, like, "source"));
      if (flags === undefined) flags = realm.root(get(realm, like, "flags"));
    }
  }
  const original = argumentAt(values, 0);
  if (REGEXP.is(original)) {
    source = realm.root(original.data.source);
    if (flags === undefined) flags = formatFlags(original.data.flags);
  }
  if (newTarget === null || newTarget === callee) return allocateRegExp(realm, toPattern(realm, source, flags));
  const prototype = realm.root(getPrototypeFromConstructor(realm, newTarget, "RegExp.prototype"));
  return allocateRegExp(realm, toPattern(realm, source, flags, false), regExpShape(realm, prototype));
}

/** For the getters, which also answer for the prototype itself: that gives null. */
function thisPattern(realm: Realm, receiver: Value, name: string): Pattern | null {
  if (REGEXP.is(receiver)) return receiver.data;
  if (receiver === realm.intrinsic("RegExp.prototype")) return null;
  return REGEXP.require(realm, receiver, `RegExp.prototype.${name}`).data;
}

/** https://tc39.es/ecma262/#sec-regexphasflag */
function flagGetter(name: string, bit: number): PropertyDefinition {
  return accessor(name, (realm, receiver) => {
    const pattern = thisPattern(realm, receiver, name);
    return pattern === null ? undefined : (pattern.flags & (1 << bit)) !== 0;
  });
}

function getFlags(realm: Realm, receiver: Value): Value {
  if (isPlainRegExp(realm, receiver)) return formatFlags(receiver.data.flags);
  const regexp = requireObject(realm, receiver, ".flags");
  realm.meter.charge(64);
  return FLAG_NAMES.map((name, bit) => (get(realm, regexp, name) ? FLAG_LETTERS[bit] : "")).join("");
}

function getSource(realm: Realm, receiver: Value): Value {
  return escapeRegExpPattern(realm, thisPattern(realm, receiver, "source")?.source ?? "");
}

function exec(realm: Realm, receiver: Value, string: Value): Value {
  return builtinExec(realm, REGEXP.require(realm, receiver, "RegExp.prototype.exec"), toRootedString(realm, string));
}

function test(realm: Realm, receiver: Value, string: Value): Value {
  const regexp = requireObject(realm, receiver, ".test");
  const input = toRootedString(realm, string);
  if (isPlainRegExp(realm, regexp)) return builtinMatch(realm, regexp, input) !== null;
  return regExpExec(realm, regexp, input) !== null;
}

function toString(realm: Realm, receiver: Value): Value {
  const regexp = requireObject(realm, receiver, ".toString");
  const source = toRootedString(realm, get(realm, regexp, "source"));
  const body = realm.root(concatenate(realm, concatenate(realm, "/", source), "/"));
  return concatenate(realm, body, toJSString(realm, get(realm, regexp, "flags")));
}

/** https://tc39.es/ecma262/#sec-regexp.prototype.compile */
function compile(realm: Realm, receiver: Value, source: Value, flags: Value): Value {
  const regexp = REGEXP.require(realm, receiver, "RegExp.prototype.compile");
  if (regexp.data.home.realm !== realm || !regexp.data.hasLegacyFeatures) {
    throw realm.typeError("RegExp.prototype.compile cannot change an instance of a subclass or of another realm");
  }
  if (!REGEXP.is(source)) regexp.data = toPattern(realm, source, flags);
  else if (flags === undefined) regexp.data = toPattern(realm, source.data.source, formatFlags(source.data.flags));
  else throw realm.typeError("RegExp.prototype.compile takes no flags when its pattern is a RegExp");
  writeLastIndex(realm, regexp, 0);
  return regexp;
}

export const REGEXP_INTRINSICS: readonly IntrinsicDefinition[] = [
  ...builtinClass({
    name: "RegExp",
    length: 2,
    callList: (realm, _receiver, values, callee) => constructRegExp(realm, values, null, callee),
    construct: constructRegExp,
    statics: [method("escape", 1, regExpEscape), ...LEGACY_STATICS, speciesGetter()],
    members: [
      method("exec", 1, exec),
      method("test", 1, test),
      method("toString", 0, toString),
      method("compile", 2, compile),
      accessor("source", getSource),
      accessor("flags", getFlags),
      ...FLAG_NAMES.map(flagGetter),
      method(SYMBOLS.match, 1, regExpMatch),
      method(SYMBOLS.matchAll, 1, regExpMatchAll),
      method(SYMBOLS.replace, 2, regExpReplace),
      method(SYMBOLS.search, 1, regExpSearch),
      method(SYMBOLS.split, 2, regExpSplit),
    ],
  }),
  MATCH_ITERATOR_PROTOTYPE,
];
