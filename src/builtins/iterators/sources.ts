// Iterator.from and Iterator.concat.
import { call } from "../../runtime/calls.ts";
import { intrinsic, method, variadicMethod } from "../../runtime/definitions.ts";
import {
  createIteratorResult,
  getIteratorFromMethod,
  type IteratorRecord,
  iteratorClose,
  iteratorStepValue,
} from "../../runtime/iteration.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getMethod } from "../../runtime/objects.ts";
import { ordinaryHasInstance } from "../../runtime/operators.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isObject, isString, type JSFunction, type Value } from "../../runtime/values.ts";
import { createHelper, getIteratorFlattenable, type Helper, STEP_FUEL } from "./helper-objects.ts";

const WRAPPER = new ObjectClass<IteratorRecord>("Iterator");

export const WRAPPER_PROTOTYPE = intrinsic(
  "WrapForValidIterator.prototype",
  [
    method("next", 0, (realm, receiver) => {
      const { iterator, next } = WRAPPER.require(realm, receiver, "%WrapForValidIteratorPrototype%.next").data;
      return call(realm, next, iterator);
    }),
    method("return", 0, (realm, receiver) => {
      const { iterator } = WRAPPER.require(realm, receiver, "%WrapForValidIteratorPrototype%.return").data;
      const close = getMethod(realm, iterator, "return");
      return close === undefined ? createIteratorResult(realm, undefined, true) : call(realm, close, iterator);
    }),
  ],
  { parent: "Iterator.prototype" },
);

export const FROM = method("from", 1, (realm, _receiver, source) => {
  const record = realm.root(getIteratorFlattenable(realm, source, isString(source)));
  if (ordinaryHasInstance(realm, realm.intrinsic("Iterator"), record.iterator)) return record.iterator;
  return createSpecial(realm, WRAPPER, realm.intrinsic("WrapForValidIterator.prototype"), record);
});

class Concatenation implements Helper {
  readonly iterables: Value[];
  readonly openers: JSFunction[] = [];
  private opened = 0;
  private current: IteratorRecord | null = null;

  constructor(iterables: Value[]) {
    this.iterables = iterables;
  }

  step(realm: Realm): Value {
    for (;;) {
      const value = this.current === null ? HOLE : iteratorStepValue(realm, this.current);
      if (value !== HOLE || this.opened === this.iterables.length) return value;
      realm.meter.charge(STEP_FUEL);
      this.current = getIteratorFromMethod(realm, this.iterables[this.opened], this.openers[this.opened++]);
    }
  }

  close(realm: Realm): void {
    if (this.current !== null) iteratorClose(realm, this.current.iterator);
  }
}

export const CONCAT = variadicMethod("concat", 0, (realm, _receiver, iterables) => {
  const concatenation = realm.root(new Concatenation(iterables));
  for (const iterable of iterables) {
    realm.meter.charge(STEP_FUEL);
    const open = isObject(iterable) ? getMethod(realm, iterable, SYMBOLS.iterator) : undefined;
    if (open === undefined) throw realm.typeError(`${realm.describe(iterable)} is not an iterable object`);
    realm.meter.allocate(2 * WORD_BYTES);
    concatenation.openers.push(open);
  }
  return createHelper(realm, concatenation);
});
