// The tokens of JSON text. It pays one unit of fuel for each character, a stretch at a time.

import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import type { GuestThrow } from "../../runtime/errors.ts";
import { hexDigit, stringToNumber } from "../../runtime/number-text.ts";
import { nameToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, substring, textOf } from "../../runtime/strings.ts";
import type { JSString, Primitive } from "../../runtime/values.ts";

export const enum Char {
  End = -1,
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Quote = 34,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  UpperE = 69,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  LowerE = 101,
  LowerF = 102,
  LowerN = 110,
  LowerT = 116,
  OpenBrace = 123,
  CloseBrace = 125,
}

const STRETCH = 4096;
const MAX_KNOWN_KEY_LENGTH = 64;
export const KNOWN_KEY_COUNT = 512;
/** So many digits fit a double exactly, as does that power of ten, so one division rounds them correctly. */
const MAX_EXACT_DIGITS = 15;
const ESCAPED = '"\\/bfnrt';
const UNESCAPED = '"\\/\b\f\n\r\t';

/** `known` is short, and fits. */
function isAt(text: string, start: number, known: string): boolean {
  for (let offset = lengthOf(known) - 1; offset >= 0; offset--) {
    if (unitAt(text, start + offset) !== unitAt(known, offset)) return false;
  }
  return true;
}

export class Scanner {
  position = 0;
  private readonly realm: Realm;
  private readonly text: string;
  /** The text before this is paid for. */
  private horizon = 0;
  /** By a hash of their characters. A key found here needs no copy, and compares with its like by identity. */
  private readonly knownKeys: string[];
  /** The value of the digits that `readDigits` has seen. */
  private mantissa = 0;

  constructor(realm: Realm, text: string, knownKeys: string[]) {
    this.realm = realm;
    this.text = text;
    this.knownKeys = knownKeys;
  }

  /** Skips white space, and gives the character after it without taking it. */
  peek(): Char {
    for (let { position } = this; ; position++) {
      const char = this.charAt(position);
      if (
        char > Char.Space ||
        (char !== Char.Space && char !== Char.LineFeed && char !== Char.Tab && char !== Char.Return)
      ) {
        this.position = position;
        return char;
      }
    }
  }

  /** `first` is what `peek` gave. */
  readPrimitive(first: Char): Primitive {
    switch (first) {
      case Char.Quote:
        return this.readString();
      case Char.LowerT:
        return this.readWord("true", true);
      case Char.LowerF:
        return this.readWord("false", false);
      case Char.LowerN:
        return this.readWord("null", null);
      default:
        return this.readNumber(first);
    }
  }

  /** Takes a key and its colon. */
  readKey(): string | number {
    if (this.peek() !== Char.Quote) throw this.unexpected(this.position, "a double-quoted property name");
    const key = this.readKeyString();
    if (this.peek() !== Char.Colon) throw this.unexpected(this.position, "':' after the property name");
    this.position++;
    return key;
  }

  unexpected(position: number, expected: string): GuestThrow {
    const { realm, text } = this;
    if (position >= text.length) return realm.syntaxError("Unexpected end of JSON input");
    const code = text.codePointAt(position) as number;
    const isVisible = code > Char.Space && code < 0x7f;
    const found = isVisible ? `'${text[position]}'` : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
    const cause = code === 0xfeff ? " (a byte-order mark)" : "";
    return realm.syntaxError(`Unexpected token ${found}${cause} in JSON at position ${position}: expected ${expected}`);
  }

  private charAt(position: number): Char {
    return position < this.horizon ? unitAt(this.text, position) : this.charPastHorizon(position);
  }

  private charPastHorizon(position: number): Char {
    const { text } = this;
    const horizon = Math.min(lengthOf(text), position + STRETCH);
    this.realm.meter.charge(horizon - this.horizon);
    this.horizon = horizon;
    return position < horizon ? unitAt(text, position) : Char.End;
  }

  private readWord(word: string, value: Primitive): Primitive {
    const { position } = this;
    for (let offset = 1; offset < word.length; offset++) {
      if (this.charAt(position + offset) !== word.charCodeAt(offset)) throw this.unexpected(position + offset, word);
    }
    this.position = position + word.length;
    return value;
  }

