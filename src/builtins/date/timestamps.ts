// The dates that programs exchange. Each field has its place, so these need none of the general reading in parse.ts.
import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import type { Realm } from "../../runtime/realm.ts";
import { MS_PER_MINUTE, makeDate, makeDay, makeTime } from "./calendar.ts";
import { universalTime } from "./time-zone.ts";

const TIMESTAMP =
  /^[1-9]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3,9})?(?:Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)?)?$/;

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
  Plus = 0x2b,
  Minus = 0x2d,
  Point = 0x2e,
  Zero = 0x30,
  Zulu = 0x5a,
}

const OFFSET_LENGTH = "+00:00".length;

function numberAt(text: string, start: number, digits: number): number {
  let number = 0;
  for (let index = start; index < start + digits; index++) number = 10 * number + unitAt(text, index) - Char.Zero;
  return number;
}

export function isTimestamp(text: string): boolean {
  return TIMESTAMP.test(text);
}

export function readTimestamp(realm: Realm, text: string): number {
  const length = lengthOf(text);
  const day = makeDay(numberAt(text, Field.Year, 4), numberAt(text, Field.Month, 2) - 1, numberAt(text, Field.Day, 2));
  if (length === Field.Separator) return makeDate(day, 0);
  const hasFraction = length > Field.Point && unitAt(text, Field.Point) === Char.Point;
  const clock = makeTime(
    numberAt(text, Field.Hours, 2),
    numberAt(text, Field.Minutes, 2),
    numberAt(text, Field.Seconds, 2),
    hasFraction ? numberAt(text, Field.Fraction, 3) : 0,
  );
  const time = makeDate(day, clock);
  if (unitAt(text, length - 1) === Char.Zulu) return time;
  const sign = unitAt(text, length - OFFSET_LENGTH);
  if (sign !== Char.Plus && sign !== Char.Minus) return universalTime(realm, time);
  const offset = (60 * numberAt(text, length - 5, 2) + numberAt(text, length - 2, 2)) * MS_PER_MINUTE;
  return sign === Char.Plus ? time - offset : time + offset;
}
