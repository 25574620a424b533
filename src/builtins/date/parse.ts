// `Date.parse`: the standard's format, what `toString` and `toUTCString` print, and the loose spellings that V8 reads.
import { lengthOf, sliceOf, unitAt } from "../../regexp/host-text.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isWhiteSpace } from "../string/trim.ts";
import { MS_PER_MINUTE, makeDate, makeDay, makeTime, timeClip } from "./calendar.ts";
import { MONTH_NAMES } from "./format.ts";
import { universalTime } from "./time-zone.ts";
import { readTimestamp } from "./timestamps.ts";

/** Longer text is no date. The bound also keeps the host's matching short. */
const MAX_LENGTH = 4096;
const ISO_DATE = /^(\d{4}|[+-]\d{6})(?!\d)(?:-(0[1-9]|1[0-2])(?!\d)(?:-(0[1-9]|[12]\d|3[01])(?!\d))?)?/;
const ISO_TIME = /^T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:(Z)|([+-])([01]\d|2[0-3]):?([0-5]\d))?$/i;
/** The loose rules would take an early year for one of two digits, and a negative one for a fault. */
const PRINTED = /^\w{3},? (\w{3} \d\d|\d\d \w{3}) (-\d{4,6}|00\d\d)( \d\d:\d\d:\d\d GMT.*)$/;

/** A token is a run of one of these, or a single mark. */
const enum TokenKind {
  Digit,
  Space,
  Letter,
  Mark,
}

const MONTHS: ReadonlyMap<string, number> = new Map(MONTH_NAMES.map((name, index) => [name.toLowerCase(), index + 1]));
const ZONE_HOURS: ReadonlyMap<string, number> = new Map([
  ["z", 0],
  ["ut", 0],
  ["utc", 0],
  ["gmt", 0],
  ["edt", -4],
  ["est", -5],
  ["cdt", -5],
  ["cst", -6],
  ["mdt", -6],
  ["mst", -7],
  ["pdt", -7],
  ["pst", -8],
]);

export function parseDate(realm: Realm, text: string): number {
  if (text.length > MAX_LENGTH) return NaN;
  realm.meter.charge(32 + 4 * text.length);
  const timestamp = readTimestamp(realm, text);
  if (!Number.isNaN(timestamp)) return timestamp;
  const reading = new DateReading();
  if (!reading.read(text)) return NaN;
  const time = reading.toTime();
  const offset = reading.offsetMinutes;
  return timeClip(offset === null ? universalTime(realm, time) : time - offset * MS_PER_MINUTE);
}

/** Past the end it is a mark. Everything from `A` up that is no space counts as a letter. */
function kindAt(text: string, index: number): TokenKind {
  const unit = index < lengthOf(text) ? unitAt(text, index) : 0;
  if (isWhiteSpace(unit)) return TokenKind.Space;
  if (unit >= 0x41) return TokenKind.Letter;
  return unit >= 0x30 && unit <= 0x39 ? TokenKind.Digit : TokenKind.Mark;
}

function tokensOf(text: string): string[] {
  const tokens: string[] = [];
  for (let start = 0, end = 1; start < lengthOf(text); start = end++) {
    const kind = kindAt(text, start);
    while (kind !== TokenKind.Mark && kindAt(text, end) === kind) end++;
    tokens.push(sliceOf(text, start, end));
  }
  return tokens;
}

function isDigits(token: string): boolean {
  return kindAt(token, 0) === TokenKind.Digit;
}

function isSign(token: string): boolean {
  return token === "+" || token === "-";
}

function toMilliseconds(fraction: string): number {
  return Number(fraction.slice(0, 3).padEnd(3, "0"));
}

/** What the text has said so far. Each `read` method gives false for text that is no date. */
class DateReading {
  /** Null for local time. */
  offsetMinutes: number | null = null;
  private readonly dateNumbers: number[] = [];
  private readonly clockNumbers: number[] = [];
  private namedMonth: number | null = null;
  private exactYear: number | null = null;
  private halfDayHours: number | null = null;
  /** The sign of an offset whose minutes are yet to come, or 0. */
  private pendingOffsetSign = 0;
  private hasNumber = false;
  private tokens: string[] = [];
  private position = 0;

  read(text: string): boolean {
    // Each use of a pattern probes the stack, so most spellings are kept from them.
    const iso = kindAt(text, 2) === TokenKind.Digit ? ISO_DATE.exec(text) : null;
    if (iso === null) {
      const printed = text.includes(" -") || text.includes(" 00") ? PRINTED.exec(text) : null;
      if (printed === null) return this.readLoose(text);
      this.exactYear = Number(printed[2]);
      return this.readLoose(printed[1] + printed[3]);
    }
    const [{ length }, year, month, date] = iso;
    if (year === "-000000") return false;
    for (const part of [year, month, date]) if (part !== undefined) this.dateNumbers.push(Number(part));
    const rest = text.slice(length);
    if (rest !== "" && !((rest[0] === "T" || rest[0] === "t") && kindAt(rest, 1) !== TokenKind.Letter)) {
      this.hasNumber = true;
      return this.readLoose(date === undefined && rest.startsWith("-") ? rest.slice(1) : rest);
    }
    this.exactYear = Number(year);
    if (rest !== "") return this.readIsoTime(rest);
    this.offsetMinutes = 0;
    return true;
  }

