// FromBase64 and FromHex. The bytes before a fault are written, and the caller throws after them.
import { hexDigit } from "../../runtime/number-text.ts";
import type { Realm } from "../../runtime/realm.ts";

export type Alphabet = "base64" | "base64url";
export type LastChunkHandling = "loose" | "strict" | "stop-before-partial";

export interface Decoded {
  /** Characters. */
  readonly read: number;
  /** Bytes. */
  readonly written: number;
  readonly fault: string | null;
}

const PADDING = 0x3d;

/** The value of a base64 digit, or -1. */
function base64Digit(code: number, alphabet: Alphabet): number {
  if (code >= 0x61 && code <= 0x7a) return code - 0x61 + 26;
  if (code >= 0x41 && code <= 0x5a) return code - 0x41;
  if (code >= 0x30 && code <= 0x39) return code - 0x30 + 52;
  const position = (alphabet === "base64" ? "+/" : "-_").indexOf(String.fromCharCode(code));
  return position < 0 ? -1 : 62 + position;
}

function skipWhitespace(realm: Realm, text: string, start: number): number {
  for (let index = start; index < text.length; index++) {
    realm.meter.charge(1);
    const code = text.charCodeAt(index);
    if (code !== 0x20 && code !== 0x09 && code !== 0x0a && code !== 0x0c && code !== 0x0d) return index;
  }
  return text.length;
}

/** https://tc39.es/ecma262/#sec-frombase64. It stops before the first chunk that `target` has no room for. */
export function decodeBase64(
  realm: Realm,
  text: string,
  target: Uint8Array,
  alphabet: Alphabet,
  handling: LastChunkHandling,
): Decoded {
  let read = 0;
  let written = 0;
  let chunk = 0;
  let digits = 0;
  const stop = (fault: string | null): Decoded => ({ read, written, fault });
  if (target.length === 0) return stop(null);

  let index = skipWhitespace(realm, text, 0);
  for (; index < text.length && text.charCodeAt(index) !== PADDING; index = skipWhitespace(realm, text, index + 1)) {
    const digit = base64Digit(text.charCodeAt(index), alphabet);
    if (digit < 0) return stop(`Invalid ${alphabet} character at position ${index}`);
    if (digits > target.length - written) return stop(null);
    chunk = (chunk << 6) | digit;
    if (++digits < 4) continue;
    target[written++] = chunk >> 16;
    target[written++] = chunk >> 8;
    target[written++] = chunk;
    chunk = digits = 0;
    read = index + 1;
    if (written === target.length) return stop(null);
  }

  const spareBits = 8 - 2 * digits;
  if (index < text.length) {
    if (digits < 2) return stop(`Unexpected base64 padding at position ${index}`);
    index = skipWhitespace(realm, text, index + 1);
    if (digits === 2) {
      if (index === text.length) return stop(handling === "stop-before-partial" ? null : "Incomplete base64 padding");
      if (text.charCodeAt(index) === PADDING) index = skipWhitespace(realm, text, index + 1);
    }
    if (index < text.length) return stop(`Unexpected character after base64 padding at position ${index}`);
    if (handling === "strict" && (chunk & ((1 << spareBits) - 1)) !== 0)
      return stop("The last base64 digit has extra bits");
  } else if (digits > 0) {
    if (handling === "stop-before-partial") return stop(null);
    if (handling === "strict" || digits === 1) return stop("The last base64 chunk is incomplete");
  }
  if (digits === 3) target[written++] = chunk >> (8 + spareBits);
  if (digits >= 2) target[written++] = chunk >> spareBits;
  read = text.length;
  return stop(null);
}

/** https://tc39.es/ecma262/#sec-fromhex */
export function decodeHex(realm: Realm, text: string, target: Uint8Array): Decoded {
  if (text.length % 2 !== 0) return { read: 0, written: 0, fault: "Hex text must have an even length" };
  const count = Math.min(text.length / 2, target.length);
  for (let written = 0; written < count; written++) {
    realm.meter.charge(2);
    const read = 2 * written;
    const byte = (hexDigit(text.charCodeAt(read)) << 4) | hexDigit(text.charCodeAt(read + 1));
    if (byte < 0) return { read, written, fault: `Invalid hex digits at position ${read}` };
    target[written] = byte;
  }
  return { read: 2 * count, written: count, fault: null };
}
