// What the locale methods of String.prototype ask of the host's Intl.
import { method } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { callHost, requestedLocales } from "../intl/host-arguments.ts";
import { type Collator, compareWith } from "../intl/locale-text.ts";
import { findService } from "../intl/services.ts";
import { thisText, toRootedText } from "./receiver.ts";

const LANGUAGES_WITH_CASE_RULES = ["az", "el", "hy", "lt", "tr"];

/**
 * The language, if it has rules of its own for case. The host takes microseconds to read a tag, and refuses some whole
 * tags that it has itself made canonical.
 */
export function caseLocale(realm: Realm, locales: Value): string | null {
  const language = locales === undefined ? realm.state(defaultLanguage) : languageOf(realm, locales);
  return LANGUAGES_WITH_CASE_RULES.includes(language) ? language : null;
}

function languageOf(realm: Realm, locales: Value): string {
  const tags = requestedLocales(realm, locales);
  return callHost(realm, () => Intl.getCanonicalLocales(tags)[0].split("-")[0]);
}

function defaultLanguage(realm: Realm): string {
  return languageOf(realm, undefined);
}

const { localeCompare: HOST_COMPARE } = String.prototype;

/** A sort asks for it at every comparison. In its own locale, the host compares several times faster without a collator. */
function defaultCollator(realm: Realm): Collator {
  const { host } = findService(realm, "Collator", undefined, undefined);
  if (host.resolvedOptions().locale !== new Intl.Collator().resolvedOptions().locale) return { compare: host.compare };
  return { compare: (left, right) => Math.sign(HOST_COMPARE.call(left, right)) };
}

export const LOCALE_COMPARE = method("localeCompare", 1, (realm, receiver, that, locales, options) => {
  const left = thisText(realm, receiver, "localeCompare");
  const right = toRootedText(realm, that);
  const isDefault = locales === undefined && options === undefined;
  const collator = isDefault ? realm.state(defaultCollator) : findService(realm, "Collator", locales, options).host;
  return compareWith(realm, collator, left, right);
});
