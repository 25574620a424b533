// What only makes a guest faster: compiled code, and caches by name. It counts against the memory limit, but is given
// up where the guest would otherwise not fit.
import type { NamedKey } from "./values.ts";

/** A smaller cache is only counted. */
export const MIN_SPARE_BYTES = 2048;

export interface Spare {
  readonly bytes: number;
  invalidate(): void;
}

/** The text that a cache keeps alive through a key, which nothing else may hold. */
export function bytesOfKey(key: NamedKey): number {
  return 2 * (typeof key === "string" ? key : (key.description ?? "")).length;
}

/** Gives up the largest until `excess` bytes are free, or none if all would not do. Returns the bytes freed. */
export function shed(spares: Spare[], excess: number): number {
  if (spares.reduce((sum, { bytes }) => sum + bytes, 0) < excess) return 0;
  let freed = 0;
  for (const spare of spares.sort((first, second) => second.bytes - first.bytes)) {
    if (freed >= excess) break;
    freed += spare.bytes;
    spare.invalidate();
  }
  return freed;
}
