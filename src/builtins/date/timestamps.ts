// The dates that programs exchange. Each field has its place, so these need none of the general reading in parse.ts.
import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import type { Realm } from "../../runtime/realm.ts";
import { MS_PER_MINUTE, makeDate, makeDay, makeTime } from "./calendar.ts";
import { universalTime } from "./time-zone.ts";

/** Where each starts, in `2000-01-02T03:04:05.678`. */
const enum Field {
  Year = 0,
  Month = 5,
  Day = 8,
  Separator = 10,
  Hours = 11,
  Minutes = 14,
  Seconds = 17,
  Point = 19,
  Fraction = 20,
}

const enum Char {
  Space = 0x20,
  Plus = 0x2b,
  Minus = 0x2d,
  Point = 0x2e,
  Zero = 0x30,
  Colon = 0x3a,
  Time = 0x54,
  Zulu = 0x5a,
}

const OFFSET_LENGTH = "+00:00".length;
const MAX_FRACTION_DIGITS = 9;

/** -1 past the end. */
function charAt(text: string, index: number): number {
  return index < lengthOf(text) ? unitAt(text, index) : -1;
}

function isDigitAt(text: string, index: number): boolean {
  return (charAt(text, index) - Char.Zero) >>> 0 <= 9;
}

/** `NaN` unless all are digits, and their value is in the range. */
function numberAt(text: string, start: number, digits: number, least: number, most: number): number {
  let number = 0;
  for (let index = start; index < start + digits; index++) {
    if (!isDigitAt(text, index)) return NaN;
    number = 10 * number + unitAt(text, index) - Char.Zero;
  }
  return number >= least && number <= most ? number : NaN;
}

/** Two digits, which must follow `mark`. */
function fieldAt(text: string, start: number, mark: Char, least: number, most: number): number {
  return charAt(text, start - 1) === mark ? numberAt(text, start, 2, least, most) : NaN;
}

/** Applies the offset at `start`, which must end the text. */
function withOffset(realm: Realm, time: number, text: string, start: number): number {
  const length = lengthOf(text) - start;
  if (length === 0) return universalTime(realm, time);
  const sign = unitAt(text, start);
  if (length === 1 && sign === Char.Zulu) return time;
  if (length !== OFFSET_LENGTH || (sign !== Char.Plus && sign !== Char.Minus)) return NaN;
  const minutes = 60 * numberAt(text, start + 1, 2, 0, 23) + fieldAt(text, start + 4, Char.Colon, 0, 59);
  return time + (sign === Char.Plus ? -minutes : minutes) * MS_PER_MINUTE;
}

/** `NaN` for text of any other form. */
export function readTimestamp(realm: Realm, text: string): number {
  const year = numberAt(text, Field.Year, 4, 1000, 9999);
  const month = fieldAt(text, Field.Month, Char.Minus, 1, 12);
  const date = fieldAt(text, Field.Day, Char.Minus, 1, 31);
  if (Number.isNaN(year + month + date)) return NaN;
  const day = makeDay(year, month - 1, date);
  if (lengthOf(text) === Field.Separator) return makeDate(day, 0);
  const separator = unitAt(text, Field.Separator);
  if (separator !== Char.Time && separator !== Char.Space) return NaN;

  const hasSeconds = charAt(text, Field.Seconds - 1) === Char.Colon;
  const seconds = hasSeconds ? numberAt(text, Field.Seconds, 2, 0, 59) : 0;
  let end = hasSeconds ? Field.Point : Field.Seconds - 1;
  let milliseconds = 0;
  if (hasSeconds && charAt(text, Field.Point) === Char.Point) {
    milliseconds = numberAt(text, Field.Fraction, 3, 0, 999);
    for (end = Field.Fraction; end < Field.Fraction + MAX_FRACTION_DIGITS && isDigitAt(text, end); ) end++;
  }
  const hours = numberAt(text, Field.Hours, 2, 0, 23);
  const minutes = fieldAt(text, Field.Minutes, Char.Colon, 0, 59);
  const clock = makeTime(hours, minutes, seconds, milliseconds);
  return Number.isNaN(clock) ? NaN : withOffset(realm, makeDate(day, clock), text, end);
}
