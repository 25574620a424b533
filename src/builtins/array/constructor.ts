// https://tc39.es/ecma262/#sec-array-constructor
import { arrayCreate, arrayShapeFor } from "../../runtime/array-exotic.ts";
import { createArray, type JSArray } from "../../runtime/array-storage.ts";
import { call, construct } from "../../runtime/calls.ts";
import { requireCallable, toObject } from "../../runtime/conversions.ts";
import { method, variadicMethod } from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import {
  appendRemaining,
  arrayStep,
  closeAfterThrow,
  getIteratorFromMethod,
  hasPlainIteration,
  iteratorStepValue,
  iteratorToClose,
  tryCopyListed,
} from "../../runtime/iteration.ts";
import {
  createDataPropertyOrThrow,
  getMethod,
  getPrototypeFromConstructor,
  lengthOfArrayLike,
  set,
} from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  HOLE,
  isConstructor,
  isNullish,
  type JSFunction,
  type JSObject,
  type NativeObject,
  type Value,
} from "../../runtime/values.ts";
import { elementAt, requireArrayLength } from "./elements.ts";
import { CALLBACK_COST } from "./shared-methods.ts";

export function constructArray(realm: Realm, values: Value[], newTarget: JSFunction, callee: NativeObject): JSObject {
  const prototype = newTarget === callee ? undefined : getPrototypeFromConstructor(realm, newTarget, "Array.prototype");
  if (values.length === 1 && typeof values[0] === "number") {
    const length = values[0] >>> 0;
    if (length !== values[0]) throw realm.rangeError("Invalid array length");
    return arrayCreate(realm, length, prototype);
  }
  realm.meter.charge(values.length);
  const elements = emptyList();
  for (let index = 0; index < values.length; index++) elements.push(values[index]);
  return createArray(realm, elements, prototype === undefined ? realm.arrayShape : arrayShapeFor(realm, prototype));
}

/** What `from` and `of` fill. It is rooted. `length` is left out where it is not yet known. */
export function createResult(realm: Realm, maker: Value, length?: number): JSObject {
  const isPlain = !isConstructor(maker) || maker === realm.intrinsic("Array");
  if (!isPlain) return realm.root(construct(realm, maker, length === undefined ? [] : [length]));
  requireArrayLength(realm, length ?? 0);
  return realm.root(createArray(realm));
}

export const from = method("from", 1, (realm, maker, items, mapper, thisArgument) => {
  if (mapper !== undefined) requireCallable(realm, mapper);
  if (isNullish(items)) throw realm.typeError(`${items} is not iterable`);
  const isPlainCopy = mapper === undefined && maker === realm.intrinsic("Array");
  const copy = isPlainCopy ? tryCopyListed(realm, items, CALLBACK_COST) : null;
  if (copy !== null) return copy;
  const add = (result: JSObject, index: number, value: Value): void => {
    const mapped = mapper === undefined ? value : call(realm, mapper, thisArgument, value, index);
    createDataPropertyOrThrow(realm, result, indexToKey(index), mapped);
  };
  const iteratorMethod = realm.root(getMethod(realm, items, SYMBOLS.iterator));
  if (iteratorMethod === undefined) {
    const source = realm.root(toObject(realm, items));
    const length = lengthOfArrayLike(realm, source);
    const result = createResult(realm, maker, length);
    for (let index = 0; index < length; index++) {
      realm.meter.charge(CALLBACK_COST);
      add(result, index, elementAt(realm, source, index));
    }
    set(realm, result, "length", length);
    return result;
  }
  const result = createResult(realm, maker);
  const array = iteratorMethod === realm.arrayIteration.values && hasPlainIteration(realm, items) ? items : null;
  const record = array === null ? realm.root(getIteratorFromMethod(realm, items, iteratorMethod)) : null;
  if (isPlainCopy && record !== null) {
    appendRemaining(realm, result as JSArray, record, CALLBACK_COST);
    return result;
  }
  for (let index = 0; ; index++) {
    realm.meter.charge(CALLBACK_COST);
    const value = record === null ? arrayStep(realm, items as JSArray, index) : iteratorStepValue(realm, record);
    if (value === HOLE) {
      set(realm, result, "length", index);
      return result;
    }
    try {
      add(result, index, value);
    } catch (thrown) {
      throw closeAfterThrow(realm, record?.iterator ?? iteratorToClose(realm, items as JSArray, index + 1), thrown);
    }
  }
});

export const of = variadicMethod("of", 0, (realm, maker, values) => {
  const result = createResult(realm, maker, values.length);
  for (let index = 0; index < values.length; index++) {
    realm.meter.charge(1);
    createDataPropertyOrThrow(realm, result, index, values[index]);
  }
  set(realm, result, "length", values.length);
  return result;
});
