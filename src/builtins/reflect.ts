// https://tc39.es/ecma262/#sec-reflect-object
import { callList, construct } from "../runtime/calls.ts";
import { requireCallable } from "../runtime/conversions.ts";
import {
  type IntrinsicDefinition,
  intrinsic,
  method,
  type PropertyDefinition,
  toStringTag,
  variadicMethod,
} from "../runtime/definitions.ts";
import {
  createListFromArrayLike,
  defineOwnProperty,
  deleteProperty,
  getOwnProperty,
  getPrototypeOf,
  getWithReceiver,
  hasProperty,
  isExtensible,
  ownPropertyKeys,
  preventExtensions,
  setPrototypeOf,
  trySet,
} from "../runtime/objects.ts";
import { toPropertyKey } from "../runtime/property-keys.ts";
import type { Realm } from "../runtime/realm.ts";
import { argumentAt, isConstructor, type JSFunction, type JSObject, type Value } from "../runtime/values.ts";
import { requireObject } from "./object/constructor.ts";
import { fromPropertyDescriptor, toPropertyDescriptor } from "./object/descriptors.ts";
import { keysToArray } from "./object/enumeration.ts";
import { requirePrototype } from "./object/prototype.ts";

function requireConstructor(realm: Realm, value: Value): JSFunction {
  if (isConstructor(value)) return value;
  throw realm.typeError(`${realm.describe(value)} is not a constructor`);
}

/** A method whose first argument must be an object. */
function reflector(
  name: string,
  length: number,
  reflect: (realm: Realm, target: JSObject, second: Value, third: Value) => Value,
): PropertyDefinition {
  const fullName = `Reflect.${name}`;
  return method(name, length, (realm, _receiver, target, second, third) =>
    reflect(realm, requireObject(realm, target, fullName), second, third),
  );
}

const MEMBERS: readonly PropertyDefinition[] = [
  method("apply", 3, (realm, _receiver, target, thisValue, list) =>
    callList(realm, requireCallable(realm, target), thisValue, createListFromArrayLike(realm, list)),
  ),
  variadicMethod("construct", 2, (realm, _receiver, values) => {
    const target = requireConstructor(realm, argumentAt(values, 0));
    const newTarget = values.length > 2 ? requireConstructor(realm, values[2]) : target;
    return construct(realm, target, createListFromArrayLike(realm, argumentAt(values, 1)), newTarget);
  }),
  reflector("defineProperty", 3, (realm, target, key, attributes) =>
    defineOwnProperty(realm, target, toPropertyKey(realm, key), toPropertyDescriptor(realm, attributes)),
  ),
  reflector("deleteProperty", 2, (realm, target, key) => deleteProperty(realm, target, toPropertyKey(realm, key))),
  variadicMethod("get", 2, (realm, _receiver, values) => {
    const target = requireObject(realm, argumentAt(values, 0), "Reflect.get");
    const key = toPropertyKey(realm, argumentAt(values, 1));
    return getWithReceiver(realm, target, key, values.length > 2 ? values[2] : target);
  }),
  reflector("getOwnPropertyDescriptor", 2, (realm, target, key) =>
    fromPropertyDescriptor(realm, getOwnProperty(realm, target, toPropertyKey(realm, key))),
  ),
  reflector("getPrototypeOf", 1, getPrototypeOf),
  reflector("has", 2, (realm, target, key) => hasProperty(realm, target, toPropertyKey(realm, key))),
  reflector("isExtensible", 1, isExtensible),
  reflector("ownKeys", 1, (realm, target) => keysToArray(realm, ownPropertyKeys(realm, target))),
  reflector("preventExtensions", 1, preventExtensions),
  variadicMethod("set", 3, (realm, _receiver, values) => {
    const target = requireObject(realm, argumentAt(values, 0), "Reflect.set");
    const key = toPropertyKey(realm, argumentAt(values, 1));
    return trySet(realm, target, key, argumentAt(values, 2), values.length > 3 ? values[3] : target);
  }),
  reflector("setPrototypeOf", 2, (realm, target, prototype) =>
    setPrototypeOf(realm, target, requirePrototype(realm, prototype)),
  ),
  toStringTag("Reflect"),
];

export const REFLECT_INTRINSICS: readonly IntrinsicDefinition[] = [intrinsic("Reflect", MEMBERS, { isGlobal: true })];
