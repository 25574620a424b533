// How arrays keep their elements. Nothing here runs guest code.

import { BYTES_PER_MS } from "../limits/meter.ts";
import { isFraction } from "./double-fields.ts";
import { emptyList, filledList, repeatedList, undefinedList } from "./host-lists.ts";
import { INDEX_ENTRY_BYTES } from "./index-table.ts";
import { ensureIndexedStore, IndexedStore, isMostlyHoles, passesPowerOfTwo } from "./indexed-store.ts";
import { APPENDED_BYTES, allocateSpecial, LIST_BYTES, NO_VALUES, WORD_BYTES } from "./layouts.ts";
import { changeVariant } from "./named-properties.ts";
import { Flags } from "./property.ts";
import type { Realm } from "./realm.ts";
import { ElementsKind, type Shape } from "./shape.ts";
import { HOLE, Kind, type SpecialObject, type Value } from "./values.ts";

export const MAX_ARRAY_LENGTH = 2 ** 32 - 1;
/** A dense array grows this far at once to reach an index or a length. Further than that it becomes sparse. */
const MAX_GAP = 1024;
/** A length given outright, as in `new Array(n)`, makes a dense array up to this size. */
const MAX_PREALLOCATED_LENGTH = 2 ** 22;
/** A shorter array stays dense whatever it holds, since compiled code has no fast path for a sparse one. */
const MIN_WASTEFUL_LENGTH = 2 ** 16;
/** Up to this length a loop is quicker than a call of the host's `fill`. */
export const SHORT_LENGTH = 16;
export const MAX_DENSE_LENGTH = 2 ** 26;
export const ARRAY_BYTES = 56 + LIST_BYTES;
/** Never written. Copying is the host's quickest way to make a list of its usual kind. */
const HOLES = filledList(MAX_GAP, HOLE);
const DOUBLE_HOLES = repeatedList([NaN], MAX_GAP);

/** The length of an array whose elements are in an `IndexedStore`. */
export class SparseLength {
  length: number;
  isWritable: boolean;

  constructor(length: number, isWritable: boolean) {
    this.length = length;
    this.isWritable = isWritable;
  }
}

/** Shared by the arrays from one place in the source, so that later ones start with the kind that earlier ones reached. */
export class ArrayOrigin {
  elementsKind: ElementsKind.Tagged | ElementsKind.Double = ElementsKind.Tagged;
  /** One of them has held something that `Double` cannot, or none would gain by it. None tries it again. */
  isMixed: boolean;

  constructor(isMixed: boolean) {
    this.isMixed = isMixed;
  }
}

/**
 * Dense while its elements kind is not `None`: then `elements.length` is its length, it is no prototype, and unless it
 * is `Frozen` it is extensible and all its elements have the default attributes.
 */
export type JSArray = SpecialObject<SparseLength | ArrayOrigin | null>;

/** An Array exotic object itself. The standard's IsArray, which sees through proxies, is in the built-ins. */
export function isArrayObject(value: Value): value is JSArray {
  return typeof value === "object" && value !== null && value.shape.kind === Kind.Array;
}

export function arrayLength(array: JSArray): number {
  return array.shape.elementsKind === ElementsKind.None ? (array.data as SparseLength).length : array.elements.length;
}

/** CreateArrayFromList. It keeps `elements`, which may hold `HOLE`s, and counts their memory. */
export function createArray(realm: Realm, elements: Value[] = emptyList(), shape: Shape = realm.arrayShape): JSArray {
  realm.meter.allocateLate(ARRAY_BYTES + elements.length * WORD_BYTES);
  return allocateSpecial(shape, elements, null);
}

/** Never written. */
const NO_DOUBLES = [0.5].slice(1);

/** A list that the host stores as unboxed numbers. It is no literal, for the reason in cells.ts. */
export function emptyDoubleList(): number[] {
  return NO_DOUBLES.slice();
}

export function fitsDouble(value: Value): value is number {
  return typeof value === "number" && value === value;
}

