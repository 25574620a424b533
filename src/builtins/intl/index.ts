import { intrinsic, method, reference, toStringTag } from "../../runtime/definitions.ts";
import { FORMATTER_INTRINSICS } from "./formatters.ts";
import { toGuestData } from "./guest-data.ts";
import { callHost, copyLocales, toBoundedText } from "./host-arguments.ts";
import { LOCALE_INTRINSICS } from "./locale.ts";
import { SEGMENTER_INTRINSICS } from "./segmenter.ts";

const LISTING_UNITS = 50_000;
const CLASSES = [...FORMATTER_INTRINSICS, ...LOCALE_INTRINSICS, ...SEGMENTER_INTRINSICS];

const getCanonicalLocales = method("getCanonicalLocales", 1, (realm, _receiver, locales) => {
  const tags = copyLocales(realm, locales);
  return toGuestData(
    realm,
    callHost(realm, () => Intl.getCanonicalLocales(tags)),
  );
});

const supportedValuesOf = method("supportedValuesOf", 1, (realm, _receiver, key) => {
  const name = toBoundedText(realm, key, "The key") as Parameters<typeof Intl.supportedValuesOf>[0];
  realm.meter.charge(LISTING_UNITS);
  return toGuestData(
    realm,
    callHost(realm, () => Intl.supportedValuesOf(name)),
  );
});

const CONSTRUCTORS = CLASSES.flatMap(({ name, native }) => (native === null ? [] : [reference(native.name, name)]));

export const INTL_INTRINSICS = [
  intrinsic("Intl", [getCanonicalLocales, supportedValuesOf, ...CONSTRUCTORS, toStringTag("Intl")], { isGlobal: true }),
  ...CLASSES,
];
