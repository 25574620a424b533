// The cursors of `for-of`, spread and destructuring: an index into a plain array, or an `IteratorRecord`.
import { denseElement, type JSArray } from "../runtime/array-storage.ts";
import {
  arrayStep,
  getIterator,
  hasPlainIteration,
  type IteratorRecord,
  iteratorStepValue,
} from "../runtime/iteration.ts";
import type { Realm } from "../runtime/realm.ts";
import { ElementsKind } from "../runtime/shape.ts";
import { Seen, type Site } from "../runtime/site.ts";
import { HOLE, isCallable, type Value } from "../runtime/values.ts";

export type Cursor = number | IteratorRecord;

export function openCursor(realm: Realm, site: Site, iterable: Value): Cursor {
  if (hasPlainIteration(realm, iterable)) {
    if (iterable.shape !== site.shape) site.recordShape(iterable.shape);
    return 0;
  }
  site.seen |= Seen.Iterator;
  return getIterator(realm, iterable, site.name);
}

export function stepCursor(realm: Realm, site: Site, iterable: Value, cursor: Cursor): Value {
  if (typeof cursor !== "number") {
    const { next } = cursor;
    site.seen |= isCallable(next) ? Seen.Iterator : Seen.Iterator | Seen.Generic;
    if (next !== site.target && isCallable(next)) site.recordTarget(next);
    return iteratorStepValue(realm, cursor);
  }
  const array = iterable as JSArray;
  if (array.shape !== site.shape) site.recordShape(array.shape);
  const element = denseElement(array, cursor);
  if (element !== HOLE) return element;
  if (array.shape.elementsKind !== ElementsKind.None && cursor >= array.elements.length) return HOLE;
  site.seen |= Seen.Generic;
  return arrayStep(realm, array, cursor);
}
