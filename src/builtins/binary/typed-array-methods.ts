// https://tc39.es/ecma262/#sec-properties-of-the-%typedarrayprototype%-object
import { appendToList, MAX_BULK_LENGTH } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable, toIntegerOrInfinity, toObject, toRelativeIndex } from "../../runtime/conversions.ts";
import { accessor, method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { lengthOfArrayLike } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import type { Value } from "../../runtime/values.ts";
import { arrayToString } from "../array/index.ts";
import { iterationMethods } from "../array/iterator.ts";
import { CALLBACK_COST, type Sequence, sharedMethods } from "../array/shared-methods.ts";
import { type Comparator, requireComparator, sortIndexedProperties } from "../array/sort.ts";
import { copyRange, fillRange, moveRange } from "./bulk.ts";
import { type Numeric, readView, toStored, writeView } from "./element-types.ts";
import { copyArrayLike } from "./typed-array-constructors.ts";
import {
  bufferOf,
  cloneTypedArray,
  copyTypedArray,
  createTypedArray,
  requireSameContent,
  sharesBuffer,
  typedArraySpeciesCreate,
} from "./typed-array-create.ts";
import {
  elementTypeOf,
  isOutOfBounds,
  isTypedArray,
  type JSTypedArray,
  setTypedElement,
  TYPED_ARRAY,
  typedElement,
  validateTypedArray,
  validLength,
} from "./typed-array-exotic.ts";
import { sortByValue } from "./typed-array-sort.ts";

const PREFIX = "%TypedArray%.prototype.";

function open(realm: Realm, receiver: Value, name: string): JSTypedArray {
  return isTypedArray(receiver) && receiver.elements.length > 0
    ? receiver
    : validateTypedArray(realm, receiver, PREFIX + name);
}

const TYPED: Sequence = {
  open,
  lengthOf: (_realm, array) => (array as JSTypedArray).elements.length,
  skipsHoles: false,
};

function getter(name: string, read: (realm: Realm, array: JSTypedArray) => Value): PropertyDefinition {
  const label = `get ${PREFIX}${name}`;
  return accessor(name, (realm, receiver) => read(realm, TYPED_ARRAY.require(realm, receiver, label)));
}

function setElements(realm: Realm, array: JSTypedArray, items: Value[]): void {
  for (let index = 0; index < items.length; index++) {
    realm.meter.charge(1);
    setTypedElement(realm, array, index, items[index]);
  }
}

const copyWithin = method("copyWithin", 2, (realm, receiver, target, start, end) => {
  const array = open(realm, receiver, "copyWithin");
  const { length } = array.elements;
  const to = toRelativeIndex(realm, target, length, 0);
  const from = toRelativeIndex(realm, start, length, 0);
  const count = Math.min(toRelativeIndex(realm, end, length, length) - from, length - to);
  if (count <= 0) return array;
  const room = validLength(realm, array, `${PREFIX}copyWithin`) - Math.max(from, to);
  moveRange(realm, array.elements, from, to, Math.min(count, room));
  return array;
});

const fill = method("fill", 1, (realm, receiver, value, from, to) => {
  const array = open(realm, receiver, "fill");
  const { length } = array.elements;
  const stored = toStored(realm, array.shape.elementsKind, value);
  const start = toRelativeIndex(realm, from, length, 0);
  const end = toRelativeIndex(realm, to, length, length);
  fillRange(realm, array.elements, stored, start, Math.min(end, validLength(realm, array, `${PREFIX}fill`)));
  return array;
});

const filter = method("filter", 1, (realm, receiver, callback, thisArgument) => {
  const array = open(realm, receiver, "filter");
  const { length } = array.elements;
  requireCallable(realm, callback);
  const kept = realm.root(emptyList());
  for (let index = 0; index < length; index++) {
    realm.meter.charge(CALLBACK_COST);
    const element = typedElement(realm, array, index);
    if (!call(realm, callback, thisArgument, element, index, array)) continue;
    appendToList(realm, kept, element);
  }
  const result = typedArraySpeciesCreate(realm, array, [kept.length], `${PREFIX}filter`);
  setElements(realm, result, kept);
  return result;
});

/** What `map` fills. */
export function createMapped(realm: Realm, array: JSTypedArray, length: number): JSTypedArray {
  return typedArraySpeciesCreate(realm, array, [length], `${PREFIX}map`);
}

const map = method("map", 1, (realm, receiver, callback, thisArgument) => {
  const array = open(realm, receiver, "map");
  const { length } = array.elements;
  requireCallable(realm, callback);
  const result = createMapped(realm, array, length);
  for (let index = 0; index < length; index++) {
    realm.meter.charge(CALLBACK_COST);
    const mapped = call(realm, callback, thisArgument, typedElement(realm, array, index), index, array);
    setTypedElement(realm, result, index, mapped);
  }
  return result;
});

function reverseInPlace(realm: Realm, array: JSTypedArray): JSTypedArray {
  const kind = array.shape.elementsKind;
  const view = array.elements;
  if (view.length <= MAX_BULK_LENGTH) {
    realm.meter.charge(view.length >> 1);
    if (view.length > 1) view.reverse();
    return array;
  }
  for (let low = 0, high = view.length - 1; low < high; low++, high--) {
    realm.meter.charge(1);
    const lower = readView(kind, view, low) as Numeric;
    writeView(kind, view, low, readView(kind, view, high) as Numeric);
    writeView(kind, view, high, lower);
  }
  return array;
}

const set = method("set", 1, (realm, receiver, source, offset) => {
  const label = `${PREFIX}set`;
  const target = TYPED_ARRAY.require(realm, receiver, label);
  const to = toIntegerOrInfinity(realm, offset);
  if (to < 0) throw realm.rangeError("offset is out of bounds");
  const room = validLength(realm, target, label) - to;
  const items = realm.root(toObject(realm, source));
  const length = isTypedArray(items) ? validLength(realm, items, label) : lengthOfArrayLike(realm, items);
  if (length > room) throw realm.rangeError("offset is out of bounds");
  if (isTypedArray(items)) {
    requireSameContent(realm, elementTypeOf(target), elementTypeOf(items));
    copyTypedArray(realm, items, target, to);
  } else {
    copyArrayLike(realm, items, length, target, to);
  }
  return undefined;
});

const slice = method("slice", 2, (realm, receiver, from, to) => {
  const array = open(realm, receiver, "slice");
  const { length } = array.elements;
  const start = toRelativeIndex(realm, from, length, 0);
  const end = toRelativeIndex(realm, to, length, length);
  const result = typedArraySpeciesCreate(realm, array, [Math.max(end - start, 0)], `${PREFIX}slice`);
  if (end <= start) return result;
  const count = Math.min(end, validLength(realm, array, `${PREFIX}slice`)) - start;
  // A species can make its result over the same bytes. The standard then copies forward, one at a time.
  if (result.shape.elementsKind === array.shape.elementsKind && !sharesBuffer(array, result)) {
    copyRange(realm, array.elements, start, result.elements, 0, count);
    return result;
  }
  for (let index = 0; index < count; index++) {
    realm.meter.charge(1);
    setTypedElement(realm, result, index, typedElement(realm, array, start + index));
  }
  return result;
});

function sortInPlace(realm: Realm, array: JSTypedArray, comparator: Comparator): JSTypedArray {
  if (comparator === undefined) sortByValue(realm, array);
  else setElements(realm, array, sortIndexedProperties(realm, array, array.elements.length, comparator, false));
  return array;
}

const sort = method("sort", 1, (realm, receiver, compare) => {
  const comparator = requireComparator(realm, compare);
  return sortInPlace(realm, open(realm, receiver, "sort"), comparator);
});

const toSorted = method("toSorted", 1, (realm, receiver, compare) => {
  const comparator = requireComparator(realm, compare);
  return sortInPlace(realm, cloneTypedArray(realm, open(realm, receiver, "toSorted")), comparator);
});

const subarray = method("subarray", 2, (realm, receiver, from, to) => {
  const label = `${PREFIX}subarray`;
  const array = TYPED_ARRAY.require(realm, receiver, label);
  const { length } = array.elements;
  const start = toRelativeIndex(realm, from, length, 0);
  const values: Value[] = [bufferOf(realm, array), array.data.byteOffset + start * elementTypeOf(array).size];
  if (to !== undefined || array.data.byteLength !== null) {
    values.push(Math.max(toRelativeIndex(realm, to, length, length) - start, 0));
  }
  return typedArraySpeciesCreate(realm, array, values, label);
});

const withElement = method("with", 2, (realm, receiver, position, value) => {
  const array = open(realm, receiver, "with");
  const { length } = array.elements;
  const offset = toIntegerOrInfinity(realm, position);
  const replaced = offset < 0 ? length + offset : offset;
  const stored = toStored(realm, array.shape.elementsKind, value);
  if (replaced < 0 || replaced >= array.elements.length) throw realm.rangeError("Invalid typed array index");
  const result = realm.root(createTypedArray(realm, elementTypeOf(array), length));
  const kept = Math.min(length, array.elements.length);
  copyRange(realm, array.elements, 0, result.elements, 0, kept);
  // What a conversion cut off the source reads as `undefined`.
  if (kept < length)
    fillRange(realm, result.elements, toStored(realm, array.shape.elementsKind, undefined), kept, length);
  writeView(result.shape.elementsKind, result.elements, replaced, stored);
  return result;
});

export const TYPED_ARRAY_MEMBERS: readonly PropertyDefinition[] = [
  getter("buffer", bufferOf),
  getter("byteLength", (_realm, array) => array.elements.length * elementTypeOf(array).size),
  getter("byteOffset", (_realm, array) => (isOutOfBounds(array) ? 0 : array.data.byteOffset)),
  getter("length", (_realm, array) => array.elements.length),
  accessor(SYMBOLS.toStringTag, (_realm, receiver) =>
    isTypedArray(receiver) ? elementTypeOf(receiver).name : undefined,
  ),
  ...sharedMethods(TYPED),
  ...iterationMethods(TYPED),
  copyWithin,
  fill,
  filter,
  map,
  method("reverse", 0, (realm, receiver) => reverseInPlace(realm, open(realm, receiver, "reverse"))),
  method("toReversed", 0, (realm, receiver) =>
    reverseInPlace(realm, cloneTypedArray(realm, open(realm, receiver, "toReversed"))),
  ),
  set,
  slice,
  sort,
  toSorted,
  subarray,
  withElement,
  arrayToString,
];
