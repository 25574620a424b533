// https://tc39.es/ecma262/#sec-object-constructor
import { appendToList, createArray, type JSArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable, requireObjectCoercible, toObject } from "../../runtime/conversions.ts";
import {
  type IntrinsicDefinition,
  intrinsic,
  method,
  type PropertyDefinition,
  reference,
} from "../../runtime/definitions.ts";
import type { Descriptor } from "../../runtime/descriptor.ts";
import { sameValue } from "../../runtime/equality.ts";
import { emptyList, listOf } from "../../runtime/host-lists.ts";
import { createdShape } from "../../runtime/instance-shapes.ts";
import { iterate } from "../../runtime/iteration.ts";
import { defineNative } from "../../runtime/natives.ts";
import {
  createDataProperty,
  definePropertyOrThrow,
  get,
  getOwnProperty,
  getPrototypeFromConstructor,
  getPrototypeOf,
  hasOwnProperty,
  isExtensible,
  ownPropertyKeys,
  preventExtensions,
} from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { keyToValue, toPropertyKey } from "../../runtime/property-keys.ts";
import { createObject, createPlain } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, isNullish, isObject, type JSObject, type PropertyKey, type Value } from "../../runtime/values.ts";
import { assign } from "./assign.ts";
import { fromPropertyDescriptor, toPropertyDescriptor } from "./descriptors.ts";
import { enumerableKeyArray, forEachEnumerable, keysToArray, namedKeys, recordValues } from "./enumeration.ts";
import { IntegrityLevel, setIntegrityLevel, testIntegrityLevel } from "./integrity.ts";
import { OBJECT_PROTOTYPE, requirePrototype, setPrototypeOrThrow } from "./prototype.ts";

export function requireObject(realm: Realm, value: Value, methodName: string): JSObject {
  if (isObject(value)) return value;
  throw realm.typeError(`${methodName} called on non-object`);
}

type Definition = readonly [key: PropertyKey, descriptor: Descriptor];

function appendDefinition(realm: Realm, definitions: Definition[], key: PropertyKey, value: Value): void {
  const mark = realm.markRoots();
  realm.root(value);
  realm.meter.charge(16);
  realm.meter.allocate(160);
  definitions.push([key, toPropertyDescriptor(realm, value)]);
  realm.releaseRoots(mark);
}

/** https://tc39.es/ecma262/#sec-objectdefineproperties */
function defineProperties(realm: Realm, object: JSObject, properties: Value): JSObject {
  const definitions = realm.root<Definition[]>([]);
  forEachEnumerable(realm, toObject(realm, properties), true, definitions, appendDefinition);
  for (const [key, descriptor] of definitions) {
    realm.meter.charge(8);
    definePropertyOrThrow(realm, object, key, descriptor);
  }
  return object;
}

function appendValue(realm: Realm, list: Value[], _key: PropertyKey, value: Value): void {
  appendToList(realm, list, value);
}

function appendEntry(realm: Realm, list: Value[], key: PropertyKey, value: Value): void {
  list.push(createArray(realm, listOf(keyToValue(realm, key), value)));
}

function collect(realm: Realm, value: Value, append: typeof appendValue): JSArray {
  const list = realm.root(emptyList());
  forEachEnumerable(realm, toObject(realm, value), false, list, append);
  return createArray(realm, list);
}

function ownKeysOfType(realm: Realm, value: Value, wantsSymbols: boolean): JSArray {
  const object = toObject(realm, value);
  const lists = namedKeys(realm, object);
  if (lists !== null) {
    const { all, nameCount } = lists;
    if (wantsSymbols && nameCount === all.length) return createArray(realm);
    return keysToArray(realm, wantsSymbols ? all.slice(nameCount) : all.slice(0, nameCount));
  }
  const keys = ownPropertyKeys(realm, object);
  return keysToArray(
    realm,
    keys.filter((key) => {
      realm.meter.tick(2);
      return (typeof key === "symbol") === wantsSymbols;
    }),
  );
}

function restrictor(name: string, restrict: (realm: Realm, object: JSObject) => boolean): PropertyDefinition {
  return method(name, 1, (realm, _receiver, value) => {
    if (!isObject(value) || restrict(realm, value)) return value;
    throw realm.typeError(`Object.${name} cannot prevent extensions of ${realm.describe(value)}`);
  });
}

function integrityTest(name: string, level: IntegrityLevel): PropertyDefinition {
  return method(name, 1, (realm, _receiver, value) => !isObject(value) || testIntegrityLevel(realm, value, level));
}

const fromEntries = method("fromEntries", 1, (realm, _receiver, iterable) => {
  const object = realm.root(createObject(realm));
  iterate(realm, iterable, (entry) => {
    if (!isObject(entry)) throw realm.typeError(`Iterator value ${realm.describe(entry)} is not an entry object`);
    realm.meter.charge(8);
    const key = realm.root(get(realm, entry, 0));
    const value = realm.root(get(realm, entry, 1));
    createDataProperty(realm, object, toPropertyKey(realm, key), value);
  });
  return object;
});

