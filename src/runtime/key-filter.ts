// A shape keeps one bit for each of its keys. Most searches for a key that it lacks then end without a call into the host.
import { lengthOf, unitAt } from "../regexp/host-text.ts";
import type { NamedKey } from "./values.ts";

/** With the two of `KeyBit` above them, a filter is a small integer on every host. */
const NAME_BITS = 28;
const ZERO = 48;

export const enum KeyBit {
  Symbol = 0x1000_0000,
  /** A name that starts with a digit, and so may spell an index. */
  Numeral = 0x2000_0000,
}

export function bitOfKey(key: NamedKey): number {
  if (typeof key !== "string") return KeyBit.Symbol;
  const length = lengthOf(key);
  if (length === 0) return 1;
  const first = unitAt(key, 0);
  return (first - ZERO) >>> 0 < 10 ? KeyBit.Numeral : 1 << ((((first + 5 * length) & 31) * NAME_BITS) >> 5);
}
