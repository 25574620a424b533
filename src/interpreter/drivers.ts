// Which calls have a `Driver`.
import { CallbackDriver, DRIVEN_METHODS } from "../builtins/array/callback-driver.ts";
import { ForEachDriver, MAP, SET } from "../builtins/collections/tables.ts";
import { AsyncCall } from "../builtins/control/async-frames.ts";
import { GENERATOR, GeneratorDriver, wouldRun } from "../builtins/control/generators.ts";
import { leadsToPlainClosure } from "../builtins/function/forwarding.ts";
import { isProxy } from "../builtins/proxy/proxy-object.ts";
import { Resumption } from "../bytecode/opcodes.ts";
import { once } from "../process/once.ts";
import { toJSString } from "../runtime/conversions.ts";
import { findDefinition } from "../runtime/definitions.ts";
import type { Driver } from "../runtime/driver.ts";
import { createFrame } from "../runtime/frame.ts";
import type { IteratorRecord } from "../runtime/iteration.ts";
import { add } from "../runtime/operators.ts";
import type { Realm } from "../runtime/realm.ts";
import {
  argumentAt,
  type Closure,
  isNative,
  isObject,
  type JSFunction,
  type JSObject,
  type NativeObject,
  type Value,
} from "../runtime/values.ts";
import { ConversionDriver, getterFrame, setterFrame } from "./implicit-calls.ts";
import { forProxyCall, forReflectApply } from "./relayed-calls.ts";

function isMethodOf(owner: string, { data: { realm, definition } }: NativeObject): boolean {
  return findDefinition(realm.agent.intrinsics, owner, definition.name)?.native === definition;
}

function asyncDriver(callee: Closure, receiver: Value, values: Value[]): Driver | null {
  const { realm, template } = callee.data;
  if (!template.isAsync || template.isGenerator) return null;
  const frame = createFrame(callee, receiver, values);
  realm.meter.allocateLate(frame.bytes);
  return new AsyncCall(realm, frame);
}

function generatorDriver(
  method: NativeObject,
  receiver: Value,
  value: Value,
  record: IteratorRecord | null,
): Driver | null {
  if (!GENERATOR.is(receiver) || !isMethodOf("Generator.prototype", method)) return null;
  const {
    realm,
    definition: { name },
  } = method.data;
  const resumption = name === "next" ? Resumption.Next : name === "throw" ? Resumption.Throw : Resumption.Return;
  if (!wouldRun(receiver.data, resumption)) return null;
  return new GeneratorDriver(realm, receiver.data, resumption, value, record);
}

function callbackDriver(method: NativeObject, receiver: Value, values: Value[]): Driver | null {
  const callback = argumentAt(values, 0);
  const { realm, definition } = method.data;
  const name = DRIVEN_METHODS.find((each) => each === definition.name);
  if (name === undefined || !isObject(receiver) || !leadsToPlainClosure(realm, callback)) return null;
  if (isMethodOf("Array.prototype", method)) return new CallbackDriver(realm, name, receiver, values);
  if (!(MAP.is(receiver) || SET.is(receiver))) return null;
  const isOwn = isMethodOf(`${receiver.shape.objectClass.name}.prototype`, method);
  return isOwn ? new ForEachDriver(realm, receiver, callback, argumentAt(values, 1)) : null;
}

function forString(realm: Realm, value: Value): Driver | null {
  return isObject(value) ? new ConversionDriver(realm, [value], "string", toJSString) : null;
}

function forSum(realm: Realm, left: Value, right: Value): Driver | null {
  return isObject(left) || isObject(right) ? new ConversionDriver(realm, [left, right], "default", add) : null;
}

function forCall(callee: JSFunction, receiver: Value, values: Value[]): Driver | null {
  if (!isNative(callee)) return asyncDriver(callee as Closure, receiver, values);
  const { realm } = callee.data;
  const proxy: JSObject = callee;
  if (isProxy(proxy)) return forProxyCall(realm, proxy, receiver, values);
  if (callee.data.definition.name === "apply" && isMethodOf("Reflect", callee)) return forReflectApply(realm, values);
  if (callee === realm.intrinsic("String")) return forString(realm, argumentAt(values, 0));
  return generatorDriver(callee, receiver, argumentAt(values, 0), null) ?? callbackDriver(callee, receiver, values);
}

function forStep(record: IteratorRecord): Driver | null {
  const { next, iterator } = record;
  return isNative(next) && next.data.definition.step !== null
    ? generatorDriver(next, iterator, undefined, record)
    : null;
}

/** Each gives `null` where there is none. Few programs ever ask. */
export const DRIVERS = once(() => ({ forCall, forStep, forString, forSum, getterFrame, setterFrame }));
