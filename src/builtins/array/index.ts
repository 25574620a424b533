// https://tc39.es/ecma262/#sec-array-objects
import { ARRAY, arrayShapeFor } from "../../runtime/array-exotic.ts";
import { createArray, makeSparse } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { builtinClass, computed, method, speciesGetter } from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { get, lengthOfArrayLike } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { createObject } from "../../runtime/prototypes.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isCallable, type JSObject } from "../../runtime/values.ts";
import { isArray } from "../proxy/is-array.ts";
import { constructArray, from, of } from "./constructor.ts";
import { COPIERS } from "./copiers.ts";
import { thisObject } from "./elements.ts";
import { fromAsync } from "./from-async.ts";
import { ARRAY_ITERATOR_PROTOTYPE, iterationMethods } from "./iterator.ts";
import { MUTATORS } from "./mutators.ts";
import { type Sequence, sharedMethods } from "./shared-methods.ts";

const ARRAY_LIKE: Sequence = { open: thisObject, lengthOf: lengthOfArrayLike, skipsHoles: true };

// biome-ignore format: a list of names
const UNSCOPABLE_NAMES = [
  "at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex", "flat", "flatMap",
  "includes", "keys", "toReversed", "toSorted", "toSpliced", "values",
];

/** Typed arrays have the same function. */
export const arrayToString = method("toString", 0, (realm, receiver) => {
  const object = thisObject(realm, receiver, "toString");
  const join = get(realm, object, "join");
  return call(realm, isCallable(join) ? join : realm.original("Object.prototype", "toString"), object);
});

export const ARRAY_INTRINSICS = [
  ...builtinClass({
    name: "Array",
    length: 1,
    construct: constructArray,
    callList: (realm, _receiver, values, callee) => constructArray(realm, values, callee, callee),
    createPrototype(realm, parent) {
      const prototype = createArray(realm, emptyList(), arrayShapeFor(realm, parent as JSObject));
      makeSparse(realm, prototype);
      return prototype;
    },
    statics: [
      method("isArray", 1, (realm, _receiver, value) => isArray(realm, value)),
      from,
      fromAsync,
      of,
      speciesGetter(),
    ],
    members: [
      ...sharedMethods(ARRAY_LIKE),
      ...MUTATORS,
      ...COPIERS,
      ...iterationMethods(ARRAY_LIKE, ARRAY),
      arrayToString,
      computed(SYMBOLS.unscopables, Flags.Configurable, (realm) => {
        const names = createObject(realm, null, UNSCOPABLE_NAMES.length);
        for (const name of UNSCOPABLE_NAMES) addProperty(realm, names, name, true);
        return names;
      }),
    ],
  }),
  ARRAY_ITERATOR_PROTOTYPE,
];
