// https://tc39.es/ecma262/#sec-operations-on-iterator-objects
import type { Meter } from "../limits/meter.ts";
import { AccessKind, loadAccess, peek } from "./access.ts";
import { createArrayIterator, IterationKind } from "./array-iterator.ts";
import {
  appendDense,
  appendListed,
  appendToList,
  arrayLength,
  createArray,
  denseElement,
  hasListedValues,
  isArrayObject,
  isWritableDense,
  type JSArray,
  listedValues,
  MAX_DENSE_LENGTH,
} from "./array-storage.ts";
import { call } from "./calls.ts";
import { caught } from "./errors.ts";
import { emptyList } from "./host-lists.ts";
import { readSlot, WORD_BYTES, writeSlot } from "./layouts.ts";
import { createDataPropertyOrThrow, get, getFixed, getMethod, getV } from "./objects.ts";
import { createPlain } from "./prototypes.ts";
import { openIterator } from "./quiet-iterators.ts";
import type { Realm } from "./realm.ts";
import type { AnyClass } from "./shape.ts";
import { SYMBOLS } from "./symbols.ts";
import {
  HOLE,
  isCallable,
  isNative,
  isNullish,
  isObject,
  isString,
  type JSFunction,
  type JSObject,
  type NativeObject,
  type Value,
} from "./values.ts";

export class IteratorRecord {
  readonly iterator: JSObject;
  readonly next: Value;
  /** Set once it has ended or thrown, so that nothing closes it. */
  isDone = false;

  constructor(iterator: JSObject, next: Value) {
    this.iterator = iterator;
    this.next = next;
  }
}

export function createIteratorResult(realm: Realm, value: Value, done: boolean): JSObject {
  const result = createPlain(realm, realm.iteratorResultShape);
  writeSlot(result, 0, value);
  writeSlot(result, 1, done);
  return result;
}

/** GetIteratorDirect. */
export function getIteratorDirect(realm: Realm, iterator: JSObject): IteratorRecord {
  return createIteratorRecord(realm.meter, iterator, getFixed(realm, iterator, "next"));
}

export function createIteratorRecord(meter: Meter, iterator: JSObject, next: Value): IteratorRecord {
  meter.allocate(6 * WORD_BYTES);
  return new IteratorRecord(iterator, next);
}

/** The `Symbol.iterator` method of iterators themselves. */
export function returnReceiver(_realm: Realm, receiver: Value): Value {
  return receiver;
}

/** See `IteratorOpener.owner`. */
function ownerOf(value: Value): AnyClass | null | undefined {
  if (isObject(value)) return value.shape.objectClass;
  return isString(value) ? null : undefined;
}

/** `name` is that of the method's symbol, for the error. */
export function callForIterator(realm: Realm, iterable: Value, method: JSFunction, name = "iterator"): JSObject {
  const { definition, realm: home } = method.data;
  if (definition?.opener && definition.opener.owner === ownerOf(iterable))
    return openIterator(home, definition.opener, iterable as never);
  const iterator = definition?.call === returnReceiver ? iterable : call(realm, method, iterable);
  if (isObject(iterator)) return iterator;
  throw realm.typeError(`Result of the Symbol.${name} method is not an object`);
}

export function getIteratorFromMethod(realm: Realm, iterable: Value, method: JSFunction): IteratorRecord {
  return getIteratorDirect(realm, callForIterator(realm, iterable, method));
}

function iteratorMethodOf(realm: Realm, iterable: Value): Value {
  if (isObject(iterable)) return getFixed(realm, iterable, SYMBOLS.iterator);
  if (isNullish(iterable)) return undefined;
  const peeked = isString(iterable) ? peek(realm, realm.stringPrototype, SYMBOLS.iterator) : HOLE;
  return peeked === HOLE ? getV(realm, iterable, SYMBOLS.iterator) : peeked;
}

/** A sync iterator. `name` is the iterable's source text, for the error. */
export function getIterator(realm: Realm, iterable: Value, name = ""): IteratorRecord {
  const method = iteratorMethodOf(realm, iterable);
  if (!isCallable(method)) throw realm.typeError(`${name || realm.describe(iterable)} is not iterable`);
  return getIteratorFromMethod(realm, iterable, method);
}

export function requireIteratorResult(realm: Realm, result: Value): JSObject {
  if (isObject(result)) return result;
  throw realm.typeError(`Iterator result ${realm.describe(result)} is not an object`);
}

/** `HOLE` for an iterator result that says it is done. */
export function valueUnlessDone(realm: Realm, result: JSObject): Value {
  if (result.shape === realm.iteratorResultShape) return readSlot(result, 1) ? HOLE : readSlot(result, 0);
  return get(realm, result, "done") ? HOLE : get(realm, result, "value");
}

/** IteratorStepValue: the next value, or `HOLE` at the end. The caller's loop pays the fuel. */
export function iteratorStepValue(realm: Realm, record: IteratorRecord): Value {
  const { iterator, next } = record;
  record.isDone = true;
  let value: Value;
  if (isNative(next) && next.data.definition.step !== null) {
    const mark = realm.markRoots();
    realm.stack.enter(realm);
    value = next.data.definition.step(next.data.realm, iterator);
    realm.stack.leave();
    realm.releaseRoots(mark);
  } else {
    value = valueUnlessDone(realm, requireIteratorResult(realm, call(realm, next, iterator)));
  }
  record.isDone = value === HOLE;
  return value;
}

