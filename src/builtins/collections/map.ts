// https://tc39.es/ecma262/#sec-map-objects

import { createArray, type JSArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable, requireObjectCoercible } from "../../runtime/conversions.ts";
import { alias, builtinClass, method, speciesGetter } from "../../runtime/definitions.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { iterate } from "../../runtime/iteration.ts";
import { createDataPropertyOrThrow, getPrototypeFromConstructor, lengthOfArrayLike } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { argumentAt, type Value } from "../../runtime/values.ts";
import { addEntries, type FillingMethods, tryCopy, trySetListed } from "./filling.ts";
import { canonicalKey } from "./ordered-table.ts";
import { createMap, iterationMethod, iteratorPrototype, MAP, MAP_ITERATOR, sharedMembers } from "./tables.ts";

function set(realm: Realm, receiver: Value, key: Value, value: Value): Value {
  MAP.require(realm, receiver, "Map.prototype.set").data.set(realm, key, value);
  return receiver;
}

function groupBy(realm: Realm, _receiver: Value, items: Value, callback: Value): Value {
  requireObjectCoercible(realm, items, "Map.groupBy");
  requireCallable(realm, callback);
  const groups = realm.root(createMap(realm));
  let index = 0;
  iterate(realm, items, (value) => {
    realm.meter.charge(4);
    const key = call(realm, callback, undefined, value, index++);
    const group = groups.data.get(realm, key) as JSArray | undefined;
    if (group === undefined) groups.data.append(realm, key, createArray(realm, listOf(value)));
    else createDataPropertyOrThrow(realm, group, lengthOfArrayLike(realm, group), value);
  });
  return groups;
}

const ENTRIES = iterationMethod(MAP, "entries");
const ITERATOR_PROTOTYPE = iteratorPrototype("MapIterator.prototype", MAP_ITERATOR);
const SET = method("set", 2, set);
const ORIGINALS: FillingMethods = { adder: SET, opener: ENTRIES, iteratorPrototype: ITERATOR_PROTOTYPE };

export const MAP_INTRINSICS = [
  ...builtinClass({
    name: "Map",
    length: 0,
    construct(realm, values, newTarget) {
      const map = createMap(realm, getPrototypeFromConstructor(realm, newTarget, "Map.prototype"));
      const iterable = argumentAt(values, 0);
      const isFilled = MAP.is(iterable)
        ? tryCopy(realm, map, iterable, ORIGINALS)
        : trySetListed(realm, map, iterable, ORIGINALS);
      return isFilled ? map : addEntries(realm, map, iterable, set);
    },
    statics: [method("groupBy", 2, groupBy), speciesGetter()],
    members: [
      method("get", 1, (realm, receiver, key) =>
        MAP.require(realm, receiver, "Map.prototype.get").data.get(realm, key),
      ),
      SET,
      method("has", 1, (realm, receiver, key) =>
        MAP.require(realm, receiver, "Map.prototype.has").data.has(realm, key),
      ),
      method("delete", 1, (realm, receiver, key) =>
        MAP.require(realm, receiver, "Map.prototype.delete").data.delete(realm, key),
      ),
      method("getOrInsert", 2, (realm, receiver, key, value) => {
        const table = MAP.require(realm, receiver, "Map.prototype.getOrInsert").data;
        const position = table.find(realm, key);
        if (position >= 0) return table.values[position];
        table.append(realm, key, value);
        return value;
      }),
      method("getOrInsertComputed", 2, (realm, receiver, key, callback) => {
        const table = MAP.require(realm, receiver, "Map.prototype.getOrInsertComputed").data;
        requireCallable(realm, callback);
        const position = table.find(realm, key);
        if (position >= 0) return table.values[position];
        const value = call(realm, callback, undefined, canonicalKey(key));
        table.set(realm, key, value);
        return value;
      }),
      ENTRIES,
      iterationMethod(MAP, "keys"),
      iterationMethod(MAP, "values"),
      ...sharedMembers(MAP),
      alias(SYMBOLS.iterator, ENTRIES),
    ],
  }),
  ITERATOR_PROTOTYPE,
];
