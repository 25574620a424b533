// What the web's standards expect of every interface.
import { toString } from "../../runtime/conversions.ts";
import type { PropertyDefinition } from "../../runtime/definitions.ts";
import { createError, GuestThrow, stackText } from "../../runtime/errors.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { get, set } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ownString } from "../../runtime/strings.ts";
import { isNullish, isObject, type Value } from "../../runtime/values.ts";

/** How much text or how many bytes the host converts in one step, which nothing can interrupt. */
export const CHUNK_LENGTH = 3 << 16;

/** Unlike those of the language's own classes, their named members are enumerable. */
export function enumerable(members: readonly PropertyDefinition[]): PropertyDefinition[] {
  return members.map((member) =>
    typeof member.key === "symbol" ? member : { ...member, flags: member.flags | Flags.Enumerable },
  );
}

/** Stands for a `DOMException`: an `Error` with that name. */
export function namedError(realm: Realm, name: string, text: string): GuestThrow {
  const message = ownString(realm, text);
  const error = createError(realm, realm.intrinsic("Error.prototype"), message);
  addProperty(realm, error, "name", name, Flags.Method);
  set(realm, error, "stack", stackText(realm, error, message, error.data.positions));
  return new GuestThrow(error);
}

/** One member of an options argument. */
export function readOption(realm: Realm, options: Value, name: string): Value {
  if (isObject(options)) return get(realm, options, name);
  if (isNullish(options)) return undefined;
  throw realm.typeError(`The options must be an object, not ${realm.describe(options)}`);
}

export function requireArguments(realm: Realm, values: readonly Value[], count: number, name: string): void {
  if (values.length < count)
    throw realm.typeError(`${name} needs ${count === 1 ? "an argument" : `${count} arguments`}`);
}

/** A USVString that the host can take in one step. */
export function toUrlText(realm: Realm, value: Value): string {
  const text = toString(realm, value);
  checkUrlLength(realm, text.length);
  realm.meter.charge(16 + text.length);
  return text.toWellFormed();
}

export function checkUrlLength(realm: Realm, length: number): void {
  if (length > CHUNK_LENGTH) throw realm.rangeError(`A URL or a part of one holds at most ${CHUNK_LENGTH} characters`);
}
