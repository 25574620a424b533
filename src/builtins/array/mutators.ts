// The methods of `Array.prototype` that change their receiver.
import { tryDense } from "../../runtime/array-density.ts";
import { arrayLength, createArray, isArrayObject, MAX_DENSE_LENGTH, pushDense } from "../../runtime/array-storage.ts";
import { toRelativeIndex } from "../../runtime/conversions.ts";
import { method, variadicMethod } from "../../runtime/definitions.ts";
import { deletePropertyOrThrow, lengthOfArrayLike, set } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type JSObject, type Value } from "../../runtime/values.ts";
import { copyElements } from "./copiers.ts";
import {
  createDoubleArray,
  fillDense,
  holdsDoubles,
  MAX_SPLICED_ITEMS,
  popDense,
  reserveList,
  shiftDense,
  spliceDense,
  unshiftDense,
} from "./dense.ts";
import {
  chargeMoveStep,
  chargeMoves,
  elementAt,
  elementOrHole,
  Held,
  isWritableList,
  MAX_BULK_LENGTH,
  moveElements,
  requireSafeLength,
  setOrDelete,
  thisObject,
} from "./elements.ts";
import { requireComparator, sortIndexedProperties } from "./sort.ts";
import { arraySpeciesCreate, hasDefaultSpecies } from "./species.ts";
import { spliceRange } from "./splice-range.ts";

function setElements(realm: Realm, object: JSObject, start: number, items: Value[]): void {
  for (let index = 0; index < items.length; index++) {
    realm.meter.charge(1);
    set(realm, object, indexToKey(start + index), items[index]);
  }
}

/** Whether the list can take these items in one step. */
function canInsert(length: number, items: Value[]): boolean {
  return items.length <= MAX_SPLICED_ITEMS && length + items.length <= MAX_DENSE_LENGTH;
}

const push = variadicMethod("push", 1, (realm, receiver, items) => {
  if (isWritableList(realm, receiver) && receiver.elements.length + items.length <= MAX_DENSE_LENGTH) {
    realm.meter.charge(items.length);
    pushDense(realm, receiver, items);
    return receiver.elements.length;
  }
  const object = thisObject(realm, receiver, "push");
  const length = lengthOfArrayLike(realm, object);
  requireSafeLength(realm, length + items.length);
  setElements(realm, object, length, items);
  set(realm, object, "length", length + items.length);
  return length + items.length;
});

const pop = method("pop", 0, (realm, receiver) => {
  if (isWritableList(realm, receiver)) return receiver.elements.length === 0 ? undefined : popDense(receiver);
  const object = thisObject(realm, receiver, "pop");
  const length = lengthOfArrayLike(realm, object);
  const last = length === 0 ? undefined : realm.root(elementAt(realm, object, length - 1));
  if (length > 0) deletePropertyOrThrow(realm, object, indexToKey(length - 1));
  set(realm, object, "length", Math.max(length - 1, 0));
  return last;
});

const shift = method("shift", 0, (realm, receiver) => {
  if (isWritableList(realm, receiver)) {
    if (receiver.elements.length === 0) return undefined;
    chargeMoves(realm, receiver.elements.length - 1);
    return shiftDense(receiver);
  }
  const object = thisObject(realm, receiver, "shift");
  const length = lengthOfArrayLike(realm, object);
  const first = length === 0 ? undefined : realm.root(elementAt(realm, object, 0));
  moveElements(realm, object, 1, 0, length - 1);
  if (length > 0) deletePropertyOrThrow(realm, object, indexToKey(length - 1));
  set(realm, object, "length", Math.max(length - 1, 0));
  return first;
});

const unshift = variadicMethod("unshift", 1, (realm, receiver, items) => {
  if (isWritableList(realm, receiver) && items.length > 0 && canInsert(receiver.elements.length, items)) {
    chargeMoves(realm, receiver.elements.length);
    realm.meter.charge(items.length);
    if (items.length === 1) unshiftDense(realm, receiver, items[0]);
    else spliceDense(realm, receiver, 0, 0, items);
    return receiver.elements.length;
  }
  const object = thisObject(realm, receiver, "unshift");
  const length = lengthOfArrayLike(realm, object);
  requireSafeLength(realm, length + items.length);
  if (items.length > 0) moveElements(realm, object, 0, items.length, length);
  setElements(realm, object, 0, items);
  set(realm, object, "length", length + items.length);
  return length + items.length;
});

