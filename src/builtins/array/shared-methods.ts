// The methods whose steps are the same for arrays and typed arrays, once the receiver and its length are known.
import { call } from "../../runtime/calls.ts";
import { requireCallable, toIntegerOrInfinity } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition, variadicMethod } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, HOLE, type JSObject, type Value } from "../../runtime/values.ts";
import { elementAt, elementOrHole, Held } from "./elements.ts";
import { join, joinLocalized } from "./join.ts";
import { findElement, findLastElement } from "./search.ts";

/** How the methods of one prototype differ from those of the other. */
export interface Sequence {
  /** Checks and converts the receiver of the method `name`. */
  open(realm: Realm, receiver: Value, name: string): JSObject;
  lengthOf(realm: Realm, object: JSObject): number;
  /** Whether callbacks skip what is missing. A typed array that shrinks gives `undefined` instead. */
  readonly skipsHoles: boolean;
}

/** The fuel for one step that calls the guest, besides what the callback spends. */
export const CALLBACK_COST = 4;

function read(realm: Realm, object: JSObject, index: number, skipsHoles: boolean): Value {
  return skipsHoles ? elementOrHole(realm, object, index) : elementAt(realm, object, index);
}

/** A method that calls back for each element until the result's truth is `stopsAt`, which `null` never is. */
function visitor(sequence: Sequence, name: string, stopsAt: boolean | null): PropertyDefinition {
  const { skipsHoles } = sequence;
  return method(name, 1, (realm, receiver, callback, thisArgument) => {
    const object = sequence.open(realm, receiver, name);
    const length = sequence.lengthOf(realm, object);
    requireCallable(realm, callback);
    for (let index = 0; index < length; index++) {
      realm.meter.charge(CALLBACK_COST);
      const element = read(realm, object, index, skipsHoles);
      if (element === HOLE) continue;
      const result = call(realm, callback, thisArgument, element, index, object);
      if (stopsAt !== null && Boolean(result) === stopsAt) return stopsAt;
    }
    return stopsAt === null ? undefined : !stopsAt;
  });
}

/** https://tc39.es/ecma262/#sec-findviapredicate */
function finder(sequence: Sequence, name: string, isBackward: boolean, givesIndex: boolean): PropertyDefinition {
  return method(name, 1, (realm, receiver, predicate, thisArgument) => {
    const object = sequence.open(realm, receiver, name);
    const length = sequence.lengthOf(realm, object);
    requireCallable(realm, predicate);
    const element = realm.root(new Held());
    for (let step = 0; step < length; step++) {
      realm.meter.charge(CALLBACK_COST);
      const index = isBackward ? length - 1 - step : step;
      element.value = elementAt(realm, object, index);
      if (call(realm, predicate, thisArgument, element.value, index, object)) return givesIndex ? index : element.value;
    }
    return givesIndex ? -1 : undefined;
  });
}

function reducer(sequence: Sequence, name: string, isBackward: boolean): PropertyDefinition {
  const { skipsHoles } = sequence;
  return variadicMethod(name, 1, (realm, receiver, values) => {
    const object = sequence.open(realm, receiver, name);
    const length = sequence.lengthOf(realm, object);
    const callback = requireCallable(realm, argumentAt(values, 0));
    const total = realm.root(new Held());
    total.value = values.length > 1 ? values[1] : HOLE;
    for (let step = 0; step < length; step++) {
      realm.meter.charge(CALLBACK_COST);
      const index = isBackward ? length - 1 - step : step;
      const element = read(realm, object, index, skipsHoles);
      if (element === HOLE) continue;
      total.value =
        total.value === HOLE ? element : call(realm, callback, undefined, total.value, element, index, object);
    }
    if (total.value === HOLE) throw realm.typeError("Reduce of empty array with no initial value");
    return total.value;
  });
}

/** `indexOf`, or `includes`, which takes a hole for `undefined` and finds NaN. */
function searcher(sequence: Sequence, name: string, isIncludes: boolean): PropertyDefinition {
  return method(name, 1, (realm, receiver, wanted, from) => {
    const object = sequence.open(realm, receiver, name);
    const length = sequence.lengthOf(realm, object);
    const offset = length === 0 || from === undefined ? 0 : toIntegerOrInfinity(realm, from);
    const start = offset < 0 ? Math.max(length + offset, 0) : offset;
    const index = start < length ? findElement(realm, object, wanted, start, length, isIncludes) : -1;
    return isIncludes ? index >= 0 : index;
  });
}

export function sharedMethods(sequence: Sequence): PropertyDefinition[] {
  return [
    method("at", 1, (realm, receiver, position) => {
      const object = sequence.open(realm, receiver, "at");
      const length = sequence.lengthOf(realm, object);
      const offset = toIntegerOrInfinity(realm, position);
      const index = offset < 0 ? length + offset : offset;
      return index < 0 || index >= length ? undefined : elementAt(realm, object, index);
    }),
    visitor(sequence, "forEach", null),
    visitor(sequence, "every", false),
    visitor(sequence, "some", true),
    finder(sequence, "find", false, false),
    finder(sequence, "findIndex", false, true),
    finder(sequence, "findLast", true, false),
    finder(sequence, "findLastIndex", true, true),
    reducer(sequence, "reduce", false),
    reducer(sequence, "reduceRight", true),
    searcher(sequence, "includes", true),
    searcher(sequence, "indexOf", false),
    variadicMethod("lastIndexOf", 1, (realm, receiver, values) => {
      const object = sequence.open(realm, receiver, "lastIndexOf");
      const length = sequence.lengthOf(realm, object);
      if (length === 0) return -1;
      const offset = values.length > 1 ? toIntegerOrInfinity(realm, values[1]) : -1;
      const start = offset < 0 ? length + offset : Math.min(offset, length - 1);
      return findLastElement(realm, object, argumentAt(values, 0), start);
    }),
    method("join", 1, (realm, receiver, separator) => {
      const object = sequence.open(realm, receiver, "join");
      return join(realm, object, sequence.lengthOf(realm, object), separator);
    }),
    method("toLocaleString", 0, (realm, receiver, locales, options) => {
      const object = sequence.open(realm, receiver, "toLocaleString");
      return joinLocalized(realm, object, sequence.lengthOf(realm, object), locales, options);
    }),
  ];
}
