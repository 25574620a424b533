// Calls and constructions. One of an interpreted closure becomes a new frame of the running loop, and so takes none of
// the host's stack. That holds through `call`, `apply` and bound functions too.

import { BOUND_FUNCTION, followForwarders, isForwarder } from "../builtins/function/forwarding.ts";
import { Op, Register } from "../bytecode/opcodes.ts";
import { isArrayObject, type JSArray, taggedElements } from "../runtime/array-storage.ts";
import { constructWithList, createReceiver, enterWithList } from "../runtime/calls.ts";
import type { Decoded } from "../runtime/decoded.ts";
import { abbreviate } from "../runtime/describe.ts";
import type { GuestThrow } from "../runtime/errors.ts";
import { createFrame, type Frame } from "../runtime/frame.ts";
import { emptyList, listOf } from "../runtime/host-lists.ts";
import { MAX_ARGUMENTS } from "../runtime/objects.ts";
import type { Realm } from "../runtime/realm.ts";
import { ElementsKind } from "../runtime/shape.ts";
import { Seen, Site } from "../runtime/site.ts";
import {
  type Closure,
  HOLE,
  isCallable,
  isClosure,
  isConstructor,
  type JSFunction,
  type Value,
} from "../runtime/values.ts";
import { drive } from "./driven-calls.ts";
import { DRIVERS } from "./drivers.ts";
import { chargeEntry, type Step } from "./frames.ts";
import { cacheHeld } from "./inline-caches.ts";
import { adoptArray } from "./literals.ts";

export function notCallable(realm: Realm, site: Site, callee: Value): GuestThrow {
  site.seen |= Seen.Generic;
  return realm.typeError(`${abbreviate(site.name) || realm.describe(callee)} is not a function`);
}

export function notConstructor(realm: Realm, site: Site, callee: Value): GuestThrow {
  site.seen |= Seen.Generic;
  return realm.typeError(`${abbreviate(site.name) || realm.describe(callee)} is not a constructor`);
}

/** A `Call` of a native or of compiled code, with no list of arguments. `HOLE` for any other. */
function callOut(frame: Frame, callee: JSFunction, at: Decoded, pc: number): Value {
  const { registers } = frame;
  const { words } = frame.executable;
  const { data } = callee;
  const { realm, entry } = data;
  const isStackFull = realm.stack.top >= realm.stack.limit;
  if (data.definition === null ? !data.isCompiled || isStackFull : isForwarder(callee)) return HOLE;
  const receiver = registers[at.d];
  const count = words[pc + 5];
  if (count > 3) return enterWithList(callee, receiver, listAt(registers, words, pc + 5));
  // The host would bind a plain call to the first entry that it saw here.
  if (count === 0) return entry.call(undefined, callee, receiver, 0);
  const first = registers[words[pc + 6]];
  if (count === 1) return entry.call(undefined, callee, receiver, 1, first);
  const second = registers[words[pc + 7]];
  if (count === 2) return entry.call(undefined, callee, receiver, 2, first, second);
  return entry.call(undefined, callee, receiver, 3, first, second, registers[words[pc + 8]]);
}

/** Apart from `callWithList`, whose way into a native takes more of the host's stack than `callOut` does. */
function tryDriveNative(frame: Frame, callee: JSFunction, at: Decoded, pc: number): number | Frame | null {
  if (isClosure(callee)) return null;
  const { registers, executable } = frame;
  const values = listAt(registers, executable.words, pc + 5);
  const driver = DRIVERS().forCall(callee, registers[at.d], values);
  return driver === null ? null : drive(frame, driver, at.a, pc + 6 + values.length);
}

/** The values of the register list whose count is at `at`. */
export function listAt(registers: Value[], words: Int32Array, at: number): Value[] {
  const count = words[at];
  if (count === 0) return emptyList();
  // The first push would add sixteen words of spare room.
  const first = registers[words[at + 1]];
  if (count === 1) return listOf(first);
  const second = registers[words[at + 2]];
  if (count === 2) return listOf(first, second);
  const values = listOf(first, second, registers[words[at + 3]]);
  for (let index = 4; index <= count; index++) values.push(registers[words[at + index]]);
  return values;
}

/** The feedback on the function that `call` or `apply` goes on to. */
export function forwardedSite(site: Site): Site {
  site.extra ??= new Site(site.name);
  return site.extra as Site;
}