const groupBy = method("groupBy", 2, (realm, _receiver, items, callback) => {
  requireObjectCoercible(realm, items, "Object.groupBy");
  requireCallable(realm, callback);
  const groups = realm.root(createObject(realm, null));
  let index = 0;
  iterate(realm, items, (item) => {
    const key = toPropertyKey(realm, call(realm, callback, undefined, item, index++));
    const group = get(realm, groups, key) as JSArray | undefined;
    if (group !== undefined) createDataProperty(realm, group, group.elements.length, item);
    else createDataProperty(realm, groups, key, createArray(realm, emptyList().concat([item])));
  });
  return groups;
});

const getOwnPropertyDescriptors = method("getOwnPropertyDescriptors", 1, (realm, _receiver, value) => {
  const object = toObject(realm, value);
  const keys = realm.root(ownPropertyKeys(realm, object));
  const descriptors = realm.root(createObject(realm, realm.objectPrototype, keys.length));
  for (const key of keys) {
    realm.meter.charge(16);
    const descriptor = fromPropertyDescriptor(realm, getOwnProperty(realm, object, key));
    if (descriptor !== undefined) createDataProperty(realm, descriptors, key, descriptor);
  }
  return descriptors;
});

const STATICS: readonly PropertyDefinition[] = [
  reference("prototype", "Object.prototype", Flags.None),
  assign,
  method("create", 2, (realm, _receiver, value, properties) => {
    const object = createPlain(realm, createdShape(realm, requirePrototype(realm, value)));
    return properties === undefined ? object : defineProperties(realm, realm.root(object), properties);
  }),
  method("defineProperties", 2, (realm, _receiver, object, properties) =>
    defineProperties(realm, requireObject(realm, object, "Object.defineProperties"), properties),
  ),
  method("defineProperty", 3, (realm, _receiver, value, key, attributes) => {
    const object = requireObject(realm, value, "Object.defineProperty");
    definePropertyOrThrow(realm, object, toPropertyKey(realm, key), toPropertyDescriptor(realm, attributes));
    return object;
  }),
  method("entries", 1, (realm, _receiver, value) => collect(realm, value, appendEntry)),
  restrictor("freeze", (realm, object) => setIntegrityLevel(realm, object, IntegrityLevel.Frozen)),
  fromEntries,
  method("getOwnPropertyDescriptor", 2, (realm, _receiver, value, key) =>
    fromPropertyDescriptor(realm, getOwnProperty(realm, toObject(realm, value), toPropertyKey(realm, key))),
  ),
  getOwnPropertyDescriptors,
  method("getOwnPropertyNames", 1, (realm, _receiver, value) => ownKeysOfType(realm, value, false)),
  method("getOwnPropertySymbols", 1, (realm, _receiver, value) => ownKeysOfType(realm, value, true)),
  method("getPrototypeOf", 1, (realm, _receiver, value) => getPrototypeOf(realm, toObject(realm, value))),
  groupBy,
  method("hasOwn", 2, (realm, _receiver, value, key) =>
    hasOwnProperty(realm, toObject(realm, value), toPropertyKey(realm, key)),
  ),
  method("is", 2, (realm, _receiver, left, right) => sameValue(realm, left, right)),
  method("isExtensible", 1, (realm, _receiver, value) => isObject(value) && isExtensible(realm, value)),
  integrityTest("isFrozen", IntegrityLevel.Frozen),
  integrityTest("isSealed", IntegrityLevel.Sealed),
  method("keys", 1, (realm, _receiver, value) => enumerableKeyArray(realm, toObject(realm, value))),
  restrictor("preventExtensions", preventExtensions),
  restrictor("seal", (realm, object) => setIntegrityLevel(realm, object, IntegrityLevel.Sealed)),
  method("setPrototypeOf", 2, (realm, _receiver, object, value) => {
    requireObjectCoercible(realm, object, "Object.setPrototypeOf");
    const prototype = requirePrototype(realm, value);
    if (isObject(object)) setPrototypeOrThrow(realm, object, prototype);
    return object;
  }),
  method("values", 1, (realm, _receiver, value) => {
    const values = isObject(value) ? recordValues(realm, value) : null;
    return values === null ? collect(realm, value, appendValue) : createArray(realm, values);
  }),
];

function objectFrom(realm: Realm, value: Value): JSObject {
  return isNullish(value) ? createObject(realm) : toObject(realm, value);
}

export const OBJECT_INTRINSICS: readonly IntrinsicDefinition[] = [
  intrinsic("Object", STATICS, {
    isGlobal: true,
    parent: "Function.prototype",
    native: defineNative("Object", 1, {
      call: (realm, _receiver, value) => objectFrom(realm, value),
      construct: (realm, values, newTarget, callee) =>
        newTarget === callee
          ? objectFrom(realm, argumentAt(values, 0))
          : createObject(realm, getPrototypeFromConstructor(realm, newTarget, "Object.prototype")),
    }),
  }),
  OBJECT_PROTOTYPE,
];
