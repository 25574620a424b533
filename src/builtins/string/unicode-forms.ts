// The methods of String.prototype that change case or Unicode form. The host does the conversions.
import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import { unicodeProperty } from "../../regexp/unicode.ts";
import { codePointAfter, codePointBefore, splitsPair } from "../../regexp/utf16.ts";
import { toString } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { caseLocale } from "./locale.ts";
import { betweenCodePoints, type Conversion, convertInPieces, PIECE_LENGTH } from "./pieces.ts";
import { thisText } from "./receiver.ts";

const TO_LOWER_CASE = String.prototype.toLowerCase;
const TO_UPPER_CASE = String.prototype.toUpperCase;
const NORMAL_FORMS = ["NFC", "NFD", "NFKC", "NFKD"];
/** Besides marks, only Hangul vowels and finals and one Kirat Rai vowel compose with the character before them. */
const JOINS_PREVIOUS = "^[\\p{M}\\u1160-\\u11ff\\u{16d67}]";

/** Sorting a run of marks takes the host quadratic time, so such a run has a greatest length. */
function betweenCombiningSequences(realm: Realm, text: string, index: number): number {
  const joinsPrevious = new RegExp(JOINS_PREVIOUS, "u");
  for (let cut = index; cut < index + PIECE_LENGTH; cut++) {
    if (cut === text.length) return cut;
    realm.meter.charge(32);
    if (!splitsPair(text, cut) && !joinsPrevious.test(text.slice(cut, cut + 2).normalize("NFKD"))) return cut;
  }
  throw realm.rangeError(`The string has more than ${PIECE_LENGTH} combining marks in a row`);
}

/** Whether the nearest character on one side of `index` that case conversion does not skip is a cased letter. */
function isCasedBeside(realm: Realm, text: string, index: number, direction: 1 | -1): boolean {
  const { meter } = realm;
  for (let at = index; direction > 0 ? at < text.length : at > 0; ) {
    meter.charge(8);
    const codePoint = direction > 0 ? codePointAfter(text, at) : codePointBefore(text, at);
    if (!unicodeProperty("Case_Ignorable").has(codePoint, meter)) return unicodeProperty("Cased").has(codePoint, meter);
    at += direction * (codePoint > 0xffff ? 2 : 1);
  }
  return false;
}

/** A capital sigma is lowered by what stands around it, so a piece gets a stand-in for each of its neighbours. */
function loweringBy(lower: (text: string) => string): Conversion {
  return (piece, realm, text, start) => {
    if (piece === text || !piece.includes("Σ")) return lower(piece);
    const before = isCasedBeside(realm, text, start, -1) ? "a" : " ";
    const after = isCasedBeside(realm, text, start + piece.length, 1) ? "a" : " ";
    return lower(before + piece + after).slice(1, -1);
  };
}

const lowerCase = loweringBy((text) => TO_LOWER_CASE.call(text));

/** The host leaves JavaScript for any text, and guests often convert one letter at a time. */
const upperCase: Conversion = (piece) => {
  if (lengthOf(piece) !== 1 || unitAt(piece, 0) > 0x7f) return TO_UPPER_CASE.call(piece);
  const unit = unitAt(piece, 0);
  return unit >= 0x61 && unit <= 0x7a ? String.fromCharCode(unit - 0x20) : piece;
};

function isWellFormed(realm: Realm, receiver: Value): boolean {
  const text = thisText(realm, receiver, "isWellFormed");
  for (let start = 0; start < text.length; ) {
    const end = betweenCodePoints(realm, text, Math.min(start + PIECE_LENGTH, text.length));
    realm.meter.charge(8 + ((end - start) >> 1));
    if (!text.slice(start, end).isWellFormed()) return false;
    start = end;
  }
  return true;
}

export const UNICODE_FORM_METHODS: readonly PropertyDefinition[] = [
  method("toLowerCase", 0, (realm, receiver) =>
    convertInPieces(realm, thisText(realm, receiver, "toLowerCase"), betweenCodePoints, lowerCase),
  ),
  method("toUpperCase", 0, (realm, receiver) =>
    convertInPieces(realm, thisText(realm, receiver, "toUpperCase"), betweenCodePoints, upperCase),
  ),
  method("toLocaleLowerCase", 0, (realm, receiver, locales) => {
    const text = thisText(realm, receiver, "toLocaleLowerCase");
    const locale = caseLocale(realm, locales);
    const convert = locale === null ? lowerCase : loweringBy((piece) => piece.toLocaleLowerCase(locale));
    return convertInPieces(realm, text, betweenCombiningSequences, convert);
  }),
  method("toLocaleUpperCase", 0, (realm, receiver, locales) => {
    const text = thisText(realm, receiver, "toLocaleUpperCase");
    const locale = caseLocale(realm, locales);
    const convert: Conversion = locale === null ? upperCase : (piece) => piece.toLocaleUpperCase(locale);
    return convertInPieces(realm, text, betweenCombiningSequences, convert);
  }),
  method("normalize", 0, (realm, receiver, formValue) => {
    const text = thisText(realm, receiver, "normalize");
    const form = formValue === undefined ? "NFC" : toString(realm, formValue);
    if (!NORMAL_FORMS.includes(form)) {
      throw realm.rangeError(`The normalization form should be one of ${NORMAL_FORMS.join(", ")}.`);
    }
    return convertInPieces(realm, text, betweenCombiningSequences, (piece) => piece.normalize(form));
  }),
  method("isWellFormed", 0, isWellFormed),
  method("toWellFormed", 0, (realm, receiver) =>
    convertInPieces(realm, thisText(realm, receiver, "toWellFormed"), betweenCodePoints, (piece) =>
      piece.toWellFormed(),
    ),
  ),
];