const splice = variadicMethod("splice", 2, (realm, receiver, values) => {
  const object = thisObject(realm, receiver, "splice");
  const length = lengthOfArrayLike(realm, object);
  const { start, count, items } = spliceRange(realm, values, length);
  const moved = items.length === count ? 0 : length - start - count;
  const surplus = Math.max(count - items.length, 0);
  if (
    isWritableList(realm, object) &&
    object.elements.length === length &&
    count <= MAX_BULK_LENGTH &&
    canInsert(length, items) &&
    hasDefaultSpecies(realm, object)
  ) {
    realm.meter.charge(count + items.length);
    chargeMoves(realm, moved);
    chargeMoves(realm, surplus);
    reserveList(realm, count);
    const removed = spliceDense(realm, object, start, count, items);
    return holdsDoubles(object) ? createDoubleArray(realm, removed) : createArray(realm, removed);
  }
  const removed = arraySpeciesCreate(realm, object, count);
  copyElements(realm, object, start, removed, 0, count);
  set(realm, removed, "length", count);
  moveElements(realm, object, start + count, start + items.length, moved);
  for (let step = 0; step < surplus; step++) {
    chargeMoveStep(realm, step);
    deletePropertyOrThrow(realm, object, indexToKey(length - 1 - step));
  }
  setElements(realm, object, start, items);
  set(realm, object, "length", length - count + items.length);
  return removed;
});

const fill = method("fill", 1, (realm, receiver, value, from, to) => {
  const object = thisObject(realm, receiver, "fill");
  const length = lengthOfArrayLike(realm, object);
  const start = toRelativeIndex(realm, from, length, 0);
  const end = toRelativeIndex(realm, to, length, length);
  // A very long `new Array(n)` starts sparse, and this shows that it will be used.
  if (isArrayObject(object) && end - start === arrayLength(object)) tryDense(realm, object);
  if (isWritableList(realm, object) && end <= object.elements.length) {
    for (let index = start; index < end; index += MAX_BULK_LENGTH) {
      const stop = Math.min(index + MAX_BULK_LENGTH, end);
      realm.meter.charge(stop - index);
      fillDense(realm, object, value, index, stop);
    }
    return object;
  }
  for (let index = start; index < end; index++) {
    realm.meter.charge(1);
    set(realm, object, indexToKey(index), value);
  }
  return object;
});

const copyWithin = method("copyWithin", 2, (realm, receiver, target, start, end) => {
  const object = thisObject(realm, receiver, "copyWithin");
  const length = lengthOfArrayLike(realm, object);
  const to = toRelativeIndex(realm, target, length, 0);
  const from = toRelativeIndex(realm, start, length, 0);
  const count = Math.min(toRelativeIndex(realm, end, length, length) - from, length - to);
  moveElements(realm, object, from, to, count, from < to && to < from + count);
  return object;
});

const reverse = method("reverse", 0, (realm, receiver) => {
  if (isWritableList(realm, receiver) && receiver.elements.length <= MAX_BULK_LENGTH) {
    realm.meter.charge(receiver.elements.length >> 1);
    receiver.elements.reverse();
    return receiver;
  }
  const object = thisObject(realm, receiver, "reverse");
  const lower = realm.root(new Held());
  for (let low = 0, high = lengthOfArrayLike(realm, object) - 1; low < high; low++, high--) {
    realm.meter.charge(1);
    lower.value = elementOrHole(realm, object, low);
    const upper = elementOrHole(realm, object, high);
    if (lower.value === HOLE && upper === HOLE) continue;
    setOrDelete(realm, object, low, upper);
    setOrDelete(realm, object, high, lower.value);
  }
  return object;
});

const sort = method("sort", 1, (realm, receiver, compare) => {
  const comparator = requireComparator(realm, compare);
  const object = thisObject(realm, receiver, "sort");
  const length = lengthOfArrayLike(realm, object);
  const sorted = sortIndexedProperties(realm, object, length, comparator, true);
  for (let index = 0; index < length; index++) {
    realm.meter.charge(1);
    setOrDelete(realm, object, index, index < sorted.length ? sorted[index] : HOLE);
  }
  return object;
});

export const MUTATORS = [push, pop, shift, unshift, splice, fill, copyWithin, reverse, sort];
