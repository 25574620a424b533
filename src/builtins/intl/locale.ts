// https://tc39.es/ecma402/#locale-objects. An instance holds only its tag, and the host reads that anew each time.
import { accessor, builtinClass, method, toStringTag } from "../../runtime/definitions.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString } from "../../runtime/strings.ts";
import { argumentAt, type Value } from "../../runtime/values.ts";
import { toGuestData } from "./guest-data.ts";
import { callHost, copyOptions, LOCALE, toLanguageTag } from "./host-arguments.ts";

const PROTOTYPE = "Intl.Locale.prototype";
const PARSING_UNITS = 2000;
const PARTS = [
  "language",
  "script",
  "region",
  "calendar",
  "collation",
  "hourCycle",
  "caseFirst",
  "numeric",
  "numberingSystem",
] as const;

function ask<Answer>(realm: Realm, receiver: Value, member: string, question: (host: Intl.Locale) => Answer): Answer {
  const tag = LOCALE.require(realm, receiver, `${PROTOTYPE}.${member}`).data;
  realm.meter.charge(PARSING_UNITS);
  return callHost(realm, () => question(new Intl.Locale(tag)));
}

export const LOCALE_INTRINSICS = builtinClass({
  name: "Intl.Locale",
  length: 1,
  isGlobal: false,
  construct(realm, values, newTarget) {
    const prototype = realm.root(getPrototypeFromConstructor(realm, newTarget, PROTOTYPE));
    const given = toLanguageTag(realm, argumentAt(values, 0));
    const options = copyOptions(realm, argumentAt(values, 1), PARTS);
    realm.meter.charge(PARSING_UNITS);
    return createSpecial(
      realm,
      LOCALE,
      prototype,
      callHost(realm, () => new Intl.Locale(given, options).toString()),
    );
  },
  statics: [],
  members: [
    ...(["baseName", ...PARTS] as const).map((name) =>
      accessor(name, (realm, receiver) =>
        toGuestData(
          realm,
          ask(realm, receiver, name, (host) => host[name]),
        ),
      ),
    ),
    ...(["maximize", "minimize"] as const).map((name) =>
      method(name, 0, (realm, receiver) => {
        const tag = ask(realm, receiver, name, (host) => host[name]().toString());
        return createSpecial(realm, LOCALE, realm.intrinsic(PROTOTYPE), tag);
      }),
    ),
    method("toString", 0, (realm, receiver) =>
      makeString(realm, LOCALE.require(realm, receiver, `${PROTOTYPE}.toString`).data),
    ),
    toStringTag("Intl.Locale"),
  ],
});