export function callWithList(
  frame: Frame,
  site: Site,
  first: Value,
  firstReceiver: Value,
  firstValues: Value[],
  nextPc: number,
): number | Frame {
  const { realm, words } = frame.executable;
  if (!isCallable(first)) throw notCallable(realm, site, first);
  if (first !== site.target) site.recordTarget(first);
  let callee = first;
  let receiver = firstReceiver;
  let values = firstValues;
  if (isForwarder(first)) {
    if (first.data.definition !== BOUND_FUNCTION && isCallable(receiver)) forwardedSite(site).recordTarget(receiver);
    ({ callee, receiver, values } = followForwarders(realm, { callee, receiver, values }));
  }
  const result = words[frame.pc + 1];
  if (isClosure(callee) && staysInterpreted(callee))
    return pushCall(createFrame(callee, receiver, values), result, nextPc);
  const driver = realm.stack.isDeep ? DRIVERS().forCall(callee, receiver, values) : null;
  if (driver !== null) return drive(frame, driver, result, nextPc);
  frame.registers[result] = enterWithList(callee, receiver, values);
  return nextPc;
}

/** Also gives the compiler its turn, if the function has become hot. */
export function staysInterpreted(callee: Closure): boolean {
  const executable = callee.data;
  if (executable.isCoroutine) return false;
  const { stack, agent } = executable.realm;
  if (executable.code === null) executable.prepare();
  if (!executable.isCompiled && executable.patience < 0) agent.compiler.onHotCall(callee);
  if (!executable.isCompiled) return true;
  if (stack.top >= stack.limit) stack.updateLimit();
  return stack.top >= stack.limit;
}

export function pushCall(frame: Frame, resultRegister: number, returnPc: number): Frame {
  const { executable } = frame;
  frame.resultRegister = resultRegister;
  frame.returnPc = returnPc;
  executable.realm.stack.push(frame);
  chargeEntry(executable.realm.meter, executable, frame.code);
  return frame;
}

export function recordCallee(call: Decoded, callee: JSFunction): void {
  call.site.recordTarget(callee);
  cacheHeld(call, call.site.target ?? callee.data);
}

export const callStep: Step = (frame, at, pc) => {
  const { registers, executable } = frame;
  const { words } = executable;
  const callee = registers[at.c];
  if (at.op === Op.Call) at.site.countCall();
  if (isCallable(callee)) {
    if (callee !== at.held && callee.data !== at.held) recordCallee(at, callee);
    const driven = executable.realm.stack.isDeep ? tryDriveNative(frame, callee, at, pc) : null;
    if (driven !== null) return driven;
    const value = callOut(frame, callee, at, pc);
    if (value !== HOLE) {
      registers[at.a] = value;
      return pc + 6 + words[pc + 5];
    }
  }
  const values = listAt(registers, words, pc + 5);
  return callWithList(frame, at.site, registers[at.c], registers[at.d], values, pc + 6 + values.length);
};

/** The arguments in the fresh array that a spread has built. */
export function spreadValues(realm: Realm, array: JSArray): Value[] {
  if (array.elements.length > MAX_ARGUMENTS)
    throw realm.rangeError(`Too many arguments: a call takes at most ${MAX_ARGUMENTS}`);
  return array.shape.elementsKind === ElementsKind.Double ? taggedElements(realm, array) : array.elements;
}

export const callSpreadStep: Step = (frame, at, pc) => {
  const { registers, executable } = frame;
  const values = spreadValues(executable.realm, registers[executable.words[pc + 5]] as JSArray);
  return callWithList(frame, at.site, registers[at.c], registers[at.d], values, pc + 6);
};

function constructWith(frame: Frame, at: Decoded, values: Value[], nextPc: number): number | Frame {
  const { registers, executable } = frame;
  const { realm } = executable;
  const { site } = at;
  const callee = registers[at.c];
  const newTarget = registers[at.d] as JSFunction;
  if (!isConstructor(callee)) throw notConstructor(realm, site, callee);
  site.countCall();
  if (callee !== site.target) site.recordTarget(callee);
  if (callee !== newTarget) forwardedSite(site).recordTarget(newTarget);
  if (!isClosure(callee) || !staysInterpreted(callee)) {
    const made = constructWithList(callee, values, newTarget);
    const isNewArray = isArrayObject(made) && callee === newTarget && callee === realm.intrinsic("Array");
    registers[at.a] = isNewArray ? adoptArray(realm, forwardedSite(site), made) : made;
    return nextPc;
  }
  const receiver = createReceiver(callee, newTarget);
  const inner = createFrame(callee, receiver, values);
  inner.registers[Register.NewTarget] = newTarget;
  inner.constructed = receiver;
  return pushCall(inner, at.a, nextPc);
}

export const constructStep: Step = (frame, at, pc) => {
  const values = listAt(frame.registers, frame.executable.words, pc + 5);
  return constructWith(frame, at, values, pc + 6 + values.length);
};

export const constructSpreadStep: Step = (frame, at, pc) =>
  constructWith(
    frame,
    at,
    spreadValues(frame.executable.realm, frame.registers[frame.executable.words[pc + 5]] as JSArray),
    pc + 6,
  );
