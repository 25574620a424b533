// Engine functions that only compiled code calls.

import { appliedValues } from "../builtins/function/forwarding.ts";
import type { FunctionCode } from "../bytecode/function-code.ts";
import { Register } from "../bytecode/opcodes.ts";
import { notCallable, notConstructor } from "../interpreter/call-steps.ts";
import type { Meter } from "../limits/meter.ts";
import { lengthOf } from "../regexp/host-text.ts";
import { ABSENT, AccessKind } from "../runtime/access.ts";
import { isArrayObject, type JSArray, SHORT_LENGTH } from "../runtime/array-storage.ts";
import { Position } from "../runtime/call-points.ts";
import { constructWithList, createReceiver, enterWithBorrowed, enterWithList } from "../runtime/calls.ts";
import { caught, GuestThrow } from "../runtime/errors.ts";
import type { Frame } from "../runtime/frame.ts";
import { appendSlot, FIRST_SPILL_SLOT, WORD_BYTES, writeSlot } from "../runtime/layouts.ts";
import { checkedResult } from "../runtime/natives.ts";
import type { Realm } from "../runtime/realm.ts";
import { ElementsKind } from "../runtime/shape.ts";
import type { Site } from "../runtime/site.ts";
import { JOIN_BYTES, MAX_SHORT_STRING_LENGTH } from "../runtime/strings.ts";
import {
  type Closure,
  HOLE,
  isCallable,
  isClosure,
  isConstructor,
  isObject,
  type JSFunction,
  type JSObject,
  Kind,
  type Value,
} from "../runtime/values.ts";

export function recoverer(realm: Realm): (thrown: unknown, top: number, rootCount: number, reentries: number) => Value {
  const { stack } = realm;
  return (thrown, top, rootCount, reentries) => {
    stack.top = top;
    stack.rootCount = rootCount;
    stack.reentries = reentries;
    stack.newTarget = undefined;
    realm.meter.tick(256);
    return caught(realm, thrown);
  };
}

export function guestThrow(value: Value, code: FunctionCode, pc: number): GuestThrow {
  return new GuestThrow(value, new Position(code, pc));
}

/** Ends a direct call of a built-in. `mark` is read before the call, since arguments are evaluated in order. */
export function finishNative(realm: Realm, mark: number, result: Value): Value {
  realm.stack.rootCount = mark;
  return checkedResult(realm, result);
}

export function callListAt(realm: Realm, site: Site, callee: Value, receiver: Value, values: Value[]): Value {
  if (!isCallable(callee)) throw notCallable(realm, site, callee);
  return enterWithList(callee, receiver, values);
}

function isShortAndWhole(list: Value): list is JSArray {
  if (!isArrayObject(list) || list.shape.elementsKind !== ElementsKind.Tagged) return false;
  const { elements } = list;
  if (elements.length > SHORT_LENGTH) return false;
  for (let index = 0; index < elements.length; index++) if (elements[index] === HOLE) return false;
  return true;
}

export function applyTo(realm: Realm, callee: JSFunction, receiver: Value, list: Value): Value {
  if (isShortAndWhole(list)) return applyList(realm, callee, receiver, list.elements);
  const mark = realm.markRoots();
  const values = appliedValues(realm, list);
  realm.releaseRoots(mark);
  return enterWithList(callee, receiver, values);
}

/** `apply` of a list that is not the callee's to keep, such as the `arguments` for which no object exists. */
export function applyList(realm: Realm, callee: JSFunction, receiver: Value, list: Value[]): Value {
  realm.meter.charge(list.length);
  return enterWithBorrowed(callee, receiver, list);
}

export function constructAt(realm: Realm, site: Site, callee: Value, newTarget: JSFunction, values: Value[]): JSObject {
  if (!isConstructor(callee)) throw notConstructor(realm, site, callee);
  return constructWithList(callee, values, newTarget);
}

export function ownReceiver(_realm: Realm, callee: Closure): Value {
  return createReceiver(callee, callee);
}

/** Gives the receiver, and the callee must then be entered at once. `undefined` for all but closures that construct. */
export function startConstruction(realm: Realm, callee: Value): Value {
  if (!isClosure(callee) || !callee.data.isConstructor) return undefined;
  const { readsNewTarget } = callee.data.prepare();
  const receiver = createReceiver(callee, callee);
  if (readsNewTarget) realm.stack.newTarget = callee;
  return receiver;
}

/** The code now holds the values, and shows the live ones to a census itself. */
export function releaseRegisters(frame: Frame): void {
  frame.registers.fill(undefined, Register.FirstParameter, frame.code.firstConstantRegister);
}

/** As `tryGetNamed`, for overwriting or adding a field. */
export function trySetNamed(realm: Realm, site: Site, base: Value, value: Value): boolean {
  if (typeof base !== "object" || base === null) return false;
  const { shape } = base;
  const { accessCache } = realm.agent;
  let access = accessCache.stores.find(shape, site);
  if (access === null) {
    if (shape.kind < Kind.Plain || shape.dictionary !== null || shape.isUnfinished) return false;
    access = accessCache.store(realm, shape, site);
  }
  if (access === null || (typeof value !== "number" && access.property.holdsOnlyNumbers)) return false;
  const { slot, next } = access;
  if (access.kind !== AccessKind.Slot && next === null) return false;
  if (next === null || slot < FIRST_SPILL_SLOT) writeSlot(base as JSObject, slot, value);
  else appendSlot(base as JSObject, slot, value);
  if (next === null) return true;
  realm.meter.allocated += 2 * WORD_BYTES;
  base.shape = next;
  return true;
}

/** `HOLE` where it takes more than a cached access. */
export function tryHasNamed(realm: Realm, site: Site, base: Value): Value {
  if (!isObject(base) || (base.shape.dictionary !== null && base.shape.loads === null)) return HOLE;
  const { kind, property } = realm.agent.accessCache.load(realm, base.shape, site);
  return kind === AccessKind.Uncacheable ? HOLE : property !== ABSENT || kind === AccessKind.ArrayLength;
}

/** `HOLE` unless both are short, and so is the result. */
export function tryConcatenate(meter: Meter, left: Value, right: Value): Value {
  if (
    typeof left !== "string" ||
    typeof right !== "string" ||
    lengthOf(left) + lengthOf(right) > MAX_SHORT_STRING_LENGTH
  )
    return HOLE;
  meter.allocated += JOIN_BYTES + lengthOf(left) + lengthOf(right);
  return left + right;
}

/** `undefined` where a proxy is in the way, or the chain is long enough to need the clock. */
export function tryInheritsFrom(value: Value, prototype: JSObject): boolean | undefined {
  if (!isObject(value)) return false;
  let { shape } = value;
  for (let depth = 0; depth < 32; depth++) {
    if (shape.exotic !== null && shape.exotic.getPrototypeOf !== null) return undefined;
    const link = shape.prototype;
    if (link === prototype) return true;
    if (link === null) return false;
    shape = link.shape;
  }
  return undefined;
}
