// The host allocates a new number at each store of a fraction into a slot, since all slots can hold anything. So where a
// field of numbers is overwritten with fractions, the slot gets a list of one double, and later stores write to that.
// The slot may still hold a bare number, and any store may put one there. Only `readSlot` and `LoadSlot` see a holder.
import type { Meter } from "../limits/meter.ts";
import { DOUBLE_HOLDER_BYTES, FIRST_SPILL_SLOT, readStored, writeSlot } from "./layouts.ts";
import { IN_DICTIONARY, type Property } from "./property.ts";
import type { Realm } from "./realm.ts";
import type { JSObject, Value } from "./values.ts";

export function isFraction(value: Value): boolean {
  return typeof value === "number" && (value | 0) !== value;
}

/** Call it when a fraction has overwritten the property. Spilled slots are copied as they are, so they take no holders. */
export function noteFraction({ agent, meter }: Realm, property: Property): void {
  if (!agent.compiler.unboxesDoubles) return;
  const { slot, holdsOnlyNumbers, holderMeter } = property;
  if (holdsOnlyNumbers && holderMeter === null && slot !== IN_DICTIONARY && slot < FIRST_SPILL_SLOT)
    property.allowHolders(meter);
}

export function takesHolders({ holderMeter, holdsOnlyNumbers }: Property): boolean {
  return holderMeter !== null && holdsOnlyNumbers;
}

/**
 * Overwrites an own property through its holder, which it makes if there is none. The interpreter gains nothing by that
 * itself. But the host discards a compiled reader each time that one of its loads first meets the other form.
 */
export function tryStoreDouble(object: JSObject, property: Property, value: Value): boolean {
  if (!takesHolders(property) || typeof value !== "number") return false;
  const stored = readStored(object, property.slot);
  if (Array.isArray(stored)) stored[0] = value;
  else writeSlot(object, property.slot, createHolder(property.holderMeter as Meter, value) as unknown as Value);
  return true;
}

export function createHolder(meter: Meter, value: number): number[] {
  meter.allocated += DOUBLE_HOLDER_BYTES;
  const holder = [0.5];
  holder[0] = value;
  return holder;
}
