import { createArray } from "../../runtime/array-storage.ts";
import { createDataProperty } from "../../runtime/objects.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString } from "../../runtime/strings.ts";
import type { Value } from "../../runtime/values.ts";

/** Copies what the host's `Intl` returns: text, numbers, booleans, and shallow lists and records of them. */
export function toGuestData(realm: Realm, data: unknown): Value {
  realm.meter.tick(16);
  if (typeof data === "string") return makeString(realm, data);
  if (typeof data === "number" || typeof data === "boolean") return data;
  if (typeof data !== "object" || data === null) return undefined;
  if (Array.isArray(data))
    return createArray(
      realm,
      data.map((item) => toGuestData(realm, item)),
    );
  const record = createObject(realm);
  for (const [name, value] of Object.entries(data)) createDataProperty(realm, record, name, toGuestData(realm, value));
  return record;
}
