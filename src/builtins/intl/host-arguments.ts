// What the host's `Intl` is given: copies of known options, of bounded size, and never a guest object.
import { rethrowOverflow } from "../../process/host-stack.ts";
import { toNumber, toObject, toString } from "../../runtime/conversions.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { get, hasProperty, lengthOfArrayLike } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isObject, isString, type Value } from "../../runtime/values.ts";

const MAX_OPTION_LENGTH = 256;
const MAX_LOCALES = 100;

/** Its `data` is the language tag. */
export const LOCALE = new ObjectClass<string>("Locale");

/** Has no prototype, so the host's own `Object.prototype` adds no option. */
export type HostOptions = Record<string, string | number | boolean>;

const BOOLEAN_OPTIONS = new Set(["numeric", "ignorePunctuation", "hour12"]);
/** The older constructors convert a primitive. */
const TAKERS_OF_OBJECTS = new Set(["DisplayNames", "ListFormat", "Segmenter"]);

/** Runs a step on the host, and gives the guest its complaints about arguments. `step` must run no guest code. */
export function callHost<Result>(realm: Realm, step: () => Result): Result {
  try {
    return step();
  } catch (thrown) {
    rethrowOverflow(thrown);
    if (thrown instanceof RangeError) throw realm.rangeError(thrown.message);
    throw thrown instanceof TypeError ? realm.typeError(thrown.message) : thrown;
  }
}

/** `what` names the text in the error. */
export function toBoundedText(realm: Realm, value: Value, what: string, maxLength = MAX_OPTION_LENGTH): string {
  const text = toString(realm, value);
  if (text.length > maxLength) throw realm.rangeError(`${what} is longer than ${maxLength} characters`);
  realm.meter.charge(text.length);
  return text;
}

export function toLanguageTag(realm: Realm, value: Value): string {
  if (LOCALE.is(value)) return value.data;
  if (!isString(value) && !isObject(value)) throw realm.typeError("A locale must be a string or an Intl.Locale");
  return toBoundedText(realm, value, "A language tag");
}

/** CanonicalizeLocaleList, without the canonicalizing, which the host does. */
export function copyLocales(realm: Realm, locales: Value): string[] {
  if (locales === undefined) return [];
  if (isString(locales) || LOCALE.is(locales)) return [toLanguageTag(realm, locales)];
  const list = realm.root(toObject(realm, locales));
  const length = lengthOfArrayLike(realm, list);
  if (length > MAX_LOCALES) throw realm.rangeError(`A list of locales holds at most ${MAX_LOCALES}`);
  const tags: string[] = [];
  for (let index = 0; index < length; index++) {
    realm.meter.charge(256);
    if (hasProperty(realm, list, index)) tags.push(toLanguageTag(realm, get(realm, list, index)));
  }
  return tags;
}

/** The list ends with a locale that every host has, so that none falls back on its own. */
export function requestedLocales(realm: Realm, locales: Value): string[] {
  return [...copyLocales(realm, locales), realm.agent.host.locale, "en-US"];
}

/** `owner` is the name of the constructor that takes them, or empty. */
export function copyOptions(realm: Realm, options: Value, names: readonly string[], owner = ""): HostOptions {
  const copy: HostOptions = Object.create(null);
  if (options === undefined) return copy;
  if (!isObject(options) && TAKERS_OF_OBJECTS.has(owner))
    throw realm.typeError(`The options of Intl.${owner} must be an object`);
  const source = realm.root(toObject(realm, options));
  for (const name of names) {
    realm.meter.charge(8);
    const value = get(realm, source, name);
    if (value !== undefined) copy[name] = copyOption(realm, owner, name, value);
  }
  return copy;
}

function copyOption(realm: Realm, owner: string, name: string, value: Value): string | number | boolean {
  if (name.endsWith("Digits") || name === "roundingIncrement") return toNumber(realm, value);
  // A relative time's `numeric` is a word.
  if (BOOLEAN_OPTIONS.has(name) && owner !== "RelativeTimeFormat") return Boolean(value);
  if (name === "useGrouping" && (value === true || !value)) return Boolean(value);
  return toBoundedText(realm, value, `The option ${name}`);
}
