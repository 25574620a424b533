import { type GlobalType, type Import, KIND_NAMES, Kind, type ModuleInfo, type Sized } from "../binary/module.ts";
import { extendsType, isReference, Type } from "../binary/types.ts";
import { LinkError } from "../errors.ts";
import type { AnyFunction } from "../host-api.ts";
import { GlobalInstance } from "../store/global.ts";
import { MemoryInstance } from "../store/memory.ts";
import { FunctionInstance, TagInstance } from "../store/objects.ts";
import type { External, Store } from "../store/store.ts";
import { TableInstance } from "../store/table.ts";

export function isObject(value: unknown): value is Record<string, unknown> {
  return (typeof value === "object" && value !== null) || typeof value === "function";
}

/** https://webassembly.github.io/spec/js-api/#read-the-imports */
export function readImports(store: Store, module: ModuleInfo, importObject: unknown): External[] {
  if (importObject === undefined && module.imports.length === 0) return [];
  if (!isObject(importObject)) throw new TypeError("The imports must be an object");
  return module.imports.map((entry) => {
    const label = `Import ${JSON.stringify(entry.module)} ${JSON.stringify(entry.name)}`;
    // The guest chooses these names, so it must not reach what every object inherits, such as `constructor`.
    const namespace = readOwnOrDefined(importObject, entry.module);
    if (!isObject(namespace)) throw new TypeError(`${label}: the imports have no object of that module's name`);
    const external = externalFrom(store, module, entry, readOwnOrDefined(namespace, entry.name));
    if (external === null) throw new LinkError(`${label}: expected a ${KIND_NAMES[entry.kind]} of this namespace`);
    if (matches(store, module, entry, external)) return external;
    throw new LinkError(`${label}: the ${KIND_NAMES[entry.kind]} does not match the type that the module declares`);
  });
}

function readOwnOrDefined(object: Record<string, unknown>, name: string): unknown {
  const inheritedByAll = name in (typeof object === "function" ? Function.prototype : Object.prototype);
  return inheritedByAll && !Object.hasOwn(object, name) ? undefined : object[name];
}

function externalFrom(store: Store, module: ModuleInfo, { kind, index }: Import, value: unknown): External | null {
  const known = store.instances.get(value as object);
  if (known instanceof [FunctionInstance, TableInstance, MemoryInstance, GlobalInstance, TagInstance][kind])
    return known;
  if (kind === Kind.Global) return globalFrom(store, module.globals[index], value);
  if (kind !== Kind.Function || typeof value !== "function") return null;
  const callee = new FunctionInstance(store, module.functions[index], index);
  callee.host = value as AnyFunction;
  return callee;
}

/** A plain value stands for an immutable global. */
function globalFrom(store: Store, { type }: GlobalType, value: unknown): GlobalInstance | null {
  if (!isReference(type) && typeof value !== (type === Type.I64 ? "bigint" : "number")) return null;
  const global = new GlobalInstance(store, { type, mutable: false }, null);
  try {
    global.set(store.fromJavaScript(value, type));
  } catch (error) {
    if (error instanceof TypeError) return null;
    throw error;
  }
  return global;
}

function fits(type: Sized, size: number, wanted: Sized): boolean {
  if (type.address !== wanted.address || size < wanted.minimum) return false;
  return (type.maximum ?? Infinity) <= (wanted.maximum ?? Infinity);
}

function matches({ registry }: Store, module: ModuleInfo, { index }: Import, external: External): boolean {
  if (external instanceof FunctionInstance) return extendsType(external.type, module.functions[index]);
  if (external instanceof TagInstance) return external.type === module.tags[index];
  if (external instanceof TableInstance) {
    const wanted = module.tables[index];
    return external.type.element === wanted.element && fits(external.type, external.length, wanted);
  }
  if (external instanceof MemoryInstance) {
    const wanted = module.memories[index];
    return external.type.shared === wanted.shared && fits(external.type, external.pages, wanted);
  }
  const { type, mutable } = module.globals[index];
  if (external.type.mutable !== mutable) return false;
  return mutable ? external.type.type === type : registry.isSubtype(external.type.type, type);
}
