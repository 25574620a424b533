import { interned } from "../../bytecode/canonical.ts";
import { peek } from "../../runtime/access.ts";
import { requireCallable, requireObjectCoercible, toObject } from "../../runtime/conversions.ts";
import { accessor, intrinsic, method, type PropertyDefinition, reference } from "../../runtime/definitions.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import {
  definePropertyOrThrow,
  getFixed,
  getOwnProperty,
  getPrototypeOf,
  hasOwnProperty,
  invoke,
  setPrototypeOf,
} from "../../runtime/objects.ts";
import { inheritsFrom } from "../../runtime/operators.ts";
import { toPropertyKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { concatenate } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  isCallable,
  isObject,
  isString,
  type JSObject,
  Kind,
  type Primitive,
  type Value,
} from "../../runtime/values.ts";
import { isArray } from "../proxy/is-array.ts";
import { isProxy } from "../proxy/proxy-object.ts";
import { isOwnEnumerable } from "./enumeration.ts";

export function requirePrototype(realm: Realm, value: Value): JSObject | null {
  if (value === null || isObject(value)) return value;
  throw realm.typeError(`Object prototype may only be an Object or null: ${realm.describe(value)}`);
}

export function setPrototypeOrThrow(realm: Realm, object: JSObject, prototype: JSObject | null): void {
  if (setPrototypeOf(realm, object, prototype)) return;
  const name = realm.describe(object);
  if (!object.shape.isExtensible) throw realm.typeError(`${name} is not extensible`);
  const isRefusal = isProxy(object) || object.shape.prototype === null;
  throw realm.typeError(isRefusal ? `Cannot set the prototype of ${name}` : "Cyclic __proto__ value");
}

/** By the name of the object's class: the classes whose tag the standard fixes. */
const BUILTIN_TAGS: ReadonlyMap<string, string> = new Map(
  ["Arguments", "Error", "Boolean", "Number", "String", "Date", "RegExp"].map((name) => [
    name,
    interned(`[object ${name}]`),
  ]),
);

/** `null` where it takes a wrapper to find it. */
function tagOfPrimitive(realm: Realm, value: NonNullable<Primitive>): string | null {
  if (peek(realm, realm.prototypeOfPrimitive(value), SYMBOLS.toStringTag) !== undefined) return null;
  if (typeof value === "number") return "[object Number]";
  if (typeof value === "boolean") return "[object Boolean]";
  return isString(value) ? "[object String]" : null;
}

function builtinTag(realm: Realm, object: JSObject): string {
  if (object.shape.kind === Kind.Plain) return "[object Object]";
  if (isArray(realm, object)) return "[object Array]";
  if (isCallable(object)) return "[object Function]";
  return BUILTIN_TAGS.get(object.shape.objectClass.name) ?? "[object Object]";
}

/** https://tc39.es/ecma262/#sec-object.prototype.tostring */
const toString = method("toString", 0, (realm, receiver) => {
  if (receiver === undefined) return "[object Undefined]";
  if (receiver === null) return "[object Null]";
  const known = isObject(receiver) ? null : tagOfPrimitive(realm, receiver);
  if (known !== null) return known;
  const object = toObject(realm, receiver);
  const fallback = builtinTag(realm, object);
  const tag = getFixed(realm, object, SYMBOLS.toStringTag);
  return isString(tag) ? concatenate(realm, concatenate(realm, "[object ", tag), "]") : fallback;
});

function accessorDefiner(name: string, isGetter: boolean): PropertyDefinition {
  return method(name, 2, (realm, receiver, key, value) => {
    const object = toObject(realm, receiver);
    const descriptor = new Descriptor();
    descriptor.hasGetter = isGetter;
    descriptor.hasSetter = !isGetter;
    descriptor[isGetter ? "getter" : "setter"] = requireCallable(realm, value);
    descriptor.enumerable = descriptor.configurable = true;
    definePropertyOrThrow(realm, object, toPropertyKey(realm, key), descriptor);
    return undefined;
  });
}

function accessorFinder(name: string, role: "getter" | "setter"): PropertyDefinition {
  return method(name, 1, (realm, receiver, value) => {
    const object = toObject(realm, receiver);
    const key = toPropertyKey(realm, value);
    for (let holder: JSObject | null = object; holder !== null; holder = getPrototypeOf(realm, holder)) {
      realm.meter.charge(4);
      const descriptor = getOwnProperty(realm, holder, key);
      if (descriptor !== undefined) return descriptor[role];
    }
    return undefined;
  });
}

export const OBJECT_PROTOTYPE = intrinsic(
  "Object.prototype",
  [
    reference("constructor", "Object"),
    accessorDefiner("__defineGetter__", true),
    accessorDefiner("__defineSetter__", false),
    method("hasOwnProperty", 1, (realm, receiver, value) => {
      const key = toPropertyKey(realm, value);
      return hasOwnProperty(realm, toObject(realm, receiver), key);
    }),
    accessorFinder("__lookupGetter__", "getter"),
    accessorFinder("__lookupSetter__", "setter"),
    method(
      "isPrototypeOf",
      1,
      (realm, receiver, value) => isObject(value) && inheritsFrom(realm, value, toObject(realm, receiver)),
    ),
    method("propertyIsEnumerable", 1, (realm, receiver, value) => {
      const key = toPropertyKey(realm, value);
      return isOwnEnumerable(realm, toObject(realm, receiver), key);
    }),
    toString,
    method("valueOf", 0, (realm, receiver) => toObject(realm, receiver)),
    accessor(
      "__proto__",
      (realm, receiver) => getPrototypeOf(realm, toObject(realm, receiver)),
      (realm, receiver, prototype) => {
        requireObjectCoercible(realm, receiver, "set Object.prototype.__proto__");
        if (isObject(receiver) && (prototype === null || isObject(prototype)))
          setPrototypeOrThrow(realm, receiver, prototype);
        return undefined;
      },
    ),
    method("toLocaleString", 0, (realm, receiver) => invoke(realm, receiver, "toString")),
  ],
  { parent: null },
);