  /** The time value, as if the text were in UTC. */
  toTime(): number {
    if (this.dateNumbers.length === 0) return NaN;
    const [year, month, date] = this.orderDate();
    const [statedHours = 0, minutes = 0, seconds = 0, milliseconds = 0] = this.clockNumbers;
    if (this.halfDayHours !== null && statedHours > 12) return NaN;
    const hours = this.halfDayHours === null ? statedHours : (statedHours % 12) + this.halfDayHours;
    const isEndOfDay = hours === 24 && minutes + seconds + milliseconds === 0;
    const isClock = isEndOfDay || (hours < 24 && minutes < 60 && seconds < 60 && milliseconds < 1000);
    if (!isClock || month < 1 || month > 12 || date < 1 || date > 31) return NaN;
    const fullYear = this.exactYear ?? (year < 0 || year > 99 ? year : year + (year < 50 ? 2000 : 1900));
    return makeDate(makeDay(fullYear, month - 1, date), makeTime(hours, minutes, seconds, milliseconds));
  }

  /** Year, month and day. A first number that cannot be a day is the year. */
  private orderDate(): number[] {
    const [first, second = 1, third = 1] = this.dateNumbers;
    const isYearFirst = first < 1 || first > 31;
    if (this.namedMonth !== null)
      return isYearFirst ? [first, this.namedMonth, second] : [second, this.namedMonth, first];
    return isYearFirst || this.exactYear !== null ? [first, second, third] : [third, first, second];
  }

  private readIsoTime(text: string): boolean {
    const match = ISO_TIME.exec(text);
    if (match === null) return false;
    const [, hours, minutes, seconds = "0", fraction = "", zulu, sign, offsetHours, offsetMinutes] = match;
    this.clockNumbers.push(Number(hours), Number(minutes), Number(seconds), toMilliseconds(fraction));
    if (zulu !== undefined) this.offsetMinutes = 0;
    if (sign !== undefined)
      this.offsetMinutes = Number(`${sign}1`) * (Number(offsetHours) * 60 + Number(offsetMinutes));
    return true;
  }

  private readLoose(text: string): boolean {
    this.tokens = tokensOf(text.toLowerCase());
    while (this.peek() !== "") if (!this.readToken(this.take())) return false;
    return true;
  }

  private readToken(token: string): boolean {
    if (isDigits(token)) return this.readNumber(Number(token));
    if (kindAt(token, 0) === TokenKind.Letter) return this.readWord(token);
    if (isSign(token) && (this.offsetMinutes === 0 || this.clockNumbers.length > 0)) return this.readOffset(token);
    if (token === "(") this.skipComment();
    return !(this.hasNumber && (isSign(token) || token === ")"));
  }

  private readNumber(number: number): boolean {
    const clock = this.clockNumbers;
    this.hasNumber = true;
    if (this.skip(":")) {
      if (!this.skip(":")) {
        this.skip(".");
        return clock.push(number) <= 4;
      }
      return clock.push(number, 0) === 2;
    }
    const fitsClock = clock.length > 0 && clock.length < 4 && number < (clock.length === 3 ? 1000 : 60);
    if (this.skip(".") && fitsClock) {
      if (!isDigits(this.peek())) return false;
      this.finishClock(number, toMilliseconds(this.take()));
    } else if (this.pendingOffsetSign !== 0 && number < 60) {
      this.offsetMinutes = (this.offsetMinutes ?? 0) + this.pendingOffsetSign * number;
      this.pendingOffsetSign = 0;
    } else if (fitsClock) {
      this.finishClock(number);
      return this.peek().trim() === "" || this.peek() === "z" || isSign(this.peek());
    } else {
      this.skip("-");
      return this.dateNumbers.push(number) <= 3;
    }
    return true;
  }

  private finishClock(number: number, next = 0): void {
    const clock = this.clockNumbers;
    clock.push(number);
    if (clock.length < 4) clock.push(next);
    if (clock.length < 4) clock.push(0);
  }

  private readWord(word: string): boolean {
    const month = MONTHS.get(word.slice(0, 3));
    const zoneHours = ZONE_HOURS.get(word);
    if ((word === "am" || word === "pm") && this.clockNumbers.length > 0) {
      this.halfDayHours = word === "am" ? 0 : 12;
    } else if (month !== undefined) {
      this.namedMonth = month;
      this.skip("-");
    } else if (zoneHours !== undefined && this.hasNumber) {
      this.offsetMinutes = 60 * zoneHours;
      this.pendingOffsetSign = 0;
    } else {
      // Unknown words, such as the names of days, may only lead.
      return !this.hasNumber && !isDigits(this.peek());
    }
    return true;
  }

  private readOffset(signToken: string): boolean {
    const sign = signToken === "-" ? -1 : 1;
    const digits = isDigits(this.peek()) ? this.take() : "";
    const number = Number(digits);
    this.hasNumber = true;
    this.pendingOffsetSign = this.peek() === ":" ? sign : 0;
    const isHoursOnly = this.pendingOffsetSign !== 0 || digits.length <= 2;
    this.offsetMinutes = sign * (isHoursOnly ? 60 * number : 60 * Math.floor(number / 100) + (number % 100));
    return this.pendingOffsetSign !== 0 || (digits.length >= 1 && digits.length <= 4);
  }

  private skipComment(): void {
    for (let depth = 1; depth > 0 && this.peek() !== ""; this.position++) {
      if (this.peek() === "(") depth++;
      if (this.peek() === ")") depth--;
    }
  }

  private peek(): string {
    return this.position < this.tokens.length ? this.tokens[this.position] : "";
  }

  private take(): string {
    return this.tokens[this.position++];
  }

  private skip(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position++;
    return true;
  }
}
