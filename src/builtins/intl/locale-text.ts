// The work of the `toLocale…` methods and `localeCompare`.
import { lengthOf } from "../../regexp/host-text.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import type { HostOptions } from "./host-arguments.ts";
import { findService } from "./services.ts";

/** The host cannot be interrupted while it works on one piece of text. */
export const MAX_TEXT_LENGTH = 1 << 18;
const SHORT_TEXT_LENGTH = 2048;
const MAX_MARKS_IN_A_ROW = 64;
const MAX_BIGINT_BITS = 1 << 15;
const DATE_OPTIONS = ["dateStyle", "weekday", "year", "month", "day"];
const TIME_OPTIONS = ["timeStyle", "dayPeriod", "hour", "minute", "second", "fractionalSecondDigits"];

export type DateParts = "date" | "time" | "both";

export function formatLocaleDate(realm: Realm, time: number, parts: DateParts, locales: Value, options: Value): string {
  const addDefaults = (copy: HostOptions): void => {
    const unwanted = parts === "date" ? "timeStyle" : "dateStyle";
    if (parts !== "both" && unwanted in copy) throw realm.typeError(`Invalid option : ${unwanted}`);
    for (const option in copy) {
      if (parts !== "time" && DATE_OPTIONS.includes(option)) return;
      if (parts !== "date" && TIME_OPTIONS.includes(option)) return;
    }
    if (parts !== "time") copy.year = copy.month = copy.day = "numeric";
    if (parts !== "date") copy.hour = copy.minute = copy.second = "numeric";
  };
  return findService(realm, "DateTimeFormat", locales, options, addDefaults).host.format(time);
}

export function formatLocaleNumber(realm: Realm, number: number | bigint, locales: Value, options: Value): string {
  return findService(realm, "NumberFormat", locales, options).host.format(boundedNumber(realm, number));
}

export function boundedNumber(realm: Realm, number: number | bigint): number | bigint {
  if (typeof number === "number" || BigInt.asIntN(64, number) === number) return number;
  if (BigInt.asIntN(MAX_BIGINT_BITS, number) !== number) throw realm.rangeError("The BigInt is too large to format");
  realm.meter.charge(MAX_BIGINT_BITS);
  return number;
}

export type Collator = Pick<Intl.Collator, "compare">;

export function compareWith(realm: Realm, collator: Collator, left: string, right: string): number {
  if (Math.max(lengthOf(left), lengthOf(right)) > MAX_TEXT_LENGTH)
    throw realm.rangeError(`Only text of up to ${MAX_TEXT_LENGTH} characters can be collated`);
  realm.meter.charge(16 + lengthOf(left) + lengthOf(right));
  if (isSlowToCollate(left) || isSlowToCollate(right))
    throw realm.rangeError(
      `Long text with more than ${MAX_MARKS_IN_A_ROW} combining marks in a row cannot be collated`,
    );
  return collator.compare(left, right);
}

/** The host sorts each run of combining marks in quadratic time. */
function isSlowToCollate(text: string): boolean {
  return (
    lengthOf(text) > SHORT_TEXT_LENGTH && new RegExp(`(?<!\\p{M})\\p{M}{${MAX_MARKS_IN_A_ROW + 1}}`, "u").test(text)
  );
}
