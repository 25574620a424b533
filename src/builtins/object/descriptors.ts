// Property descriptors as the guest writes and reads them.
import { ABSENT, AccessKind, loadAccess } from "../../runtime/access.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import { addProperty, readProperty } from "../../runtime/named-properties.ts";
import { get, hasProperty } from "../../runtime/objects.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, isCallable, isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";

/** `HOLE` if the object does not have it. */
function readField(realm: Realm, object: JSObject, name: string): Value {
  const access = loadAccess(realm, object.shape, name);
  if (access.kind > AccessKind.Dictionary) return hasProperty(realm, object, name) ? get(realm, object, name) : HOLE;
  return access.property === ABSENT ? HOLE : readProperty(object, access.property);
}

function readAttribute(realm: Realm, object: JSObject, name: string): boolean | undefined {
  const value = readField(realm, object, name);
  return value === HOLE ? undefined : Boolean(value);
}

function toAccessorFunction(realm: Realm, value: Value, role: string): JSFunction | undefined {
  if (value === HOLE || value === undefined) return undefined;
  if (isCallable(value)) return value;
  throw realm.typeError(`${role} must be a function: ${realm.describe(value)}`);
}

/** https://tc39.es/ecma262/#sec-topropertydescriptor. The descriptor stays rooted. */
export function toPropertyDescriptor(realm: Realm, object: Value): Descriptor {
  if (!isObject(object)) throw realm.typeError(`Property description must be an object: ${realm.describe(object)}`);
  const descriptor = realm.root(new Descriptor());
  descriptor.enumerable = readAttribute(realm, object, "enumerable");
  descriptor.configurable = readAttribute(realm, object, "configurable");
  const value = readField(realm, object, "value");
  descriptor.hasValue = value !== HOLE;
  if (descriptor.hasValue) descriptor.value = value;
  descriptor.writable = readAttribute(realm, object, "writable");
  const getter = readField(realm, object, "get");
  descriptor.hasGetter = getter !== HOLE;
  descriptor.getter = toAccessorFunction(realm, getter, "Getter");
  const setter = readField(realm, object, "set");
  descriptor.hasSetter = setter !== HOLE;
  descriptor.setter = toAccessorFunction(realm, setter, "Setter");
  if (descriptor.isAccessor && descriptor.isData) {
    throw realm.typeError(
      "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
    );
  }
  return descriptor;
}

/** https://tc39.es/ecma262/#sec-frompropertydescriptor */
export function fromPropertyDescriptor(realm: Realm, descriptor: Descriptor | undefined): JSObject | undefined {
  if (descriptor === undefined) return undefined;
  const object = createObject(realm, realm.objectPrototype, 4);
  if (descriptor.hasValue) addProperty(realm, object, "value", descriptor.value);
  if (descriptor.writable !== undefined) addProperty(realm, object, "writable", descriptor.writable);
  if (descriptor.hasGetter) addProperty(realm, object, "get", descriptor.getter);
  if (descriptor.hasSetter) addProperty(realm, object, "set", descriptor.setter);
  if (descriptor.enumerable !== undefined) addProperty(realm, object, "enumerable", descriptor.enumerable);
  if (descriptor.configurable !== undefined) addProperty(realm, object, "configurable", descriptor.configurable);
  return object;
}
