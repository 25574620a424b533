// https://tc39.es/ecma262/#sec-arguments-exotic-objects

import { argumentsShape } from "../../runtime/arguments.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import { type IndexedStore, indexedStoreOf } from "../../runtime/indexed-store.ts";
import { allocateSpecial, LIST_BYTES, NO_VALUES, WORD_BYTES } from "../../runtime/layouts.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import {
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGet,
  ordinaryGetOwnProperty,
  ordinaryHasProperty,
} from "../../runtime/ordinary.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import {
  HOLE,
  type JSObject,
  type PropertyKey,
  type Scope,
  type SpecialObject,
  type Value,
} from "../../runtime/values.ts";

const UNMAPPED = -1;

class ParameterMap {
  readonly scope: Scope;
  /** By index: the parameter's slot in the scope. */
  readonly slots: number[];

  constructor(scope: Scope, slots: number[]) {
    this.scope = scope;
    this.slots = slots;
  }
}

function slotAt({ data }: SpecialObject<ParameterMap>, key: PropertyKey): number {
  return typeof key === "number" && key < data.slots.length ? data.slots[key] : UNMAPPED;
}

function listedIn(object: JSObject, key: PropertyKey): Value {
  const { dense } = indexedStoreOf(object) as IndexedStore;
  return typeof key === "number" && key < dense.length ? dense[key] : HOLE;
}

/** A mapped index is always an own property. Assigning is built on the last three. */
const MAPPED_ARGUMENTS = new ObjectClass<ParameterMap>("Arguments", {
  intercepts: () => false,
  hasProperty: (realm, object, key) =>
    slotAt(object, key) !== UNMAPPED || listedIn(object, key) !== HOLE || ordinaryHasProperty(realm, object, key),
  get(realm, object, key, receiver) {
    const slot = slotAt(object, key);
    if (slot !== UNMAPPED) return object.data.scope[slot];
    const listed = listedIn(object, key);
    return listed === HOLE ? ordinaryGet(realm, object, key, receiver) : listed;
  },
  getOwnProperty(realm, object, key) {
    const descriptor = ordinaryGetOwnProperty(realm, object, key);
    const slot = slotAt(object, key);
    if (descriptor !== undefined && slot !== UNMAPPED) descriptor.value = object.data.scope[slot];
    return descriptor;
  },
  defineOwnProperty(realm, object, key, descriptor) {
    const { scope, slots } = object.data;
    const slot = slotAt(object, key);
    if (slot === UNMAPPED) return ordinaryDefineOwnProperty(realm, object, key, descriptor);
    // The property keeps the parameter's present value if this ends the mapping.
    ordinaryDefineOwnProperty(realm, object, key, Descriptor.ofValue(scope[slot]));
    if (!ordinaryDefineOwnProperty(realm, object, key, descriptor)) return false;
    if (descriptor.hasValue) scope[slot] = descriptor.value;
    if (descriptor.isAccessor || descriptor.writable === false) slots[key as number] = UNMAPPED;
    return true;
  },
  deleteProperty(realm, object, key) {
    if (!ordinaryDelete(realm, object, key)) return false;
    if (slotAt(object, key) !== UNMAPPED) object.data.slots[key as number] = UNMAPPED;
    return true;
  },
});

/** Gives an object with the properties of a fresh arguments object, whose elements are tied to the parameters. */
export function mapArguments(realm: Realm, plain: JSObject, scope: Scope, slots: readonly number[]): JSObject {
  const count = indexedStoreOf(plain)?.dense.length ?? 0;
  if (count === 0) return plain;
  realm.meter.allocate(3 * LIST_BYTES + slots.length * WORD_BYTES);
  const mapped = allocateSpecial(
    realm.state(createMappedShape),
    NO_VALUES,
    new ParameterMap(scope, slots.slice(0, count)),
  );
  mapped.spill = plain.spill.slice();
  return mapped;
}

/** For an object from `lateArguments`. A parameter that got no argument is not mapped, and keeps its `initial` value. */
export function mappedParameter(object: JSObject, index: number, initial: Value): Value {
  return MAPPED_ARGUMENTS.is(object) && index < object.data.scope.length ? object.data.scope[index] : initial;
}

function createMappedShape(realm: Realm): Shape {
  return argumentsShape(realm, MAPPED_ARGUMENTS, Flags.Method);
}
