// https://tc39.es/ecma262/#sec-array-iterator-objects

import {
  ARRAY_ITERATOR,
  ArrayIteratorState,
  createArrayIterator,
  IterationKind,
} from "../../runtime/array-iterator.ts";
import { createArray, denseElement, isArrayObject, type JSArray } from "../../runtime/array-storage.ts";
import {
  alias,
  intrinsic,
  iteratorMethod,
  iteratorNext,
  method,
  type PropertyDefinition,
  toStringTag,
} from "../../runtime/definitions.ts";
import { emptyList, listOf } from "../../runtime/host-lists.ts";
import { lengthOfArrayLike } from "../../runtime/objects.ts";
import type { PairSteps } from "../../runtime/quiet-iterators.ts";
import type { Realm } from "../../runtime/realm.ts";
import { type AnyClass, ElementsKind } from "../../runtime/shape.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { loadTypedElement } from "../../runtime/typed-elements.ts";
import { HOLE, type JSObject, Kind, type SpecialObject, type Value } from "../../runtime/values.ts";
import { isTypedArray, validLength } from "../binary/typed-array-exotic.ts";
import { elementAt } from "./elements.ts";
import type { Sequence } from "./shared-methods.ts";

type ArrayIterator = SpecialObject<ArrayIteratorState>;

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
  return kind === IterationKind.Values ? element : createArray(realm, listOf(index, element));
}

/** Of a dense array, or a typed array of numbers. `HOLE` where there is none, or it would take more than a read. */
function storedElement(target: JSObject, index: number): Value {
  const { kind, elementsKind } = target.shape;
  if (kind === Kind.Array) return denseElement(target as JSArray, index);
  return loadTypedElement(target as SpecialObject, elementsKind, index);
}

/** A hole's value would be looked for in the prototypes, and an empty typed array may be out of bounds. */
function isQuiet(receiver: JSObject): boolean {
  if (receiver.shape.objectClass !== ARRAY_ITERATOR) return false;
  const { target, index, kind } = (receiver as ArrayIterator).data;
  if (target === null || typeof storedElement(target, index) !== "symbol") return true;
  const { elementsKind } = target.shape;
  if (elementsKind === ElementsKind.None || elementsKind > ElementsKind.Float64) return false;
  if (elementsKind >= ElementsKind.Int8) return (target as SpecialObject).elements.length > 0;
  if (kind === IterationKind.Keys || index >= (target as JSArray).elements.length) return true;
  return denseElement(target as JSArray, index) !== HOLE;
}

/** Gives the element that it passes. */
function pass(state: ArrayIteratorState): Value {
  const element = state.target === null ? HOLE : storedElement(state.target, state.index);
  if (typeof element === "symbol" && element === HOLE) state.target = null;
  else state.index++;
  return element;
}

function stepQuietly(realm: Realm, { data }: ArrayIterator): Value {
  const { target, index, kind } = data;
  if (kind === IterationKind.Keys && isArrayObject(target) && index < target.elements.length) return data.index++;
  const element = pass(data);
  if (kind === IterationKind.Values || data.target === null) return element;
  return kind === IterationKind.Keys ? index : createArray(realm, listOf(index, element));
}

function takeSteps(realm: Realm, iterator: ArrayIterator, most: number): Value[] {
  const items = emptyList();
  while (items.length < most && isQuiet(iterator)) {
    const item = stepQuietly(realm, iterator);
    if (iterator.data.target === null) break;
    items.push(item);
  }
  return items;
}

const PAIRS: PairSteps<ArrayIterator> = {
  givesPairs: ({ data }) => data.kind === IterationKind.Entries,
  stepToKey(_realm, { data }) {
    pass(data);
    return data.target === null ? HOLE : data.index - 1;
  },
  lastValue: ({ data }) => storedElement(data.target as JSObject, data.index - 1),
};

const PROTOTYPE = "ArrayIterator.prototype";

/** `owner` is the class of receivers that `sequence` takes as they are, if there is one. */
export function iterationMethods(sequence: Sequence, owner?: AnyClass): PropertyDefinition[] {
  const opening = (name: string, kind: IterationKind): PropertyDefinition => {
    const accept = (realm: Realm, receiver: Value): JSObject => sequence.open(realm, receiver, name);
    if (owner === undefined)
      return method(name, 0, (realm, receiver) => createArrayIterator(realm, accept(realm, receiver), kind));
    const start = (target: JSObject): ArrayIteratorState => new ArrayIteratorState(target, 0, kind);
    return iteratorMethod(name, { owner, iteratorClass: ARRAY_ITERATOR, prototype: PROTOTYPE, start }, accept);
  };
  const values = opening("values", IterationKind.Values);
  return [
    opening("keys", IterationKind.Keys),
    opening("entries", IterationKind.Entries),
    values,
    alias(SYMBOLS.iterator, values),
  ];
}

export const ARRAY_ITERATOR_PROTOTYPE = intrinsic(
  PROTOTYPE,
  [iteratorNext(step, { isQuiet, step: stepQuietly, pairs: PAIRS, takeSteps }), toStringTag("Array Iterator")],
  { parent: "Iterator.prototype" },
);