/** Whether storing it is a reason to try a `Double` list. */
export function isUnboxable(value: Value): boolean {
  return isFraction(value) && fitsDouble(value);
}

/** An element of a dense array, or `HOLE`. `index` is an integer, and not negative. */
export function denseElement(array: JSArray, index: number): Value {
  if (array.shape.elementsKind === ElementsKind.Double) {
    const numbers = array.elements as number[];
    return index < numbers.length && numbers[index] === numbers[index] ? numbers[index] : HOLE;
  }
  const { elements } = array;
  return index < elements.length ? elements[index] : HOLE;
}

/** `Tagged` or `Double`. */
export function isWritableDense(shape: Shape): boolean {
  return shape.elementsKind === ElementsKind.Tagged || shape.elementsKind === ElementsKind.Double;
}

/** Whether a dense array is long, and would take far less memory as a sparse one. It reads the list. */
export function isWasteful(realm: Realm, array: JSArray): boolean {
  const { length } = array.elements;
  return length >= MIN_WASTEFUL_LENGTH && isMostlyHoles(realm.meter, length, (index) => denseElement(array, index));
}

/** Whether growing to this index would add more holes to a list that has little else. */
export function growsWastefully(realm: Realm, array: JSArray, index: number): boolean {
  const { length } = array.elements;
  return index > length && passesPowerOfTwo(length, index) && isWasteful(realm, array);
}

/** Stores into a `Tagged` or `Double` array, and grows it if need be. False if the index is too far out for that. */
export function storeDense(realm: Realm, array: JSArray, index: number, value: Value): boolean {
  const { length } = array.elements;
  if (index > length) {
    if (index > length + MAX_GAP || growsWastefully(realm, array, index)) return false;
    growDense(realm, array, index);
  }
  if (index >= length) {
    if (index >= MAX_DENSE_LENGTH) return false;
    realm.meter.allocate(APPENDED_BYTES);
    realm.meter.expectGrowth(index);
  }
  if (array.shape.elementsKind === ElementsKind.Double) {
    if (!fitsDouble(value)) makeTagged(realm, array);
  } else if (isUnboxable(value)) {
    tryDouble(realm, array);
  }
  // Each kind has its own host store sites, or the host would convert unboxed lists to boxed ones.
  if (array.shape.elementsKind === ElementsKind.Double) {
    const numbers = array.elements as number[];
    if (index < numbers.length) numbers[index] = value as number;
    else numbers.push(value as number);
  } else if (index < array.elements.length) {
    array.elements[index] = value;
  } else {
    array.elements.push(value);
  }
  return true;
}

/** Adds to a `Tagged` or `Double` array that has room for them. It may keep `values`. */
export function appendDense(realm: Realm, array: JSArray, values: Value[]): void {
  if (!isEmptyTagged(array)) {
    pushDense(realm, array, values);
    return;
  }
  adoptList(realm, array, values);
  let index = 0;
  while (index < values.length && typeof values[index] === "number" && !isUnboxable(values[index])) index++;
  realm.meter.tick(index);
  if (index < values.length && isUnboxable(values[index])) tryDouble(realm, array);
}

function isEmptyTagged({ shape, elements }: JSArray): boolean {
  return elements.length === 0 && shape.elementsKind === ElementsKind.Tagged;
}

function adoptList(realm: Realm, array: JSArray, values: Value[]): void {
  realm.meter.allocateLate(values.length * APPENDED_BYTES);
  array.elements = values;
}

/** As `appendDense`, for a list of any host kind, which it never keeps. */
export function pushDense(realm: Realm, array: JSArray, values: readonly Value[]): void {
  const { meter } = realm;
  const { elements } = array;
  let index = 0;
  if (array.shape.elementsKind === ElementsKind.Tagged) {
    meter.expectGrowth(elements.length + values.length);
    for (; index < values.length && !isUnboxable(values[index]); index++) {
      meter.tick(1);
      meter.allocate(APPENDED_BYTES);
      elements.push(values[index]);
    }
  }
  for (; index < values.length; index++) {
    meter.tick(2);
    storeDense(realm, array, array.elements.length, values[index]);
  }
}

