// How an array changes between dense and sparse as it fills and empties. Nothing here runs guest code.

import { ArrayOrigin, type JSArray, MAX_DENSE_LENGTH, makeSparse, type SparseLength } from "./array-storage.ts";
import { emptyList } from "./host-lists.ts";
import { INDEX_ENTRY_BYTES } from "./index-table.ts";
import { indexedStoreOf } from "./indexed-store.ts";
import { WORD_BYTES } from "./layouts.ts";
import { changeVariant, MAX_RESHAPED_PROPERTIES, removeProperty } from "./named-properties.ts";
import type { Property } from "./property.ts";
import type { Realm } from "./realm.ts";
import { ElementsKind } from "./shape.ts";
import { HOLE } from "./values.ts";

/** For an array that `isWasteful`. */
export function dropHoles(realm: Realm, array: JSArray): void {
  makeSparse(realm, array);
  indexedStoreOf(array)?.thinOut(realm);
}

/** Whether it is sparse, and nothing but its elements could keep it so. */
function mayBecomeDense(realm: Realm, { shape, data }: JSArray): boolean {
  if (shape.elementsKind !== ElementsKind.None || shape.dictionary !== null || !shape.isExtensible) return false;
  const { length, isWritable } = data as SparseLength;
  if (!isWritable || length > MAX_DENSE_LENGTH) return false;
  return !realm.agent.noIndexedPrototypes.isValid || shape.prototype?.shape.dictionary?.isBehindLists !== false;
}

/** Gives a list of holes to a sparse array that has a length and nothing else. May run a census, and may throw. */
export function tryDense(realm: Realm, array: JSArray): void {
  if (array.shape.indexed !== null || !mayBecomeDense(realm, array)) return;
  const { length } = array.data as SparseLength;
  realm.meter.reserve(length * WORD_BYTES);
  realm.meter.expectGrowth(length);
  const elements = emptyList();
  for (let index = 0; index < length; index++) {
    realm.meter.tick(1);
    elements.push(HOLE);
  }
  changeVariant(realm, array, ElementsKind.Tagged, true);
  array.elements = elements;
  array.data = null;
}

/**
 * For an array that is filled from its end, or in no order. It becomes dense once a list takes no more memory than its
 * store does, so the entries that were added pay for the change, in time too.
 */
export function regainDensity(realm: Realm, array: JSArray): void {
  const store = indexedStoreOf(array);
  if (store === null || store.hasHadAttributes) return;
  const { length } = array.data as SparseLength;
  const listedCount = store.dense.length;
  const entryCount = store.sparse?.size ?? 0;
  if ((length - listedCount) * WORD_BYTES > entryCount * INDEX_ENTRY_BYTES || listedCount > length) return;
  if (array.shape.count > MAX_RESHAPED_PROPERTIES || !mayBecomeDense(realm, array)) return;
  store.listAll(realm.meter, length);
  removeProperty(realm, array, array.shape.indexed as Property);
  changeVariant(realm, array, ElementsKind.Tagged, true);
  array.elements = store.dense;
  // Unboxing would read the whole list at each return, and a few entries do not pay for that.
  const origin = new ArrayOrigin(listedCount > entryCount);
  array.data = origin;
}
