// What a proxy is made of, apart from its behaviour, so that any built-in can ask.
import type { Realm } from "../../runtime/realm.ts";
import type { JSObject, SpecialObject } from "../../runtime/values.ts";

/** Both are `null` once it is revoked. */
export type ProxySlots = [target: JSObject | null, handler: JSObject | null];
export type JSProxy = SpecialObject<unknown, ProxySlots>;

export const PROXY_CLASS_NAME = "Proxy";

export function isProxy(object: JSObject): object is JSProxy {
  return object.shape.exotic !== null && object.shape.objectClass.name === PROXY_CLASS_NAME;
}

/** ValidateNonRevokedProxy. */
export function proxyTarget(realm: Realm, proxy: JSProxy, operation: string): JSObject {
  const target = proxy.elements[0];
  if (target === null) throw realm.typeError(`Cannot perform '${operation}' on a proxy that has been revoked`);
  return target;
}
