// Where a cell keeps its properties, and what that weighs.
import { LargeCell, MediumCell, SmallCell, SpecialCell } from "./cells.ts";
import { emptyList, listOf } from "./host-lists.ts";
import type { Shape } from "./shape.ts";
import type { JSObject, SpecialObject, Value } from "./values.ts";

/** How many properties a cell holds in itself. */
export const enum Capacity {
  Special = 0,
  Small = 3,
  Medium = 8,
  Large = 20,
}

export const CAPACITIES = [Capacity.Special, Capacity.Small, Capacity.Medium, Capacity.Large] as const;

export const WORD_BYTES = 8;
/** What to count for one more element: its word, and a share of the spare room and the box that a double may need. */
export const APPENDED_BYTES = 2 * WORD_BYTES;
/** A host array's own header, and that of its store. */
export const LIST_BYTES = 48;
/** See double-fields.ts. */
export const DOUBLE_HOLDER_BYTES = LIST_BYTES + WORD_BYTES;

type Slots = { [Name in `s${0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9}`]: Value } & {
  [Name in `s1${0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9}`]: Value;
};

/** Shared by every cell that needs no list. Never written. */
export const NO_VALUES: Value[] = emptyList();

export function capacityFor(propertyCount: number): Capacity {
  if (propertyCount <= Capacity.Small) return Capacity.Small;
  return propertyCount <= Capacity.Medium ? Capacity.Medium : Capacity.Large;
}

export function cellBytes(capacity: Capacity): number {
  return (capacity === Capacity.Special ? 7 : 5 + capacity) * WORD_BYTES;
}

/** A first instance may be larger than its shape now says. */
export function bytesOfCell(cell: object, shape: Shape): number {
  return "s19" in cell ? cellBytes(Capacity.Large) : shape.bytes;
}

export function cellClassFor(capacity: Capacity): unknown {
  if (capacity === Capacity.Special) return SpecialCell;
  if (capacity === Capacity.Small) return SmallCell;
  return capacity === Capacity.Medium ? MediumCell : LargeCell;
}

/** Each class has a call of its own, so that the host can inline it. */
export function allocatePlain(shape: Shape): JSObject {
  if (shape.capacity === Capacity.Small) return new SmallCell(shape, NO_VALUES) as unknown as JSObject;
  if (shape.capacity === Capacity.Medium) return new MediumCell(shape, NO_VALUES) as unknown as JSObject;
  return new LargeCell(shape, NO_VALUES) as unknown as JSObject;
}

export function allocateSpecial<Data, Elements>(
  shape: Shape,
  elements: Elements,
  data: Data,
): SpecialObject<Data, Elements> {
  return new SpecialCell(shape, NO_VALUES, elements, data) as unknown as SpecialObject<Data, Elements>;
}

/** Slots from `Capacity.Large` up are in the spill list, whatever the cell's own capacity. */
export const FIRST_SPILL_SLOT = Capacity.Large;

export function slotFor(position: number, capacity: Capacity): number {
  return position < capacity ? position : FIRST_SPILL_SLOT + position - capacity;
}

export function readSlot(object: JSObject, slot: number): Value {
  const stored = readStored(object, slot);
  return Array.isArray(stored) ? stored[0] : stored;
}

/** A list is the holder of a double: see double-fields.ts. */
// biome-ignore format: one line a slot
export function readStored(object: JSObject, slot: number): Value | number[] {
  const slots = object as unknown as Slots;
  switch (slot) {
    case 0: return slots.s0;
    case 1: return slots.s1;
    case 2: return slots.s2;
    case 3: return slots.s3;
    case 4: return slots.s4;
    case 5: return slots.s5;
    case 6: return slots.s6;
    case 7: return slots.s7;
    case 8: return slots.s8;
    case 9: return slots.s9;
    case 10: return slots.s10;
    case 11: return slots.s11;
    case 12: return slots.s12;
    case 13: return slots.s13;
    case 14: return slots.s14;
    case 15: return slots.s15;
    case 16: return slots.s16;
    case 17: return slots.s17;
    case 18: return slots.s18;
    case 19: return slots.s19;
    default: return object.spill[slot - FIRST_SPILL_SLOT];
  }
}

// biome-ignore format: one line a slot
export function writeSlot(object: JSObject, slot: number, value: Value): void {
  const slots = object as unknown as Slots;
  switch (slot) {
    case 0: slots.s0 = value; return;
    case 1: slots.s1 = value; return;
    case 2: slots.s2 = value; return;
    case 3: slots.s3 = value; return;
    case 4: slots.s4 = value; return;
    case 5: slots.s5 = value; return;
    case 6: slots.s6 = value; return;
    case 7: slots.s7 = value; return;
    case 8: slots.s8 = value; return;
    case 9: slots.s9 = value; return;
    case 10: slots.s10 = value; return;
    case 11: slots.s11 = value; return;
    case 12: slots.s12 = value; return;
    case 13: slots.s13 = value; return;
    case 14: slots.s14 = value; return;
    case 15: slots.s15 = value; return;
    case 16: slots.s16 = value; return;
    case 17: slots.s17 = value; return;
    case 18: slots.s18 = value; return;
    case 19: slots.s19 = value; return;
    default: object.spill[slot - FIRST_SPILL_SLOT] = value;
  }
}

/** Fills the first unused slot. */
export function appendSlot(object: JSObject, slot: number, value: Value): void {
  if (slot < FIRST_SPILL_SLOT) writeSlot(object, slot, value);
  else if (slot === FIRST_SPILL_SLOT) object.spill = listOf(value, undefined, undefined, undefined);
  else if (slot - FIRST_SPILL_SLOT < object.spill.length) object.spill[slot - FIRST_SPILL_SLOT] = value;
  else object.spill.push(value);
}
