// The entries of a Map or a Set: lists in the order of insertion, and a host table from key to position. The host's own
// iterators are not used, because an idle one keeps every earlier version of its table alive, unseen by a census.
import type { Census } from "../../runtime/census.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { MAX_HOST_ENTRIES, tickForLookup } from "../../runtime/host-tables.ts";
import { LIST_BYTES, NO_VALUES, WORD_BYTES } from "../../runtime/layouts.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type Value } from "../../runtime/values.ts";
import { isBox, OverflowIndex } from "./overflow-index.ts";
import { HOST_ENTRY_BYTES, HOST_TABLE_BYTES } from "./split-map.ts";

export const MAX_COLLECTION_SIZE = 2 ** 24;
/** The object, an empty host table, and the room that a host list takes at its first `push`. */
const TABLE_BYTES = 96 + HOST_TABLE_BYTES + 3 * 17 * WORD_BYTES;
const ENTRY_BYTES = HOST_ENTRY_BYTES + 3 * WORD_BYTES;
const MIN_HOLES_TO_COMPACT = 32;
const COPY_FUEL = 4;
/** The list for integer keys grows at most this far for one key, and to this many slots for each entry. */
const MAX_DIRECT_GAP = 1024;
const MAX_DIRECT_SLOTS = 4;
/** Up to this many keys are searched in their list, since making a host table takes longer. */
const MAX_SEARCHED_KEYS = 8;
const NO_SERIALS: readonly number[] = [];
/** Never written. A table copies it in place of a literal, for the reason in cells.ts. */
const NO_POSITIONS: number[] = [];

/** CanonicalizeKeyedCollectionKey. */
export function canonicalKey(key: Value): Value {
  return key === 0 ? 0 : key;
}

function isWhole(key: Value): key is number {
  return typeof key === "number" && (key & 0x3fffffff) === key;
}

/** No method but `copy` costs fuel or runs a census, and a deadline leaves each one either done or not begun. */
export class OrderedTable {
  /** `HOLE` where an entry was deleted. */
  keys = emptyList();
  /** `NO_VALUES` in a Set. */
  values: Value[];
  size = 0;
  /** Every position before this one is a hole. */
  firstLive = 0;
  /** How many positions compacting and clearing have removed. A cursor's position holds while this stays the same. */
  dropped = 0;
  /** Each entry has a serial number: its position plus `dropped`, but for these first ones, which were moved. */
  private serials = NO_SERIALS;
  /** Positions by key, or -1, for integer keys that lie close together. Each key is in this list or in the host's tables. */
  private direct = NO_POSITIONS;
  /** `null` while `keys` is short, and has only what the host's `===` can find. */
  private index: Map<Value, number> | null = null;
  private overflow: OverflowIndex | null = null;
  /**
   * The key just deleted, which `index` still has as -1, or `HOLE`. The host keeps a deleted entry in its bucket, so a key
   * that it deleted and added over and over, as in a cache, would take time in proportion to the table.
   */
  private lingering: Value = HOLE;

  constructor(realm: Realm, hasValues: boolean) {
    this.values = hasValues ? emptyList() : NO_VALUES;
    realm.meter.allocate(TABLE_BYTES);
  }

  /** The key's position, or -1. */
  find(realm: Realm, key: Value): number {
    if (isWhole(key) && key < this.direct.length && this.direct[key] >= 0) return this.direct[key];
    const { index } = this;
    if (index === null) return this.keys.indexOf(key);
    tickForLookup(realm.meter, index);
    const position = index.get(key);
    if (position !== undefined) return position;
    return this.overflow === null ? -1 : this.overflow.find(realm, this.keys, key);
  }

  has(realm: Realm, key: Value): boolean {
    return this.find(realm, key) >= 0;
  }

  get(realm: Realm, key: Value): Value {
    const position = this.find(realm, key);
    return position < 0 ? undefined : this.values[position];
  }

  /** For a Map. */
  set(realm: Realm, key: Value, value: Value): void {
    const position = this.find(realm, key);
    if (position < 0) this.append(realm, key, value);
    else this.values[position] = value;
  }

