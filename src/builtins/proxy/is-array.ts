import type { Realm } from "../../runtime/realm.ts";
import { isObject, type JSObject, Kind, type Value } from "../../runtime/values.ts";
import { isProxy, proxyTarget } from "./proxy-object.ts";

/** https://tc39.es/ecma262/#sec-isarray */
export function isArray(realm: Realm, value: Value): boolean {
  if (!isObject(value)) return false;
  let object: JSObject = value;
  while (isProxy(object)) {
    realm.meter.charge(1);
    object = proxyTarget(realm, object, "IsArray");
  }
  return object.shape.kind === Kind.Array;
}
