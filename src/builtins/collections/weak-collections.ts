// https://tc39.es/ecma262/#sec-weakmap-objects, and WeakSet.
import type { Meter } from "../../limits/meter.ts";
import { call } from "../../runtime/calls.ts";
import type { Census } from "../../runtime/census.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import { builtinClass, method, toStringTag } from "../../runtime/definitions.ts";
import { LIST_BYTES } from "../../runtime/layouts.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, HOLE, isObject, type Value } from "../../runtime/values.ts";
import { addEntries, addValues } from "./filling.ts";
import { HOST_TABLE_BYTES, SplitMap } from "./split-map.ts";

export function canBeHeldWeakly(realm: Realm, value: Value): boolean {
  if (typeof value !== "symbol") return isObject(value);
  const { description } = value;
  if (description === undefined) return true;
  realm.meter.tick(description.length >> 4);
  return realm.agent.symbolRegistry.get(description) !== value;
}

/** `role` ends the message: "as a weak map key". */
export function requireWeakKey(realm: Realm, value: Value, role: string): void {
  if (!canBeHeldWeakly(realm, value)) throw realm.typeError(`Invalid value used ${role}: ${realm.describe(value)}`);
}

/** The host holds its keys strongly, and a census deletes those that nothing else reaches. */
class WeakTable extends SplitMap<Value, Value> {
  /** The key just deleted, which the host still has with `undefined`, or `HOLE`: see `OrderedTable.lingering`. */
  private lingering: Value = HOLE;

  override has(meter: Meter, key: Value): boolean {
    return key !== this.lingering && super.has(meter, key);
  }

  override set(meter: Meter, key: Value, value: Value): void {
    super.set(meter, key, value);
    if (key === this.lingering) this.lingering = HOLE;
  }

  override delete(meter: Meter, key: Value): boolean {
    if (!this.has(meter, key)) return false;
    this.dropLingering();
    super.set(meter, key, undefined);
    this.lingering = key;
    return true;
  }

  trace(census: Census): void {
    this.dropLingering();
    census.add(2 * LIST_BYTES + this.parts.length * HOST_TABLE_BYTES);
    for (const part of this.parts) census.weakEntries(part);
    census.lastly(() => this.dropEmptyParts());
  }

  private dropLingering(): void {
    if (this.lingering !== HOLE) for (const part of this.parts) part.delete(this.lingering);
    this.lingering = HOLE;
  }
}

export const WEAK_MAP = new ObjectClass<WeakTable>("WeakMap");
export const WEAK_SET = new ObjectClass<WeakTable>("WeakSet");

function tableForKey(realm: Realm, receiver: Value, key: Value, name: string): WeakTable {
  const table = WEAK_MAP.require(realm, receiver, name).data;
  requireWeakKey(realm, key, "as a weak map key");
  return table;
}

function set(realm: Realm, receiver: Value, key: Value, value: Value): Value {
  tableForKey(realm, receiver, key, "WeakMap.prototype.set").set(realm.meter, key, value);
  return receiver;
}

function add(realm: Realm, receiver: Value, key: Value): Value {
  const table = WEAK_SET.require(realm, receiver, "WeakSet.prototype.add").data;
  requireWeakKey(realm, key, "in a weak set");
  table.set(realm.meter, key, true);
  return receiver;
}

export const WEAK_COLLECTION_INTRINSICS = [
  ...builtinClass({
    name: "WeakMap",
    length: 0,
    construct(realm, values, newTarget) {
      const prototype = getPrototypeFromConstructor(realm, newTarget, "WeakMap.prototype");
      return addEntries(realm, createSpecial(realm, WEAK_MAP, prototype, new WeakTable()), argumentAt(values, 0), set);
    },
    statics: [],
    members: [
      method("delete", 1, (realm, receiver, key) =>
        WEAK_MAP.require(realm, receiver, "WeakMap.prototype.delete").data.delete(realm.meter, key),
      ),
      method("get", 1, (realm, receiver, key) =>
        WEAK_MAP.require(realm, receiver, "WeakMap.prototype.get").data.get(realm.meter, key),
      ),
      method("set", 2, set),
      method("has", 1, (realm, receiver, key) =>
        WEAK_MAP.require(realm, receiver, "WeakMap.prototype.has").data.has(realm.meter, key),
      ),
      method("getOrInsert", 2, (realm, receiver, key, value) => {
        const table = tableForKey(realm, receiver, key, "WeakMap.prototype.getOrInsert");
        if (table.has(realm.meter, key)) return table.get(realm.meter, key);
        table.set(realm.meter, key, value);
        return value;
      }),
      method("getOrInsertComputed", 2, (realm, receiver, key, callback) => {
        const table = tableForKey(realm, receiver, key, "WeakMap.prototype.getOrInsertComputed");
        requireCallable(realm, callback);
        if (table.has(realm.meter, key)) return table.get(realm.meter, key);
        const value = call(realm, callback, undefined, key);
        table.set(realm.meter, key, value);
        return value;
      }),
      toStringTag("WeakMap"),
    ],
  }),
  ...builtinClass({
    name: "WeakSet",
    length: 0,
    construct(realm, values, newTarget) {
      const prototype = getPrototypeFromConstructor(realm, newTarget, "WeakSet.prototype");
      return addValues(realm, createSpecial(realm, WEAK_SET, prototype, new WeakTable()), argumentAt(values, 0), add);
    },
    statics: [],
    members: [
      method("delete", 1, (realm, receiver, key) =>
        WEAK_SET.require(realm, receiver, "WeakSet.prototype.delete").data.delete(realm.meter, key),
      ),
      method("has", 1, (realm, receiver, key) =>
        WEAK_SET.require(realm, receiver, "WeakSet.prototype.has").data.has(realm.meter, key),
      ),
      method("add", 1, add),
      toStringTag("WeakSet"),
    ],
  }),
];
