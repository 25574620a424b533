// The global functions that encode and decode text for URIs. The host does the conversions.
import { globalFunction, type IntrinsicDefinition } from "../../runtime/definitions.ts";
import { betweenCodePoints, type Cut, convertInPieces } from "./pieces.ts";
import { toRootedText } from "./receiver.ts";

/** Four bytes of UTF-8, each spelt in three characters. */
const LONGEST_ESCAPED_CHARACTER = 12;

/** Cuts before the last escape nearby that starts a character. With none, the cut falls inside no valid escape. */
const betweenEscapedCharacters: Cut = (_realm, text, index) => {
  for (let cut = index; cut > index - LONGEST_ESCAPED_CHARACTER; cut--) {
    if (text.charAt(cut) === "%" && !/[89ab]/i.test(text.charAt(cut + 1))) return cut;
  }
  return index;
};

/** `unescape` reads each escape alone, and the longest has six characters. */
const betweenEscapes: Cut = (_realm, text, index) => {
  const offset = text.slice(index - 5, index).lastIndexOf("%");
  return offset < 0 ? index : index - 5 + offset;
};

function codingFunction(name: string, cut: Cut, convert: (piece: string) => string): IntrinsicDefinition {
  return globalFunction(name, 1, (realm, _receiver, value) => {
    const text = toRootedText(realm, value);
    try {
      return convertInPieces(realm, text, cut, convert);
    } catch (error) {
      throw error instanceof URIError ? realm.error("URIError", "URI malformed") : error;
    }
  });
}

export const URI_INTRINSICS: readonly IntrinsicDefinition[] = [
  codingFunction("decodeURI", betweenEscapedCharacters, decodeURI),
  codingFunction("decodeURIComponent", betweenEscapedCharacters, decodeURIComponent),
  codingFunction("encodeURI", betweenCodePoints, encodeURI),
  codingFunction("encodeURIComponent", betweenCodePoints, encodeURIComponent),
  codingFunction("escape", betweenCodePoints, escape),
  codingFunction("unescape", betweenEscapes, unescape),
];
