// The cursors of `for-of`, spread and destructuring: an index into a plain or typed array, or an `IteratorRecord`.
import { isTypedArray, typedElement, validLength } from "../builtins/binary/typed-array-exotic.ts";
import { denseElement, type JSArray } from "../runtime/array-storage.ts";
import { call } from "../runtime/calls.ts";
import {
  arrayStep,
  getIterator,
  hasPlainIteration,
  type IteratorRecord,
  iteratesBy,
  iteratorStepValue,
  requireIteratorResult,
  valueUnlessDone,
} from "../runtime/iteration.ts";
import type { Realm } from "../runtime/realm.ts";
import { ElementsKind } from "../runtime/shape.ts";
import { Seen, type Site } from "../runtime/site.ts";
import { SYMBOLS } from "../runtime/symbols.ts";
import {
  HOLE,
  isCallable,
  isClosure,
  isObject,
  isString,
  type JSFunction,
  type JSObject,
  Kind,
  type Value,
} from "../runtime/values.ts";
import { forwardedSite } from "./call-steps.ts";

export type Cursor = number | IteratorRecord;

export function typedValuesMethod(realm: Realm): Value {
  return realm.original("TypedArray.prototype", SYMBOLS.iterator);
}

/** The value at a cursor that is an index, or `HOLE` at the end. */
export function valueAtIndex(realm: Realm, iterable: Value, index: number): Value {
  if (!isTypedArray(iterable)) return arrayStep(realm, iterable as JSArray, index);
  const length = validLength(realm, iterable, "Array Iterator.prototype.next");
  return index < length ? typedElement(realm, iterable, index) : HOLE;
}

export function openCursor(realm: Realm, site: Site, iterable: Value): Cursor {
  if (!isObject(iterable)) site.seen |= isString(iterable) ? Seen.LongString : Seen.Generic;
  else if (iterable.shape !== site.shape) site.recordShape(iterable.shape);
  if (hasPlainIteration(realm, iterable)) return 0;
  if (isTypedArray(iterable) && iteratesBy(realm, iterable, realm.state(typedValuesMethod))) {
    validLength(realm, iterable, "TypedArray.prototype.values");
    return 0;
  }
  site.seen |= Seen.Iterator;
  return getIterator(realm, iterable, site.name);
}

function recordNext(site: Site, next: JSFunction, iterator: JSObject): void {
  site.recordTarget(next);
  const steps = next.data.definition?.quietSteps;
  if (steps?.isQuiet(iterator) && steps.pairs?.givesPairs(iterator as never)) site.seen |= Seen.Pairs;
}

/** The whole step is one level of re-entry, as it is where compiled code inlines it. */
function stepByClosure(realm: Realm, site: Site, { next, iterator }: IteratorRecord): Value {
  const result = requireIteratorResult(realm, call(realm, next, iterator));
  const results = forwardedSite(site);
  if (result.shape !== results.shape) results.recordShape(result.shape);
  realm.stack.enter(realm);
  const value = valueUnlessDone(realm, result);
  realm.stack.leave();
  return value;
}

export function stepCursor(realm: Realm, site: Site, iterable: Value, cursor: Cursor): Value {
  if (typeof cursor !== "number") {
    const { next } = cursor;
    site.seen |= isCallable(next) ? Seen.Iterator : Seen.Iterator | Seen.Generic;
    if (next !== site.target && isCallable(next)) recordNext(site, next, cursor.iterator);
    return isClosure(next) ? stepByClosure(realm, site, cursor) : iteratorStepValue(realm, cursor);
  }
  const array = iterable as JSArray;
  if (array.shape !== site.shape) site.recordShape(array.shape);
  if (array.shape.kind !== Kind.Array) return valueAtIndex(realm, iterable, cursor);
  const element = denseElement(array, cursor);
  if (element !== HOLE) return element;
  if (array.shape.elementsKind !== ElementsKind.None && cursor >= array.elements.length) return HOLE;
  site.seen |= Seen.Generic;
  return arrayStep(realm, array, cursor);
}
