// The common cases of an access by index, on any object. They run no guest code and no census.
import { denseElement, type JSArray } from "./array-storage.ts";
import { ensureIndexedStore, type IndexedStore, indexedStoreOf } from "./indexed-store.ts";
import { Flags } from "./property.ts";
import { mayLendIndices } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import { HOLE, type JSObject, Kind, type Value } from "./values.ts";

/** A longer chain of prototypes needs the clock. */
export const MAX_QUICK_DEPTH = 8;

/** The element, own or inherited. It gives `missing` if there is none, and `unknown` if only the general path can tell. */
export function findByIndex(base: JSObject, index: number, missing: Value, unknown: Value): Value {
  let holder = base;
  for (let depth = 0; depth < MAX_QUICK_DEPTH; depth++) {
    const { shape } = holder;
    if (shape.exotic !== null) {
      if (shape.kind !== Kind.Array) return unknown;
      const element = denseElement(holder as JSArray, index);
      if (element !== HOLE) return element;
    }
    if (shape.indexed !== null) {
      const { dense, sparse } = indexedStoreOf(holder) as IndexedStore;
      if (index < dense.length && dense[index] !== HOLE) return dense[index];
      if (sparse !== null) {
        const position = sparse.find(index);
        if (position >= 0)
          return sparse.flagsAt(position) & Flags.Accessor ? unknown : (sparse.storedAt(position) as Value);
      }
    }
    if (shape.prototype === null) return missing;
    holder = shape.prototype;
  }
  return unknown;
}

/** `HOLE` where it cannot give the value. */
export function tryGetByIndex(base: JSObject, index: number): Value {
  return findByIndex(base, index, undefined, HOLE);
}

/** Overwrites a writable element in a store, or adds one to an ordinary object. False where that takes more. */
export function trySetByIndex(realm: Realm, base: JSObject, index: number, value: Value): boolean {
  const { shape } = base;
  if (shape.exotic !== null && shape.kind !== Kind.Array) return false;
  const store = indexedStoreOf(base);
  if (store !== null && index < store.dense.length && store.dense[index] !== HOLE) {
    store.dense[index] = value;
    return true;
  }
  const sparse = store?.sparse;
  const position = sparse ? sparse.find(index) : -1;
  if (sparse && position >= 0) {
    const flags = sparse.flagsAt(position);
    if (flags & Flags.Writable) sparse.replaceAt(position, value, flags);
    return (flags & Flags.Writable) !== 0;
  }
  if (shape.exotic !== null || !shape.isExtensible || mayLendIndices(shape.prototype)) return false;
  (store ?? ensureIndexedStore(realm, base)).put(realm, index, value, Flags.Default);
  store?.listIfDense(realm.meter);
  return true;
}