/** IteratorClose, for a completion that is not a throw. */
export function iteratorClose(realm: Realm, iterator: JSObject): void {
  const close = getMethod(realm, iterator, "return");
  if (close !== undefined) requireIteratorResult(realm, call(realm, close, iterator));
}

/** IteratorClose, for what a `catch` in the engine caught. Gives it back, to be thrown again. */
export function closeAfterThrow(realm: Realm, iterator: JSObject | null, thrown: unknown): unknown {
  if (iterator === null) return thrown;
  realm.root(caught(realm, thrown));
  try {
    iteratorClose(realm, iterator);
  } catch (ignored) {
    caught(realm, ignored);
  }
  return thrown;
}

/** Whether reading it by index cannot be told from using its iterator. */
export function hasPlainIteration(realm: Realm, value: Value): value is JSArray {
  return isArrayObject(value) && iteratesBy(realm, value, realm.arrayIteration.values);
}

/** Whether `values` is its `Symbol.iterator`, and array iterators have their own `next`. */
export function iteratesBy(realm: Realm, object: JSObject, values: Value): boolean {
  const { prototype, next } = realm.arrayIteration;
  return peek(realm, object, SYMBOLS.iterator) === values && peek(realm, prototype, "next") === next;
}

/** What to close for a plain or typed array whose next index is `index`. `null` where closing could not be seen. */
export function iteratorToClose(realm: Realm, array: JSObject, index: number): JSObject | null {
  const iteration = realm.arrayIteration;
  const { shape } = iteration.prototype;
  if (iteration.returnLoad.shape !== shape) iteration.returnLoad = loadAccess(realm, shape, "return");
  const { kind, property } = iteration.returnLoad;
  if (kind === AccessKind.Dictionary && property.value === undefined) return null;
  return realm.root(createArrayIterator(realm, array, IterationKind.Values, index));
}

export const STEP_FUEL = 2;

/** Pays to take all the values of a plain array at once, as for stepping to its end. False for any other iterable. */
export function payForListed(realm: Realm, iterable: Value, stepFuel = STEP_FUEL): iterable is JSArray {
  if (!hasPlainIteration(realm, iterable) || !hasListedValues(realm, iterable)) return false;
  const mark = realm.markRoots();
  const { length } = realm.root(iterable).elements;
  realm.meter.charge(stepFuel * (length + 1));
  realm.meter.reserve(length * WORD_BYTES);
  realm.releaseRoots(mark);
  return true;
}

/** A new array of the values of a plain array, or `null` where `payForListed` is false. */
export function tryCopyListed(realm: Realm, iterable: Value, stepFuel = STEP_FUEL): JSArray | null {
  if (!payForListed(realm, iterable, stepFuel)) return null;
  const copy = createArray(realm);
  appendListed(realm, copy, iterable);
  return copy;
}

/** Visits each value, paying fuel, and closes the iterator if `visit` throws. Roots made in `visit` end with it. */
export function iterate(realm: Realm, iterable: Value, visit: (value: Value) => void, name = ""): void {
  const outerMark = realm.markRoots();
  const record = realm.root(hasPlainIteration(realm, realm.root(iterable)) ? null : getIterator(realm, iterable, name));
  const mark = realm.markRoots();
  for (let index = 0; ; index++) {
    realm.meter.charge(STEP_FUEL);
    const value = record === null ? arrayStep(realm, iterable as JSArray, index) : iteratorStepValue(realm, record);
    if (value === HOLE) break;
    try {
      visit(realm.root(value));
    } catch (thrown) {
      throw closeAfterThrow(realm, record?.iterator ?? iteratorToClose(realm, iterable as JSArray, index + 1), thrown);
    }
    realm.releaseRoots(mark);
  }
  realm.releaseRoots(outerMark);
}

const STEPS_AT_ONCE = 1024;

/** Appends all that an iterator has left to a rooted array that no guest has seen yet. */
export function appendRemaining(realm: Realm, array: JSArray, record: IteratorRecord, stepFuel: number): void {
  const { iterator, next } = record;
  const steps = isNative(next) ? next.data.definition.quietSteps : null;
  for (let count = STEPS_AT_ONCE; count === STEPS_AT_ONCE && steps?.isQuiet(iterator); ) {
    if (!isWritableDense(array.shape) || array.elements.length + count > MAX_DENSE_LENGTH) break;
    const values = steps.takeSteps((next as NativeObject).data.realm, iterator as never, count);
    count = values.length;
    appendDense(realm, array, values);
    realm.meter.charge(stepFuel * count);
  }
  for (;;) {
    realm.meter.charge(stepFuel);
    const value = iteratorStepValue(realm, record);
    if (value === HOLE) return;
    createDataPropertyOrThrow(realm, array, arrayLength(array), value);
  }
}

/** What an array's iterator gives at `index`, or `HOLE` at the end. */
export function arrayStep(realm: Realm, array: JSArray, index: number): Value {
  const element = denseElement(array, index);
  return element === HOLE && index < arrayLength(array) ? get(realm, array, index) : element;
}

/** IteratorToList, for any iterable. The list stays rooted. */
export function iterableToList(realm: Realm, iterable: Value, name = ""): Value[] {
  if (payForListed(realm, iterable)) return realm.root(listedValues(realm, iterable));
  const list = realm.root(emptyList());
  iterate(realm, iterable, (value) => appendToList(realm, list, value), name);
  return list;
}
