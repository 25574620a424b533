// https://tc39.es/ecma262/#sec-array.fromasync, as a reaction that goes from one `await` to the next.
import { call } from "../../runtime/calls.ts";
import { requireCallable, toObject } from "../../runtime/conversions.ts";
import { method } from "../../runtime/definitions.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import { getIteratorFromMethod, type IteratorRecord, requireIteratorResult } from "../../runtime/iteration.ts";
import { createDataPropertyOrThrow, get, getMethod, lengthOfArrayLike, set } from "../../runtime/objects.ts";
import { indexToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import type { JSObject, Value } from "../../runtime/values.ts";
import { createAsyncFromSyncIterator, getAsyncIteratorFromMethod } from "../control/async-iterators.ts";
import {
  awaitValue,
  type JSPromise,
  Reaction,
  rejectPromise,
  resolvePromise,
  withPromise,
} from "../control/promises.ts";
import { recover } from "../control/recovery.ts";
import { createResult } from "./constructor.ts";

/** What is being awaited, or worked on after its `await`. */
const enum Phase {
  Reading,
  /** From here on an error closes the iterator. */
  Mapping,
  Closing,
}

interface Collection {
  readonly promise: JSPromise;
  readonly result: JSObject;
  readonly mapper: Value;
  readonly thisArgument: Value;
}

abstract class Collector extends Reaction {
  protected readonly collection: Collection;
  protected index = 0;
  protected phase = Phase.Reading;

  constructor(realm: Realm, collection: Collection) {
    super(realm);
    this.collection = collection;
  }

  /** Awaits the next item, or finishes. */
  abstract read(): void;
  protected abstract receive(item: Value): void;

  protected react(isRejection: boolean, value: Value): void {
    const { reentries } = this.realm.stack;
    try {
      if (isRejection || this.phase === Phase.Closing) throw new GuestThrow(value);
      if (this.phase === Phase.Reading) this.receive(value);
      else this.store(value);
    } catch (thrown) {
      this.fail(recover(this.realm, thrown, reentries));
    }
  }

  protected map(value: Value): void {
    const { mapper, thisArgument } = this.collection;
    this.phase = Phase.Mapping;
    if (mapper === undefined) this.store(value);
    else awaitValue(this.realm, call(this.realm, mapper, thisArgument, value, this.index), this);
  }

  protected finish(): void {
    const { promise, result } = this.collection;
    set(this.realm, result, "length", this.index);
    resolvePromise(this.realm, promise, result);
  }

  protected fail(error: Value): void {
    rejectPromise(this.realm, this.collection.promise, error);
  }

  private store(value: Value): void {
    createDataPropertyOrThrow(this.realm, this.collection.result, indexToKey(this.index++), value);
    this.phase = Phase.Reading;
    this.read();
  }
}

class ArrayLikeCollector extends Collector {
  private readonly source: JSObject;
  private readonly length: number;

  constructor(realm: Realm, collection: Collection, source: JSObject, length: number) {
    super(realm, collection);
    this.source = source;
    this.length = length;
  }

  read(): void {
    if (this.index === this.length) this.finish();
    else awaitValue(this.realm, get(this.realm, this.source, indexToKey(this.index)), this);
  }

  protected receive(item: Value): void {
    this.map(item);
  }
}

class IteratorCollector extends Collector {
  private readonly source: IteratorRecord;
  private firstError: Value = undefined;

  constructor(realm: Realm, collection: Collection, source: IteratorRecord) {
    super(realm, collection);
    this.source = source;
  }

  read(): void {
    awaitValue(this.realm, call(this.realm, this.source.next, this.source.iterator), this);
  }

  protected receive(item: Value): void {
    const result = requireIteratorResult(this.realm, item);
    if (get(this.realm, result, "done")) this.finish();
    else this.map(get(this.realm, result, "value"));
  }

  /** AsyncIteratorClose ignores whatever closing gives or throws. */
  protected override fail(error: Value): void {
    if (this.phase !== Phase.Closing) this.firstError = error;
    if (this.phase !== Phase.Mapping || !this.startClosing()) super.fail(this.firstError);
  }

  /** False if there is nothing to await. */
  private startClosing(): boolean {
    const { realm } = this;
    const { iterator } = this.source;
    const { reentries } = realm.stack;
    this.phase = Phase.Closing;
    try {
      const close = getMethod(realm, iterator, "return");
      if (close !== undefined) awaitValue(realm, call(realm, close, iterator), this);
      return close !== undefined;
    } catch (thrown) {
      recover(realm, thrown, reentries);
      return false;
    }
  }
}

function openIterator(realm: Realm, items: Value): IteratorRecord | null {
  const asyncMethod = getMethod(realm, items, SYMBOLS.asyncIterator);
  if (asyncMethod !== undefined) return getAsyncIteratorFromMethod(realm, items, asyncMethod);
  const syncMethod = getMethod(realm, items, SYMBOLS.iterator);
  return syncMethod ? createAsyncFromSyncIterator(realm, getIteratorFromMethod(realm, items, syncMethod)) : null;
}

export const fromAsync = method("fromAsync", 1, (realm, maker, items, mapper, thisArgument) =>
  withPromise(realm, (promise) => {
    if (mapper !== undefined) requireCallable(realm, mapper);
    const record = realm.root(openIterator(realm, items));
    if (record !== null) {
      const result = createResult(realm, maker);
      realm.root(new IteratorCollector(realm, { promise, result, mapper, thisArgument }, record)).read();
      return;
    }
    const source = realm.root(toObject(realm, items));
    const length = lengthOfArrayLike(realm, source);
    const result = createResult(realm, maker, length);
    realm.root(new ArrayLikeCollector(realm, { promise, result, mapper, thisArgument }, source, length)).read();
  }),
);
