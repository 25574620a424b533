// `call`, `apply` and bound functions only pass a call on. Every tier looks through them, so they do not count as re-entry.
import { construct, enterWithList } from "../../runtime/calls.ts";
import type { Entry } from "../../runtime/executable.ts";
import { createFrame, type Frame } from "../../runtime/frame.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { defineNative, enterListNative } from "../../runtime/natives.ts";
import { createListFromArrayLike, MAX_ARGUMENTS } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import {
  argumentAt,
  type Closure,
  isCallable,
  isClosure,
  isNative,
  isNullish,
  type JSFunction,
  type NativeObject,
  type Value,
} from "../../runtime/values.ts";

export interface Call {
  callee: JSFunction;
  receiver: Value;
  values: Value[];
}

/** The `elements` of a bound function are its target, its `this`, then its arguments. */
export const enum BoundSlot {
  Target,
  This,
  FirstArgument,
}

function allArguments(realm: Realm, bound: NativeObject, values: Value[]): Value[] {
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

/** The host makes no list of `values` as long as every path only passes them on. */
function enterBound(bound: NativeObject, receiver: Value, count: number, ...values: Value[]): Value {
  const slots = bound.elements as Value[];
  const target = slots[BoundSlot.Target];
  const { stack } = bound.data.realm;
  if (isClosure(target) && target.data.isCompiled && stack.top < stack.limit) {
    const { entry } = target.data;
    const self = slots[BoundSlot.This];
    const held = slots.length - BoundSlot.FirstArgument;
    if (held === 0) return entry.call(undefined, target, self, count, ...values);
    if (held === 1) return entry.call(undefined, target, self, count + 1, slots[BoundSlot.FirstArgument], ...values);
  }
  return enterListNative(bound, receiver, count, ...values);
}

export const BOUND_FUNCTION = defineNative("", 0, {
  entry: enterBound as Entry,
  callList: (realm, _receiver, values, bound) =>
    forward(realm, targetOf(realm, bound), bound.elements[BoundSlot.This] as Value, allArguments(realm, bound, values)),
  construct(realm, values, newTarget, bound) {
    const target = targetOf(realm, bound);
    return construct(realm, target, allArguments(realm, bound, values), newTarget === bound ? target : newTarget);
  },
  target: targetOf,
});

export function isForwarder(callee: JSFunction): callee is NativeObject {
  const { definition, realm } = callee.data;
  if (definition === null) return false;
  return definition === BOUND_FUNCTION || callee === realm.forwarders.call || callee === realm.forwarders.apply;
}

/** Changes `call` to the one that it leads to. The caller has rooted what it started with. */
export function followForwarders(realm: Realm, call: Call): Call {
  const mark = realm.markRoots();
  for (let { callee } = call; isForwarder(callee); { callee } = call) {
    const { receiver, values } = call;
    const { definition, realm: owner } = callee.data;
    realm.meter.tick(4 + values.length);
    if (definition === BOUND_FUNCTION) {
      call.values = allArguments(owner, callee, values);
      call.receiver = callee.elements[BoundSlot.This] as Value;
      call.callee = callee.elements[BoundSlot.Target] as JSFunction;
    } else if (isCallable(receiver)) {
      call.callee = receiver;
      call.receiver = argumentAt(values, 0);
      call.values = callee === owner.forwarders.call ? values.slice(1) : appliedValues(owner, argumentAt(values, 1));
    } else {
      break;
    }
  }
  realm.releaseRoots(mark);
  return call;
}

export function appliedValues(realm: Realm, list: Value): Value[] {
  return isNullish(list) ? emptyList() : createListFromArrayLike(realm, list);
}

export function forward(realm: Realm, callee: JSFunction, receiver: Value, values: Value[]): Value {
  if (!isForwarder(callee)) return enterWithList(callee, receiver, values);
  const call = followForwarders(realm, { callee, receiver, values });
  return enterWithList(call.callee, call.receiver, call.values);
}

/** Whether it is a closure that runs to its end. */
export function isPlainClosure(value: Value): value is Closure {
  return isClosure(value) && !value.data.isCoroutine;
}

/** Whether it is a plain closure, or is bound to one. */
export function leadsToPlainClosure(realm: Realm, value: Value): value is JSFunction {
  let callee = value;
  for (; isNative(callee) && callee.data.definition === BOUND_FUNCTION; callee = targetOf(realm, callee))
    realm.meter.tick(1);
  return isPlainClosure(callee);
}

/** The frame for a call of a function that `leadsToPlainClosure`. */
export function createFrameThrough(realm: Realm, call: Call): Frame {
  const { callee, receiver, values } = followForwarders(realm, call);
  return createFrame(callee as Closure, receiver, values);
}
