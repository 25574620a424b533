// What goes with `Op.IteratorOpen`. A cursor is an index into a plain or typed array, or an `IteratorRecord`.
import { sliceDense } from "../../builtins/array/dense.ts";
import { createAsyncFromSyncIterator } from "../../builtins/control/async-iterators.ts";
import { recover } from "../../builtins/control/recovery.ts";
import { createArray, hasHoles, hasListedValues, isArrayObject, type JSArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import {
  callForIterator,
  getIteratorFromMethod,
  iteratorClose,
  iteratorStepValue,
  iteratorToClose,
  requireIteratorResult,
} from "../../runtime/iteration.ts";
import { createDataPropertyOrThrow, get, getMethod } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isNullish, type JSFunction, type JSObject, type JSString, type Value } from "../../runtime/values.ts";

import { type Cursor, valueAtIndex } from "../iterator-cursors.ts";

const FUEL_PER_STEP = 2;

export function closeCursor(realm: Realm, iterable: Value, cursor: Cursor): undefined {
  const iterator = typeof cursor === "number" ? iteratorToClose(realm, iterable as JSObject, cursor) : cursor.iterator;
  if (iterator !== null) iteratorClose(realm, iterator);
}

export function abortCursor(realm: Realm, iterable: Value, cursor: Cursor): undefined {
  const { reentries } = realm.stack;
  try {
    closeCursor(realm, iterable, cursor);
  } catch (ignored) {
    recover(realm, ignored, reentries);
  }
}

export function skipValue(realm: Realm, iterable: Value, cursor: Cursor): Value {
  if (typeof cursor === "number") return valueAtIndex(realm, iterable, cursor);
  const result = requireIteratorResult(realm, call(realm, cursor.next, cursor.iterator));
  return get(realm, result, "done") ? HOLE : undefined;
}

export function takeRest(realm: Realm, iterable: Value, cursor: Cursor): JSArray {
  if (typeof cursor === "number" && isArrayObject(iterable) && hasListedValues(realm, iterable)) {
    const { length } = iterable.elements;
    if (cursor <= length && !hasHoles(realm, iterable)) {
      realm.meter.charge(FUEL_PER_STEP * (length - cursor + 1));
      return sliceDense(realm, iterable, cursor, length);
    }
  }
  const rest = realm.root(createArray(realm));
  for (let count = 0; ; count++) {
    realm.meter.charge(FUEL_PER_STEP);
    const value =
      typeof cursor === "number" ? valueAtIndex(realm, iterable, cursor + count) : iteratorStepValue(realm, cursor);
    if (value === HOLE) break;
    createDataPropertyOrThrow(realm, rest, count, value);
  }
  return rest;
}

function syncMethod(realm: Realm, iterable: Value, text: JSString, kind: string): JSFunction {
  const method = isNullish(iterable) ? undefined : getMethod(realm, iterable, SYMBOLS.iterator);
  if (method === undefined) throw realm.typeError(`${textOf(realm, text)} is not ${kind}`);
  return method;
}

export function getIteratorObject(realm: Realm, iterable: Value, text: JSString): JSObject {
  return callForIterator(realm, iterable, syncMethod(realm, iterable, text, "iterable"));
}

export function getAsyncIteratorObject(realm: Realm, iterable: Value, text: JSString): JSObject {
  const method = isNullish(iterable) ? undefined : getMethod(realm, iterable, SYMBOLS.asyncIterator);
  if (method !== undefined) return callForIterator(realm, iterable, method, "asyncIterator");
  const record = getIteratorFromMethod(realm, iterable, syncMethod(realm, iterable, text, "async iterable"));
  return createAsyncFromSyncIterator(realm, record).iterator;
}
