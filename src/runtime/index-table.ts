// The elements that no list holds. A host table will not do: a guest can choose integers that collide in it, it slows
// down as one key comes and goes, and nothing can interrupt it as it grows.
import { BYTES_PER_MS, type Meter } from "../limits/meter.ts";
import type { Census } from "./census.ts";
import { emptyList, filledList } from "./host-lists.ts";
import { WORD_BYTES } from "./layouts.ts";
import type { Flags, Stored } from "./property.ts";
import type { Realm } from "./realm.ts";

/** With its share of the buckets, and of the list's spare room. */
export const INDEX_ENTRY_BYTES = 64;
/** The object, its first buckets, and the room that its list takes at the first entry. */
const TABLE_BYTES = 40 * WORD_BYTES;
const MAX_SIZE = 2 ** 24;
const NONE = -1;
/** Never written. */
const FIRST_BUCKETS = filledList(8, NONE) as number[];
const MAX_BUCKETS_PER_ENTRY = 8;

const enum Field {
  /** As an int32. */
  Index,
  Stored,
  Flags,
  /** The position of the next entry in the bucket. */
  Next,
  Count,
}

/** A position holds until the next removal. A limit leaves each change either done or not begun. */
export class IndexTable {
  private entries = emptyList() as number[];
  /** The position of each bucket's first entry. Their number is a power of two. */
  private buckets = FIRST_BUCKETS.slice();
  private seed = 0;
  /** Past every index that it has had. */
  end = 0;

  constructor(meter: Meter) {
    meter.allocate(TABLE_BYTES);
  }

  get size(): number {
    return this.entries.length / Field.Count;
  }

  /** The entry's position, or a negative number. */
  find(index: number): number {
    const { entries, buckets } = this;
    const key = index | 0;
    let position = buckets[bucketOf(key, this.seed, buckets)];
    while (position !== NONE && entries[position + Field.Index] !== key) position = entries[position + Field.Next];
    return position;
  }

  storedAt(position: number): Stored {
    return this.entries[position + Field.Stored];
  }

  flagsAt(position: number): Flags {
    return this.entries[position + Field.Flags];
  }

  replaceAt(position: number, stored: Stored, flags: Flags): void {
    this.entries[position + Field.Stored] = stored as number;
    this.entries[position + Field.Flags] = flags;
  }

  /** For an index that it does not have. */
  add(realm: Realm, index: number, stored: Stored, flags: Flags): void {
    const { meter } = realm;
    const { size } = this;
    if (size >= MAX_SIZE) throw realm.rangeError("Too many sparse elements in one object");
    if (size >= this.buckets.length) this.rehash(meter);
    const { entries, buckets } = this;
    const bucket = bucketOf(index | 0, this.seed, buckets);
    meter.allocate(INDEX_ENTRY_BYTES);
    meter.expectGrowth(entries.length);
    entries.push(index | 0, stored as number, flags, buckets[bucket]);
    buckets[bucket] = entries.length - Field.Count;
    if (index >= this.end) this.end = index + 1;
  }

  /** The last entry takes its place. */
  removeAt(meter: Meter, position: number): void {
    if (this.buckets.length > MAX_BUCKETS_PER_ENTRY * this.size) this.rehash(meter);
    const { entries } = this;
    const last = entries.length - Field.Count;
    this.relink(position, entries[position + Field.Next]);
    if (position !== last) this.relink(last, position);
    for (let field = Field.Count - 1; field >= 0; field--) {
      entries[position + field] = entries[last + field];
      entries.pop();
    }
  }

  /** In the order of their adding, unless some were removed. `visit` watches the clock, and leaves the table as it is. */
  forEach(visit: (index: number, stored: Stored, flags: Flags) => void): void {
    const { entries } = this;
    for (let position = 0; position < entries.length; position += Field.Count)
      visit(entries[position + Field.Index] >>> 0, this.storedAt(position), this.flagsAt(position));
  }

  hasAnyFlag(meter: Meter, flags: Flags): boolean {
    for (let position = 0; position < this.entries.length; position += Field.Count) {
      meter.tick(1);
      if (this.flagsAt(position) & flags) return true;
    }
    return false;
  }

  /** Removes each entry, and then hands it over. */
  drain(meter: Meter, take: (index: number, stored: Stored) => void): void {
    for (let position = this.entries.length - Field.Count; position >= 0; position -= Field.Count) {
      meter.tick(16);
      const index = this.entries[position + Field.Index] >>> 0;
      const stored = this.storedAt(position);
      this.removeAt(meter, position);
      take(index, stored);
    }
  }

  trace(census: Census): void {
    census.add(TABLE_BYTES + this.size * (INDEX_ENTRY_BYTES - Field.Count * WORD_BYTES));
    census.values(this.entries);
  }

  /** Makes what leads to the entry at `position` lead to `target`. */
  private relink(position: number, target: number): void {
    const { entries, buckets } = this;
    const bucket = bucketOf(entries[position + Field.Index], this.seed, buckets);
    let earlier = buckets[bucket];
    if (earlier === position) {
      buckets[bucket] = target;
      return;
    }
    while (entries[earlier + Field.Next] !== position) earlier = entries[earlier + Field.Next];
    entries[earlier + Field.Next] = target;
  }

  /** Gives it about two buckets for each entry. Every position stays as it is. */
  private rehash(meter: Meter): void {
    meter.expectMs((this.size * INDEX_ENTRY_BYTES) / BYTES_PER_MS);
    const entries = this.entries.slice();
    const buckets = filledList(2 ** (32 - Math.clz32(this.size)), NONE) as number[];
    const seed = (Math.random() * 2 ** 30) | 0;
    for (let position = 0; position < entries.length; position += Field.Count) {
      meter.tick(8);
      const bucket = bucketOf(entries[position + Field.Index], seed, buckets);
      entries[position + Field.Next] = buckets[bucket];
      buckets[bucket] = position;
    }
    this.entries = entries;
    this.buckets = buckets;
    this.seed = seed;
  }
}

function bucketOf(key: number, seed: number, buckets: readonly number[]): number {
  const mixed = Math.imul(key ^ seed, 0x9e3779b1);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
  return (again ^ (again >>> 16)) & (buckets.length - 1);
}
