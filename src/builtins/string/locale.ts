// What the locale methods of String.prototype ask of the host's Intl, through copied and bounded arguments.
import { toObject, toString } from "../../runtime/conversions.ts";
import { method } from "../../runtime/definitions.ts";
import { get, hasProperty, lengthOfArrayLike } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isObject, isString, type Value } from "../../runtime/values.ts";
import { thisText, toRootedText } from "./receiver.ts";

const MAX_LOCALES = 64;
const MAX_SETTING_LENGTH = 256;
/** One comparison cannot be interrupted. */
const MAX_COMPARED_LENGTH = 1 << 18;
/** In the order in which the standard reads them. */
const COLLATOR_OPTIONS = [
  "usage",
  "localeMatcher",
  "collation",
  "numeric",
  "caseFirst",
  "sensitivity",
  "ignorePunctuation",
];

function toSetting(realm: Realm, value: Value): string {
  const text = toString(realm, value);
  if (text.length <= MAX_SETTING_LENGTH) return text;
  throw realm.rangeError(`A locale or an option may be at most ${MAX_SETTING_LENGTH} characters long`);
}

/** The guest's locales and then the sandbox's, so that the host's own is never the fallback. */
function toLocales(realm: Realm, locales: Value): string[] {
  const { locale } = realm.agent.host;
  if (locales === undefined) return [locale];
  if (isString(locales)) return [toSetting(realm, locales), locale];
  const list = toObject(realm, locales);
  const length = lengthOfArrayLike(realm, list);
  if (length > MAX_LOCALES) throw realm.rangeError(`A list of locales may have at most ${MAX_LOCALES} entries`);
  const tags: string[] = [];
  for (let index = 0; index < length; index++) {
    if (!hasProperty(realm, list, index)) continue;
    const tag = get(realm, list, index);
    if (!isString(tag) && !isObject(tag)) throw realm.typeError("A locale must be a string or an object");
    tags.push(toSetting(realm, tag));
  }
  return [...tags, locale];
}

function askHost<Result>(realm: Realm, ask: () => Result): Result {
  realm.meter.tick(10_000);
  try {
    return ask();
  } catch (error) {
    throw error instanceof RangeError ? realm.rangeError(error.message) : error;
  }
}

export function caseLocale(realm: Realm, locales: Value): string {
  if (locales === undefined) return realm.agent.host.locale;
  const tags = toLocales(realm, locales);
  return askHost(realm, () => Intl.getCanonicalLocales(tags)[0]);
}

/** A sort asks for the same collator again and again, and making one is slow. */
interface LastCollator {
  settings: string;
  compare: ((left: string, right: string) => number) | null;
}

function createLastCollator(): LastCollator {
  return { settings: "", compare: null };
}

function comparerFor(realm: Realm, locales: Value, options: Value): (left: string, right: string) => number {
  const last = realm.state(createLastCollator);
  const isDefault = locales === undefined && options === undefined;
  if (isDefault && last.settings === "" && last.compare !== null) return last.compare;
  const tags = toLocales(realm, locales);
  const copied: Record<string, string | boolean> = Object.create(null);
  for (const name of options === undefined ? [] : COLLATOR_OPTIONS) {
    const value = get(realm, toObject(realm, options), name);
    if (value === undefined) continue;
    copied[name] = name === "numeric" || name === "ignorePunctuation" ? Boolean(value) : toSetting(realm, value);
  }
  const settings = isDefault ? "" : JSON.stringify([tags, copied]);
  if (!isDefault) realm.meter.charge(64 + settings.length);
  if (settings !== last.settings || last.compare === null) {
    last.compare = askHost(realm, () => new Intl.Collator(tags, copied).compare);
    last.settings = settings;
  }
  return last.compare;
}

export const LOCALE_COMPARE = method("localeCompare", 1, (realm, receiver, that, locales, options) => {
  const left = thisText(realm, receiver, "localeCompare");
  const right = toRootedText(realm, that);
  const compare = comparerFor(realm, locales, options);
  if (Math.max(left.length, right.length) > MAX_COMPARED_LENGTH) {
    throw realm.rangeError(`localeCompare takes strings of at most ${MAX_COMPARED_LENGTH} characters`);
  }
  realm.meter.charge(16 + left.length + right.length);
  return compare(left, right);
});