  private readKeyString(): string | number {
    const { text, knownKeys } = this;
    const start = this.position + 1;
    let end = start;
    let hash = 0;
    let char = this.charAt(end);
    for (; char !== Char.Quote && char !== Char.Backslash && char >= Char.Space; char = this.charAt(++end)) {
      hash = (Math.imul(hash, 31) + char) | 0;
    }
    if (char !== Char.Quote || end - start > MAX_KNOWN_KEY_LENGTH)
      return nameToKey(textOf(this.realm, this.readString()));
    this.position = end + 1;
    const slot = (hash ^ (hash >>> 9)) & (KNOWN_KEY_COUNT - 1);
    const known = knownKeys[slot];
    if (lengthOf(known) === end - start && isAt(text, start, known)) return known;
    const key = nameToKey(substring(this.realm, text, start, end) as string);
    if (typeof key === "string") knownKeys[slot] = key;
    return key;
  }

  /** Where the characters that stand for themselves end. */
  private skipPlain(start: number): number {
    const { text } = this;
    let position = start;
    do {
      for (const { horizon } = this; position < horizon; position++) {
        const char = unitAt(text, position);
        if (char === Char.Quote || char === Char.Backslash || char < Char.Space) return position;
      }
    } while (this.charPastHorizon(position) !== Char.End);
    return position;
  }

  private readString(): JSString {
    const start = this.position + 1;
    const end = this.skipPlain(start);
    if (this.charAt(end) !== Char.Quote) return this.readEscapedString(start);
    this.position = end + 1;
    return substring(this.realm, this.text, start, end);
  }

  private readEscapedString(first: number): JSString {
    const { realm, text } = this;
    const mark = realm.markRoots();
    const builder = realm.root(new StringBuilder(realm));
    let start = first;
    for (let end = this.skipPlain(start); ; end = this.skipPlain(start)) {
      if (end > start) builder.append(text.slice(start, end));
      this.position = end + 1;
      if (this.charAt(end) === Char.Quote) break;
      if (this.charAt(end) !== Char.Backslash) throw this.unexpected(end, "a control character to be escaped");
      builder.append(this.readEscape());
      start = this.position;
    }
    realm.releaseRoots(mark);
    return builder.finish();
  }

  private readEscape(): string {
    const { text, position } = this;
    const letter = text.charAt(position);
    if (letter === "u") {
      let unit = 0;
      for (let offset = 1; offset <= 4; offset++) unit = (unit << 4) | hexDigit(this.charAt(position + offset));
      if (unit < 0) throw this.unexpected(position, "four hexadecimal digits after it");
      this.position = position + 5;
      return String.fromCharCode(unit);
    }
    const index = letter === "" ? -1 : ESCAPED.indexOf(letter);
    if (index < 0) throw this.unexpected(position, "an escape sequence");
    this.position = position + 1;
    return UNESCAPED[index];
  }

  /** Takes one digit or more, and gives where they end. */
  private readDigits(start: number, expected: string): number {
    let { mantissa } = this;
    let position = start;
    for (let char = this.charAt(position); char >= Char.Zero && char <= Char.Nine; char = this.charAt(++position)) {
      mantissa = mantissa * 10 + (char - Char.Zero);
    }
    if (position === start) throw this.unexpected(position, expected);
    this.mantissa = mantissa;
    return position;
  }

  private readNumber(first: Char): number {
    const start = this.position;
    const wholeStart = first === Char.Minus ? start + 1 : start;
    this.mantissa = 0;
    const isZero = this.charAt(wholeStart) === Char.Zero;
    const point = isZero ? wholeStart + 1 : this.readDigits(wholeStart, first === Char.Minus ? "a digit" : "a value");
    let end = this.charAt(point) === Char.Dot ? this.readDigits(point + 1, "a digit") : point;
    const next = this.charAt(end);
    const hasExponent = next === Char.LowerE || next === Char.UpperE;
    if (hasExponent) {
      const sign = this.charAt(++end);
      end = this.readDigits(sign === Char.Plus || sign === Char.Minus ? end + 1 : end, "a digit");
    }
    this.position = end;
    if (hasExponent || end - wholeStart > MAX_EXACT_DIGITS)
      return stringToNumber(this.realm.meter, this.text.slice(start, end));
    let scale = first === Char.Minus ? -1 : 1;
    for (let position = point + 1; position < end; position++) scale *= 10;
    const value = this.mantissa / scale;
    // The host would otherwise box a whole number that came from a division.
    return (value | 0) === value && value !== 0 ? value | 0 : value;
  }
}
