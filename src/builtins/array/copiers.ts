// The methods of `Array.prototype` that make a new array.

import { peek } from "../../runtime/access.ts";
import {
  createArray,
  hasHoles,
  isArrayObject,
  type JSArray,
  MAX_ARRAY_LENGTH,
  storeDense,
  taggedElements,
} from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable, toIntegerOrInfinity, toRelativeIndex } from "../../runtime/conversions.ts";
import { method, variadicMethod } from "../../runtime/definitions.ts";
import { emptyList, listOf } from "../../runtime/host-lists.ts";
import { indexedStoreOf } from "../../runtime/indexed-store.ts";
import { createDataPropertyOrThrow, get, lengthOfArrayLike, set } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import { mayLendIndices } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isObject, type JSObject, type Value } from "../../runtime/values.ts";
import { isArray } from "../proxy/is-array.ts";
import { createDoubleArray, holdsDoubles, MAX_SPLICED_ITEMS, reserveList, sliceDense, spliceDense } from "./dense.ts";
import {
  elementAt,
  elementOrHole,
  Held,
  isReadableList,
  MAX_BULK_LENGTH,
  requireArrayLength,
  requireSafeLength,
  thisObject,
} from "./elements.ts";
import { CALLBACK_COST } from "./shared-methods.ts";
import { requireComparator, sortIndexedProperties } from "./sort.ts";
import { arraySpeciesCreate, hasDefaultSpecies } from "./species.ts";
import { spliceRange } from "./splice-range.ts";

/** Up to this length a loop is quicker than the host's `concat`, and needs no clock. */
const MAX_LOOPED_LENGTH = 48;
/** Listing and sorting one index takes about as long as trying this many. */
const LOOKUPS_PER_SORTED_INDEX = 8;

/** All the indices of a sparse array, if they are far fewer than `count` and reading them runs no guest code. */
function fewerIndices(realm: Realm, object: JSObject, count: number): number[] | null {
  const store = isArrayObject(object) ? indexedStoreOf(object) : null;
  if (store === null || store.hasHadAttributes || mayLendIndices(object.shape.prototype)) return null;
  return store.dense.length + LOOKUPS_PER_SORTED_INDEX * (store.sparse?.size ?? 0) < count
    ? store.indices(realm.meter)
    : null;
}

/** Defines in `target` the elements of a range of `source`, and leaves out its holes. */
export function copyElements(
  realm: Realm,
  source: JSObject,
  from: number,
  target: JSObject,
  to: number,
  count: number,
): void {
  const indices = isArrayObject(target) && target !== source ? fewerIndices(realm, source, count) : null;
  if (indices !== null) {
    realm.meter.charge(count);
    for (const index of indices) {
      realm.meter.tick(8);
      if (index >= from && index < from + count)
        createDataPropertyOrThrow(realm, target, indexToKey(to + index - from), elementAt(realm, source, index));
    }
    return;
  }
  for (let offset = 0; offset < count; offset++) {
    realm.meter.charge(1);
    const element = elementOrHole(realm, source, from + offset);
    if (element !== HOLE) createDataPropertyOrThrow(realm, target, indexToKey(to + offset), element);
  }
}

/** A plain array with no holes. */
function buildArray(realm: Realm, length: number, valueAt: (index: number) => Value): JSArray {
  requireArrayLength(realm, length);
  const array = realm.root(createArray(realm));
  for (let index = 0; index < length; index++) {
    realm.meter.charge(1);
    createDataPropertyOrThrow(realm, array, index, valueAt(index));
  }
  return array;
}

/** A copy to change in place. `null` unless `object` is a plain list of that length, with no holes. */
function copyFullList(realm: Realm, object: JSObject, length: number): JSArray | null {
  if (!isReadableList(realm, object) || object.elements.length !== length || length > MAX_BULK_LENGTH) return null;
  if (hasHoles(realm, object)) return null;
  realm.meter.charge(length);
  return sliceDense(realm, object, 0, length);
}

/** For the elements of `arguments` and its like, with no holes. It pays as `copyElements` does. `list` is rooted. */
export function sliceList(realm: Realm, list: readonly Value[], start: number, end: number): JSArray {
  const elements = emptyList();
  for (let index = start; index < end; index++) {
    realm.meter.charge(1);
    elements.push(list[index]);
  }
  return createArray(realm, elements);
}

/** Apart from the whole method, so that it is small enough for the host to inline. */
const slice = method("slice", 2, (realm, receiver, from, to) => {
  if (from !== undefined || to !== undefined || !isReadableList(realm, receiver))
    return sliceAny(realm, receiver, from, to);
  const { length } = receiver.elements;
  if (length > MAX_BULK_LENGTH || !hasDefaultSpecies(realm, receiver)) return sliceAny(realm, receiver, from, to);
  realm.meter.charge(length);
  return sliceDense(realm, receiver, 0, length);
});

