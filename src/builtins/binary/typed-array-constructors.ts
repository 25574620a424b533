// https://tc39.es/ecma262/#sec-typedarray-constructors, and the statics that they inherit.

import { appendToList, createArray, type JSArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable, toIndex, toObject } from "../../runtime/conversions.ts";
import { method, variadicMethod } from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import {
  arrayStep,
  getIteratorFromMethod,
  hasPlainIteration,
  iteratorStepValue,
  STEP_FUEL,
  tryCopyListed,
} from "../../runtime/iteration.ts";
import { getMethod, getPrototypeFromConstructor, lengthOfArrayLike } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  argumentAt,
  HOLE,
  isConstructor,
  isObject,
  type JSFunction,
  type JSObject,
  type Value,
} from "../../runtime/values.ts";
import { elementAt } from "../array/elements.ts";
import { CALLBACK_COST } from "../array/shared-methods.ts";
import { isAnyArrayBuffer } from "./buffers.ts";
import type { ElementType } from "./element-types.ts";
import { copyNumberList, isNumberListFor } from "./number-lists.ts";
import {
  constructOverBuffer,
  constructTypedArray,
  copyTypedArray,
  createTypedArray,
  requireSameContent,
} from "./typed-array-create.ts";
import { elementTypeOf, isTypedArray, type JSTypedArray, setTypedElement, validLength } from "./typed-array-exotic.ts";

/** An array of all that an iterable gives, or else the value as an array-like. It is rooted. */
function collect(realm: Realm, source: Value): JSObject {
  const iteratorMethod = getMethod(realm, source, SYMBOLS.iterator);
  if (iteratorMethod === undefined) return realm.root(toObject(realm, source));
  const isPlain = iteratorMethod === realm.arrayIteration.values && hasPlainIteration(realm, source);
  const copy = isPlain ? tryCopyListed(realm, source) : null;
  if (copy !== null) return realm.root(copy);
  const record = isPlain ? null : realm.root(getIteratorFromMethod(realm, source, iteratorMethod));
  const list = emptyList();
  const array = realm.root(createArray(realm, list));
  for (let index = 0; ; index++) {
    realm.meter.charge(STEP_FUEL);
    const value = record === null ? arrayStep(realm, source as JSArray, index) : iteratorStepValue(realm, record);
    if (value === HOLE) return array;
    appendToList(realm, list, value);
  }
}

export function copyArrayLike(realm: Realm, source: JSObject, length: number, target: JSTypedArray, to: number): void {
  // A guest's constructor may have resized the source since its length was read.
  if (isNumberListFor(realm, source, target.shape.elementsKind) && source.elements.length === length) {
    copyNumberList(realm, source, target, to);
    return;
  }
  for (let index = 0; index < length; index++) {
    realm.meter.charge(1);
    setTypedElement(realm, target, to + index, elementAt(realm, source, index));
  }
}

export function constructOfType(realm: Realm, type: ElementType, values: Value[], newTarget: JSFunction): JSTypedArray {
  const source = argumentAt(values, 0);
  const givenLength = isObject(source) ? 0 : toIndex(realm, source, "typed array length");
  const prototype = realm.root(getPrototypeFromConstructor(realm, newTarget, type.prototypeName));
  if (!isObject(source)) return createTypedArray(realm, type, givenLength, prototype);
  if (isAnyArrayBuffer(source))
    return constructOverBuffer(realm, type, prototype, source, argumentAt(values, 1), argumentAt(values, 2));
  if (isTypedArray(source)) {
    const copy = realm.root(createTypedArray(realm, type, validLength(realm, source, "Construct"), prototype));
    requireSameContent(realm, type, elementTypeOf(source));
    copyTypedArray(realm, source, copy, 0);
    return copy;
  }
  if (hasPlainIteration(realm, source) && isNumberListFor(realm, source, type.kind)) {
    const { length } = source.elements;
    realm.meter.charge(STEP_FUEL * (length + 1));
    const copy = realm.root(createTypedArray(realm, type, length, prototype));
    copyNumberList(realm, source, copy, 0);
    return copy;
  }
  const items = collect(realm, source);
  const length = lengthOfArrayLike(realm, items);
  const array = realm.root(createTypedArray(realm, type, length, prototype));
  copyArrayLike(realm, items, length, array, 0);
  return array;
}

function requireConstructor(realm: Realm, maker: Value): void {
  if (!isConstructor(maker)) throw realm.typeError(`${realm.describe(maker)} is not a constructor`);
}

export const from = method("from", 1, (realm, maker, source, mapper, thisArgument) => {
  requireConstructor(realm, maker);
  if (mapper !== undefined) requireCallable(realm, mapper);
  const items = collect(realm, source);
  const length = lengthOfArrayLike(realm, items);
  const array = constructTypedArray(realm, maker, [length], "%TypedArray%.from");
  if (mapper === undefined) {
    copyArrayLike(realm, items, length, array, 0);
    return array;
  }
  for (let index = 0; index < length; index++) {
    realm.meter.charge(CALLBACK_COST);
    setTypedElement(realm, array, index, call(realm, mapper, thisArgument, elementAt(realm, items, index), index));
  }
  return array;
});

export const of = variadicMethod("of", 0, (realm, maker, values) => {
  requireConstructor(realm, maker);
  const array = constructTypedArray(realm, maker, [values.length], "%TypedArray%.of");
  copyArrayLike(realm, createArray(realm, values), values.length, array, 0);
  return array;
});
