import { describeKey } from "../../runtime/describe.ts";
import { uninitializedError } from "../../runtime/globals.ts";
import { addProperty, findOwn } from "../../runtime/named-properties.ts";
import { assignmentError, get, getWithReceiver, setPrototypeOf, trySet } from "../../runtime/objects.ts";
import { AccessorPair, Flags, type Stored } from "../../runtime/property.ts";
import { toPropertyKey } from "../../runtime/property-keys.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import {
  HOLE,
  isConstructor,
  isObject,
  type JSFunction,
  type JSObject,
  type JSString,
  type Value,
} from "../../runtime/values.ts";

const SYMBOL_BYTES = 48;

function parentPrototype(realm: Realm, heritage: Value): JSObject | null {
  if (heritage === HOLE) return realm.objectPrototype;
  if (heritage === null) return null;
  if (!isConstructor(heritage)) {
    throw realm.typeError(`Class extends value ${realm.describe(heritage)} is not a constructor or null`);
  }
  const prototype = get(realm, heritage, "prototype");
  if (prototype === null || isObject(prototype)) return prototype;
  throw realm.typeError(`Class extends value does not have valid prototype property ${realm.describe(prototype)}`);
}

/** https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation */
export function createClass(realm: Realm, classConstructor: JSFunction, heritage: Value): JSObject {
  const prototype = createObject(realm, parentPrototype(realm, heritage));
  if (isObject(heritage)) setPrototypeOf(realm, classConstructor, heritage);
  addProperty(realm, classConstructor, "prototype", prototype, Flags.None, false);
  addProperty(realm, prototype, "constructor", classConstructor, Flags.Method, false);
  return prototype;
}

export function createPrivateName(realm: Realm, description: JSString): symbol {
  realm.meter.allocate(SYMBOL_BYTES);
  return Symbol(textOf(realm, description));
}

function addPrivate(realm: Realm, object: JSObject, name: symbol, stored: Stored, flags: Flags): undefined {
  if (findOwn(object, name) !== undefined) {
    throw realm.typeError(`Cannot initialize ${name.description} twice on the same object`);
  }
  addProperty(realm, object, name, stored, flags | Flags.Hidden, false);
}

export function definePrivateMethod(realm: Realm, object: JSObject, name: symbol, method: JSFunction): undefined {
  addPrivate(realm, object, name, method, Flags.None);
}

export function definePrivateAccessor(
  realm: Realm,
  object: JSObject,
  name: symbol,
  getter: JSFunction | undefined,
  setter: JSFunction | undefined,
): undefined {
  addPrivate(realm, object, name, new AccessorPair(getter, setter), Flags.Accessor);
}

export function hasPrivate(realm: Realm, name: symbol, value: Value): boolean {
  if (isObject(value)) return findOwn(value, name) !== undefined;
  throw realm.typeError(`Cannot use 'in' operator to search for '${name.description}' in ${realm.describe(value)}`);
}

function describeSuperKey(realm: Realm, key: Value): string {
  return isObject(key) ? realm.describe(key) : describeKey(toPropertyKey(realm, key));
}

export function getSuper(realm: Realm, base: JSObject | null, key: Value, receiver: Value): Value {
  if (base === null)
    throw realm.typeError(`Cannot read properties of null (reading '${describeSuperKey(realm, key)}')`);
  return getWithReceiver(realm, base, toPropertyKey(realm, key), receiver);
}

export function setSuper(
  realm: Realm,
  base: JSObject | null,
  key: Value,
  receiver: Value,
  value: Value,
  isStrict: boolean,
): undefined {
  if (base === null) throw realm.typeError(`Cannot set properties of null (setting '${describeSuperKey(realm, key)}')`);
  const name = toPropertyKey(realm, key);
  if (!trySet(realm, base, name, value, receiver) && isStrict) throw assignmentError(realm, receiver, name);
}

export function derivedResult(realm: Realm, returned: Value, receiver: Value): Value {
  if (isObject(returned)) return returned;
  if (returned === undefined && receiver !== HOLE) return receiver;
  // The standard throws these once the constructor has left the stack, so they belong to its caller's realm.
  const callerRealm = realm.callerRealm(1);
  if (returned === undefined) throw uninitializedError(callerRealm, "this");
  throw callerRealm.typeError("Derived constructors may only return object or undefined");
}
