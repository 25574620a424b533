// https://tc39.es/ecma262/#sec-proxy-objects

import { call, callList, construct } from "../../runtime/calls.ts";
import { type IntrinsicDefinition, intrinsic, method } from "../../runtime/definitions.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { allocateSpecial, Capacity, LIST_BYTES, WORD_BYTES } from "../../runtime/layouts.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { createNative, defineClosure, defineNative } from "../../runtime/natives.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { createObject, rootShape } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import {
  argumentAt,
  isCallable,
  isObject,
  type JSFunction,
  type JSObject,
  Kind,
  type Value,
} from "../../runtime/values.ts";
import { type JSProxy, PROXY_CLASS_NAME, type ProxySlots, proxyTarget } from "./proxy-object.ts";
import { argumentsArray, internalMethod, PROXY_METHODS, violation } from "./traps.ts";

const PROXY = new ObjectClass<unknown, ProxySlots>(PROXY_CLASS_NAME, PROXY_METHODS);
const CALLABLE_PROXY = new ObjectClass<unknown, ProxySlots>(PROXY_CLASS_NAME, PROXY_METHODS, Kind.Native);
const SLOTS_BYTES = LIST_BYTES + 2 * WORD_BYTES;

const callProxy = internalMethod<Value, Value, Value[]>(
  "apply",
  callList,
  (realm, trap, handler, target, receiver, values) =>
    call(realm, trap, handler, target, receiver, argumentsArray(realm, values)),
);

const constructProxy = internalMethod<JSObject, Value[], Value>(
  "construct",
  construct,
  (realm, trap, handler, target, values, newTarget) => {
    const result = call(realm, trap, handler, target, argumentsArray(realm, values), newTarget);
    if (!isObject(result)) throw violation(realm, "construct", "is not an object");
    return result;
  },
);

/** A proxy has no realm of its own. It uses that of the code that calls it. */
const PROXY_FUNCTION = defineNative("", 0, {
  callList: (realm, receiver, values, callee) =>
    callProxy(realm.callerRealm(0), callee as JSObject as JSProxy, receiver, values),
  construct: (realm, values, newTarget, callee) =>
    constructProxy(realm.callerRealm(0), callee as JSObject as JSProxy, values, newTarget),
  target: (realm, callee) => proxyTarget(realm, callee as JSObject as JSProxy, "GetFunctionRealm") as JSFunction,
});

/** https://tc39.es/ecma262/#sec-proxycreate */
function createProxy(realm: Realm, target: Value, handler: Value): JSProxy {
  if (!isObject(target) || !isObject(handler)) {
    throw realm.typeError("Cannot create proxy with a non-object as target or handler");
  }
  const slots = listOf(target, handler) as ProxySlots;
  const shape = rootShape(realm, isCallable(target) ? CALLABLE_PROXY : PROXY, null, Capacity.Special);
  realm.meter.allocate(shape.bytes + SLOTS_BYTES);
  if (!isCallable(target)) return allocateSpecial(shape, slots, null);
  const proxy = createNative(realm, PROXY_FUNCTION, slots, shape);
  proxy.data.isConstructor = target.data.isConstructor;
  return proxy as JSObject as JSProxy;
}

const createRevoker = defineClosure<ProxySlots>("", 0, (_realm, slots) => {
  slots.fill(null);
  return undefined;
});

const revocable = method("revocable", 2, (realm, _receiver, target, handler) => {
  const proxy = createProxy(realm, target, handler);
  const result = createObject(realm);
  addProperty(realm, result, "proxy", proxy);
  addProperty(realm, result, "revoke", createRevoker(realm, proxy.elements));
  return result;
});

export const PROXY_INTRINSICS: readonly IntrinsicDefinition[] = [
  intrinsic("Proxy", [revocable], {
    isGlobal: true,
    parent: "Function.prototype",
    native: defineNative("Proxy", 2, {
      call(realm) {
        throw realm.typeError("Constructor Proxy requires 'new'");
      },
      construct: (realm, values) => createProxy(realm, argumentAt(values, 0), argumentAt(values, 1)),
    }),
  }),
];
