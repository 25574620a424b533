import { appendToList, MAX_DENSE_LENGTH } from "../../runtime/array-storage.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";

export const RESULT_FUEL = 6;

/** Adds to a rooted list of parts or matches, pays for that, and returns the new length. */
export function appendResult(realm: Realm, results: Value[], value: Value): number {
  if (results.length === MAX_DENSE_LENGTH) throw realm.rangeError("Invalid array length");
  appendToList(realm, results, value);
  realm.meter.charge(RESULT_FUEL);
  return results.length;
}
