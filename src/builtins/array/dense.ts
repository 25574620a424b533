// Whole-list work on dense arrays. Each elements kind has its own host sites, so that the host keeps numbers unboxed.
import {
  ARRAY_BYTES,
  createArray,
  fitsDouble,
  type JSArray,
  makeTagged,
  SHORT_LENGTH,
  storeDense,
} from "../../runtime/array-storage.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { HOLE, type Value } from "../../runtime/values.ts";

export function holdsDoubles(array: JSArray): boolean {
  return array.shape.elementsKind === ElementsKind.Double;
}

export function createDoubleArray(realm: Realm, numbers: Value[]): JSArray {
  return createArray(realm, numbers, realm.arrayShape.variant(realm.meter, ElementsKind.Double, true));
}

/** Checks the memory limit before a large list is made. `createArray` counts it. */
export function reserveList(realm: Realm, length: number): void {
  if (length > 4096) realm.meter.reserve(ARRAY_BYTES + length * WORD_BYTES);
}

export function sliceDense(realm: Realm, array: JSArray, start: number, end: number): JSArray {
  reserveList(realm, end - start);
  // The host has a quicker way to copy a whole list.
  if (end - start === array.elements.length && !holdsDoubles(array)) return createArray(realm, array.elements.slice());
  return holdsDoubles(array)
    ? createDoubleArray(realm, array.elements.slice(start, end))
    : createArray(realm, array.elements.slice(start, end));
}

/** The array is not empty. */
export function popDense(array: JSArray): Value {
  if (holdsDoubles(array)) return fromDouble(array.elements.pop() as number);
  const element = array.elements.pop();
  return element === HOLE ? undefined : element;
}

/** The array is not empty. */
export function shiftDense(array: JSArray): Value {
  if (holdsDoubles(array)) return fromDouble(array.elements.shift() as number);
  const element = array.elements.shift();
  return element === HOLE ? undefined : element;
}

function fromDouble(element: number): Value {
  return element === element ? element : undefined;
}

/** The most items that `spliceDense` takes: they pass on the host's stack. */
export const MAX_SPLICED_ITEMS = 256;

/** Gives the list of what it removed, of the kind that the array then has. */
export function spliceDense(realm: Realm, array: JSArray, start: number, count: number, items: Value[]): Value[] {
  if (holdsDoubles(array) && !items.every(fitsDouble)) makeTagged(realm, array);
  realm.meter.allocate(items.length * WORD_BYTES);
  if (items.length === 0)
    return holdsDoubles(array) ? array.elements.splice(start, count) : removeRange(array.elements, start, count);
  return holdsDoubles(array)
    ? array.elements.splice(start, count, ...items)
    : array.elements.splice(start, count, ...items);
}

function removeRange(elements: Value[], start: number, count: number): Value[] {
  if (count !== 1 || elements.length - start > SHORT_LENGTH) return elements.splice(start, count);
  const removed = listOf(elements[start]);
  for (let index = start + 1; index < elements.length; index++) elements[index - 1] = elements[index];
  elements.pop();
  return removed;
}

/** The host's `unshift` leaves JavaScript, which takes as long as moving this many. */
const MAX_LOOPED_UNSHIFT = 24;

export function unshiftDense(realm: Realm, array: JSArray, item: Value): void {
  if (!fitsDouble(item)) makeTagged(realm, array);
  realm.meter.allocate(WORD_BYTES);
  const { elements } = array;
  if (holdsDoubles(array)) {
    elements.unshift(item);
  } else if (elements.length > MAX_LOOPED_UNSHIFT) {
    elements.unshift(item);
  } else {
    elements.push(item);
    for (let index = elements.length - 1; index > 0; index--) elements[index] = elements[index - 1];
    elements[0] = item;
  }
}

/** `start < end`, and the range lies within the array. */
export function fillDense(realm: Realm, array: JSArray, value: Value, start: number, end: number): void {
  // The first store settles the elements kind.
  storeDense(realm, array, start, value);
  const { elements } = array;
  if (end - start > SHORT_LENGTH) elements.fill(value, start, end);
  else if (holdsDoubles(array)) for (let index = start + 1; index < end; index++) elements[index] = value;
  else for (let index = start + 1; index < end; index++) elements[index] = value;
}
