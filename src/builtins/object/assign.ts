import { AccessKind, addThrough, lookUpStore, tryAddAgain } from "../../runtime/access.ts";
import { toObject } from "../../runtime/conversions.ts";
import { variadicMethod } from "../../runtime/definitions.ts";
import { writeSlot } from "../../runtime/layouts.ts";
import { set } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, isNullish, type JSObject, type PropertyKey, type Value } from "../../runtime/values.ts";
import { forEachEnumerable } from "./enumeration.ts";

/** As `set`, through the accesses that inline caches share, which spare the walk up the prototypes. */
function setCached(realm: Realm, target: JSObject, key: PropertyKey, value: Value): void {
  if (tryAddAgain(realm, target, key, value)) return;
  const { shape } = target;
  const access = typeof key === "number" || shape.dictionary !== null ? null : lookUpStore(realm, shape, key);
  if (access?.kind === AccessKind.Add) {
    if (access.shape !== null) shape.lastAddition = access;
    addThrough(realm, access, target, value);
  } else if (access?.kind === AccessKind.Slot) {
    access.property.admit(value);
    writeSlot(target, access.slot, value);
  } else {
    set(realm, target, key, value);
  }
}

/** https://tc39.es/ecma262/#sec-object.assign */
export const assign = variadicMethod("assign", 2, (realm, _receiver, values) => {
  const target = realm.root(toObject(realm, argumentAt(values, 0)));
  for (let index = 1; index < values.length; index++) {
    realm.meter.charge(2);
    if (!isNullish(values[index])) forEachEnumerable(realm, toObject(realm, values[index]), true, target, setCached);
  }
  return target;
});