  /** For a Set. */
  add(realm: Realm, key: Value): void {
    if (this.find(realm, key) < 0) this.append(realm, key, undefined);
  }

  /** For a key that it does not have. */
  append(realm: Realm, given: Value, value: Value): void {
    const { keys, values } = this;
    const key = canonicalKey(given);
    if (this.size >= MAX_COLLECTION_SIZE) {
      throw realm.rangeError(`${values === NO_VALUES ? "Set" : "Map"} maximum size exceeded`);
    }
    if (this.index === null && (keys.length >= MAX_SEARCHED_KEYS || isBox(key) || key !== key)) this.createIndex();
    if (!isWhole(key) || !this.enterDirectly(realm, key)) this.enterByHash(realm, key);
    realm.meter.allocate(ENTRY_BYTES);
    // Up to three lists move at the same entry.
    realm.meter.expectGrowth(3 * keys.length);
    keys.push(key);
    if (values !== NO_VALUES) values.push(value);
    this.size++;
  }

  delete(realm: Realm, given: Value): boolean {
    const position = this.find(realm, given);
    if (position < 0) return false;
    const { keys, direct, index, overflow } = this;
    const key = keys[position];
    if (this.isDirect(position)) {
      direct[key as number] = -1;
    } else if (index !== null && overflow !== null) {
      if (isBox(key) || !index.has(key)) overflow.remove(realm, key, position);
      index.delete(key);
    } else if (index !== null) {
      this.dropLingering();
      index.set(key, -1);
      this.lingering = key;
    }
    keys[position] = HOLE;
    if (this.values !== NO_VALUES) this.values[position] = undefined;
    this.size--;
    if (keys.length > 3 * this.size + MIN_HOLES_TO_COMPACT) this.compact(realm);
    return true;
  }

  clear(realm: Realm): void {
    if (this.keys.length > 0) this.replaceWith(new OrderedTable(realm, this.values !== NO_VALUES), NO_SERIALS);
  }

  /** The result is rooted. */
  copy(realm: Realm): OrderedTable {
    const copy = realm.root(new OrderedTable(realm, this.values !== NO_VALUES));
    const cursor = new Cursor(this);
    for (let position = cursor.advance(realm); position >= 0; position = cursor.advance(realm)) {
      realm.meter.charge(COPY_FUEL);
      if (copy.index !== null) tickForLookup(realm.meter, copy.index);
      copy.append(realm, this.keys[position], this.valueAt(position));
    }
    return copy;
  }

  /** Sees changes made meanwhile, as an iterator does. A Set gives each key twice. `visit` pays the fuel. */
  forEach(realm: Realm, visit: (key: Value, value: Value) => void): void {
    const cursor = new Cursor(this);
    for (let position = cursor.advance(realm); position >= 0; position = cursor.advance(realm)) {
      visit(this.keys[position], this.valueAt(position));
    }
  }

  valueAt(position: number): Value {
    return this.values === NO_VALUES ? this.keys[position] : this.values[position];
  }

  serialAt(position: number): number {
    return position < this.serials.length ? this.serials[position] : position + this.dropped;
  }

