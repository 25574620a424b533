import { BYTES_PER_MS, type Meter } from "../limits/meter.ts";
import { emptyList } from "./host-lists.ts";
import { LIST_BYTES, WORD_BYTES } from "./layouts.ts";
import { addProperty, readProperty } from "./named-properties.ts";
import { Flags, type Stored } from "./property.ts";
import type { Realm } from "./realm.ts";
import { INDEXED_KEY } from "./symbols.ts";
import { HOLE, type JSObject, type Value } from "./values.ts";

/** How far past its end the dense part grows to reach an index. */
const MAX_GAP = 64;
export const SPARSE_ENTRY_BYTES = 80;

export class IndexedProperty {
  readonly stored: Stored;
  readonly flags: Flags;

  constructor(stored: Stored, flags: Flags) {
    this.stored = stored;
    this.flags = flags;
  }
}

/** The indexed properties of an object that is not a dense array. An index is in one part or the other. */
export class IndexedStore {
  /** Properties with the default attributes, and `HOLE`s. */
  dense: Value[];
  sparse: Map<number, IndexedProperty> | null = null;
  /** Some property has had other attributes than the default. */
  hasHadAttributes = false;
  private isFrozen = false;

  constructor(dense: Value[] = emptyList()) {
    this.dense = dense;
  }

  find(index: number): IndexedProperty | undefined {
    const stored = index < this.dense.length ? this.dense[index] : HOLE;
    return stored === HOLE ? this.sparse?.get(index) : new IndexedProperty(stored, Flags.Default);
  }

  put(meter: Meter, index: number, stored: Stored, flags: Flags): void {
    const { dense } = this;
    if (flags === Flags.Default && index <= dense.length + MAX_GAP) {
      if (index >= dense.length) meter.allocate((index + 1 - dense.length) * WORD_BYTES);
      meter.expectGrowth(dense.length);
      while (dense.length <= index) dense.push(HOLE);
      dense[index] = stored as Value;
      this.sparse?.delete(index);
      return;
    }
    if (index < dense.length) dense[index] = HOLE;
    meter.allocate(SPARSE_ENTRY_BYTES);
    if (flags !== Flags.Default) this.hasHadAttributes = true;
    this.sparse ??= new Map();
    this.sparse.set(index, new IndexedProperty(stored, flags));
  }

  remove(index: number): void {
    if (index < this.dense.length) this.dense[index] = HOLE;
    this.sparse?.delete(index);
  }

  /** Moves every property to `dense`. All have the default attributes. The store is whole wherever a limit strikes. */
  listAll(meter: Meter, length: number): void {
    const { dense, sparse } = this;
    meter.allocateLate((length - dense.length) * WORD_BYTES);
    meter.expectGrowth(length);
    while (dense.length < length) {
      meter.tick(1);
      dense.push(HOLE);
    }
    sparse?.forEach(({ stored }, index) => {
      meter.tick(16);
      dense[index] = stored as Value;
      sparse.delete(index);
    });
  }

  /** Whether a property has one of these, which are writable or configurable. Only for an object that is not extensible. */
  hasAnyAttribute(meter: Meter, attributes: Flags): boolean {
    if (this.isFrozen) return false;
    for (const value of this.dense) {
      meter.tick(1);
      if (value !== HOLE) return true;
    }
    for (const { flags } of this.sparse?.values() ?? []) {
      meter.tick(4);
      if (flags & attributes) return true;
    }
    this.isFrozen = attributes === (Flags.Writable | Flags.Configurable);
    return false;
  }

  /** Fills an empty store with the same properties. `fuel` is charged for each. */
  copyTo(meter: Meter, copy: IndexedStore, fuel: number): void {
    const { dense, sparse } = this;
    for (let index = 0; index < dense.length; index++) {
      if (dense[index] === HOLE) meter.tick(1);
      else meter.charge(fuel);
    }
    meter.reserve(dense.length * WORD_BYTES);
    meter.expectMs((dense.length * WORD_BYTES) / BYTES_PER_MS);
    copy.dense = dense.slice();
    if (sparse === null) return;
    const copied = new Map<number, IndexedProperty>();
    copy.sparse = copied;
    meter.expectGrowth(sparse.size);
    sparse.forEach((property, index) => {
      meter.charge(fuel);
      meter.allocate(SPARSE_ENTRY_BYTES);
      copied.set(index, property);
    });
  }

  /** Ascending. */
  indices(meter: Meter): number[] {
    const { dense, sparse } = this;
    const indices: number[] = [];
    meter.expectGrowth(dense.length + (sparse?.size ?? 0));
    for (let index = 0; index < dense.length; index++) {
      meter.tick(1);
      if (dense[index] !== HOLE) indices.push(index);
    }
    if (sparse === null) return indices;
    let isSorted = true;
    for (const index of sparse.keys()) {
      meter.tick(4);
      isSorted &&= indices.length === 0 || indices[indices.length - 1] < index;
      indices.push(index);
    }
    return isSorted ? indices : sortIndices(meter, indices);
  }
}

/** The comparison watches the clock, which a typed array's faster sort could not. */
function sortIndices(meter: Meter, indices: number[]): number[] {
  return indices.sort((left, right) => {
    meter.tick(4);
    return left - right;
  });
}

export function indexedStoreOf(object: JSObject): IndexedStore | null {
  const { indexed } = object.shape;
  return indexed === null ? null : (readProperty(object, indexed) as unknown as IndexedStore);
}

export function ensureIndexedStore(realm: Realm, object: JSObject): IndexedStore {
  const known = indexedStoreOf(object);
  if (known !== null) return known;
  if (object.shape.dictionary?.isBehindLists) realm.agent.noIndexedPrototypes.invalidate();
  const store = new IndexedStore();
  realm.meter.allocate(2 * LIST_BYTES);
  addProperty(realm, object, INDEXED_KEY, store as unknown as Value, Flags.Hidden, false);
  return store;
}
