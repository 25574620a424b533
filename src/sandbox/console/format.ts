// The console's Formatter: https://console.spec.whatwg.org/#formatter
import { peek } from "../../runtime/access.ts";
import { call } from "../../runtime/calls.ts";
import { toNumber, toString } from "../../runtime/conversions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, textOf } from "../../runtime/strings.ts";
import { isBigInt, isClosure, isObject, isString, type Value } from "../../runtime/values.ts";
import { inspect } from "./inspect.ts";
import { formatNumber } from "./primitives.ts";

const SPECIFIERS = "sdifjoOc";

function plainText(realm: Realm, value: Value): string {
  return isString(value) ? textOf(realm, value) : inspect(realm, value);
}

function substitute(realm: Realm, specifier: string, value: Value): string {
  switch (specifier) {
    case "s":
      if (!isObject(value)) return plainText(realm, value);
      return isClosure(peek(realm, value, "toString")) ? toString(realm, value) : inspect(realm, value, 0);
    case "j":
      return plainText(realm, call(realm, realm.original("JSON", "stringify"), undefined, value));
    case "o":
      return inspect(realm, value, 4);
    case "O":
      return inspect(realm, value);
    case "c":
      return "";
  }
  if (typeof value === "symbol") return "NaN";
  if (isBigInt(value) && specifier !== "f") return inspect(realm, value);
  if (specifier === "d") return formatNumber(toNumber(realm, value));
  const parse = realm.intrinsic(specifier === "i" ? "parseInt" : "parseFloat");
  return formatNumber(call(realm, parse, undefined, value) as number);
}

/** Gives how many of the values it used. */
function appendTemplate(realm: Realm, builder: StringBuilder, template: string, values: Value[]): number {
  let used = 1;
  let start = 0;
  realm.meter.charge(template.length >> 4);
  for (let at = template.indexOf("%"); at >= 0 && at + 1 < template.length; at = template.indexOf("%", at + 2)) {
    realm.meter.charge(4);
    const specifier = template[at + 1];
    if (specifier !== "%" && (used === values.length || !SPECIFIERS.includes(specifier))) continue;
    builder.append(template.slice(start, at));
    builder.append(specifier === "%" ? "%" : substitute(realm, specifier, values[used++]));
    start = at + 2;
  }
  builder.append(template.slice(start));
  return used;
}

/** One line of the console. `values` must be rooted. */
export function formatValues(realm: Realm, values: Value[]): string {
  if (values.length === 0) return "";
  const [first] = values;
  if (values.length === 1) return plainText(realm, first);
  const builder = realm.root(new StringBuilder(realm));
  const used = isString(first) ? appendTemplate(realm, builder, textOf(realm, first), values) : 0;
  for (let index = used; index < values.length; index++) {
    realm.meter.charge(4);
    if (index > 0) builder.append(" ");
    builder.append(plainText(realm, values[index]));
  }
  return textOf(realm, builder.finish());
}
