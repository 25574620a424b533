// https://tc39.es/ecma262/#sec-module-namespace-exotic-objects

import { ScopeSlot } from "../../bytecode/function-code.ts";
import { Constancy } from "../../bytecode/opcodes.ts";
import { createScope, GLOBAL_SCOPE, ImportBinding } from "../../runtime/closures.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import { sameValue } from "../../runtime/equality.ts";
import { uninitializedError } from "../../runtime/globals.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import {
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGet,
  ordinaryGetOwnProperty,
  ordinaryHasProperty,
  ordinaryOwnPropertyKeys,
  ordinaryPreventExtensions,
} from "../../runtime/ordinary.ts";
import { Flags } from "../../runtime/property.ts";
import { nameToKey } from "../../runtime/property-keys.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, type JSObject, type PropertyKey, type Value } from "../../runtime/values.ts";
import type { ModuleRecord } from "./records.ts";
import { exportedNames, type Resolution, resolveExport } from "./resolution.ts";

const BYTES_PER_EXPORT = 100;

/** By export name, in the order of their keys. A resolution gives way to its binding at the first use. */
type Exports = Map<PropertyKey, Resolution | ImportBinding>;

/** The module must have its scope. */
export function bindingOf(realm: Realm, { module, local }: Resolution): ImportBinding {
  if (local === null) {
    const scope = createScope(realm, GLOBAL_SCOPE, { initialValues: [undefined], objectSlot: null });
    scope[ScopeSlot.FirstVariable] = namespaceOf(realm, module);
    return new ImportBinding(scope, ScopeSlot.FirstVariable, Constancy.Fixed);
  }
  const place = module.compiled.slots.get(local);
  if (module.scope === null || place === undefined) throw new Error(`${module.id} has no binding for ${local} yet`);
  return new ImportBinding(module.scope, place.slot, place.constancy);
}

function exportBinding(realm: Realm, exports: Exports, key: PropertyKey): ImportBinding | undefined {
  const entry = exports.get(key);
  if (entry === undefined || entry instanceof ImportBinding) return entry;
  const binding = bindingOf(realm, entry);
  exports.set(key, binding);
  return binding;
}

function readExport(realm: Realm, exports: Exports, key: PropertyKey): Value {
  const binding = exportBinding(realm, exports, key);
  const value = binding === undefined ? undefined : binding.scope[binding.slot];
  if (value === HOLE) throw uninitializedError(realm, String(key));
  return value;
}

export const NAMESPACE = new ObjectClass<Exports>("Module", {
  intercepts: () => true,
  getOwnProperty(realm, object, key) {
    if (typeof key === "symbol") return ordinaryGetOwnProperty(realm, object, key);
    if (!object.data.has(key)) return undefined;
    return Descriptor.of(readExport(realm, object.data, key), Flags.Writable | Flags.Enumerable);
  },
  defineOwnProperty(realm, object, key, descriptor) {
    if (typeof key === "symbol") return ordinaryDefineOwnProperty(realm, object, key, descriptor);
    if (!object.data.has(key)) return false;
    const value = readExport(realm, object.data, key);
    if (descriptor.configurable || descriptor.enumerable === false || descriptor.writable === false) return false;
    return !descriptor.isAccessor && (!descriptor.hasValue || sameValue(realm, descriptor.value, value));
  },
  hasProperty: (realm, object, key) =>
    typeof key === "symbol" ? ordinaryHasProperty(realm, object, key) : object.data.has(key),
  get: (realm, object, key, receiver) =>
    typeof key === "symbol" ? ordinaryGet(realm, object, key, receiver) : readExport(realm, object.data, key),
  set: () => false,
  deleteProperty: (realm, object, key) =>
    typeof key === "symbol" ? ordinaryDelete(realm, object, key) : !object.data.has(key),
  ownPropertyKeys(realm, object) {
    realm.meter.charge(object.data.size);
    return ordinaryOwnPropertyKeys(realm, object, [...object.data.keys()]);
  },
});

/** https://tc39.es/ecma262/#sec-getmodulenamespace */
export function namespaceOf(realm: Realm, module: ModuleRecord): JSObject {
  if (module.namespace !== null) return module.namespace;
  const exports: Exports = new Map();
  for (const name of [...exportedNames(realm, module)].sort()) {
    const resolution = resolveExport(realm, module, name);
    if (typeof resolution !== "string") exports.set(nameToKey(name), resolution);
    realm.meter.allocate(BYTES_PER_EXPORT);
  }
  const namespace = createSpecial(realm, NAMESPACE, null, exports);
  addProperty(realm, namespace, SYMBOLS.toStringTag, "Module", Flags.None);
  ordinaryPreventExtensions(realm, namespace);
  module.namespace = namespace;
  return namespace;
}
