// The internal methods, dispatched on the object's class, and the standard's operations on objects.
import { peek } from "./access.ts";
import {
  arrayLength,
  denseElement,
  hasListedValues,
  isArrayObject,
  isWritableDense,
  type JSArray,
  listedValues,
  resizeDense,
  storeDense,
} from "./array-storage.ts";
import { call } from "./calls.ts";
import { toLength, toObject } from "./conversions.ts";
import { describeKey } from "./describe.ts";
import { Descriptor } from "./descriptor.ts";
import type { GuestThrow } from "./errors.ts";
import { emptyList, filledList } from "./host-lists.ts";
import { type IndexedStore, indexedStoreOf } from "./indexed-store.ts";
import { WORD_BYTES } from "./layouts.ts";
import { addProperty, findOwn } from "./named-properties.ts";
import {
  isIntercepted,
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGet,
  ordinaryGetOwnProperty,
  ordinaryHasProperty,
  ordinaryOwnPropertyKeys,
  ordinaryPreventExtensions,
  ordinarySet,
  ordinarySetPrototypeOf,
} from "./ordinary.ts";
import { Flags } from "./property.ts";
import { tryGetByIndex, trySetByIndex } from "./quick-elements.ts";
import type { Realm } from "./realm.ts";
import { characterAt, stringLength } from "./strings.ts";
import { SYMBOLS } from "./symbols.ts";
import { isTyped, loadTypedElement } from "./typed-elements.ts";
import {
  HOLE,
  isCallable,
  isConstructor,
  isNullish,
  isObject,
  isString,
  type JSFunction,
  type JSObject,
  Kind,
  type NamedKey,
  type PropertyKey,
  type SpecialObject,
  type Value,
} from "./values.ts";

export function getPrototypeOf(realm: Realm, object: JSObject): JSObject | null {
  const { shape } = object;
  return shape.exotic?.getPrototypeOf ? shape.exotic.getPrototypeOf(realm, object) : shape.prototype;
}

export function setPrototypeOf(realm: Realm, object: JSObject, prototype: JSObject | null): boolean {
  return (object.shape.exotic?.setPrototypeOf ?? ordinarySetPrototypeOf)(realm, object, prototype);
}

export function isExtensible(realm: Realm, object: JSObject): boolean {
  const { shape } = object;
  return shape.exotic?.isExtensible ? shape.exotic.isExtensible(realm, object) : shape.isExtensible;
}

export function preventExtensions(realm: Realm, object: JSObject): boolean {
  return (object.shape.exotic?.preventExtensions ?? ordinaryPreventExtensions)(realm, object);
}

export function getOwnProperty(realm: Realm, object: JSObject, key: PropertyKey): Descriptor | undefined {
  return (object.shape.exotic?.getOwnProperty ?? ordinaryGetOwnProperty)(realm, object, key);
}

export function defineOwnProperty(realm: Realm, object: JSObject, key: PropertyKey, descriptor: Descriptor): boolean {
  return (object.shape.exotic?.defineOwnProperty ?? ordinaryDefineOwnProperty)(realm, object, key, descriptor);
}

export function hasProperty(realm: Realm, object: JSObject, key: PropertyKey): boolean {
  const { shape } = object;
  if (shape.exotic === null) return ordinaryHasProperty(realm, object, key);
  if (typeof key === "number" && shape.kind === Kind.Array && denseElement(object as JSArray, key) !== HOLE)
    return true;
  return (shape.exotic.hasProperty ?? ordinaryHasProperty)(realm, object, key);
}

export function get(realm: Realm, object: JSObject, key: PropertyKey, receiver: Value = object): Value {
  return getWithReceiver(realm, object, key, receiver);
}

/** As `get`, through the cached accesses. Only for a key that the engine names: each key leaves an access behind. */
export function getFixed(realm: Realm, object: JSObject, key: NamedKey): Value {
  const { dictionary, loads, kind } = object.shape;
  // Tables come and go, and each has a shape to itself.
  const known = dictionary !== null && loads === null && kind === Kind.Plain ? HOLE : peek(realm, object, key);
  return known === HOLE ? getWithReceiver(realm, object, key, object) : known;
}

/** [[Get]], for a receiver that may be `undefined`. */
export function getWithReceiver(realm: Realm, object: JSObject, key: PropertyKey, receiver: Value): Value {
  const { shape } = object;
  if (shape.exotic === null) return ordinaryGet(realm, object, key, receiver);
  if (shape.kind === Kind.Array) {
    if (key === "length") return arrayLength(object as JSArray);
    const element = typeof key === "number" ? tryGetByIndex(object, key) : HOLE;
    if (element !== HOLE) return element;
  }
  return (shape.exotic.get ?? ordinaryGet)(realm, object, key, receiver);
}

