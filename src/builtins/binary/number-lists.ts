// Arrays of numbers go into a typed array in one step. Tiers may choose either kind of list for one array, so both kinds
// take this path in the same cases, and for the same fuel.
import { hasListedValues, isArrayObject, type JSArray } from "../../runtime/array-storage.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { HOLE, type JSObject } from "../../runtime/values.ts";
import { type HostView, writeView } from "./element-types.ts";
import type { JSTypedArray } from "./typed-array-exotic.ts";

/** Whether it has only numbers and holes, and the host's view of that kind takes numbers as they are. */
export function isNumberListFor(realm: Realm, source: JSObject, kind: ElementsKind): source is JSArray {
  if (kind > ElementsKind.Float64 || !isArrayObject(source) || !hasListedValues(realm, source)) return false;
  if (source.shape.elementsKind === ElementsKind.Double) return true;
  const { elements } = source;
  let index = 0;
  while (index < elements.length && (typeof elements[index] === "number" || elements[index] === HOLE)) index++;
  realm.meter.tick(index);
  return index === elements.length;
}

/** All of the list fits. A hole reads as `undefined`, which converts to the NaN that an unboxed list has for it. */
export function copyNumberList(realm: Realm, source: JSArray, target: JSTypedArray, to: number): void {
  realm.meter.charge(source.elements.length);
  const view = target.elements;
  if (source.shape.elementsKind === ElementsKind.Double) {
    view.set(source.elements as unknown as HostView, to);
    return;
  }
  const kind = target.shape.elementsKind;
  const { elements } = source;
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index];
    writeView(kind, view, to + index, typeof element === "number" ? element : Number.NaN);
  }
}
