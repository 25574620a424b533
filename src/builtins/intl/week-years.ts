// A few date patterns in the host's locale data hold the year of the week by mistake, and each release of that data may
// add more. V8 ends the process if it is asked for the parts of such a date. The host does not show its patterns, so
// this looks at what they give at the turn of a year.
import type { Realm } from "../../runtime/realm.ts";
import type { Service } from "./services.ts";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const MONDAY = 1;
/** Past the last change of era. Decades apart, so that a year of two digits is past `MAX_CHANCE_RISE` at one of them. */
const SEARCH_STARTS = [Date.UTC(2030, 5, 1, 1), Date.UTC(2070, 5, 1, 1)];
/** Names of weekdays may hold a digit, up to 7, which a day of a short last month may follow. */
const MAX_CHANCE_RISE = 8;
/** The Thursday before a Monday is in the week before, wherever weeks start, and no last month is shorter than this. */
const DAYS_BACK = 4;
/** A range has a pattern for each greatest unit in which its ends differ, from the minute to the era. */
const SPANS_IN_A_DAY = [HOUR / 60, HOUR, 12 * HOUR];
const LONGER_SPANS = [2 * DAY, 100 * DAY, 800 * DAY, 4_000_000 * DAY];
const PROBE_TICKS = 20_000;

type Show = (time: number) => string;

/** By calendar, of which the host has a fixed few. */
const knownYearEnds = new Map<string, readonly number[]>();

/** The last day of a year that ends on a Monday, whose week therefore counts as the next year's. */
function findYearEnd(realm: Realm, calendar: string, start: number): number {
  const years = new Intl.DateTimeFormat("en", { calendar, year: "numeric", timeZone: "UTC" });
  for (let time = start; ; time += DAY) {
    realm.meter.tick(PROBE_TICKS);
    const year = years.format(time);
    for (let days = 256; days > 0; days >>= 1) if (years.format(time + days * DAY) === year) time += days * DAY;
    if (new Date(time).getUTCDay() === MONDAY) return time;
  }
}

function numbersIn(text: string): number[] {
  return (text.match(/\d+/g) ?? []).map(Number);
}

function countOf(numbers: readonly number[], wanted: number): number {
  return numbers.filter((number) => number === wanted).length;
}

/** Whether a number goes up by one between that Monday and the Thursday before. */
function showsWeekYear(show: Show, yearEnd: number): boolean {
  const before = numbersIn(show(yearEnd - DAYS_BACK * DAY));
  const after = numbersIn(show(yearEnd));
  const gainOf = (number: number): number => countOf(after, number) - countOf(before, number);
  return after.some((number) => number > MAX_CHANCE_RISE && gainOf(number) > 0 && gainOf(number - 1) < 0);
}

function rangesOf(format: Intl.DateTimeFormat, yearEnd: number): Show[] {
  const shows: Show[] = [];
  for (const span of SPANS_IN_A_DAY) shows.push((time) => format.formatRange(time, time + span));
  for (const span of LONGER_SPANS) {
    shows.push((time) => format.formatRange(yearEnd - span, time));
    shows.push((time) => format.formatRange(time, yearEnd - span));
  }
  return shows;
}

function hasWeekYear(realm: Realm, { tags, options }: Service<"DateTimeFormat">, isRange: boolean): boolean {
  realm.meter.tick(PROBE_TICKS);
  const plainOptions = Object.assign(Object.create(null), options, { numberingSystem: "latn", timeZone: "UTC" });
  const format = new Intl.DateTimeFormat(tags, plainOptions);
  const { calendar } = format.resolvedOptions();
  const yearEnds = knownYearEnds.get(calendar) ?? SEARCH_STARTS.map((start) => findYearEnd(realm, calendar, start));
  knownYearEnds.set(calendar, yearEnds);
  return yearEnds.some((yearEnd) => {
    realm.meter.tick(PROBE_TICKS);
    return [format.format, ...(isRange ? rangesOf(format, yearEnd) : [])].some((show) => showsWeekYear(show, yearEnd));
  });
}

/** Call it before `formatToParts` or `formatRangeToParts`. */
export function requireParts(realm: Realm, service: Service<"DateTimeFormat">, isRange: boolean): void {
  const kind = isRange ? "range" : "date";
  service.hasParts[kind] ??= !hasWeekYear(realm, service, isRange);
  if (!service.hasParts[kind]) {
    throw realm.rangeError(`The host cannot split this ${kind} into parts: its pattern in this locale is faulty`);
  }
}