/** [[Set]]: false where the standard's is. */
export function trySet(realm: Realm, object: JSObject, key: PropertyKey, value: Value, receiver: Value): boolean {
  const { shape } = object;
  if (
    typeof key === "number" &&
    shape.indexed !== null &&
    receiver === object &&
    trySetByIndex(realm, object, key, value)
  )
    return true;
  if (shape.exotic === null) return ordinarySet(realm, object, key, value, receiver);
  if (typeof key === "number" && receiver === object && isWritableDense(shape)) {
    const array = object as JSArray;
    const isUnobserved = realm.agent.noIndexedPrototypes.isValid || denseElement(array, key) !== HOLE;
    if (isUnobserved && storeDense(realm, array, key, value)) return true;
  }
  if (key === "length" && receiver === object && isWritableDense(shape) && typeof value === "number") {
    if (value >>> 0 === value) {
      resizeDense(realm, object as JSArray, value >>> 0);
      return true;
    }
  }
  return (shape.exotic.set ?? ordinarySet)(realm, object, key, value, receiver);
}

/** Set(O, P, V, true). */
export function set(realm: Realm, object: JSObject, key: PropertyKey, value: Value): void {
  if (!trySet(realm, object, key, value, object)) throw assignmentError(realm, object, key);
}

/** Says why an assignment failed, without running guest code. */
export function assignmentError(realm: Realm, base: Value, key: PropertyKey): GuestThrow {
  const name = describeKey(key);
  if (!isObject(base)) return realm.typeError(`Cannot create property '${name}' on ${realm.describe(base)}`);
  for (let holder: JSObject | null = base; holder !== null; holder = holder.shape.prototype) {
    if (holder.shape.exotic?.set) return realm.typeError(`Cannot set property '${name}' of ${realm.describe(base)}`);
    const descriptor = getOwnProperty(realm, holder, key);
    if (descriptor === undefined) continue;
    if (descriptor.isAccessor)
      return realm.typeError(`Cannot set property ${name} of ${realm.describe(base)} which has only a getter`);
    if (descriptor.writable) break;
    return realm.typeError(`Cannot assign to read only property '${name}' of object '${realm.describe(base)}'`);
  }
  return realm.typeError(`Cannot add property ${name}, object is not extensible`);
}

export function deleteProperty(realm: Realm, object: JSObject, key: PropertyKey): boolean {
  return (object.shape.exotic?.deleteProperty ?? ordinaryDelete)(realm, object, key);
}

export function ownPropertyKeys(realm: Realm, object: JSObject): PropertyKey[] {
  return (object.shape.exotic?.ownPropertyKeys ?? ordinaryOwnPropertyKeys)(realm, object);
}

export function hasOwnProperty(realm: Realm, object: JSObject, key: PropertyKey): boolean {
  if (typeof key !== "number" && !isIntercepted(object.shape, key)) return findOwn(object, key) !== undefined;
  if (typeof key === "number" && listedElement(object, key) !== HOLE) return true;
  return getOwnProperty(realm, object, key) !== undefined;
}

/** An own element that a list holds, as those of most arrays and arguments objects are. Else `HOLE`. */
export function listedElement(object: JSObject, index: number): Value {
  const { shape } = object;
  if (shape.kind === Kind.Array) return denseElement(object as JSArray, index);
  if (shape.indexed === null || shape.exotic !== null) return HOLE;
  const { dense } = indexedStoreOf(object) as IndexedStore;
  return index < dense.length ? dense[index] : HOLE;
}

export function createDataProperty(realm: Realm, object: JSObject, key: PropertyKey, value: Value): boolean {
  const { shape } = object;
  if (typeof key === "number") {
    if (isWritableDense(shape) && storeDense(realm, object as JSArray, key, value)) return true;
  } else if (shape.isExtensible && !isIntercepted(shape, key) && findOwn(object, key) === undefined) {
    addProperty(realm, object, key, value);
    return true;
  }
  return defineOwnProperty(realm, object, key, Descriptor.of(value, Flags.Default));
}

export function createDataPropertyOrThrow(realm: Realm, object: JSObject, key: PropertyKey, value: Value): void {
  if (!createDataProperty(realm, object, key, value)) throw definitionError(realm, object, key);
}

export function definePropertyOrThrow(realm: Realm, object: JSObject, key: PropertyKey, descriptor: Descriptor): void {
  if (!defineOwnProperty(realm, object, key, descriptor)) throw definitionError(realm, object, key);
}

function definitionError(realm: Realm, object: JSObject, key: PropertyKey): GuestThrow {
  const isNew = object.shape.exotic === null && !hasOwnProperty(realm, object, key);
  const name = describeKey(key);
  return realm.typeError(
    isNew ? `Cannot define property ${name}, object is not extensible` : `Cannot redefine property: ${name}`,
  );
}

