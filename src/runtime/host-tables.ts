// What the host's `Map` and `Set` can cost, where a guest decides their keys or their size.
import type { Meter } from "../limits/meter.ts";
import { lengthOf } from "../regexp/host-text.ts";

interface HostTable {
  readonly size: number;
}

/** A host table rehashes all at once, so one that lasts holds no more than this. */
export const MAX_HOST_ENTRIES = 1 << 18;
const REHASHED_ENTRIES_PER_MS = 5000;

/** A guest can choose keys that collide in the host's hash, so a lookup may take time in proportion to the table. */
export function tickForLookup(meter: Meter, { size }: HostTable): void {
  if (size > 511) meter.tick(size >> 9);
}

/** Call it before adding to a table of any size that never loses an entry. That rehashes at each power of two. */
export function expectEntry(meter: Meter, { size }: HostTable): void {
  if (size >= MAX_HOST_ENTRIES && (size & (size - 1)) === 0) meter.expectMs(size / REHASHED_ENTRIES_PER_MS);
}

/** Both of those, for a key that may also be huge: see huge-keys.ts. */
export function tickForKey(meter: Meter, table: HostTable, key: unknown): void {
  meter.tick(typeof key === "string" ? 16 + lengthOf(key) : 16);
  tickForLookup(meter, table);
  expectEntry(meter, table);
}
