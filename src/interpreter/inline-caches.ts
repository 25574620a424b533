// Fills the caches of decoded instructions, after a step has done an access in full.
import { type Access, AccessKind } from "../runtime/access.ts";
import { DECODED_BYTES, Decoded, Form, NO_SHAPE, NOWHERE } from "../runtime/decoded.ts";
import { takesHolders } from "../runtime/double-fields.ts";
import { Capacity } from "../runtime/layouts.ts";
import { PLAIN } from "../runtime/object-class.ts";
import type { Realm } from "../runtime/realm.ts";
import { ElementsKind, Shape } from "../runtime/shape.ts";
import type { JSString } from "../runtime/values.ts";

/** The `note` of an access by name, where it is not a slot. A store has the complement of a slot that takes only numbers. */
export const enum Answer {
  /** `held` is a `Dictionary` access for a load. For a store it is an `Add`, or takes holders. It may have fired since. */
  Access = -1,
  TaggedLength = -2,
  StringLength = -3,
}

const MAX_CACHED_SHAPES = 4;

export const SHORT_STRING_SHAPE = new Shape(PLAIN, null, Capacity.Special, ElementsKind.None);

/** No later census would find what a dropped instruction holds, so it takes nothing. */
export function cacheShape(instruction: Decoded, shape: Shape | null): void {
  if (instruction.op !== Form.Dropped) instruction.shape = shape ?? NO_SHAPE;
}

export function cacheHeld(instruction: Decoded, held: unknown): void {
  if (instruction.op !== Form.Dropped) instruction.held = held;
}

/** The entry that has the shape, or else a new one. Once there is no room, the last is used again. */
function entryFor(realm: Realm, first: Decoded, shape: Shape): Decoded {
  let entry = first;
  for (let count = 1; entry.shape !== shape && entry.shape !== NO_SHAPE && count < MAX_CACHED_SHAPES; count++) {
    if (entry.target === NOWHERE) {
      realm.meter.allocateLate(DECODED_BYTES);
      entry.target = new Decoded(first.op, first.pc, NOWHERE);
    }
    entry = entry.target;
  }
  return entry;
}

function cache(realm: Realm, instruction: Decoded, shape: Shape | null, note: number, held: Access | null): void {
  if (shape === null || instruction.op === Form.Dropped) return;
  const entry = entryFor(realm, instruction, shape);
  entry.shape = shape;
  entry.note = note;
  entry.held = held;
}

export function cacheLoad(realm: Realm, instruction: Decoded, access: Access): void {
  const { kind, shape } = access;
  if (kind === AccessKind.Slot) cache(realm, instruction, shape, access.slot, null);
  else if (kind === AccessKind.Dictionary) cache(realm, instruction, shape, Answer.Access, access);
  else if (kind === AccessKind.ArrayLength && shape?.elementsKind === ElementsKind.Tagged)
    cache(realm, instruction, shape, Answer.TaggedLength, null);
}

/** `access` is one of `String.prototype`, or `null` for the length. */
export function cacheStringLoad(realm: Realm, instruction: Decoded, string: JSString, access: Access | null): void {
  const shape = typeof string === "string" ? SHORT_STRING_SHAPE : string.shape;
  cache(realm, instruction, shape, access === null ? Answer.StringLength : Answer.Access, access);
}

export function cacheStore(realm: Realm, instruction: Decoded, access: Access): void {
  const { kind, shape, slot, property } = access;
  if (kind === AccessKind.Add || (kind === AccessKind.Slot && takesHolders(property)))
    cache(realm, instruction, shape, Answer.Access, access);
  else if (kind === AccessKind.Slot) cache(realm, instruction, shape, property.holdsOnlyNumbers ? ~slot : slot, null);
}
