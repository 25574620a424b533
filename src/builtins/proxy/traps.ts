// https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots

import { createArray, isWritableDense } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { describeKey } from "../../runtime/describe.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import { sameValue } from "../../runtime/equality.ts";
import type { GuestThrow } from "../../runtime/errors.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { tickForKey } from "../../runtime/host-tables.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { findOwn } from "../../runtime/named-properties.ts";
import type { ExoticMethods } from "../../runtime/object-class.ts";
import {
  defineOwnProperty,
  deleteProperty,
  get,
  getMethod,
  getOwnProperty,
  getPrototypeOf,
  getWithReceiver,
  hasProperty,
  isExtensible,
  lengthOfArrayLike,
  ownPropertyKeys,
  preventExtensions,
  setPrototypeOf,
  trySet,
} from "../../runtime/objects.ts";
import { isCompatibleDescriptor, isIntercepted } from "../../runtime/ordinary.ts";
import { Flags } from "../../runtime/property.ts";
import { indexToKey, keyToValue, toPropertyKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import {
  isObject,
  isString,
  type JSFunction,
  type JSObject,
  type PropertyKey,
  type Value,
} from "../../runtime/values.ts";
import { fromPropertyDescriptor, toPropertyDescriptor } from "../object/descriptors.ts";
import { type JSProxy, proxyTarget } from "./proxy-object.ts";

const TRAP_FUEL = 8;
const KEY_ENTRY_BYTES = 40 + WORD_BYTES;

type Forward<Result, A, B, C> = (realm: Realm, target: JSObject, first: A, second: B, third: C) => Result;
type Trapped<Result, A, B, C> = (
  realm: Realm,
  trap: JSFunction,
  handler: JSObject,
  target: JSObject,
  first: A,
  second: B,
  third: C,
) => Result;

/** The steps that every internal method shares. Targets and handlers may be proxies too, so each counts as recursion. */
export function internalMethod<Result, A = void, B = void, C = void>(
  name: string,
  forward: Forward<Result, A, B, C>,
  trapped: Trapped<Result, A, B, C>,
): (realm: Realm, proxy: JSProxy, first: A, second: B, third: C) => Result {
  return (realm, proxy, first, second, third) => {
    const { stack } = realm;
    const { rootCount, reentries } = stack;
    const target = stack.root(proxyTarget(realm, proxy, name));
    const handler = stack.root(proxy.elements[1] as JSObject);
    if (typeof first === "object") stack.root(first);
    if (typeof second === "object") stack.root(second);
    try {
      realm.meter.charge(TRAP_FUEL);
      stack.enter(realm);
      const trap = getMethod(realm, handler, name);
      if (trap === undefined) return forward(realm, target, first, second, third);
      return trapped(realm, trap, handler, target, first, second, third);
    } finally {
      stack.rootCount = rootCount;
      stack.reentries = reentries;
    }
  };
}

export function violation(realm: Realm, trap: string, fault: string, key?: PropertyKey): GuestThrow {
  const subject = key === undefined ? "" : ` for property '${describeKey(key)}'`;
  return realm.typeError(`'${trap}' on proxy: the trap's result${subject} ${fault}`);
}

/** The target's own property, or `undefined` where it is plain that the property puts no bounds on a read or a write. */
function fixedProperty(realm: Realm, target: JSObject, key: PropertyKey): Descriptor | undefined {
  const { shape } = target;
  if (typeof key === "number" || key === "length") {
    if (isWritableDense(shape)) return undefined;
  } else if (!isIntercepted(shape, key)) {
    const property = findOwn(target, key);
    if (property === undefined || property.flags & (Flags.Configurable | Flags.Writable)) return undefined;
  }
  return getOwnProperty(realm, target, key);
}

/** A trap may say that a property is missing only if the target could lose it. */
function checkMayBeMissing(
  realm: Realm,
  trap: string,
  target: JSObject,
  key: PropertyKey,
  current: Descriptor | undefined,
): void {
  if (current === undefined) return;
  if (!current.configurable) throw violation(realm, trap, "hides a non-configurable property of the target", key);
  if (!isExtensible(realm, target)) throw violation(realm, trap, "hides a property of a non-extensible target", key);
}

/** A trap may state a descriptor only if the target's own property could have become that. */
function checkDescriptor(
  realm: Realm,
  trap: string,
  key: PropertyKey,
  stated: Descriptor,
  current: Descriptor | undefined,
  isTargetExtensible: boolean,
): void {
  if (!isCompatibleDescriptor(realm, isTargetExtensible, stated, current)) {
    const conflict = current === undefined ? "a non-extensible target" : "the target's own property";
    throw violation(realm, trap, `is incompatible with ${conflict}`, key);
  }
  if (stated.configurable === false && (current === undefined || current.configurable)) {
    throw violation(realm, trap, "is non-configurable, but in the target it is configurable or missing", key);
  }
  if (stated.writable === false && current?.writable && !current.configurable) {
    throw violation(realm, trap, "is read-only, but in the target it is non-configurable and writable", key);
  }
}

function checkPrototype(realm: Realm, trap: string, target: JSObject, prototype: JSObject | null): void {
  if (isExtensible(realm, target) || getPrototypeOf(realm, target) === prototype) return;
  throw violation(realm, trap, "differs from the prototype of a non-extensible target");
}

function readKeyList(realm: Realm, list: Value): PropertyKey[] {
  if (!isObject(list)) throw violation(realm, "ownKeys", "is not an object");
  const length = lengthOfArrayLike(realm, list);
  const keys = realm.root<PropertyKey[]>([]);
  for (let index = 0; index < length; index++) {
    realm.meter.charge(8);
    realm.meter.allocate(KEY_ENTRY_BYTES);
    const key = get(realm, list, indexToKey(index));
    if (typeof key !== "symbol" && !isString(key)) {
      throw violation(realm, "ownKeys", `holds ${realm.describe(key)}, which is not a property name`);
    }
    keys.push(toPropertyKey(realm, key));
  }
  return keys;
}

function checkOwnKeys(realm: Realm, target: JSObject, keys: readonly PropertyKey[]): void {
  const stated = new Set<PropertyKey>();
  for (const key of keys) {
    tickForKey(realm.meter, stated, key);
    if (stated.has(key)) throw violation(realm, "ownKeys", "is a duplicate", key);
    stated.add(key);
  }
  const isTargetExtensible = isExtensible(realm, target);
  const targetKeys = realm.root(ownPropertyKeys(realm, target));
  let missing: PropertyKey | undefined;
  for (const key of targetKeys) {
    tickForKey(realm.meter, stated, key);
    const isFixed = getOwnProperty(realm, target, key)?.configurable === false || !isTargetExtensible;
    if (isFixed && !stated.has(key)) missing ??= key;
  }
  if (missing !== undefined) throw violation(realm, "ownKeys", "is missing, but the target cannot lose it", missing);
  if (!isTargetExtensible && keys.length > targetKeys.length) {
    throw violation(realm, "ownKeys", "has more keys than a non-extensible target");
  }
}

/** The list that the `apply` and `construct` traps receive. */
export function argumentsArray(realm: Realm, values: Value[]): JSObject {
  return createArray(realm, emptyList().concat(values));
}

export const PROXY_METHODS: ExoticMethods<JSProxy> = {
  intercepts: () => true,

  getPrototypeOf: internalMethod("getPrototypeOf", getPrototypeOf, (realm, trap, handler, target) => {
    const prototype = realm.root(call(realm, trap, handler, target));
    if (prototype !== null && !isObject(prototype))
      throw violation(realm, "getPrototypeOf", "is not an object or null");
    checkPrototype(realm, "getPrototypeOf", target, prototype);
    return prototype;
  }),

  setPrototypeOf: internalMethod("setPrototypeOf", setPrototypeOf, (realm, trap, handler, target, prototype) => {
    if (!call(realm, trap, handler, target, prototype)) return false;
    checkPrototype(realm, "setPrototypeOf", target, prototype);
    return true;
  }),

  isExtensible: internalMethod("isExtensible", isExtensible, (realm, trap, handler, target) => {
    const answer = Boolean(call(realm, trap, handler, target));
    if (answer !== isExtensible(realm, target)) throw violation(realm, "isExtensible", "is not true of the target");
    return answer;
  }),

  preventExtensions: internalMethod("preventExtensions", preventExtensions, (realm, trap, handler, target) => {
    if (!call(realm, trap, handler, target)) return false;
    if (isExtensible(realm, target))
      throw violation(realm, "preventExtensions", "is true, but the target is extensible");
    return true;
  }),

  getOwnProperty: internalMethod("getOwnPropertyDescriptor", getOwnProperty, (realm, trap, handler, target, key) => {
    const name = "getOwnPropertyDescriptor";
    const result = realm.root(call(realm, trap, handler, target, keyToValue(realm, key)));
    if (result !== undefined && !isObject(result)) throw violation(realm, name, "is not an object or undefined", key);
    const current = realm.root(getOwnProperty(realm, target, key));
    if (result === undefined) {
      checkMayBeMissing(realm, name, target, key, current);
      return undefined;
    }
    const isTargetExtensible = isExtensible(realm, target);
    const { stored, flags } = toPropertyDescriptor(realm, result);
    const stated = Descriptor.of(stored, flags);
    checkDescriptor(realm, name, key, stated, current, isTargetExtensible);
    return stated;
  }),

  defineOwnProperty: internalMethod(
    "defineProperty",
    defineOwnProperty,
    (realm, trap, handler, target, key, stated) => {
      if (!call(realm, trap, handler, target, keyToValue(realm, key), fromPropertyDescriptor(realm, stated)))
        return false;
      const current = realm.root(getOwnProperty(realm, target, key));
      checkDescriptor(realm, "defineProperty", key, stated, current, isExtensible(realm, target));
      return true;
    },
  ),

  hasProperty: internalMethod("has", hasProperty, (realm, trap, handler, target, key) => {
    if (call(realm, trap, handler, target, keyToValue(realm, key))) return true;
    checkMayBeMissing(realm, "has", target, key, getOwnProperty(realm, target, key));
    return false;
  }),

  // By far the most used, so it has host code of its own, in which its calls are known.
  get(realm, proxy, key, receiver) {
    const { stack } = realm;
    const { rootCount, reentries } = stack;
    const target = stack.root(proxyTarget(realm, proxy, "get"));
    const handler = stack.root(proxy.elements[1] as JSObject);
    stack.root(receiver);
    try {
      realm.meter.charge(TRAP_FUEL);
      stack.enter(realm);
      const trap = getMethod(realm, handler, "get");
      if (trap === undefined) return getWithReceiver(realm, target, key, receiver);
      const value = stack.root(call(realm, trap, handler, target, keyToValue(realm, key), receiver));
      const current = fixedProperty(realm, target, key);
      if (current === undefined || current.configurable || current.writable || current.getter !== undefined)
        return value;
      if (sameValue(realm, value, current.value)) return value;
      throw violation(realm, "get", "differs from the target's value, which cannot change", key);
    } finally {
      stack.rootCount = rootCount;
      stack.reentries = reentries;
    }
  },

  set: internalMethod("set", trySet, (realm, trap, handler, target, key, value, receiver) => {
    if (!call(realm, trap, handler, target, keyToValue(realm, key), value, receiver)) return false;
    const current = fixedProperty(realm, target, key);
    if (current === undefined || current.configurable || current.writable || current.setter !== undefined) return true;
    if (current.isData && sameValue(realm, value, current.value)) return true;
    throw violation(realm, "set", "is true, but the target's value cannot change", key);
  }),

  deleteProperty: internalMethod("deleteProperty", deleteProperty, (realm, trap, handler, target, key) => {
    if (!call(realm, trap, handler, target, keyToValue(realm, key))) return false;
    checkMayBeMissing(realm, "deleteProperty", target, key, getOwnProperty(realm, target, key));
    return true;
  }),

  ownPropertyKeys: internalMethod("ownKeys", ownPropertyKeys, (realm, trap, handler, target) => {
    const keys = readKeyList(realm, realm.root(call(realm, trap, handler, target)));
    checkOwnKeys(realm, target, keys);
    return keys;
  }),
};
