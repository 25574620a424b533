// https://tc39.es/ecma402/: the constructors that format, compare and choose words.
import { bigIntValue } from "../../runtime/bigints.ts";
import { toJSString, toNumber, toPrimitive } from "../../runtime/conversions.ts";
import type { IntrinsicDefinition } from "../../runtime/definitions.ts";
import { iterate } from "../../runtime/iteration.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import { isBigInt, isString, type Value } from "../../runtime/values.ts";
import { currentTime } from "../date/date-object.ts";
import { toBoundedText } from "./host-arguments.ts";
import { boundedNumber, compareWith, MAX_TEXT_LENGTH } from "./locale-text.ts";
import { ServiceClass } from "./service-class.ts";
import { SERVICE_UNITS } from "./services.ts";
import { requireParts } from "./week-years.ts";

const MAX_LIST_ITEMS = 1000;

/** `PluralRules.prototype.selectRange`, which the host has and its declarations lack. */
interface RangeSelector {
  selectRange(start: number, end: number): string;
}

function toTime(realm: Realm, date: Value): number {
  realm.meter.charge(SERVICE_UNITS);
  return date === undefined ? currentTime(realm) : toNumber(realm, date);
}

/** Decimal text keeps its exact value, unless it is past the range of a number and so could have any length. */
function toMathematicalValue(realm: Realm, value: Value): number {
  realm.meter.charge(SERVICE_UNITS);
  const primitive = toPrimitive(realm, value, "number");
  if (isBigInt(primitive)) return boundedNumber(realm, bigIntValue(primitive)) as number;
  const number = toNumber(realm, primitive);
  const isExact = typeof primitive === "string" && number !== 0 && Number.isFinite(number);
  return isExact ? (primitive as unknown as number) : number;
}

function toRange(
  realm: Realm,
  start: Value,
  end: Value,
  convert: (realm: Realm, value: Value) => number,
): [number, number] {
  if (start === undefined || end === undefined) throw realm.typeError("A range needs both a start and an end");
  return [convert(realm, start), convert(realm, end)];
}

function toStringList(realm: Realm, iterable: Value): string[] {
  const list: string[] = realm.root([]);
  let length = 0;
  if (iterable === undefined) return list;
  iterate(realm, iterable, (item) => {
    if (!isString(item)) throw realm.typeError(`Iterable yielded ${realm.describe(item)} which is not a string`);
    const text = textOf(realm, item);
    length += text.length;
    if (list.push(text) > MAX_LIST_ITEMS || length > MAX_TEXT_LENGTH) {
      throw realm.rangeError(`A list holds at most ${MAX_LIST_ITEMS} items and ${MAX_TEXT_LENGTH} characters`);
    }
    realm.meter.charge(64 + text.length);
  });
  return list;
}

function defineCollator(): IntrinsicDefinition[] {
  const collator = new ServiceClass("Collator");
  const compare = collator.boundMethod("compare", 2, (realm, host, first, second) => {
    const left = textOf(realm, realm.root(toJSString(realm, first)));
    const order = compareWith(realm, host, left, textOf(realm, toJSString(realm, second)));
    return () => order;
  });
  return collator.define([compare], { isCallable: true });
}

function defineDateTimeFormat(): IntrinsicDefinition[] {
  const format = new ServiceClass("DateTimeFormat");
  const members = [
    format.boundMethod("format", 1, (realm, host, date) => host.format.bind(host, toTime(realm, date))),
    format.method(
      "formatToParts",
      1,
      (realm, host, date) => host.formatToParts.bind(host, toTime(realm, date)),
      (realm, service) => requireParts(realm, service, false),
    ),
    format.method("formatRange", 2, (realm, host, start, end) =>
      host.formatRange.bind(host, ...toRange(realm, start, end, toTime)),
    ),
    format.method(
      "formatRangeToParts",
      2,
      (realm, host, start, end) => host.formatRangeToParts.bind(host, ...toRange(realm, start, end, toTime)),
      (realm, service) => requireParts(realm, service, true),
    ),
  ];
  return format.define(members, { isCallable: true });
}

function defineNumberFormat(): IntrinsicDefinition[] {
  const format = new ServiceClass("NumberFormat");
  const members = [
    format.boundMethod("format", 1, (realm, host, value) => host.format.bind(host, toMathematicalValue(realm, value))),
    format.method("formatToParts", 1, (realm, host, value) =>
      host.formatToParts.bind(host, toMathematicalValue(realm, value)),
    ),
    ...(["formatRange", "formatRangeToParts"] as const).map((name) =>
      format.method(name, 2, (realm, host, start, end) => {
        const range = toRange(realm, start, end, toMathematicalValue);
        return () => host[name](...range);
      }),
    ),
  ];
  return format.define(members, { isCallable: true });
}

function definePluralRules(): IntrinsicDefinition[] {
  const rules = new ServiceClass("PluralRules");
  return rules.define([
    rules.method("select", 1, (realm, host, value) => host.select.bind(host, toNumber(realm, value))),
    rules.method("selectRange", 2, (realm, host, start, end) => {
      const range = toRange(realm, start, end, toNumber);
      return () => (host as unknown as RangeSelector).selectRange(...range);
    }),
  ]);
}

function defineRelativeTimeFormat(): IntrinsicDefinition[] {
  const format = new ServiceClass("RelativeTimeFormat");
  return format.define(
    (["format", "formatToParts"] as const).map((name) =>
      format.method(name, 2, (realm, host, value, unit) => {
        const amount = toNumber(realm, value);
        const unitName = toBoundedText(realm, unit, "The unit") as Intl.RelativeTimeFormatUnit;
        return () => host[name](amount, unitName);
      }),
    ),
  );
}

function defineListFormat(): IntrinsicDefinition[] {
  const format = new ServiceClass("ListFormat");
  return format.define(
    (["format", "formatToParts"] as const).map((name) =>
      format.method(name, 1, (realm, host, items) => {
        const list = toStringList(realm, items);
        return () => host[name](list);
      }),
    ),
  );
}

function defineDisplayNames(): IntrinsicDefinition[] {
  const names = new ServiceClass("DisplayNames");
  const of = names.method("of", 1, (realm, host, code) => host.of.bind(host, toBoundedText(realm, code, "The code")));
  return names.define([of], { length: 2 });
}

export const FORMATTER_INTRINSICS = [
  ...defineCollator(),
  ...defineDateTimeFormat(),
  ...defineDisplayNames(),
  ...defineListFormat(),
  ...defineNumberFormat(),
  ...definePluralRules(),
  ...defineRelativeTimeFormat(),
];
