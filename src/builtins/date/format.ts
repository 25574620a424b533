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

export function formatIso(time: number): string {
  const fields = toFields(time);
  const [year, month, date] = fields;
  const isoYear = year >= 0 && year <= 9999 ? pad(year, 4) : `${year < 0 ? "-" : "+"}${pad(Math.abs(year), 6)}`;
  return `${isoYear}-${pad(month + 1)}-${pad(date)}T${clockText(fields)}.${pad(fields[Field.Milliseconds], 3)}Z`;
}