  /** The first position whose serial number is at least this one. */
  positionOf(serial: number): number {
    const { serials } = this;
    if (serial - this.dropped >= serials.length) return serial - this.dropped;
    let low = 0;
    let high = serials.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (serials[middle] < serial) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  trace(census: Census): void {
    this.dropLingering();
    const listBytes = LIST_BYTES + (this.serials.length + this.direct.length) * WORD_BYTES;
    census.add(TABLE_BYTES + listBytes + (this.index?.size ?? 0) * HOST_ENTRY_BYTES + (this.overflow?.bytes ?? 0));
    census.keys(this.keys);
    census.values(this.values);
  }

  private isDirect(position: number): boolean {
    const key = this.keys[position];
    return isWhole(key) && key < this.direct.length && this.direct[key] === position;
  }

  private dropLingering(): void {
    if (this.lingering !== HOLE) this.index?.delete(this.lingering);
    this.lingering = HOLE;
  }

  private createIndex(): void {
    const { keys } = this;
    this.index = new Map();
    for (let position = 0; position < keys.length; position++) {
      if (keys[position] !== HOLE && !this.isDirect(position)) this.index.set(keys[position], position);
    }
  }

  /** False where that would leave the list mostly empty. */
  private enterDirectly(realm: Realm, key: number): boolean {
    let { direct } = this;
    if (key < direct.length) {
      direct[key] = this.keys.length;
      return true;
    }
    if (key - direct.length > MAX_DIRECT_GAP || key > MAX_DIRECT_SLOTS * (this.size + 4)) return false;
    realm.meter.allocate((key - direct.length) * WORD_BYTES);
    if (direct === NO_POSITIONS) direct = this.direct = NO_POSITIONS.slice();
    while (direct.length < key) direct.push(-1);
    direct.push(this.keys.length);
    return true;
  }

  private enterByHash(realm: Realm, key: Value): void {
    const { index } = this;
    if (index === null) return;
    if (this.lingering === key && index.size < MAX_HOST_ENTRIES) this.lingering = HOLE;
    else this.dropLingering();
    const hasRoom = index.size < MAX_HOST_ENTRIES;
    if (!hasRoom || isBox(key)) {
      this.overflow ??= new OverflowIndex();
      this.overflow.add(realm, key, this.keys.length);
    }
    // The host table has a box too, so that the same cell is found again without reading its content.
    if (hasRoom) index.set(key, this.keys.length);
  }

  private compact(realm: Realm): void {
    const { keys } = this;
    const compacted = new OrderedTable(realm, this.values !== NO_VALUES);
    const serials: number[] = [];
    for (let position = this.firstLive; position < keys.length; position++) {
      if (keys[position] === HOLE) continue;
      realm.meter.tick(16);
      if (compacted.index !== null) tickForLookup(realm.meter, compacted.index);
      compacted.append(realm, keys[position], this.valueAt(position));
      serials.push(this.serialAt(position));
    }
    this.replaceWith(compacted, serials);
  }

  private replaceWith(other: OrderedTable, serials: readonly number[]): void {
    this.dropped += this.keys.length - other.size;
    this.keys = other.keys;
    this.values = other.values;
    this.size = other.size;
    this.firstLive = 0;
    this.serials = serials;
    this.direct = other.direct;
    this.index = other.index;
    this.overflow = other.overflow;
    this.lingering = HOLE;
  }
}

/** A place in a table, which survives any change to it. */
export class Cursor {
  readonly table: OrderedTable;
  private position = 0;
  /** Every entry with a lower serial number has been passed. */
  private serial = 0;
  private dropped: number;

  constructor(table: OrderedTable) {
    this.table = table;
    this.dropped = table.dropped;
  }

  /** The position of the next entry, or -1. */
  advance(realm: Realm): number {
    const { table } = this;
    const { keys } = table;
    if (this.dropped !== table.dropped) {
      this.dropped = table.dropped;
      this.position = table.positionOf(this.serial);
    }
    let { position } = this;
    if (position < keys.length && keys[position] === HOLE) position = this.skipHoles(realm);
    if (position >= keys.length) return -1;
    this.position = position + 1;
    this.serial = table.serialAt(position) + 1;
    return position;
  }

  /** Passes up to `most` entries in one copy. `null` where entries have been deleted. */
  takeListed(part: "keys" | "values", most: number): Value[] | null {
    const { table, position } = this;
    if (table.size !== table.keys.length || this.dropped !== table.dropped) return null;
    const list = part === "keys" || table.values === NO_VALUES ? table.keys : table.values;
    const taken = list.slice(position, position + most);
    this.position += taken.length;
    if (taken.length > 0) this.serial = table.serialAt(this.position - 1) + 1;
    return taken;
  }

  /** Of the entry that `advance` has just passed. */
  lastValue(): Value {
    return this.table.valueAt(this.position - 1);
  }

  /** Remembering where the leading holes end keeps "delete the oldest key" at constant cost. */
  private skipHoles(realm: Realm): number {
    const { table } = this;
    const { keys, firstLive } = table;
    const start = Math.max(this.position, firstLive);
    let position = start;
    while (position < keys.length && keys[position] === HOLE) position++;
    if (start === firstLive) table.firstLive = position;
    realm.meter.tick(position - start);
    return position;
  }
}
