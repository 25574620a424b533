// The steps with which every method of Iterator.prototype begins, and the checks of its arguments.
import { call } from "../../runtime/calls.ts";
import { toNumber } from "../../runtime/conversions.ts";
import { closeAfterThrow, getIteratorDirect, type IteratorRecord } from "../../runtime/iteration.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isObject, type Value } from "../../runtime/values.ts";

/** Checks the receiver, then the arguments, and closes the receiver if they are wrong. The record is rooted. */
export function openReceiver<Checked>(
  realm: Realm,
  receiver: Value,
  name: string,
  check: () => Checked,
): [IteratorRecord, Checked] {
  if (!isObject(receiver)) throw realm.typeError(`Iterator.prototype.${name} called on a non-object`);
  let checked: Checked;
  try {
    checked = check();
  } catch (thrown) {
    throw closeAfterThrow(realm, receiver, thrown);
  }
  return [realm.root(getIteratorDirect(realm, receiver)), checked];
}

/** Calls back with a value and its index, and closes the iterator if that throws. */
export function callOrClose(realm: Realm, source: IteratorRecord, callback: Value, value: Value, index: number): Value {
  const mark = realm.markRoots();
  try {
    const result = call(realm, callback, undefined, realm.root(value), index);
    realm.releaseRoots(mark);
    return result;
  } catch (thrown) {
    throw closeAfterThrow(realm, source.iterator, thrown);
  }
}

function requireCountRange(realm: Realm, count: number): number {
  if (count === Infinity || (count > -1 && count <= Number.MAX_SAFE_INTEGER)) return Math.trunc(count);
  throw realm.rangeError(`Invalid count: ${count}`);
}

function requireWhole(realm: Realm, value: Value): number {
  if (typeof value === "number" && Math.trunc(value) === value) return value;
  throw realm.typeError(`${realm.describe(value)} is not an integer`);
}

/** For `take` and `drop`. */
export function toCount(realm: Realm, value: Value): number {
  return requireCountRange(realm, toNumber(realm, value));
}

/** For `includes`, which converts nothing. */
export function requireCount(realm: Realm, value: Value): number {
  return value === undefined ? 0 : requireCountRange(realm, requireWhole(realm, value));
}

/** For `chunks` and `windows`. */
export function requireGroupSize(realm: Realm, value: Value): number {
  const size = requireWhole(realm, value);
  if (!Number.isFinite(size)) throw realm.typeError(`${size} is not an integer`);
  if (size < 1 || size > 2 ** 32 - 1) throw realm.rangeError(`Invalid size: ${size}`);
  return size;
}
