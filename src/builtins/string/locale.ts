// What the locale methods of String.prototype ask of the host's Intl.
import { method } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { callHost, requestedLocales } from "../intl/host-arguments.ts";
import { compareWith } from "../intl/locale-text.ts";
import { findService, type Service } from "../intl/services.ts";
import { thisText, toRootedText } from "./receiver.ts";

export function caseLocale(realm: Realm, locales: Value): string {
  if (locales === undefined) return realm.agent.host.locale;
  const tags = requestedLocales(realm, locales);
  return callHost(realm, () => Intl.getCanonicalLocales(tags)[0]);
}

/** A sort asks for it at every comparison. */
function defaultCollator(realm: Realm): Service<"Collator"> {
  return findService(realm, "Collator", undefined, undefined);
}

export const LOCALE_COMPARE = method("localeCompare", 1, (realm, receiver, that, locales, options) => {
  const left = thisText(realm, receiver, "localeCompare");
  const right = toRootedText(realm, that);
  const isDefault = locales === undefined && options === undefined;
  const collator = isDefault ? realm.state(defaultCollator) : findService(realm, "Collator", locales, options);
  return compareWith(realm, collator.host, left, right);
});
