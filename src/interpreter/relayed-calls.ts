// `Reflect.apply` and calls of proxies, where re-entry is deep: see runtime/driver.ts.
import { createFrameThrough, leadsToPlainClosure } from "../builtins/function/forwarding.ts";
import type { JSProxy } from "../builtins/proxy/proxy-object.ts";
import { argumentsArray } from "../builtins/proxy/traps.ts";
import type { Driver } from "../runtime/driver.ts";
import type { Frame } from "../runtime/frame.ts";
import { listOf } from "../runtime/host-lists.ts";
import { createListFromArrayLike } from "../runtime/objects.ts";
import type { Realm } from "../runtime/realm.ts";
import { argumentAt, type JSFunction, type Value } from "../runtime/values.ts";
import { findDataValue } from "./implicit-calls.ts";

/** Makes one call, whose result is that of the whole. */
class Relay implements Driver {
  private readonly realm: Realm;
  private readonly callee: JSFunction;
  private readonly receiver: Value;
  /** The arguments, or an object that lists them. */
  private readonly given: Value[] | { readonly list: Value };

  constructor(realm: Realm, callee: JSFunction, receiver: Value, given: Value[] | { readonly list: Value }) {
    this.realm = realm;
    this.callee = callee;
    this.receiver = receiver;
    this.given = given;
  }

  start(): Frame {
    const { realm, callee, receiver, given } = this;
    const values = Array.isArray(given) ? given : createListFromArrayLike(realm, given.list);
    return createFrameThrough(realm, { callee, receiver, values });
  }

  resume(result: Value): Value {
    return result;
  }
}

export function forReflectApply(realm: Realm, values: Value[]): Driver | null {
  const target = argumentAt(values, 0);
  if (!leadsToPlainClosure(realm, target)) return null;
  return new Relay(realm, target, argumentAt(values, 1), { list: argumentAt(values, 2) });
}

export function forProxyCall(realm: Realm, proxy: JSProxy, receiver: Value, values: Value[]): Driver | null {
  const [target, handler] = proxy.elements;
  if (target === null || handler === null) return null;
  const trap = findDataValue(realm, handler, "apply");
  if (trap === undefined) return leadsToPlainClosure(realm, target) ? new Relay(realm, target, receiver, values) : null;
  if (!leadsToPlainClosure(realm, trap)) return null;
  return new Relay(realm, trap, handler, listOf(target, receiver, argumentsArray(realm.callerRealm(0), values)));
}
