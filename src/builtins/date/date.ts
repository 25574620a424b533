// https://tc39.es/ecma262/#sec-date-objects
import { peek } from "../../runtime/access.ts";
import { ordinaryToPrimitive, toNumber, toObject, toPrimitive, toString } from "../../runtime/conversions.ts";
import { alias, builtinClass, method, type PropertyDefinition, variadicMethod } from "../../runtime/definitions.ts";
import { getPrototypeFromConstructor, invoke } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString, textOf } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isNative, isObject, isString, type Value } from "../../runtime/values.ts";
import { type DateParts, formatLocaleDate } from "../intl/locale-text.ts";
import {
  FIELD_NAMES,
  Field,
  fieldOf,
  MS_PER_DAY,
  MS_PER_MINUTE,
  makeDate,
  makeDay,
  makeFullYear,
  makeTime,
  timeClip,
  weekDay,
} from "./calendar.ts";
import { createDate, currentTime, DATE } from "./date-object.ts";
import { formatDate, formatDateAndTime, formatIso, formatTime, formatUniversal } from "./format.ts";
import { parseDate } from "./parse.ts";
import { localTime, universalTime } from "./time-zone.ts";

const FORMAT_UNITS = 64;

/** Reads a time value in the sandbox's zone, or as it is. */
interface Clock {
  readonly infix: string;
  fromTime(realm: Realm, time: number): number;
  toTime(realm: Realm, reading: number): number;
}

const LOCAL: Clock = { infix: "", fromTime: localTime, toTime: universalTime };
const UNIVERSAL: Clock = { infix: "UTC", fromTime: (_realm, time) => time, toTime: (_realm, time) => time };

function numberAt(realm: Realm, values: Value[], index: number, ifAbsent: number): number {
  return index < values.length ? toNumber(realm, values[index]) : ifAbsent;
}

function timeFromFieldArguments(realm: Realm, values: Value[]): number {
  const year = makeFullYear(numberAt(realm, values, Field.Year, NaN));
  const day = makeDay(year, numberAt(realm, values, Field.Month, 0), numberAt(realm, values, Field.Date, 1));
  const clock = makeTime(
    numberAt(realm, values, Field.Hours, 0),
    numberAt(realm, values, Field.Minutes, 0),
    numberAt(realm, values, Field.Seconds, 0),
    numberAt(realm, values, Field.Milliseconds, 0),
  );
  return makeDate(day, clock);
}

function timeFromArguments(realm: Realm, values: Value[]): number {
  if (values.length === 0) return currentTime(realm);
  if (values.length > 1) return universalTime(realm, timeFromFieldArguments(realm, values));
  const value = values[0];
  if (DATE.is(value)) return value.data;
  const primitive = toPrimitive(realm, value);
  return isString(primitive) ? parseDate(realm, textOf(realm, primitive)) : toNumber(realm, primitive);
}

function getter(name: string, read: (realm: Realm, time: number) => number): PropertyDefinition {
  const fullName = `Date.prototype.${name}`;
  return method(name, 0, (realm, receiver) => {
    const time = DATE.require(realm, receiver, fullName).data;
    return Number.isNaN(time) ? NaN : read(realm, time);
  });
}

/** A setter also takes the smaller fields of its half, the date or the clock. */
function setter(name: string, clock: Clock, first: Field): PropertyDefinition {
  const fullName = `Date.prototype.${name}`;
  const length = (first <= Field.Date ? Field.Date : Field.Milliseconds) - first + 1;
  return variadicMethod(name, length, (realm, receiver, values) => {
    const date = DATE.require(realm, receiver, fullName);
    const time = date.data;
    const changed = withFields(realm, clock, time, first, values);
    if (Number.isNaN(time) && first !== Field.Year) return NaN;
    date.data = changed;
    return changed;
  });
}

/** `values` are for the fields from `first` on. The first counts even if it is absent. */
function withFields(realm: Realm, clock: Clock, time: number, first: Field, values: Value[]): number {
  const reading = Number.isNaN(time) ? 0 : clock.fromTime(realm, time);
  let day = Math.floor(reading / MS_PER_DAY);
  let withinDay = reading - day * MS_PER_DAY;
  if (first <= Field.Date) {
    day = makeDay(
      newField(realm, reading, first, values, Field.Year),
      newField(realm, reading, first, values, Field.Month),
      newField(realm, reading, first, values, Field.Date),
    );
  } else {
    withinDay = makeTime(
      newField(realm, reading, first, values, Field.Hours),
      newField(realm, reading, first, values, Field.Minutes),
      newField(realm, reading, first, values, Field.Seconds),
      newField(realm, reading, first, values, Field.Milliseconds),
    );
  }
  return timeClip(clock.toTime(realm, makeDate(day, withinDay)));
}

function newField(realm: Realm, reading: number, first: Field, values: Value[], field: Field): number {
  const index = field - first;
  if (index >= 0 && index < values.length) return toNumber(realm, values[index]);
  return index === 0 ? NaN : fieldOf(reading, field);
}

