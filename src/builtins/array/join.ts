import { toJSString, toString } from "../../runtime/conversions.ts";
import { invoke } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, textOf } from "../../runtime/strings.ts";
import { isNullish, type JSObject, type JSString, type Value } from "../../runtime/values.ts";
import { elementAt } from "./elements.ts";

const ELEMENT_COST = 4;

/** The objects being joined. As in every browser, one that is met again inside itself gives no text. */
function createJoinStack(): JSObject[] {
  return [];
}

function elementText(realm: Realm, element: Value): string {
  return typeof element === "number" ? String(element) : toString(realm, element);
}

function joinWith(
  realm: Realm,
  object: JSObject,
  length: number,
  separator: string,
  textFor: (realm: Realm, element: Value) => string,
): JSString {
  const joining = realm.state(createJoinStack);
  if (length === 0 || joining.includes(object)) return "";
  const builder = realm.root(new StringBuilder(realm));
  joining.push(object);
  try {
    for (let index = 0; index < length; index++) {
      realm.meter.charge(ELEMENT_COST);
      if (index > 0 && separator !== "") builder.append(separator);
      const element = elementAt(realm, object, index);
      if (!isNullish(element)) builder.append(textFor(realm, element));
    }
  } finally {
    joining.pop();
  }
  return builder.finish();
}

/** https://tc39.es/ecma262/#sec-array.prototype.join */
export function join(realm: Realm, object: JSObject, length: number, separator: Value): JSString {
  const text = separator === undefined ? "," : textOf(realm, realm.root(toJSString(realm, separator)));
  return joinWith(realm, object, length, text, elementText);
}

/** https://tc39.es/ecma402/#sup-array.prototype.tolocalestring */
export function joinLocalized(
  realm: Realm,
  object: JSObject,
  length: number,
  locales: Value,
  options: Value,
): JSString {
  return joinWith(realm, object, length, ",", (_realm, element) =>
    toString(realm, invoke(realm, element, "toLocaleString", locales, options)),
  );
}
