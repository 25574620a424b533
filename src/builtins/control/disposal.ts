// The operations that `using` and the disposable stacks share: https://tc39.es/proposal-explicit-resource-management/
import { call } from "../../runtime/calls.ts";
import { createError } from "../../runtime/errors.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { getMethod } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isObject, type JSFunction, type Value } from "../../runtime/values.ts";
import { fulfillPromise, type JSPromise, withPromise } from "./promises.ts";

/** With `isAsync` it gives `undefined` for a resource that has only the sync method to fall back on. */
export function getDisposeMethod(realm: Realm, resource: Value, isAsync: boolean): JSFunction | undefined {
  if (!isObject(resource)) throw realm.typeError(`${realm.describe(resource)} cannot be disposed: it is not an object`);
  const method = getMethod(realm, resource, isAsync ? SYMBOLS.asyncDispose : SYMBOLS.dispose);
  if (method !== undefined || isAsync) return method;
  throw realm.typeError(`${realm.describe(resource)} cannot be disposed: it has no Symbol.dispose method`);
}

/** Calls a sync method where an async one was wanted. What it returns is not awaited. */
export function disposeIntoPromise(realm: Realm, resource: Value, method: JSFunction): JSPromise {
  return withPromise(realm, (promise) => {
    call(realm, method, resource);
    fulfillPromise(promise, undefined);
  });
}

/** The one error to throw for both. `earlier` is `HOLE` if there was none. */
export function suppressError(realm: Realm, error: Value, earlier: Value): Value {
  if (earlier === HOLE) return error;
  const suppressed = createError(realm, realm.intrinsic("SuppressedError.prototype"), undefined);
  addProperty(realm, suppressed, "error", error, Flags.Method);
  addProperty(realm, suppressed, "suppressed", earlier, Flags.Method);
  return suppressed;
}