function fieldMethods(clock: Clock): PropertyDefinition[] {
  return [
    ...FIELD_NAMES.flatMap((name, field) => [
      getter(`get${clock.infix}${name}`, (realm, time) => fieldOf(clock.fromTime(realm, time), field)),
      setter(`set${clock.infix}${name}`, clock, field),
    ]),
    getter(`get${clock.infix}Day`, (realm, time) => weekDay(clock.fromTime(realm, time))),
  ];
}

type Format = (realm: Realm, time: number, locales: Value, options: Value) => string;

function formatter(name: string, format: Format): PropertyDefinition {
  return method(name, 0, (realm, receiver, locales, options) => {
    const time = DATE.require(realm, receiver, `Date.prototype.${name}`).data;
    realm.meter.charge(FORMAT_UNITS);
    return Number.isNaN(time) ? "Invalid Date" : makeString(realm, format(realm, time, locales, options));
  });
}

function localeFormatter(name: string, parts: DateParts): PropertyDefinition {
  return formatter(name, (realm, time, locales, options) => formatLocaleDate(realm, time, parts, locales, options));
}

const toUTCString = formatter("toUTCString", (_realm, time) => formatUniversal(time));

const toISOString = method("toISOString", 0, (realm, receiver) => {
  const time = DATE.require(realm, receiver, "Date.prototype.toISOString").data;
  if (Number.isNaN(time)) throw realm.rangeError("Invalid time value");
  realm.meter.charge(FORMAT_UNITS);
  return makeString(realm, formatIso(time));
});

const toJSON = method("toJSON", 1, (realm, receiver) => {
  const object = realm.root(toObject(realm, receiver));
  const time = toPrimitive(realm, object, "number");
  return typeof time === "number" && !Number.isFinite(time) ? null : invoke(realm, object, "toISOString");
});

const setTime = method("setTime", 1, (realm, receiver, time) => {
  const date = DATE.require(realm, receiver, "Date.prototype.setTime");
  date.data = timeClip(toNumber(realm, time));
  return date.data;
});

const setYear = method("setYear", 1, (realm, receiver, year) => {
  const date = DATE.require(realm, receiver, "Date.prototype.setYear");
  const time = date.data;
  date.data = withFields(realm, LOCAL, time, Field.Year, [makeFullYear(toNumber(realm, year))]);
  return date.data;
});

const valueOf = method("valueOf", 0, (realm, receiver) => DATE.require(realm, receiver, "Date.prototype.valueOf").data);

function dateToPrimitive(realm: Realm, receiver: Value, hint: Value): Value {
  if (!isObject(receiver)) throw realm.typeError("Date.prototype[Symbol.toPrimitive] called on a non-object");
  if (hint === "number") {
    if (!DATE.is(receiver)) return ordinaryToPrimitive(realm, receiver, "number");
    const convert = peek(realm, receiver, "valueOf");
    const isOriginal = isNative(convert) && convert.data.definition === valueOf.native;
    return isOriginal ? receiver.data : ordinaryToPrimitive(realm, receiver, "number");
  }
  if (hint === "string" || hint === "default") return ordinaryToPrimitive(realm, receiver, "string");
  throw realm.typeError(`Invalid hint: ${realm.describe(hint)}`);
}

export const DATE_INTRINSICS = builtinClass({
  name: "Date",
  length: 7,
  callList(realm) {
    realm.meter.charge(FORMAT_UNITS);
    return makeString(realm, formatDateAndTime(realm, currentTime(realm)));
  },
  construct(realm, values, newTarget) {
    const time = timeFromArguments(realm, values);
    return createDate(realm, time, getPrototypeFromConstructor(realm, newTarget, "Date.prototype"));
  },
  statics: [
    method("now", 0, currentTime),
    method("parse", 1, (realm, _receiver, text) => parseDate(realm, toString(realm, text))),
    variadicMethod("UTC", 7, (realm, _receiver, values) => timeClip(timeFromFieldArguments(realm, values))),
  ],
  members: [
    ...fieldMethods(LOCAL),
    ...fieldMethods(UNIVERSAL),
    method("getTime", 0, (realm, receiver) => DATE.require(realm, receiver, "Date.prototype.getTime").data),
    valueOf,
    getter("getTimezoneOffset", (realm, time) => (time - localTime(realm, time)) / MS_PER_MINUTE),
    getter("getYear", (realm, time) => fieldOf(localTime(realm, time), Field.Year) - 1900),
    setTime,
    setYear,
    formatter("toString", formatDateAndTime),
    formatter("toDateString", formatDate),
    formatter("toTimeString", formatTime),
    toUTCString,
    alias("toGMTString", toUTCString),
    toISOString,
    toJSON,
    localeFormatter("toLocaleString", "both"),
    localeFormatter("toLocaleDateString", "date"),
    localeFormatter("toLocaleTimeString", "time"),
    method(SYMBOLS.toPrimitive, 1, dateToPrimitive, Flags.Configurable),
  ],
});