export function removeDense(array: JSArray, index: number): void {
  if (index >= array.elements.length) return;
  if (array.shape.elementsKind === ElementsKind.Double) (array.elements as number[])[index] = NaN;
  else array.elements[index] = HOLE;
}

/** Sets the length of a `Tagged` or `Double` array, which becomes sparse if that is large. */
export function resizeDense(realm: Realm, array: JSArray, length: number): void {
  const current = array.elements.length;
  if (length <= current) {
    // Setting a host list's length is a call into the host's runtime.
    if (current - length > SHORT_LENGTH || array.shape.elementsKind === ElementsKind.Double)
      array.elements.length = length;
    else while (array.elements.length > length) array.elements.pop();
  } else if (length <= Math.max(MAX_PREALLOCATED_LENGTH, current + MAX_GAP) && fitsMemory(realm, length)) {
    growDense(realm, array, length);
  } else {
    makeSparse(realm, array).length = length;
  }
}

/** Holes alone must not spend the limit: the standard gives them no cost. */
function fitsMemory(realm: Realm, length: number): boolean {
  return length * WORD_BYTES <= realm.meter.budget.limits.memoryBytes / 4;
}

function growDense(realm: Realm, array: JSArray, length: number): void {
  const current = array.elements.length;
  realm.meter.allocateLate((length - current) * WORD_BYTES);
  if (current === 0) {
    expectList(realm, length);
    array.elements = repeatedList<Value>(
      array.shape.elementsKind === ElementsKind.Double ? DOUBLE_HOLES : HOLES,
      length,
    );
  } else if (array.shape.elementsKind === ElementsKind.Double) {
    const numbers = array.elements as number[];
    realm.meter.expectGrowth(length);
    while (numbers.length < length) {
      realm.meter.tick(1);
      numbers.push(NaN);
    }
  } else {
    const { elements } = array;
    realm.meter.expectGrowth(length);
    while (elements.length < length) {
      realm.meter.tick(1);
      elements.push(HOLE);
    }
  }
}

/** Adds to a list that grows as long as a guest likes. It counts the word, and keeps in hand the time to move the list. */
export function appendToList(realm: Realm, list: Value[], value: Value): void {
  realm.meter.allocate(WORD_BYTES);
  realm.meter.expectGrowth(list.length);
  list.push(value);
}

/** Call it before the host makes or copies a list in one step. */
export function expectList(realm: Realm, length: number): void {
  realm.meter.tick(length >> 2);
  realm.meter.expectMs((length * WORD_BYTES) / BYTES_PER_MS);
}

function originOf(array: JSArray): ArrayOrigin {
  array.data ??= new ArrayOrigin(false);
  return array.data as ArrayOrigin;
}

/** Unboxes a `Tagged` array if it holds only numbers. Each array is scanned at most once. */
export function tryDouble(realm: Realm, array: JSArray): void {
  const origin = originOf(array);
  if (origin.isMixed) return;
  const { elements } = array;
  const numbers = emptyDoubleList();
  realm.meter.expectGrowth(elements.length);
  for (let index = 0; index < elements.length; index++) {
    realm.meter.tick(1);
    const element = elements[index];
    if (element !== HOLE && !fitsDouble(element)) {
      markMixed(origin);
      return;
    }
    numbers.push(element === HOLE ? NaN : (element as number));
  }
  changeVariant(realm, array, ElementsKind.Double, true);
  array.elements = numbers;
  if (realm.agent.learnsElementsKinds) origin.elementsKind = ElementsKind.Double;
}

function markMixed(origin: ArrayOrigin): void {
  origin.isMixed = true;
  origin.elementsKind = ElementsKind.Tagged;
}

