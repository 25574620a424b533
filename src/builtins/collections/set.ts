// https://tc39.es/ecma262/#sec-set-objects
import { alias, builtinClass, method, speciesGetter } from "../../runtime/definitions.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { argumentAt, type Value } from "../../runtime/values.ts";
import { addValues, type FillingMethods, tryAddListed, tryCopy } from "./filling.ts";
import { SET_OPERATIONS } from "./set-operations.ts";
import { createSet, iterationMethod, iteratorPrototype, SET, SET_ITERATOR, sharedMembers } from "./tables.ts";

function add(realm: Realm, receiver: Value, key: Value): Value {
  SET.require(realm, receiver, "Set.prototype.add").data.add(realm, key);
  return receiver;
}

const VALUES = iterationMethod(SET, "values");
const ITERATOR_PROTOTYPE = iteratorPrototype("SetIterator.prototype", SET_ITERATOR);
const ADD = method("add", 1, add);
const ORIGINALS: FillingMethods = { adder: ADD, opener: VALUES, iteratorPrototype: ITERATOR_PROTOTYPE };

export const SET_INTRINSICS = [
  ...builtinClass({
    name: "Set",
    length: 0,
    construct(realm, values, newTarget) {
      const set = createSet(realm, getPrototypeFromConstructor(realm, newTarget, "Set.prototype"));
      const iterable = argumentAt(values, 0);
      const isFilled = SET.is(iterable)
        ? tryCopy(realm, set, iterable, ORIGINALS)
        : tryAddListed(realm, set, iterable, ORIGINALS);
      return isFilled ? set : addValues(realm, set, iterable, add);
    },
    statics: [speciesGetter()],
    members: [
      method("has", 1, (realm, receiver, key) =>
        SET.require(realm, receiver, "Set.prototype.has").data.has(realm, key),
      ),
      ADD,
      method("delete", 1, (realm, receiver, key) =>
        SET.require(realm, receiver, "Set.prototype.delete").data.delete(realm, key),
      ),
      iterationMethod(SET, "entries"),
      VALUES,
      alias("keys", VALUES),
      ...SET_OPERATIONS,
      ...sharedMembers(SET),
      alias(SYMBOLS.iterator, VALUES),
    ],
  }),
  ITERATOR_PROTOTYPE,
];
