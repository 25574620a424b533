// Calls from the engine into guest functions. Each one leaves the stack as it found it, also when it throws.

import { FunctionKind } from "../bytecode/function-code.ts";
import { AccessKind, loadAccess } from "./access.ts";
import type { Entry, Executable } from "./executable.ts";
import { constructedShape, settledShape } from "./instance-shapes.ts";
import { readProperty } from "./named-properties.ts";
import { type ConstructCall, callNative } from "./natives.ts";
import { getPrototypeFromConstructor } from "./objects.ts";
import { createPlain } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import {
  type Closure,
  HOLE,
  isCallable,
  isClosure,
  isConstructor,
  isObject,
  type JSFunction,
  type JSObject,
  type NativeObject,
  type Value,
} from "./values.ts";

/** More arguments than this go in a list, not on the host's stack. */
const MAX_SPREAD = 32;

export function call(realm: Realm, callee: Value, receiver: Value, ...values: Value[]): Value {
  if (!isCallable(callee)) throw realm.typeError(`${realm.describe(callee)} is not a function`);
  const { stack } = realm;
  const { top, reentries } = stack;
  stack.enter(realm);
  try {
    const entry =
      top < stack.limit || !isClosure(callee) || !callee.data.isCompiled
        ? callee.data.entry
        : realm.agent.interpreter.entry;
    return entry(callee, receiver, values.length, ...values);
  } finally {
    stack.top = top;
    stack.reentries = reentries;
  }
}

/** The callee may keep `values`. */
export function callList(realm: Realm, callee: Value, receiver: Value, values: Value[]): Value {
  if (!isCallable(callee)) throw realm.typeError(`${realm.describe(callee)} is not a function`);
  const { stack } = realm;
  const { top, reentries } = stack;
  stack.enter(realm);
  try {
    return enterWithList(callee, receiver, values);
  } finally {
    stack.top = top;
    stack.reentries = reentries;
  }
}

/** A call that guest code makes itself, so it does not count as re-entry. */
export function enterWithList(callee: JSFunction, receiver: Value, values: Value[]): Value {
  if (!isClosure(callee)) return callNative(callee, receiver, values);
  const { realm, entry } = callee.data;
  if (!isEnteredByPosition(callee, values)) return realm.agent.interpreter.call(callee, receiver, values);
  const { stack } = realm;
  const { top } = stack;
  // The engine's frames that led here, with the spread values, take as much of the host's stack as its loop does.
  stack.reserveInterpreter();
  const result = enterByPosition(entry, callee, receiver, values);
  stack.top = top;
  return result;
}

/** As `enterWithList`, for a list that the callee must neither keep nor change. */
export function enterWithBorrowed(callee: JSFunction, receiver: Value, values: Value[]): Value {
  return enterWithList(
    callee,
    receiver,
    isClosure(callee) && isEnteredByPosition(callee, values) ? values : values.slice(),
  );
}

function isEnteredByPosition({ data }: Closure, values: readonly Value[]): boolean {
  const { stack } = data.realm;
  return data.isCompiled && values.length <= MAX_SPREAD && stack.top < stack.limit;
}

/** The host takes longer to spread a short list than to make the call. */
function enterByPosition(entry: Entry, callee: Closure, receiver: Value, values: Value[]): Value {
  const count = values.length;
  if (count === 0) return entry(callee, receiver, 0);
  if (count === 1) return entry(callee, receiver, 1, values[0]);
  if (count === 2) return entry(callee, receiver, 2, values[0], values[1]);
  if (count === 3) return entry(callee, receiver, 3, values[0], values[1], values[2]);
  return entry(callee, receiver, count, ...values);
}

export function construct(realm: Realm, callee: Value, values: Value[] = [], newTarget: Value = callee): JSObject {
  if (!isConstructor(callee)) throw realm.typeError(`${realm.describe(callee)} is not a constructor`);
  const { stack } = realm;
  const { top, reentries } = stack;
  stack.enter(realm);
  try {
    return constructWithList(callee, values, newTarget as JSFunction);
  } finally {
    stack.top = top;
    stack.reentries = reentries;
  }
}

/** As `enterWithList`, for `new`. */
export function constructWithList(callee: JSFunction, values: Value[], newTarget: JSFunction): JSObject {
  const { realm } = callee.data;
  const { stack } = realm;
  const mark = stack.rootCount;
  stack.root(values);
  let result: Value;
  if (isClosure(callee)) {
    const receiver = stack.root(createReceiver(callee, newTarget));
    if (callee.data.prepare().readsNewTarget) stack.newTarget = newTarget;
    result = enterWithList(callee, receiver, values);
    if (!isObject(result)) result = receiver;
  } else {
    const native = callee as NativeObject;
    result = (native.data.definition.construct as ConstructCall)(realm, values, newTarget, native);
  }
  stack.rootCount = mark;
  return result as JSObject;
}

/** The `this` that a constructor starts with. */
export function createReceiver(callee: Closure, newTarget: JSFunction): Value {
  const { realm, template } = callee.data;
  if (template.kind === FunctionKind.DerivedConstructor) return HOLE;
  const prototype = instancePrototype(callee.data, newTarget, "Object.prototype");
  return createPlain(realm, settledShape(prototype) ?? constructedShape(prototype, callee, newTarget));
}

/** As `getPrototypeFromConstructor`, through the cache of the function that makes the instance. */
export function instancePrototype(executable: Executable, maker: JSFunction, fallback: string): JSObject {
  const stored = storedPrototype(executable, maker);
  return isObject(stored) ? stored : getPrototypeFromConstructor(executable.realm, maker, fallback);
}

/** `undefined` where reading it takes more than a cached access. */
export function storedPrototype(executable: Executable, newTarget: JSFunction): Value {
  const { shape } = newTarget;
  if (executable.prototypeLoad.shape !== shape)
    executable.prototypeLoad = loadAccess(executable.realm, shape, "prototype");
  const { kind, property } = executable.prototypeLoad;
  return kind <= AccessKind.Dictionary ? readProperty(newTarget, property) : undefined;
}
