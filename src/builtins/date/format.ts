// The standard's spellings of a finite time value.
import type { Realm } from "../../runtime/realm.ts";
import { Field, MS_PER_MINUTE, toFields, weekDay } from "./calendar.ts";
import { localTime, zoneName, zoneOffset } from "./time-zone.ts";

const DAY_NAMES = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
export const MONTH_NAMES = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

function pad(number: number, width = 2): string {
  return String(number).padStart(width, "0");
}

function yearText(year: number): string {
  return year < 0 ? `-${pad(-year, 4)}` : pad(year, 4);
}

function clockText(fields: number[]): string {
  return `${pad(fields[Field.Hours])}:${pad(fields[Field.Minutes])}:${pad(fields[Field.Seconds])}`;
}

export function formatDate(realm: Realm, time: number): string {
  const local = localTime(realm, time);
  const [year, month, date] = toFields(local);
  return `${DAY_NAMES[weekDay(local)]} ${MONTH_NAMES[month]} ${pad(date)} ${yearText(year)}`;
}

export function formatTime(realm: Realm, time: number): string {
  const offset = zoneOffset(realm, time);
  const minutes = Math.floor(Math.abs(offset) / MS_PER_MINUTE);
  const zone = `GMT${offset < 0 ? "-" : "+"}${pad(Math.floor(minutes / 60))}${pad(minutes % 60)}`;
  return `${clockText(toFields(time + offset))} ${zone} (${zoneName(realm, time)})`;
}

export function formatDateAndTime(realm: Realm, time: number): string {
  return `${formatDate(realm, time)} ${formatTime(realm, time)}`;
}

export function formatUniversal(time: number): string {
  const fields = toFields(time);
  const [year, month, date] = fields;
  return `${DAY_NAMES[weekDay(time)]}, ${pad(date)} ${MONTH_NAMES[month]} ${yearText(year)} ${clockText(fields)} GMT`;
}

const ZERO = 48;
const [DASH, COLON, POINT, LETTER_T, LETTER_Z] = [45, 58, 46, 84, 90];

/** The code unit of the digit that stands for `place`, a power of ten. */
function digit(number: number, place: number): number {
  return ZERO + (((number / place) | 0) % 10);
}

/** Serializers make many of these, and one call of the host is several times faster than joining the fields. */
export function formatIso(time: number): string {
  const fields = toFields(time);
  const year = fields[Field.Year];
  const month = fields[Field.Month] + 1;
  const date = fields[Field.Date];
  const hours = fields[Field.Hours];
  const minutes = fields[Field.Minutes];
  const seconds = fields[Field.Seconds];
  const milliseconds = fields[Field.Milliseconds];
  const years = Math.abs(year);
  // biome-ignore format: one line a part
  const text = String.fromCharCode(
    digit(years, 1000), digit(years, 100), digit(years, 10), digit(years, 1), DASH,
    digit(month, 10), digit(month, 1), DASH, digit(date, 10), digit(date, 1), LETTER_T,
    digit(hours, 10), digit(hours, 1), COLON, digit(minutes, 10), digit(minutes, 1), COLON,
    digit(seconds, 10), digit(seconds, 1), POINT,
    digit(milliseconds, 100), digit(milliseconds, 10), digit(milliseconds, 1), LETTER_Z,
  );
  return year >= 0 && year <= 9999 ? text : `${year < 0 ? "-" : "+"}${pad(Math.floor(years / 10_000))}${text}`;
}
