// https://tc39.es/ecma262/#sec-overview-of-date-objects-and-definitions-of-abstract-operations

export const MS_PER_MINUTE = 60_000;
export const MS_PER_HOUR = 3_600_000;
export const MS_PER_DAY = 86_400_000;
export const MAX_TIME = 8.64e15;

/** The Gregorian calendar repeats every 400 years. Counting from 1 March of the year 0 puts each leap day last. */
const DAYS_PER_ERA = 146_097;
const DAYS_BEFORE_1970 = 719_468;
/** Far enough out that no day count within it loses precision. */
const MAX_YEAR = 1e12;

/** The positions in a list of fields, in the order that `Date.UTC` takes them. */
export const enum Field {
  Year,
  Month,
  Date,
  Hours,
  Minutes,
  Seconds,
  Milliseconds,
}

/** As the methods spell them. */
export const FIELD_NAMES = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];

export function modulo(dividend: number, divisor: number): number {
  return dividend - Math.floor(dividend / divisor) * divisor;
}

export function weekDay(time: number): number {
  return modulo(Math.floor(time / MS_PER_DAY) + 4, 7);
}

/** The year, month and date of a day, as `year << 9 | month << 5 | date`. */
function civilDate(days: number): number {
  const era = Math.floor((days + DAYS_BEFORE_1970) / DAYS_PER_ERA);
  const dayOfEra = (days + DAYS_BEFORE_1970 - era * DAYS_PER_ERA) | 0;
  const leapDays = ((dayOfEra / 1460) | 0) - ((dayOfEra / 36_524) | 0) + ((dayOfEra / (DAYS_PER_ERA - 1)) | 0);
  const yearOfEra = ((dayOfEra - leapDays) / 365) | 0;
  const dayOfYear = dayOfEra - daysBeforeYear(yearOfEra);
  const monthsSinceMarch = ((5 * dayOfYear + 2) / 153) | 0;
  const year = era * 400 + yearOfEra + (monthsSinceMarch >= 10 ? 1 : 0);
  return (year << 9) | (((monthsSinceMarch + 2) % 12) << 5) | (dayOfYear - daysBeforeMonth(monthsSinceMarch) + 1);
}

/** One field of a finite time value. */
export function fieldOf(time: number, field: Field): number {
  const days = Math.floor(time / MS_PER_DAY);
  if (field <= Field.Date) {
    const civil = civilDate(days);
    return field === Field.Year ? civil >> 9 : field === Field.Month ? (civil >> 5) & 15 : civil & 31;
  }
  const clock = (time - days * MS_PER_DAY) | 0;
  if (field === Field.Hours) return (clock / MS_PER_HOUR) | 0;
  if (field === Field.Minutes) return ((clock / MS_PER_MINUTE) | 0) % 60;
  return field === Field.Seconds ? ((clock / 1000) | 0) % 60 : clock % 1000;
}

export function toFields(time: number): number[] {
  const civil = civilDate(Math.floor(time / MS_PER_DAY));
  const fields = [civil >> 9, (civil >> 5) & 15, civil & 31, 0, 0, 0, 0];
  for (let field = Field.Hours; field <= Field.Milliseconds; field++) fields[field] = fieldOf(time, field);
  return fields;
}

// In these three, fields may overflow into the next, and the order of the sums is the standard's.
export function makeDay(year: number, month: number, date: number): number {
  return firstDayOfMonth(Math.trunc(year), Math.trunc(month)) + Math.trunc(date) - 1;
}

export function makeTime(hours: number, minutes: number, seconds: number, milliseconds: number): number {
  const { trunc } = Math;
  return trunc(hours) * MS_PER_HOUR + trunc(minutes) * MS_PER_MINUTE + trunc(seconds) * 1000 + trunc(milliseconds);
}

export function makeDate(day: number, clock: number): number {
  const time = day * MS_PER_DAY + clock;
  return Number.isFinite(time) ? time : NaN;
}

function firstDayOfMonth(year: number, month: number): number {
  const marchYear = year + Math.floor((month - 2) / 12);
  if (!(Math.abs(marchYear) <= MAX_YEAR)) return NaN;
  const era = Math.floor(marchYear / 400);
  const dayOfEra = daysBeforeYear(marchYear - era * 400) + daysBeforeMonth(modulo(month - 2, 12));
  return era * DAYS_PER_ERA + dayOfEra - DAYS_BEFORE_1970;
}

function daysBeforeYear(yearOfEra: number): number {
  return 365 * yearOfEra + (yearOfEra >> 2) - ((yearOfEra / 100) | 0);
}

function daysBeforeMonth(monthsSinceMarch: number): number {
  return ((153 * monthsSinceMarch + 2) / 5) | 0;
}

export function makeFullYear(year: number): number {
  const whole = Math.trunc(year);
  return whole >= 0 && whole <= 99 ? 1900 + whole : whole;
}

export function timeClip(time: number): number {
  return Math.abs(time) <= MAX_TIME ? Math.trunc(time) + 0 : NaN;
}
