// %AsyncIteratorPrototype%, and https://tc39.es/ecma262/#sec-async-from-sync-iterator-objects
import { call, callList } from "../../runtime/calls.ts";
import { intrinsic, method, type PropertyDefinition, variadicMethod } from "../../runtime/definitions.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import {
  closeAfterThrow,
  createIteratorResult,
  getIteratorDirect,
  getIteratorFromMethod,
  IteratorRecord,
  iteratorClose,
  requireIteratorResult,
} from "../../runtime/iteration.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { get, getMethod } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { argumentAt, isNullish, isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import {
  awaitValue,
  fulfillPromise,
  type JSPromise,
  Reaction,
  rejectPromise,
  resolvePromise,
  withPromise,
} from "./promises.ts";

const ASYNC_FROM_SYNC = new ObjectClass<IteratorRecord>("Async-from-Sync Iterator");

/** GetIterator(value, async). `name` is the iterable's source text, for the error. */
export function getAsyncIterator(realm: Realm, iterable: Value, name = ""): IteratorRecord {
  if (!isNullish(iterable)) {
    const asyncMethod = getMethod(realm, iterable, SYMBOLS.asyncIterator);
    if (asyncMethod !== undefined) return getAsyncIteratorFromMethod(realm, iterable, asyncMethod);
    const syncMethod = getMethod(realm, iterable, SYMBOLS.iterator);
    if (syncMethod !== undefined) {
      return createAsyncFromSyncIterator(realm, getIteratorFromMethod(realm, iterable, syncMethod));
    }
  }
  throw realm.typeError(`${name || realm.describe(iterable)} is not async iterable`);
}

export function getAsyncIteratorFromMethod(realm: Realm, iterable: Value, open: JSFunction): IteratorRecord {
  const iterator = call(realm, open, iterable);
  if (!isObject(iterator)) throw realm.typeError("Result of the Symbol.asyncIterator method is not an object");
  return getIteratorDirect(realm, iterator);
}

export function createAsyncFromSyncIterator(realm: Realm, record: IteratorRecord): IteratorRecord {
  const iterator = createSpecial(realm, ASYNC_FROM_SYNC, realm.intrinsic("AsyncFromSyncIterator.prototype"), record);
  return new IteratorRecord(iterator, get(realm, iterator, "next"));
}

/** Awaits the value of a sync iterator's result, and wraps it again. */
class Unwrapping extends Reaction {
  private readonly promise: JSPromise;
  private readonly isDone: boolean;
  /** The iterator that a rejection closes. */
  private readonly open: JSObject | null;

  constructor(realm: Realm, promise: JSPromise, isDone: boolean, open: JSObject | null) {
    super(realm);
    this.promise = promise;
    this.isDone = isDone;
    this.open = open;
  }

  protected react(isRejection: boolean, value: Value): void {
    const { realm, promise, open } = this;
    if (isRejection) {
      if (open !== null) closeAfterThrow(realm, open, new GuestThrow(value));
      rejectPromise(realm, promise, value);
    } else {
      resolvePromise(realm, promise, createIteratorResult(realm, value, this.isDone));
    }
  }
}

/** AsyncFromSyncIteratorContinuation. */
function continueWith(realm: Realm, promise: JSPromise, returned: Value, iterator: JSObject | null): void {
  const result = realm.root(requireIteratorResult(realm, returned));
  const isDone = Boolean(get(realm, result, "done"));
  const value = realm.root(get(realm, result, "value"));
  const open = isDone ? null : iterator;
  try {
    awaitValue(realm, value, new Unwrapping(realm, promise, isDone, open));
  } catch (thrown) {
    throw open === null ? thrown : closeAfterThrow(realm, open, thrown);
  }
}

type Forwarding = (realm: Realm, promise: JSPromise, record: IteratorRecord, values: Value[]) => void;

function forwarder(name: string, forward: Forwarding): PropertyDefinition {
  return variadicMethod(name, 1, (realm, receiver, values) =>
    withPromise(realm, (promise) =>
      forward(realm, promise, ASYNC_FROM_SYNC.require(realm, receiver, name).data, values),
    ),
  );
}

/** Settles a promise with nothing, once another has settled. */
class Discarding extends Reaction {
  private readonly promise: JSPromise;

  constructor(realm: Realm, promise: JSPromise) {
    super(realm);
    this.promise = promise;
  }

  protected react(isRejection: boolean, value: Value): void {
    if (isRejection) rejectPromise(this.realm, this.promise, value);
    else fulfillPromise(this.promise, undefined);
  }
}

export const ASYNC_ITERATOR_INTRINSICS = [
  intrinsic("AsyncIterator.prototype", [
    method(SYMBOLS.asyncIterator, 0, (_realm, receiver) => receiver),
    method(SYMBOLS.asyncDispose, 0, (realm, receiver) =>
      withPromise(realm, (promise) => {
        const close = getMethod(realm, receiver, "return");
        if (close === undefined) fulfillPromise(promise, undefined);
        else awaitValue(realm, call(realm, close, receiver), new Discarding(realm, promise));
      }),
    ),
  ]),
  intrinsic(
    "AsyncFromSyncIterator.prototype",
    [
      forwarder("next", (realm, promise, { iterator, next }, values) => {
        continueWith(realm, promise, callList(realm, next, iterator, values), iterator);
      }),
      forwarder("return", (realm, promise, { iterator }, values) => {
        const close = getMethod(realm, iterator, "return");
        if (close !== undefined) continueWith(realm, promise, callList(realm, close, iterator, values), null);
        else resolvePromise(realm, promise, createIteratorResult(realm, argumentAt(values, 0), true));
      }),
      forwarder("throw", (realm, promise, { iterator }, values) => {
        const raise = getMethod(realm, iterator, "throw");
        if (raise === undefined) {
          iteratorClose(realm, iterator);
          throw realm.typeError("The iterator does not provide a 'throw' method");
        }
        continueWith(realm, promise, callList(realm, raise, iterator, values), iterator);
      }),
    ],
    { parent: "AsyncIterator.prototype" },
  ),
];