function sliceAny(realm: Realm, receiver: Value, from: Value, to: Value): Value {
  const object = thisObject(realm, receiver, "slice");
  const length = lengthOfArrayLike(realm, object);
  const start = toRelativeIndex(realm, from, length, 0);
  const count = Math.max(toRelativeIndex(realm, to, length, length) - start, 0);
  const isPlain = hasDefaultSpecies(realm, object);
  if (isPlain && isReadableList(realm, object) && start + count <= object.elements.length && count <= MAX_BULK_LENGTH) {
    realm.meter.charge(count);
    return sliceDense(realm, object, start, start + count);
  }
  const listed = object.shape.exotic === null ? indexedStoreOf(object)?.dense : undefined;
  if (listed?.length === length && length <= MAX_LOOPED_LENGTH && !listed.includes(HOLE))
    return sliceList(realm, listed, start, start + count);
  // Grown by appending, a very long result stays dense.
  const isAppended = isPlain || (object.shape.exotic === null && count <= MAX_ARRAY_LENGTH);
  const result = isAppended ? realm.root(createArray(realm)) : arraySpeciesCreate(realm, object, count);
  copyElements(realm, object, start, result, 0, count);
  set(realm, result, "length", count);
  return result;
}

/** The most parts that one call of the host's `concat` takes. */
const MAX_DENSE_PARTS = 64;

/** `null` unless each of `parts` is a plain list or a plain value, and `first` is such a list. */
function concatDense(realm: Realm, first: JSObject, parts: Value[]): JSArray | null {
  if (!isReadableList(realm, first) || peek(realm, first, SYMBOLS.isConcatSpreadable) !== undefined) return null;
  let length = first.elements.length;
  let isDouble = holdsDoubles(first);
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    const isLikeFirst = isObject(part) && part.shape === first.shape;
    if (!isLikeFirst && isObject(part) && peek(realm, part, SYMBOLS.isConcatSpreadable) !== undefined) return null;
    if (isReadableList(realm, part)) {
      length += part.elements.length;
      isDouble &&= holdsDoubles(part);
    } else {
      if (isArray(realm, part)) return null;
      length++;
      isDouble = false;
    }
  }
  if (length > MAX_BULK_LENGTH) return null;
  realm.meter.charge(1 + parts.length + length);
  reserveList(realm, length);
  if (isDouble)
    return createDoubleArray(realm, first.elements.concat(...parts.map((part) => (part as JSArray).elements)));
  if (length > MAX_LOOPED_LENGTH)
    return createArray(realm, taggedList(realm, first).concat(...parts.map((part) => taggedList(realm, part))));
  const elements = taggedElements(realm, first);
  for (let index = 0; index < parts.length; index++) {
    const list = taggedList(realm, parts[index]);
    for (let position = 0; position < list.length; position++) elements.push(list[position]);
  }
  return createArray(realm, elements);
}

function taggedList(realm: Realm, part: Value): Value[] {
  if (isReadableList(realm, part)) return holdsDoubles(part) ? taggedElements(realm, part) : part.elements;
  return listOf(part);
}

function isConcatSpreadable(realm: Realm, value: Value): value is JSObject {
  if (!isObject(value)) return false;
  const spreadable = get(realm, value, SYMBOLS.isConcatSpreadable);
  return spreadable === undefined ? isArray(realm, value) : Boolean(spreadable);
}

const concat = variadicMethod("concat", 1, (realm, receiver, values) => {
  const object = thisObject(realm, receiver, "concat");
  const dense =
    values.length < MAX_DENSE_PARTS && hasDefaultSpecies(realm, object) ? concatDense(realm, object, values) : null;
  if (dense !== null) return dense;
  const result = arraySpeciesCreate(realm, object, 0);
  let length = 0;
  for (const part of [object, ...values]) {
    realm.meter.charge(1);
    if (isConcatSpreadable(realm, part)) {
      const count = lengthOfArrayLike(realm, part);
      requireSafeLength(realm, length + count);
      copyElements(realm, part, 0, result, length, count);
      length += count;
    } else {
      realm.meter.charge(1);
      requireSafeLength(realm, length + 1);
      createDataPropertyOrThrow(realm, result, indexToKey(length++), part);
    }
  }
  set(realm, result, "length", length);
  return result;
});

const map = method("map", 1, (realm, receiver, callback, thisArgument) => {
  const object = thisObject(realm, receiver, "map");
  const length = lengthOfArrayLike(realm, object);
  requireCallable(realm, callback);
  // No guest sees a plain result before the end, so it can grow by appending, and never hold holes.
  const isPlain = hasDefaultSpecies(realm, object);
  const result = isPlain ? realm.root(createArray(realm)) : arraySpeciesCreate(realm, object, length);
  for (let index = 0; index < length; index++) {
    realm.meter.charge(CALLBACK_COST);
    const element = elementOrHole(realm, object, index);
    if (element === HOLE) continue;
    const mapped = call(realm, callback, thisArgument, element, index, object);
    createDataPropertyOrThrow(realm, result, indexToKey(index), mapped);
  }
  if (isPlain && lengthOfArrayLike(realm, result) < length) set(realm, result, "length", length);
  return result;
});

