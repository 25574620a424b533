// Unicode data is read from the host as it is needed, so the engine ships no tables and agrees with the host's
// `toUpperCase` and `Intl`. The host only ever runs one-class patterns, made here from names that the parser has checked
// against the standard's lists. Those lists are finite, which bounds every memo in this file.
import type { Meter } from "../limits/meter.ts";
import { rethrowOverflow } from "../process/host-stack.ts";
import { PatternError } from "./pattern-error.ts";
import { appendUnits } from "./utf16.ts";

const PAGE_BITS = 8;
const PAGE_SIZE = 1 << PAGE_BITS;
const PAGE_COUNT = 0x110000 >> PAGE_BITS;
/** No code point past the first two planes has a case. */
const CASED_END = 0x20000;
const DOTLESS_I = 0x131;

const enum Page {
  Unread,
  Empty,
  Full,
  Mixed,
}

/** The code points of one page, in order. No page holds both lead and trail surrogates, so none pair up. */
function pageText(page: number): string {
  const units: number[] = [];
  for (let codePoint = page << PAGE_BITS; codePoint < (page + 1) << PAGE_BITS; codePoint++) {
    appendUnits(units, codePoint);
  }
  return String.fromCharCode(...units);
}

function hostPattern(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    rethrowOverflow(error);
    if (error instanceof SyntaxError) throw new PatternError("The host's Unicode data lacks this property");
    throw error;
  }
}

/** The code points that have one property, read a page at a time: most text touches only a few pages. */
export class UnicodeProperty {
  private readonly runs: RegExp;
  private readonly pages = new Uint8Array(PAGE_COUNT);
  private readonly mixedPages = new Map<number, Uint8Array>();

  constructor(name: string) {
    this.runs = hostPattern(`\\p{${name}}+`, "gu");
  }

  has(codePoint: number, meter: Meter): boolean {
    const page = codePoint >> PAGE_BITS;
    if (this.pages[page] === Page.Unread) this.read(page, meter);
    if (this.pages[page] !== Page.Mixed) return this.pages[page] === Page.Full;
    return (this.mixedPages.get(page) as Uint8Array)[codePoint & (PAGE_SIZE - 1)] === 1;
  }

  private read(page: number, meter: Meter): void {
    meter.tick(8 * PAGE_SIZE);
    const text = pageText(page);
    const width = text.length / PAGE_SIZE;
    this.runs.lastIndex = 0;
    let run = this.runs.exec(text);
    if (run === null || run[0].length === text.length) {
      this.pages[page] = run === null ? Page.Empty : Page.Full;
      return;
    }
    const members = new Uint8Array(PAGE_SIZE);
    for (; run !== null; run = this.runs.exec(text)) members.fill(1, run.index / width, this.runs.lastIndex / width);
    this.mixedPages.set(page, members);
    this.pages[page] = Page.Mixed;
  }
}

const properties = new Map<string, UnicodeProperty>();
const stringProperties = new Map<string, RegExp>();
const caseClasses = new Map<boolean, Map<number, number[]>>();

function memoized<Key, Result>(memo: Map<Key, Result>, key: Key, make: (key: Key) => Result): Result {
  let result = memo.get(key);
  if (result === undefined) {
    result = make(key);
    memo.set(key, result);
  }
  return result;
}

export function unicodeProperty(name: string): UnicodeProperty {
  return memoized(properties, name, () => new UnicodeProperty(name));
}

/** In code units. The longest emoji sequence has 15. */
export const LONGEST_PROPERTY_STRING = 18;

/** Tests whether a whole text is one member of a property of strings. */
export function stringProperty(name: string): (text: string) => boolean {
  const pattern = memoized(stringProperties, name, () => hostPattern(`^\\p{${name}}$`, "v"));
  return (text) => pattern.test(text);
}

/** A text that two characters share just when the standard's Canonicalize makes them equal. */
function caseKey(character: string, unicode: boolean): string {
  // Simple case folding is the round trip through both cases, except that it keeps the Turkish dotless i apart.
  if (unicode) return character.charCodeAt(0) === DOTLESS_I ? character : character.toLowerCase().toUpperCase();
  const upper = character.toUpperCase();
  return upper.length !== 1 || (character >= "\x80" && upper < "\x80") ? character : upper;
}

function readCaseClasses(unicode: boolean): Map<number, number[]> {
  const byKey = new Map<string, number[]>();
  const byMember = new Map<number, number[]>();
  for (let page = 0; page < (unicode ? CASED_END : 0x10000) >> PAGE_BITS; page++) {
    const text = pageText(page);
    if (text.toUpperCase() === text && text.toLowerCase() === text) continue;
    for (const character of text) {
      if (character.toUpperCase() === character && character.toLowerCase() === character) continue;
      const codePoint = character.codePointAt(0) as number;
      const members = memoized(byKey, caseKey(character, unicode), () => []);
      members.push(codePoint);
      byMember.set(codePoint, members);
    }
  }
  return byMember;
}

/** Every code point that matches this one when case is ignored, itself included, from lowest to highest. */
export function caseVariants(codePoint: number, unicode: boolean): readonly number[] {
  if (codePoint >= 0x80) return memoized(caseClasses, unicode, readCaseClasses).get(codePoint) ?? [codePoint];
  const lower = codePoint | 0x20;
  if (lower < 0x61 || lower > 0x7a) return [codePoint];
  if (unicode && lower === 0x6b) return [0x4b, 0x6b, 0x212a];
  if (unicode && lower === 0x73) return [0x53, 0x73, 0x17f];
  return [lower - 0x20, lower];
}
