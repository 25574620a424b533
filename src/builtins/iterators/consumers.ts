// The methods of Iterator.prototype that run the iterator at once.
import { createArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import { method, type PropertyDefinition, variadicMethod } from "../../runtime/definitions.ts";
import { sameValueZero } from "../../runtime/equality.ts";
import { closeAfterThrow, type IteratorRecord, iteratorClose, iteratorStepValue } from "../../runtime/iteration.ts";
import { createDataPropertyOrThrow } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, HOLE, type Value } from "../../runtime/values.ts";
import { callOrClose, openReceiver, requireCount } from "./arguments.ts";
import { STEP_FUEL } from "./helper-objects.ts";

function pull(realm: Realm, source: IteratorRecord): Value {
  realm.meter.charge(STEP_FUEL);
  return iteratorStepValue(realm, source);
}

/** The first value that `isWanted`, after which the iterator is closed, or `HOLE`. */
function search(realm: Realm, source: IteratorRecord, isWanted: (value: Value, index: number) => boolean): Value {
  for (let index = 0; ; index++) {
    const value = pull(realm, source);
    if (value === HOLE) return HOLE;
    if (!isWanted(value, index)) continue;
    realm.root(value);
    iteratorClose(realm, source.iterator);
    return value;
  }
}

/** A method that stops once its callback's answer is `stopsAt`, which `null` never is. */
function searcher(name: string, stopsAt: boolean | null, conclude: (found: Value) => Value): PropertyDefinition {
  return method(name, 1, (realm, receiver, callback) => {
    const [source] = openReceiver(realm, receiver, name, () => requireCallable(realm, callback));
    return conclude(
      search(realm, source, (value, index) => Boolean(callOrClose(realm, source, callback, value, index)) === stopsAt),
    );
  });
}

function reduce(realm: Realm, receiver: Value, values: Value[]): Value {
  const [source, reducer] = openReceiver(realm, receiver, "reduce", () =>
    requireCallable(realm, argumentAt(values, 0)),
  );
  const hasInitial = values.length > 1;
  const held = realm.root({ accumulator: hasInitial ? values[1] : pull(realm, source) });
  if (held.accumulator === HOLE) throw realm.typeError("Reduce of a done iterator with no initial value");
  for (let index = hasInitial ? 0 : 1; ; index++) {
    const value = pull(realm, source);
    if (value === HOLE) return held.accumulator;
    try {
      held.accumulator = call(realm, reducer, undefined, held.accumulator, value, index);
    } catch (thrown) {
      throw closeAfterThrow(realm, source.iterator, thrown);
    }
  }
}

export const CONSUMERS = [
  variadicMethod("reduce", 1, reduce),
  method("toArray", 0, (realm, receiver) => {
    const [source] = openReceiver(realm, receiver, "toArray", () => undefined);
    const array = realm.root(createArray(realm));
    for (let index = 0; ; index++) {
      const value = pull(realm, source);
      if (value === HOLE) return array;
      createDataPropertyOrThrow(realm, array, indexToKey(index), value);
    }
  }),
  searcher("forEach", null, () => undefined),
  searcher("some", true, (found) => found !== HOLE),
  searcher("every", false, (found) => found === HOLE),
  searcher("find", true, (found) => (found === HOLE ? undefined : found)),
  method("includes", 1, (realm, receiver, wanted, skipped) => {
    const [source, first] = openReceiver(realm, receiver, "includes", () => requireCount(realm, skipped));
    return search(realm, source, (value, index) => index >= first && sameValueZero(realm, value, wanted)) !== HOLE;
  }),
];
