import { toIntegerOrInfinity, toRelativeIndex } from "../../runtime/conversions.ts";
import { listOf } from "../../runtime/host-lists.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, type Value } from "../../runtime/values.ts";
import { requireSafeLength } from "./elements.ts";

export interface SpliceRange {
  readonly start: number;
  /** How many elements go. */
  readonly count: number;
  /** What comes in their place. */
  readonly items: Value[];
}

/** Reads the arguments of `splice` and `toSpliced`. */
export function spliceRange(realm: Realm, values: Value[], length: number): SpliceRange {
  const start = toRelativeIndex(realm, argumentAt(values, 0), length, 0);
  const wanted = values.length === 0 ? 0 : values.length === 1 ? length : toIntegerOrInfinity(realm, values[1]);
  const count = Math.min(Math.max(wanted, 0), length - start);
  const items = values.length > 2 ? values.slice(2) : listOf<Value>();
  requireSafeLength(realm, length - count + items.length);
  return { start, count, items };
}
