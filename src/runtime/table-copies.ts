// Copies an object that serves as a table, with no list of its keys and no search for each.
import { ensureIndexedStore, indexedStoreOf } from "./indexed-store.ts";
import { addProperty, MAX_COMPUTED_PROPERTIES, readProperty, toDictionaryForNow } from "./named-properties.ts";
import { Flags, IN_DICTIONARY, Property } from "./property.ts";
import type { Realm } from "./realm.ts";
import { PROPERTY_BYTES } from "./shape.ts";
import { INDEXED_KEY } from "./symbols.ts";
import { type JSObject, Kind } from "./values.ts";

/** Whether it is a plain object whose properties all have the attributes that assignment gives. Costs no fuel. */
export function isPlainTable(realm: Realm, object: JSObject): boolean {
  const { shape } = object;
  if (shape.kind !== Kind.Plain || indexedStoreOf(object)?.hasHadAttributes) return false;
  for (const { key, flags } of shape.dictionary?.properties.values() ?? shape.properties()) {
    realm.meter.tick(2);
    if (flags !== Flags.Default && key !== INDEXED_KEY) return false;
  }
  return true;
}

/** `source` is a plain table, and `target` is empty and new. Both are rooted. `fuel` is charged for each property. */
export function copyTable(realm: Realm, target: JSObject, source: JSObject, fuel: number): void {
  const { meter } = realm;
  const { shape } = source;
  if (shape.dictionary !== null && shape.dictionary.properties.size > MAX_COMPUTED_PROPERTIES) {
    const dictionary = toDictionaryForNow(realm, target);
    target.shape.keyFilter = shape.keyFilter;
    for (const { key, value } of shape.dictionary.properties.values()) {
      if (key === INDEXED_KEY) continue;
      meter.charge(fuel);
      meter.allocate(PROPERTY_BYTES);
      const property = new Property(key, IN_DICTIONARY, Flags.Default, typeof value === "number");
      property.value = value;
      dictionary.put(property);
    }
  } else {
    for (const property of shape.properties()) {
      if (property.key === INDEXED_KEY) continue;
      meter.charge(fuel);
      addProperty(realm, target, property.key, readProperty(source, property));
    }
  }
  indexedStoreOf(source)?.copyTo(realm, ensureIndexedStore(realm, target), fuel);
}
