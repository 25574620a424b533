// https://tc39.es/ecma262/#sec-bound-function-exotic-objects

import { construct } from "../../runtime/calls.ts";
import { variadicMethod } from "../../runtime/definitions.ts";
import { LIST_BYTES, WORD_BYTES } from "../../runtime/layouts.ts";
import { createNative, defineNative, nativeShapeFor } from "../../runtime/natives.ts";
import { get, getPrototypeOf, hasOwnProperty, MAX_ARGUMENTS } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { reserveString, textOf } from "../../runtime/strings.ts";
import {
  argumentAt,
  isCallable,
  isString,
  type JSFunction,
  type NativeObject,
  type Value,
} from "../../runtime/values.ts";
import { forward } from "./forwarding.ts";

/** The `elements` of a bound function are its target, its `this`, then its arguments. */
export const enum BoundSlot {
  Target,
  This,
  FirstArgument,
}

export function allArguments(realm: Realm, bound: NativeObject, values: Value[]): Value[] {
  const slots = bound.elements as Value[];
  if (slots.length === BoundSlot.FirstArgument) return values;
  const count = slots.length - BoundSlot.FirstArgument + values.length;
  if (count > MAX_ARGUMENTS) throw realm.rangeError(`Too many arguments: a call takes at most ${MAX_ARGUMENTS}`);
  realm.meter.tick(count);
  realm.meter.allocateLate(count * WORD_BYTES);
  const all = slots.slice(BoundSlot.FirstArgument);
  for (let index = 0; index < values.length; index++) all.push(values[index]);
  return all;
}

function targetOf(_realm: Realm, bound: JSFunction): JSFunction {
  return bound.elements[BoundSlot.Target] as JSFunction;
}

export const BOUND_FUNCTION = defineNative("", 0, {
  callList: (realm, _receiver, values, bound) =>
    forward(realm, targetOf(realm, bound), bound.elements[BoundSlot.This] as Value, allArguments(realm, bound, values)),
  construct(realm, values, newTarget, bound) {
    const target = targetOf(realm, bound);
    return construct(realm, target, allArguments(realm, bound, values), newTarget === bound ? target : newTarget);
  },
  target: targetOf,
});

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
  const slots: Value[] = [target, argumentAt(values, 0)];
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
