// A stable merge sort that can stop at any comparison, and ends whatever the comparator answers.
import { appendToList } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { toJSString, toNumber } from "../../runtime/conversions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import { HOLE, isCallable, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { elementAt, elementOrHole } from "./elements.ts";

/** `undefined` compares as text. */
export type Comparator = JSFunction | undefined;

const COMPARISON_COST = 4;
/** A range this short is sorted by insertion. */
const MAX_INSERTION_LENGTH = 32;

export function requireComparator(realm: Realm, comparator: Value): Comparator {
  if (comparator === undefined || isCallable(comparator)) return comparator;
  throw realm.typeError("The comparison function must be either a function or undefined");
}

/** https://tc39.es/ecma262/#sec-sortindexedproperties. The list stays rooted. */
export function sortIndexedProperties(
  realm: Realm,
  object: JSObject,
  length: number,
  comparator: Comparator,
  skipsHoles: boolean,
): Value[] {
  const items = realm.root(emptyList());
  let undefinedCount = 0;
  for (let index = 0; index < length; index++) {
    realm.meter.charge(2);
    const element = skipsHoles ? elementOrHole(realm, object, index) : elementAt(realm, object, index);
    if (element === HOLE) continue;
    appendToList(realm, items, element);
    if (element === undefined) undefinedCount++;
  }
  if (undefinedCount > 0) moveUndefinedLast(realm, items);
  realm.stack.enter(realm);
  sortRange(realm, comparator, items, realm.root(emptyList()), 0, items.length - undefinedCount);
  realm.stack.leave();
  return items;
}

function moveUndefinedLast(realm: Realm, items: Value[]): void {
  let kept = 0;
  for (let index = 0; index < items.length; index++) {
    realm.meter.tick(1);
    const item = items[index];
    items[index] = undefined;
    if (item !== undefined) items[kept++] = item;
  }
}

function precedes(realm: Realm, comparator: Comparator, first: Value, second: Value): boolean {
  realm.meter.charge(COMPARISON_COST);
  if (comparator !== undefined) return toNumber(realm, call(realm, comparator, undefined, first, second)) < 0;
  return typeof first === "string" && typeof second === "string"
    ? first < second
    : precedesAsText(realm, first, second);
}

function precedesAsText(realm: Realm, first: Value, second: Value): boolean {
  const mark = realm.markRoots();
  const firstText = textOf(realm, realm.root(toJSString(realm, first)));
  const secondText = textOf(realm, toJSString(realm, second));
  realm.releaseRoots(mark);
  realm.meter.charge(Math.min(firstText.length, secondText.length) >> 4);
  return firstText < secondText;
}

function sortRange(
  realm: Realm,
  comparator: Comparator,
  items: Value[],
  scratch: Value[],
  start: number,
  end: number,
): void {
  if (end - start <= MAX_INSERTION_LENGTH) {
    if (end - start > 1) sortByInsertion(realm, comparator, items, start, end);
    return;
  }
  const middle = start + ((end - start) >> 1);
  sortRange(realm, comparator, items, scratch, start, middle);
  sortRange(realm, comparator, items, scratch, middle, end);
  if (!precedes(realm, comparator, items[middle], items[middle - 1])) return;

  const count = middle - start;
  if (count > scratch.length) realm.meter.reserve((count - scratch.length) * WORD_BYTES);
  for (let index = 0; index < count; index++) {
    if ((index & 1023) === 1023) realm.meter.tick(1024);
    if (index < scratch.length) scratch[index] = items[start + index];
    else scratch.push(items[start + index]);
  }
  let left = 0;
  let right = middle;
  for (let out = start; left < count; out++) {
    const takesRight = right < end && precedes(realm, comparator, items[right], scratch[left]);
    items[out] = takesRight ? items[right++] : scratch[left++];
  }
}

/** Takes the run that the range starts with, turned round if it descends, and inserts the rest by bisection. */
function sortByInsertion(realm: Realm, comparator: Comparator, items: Value[], start: number, end: number): void {
  const descends = precedes(realm, comparator, items[start + 1], items[start]);
  let sorted = start + 2;
  while (sorted < end && precedes(realm, comparator, items[sorted], items[sorted - 1]) === descends) sorted++;
  for (let low = start, high = sorted - 1; descends && low < high; low++, high--) {
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
  }
  for (; sorted < end; sorted++) {
    const item = items[sorted];
    let low = start;
    for (let high = sorted; low < high; ) {
      const middle = (low + high) >>> 1;
      if (precedes(realm, comparator, item, items[middle])) high = middle;
      else low = middle + 1;
    }
    for (let index = sorted; index > low; index--) items[index] = items[index - 1];
    items[low] = item;
  }
}
