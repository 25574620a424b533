import { fulfillPromise, withPromise } from "../../builtins/control/promises.ts";
import { call } from "../../runtime/calls.ts";
import { createError } from "../../runtime/errors.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { getMethod } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isObject, type JSFunction, type Value } from "../../runtime/values.ts";

export function getDisposeMethod(realm: Realm, resource: Value, isAsync: boolean): Value {
  if (!isObject(resource)) throw realm.typeError(`${realm.describe(resource)} cannot be disposed: it is not an object`);
  const method = getMethod(realm, resource, isAsync ? SYMBOLS.asyncDispose : SYMBOLS.dispose);
  if (method !== undefined || isAsync) return method;
  throw realm.typeError(`${realm.describe(resource)} cannot be disposed: it has no Symbol.dispose method`);
}

export function disposeIntoPromise(realm: Realm, resource: Value, method: JSFunction): Value {
  return withPromise(realm, (promise) => {
    call(realm, method, resource);
    fulfillPromise(promise, undefined);
  });
}

export function suppressError(realm: Realm, error: Value, earlier: Value): Value {
  if (earlier === HOLE) return error;
  const suppressed = createError(realm, realm.intrinsic("SuppressedError.prototype"), undefined);
  addProperty(realm, suppressed, "error", error, Flags.Method);
  addProperty(realm, suppressed, "suppressed", earlier, Flags.Method);
  return suppressed;
}
