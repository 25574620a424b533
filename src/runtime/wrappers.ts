// The objects that wrap primitives. Each keeps its primitive in `data`.
import { Descriptor } from "./descriptor.ts";
import { WORD_BYTES } from "./layouts.ts";
import { ObjectClass } from "./object-class.ts";
import {
  isCompatibleDescriptor,
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGetOwnProperty,
  ordinaryOwnPropertyKeys,
} from "./ordinary.ts";
import { Flags } from "./property.ts";
import { createSpecial } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import { characterAt, stringLength } from "./strings.ts";
import { isString, type JSBigInt, type JSObject, type JSString, type Primitive, type PropertyKey } from "./values.ts";

export const BOOLEAN_WRAPPER = new ObjectClass<boolean>("Boolean");
export const NUMBER_WRAPPER = new ObjectClass<number>("Number");
export const SYMBOL_WRAPPER = new ObjectClass<symbol>("Symbol");
export const BIGINT_WRAPPER = new ObjectClass<JSBigInt>("BigInt");

/** https://tc39.es/ecma262/#sec-string-exotic-objects */
export const STRING_WRAPPER = new ObjectClass<JSString>("String", {
  intercepts: (key) => key === "length",
  getOwnProperty: (realm, wrapper, key) =>
    stringProperty(realm, wrapper.data, key) ?? ordinaryGetOwnProperty(realm, wrapper, key),
  defineOwnProperty(realm, wrapper, key, descriptor) {
    const fixed = stringProperty(realm, wrapper.data, key);
    if (fixed !== undefined) return isCompatibleDescriptor(realm, false, descriptor, fixed);
    return ordinaryDefineOwnProperty(realm, wrapper, key, descriptor);
  },
  deleteProperty: (realm, wrapper, key) =>
    stringProperty(realm, wrapper.data, key) === undefined && ordinaryDelete(realm, wrapper, key),
  ownPropertyKeys(realm, wrapper) {
    const length = stringLength(wrapper.data);
    realm.meter.reserve(length * WORD_BYTES);
    realm.meter.expectGrowth(length);
    const keys: PropertyKey[] = [];
    for (let index = 0; index < length; index++) {
      realm.meter.charge(1);
      keys.push(index);
    }
    return ordinaryOwnPropertyKeys(realm, wrapper, keys, "length");
  },
});

function stringProperty(realm: Realm, string: JSString, key: PropertyKey): Descriptor | undefined {
  if (key === "length") return Descriptor.of(stringLength(string), Flags.None);
  if (typeof key !== "number" || key >= stringLength(string)) return undefined;
  return Descriptor.of(characterAt(realm, string, key), Flags.Enumerable);
}

export function wrapPrimitive(realm: Realm, value: NonNullable<Primitive>, prototype: JSObject): JSObject {
  if (isString(value)) return createSpecial(realm, STRING_WRAPPER, prototype, value);
  if (typeof value === "number") return createSpecial(realm, NUMBER_WRAPPER, prototype, value);
  if (typeof value === "boolean") return createSpecial(realm, BOOLEAN_WRAPPER, prototype, value);
  if (typeof value === "symbol") return createSpecial(realm, SYMBOL_WRAPPER, prototype, value);
  return createSpecial(realm, BIGINT_WRAPPER, prototype, value);
}
