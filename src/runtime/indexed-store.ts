import { BYTES_PER_MS, type Meter } from "../limits/meter.ts";
import { emptyList } from "./host-lists.ts";
import { INDEX_ENTRY_BYTES, IndexTable } from "./index-table.ts";
import { LIST_BYTES, WORD_BYTES } from "./layouts.ts";
import { addProperty, readProperty } from "./named-properties.ts";
import { Flags, type Stored } from "./property.ts";
import type { Realm } from "./realm.ts";
import { INDEXED_KEY } from "./symbols.ts";
import { HOLE, type JSObject, type Value } from "./values.ts";

/** How far past its end the dense part grows to reach an index. */
const MAX_GAP = 64;
/** Well within the length that the host allows a list. */
const MAX_LISTED_LENGTH = 2 ** 24;
/** A shorter list is kept whatever it holds. */
const MIN_THINNED_LENGTH = 1024;

/** Whether its elements would take under half its memory as entries. It reads from the end, where a queue's are. */
export function isMostlyHoles(meter: Meter, length: number, elementAt: (index: number) => Value): boolean {
  let spareBytes = (length * WORD_BYTES) / 2;
  for (let index = length - 1; index >= 0 && spareBytes > 0; index--) {
    meter.tick(1);
    if (elementAt(index) !== HOLE) spareBytes -= INDEX_ENTRY_BYTES;
  }
  return spareBytes > 0;
}

/** A list that grows by gaps is looked at only as it doubles, which keeps the cost linear. */
export function passesPowerOfTwo(length: number, index: number): boolean {
  return Math.clz32(index + 1) < Math.clz32(length);
}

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
  sparse: IndexTable | null = null;
  /** Some property has had other attributes than the default. */
  hasHadAttributes = false;
  private isFrozen = false;

  constructor(dense: Value[] = emptyList()) {
    this.dense = dense;
  }

  has(index: number): boolean {
    const { dense, sparse } = this;
    return (index < dense.length && dense[index] !== HOLE) || (sparse !== null && sparse.find(index) >= 0);
  }

  find(index: number): IndexedProperty | undefined {
    const { dense, sparse } = this;
    if (index < dense.length && dense[index] !== HOLE) return new IndexedProperty(dense[index], Flags.Default);
    if (sparse === null) return undefined;
    const position = sparse.find(index);
    return position < 0 ? undefined : new IndexedProperty(sparse.storedAt(position), sparse.flagsAt(position));
  }

  put(realm: Realm, index: number, stored: Stored, flags: Flags): void {
    const { meter } = realm;
    const { length } = this.dense;
    if (index > length && index <= length + MAX_GAP && passesPowerOfTwo(length, index)) this.thinOut(realm);
    const { dense, sparse } = this;
    const position = sparse === null ? -1 : sparse.find(index);
    if (flags !== Flags.Default) this.hasHadAttributes = true;
    if (flags === Flags.Default && index <= dense.length + MAX_GAP) {
      if (position >= 0) sparse?.removeAt(meter, position);
      if (index >= dense.length) meter.allocate((index + 1 - dense.length) * WORD_BYTES);
      meter.expectGrowth(dense.length);
      while (dense.length <= index) dense.push(HOLE);
      dense[index] = stored as Value;
    } else if (position >= 0) {
      sparse?.replaceAt(position, stored, flags);
    } else {
      this.addEntry(realm, index, stored, flags);
    }
  }

  /** For an index that it has. */
  remove(realm: Realm, index: number): void {
    const { dense, sparse } = this;
    if (index < dense.length && dense[index] !== HOLE) dense[index] = HOLE;
    else sparse?.removeAt(realm.meter, sparse.find(index));
    if (realm.agent.samplesDeletion(dense.length)) this.thinOut(realm);
  }

  /** Drops a list that is mostly holes, and keeps its elements as entries. The store is whole wherever a limit strikes. */
  thinOut(realm: Realm): void {
    const { dense } = this;
    if (dense.length < MIN_THINNED_LENGTH || !isMostlyHoles(realm.meter, dense.length, (index) => dense[index])) return;
    for (let index = 0; index < dense.length; index++) {
      realm.meter.tick(2);
      if (dense[index] !== HOLE) this.addEntry(realm, index, dense[index], Flags.Default);
    }
    this.dense = emptyList();
  }

  /** For keys that start far from zero, or come in no order. The list takes no more memory than the entries did. */
  listIfDense(meter: Meter): void {
    const { dense, sparse } = this;
    if (sparse === null || this.hasHadAttributes || sparse.end > MAX_LISTED_LENGTH) return;
    if ((sparse.end - dense.length) * WORD_BYTES > sparse.size * INDEX_ENTRY_BYTES) return;
    this.listAll(meter, Math.max(sparse.end, dense.length));
    this.sparse = null;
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
    sparse?.drain(meter, (index, stored) => {
      dense[index] = stored as Value;
    });
  }

  /** Whether a property has one of these, which are writable or configurable. Only for an object that is not extensible. */
  hasAnyAttribute(meter: Meter, attributes: Flags): boolean {
    if (this.isFrozen) return false;
    for (const value of this.dense) {
      meter.tick(1);
      if (value !== HOLE) return true;
    }
    if (this.sparse?.hasAnyFlag(meter, attributes)) return true;
    this.isFrozen = attributes === (Flags.Writable | Flags.Configurable);
    return false;
  }

  /** Fills an empty store with the same properties. `fuel` is charged for each. */
  copyTo(realm: Realm, copy: IndexedStore, fuel: number): void {
    const { meter } = realm;
    const { dense, sparse } = this;
    for (let index = 0; index < dense.length; index++) {
      if (dense[index] === HOLE) meter.tick(1);
      else meter.charge(fuel);
    }
    meter.reserve(dense.length * WORD_BYTES);
    meter.expectMs((dense.length * WORD_BYTES) / BYTES_PER_MS);
    copy.dense = dense.slice();
    sparse?.forEach((index, stored, flags) => {
      meter.charge(fuel);
      copy.addEntry(realm, index, stored, flags);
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
    let isSorted = true;
    sparse?.forEach((index) => {
      meter.tick(4);
      isSorted &&= indices.length === 0 || indices[indices.length - 1] < index;
      indices.push(index);
    });
    return isSorted ? indices : sortIndices(meter, indices);
  }

  /** For an index that `sparse` does not have. */
  private addEntry(realm: Realm, index: number, stored: Stored, flags: Flags): void {
    this.sparse ??= new IndexTable(realm.meter);
    this.sparse.add(realm, index, stored, flags);
    if (index < this.dense.length) this.dense[index] = HOLE;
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