const filter = method("filter", 1, (realm, receiver, callback, thisArgument) => {
  const object = thisObject(realm, receiver, "filter");
  const length = lengthOfArrayLike(realm, object);
  requireCallable(realm, callback);
  const result = arraySpeciesCreate(realm, object, 0);
  const element = realm.root(new Held());
  for (let index = 0, count = 0; index < length; index++) {
    realm.meter.charge(CALLBACK_COST);
    element.value = elementOrHole(realm, object, index);
    if (element.value === HOLE || !call(realm, callback, thisArgument, element.value, index, object)) continue;
    createDataPropertyOrThrow(realm, result, indexToKey(count++), element.value);
  }
  return result;
});

/** https://tc39.es/ecma262/#sec-flattenintoarray. Gives the index after the last that it wrote. */
export function flattenInto(
  realm: Realm,
  target: JSObject,
  start: number,
  source: JSObject,
  length: number,
  depth: number,
  mapper: Value = undefined,
  thisArgument: Value = undefined,
): number {
  realm.stack.enter(realm);
  const element = realm.root(new Held());
  const mark = realm.markRoots();
  let next = start;
  for (let index = 0; index < length; index++) {
    realm.meter.charge(CALLBACK_COST);
    let value = elementOrHole(realm, source, index);
    if (value === HOLE) continue;
    if (mapper !== undefined) value = call(realm, mapper, thisArgument, value, index, source);
    element.value = value;
    if (depth > 0 && isObject(value) && isArray(realm, value)) {
      next = flattenInto(realm, target, next, value, lengthOfArrayLike(realm, value), depth - 1);
      realm.releaseRoots(mark);
    } else {
      requireSafeLength(realm, next + 1);
      createDataPropertyOrThrow(realm, target, indexToKey(next++), value);
    }
  }
  realm.stack.leave();
  return next;
}

const flat = method("flat", 0, (realm, receiver, depth) => {
  const object = thisObject(realm, receiver, "flat");
  const length = lengthOfArrayLike(realm, object);
  const levels = depth === undefined ? 1 : toIntegerOrInfinity(realm, depth);
  const result = arraySpeciesCreate(realm, object, 0);
  flattenInto(realm, result, 0, object, length, levels);
  return result;
});

const flatMap = method("flatMap", 1, (realm, receiver, mapper, thisArgument) => {
  const object = thisObject(realm, receiver, "flatMap");
  const length = lengthOfArrayLike(realm, object);
  requireCallable(realm, mapper);
  const result = arraySpeciesCreate(realm, object, 0);
  flattenInto(realm, result, 0, object, length, 1, mapper, thisArgument);
  return result;
});

const toReversed = method("toReversed", 0, (realm, receiver) => {
  const object = thisObject(realm, receiver, "toReversed");
  const length = lengthOfArrayLike(realm, object);
  const copy = copyFullList(realm, object, length);
  if (copy === null) return buildArray(realm, length, (index) => elementAt(realm, object, length - 1 - index));
  copy.elements.reverse();
  return copy;
});

const toSorted = method("toSorted", 1, (realm, receiver, compare) => {
  const comparator = requireComparator(realm, compare);
  const object = thisObject(realm, receiver, "toSorted");
  const length = lengthOfArrayLike(realm, object);
  requireArrayLength(realm, length);
  const sorted = sortIndexedProperties(realm, object, length, comparator, false);
  return buildArray(realm, length, (index) => sorted[index]);
});

const toSpliced = variadicMethod("toSpliced", 2, (realm, receiver, values) => {
  const object = thisObject(realm, receiver, "toSpliced");
  const length = lengthOfArrayLike(realm, object);
  const { start, count, items } = spliceRange(realm, values, length);
  const copy = items.length > MAX_SPLICED_ITEMS ? null : copyFullList(realm, object, length);
  if (copy !== null) {
    spliceDense(realm, copy, start, count, items);
    return copy;
  }
  return buildArray(realm, length - count + items.length, (index) => {
    if (index < start) return elementAt(realm, object, index);
    return index < start + items.length ? items[index - start] : elementAt(realm, object, index - items.length + count);
  });
});

const withElement = method("with", 2, (realm, receiver, position, value) => {
  const object = thisObject(realm, receiver, "with");
  const length = lengthOfArrayLike(realm, object);
  const offset = toIntegerOrInfinity(realm, position);
  const replaced = offset < 0 ? length + offset : offset;
  if (replaced < 0 || replaced >= length) throw realm.rangeError(`Invalid index : ${offset}`);
  const copy = copyFullList(realm, object, length);
  if (copy !== null && storeDense(realm, copy, replaced, value)) return copy;
  return buildArray(realm, length, (index) => (index === replaced ? value : elementAt(realm, object, index)));
});

export const COPIERS = [slice, concat, map, filter, flat, flatMap, toReversed, toSorted, toSpliced, withElement];
