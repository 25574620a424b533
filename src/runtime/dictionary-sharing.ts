// Brings a dictionary that is read by name back to a shared shape, so that one cache serves all the objects like it.
import { isHugeKey } from "./huge-keys.ts";
import { appendSlot, WORD_BYTES } from "./layouts.ts";
import { MAX_SHARED_PROPERTIES } from "./named-properties.ts";
import { rootShape } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import { type Dictionary, Sharing } from "./shape.ts";
import type { JSObject } from "./values.ts";

/** A larger dictionary is more likely a table, and must earn its shapes by being read. */
const MAX_PROMPTLY_SHARED = 128;

/**
 * Notes a read of a name from source text that no cache served. It may change the object's shape. That takes time in
 * proportion to the properties, so an object that has come back before must first be read as often, with no key changed.
 */
export function noteNamedRead(realm: Realm, object: JSObject, dictionary: Dictionary, name: string): void {
  const { properties, sharing } = dictionary;
  if (sharing === Sharing.Never || properties.size > MAX_SHARED_PROPERTIES || properties.get(name) === undefined)
    return;
  const isPrompt = sharing === Sharing.AtFirstRead && properties.size <= MAX_PROMPTLY_SHARED;
  if (isPrompt || ++dictionary.readsSinceChange >= properties.size) toSharedShape(realm, object, dictionary);
}

function toSharedShape(realm: Realm, object: JSObject, dictionary: Dictionary): void {
  const { meter } = realm;
  const { shape } = object;
  const { properties } = dictionary;
  meter.tick(32 * properties.size);
  for (const { key } of properties.values()) if (isHugeKey(key)) dictionary.sharing = Sharing.Never;
  if (dictionary.sharing === Sharing.Never) return;
  meter.allocateLate(2 * properties.size * WORD_BYTES);
  let next = rootShape(realm, shape.objectClass, shape.prototype, shape.capacity);
  for (const { key, flags, value } of properties.values()) {
    next = next.withProperty(meter, key, flags, typeof value === "number");
    next.lastProperty.admit(value);
    appendSlot(object, next.lastProperty.slot, value);
  }
  // Compiled code reads a constant object's cells with no check of its shape.
  for (const access of shape.loads?.values() ?? []) access.invalidate();
  object.shape = next.variant(meter, shape.elementsKind, shape.isExtensible);
  object.shape.hasTakenDictionary = true;
}
