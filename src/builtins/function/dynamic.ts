// Code made from strings at run time.
import { toString } from "../../runtime/conversions.ts";
import { globalFunction } from "../../runtime/definitions.ts";
import { getPrototypeFromConstructor, setPrototypeOf } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder, textOf } from "../../runtime/strings.ts";
import { isString, type JSFunction, type Value } from "../../runtime/values.ts";

/** https://tc39.es/ecma262/#sec-createdynamicfunction. A call without `new` has no `newTarget`. */
export function createDynamicFunction(
  realm: Realm,
  isAsync: boolean,
  isGenerator: boolean,
  values: readonly Value[],
  newTarget?: JSFunction,
): JSFunction {
  const builder = realm.root(new StringBuilder(realm));
  for (let index = 0; index < values.length - 1; index++) {
    realm.meter.charge(2);
    if (index > 0) builder.append(",");
    builder.append(toString(realm, values[index]));
  }
  const body = values.length === 0 ? "" : toString(realm, values[values.length - 1]);
  const parameters = textOf(realm, builder.finish());
  const created = realm.root(
    realm.agent.interpreter.createDynamicFunction(realm, isAsync, isGenerator, parameters, body),
  );
  if (newTarget !== undefined) {
    const fallback = `${isAsync ? "Async" : ""}${isGenerator ? "Generator" : ""}Function.prototype`;
    setPrototypeOf(realm, created, getPrototypeFromConstructor(realm, newTarget, fallback));
  }
  return created;
}

/** Indirect `eval`. The interpreter handles a direct one. */
export const EVAL = globalFunction("eval", 1, (realm, _receiver, source) =>
  isString(source) ? realm.agent.interpreter.evaluateIndirectly(realm, textOf(realm, source)) : source,
);
