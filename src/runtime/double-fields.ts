// The host allocates a new number at each store of a fraction into a slot, since all slots can hold anything. So where a
// field of numbers is overwritten with fractions, compiled code puts a list of one double in the slot, and writes to that.
// The slot may still hold a bare number, and any store may put one there. Only `readSlot` and `LoadSlot` see a holder.
import type { Meter } from "../limits/meter.ts";
import { DOUBLE_HOLDER_BYTES, FIRST_SPILL_SLOT } from "./layouts.ts";
import { IN_DICTIONARY, type Property } from "./property.ts";
import type { Value } from "./values.ts";

export function isFraction(value: Value): boolean {
  return typeof value === "number" && (value | 0) !== value;
}

/** Call it when a fraction has overwritten the property. Spilled slots are copied as they are, so they take no holders. */
export function noteFraction(meter: Meter, property: Property): void {
  const { slot, holdsOnlyNumbers, holderMeter } = property;
  if (holdsOnlyNumbers && holderMeter === null && slot !== IN_DICTIONARY && slot < FIRST_SPILL_SLOT)
    property.allowHolders(meter);
}

export function createHolder(meter: Meter, value: number): number[] {
  meter.allocated += DOUBLE_HOLDER_BYTES;
  const holder = [0.5];
  holder[0] = value;
  return holder;
}
