// https://tc39.es/ecma262/#sec-bound-function-exotic-objects

import { variadicMethod } from "../../runtime/definitions.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { LIST_BYTES, WORD_BYTES } from "../../runtime/layouts.ts";
import { createNative, nativeShapeFor } from "../../runtime/natives.ts";
import { get, getPrototypeOf, hasOwnProperty } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { reserveString, textOf } from "../../runtime/strings.ts";
import { argumentAt, isCallable, isString, type JSFunction } from "../../runtime/values.ts";
import { BOUND_FUNCTION, BoundSlot } from "./forwarding.ts";

// A function that has not yet made its properties can answer these two without making them.
function lengthOf(realm: Realm, target: JSFunction): number {
  const { data, shape } = target;
  if (shape.isUnfinished) return data.definition === null ? data.template.length : data.length;
  const length = hasOwnProperty(realm, target, "length") ? get(realm, target, "length") : 0;
  return typeof length === "number" ? Math.trunc(length) || 0 : 0;
}

function nameOf(realm: Realm, target: JSFunction): string {
  const { data, shape } = target;
  if (shape.isUnfinished) return data.definition === null ? data.template.name : data.name;
  const name = get(realm, target, "name");
  return isString(name) ? textOf(realm, name) : "";
}

/** https://tc39.es/ecma262/#sec-function.prototype.bind */
export const bind = variadicMethod("bind", 1, (realm, target, values) => {
  if (!isCallable(target)) throw realm.typeError("Bind must be called on a function");
  const prototype = getPrototypeOf(realm, target);
  const shape = prototype === realm.functionPrototype ? realm.nativeShape : nativeShapeFor(realm, prototype);
  const slots = listOf(target, argumentAt(values, 0));
  for (let index = 1; index < values.length; index++) slots.push(values[index]);
  realm.meter.allocateLate(LIST_BYTES + slots.length * WORD_BYTES);
  const bound = realm.root(createNative(realm, BOUND_FUNCTION, slots, shape));
  bound.data.isConstructor = target.data.isConstructor;
  bound.data.length = Math.max(0, lengthOf(realm, target) - (slots.length - BoundSlot.FirstArgument));
  const name = nameOf(realm, target);
  reserveString(realm, "bound ".length + name.length);
  bound.data.name = `bound ${name}`;
  return bound;
});
