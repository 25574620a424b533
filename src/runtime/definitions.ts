// The vocabulary in which built-ins are written. Definitions are static; each realm makes its own objects on first touch.
import type { IntrinsicTable } from "./intrinsic-table.ts";
import { createIteratorResult } from "./iteration.ts";
import { type ConstructCall, defineNative, type FixedCall, type ListCall, type NativeDefinition } from "./natives.ts";
import { AccessorPair, Flags, type Stored } from "./property.ts";
import { keyToFunctionName } from "./property-keys.ts";
import { type IteratorOpener, openIterator, type QuietSteps } from "./quiet-iterators.ts";
import type { Realm } from "./realm.ts";
import { SYMBOLS } from "./symbols.ts";
import { HOLE, type JSObject, type NamedKey, type Value } from "./values.ts";

export interface PropertyDefinition {
  readonly key: NamedKey;
  readonly flags: Flags;
  /** The method or the getter, if it has one. */
  readonly native: NativeDefinition | null;
  /** Must run no guest code, and charge no fuel. */
  create(realm: Realm): Stored;
}

export interface IntrinsicDefinition {
  /** As in "Map", "Map.prototype" or "ArrayIterator.prototype". */
  readonly name: string;
  readonly isGlobal: boolean;
  /** The name of its prototype. */
  readonly parent: string | null;
  /** Makes it a function. */
  readonly native: NativeDefinition | null;
  /** Makes it some other object that is not plain. */
  readonly create: ((realm: Realm, prototype: JSObject | null) => JSObject) | null;
  readonly properties: readonly PropertyDefinition[];
}

export function nativeProperty(
  key: NamedKey,
  native: NativeDefinition,
  flags: Flags = Flags.Method,
): PropertyDefinition {
  return { key, flags, native, create: (realm) => realm.nativeFunction(native) };
}

/** A method that takes at most four arguments, and need not know how many it got. */
export function method(key: NamedKey, length: number, call: FixedCall, flags?: Flags): PropertyDefinition {
  return nativeProperty(key, defineNative(keyToFunctionName(key), length, { call }), flags);
}

export function variadicMethod(key: NamedKey, length: number, callList: ListCall): PropertyDefinition {
  return nativeProperty(key, defineNative(keyToFunctionName(key), length, { callList }));
}

/** The same function object under another key. */
export function alias(key: NamedKey, original: PropertyDefinition): PropertyDefinition {
  return { ...original, key };
}

/** An iterator's `next`, from a step that gives the value or `HOLE`. Loops call the step directly. */
export function iteratorNext(
  step: (realm: Realm, receiver: Value) => Value,
  quietSteps: QuietSteps | null = null,
): PropertyDefinition {
  const call: FixedCall = (realm, receiver) => {
    const value = step(realm, receiver);
    return value === HOLE ? createIteratorResult(realm, undefined, true) : createIteratorResult(realm, value, false);
  };
  return nativeProperty("next", defineNative("next", 0, { call, step, quietSteps }));
}

/** A method that makes an iterator. `accept` checks or converts its receiver. */
export function iteratorMethod<Receiver>(
  key: NamedKey,
  opener: IteratorOpener<Receiver>,
  accept: (realm: Realm, receiver: Value) => Receiver,
): PropertyDefinition {
  const call: FixedCall = (realm, receiver) => openIterator(realm, opener, accept(realm, receiver));
  return nativeProperty(key, defineNative(keyToFunctionName(key), 0, { call, opener }));
}

export function accessor(key: NamedKey, get: FixedCall, set: FixedCall | null = null): PropertyDefinition {
  const getter = defineNative(`get ${keyToFunctionName(key)}`, 0, { call: get });
  const setter = set === null ? null : defineNative(`set ${keyToFunctionName(key)}`, 1, { call: set });
  const create = (realm: Realm): Stored =>
    new AccessorPair(realm.nativeFunction(getter), setter === null ? undefined : realm.nativeFunction(setter));
  return { key, flags: Flags.Accessor | Flags.Configurable, native: getter, create };
}

export function computed(key: NamedKey, flags: Flags, create: (realm: Realm) => Stored): PropertyDefinition {
  return { key, flags, native: null, create };
}

/** `value` is a primitive. */
export function constant(key: NamedKey, value: Value, flags: Flags = Flags.None): PropertyDefinition {
  return computed(key, flags, () => value);
}

/** A property whose value is the intrinsic of that name. */
export function reference(key: NamedKey, name: string, flags: Flags = Flags.Method): PropertyDefinition {
  return computed(key, flags, (realm) => realm.intrinsic(name));
}

export function toStringTag(tag: string): PropertyDefinition {
  return constant(SYMBOLS.toStringTag, tag, Flags.Configurable);
}

export function speciesGetter(): PropertyDefinition {
  return accessor(SYMBOLS.species, (_realm, receiver) => receiver);
}

/** A plain object that inherits from `Object.prototype`, unless `parts` says otherwise. */
export function intrinsic(
  name: string,
  properties: readonly PropertyDefinition[],
  parts: Partial<IntrinsicDefinition> = {},
): IntrinsicDefinition {
  return { name, isGlobal: false, parent: "Object.prototype", native: null, create: null, properties, ...parts };
}

/** A global function, such as `parseInt`. */
export function globalFunction(name: string, length: number, call: FixedCall): IntrinsicDefinition {
  return intrinsic(name, [], {
    isGlobal: true,
    parent: "Function.prototype",
    native: defineNative(name, length, { call }),
  });
}

export interface ClassDefinition {
  readonly name: string;
  readonly length: number;
  readonly construct: ConstructCall;
  readonly statics: readonly PropertyDefinition[];
  /** Of the prototype. `constructor` is added. */
  readonly members: readonly PropertyDefinition[];
  /** Without `new`. By default that is a TypeError. */
  readonly callList?: ListCall;
  /** The class that it extends. */
  readonly parent?: string;
  /** True by default. */
  readonly isGlobal?: boolean;
  /** Where the prototype is not a plain object. */
  readonly createPrototype?: IntrinsicDefinition["create"];
}

/** A constructor and its prototype. */
export function builtinClass(definition: ClassDefinition): IntrinsicDefinition[] {
  const requireNew: ListCall = (realm) => {
    throw realm.typeError(`Constructor ${name} requires 'new'`);
  };
  const defaults = { callList: requireNew, parent: null, isGlobal: true, createPrototype: null };
  const { name, length, construct, statics, members, callList, parent, isGlobal, createPrototype } = {
    ...defaults,
    ...definition,
  };
  const prototypeName = `${name}.prototype`;
  return [
    intrinsic(name, [reference("prototype", prototypeName, Flags.None), ...statics], {
      isGlobal,
      parent: parent ?? "Function.prototype",
      native: defineNative(name.slice(name.lastIndexOf(".") + 1), length, { callList, construct }),
    }),
    intrinsic(prototypeName, [reference("constructor", name), ...members], {
      parent: `${parent ?? "Object"}.prototype`,
      create: createPrototype,
    }),
  ];
}

export function findDefinition(table: IntrinsicTable, owner: string, key: NamedKey): PropertyDefinition | undefined {
  return table.get(owner)?.properties.find((property) => property.key === key);
}
