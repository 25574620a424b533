import { toJSString } from "../../runtime/conversions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString } from "../../runtime/strings.ts";
import type { JSString, Value } from "../../runtime/values.ts";

/** What `String(value)` gives. */
export function convertToString(realm: Realm, value: Value): JSString {
  return typeof value === "symbol" ? makeString(realm, String(value)) : toJSString(realm, value);
}
