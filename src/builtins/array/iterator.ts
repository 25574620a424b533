// https://tc39.es/ecma262/#sec-array-iterator-objects

import { ARRAY_ITERATOR, createArrayIterator, IterationKind } from "../../runtime/array-iterator.ts";
import { createArray, denseElement, isArrayObject } from "../../runtime/array-storage.ts";
import {
  alias,
  intrinsic,
  iteratorNext,
  method,
  type PropertyDefinition,
  toStringTag,
} from "../../runtime/definitions.ts";
import { lengthOfArrayLike } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, type Value } from "../../runtime/values.ts";
import { isTypedArray, validLength } from "../binary/typed-array-exotic.ts";
import { elementAt } from "./elements.ts";
import type { Sequence } from "./shared-methods.ts";

const NEXT = "Array Iterator.prototype.next";

function step(realm: Realm, receiver: Value): Value {
  const state = ARRAY_ITERATOR.require(realm, receiver, NEXT).data;
  const { target, index, kind } = state;
  if (target === null) return HOLE;
  if (index >= (isTypedArray(target) ? validLength(realm, target, NEXT) : lengthOfArrayLike(realm, target))) {
    state.target = null;
    return HOLE;
  }
  state.index = index + 1;
  if (kind === IterationKind.Keys) return index;
  const element = elementAt(realm, target, index);
  return kind === IterationKind.Values ? element : createArray(realm, [index, element]);
}

/** A hole would be looked for in the prototypes. */
function isStepQuiet(receiver: Value): boolean {
  if (!ARRAY_ITERATOR.is(receiver)) return false;
  const { target, index } = receiver.data;
  if (!isArrayObject(target) || target.shape.elementsKind === ElementsKind.None) return target === null;
  return index >= target.elements.length || denseElement(target, index) !== HOLE;
}

export function iterationMethods(sequence: Sequence): PropertyDefinition[] {
  const opener = (name: string, kind: IterationKind): PropertyDefinition =>
    method(name, 0, (realm, receiver) => createArrayIterator(realm, sequence.open(realm, receiver, name), kind));
  const values = opener("values", IterationKind.Values);
  return [
    opener("keys", IterationKind.Keys),
    opener("entries", IterationKind.Entries),
    values,
    alias(SYMBOLS.iterator, values),
  ];
}

export const ARRAY_ITERATOR_PROTOTYPE = intrinsic(
  "ArrayIterator.prototype",
  [iteratorNext(step, isStepQuiet), toStringTag("Array Iterator")],
  { parent: "Iterator.prototype" },
);
