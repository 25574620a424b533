import type { Meter } from "../../limits/meter.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { MAX_HOST_ENTRIES, tickForLookup } from "../../runtime/host-tables.ts";

/** What an entry takes in a host table, on average. */
export const HOST_ENTRY_BYTES = 44;
export const HOST_TABLE_BYTES = 200;

/** A table of any size, as a list of host tables. Keys are compared as the host compares them. */
export class SplitMap<Key, Item> {
  parts = listOf<Map<Key, Item>>();

  get(meter: Meter, key: Key): Item | undefined {
    const { parts } = this;
    for (let index = 0; index < parts.length; index++) {
      tickForLookup(meter, parts[index]);
      const item = parts[index].get(key);
      if (item !== undefined) return item;
    }
    return undefined;
  }

  has(meter: Meter, key: Key): boolean {
    return this.partWith(meter, key) !== null;
  }

  set(meter: Meter, key: Key, item: Item): void {
    const part = this.partWith(meter, key);
    if (part === null) this.add(meter, key, item);
    else part.set(key, item);
  }

  /** For a key that it does not have. Never throws. */
  add(meter: Meter, key: Key, item: Item): void {
    const { parts } = this;
    let index = 0;
    while (index < parts.length && parts[index].size >= MAX_HOST_ENTRIES) index++;
    if (index === parts.length) {
      meter.allocate(HOST_TABLE_BYTES);
      parts.push(new Map());
    }
    meter.allocate(HOST_ENTRY_BYTES);
    parts[index].set(key, item);
  }

  delete(meter: Meter, key: Key): boolean {
    return this.partWith(meter, key)?.delete(key) ?? false;
  }

  dropEmptyParts(): void {
    this.parts = this.parts.filter((part) => part.size > 0);
  }

  private partWith(meter: Meter, key: Key): Map<Key, Item> | null {
    const { parts } = this;
    for (let index = 0; index < parts.length; index++) {
      tickForLookup(meter, parts[index]);
      if (parts[index].has(key)) return parts[index];
    }
    return null;
  }
}
