// https://tc39.es/ecma262/#sec-arguments-exotic-objects
import { Descriptor } from "../../runtime/descriptor.ts";
import { indexedStoreOf } from "../../runtime/indexed-store.ts";
import { addProperty, readProperty } from "../../runtime/named-properties.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { ordinaryDefineOwnProperty, ordinaryDelete, ordinaryGetOwnProperty } from "../../runtime/ordinary.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { JSObject, PropertyKey, Scope, SpecialObject } from "../../runtime/values.ts";

const UNMAPPED = -1;

interface ParameterMap {
  readonly scope: Scope;
  /** By index: the parameter's slot in the scope. */
  readonly slots: number[];
}

function slotAt({ data }: SpecialObject<ParameterMap>, key: PropertyKey): number {
  return typeof key === "number" && key < data.slots.length ? data.slots[key] : UNMAPPED;
}

/** Reading and assigning are built on these three. */
const MAPPED_ARGUMENTS = new ObjectClass<ParameterMap>("Arguments", {
  intercepts: () => false,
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
  const mapped = createSpecial(realm, MAPPED_ARGUMENTS, realm.objectPrototype, { scope, slots: slots.slice(0, count) });
  for (const property of plain.shape.properties()) {
    addProperty(realm, mapped, property.key, readProperty(plain, property), property.flags, false);
  }
  return mapped;
}