/** A copy of a dense array's elements, with `HOLE`s. */
export function taggedElements(realm: Realm, array: JSArray): Value[] {
  expectList(realm, array.elements.length);
  if (array.shape.elementsKind !== ElementsKind.Double) return array.elements.slice();
  const numbers = array.elements as number[];
  const elements = undefinedList(numbers.length);
  for (let index = 0; index < numbers.length; index++) {
    realm.meter.tick(1);
    elements[index] = numbers[index] === numbers[index] ? numbers[index] : HOLE;
  }
  return elements;
}

/** The most elements that one host call copies or fills, since nothing can interrupt it. */
export const MAX_BULK_LENGTH = 2 ** 20;

/** Whether `listedValues` gives what reading each index would. */
export function hasListedValues(realm: Realm, array: JSArray): boolean {
  return (
    array.shape.elementsKind !== ElementsKind.None &&
    array.elements.length <= MAX_BULK_LENGTH &&
    realm.agent.noIndexedPrototypes.isValid
  );
}

/** A copy of a dense array's elements, with `undefined` for holes. */
export function listedValues(realm: Realm, array: JSArray): Value[] {
  const values = taggedElements(realm, array);
  for (let index = values.indexOf(HOLE); index >= 0 && index < values.length; index++) {
    if (values[index] === HOLE) values[index] = undefined;
  }
  return values;
}

/** For a dense array of at most `MAX_BULK_LENGTH`. */
export function hasHoles(realm: Realm, array: JSArray): boolean {
  expectList(realm, array.elements.length);
  return array.elements.includes(array.shape.elementsKind === ElementsKind.Double ? NaN : HOLE);
}

/** `appendDense` of the `listedValues` of `source`. An empty array takes unboxed numbers as they are. */
export function appendListed(realm: Realm, array: JSArray, source: JSArray): void {
  const hasUnboxed = source.shape.elementsKind === ElementsKind.Double && source.elements.length > 0;
  if (hasUnboxed && array.elements.length === 0 && !hasHoles(realm, source)) {
    if (array.shape.elementsKind === ElementsKind.Tagged) tryDouble(realm, array);
    if (array.shape.elementsKind === ElementsKind.Double) {
      realm.meter.allocateLate(source.elements.length * WORD_BYTES);
      array.elements = source.elements.slice();
      return;
    }
  }
  const values = listedValues(realm, source);
  // A copy of a tagged list is no reason to look for doubles.
  if (isEmptyTagged(array) && !hasUnboxed) adoptList(realm, array, values);
  else appendDense(realm, array, values);
}

/** Boxes a `Double` array, for good. */
export function makeTagged(realm: Realm, array: JSArray): void {
  if (array.shape.elementsKind !== ElementsKind.Double) return;
  const elements = taggedElements(realm, array);
  realm.meter.allocateLate(elements.length * 2 * WORD_BYTES);
  changeVariant(realm, array, ElementsKind.Tagged, true);
  array.elements = elements;
  markMixed(originOf(array));
}

/** Moves the elements to an `IndexedStore`, where they can have any attributes. */
export function makeSparse(realm: Realm, array: JSArray): SparseLength {
  if (array.shape.elementsKind === ElementsKind.None) return array.data as SparseLength;
  makeTagged(realm, array);
  const { elements } = array;
  const isFrozen = array.shape.elementsKind === ElementsKind.Frozen;
  // Filled before the array changes, since a limit can strike half-way.
  const readOnly = new IndexedStore();
  if (isFrozen) realm.meter.reserve(elements.length * INDEX_ENTRY_BYTES);
  for (let index = 0; isFrozen && index < elements.length; index++) {
    realm.meter.tick(16);
    if (elements[index] !== HOLE) readOnly.put(realm, index, elements[index], Flags.Enumerable);
  }
  const sparseLength = new SparseLength(elements.length, !isFrozen);
  changeVariant(realm, array, ElementsKind.None, array.shape.isExtensible);
  array.elements = NO_VALUES;
  array.data = sparseLength;
  if (elements.length === 0) return sparseLength;
  const store = ensureIndexedStore(realm, array);
  store.hasHadAttributes = isFrozen;
  if (isFrozen) store.sparse = readOnly.sparse;
  else store.dense = elements;
  return sparseLength;
}
