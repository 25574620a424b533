// Sorting a typed array by value. The host sorts short runs, and the merges between them can be interrupted.
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { allocateView, copyRange } from "./bulk.ts";
import { type HostView, type Numeric, typeOfKind } from "./element-types.ts";
import { copyTypedArray, createTypedArray } from "./typed-array-create.ts";
import { elementTypeOf, type JSTypedArray } from "./typed-array-exotic.ts";

/** The host sorts this many in a few milliseconds. */
const RUN_LENGTH = 2 ** 15;
const RUN_COST_PER_ELEMENT = 16;

/** -0 comes before 0, and NaN last. */
function precedes(first: Numeric, second: Numeric): boolean {
  if (first < second) return true;
  if (first === second) return Object.is(first, -0) && Object.is(second, 0);
  return second !== second && first === first;
}

export function sortByValue(realm: Realm, array: JSTypedArray): void {
  const view = array.elements;
  const { length } = view;
  if (array.shape.elementsKind === ElementsKind.Float16) {
    const widened = realm.root(createTypedArray(realm, typeOfKind(ElementsKind.Float32), length));
    copyTypedArray(realm, array, widened, 0);
    sortByValue(realm, widened);
    copyTypedArray(realm, widened, array, 0);
    return;
  }
  const scratch = length > RUN_LENGTH ? realm.root(allocateView(realm, elementTypeOf(array), length >> 1)) : view;
  sortRange(realm, view, scratch, 0, length);
}

function sortRange(realm: Realm, view: HostView, scratch: HostView, start: number, end: number): void {
  if (end - start <= RUN_LENGTH) {
    realm.meter.charge((end - start) * RUN_COST_PER_ELEMENT);
    (end - start === view.length ? view : view.subarray(start, end)).sort();
    return;
  }
  const count = (end - start) >> 1;
  sortRange(realm, view, scratch, start, start + count);
  sortRange(realm, view, scratch, start + count, end);
  copyRange(realm, view, start, scratch, 0, count);
  for (let left = 0, right = start + count, out = start; left < count; out++) {
    realm.meter.charge(1);
    view[out] = right < end && precedes(view[right], scratch[left]) ? view[right++] : scratch[left++];
  }
}