export function deletePropertyOrThrow(realm: Realm, object: JSObject, key: PropertyKey): void {
  if (deleteProperty(realm, object, key)) return;
  throw realm.typeError(`Cannot delete property '${describeKey(key)}' of ${realm.describe(object)}`);
}

/** GetV: reads a property of any value. */
export function getV(realm: Realm, base: Value, key: PropertyKey): Value {
  if (isObject(base)) return getWithReceiver(realm, base, key, base);
  if (isNullish(base)) throw realm.typeError(`Cannot read properties of ${base} (reading '${describeKey(key)}')`);
  if (isString(base)) {
    if (key === "length") return stringLength(base);
    if (typeof key === "number" && key < stringLength(base)) return characterAt(realm, base, key);
  }
  return getWithReceiver(realm, realm.prototypeOfPrimitive(base), key, base);
}

/** PutValue, for a property of any value. */
export function putV(realm: Realm, base: Value, key: PropertyKey, value: Value, isStrict: boolean): void {
  if (isNullish(base)) throw realm.typeError(`Cannot set properties of ${base} (setting '${describeKey(key)}')`);
  if (!trySet(realm, toObject(realm, base), key, value, base) && isStrict) throw assignmentError(realm, base, key);
}

/** `key` is one that the engine names. */
export function getMethod(realm: Realm, base: Value, key: NamedKey): JSFunction | undefined {
  const method = isObject(base) ? getFixed(realm, base, key) : getV(realm, base, key);
  if (isNullish(method)) return undefined;
  if (isCallable(method)) return method;
  throw realm.typeError(`${realm.describe(method)}, the value of '${describeKey(key)}', is not a function`);
}

export function invoke(realm: Realm, base: Value, key: PropertyKey, ...values: Value[]): Value {
  return call(realm, getV(realm, base, key), base, ...values);
}

export function lengthOfArrayLike(realm: Realm, object: JSObject): number {
  return isArrayObject(object) ? arrayLength(object) : toLength(realm, getFixed(realm, object, "length"));
}

/** The most arguments that one call can take. */
export const MAX_ARGUMENTS = 500_000;

/** CreateListFromArrayLike. The list stays rooted. */
export function createListFromArrayLike(realm: Realm, arrayLike: Value): Value[] {
  if (!isObject(arrayLike)) throw realm.typeError("CreateListFromArrayLike called on non-object");
  const length = lengthOfArrayLike(realm, arrayLike);
  if (length > MAX_ARGUMENTS) throw realm.rangeError(`Too many arguments: a call takes at most ${MAX_ARGUMENTS}`);
  realm.meter.charge(length);
  realm.meter.reserve(length * WORD_BYTES);
  if (isArrayObject(arrayLike) && hasListedValues(realm, arrayLike)) return realm.root(listedValues(realm, arrayLike));
  if (isTyped(arrayLike.shape.elementsKind)) return realm.root(typedValues(arrayLike as SpecialObject, length));
  const list = realm.root(emptyList());
  for (let index = 0; index < length; index++) {
    const listed = listedElement(arrayLike, index);
    list.push(listed === HOLE ? getWithReceiver(realm, arrayLike, index, arrayLike) : listed);
  }
  return list;
}

/** `length` may be a guest's own property, and so past the end. */
function typedValues(array: SpecialObject, length: number): Value[] {
  const values = filledList(length, undefined);
  for (let index = 0; index < length; index++) {
    const element = loadTypedElement(array, array.shape.elementsKind, index);
    if (element !== HOLE) values[index] = element;
  }
  return values;
}

/** `fallback` names an intrinsic. */
export function speciesConstructor(realm: Realm, object: JSObject, fallback: string): JSFunction {
  const maker = get(realm, object, "constructor");
  if (maker === undefined) return realm.intrinsic(fallback) as JSFunction;
  if (!isObject(maker)) throw realm.typeError("The .constructor property is not an object");
  const species = get(realm, maker, SYMBOLS.species);
  if (isNullish(species)) return realm.intrinsic(fallback) as JSFunction;
  if (isConstructor(species)) return species;
  throw realm.typeError("object.constructor[Symbol.species] is not a constructor");
}

/** `fallback` names an intrinsic, which is taken from the constructor's own realm. */
export function getPrototypeFromConstructor(realm: Realm, maker: JSFunction, fallback: string): JSObject {
  const prototype = getFixed(realm, maker, "prototype");
  return isObject(prototype) ? prototype : functionRealm(realm, maker).intrinsic(fallback);
}

/** GetFunctionRealm. */
export function functionRealm(realm: Realm, callee: JSFunction): Realm {
  let inner = callee;
  for (;;) {
    realm.meter.tick(1);
    const { data } = inner;
    const target = data.definition?.target;
    if (!target) return data.realm;
    inner = target(realm, inner);
  }
}
