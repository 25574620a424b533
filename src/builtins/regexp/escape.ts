// Spells text as a pattern, and a pattern as a literal.
import { indexIn } from "../../regexp/host-text.ts";
import { codePointAfter, isLeadSurrogate, isTrailSurrogate } from "../../regexp/utf16.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, textOf } from "../../runtime/strings.ts";
import { isString, type JSString, type Value } from "../../runtime/values.ts";
import { isWhiteSpace } from "../string/trim.ts";

const SYNTAX_CHARACTERS = "^$\\.*+?()[]{}|/";
const OTHER_PUNCTUATORS = ",-=<>#&!%:;@~'`\"";
/** The letters that escape the characters from tab to carriage return. */
const CONTROL_ESCAPES = "tnvfr";
const LINE_TERMINATORS = "\n\r\u2028\u2029";
const ESCAPED_IN_SOURCE = ["/", "\n", "\r", "\u2028", "\u2029"];

function numericEscape(unit: number): string {
  if (unit >= 0x9 && unit <= 0xd) return `\\${CONTROL_ESCAPES[unit - 0x9]}`;
  return unit <= 0xff ? `\\x${unit.toString(16)}` : `\\u${unit.toString(16)}`;
}

/** https://tc39.es/ecma262/#sec-encodeforregexpescape */
function encodeCodePoint(codePoint: number, isFirst: boolean): string {
  const character = String.fromCodePoint(codePoint);
  if (SYNTAX_CHARACTERS.includes(character)) return `\\${character}`;
  const needsEscape =
    (isFirst && /[0-9A-Za-z]/.test(character)) ||
    OTHER_PUNCTUATORS.includes(character) ||
    isWhiteSpace(codePoint) ||
    isLeadSurrogate(codePoint) ||
    isTrailSurrogate(codePoint);
  return needsEscape ? numericEscape(codePoint) : character;
}

/** https://tc39.es/ecma262/#sec-regexp.escape */
export function regExpEscape(realm: Realm, _receiver: Value, string: Value): Value {
  if (!isString(string)) throw realm.typeError(`RegExp.escape takes a string, not ${realm.describe(string)}`);
  const text = textOf(realm, string);
  const escaped = realm.root(new StringBuilder(realm));
  for (let index = 0; index < text.length; ) {
    realm.meter.charge(16);
    const codePoint = codePointAfter(text, index);
    escaped.append(encodeCodePoint(codePoint, index === 0));
    index += codePoint > 0xffff ? 2 : 1;
  }
  return escaped.finish();
}

/** https://tc39.es/ecma262/#sec-escaperegexppattern */
export function escapeRegExpPattern(realm: Realm, source: JSString): JSString {
  const text = textOf(realm, source);
  if (text === "") return "(?:)";
  realm.meter.charge(text.length);
  if (!ESCAPED_IN_SOURCE.some((character) => indexIn(text, character, 0) >= 0)) return source;
  const escaped = realm.root(new StringBuilder(realm));
  let isInClass = false;
  let isAfterBackslash = false;
  for (const character of text) {
    realm.meter.charge(4);
    if (LINE_TERMINATORS.includes(character)) {
      escaped.append(numericEscape(character.charCodeAt(0)).slice(isAfterBackslash ? 1 : 0));
    } else {
      escaped.append(character === "/" && !isInClass && !isAfterBackslash ? "\\/" : character);
    }
    if (!isAfterBackslash && (character === "[" || character === "]")) isInClass = character === "[";
    isAfterBackslash = !isAfterBackslash && character === "\\";
  }
  return escaped.finish();
}
