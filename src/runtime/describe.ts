// Short descriptions of values for error messages. They run no guest code, and their length is bounded.
import { peek } from "./access.ts";
import type { Realm } from "./realm.ts";
import { textOf } from "./strings.ts";
import { isCallable, isCell, isObject, isString, type JSObject, type PropertyKey, type Value } from "./values.ts";

const MAX_LENGTH = 100;

export function abbreviate(text: string): string {
  return text.length <= MAX_LENGTH ? text : `${text.slice(0, MAX_LENGTH)}…`;
}

export function describeKey(key: PropertyKey): string {
  return typeof key === "symbol" ? `Symbol(${abbreviate(key.description ?? "")})` : abbreviate(String(key));
}

export function describeValue(realm: Realm, value: Value): string {
  if (isString(value)) return `"${abbreviate(textOf(realm, value))}"`;
  if (typeof value === "symbol") return describeKey(value);
  if (!isCell(value)) return String(value);
  if (!isObject(value)) return "a very large BigInt";
  if (isCallable(value)) return `function ${peekName(realm, value) || "(anonymous)"}`;
  const maker = peek(realm, value, "constructor");
  return `#<${(isObject(maker) && peekName(realm, maker)) || value.shape.objectClass.name}>`;
}

function peekName(realm: Realm, object: JSObject): string {
  const name = peek(realm, object, "name");
  return typeof name === "string" ? abbreviate(name) : "";
}
