// The methods of Set that combine or compare it with anything that has `size`, `has` and `keys`.
import { call } from "../../runtime/calls.ts";
import { toNumber } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { getIteratorDirect, type IteratorRecord, iteratorClose, iteratorStepValue } from "../../runtime/iteration.ts";
import { get } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, isCallable, isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { Cursor, OrderedTable } from "./ordered-table.ts";
import { createSet, SET } from "./tables.ts";

const KEY_FUEL = 8;

interface SetRecord {
  readonly object: JSObject;
  readonly size: number;
  readonly has: JSFunction;
  readonly keys: JSFunction;
}

function getSetRecord(realm: Realm, object: Value): SetRecord {
  if (!isObject(object)) throw realm.typeError(`${realm.describe(object)} is not a set-like object`);
  const size = Math.trunc(toNumber(realm, get(realm, object, "size")));
  if (Number.isNaN(size)) throw realm.typeError(`The 'size' of ${realm.describe(object)} is not a number`);
  if (size < 0) throw realm.rangeError(`The 'size' of ${realm.describe(object)} is negative`);
  const [has, keys] = ["has", "keys"].map((name) => {
    const found = realm.root(get(realm, object, name));
    if (isCallable(found)) return found;
    throw realm.typeError(`The '${name}' of ${realm.describe(object)} is not a function`);
  });
  return { object, size, has, keys };
}

function openKeys(realm: Realm, other: SetRecord): IteratorRecord {
  const iterator = call(realm, other.keys, other.object);
  if (!isObject(iterator)) throw realm.typeError("Result of the 'keys' method is not an object");
  return realm.root(getIteratorDirect(realm, iterator));
}

function nextKey(realm: Realm, keys: IteratorRecord): Value {
  realm.meter.charge(KEY_FUEL);
  return iteratorStepValue(realm, keys);
}

function forEachKey(realm: Realm, keys: IteratorRecord, visit: (key: Value) => void): void {
  for (let key = nextKey(realm, keys); key !== HOLE; key = nextKey(realm, keys)) visit(key);
}

function isIn(realm: Realm, other: SetRecord, key: Value): boolean {
  const mark = realm.markRoots();
  realm.root(key);
  realm.meter.charge(KEY_FUEL);
  const answer = call(realm, other.has, other.object, key);
  realm.releaseRoots(mark);
  return Boolean(answer);
}

/** Whether the other set answers `expected` for every key of the table. */
function isEachOwnKey(realm: Realm, table: OrderedTable, other: SetRecord, expected: boolean): boolean {
  const cursor = new Cursor(table);
  for (let position = cursor.advance(realm); position >= 0; position = cursor.advance(realm)) {
    if (isIn(realm, other, table.keys[position]) !== expected) return false;
  }
  return true;
}

/** Whether the table answers `expected` for every key of the other set. */
function isEachOtherKey(realm: Realm, table: OrderedTable, other: SetRecord, expected: boolean): boolean {
  const keys = openKeys(realm, other);
  for (let key = nextKey(realm, keys); key !== HOLE; key = nextKey(realm, keys)) {
    if (table.has(realm, key) === expected) continue;
    iteratorClose(realm, keys.iterator);
    return false;
  }
  return true;
}

type Operation = (realm: Realm, table: OrderedTable, other: SetRecord) => OrderedTable | boolean;

function operation(name: string, perform: Operation): PropertyDefinition {
  return method(name, 1, (realm, receiver, other) => {
    const table = SET.require(realm, receiver, `Set.prototype.${name}`).data;
    const result = perform(realm, table, getSetRecord(realm, other));
    return typeof result === "boolean" ? result : createSet(realm, realm.intrinsic("Set.prototype"), result);
  });
}

export const SET_OPERATIONS = [
  operation("union", (realm, table, other) => {
    const keys = openKeys(realm, other);
    const result = table.copy(realm);
    forEachKey(realm, keys, (key) => result.add(realm, key));
    return result;
  }),
  operation("intersection", (realm, table, other) => {
    const result = realm.root(new OrderedTable(realm, false));
    if (table.size <= other.size) {
      table.forEach(realm, (key) => {
        if (isIn(realm, other, key)) result.add(realm, key);
      });
    } else {
      forEachKey(realm, openKeys(realm, other), (key) => {
        if (table.has(realm, key)) result.add(realm, key);
      });
    }
    return result;
  }),
  operation("difference", (realm, table, other) => {
    const result = table.copy(realm);
    if (table.size <= other.size) {
      result.forEach(realm, (key) => {
        if (isIn(realm, other, key)) result.delete(realm, key);
      });
    } else {
      forEachKey(realm, openKeys(realm, other), (key) => result.delete(realm, key));
    }
    return result;
  }),
  operation("symmetricDifference", (realm, table, other) => {
    const keys = openKeys(realm, other);
    const result = table.copy(realm);
    forEachKey(realm, keys, (key) => {
      if (table.has(realm, key)) result.delete(realm, key);
      else result.add(realm, key);
    });
    return result;
  }),
  operation("isSubsetOf", (realm, table, other) => table.size <= other.size && isEachOwnKey(realm, table, other, true)),
  operation(
    "isSupersetOf",
    (realm, table, other) => table.size >= other.size && isEachOtherKey(realm, table, other, true),
  ),
  operation("isDisjointFrom", (realm, table, other) =>
    (table.size <= other.size ? isEachOwnKey : isEachOtherKey)(realm, table, other, false),
  ),
];
