// Iterator.zip and Iterator.zipKeyed: https://tc39.es/proposal-joint-iteration/
import { createArray } from "../../runtime/array-storage.ts";
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { getIterator, type IteratorRecord, iteratorClose, iteratorStepValue } from "../../runtime/iteration.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { createDataPropertyOrThrow, get, getOwnProperty, ownPropertyKeys } from "../../runtime/objects.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, isObject, type JSObject, type PropertyKey, type Value } from "../../runtime/values.ts";
import { recover } from "../control/recovery.ts";
import { createHelper, getIteratorFlattenable, type Helper, iteratorSkip, STEP_FUEL } from "./helper-objects.ts";

type Mode = "shortest" | "longest" | "strict";

/** IteratorCloseAll, for those not done. The first error wins, and `earlier` is one unless it is `HOLE`. */
function closeAll(realm: Realm, records: readonly IteratorRecord[], earlier: Value): void {
  const { reentries } = realm.stack;
  const held = realm.root({ error: earlier });
  const mark = realm.markRoots();
  for (let index = records.length - 1; index >= 0; index--) {
    realm.meter.charge(STEP_FUEL);
    if (records[index].isDone) continue;
    try {
      iteratorClose(realm, records[index].iterator);
    } catch (thrown) {
      const error = recover(realm, thrown, reentries);
      if (held.error === HOLE) held.error = error;
      realm.releaseRoots(mark);
    }
  }
  if (held.error !== HOLE) throw new GuestThrow(held.error);
}

class Zip implements Helper {
  readonly records: IteratorRecord[] = [];
  readonly padding = emptyList();
  /** Only for `zipKeyed`. */
  keys: PropertyKey[] | null = null;
  private readonly mode: Mode;
  private endedCount = 0;

  constructor(mode: Mode) {
    this.mode = mode;
  }

  add(realm: Realm, iterable: Value): void {
    realm.meter.allocate(3 * WORD_BYTES);
    this.records.push(getIteratorFlattenable(realm, iterable));
    this.padding.push(undefined);
  }

  step(realm: Realm): Value {
    const { reentries } = realm.stack;
    let row: Value[] | null = null;
    let error: Value = HOLE;
    try {
      row = this.nextRow(realm);
    } catch (thrown) {
      error = recover(realm, thrown, reentries);
    }
    if (row === null) {
      closeAll(realm, this.records, error);
      return HOLE;
    }
    if (this.keys === null) return createArray(realm, row);
    const result = createObject(realm, null, row.length);
    for (const [index, key] of this.keys.entries()) {
      realm.meter.tick(8);
      createDataPropertyOrThrow(realm, result, key, row[index]);
    }
    return result;
  }

  close(realm: Realm): void {
    closeAll(realm, this.records, HOLE);
  }

  /** `null` at the end. */
  private nextRow(realm: Realm): Value[] | null {
    const { records, mode } = this;
    const row = realm.root(emptyList());
    for (const [index, record] of records.entries()) {
      realm.meter.charge(STEP_FUEL);
      const wasDone = record.isDone;
      const value = wasDone ? HOLE : iteratorStepValue(realm, record);
      if (value === HOLE && !wasDone) {
        if (mode === "strict") this.requireAllEnded(realm, index);
        if (mode !== "longest" || ++this.endedCount === records.length) return null;
      }
      row.push(value === HOLE ? this.padding[index] : value);
    }
    return records.length === 0 ? null : row;
  }

  private requireAllEnded(realm: Realm, endedIndex: number): void {
    const hasMore = (record: IteratorRecord): boolean => {
      realm.meter.charge(STEP_FUEL);
      return !record.isDone && iteratorSkip(realm, record);
    };
    if (endedIndex > 0 || this.records.some(hasMore)) {
      throw realm.typeError('Iterators zipped in "strict" mode have different lengths');
    }
  }
}

function gatherList(realm: Realm, zip: Zip, iterables: JSObject, padding: JSObject | undefined): void {
  const input = realm.root(getIterator(realm, iterables));
  const { reentries } = realm.stack;
  try {
    for (let next = iteratorStepValue(realm, input); next !== HOLE; next = iteratorStepValue(realm, input)) {
      zip.add(realm, next);
      realm.meter.charge(STEP_FUEL);
    }
  } catch (thrown) {
    // The input is closed last.
    closeAll(realm, realm.root([input, ...zip.records.splice(0)]), recover(realm, thrown, reentries));
  }
  if (padding === undefined) return;
  const source = realm.root(getIterator(realm, padding));
  for (let index = 0; index < zip.records.length; index++) {
    realm.meter.charge(STEP_FUEL);
    const value = iteratorStepValue(realm, source);
    if (value === HOLE) return;
    zip.padding[index] = value;
  }
  iteratorClose(realm, source.iterator);
}

function gatherKeyed(realm: Realm, zip: Zip, iterables: JSObject, padding: JSObject | undefined): void {
  zip.keys = [];
  for (const key of realm.root(ownPropertyKeys(realm, iterables))) {
    realm.meter.charge(STEP_FUEL);
    const value = getOwnProperty(realm, iterables, key)?.enumerable ? get(realm, iterables, key) : undefined;
    if (value === undefined) continue;
    zip.add(realm, value);
    zip.keys.push(key);
  }
  if (padding === undefined) return;
  for (const [index, key] of zip.keys.entries()) {
    realm.meter.charge(STEP_FUEL);
    zip.padding[index] = get(realm, padding, key);
  }
}

function optionalObject(realm: Realm, value: Value, what: string): JSObject | undefined {
  if (value === undefined || isObject(value)) return value;
  throw realm.typeError(`The ${what} must be an object, not ${realm.describe(value)}`);
}

function readMode(realm: Realm, options: JSObject | undefined): Mode {
  const mode = options && get(realm, options, "mode");
  if (mode === undefined) return "shortest";
  if (mode === "shortest" || mode === "longest" || mode === "strict") return mode;
  throw realm.typeError(`The mode must be "shortest", "longest" or "strict", not ${realm.describe(mode)}`);
}

function zipper(name: string, gather: typeof gatherList): PropertyDefinition {
  return method(name, 1, (realm, _receiver, iterables, givenOptions) => {
    if (!isObject(iterables)) throw realm.typeError(`Iterator.${name} called on a non-object`);
    const options = optionalObject(realm, givenOptions, "options");
    const mode = readMode(realm, options);
    const padding = mode === "longest" ? options && get(realm, options, "padding") : undefined;
    const checkedPadding = realm.root(optionalObject(realm, padding, "padding"));
    const zip = realm.root(new Zip(mode));
    const { reentries } = realm.stack;
    try {
      gather(realm, zip, iterables, checkedPadding);
    } catch (thrown) {
      closeAll(realm, zip.records, recover(realm, thrown, reentries));
    }
    return createHelper(realm, zip);
  });
}

export const ZIPPERS = [zipper("zip", gatherList), zipper("zipKeyed", gatherKeyed)];
