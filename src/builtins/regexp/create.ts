// https://tc39.es/ecma262/#sec-abstract-operations-for-regexp-creation

import { parseFlags } from "../../regexp/flags.ts";
import { toJSString, toString } from "../../runtime/conversions.ts";
import { abbreviate } from "../../runtime/describe.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { allocateSpecial, LIST_BYTES, NO_VALUES } from "../../runtime/layouts.ts";
import { get } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import type { Site } from "../../runtime/site.ts";
import { makeString, stringLength } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isObject, type JSString, type Value } from "../../runtime/values.ts";
import { Pattern } from "./pattern.ts";
import { type JSRegExp, REGEXP, regExpState } from "./state.ts";

function createPattern(
  realm: Realm,
  source: JSString,
  flagText: string,
  hasLegacyFeatures: boolean,
  isLiteral: boolean,
): Pattern {
  const flags = parseFlags(flagText);
  if (flags < 0) throw realm.syntaxError(`Invalid flags supplied to RegExp constructor '${abbreviate(flagText)}'`);
  const pattern = new Pattern(source, flags, regExpState(realm), hasLegacyFeatures);
  pattern.check(isLiteral);
  return pattern;
}

/** The part of RegExpInitialize that converts and parses. */
export function toPattern(realm: Realm, source: Value, flags: Value, hasLegacyFeatures = true): Pattern {
  const text = realm.root(source === undefined ? "" : toJSString(realm, source));
  const flagText = flags === undefined ? "" : toString(realm, flags);
  realm.meter.charge(32 + stringLength(text));
  return createPattern(realm, text, flagText, hasLegacyFeatures, false);
}

/** `shape` comes from `regExpShape`. */
export function allocateRegExp(realm: Realm, pattern: Pattern, shape: Shape = pattern.home.shape): JSRegExp {
  realm.meter.allocate(shape.bytes + LIST_BYTES);
  const regexp = allocateSpecial(shape, NO_VALUES, pattern);
  regexp.spill = listOf(0);
  return regexp;
}

/** Evaluates a literal. The site keeps its pattern in `extra`. Costs no fuel, and runs no guest code. */
export function createRegExp(realm: Realm, site: Site, source: string, flags: string): JSRegExp {
  site.extra ??= createPattern(realm, makeString(realm, source), flags, true, true);
  return allocateRegExp(realm, site.extra as Pattern);
}

/** https://tc39.es/ecma262/#sec-regexpcreate */
export function regExpCreate(realm: Realm, source: Value, flags: Value): JSRegExp {
  return allocateRegExp(realm, toPattern(realm, source, flags));
}

/** https://tc39.es/ecma262/#sec-isregexp */
export function isRegExp(realm: Realm, value: Value): boolean {
  if (!isObject(value)) return false;
  const matcher = get(realm, value, SYMBOLS.match);
  return matcher === undefined ? REGEXP.is(value) : Boolean(matcher);
}
