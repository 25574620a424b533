// The instructions that read a call's list of arguments, and do without an arguments object for as long as they can.
import { sliceList } from "../builtins/array/copiers.ts";
import { Op, Register } from "../bytecode/opcodes.ts";
import { createArguments, createRest } from "../runtime/arguments.ts";
import type { Frame } from "../runtime/frame.ts";
import { hasPlainIteration } from "../runtime/iteration.ts";
import { get, getV } from "../runtime/objects.ts";
import { toPropertyKey } from "../runtime/property-keys.ts";
import type { Realm } from "../runtime/realm.ts";
import { type Closure, isCallable, type JSObject, type Value } from "../runtime/values.ts";
import { callWithList, forwardedSite } from "./call-steps.ts";
import type { Step } from "./frames.ts";
import { mapArguments, mappedParameter } from "./runtime-calls/mapped-arguments.ts";

/** The object for a function that the argument ops serve. It maps to a copy of the parameters, which `GetParameter` reads. */
export function lateArguments(realm: Realm, held: Value[] | JSObject, callee: Closure): JSObject {
  if (!Array.isArray(held)) return held;
  const { hasArgumentsCallee, parameterCount } = callee.data.prepare();
  const object = createArguments(realm, held, callee, !hasArgumentsCallee);
  if (!hasArgumentsCallee || parameterCount === 0) return object;
  const parameters = held.slice(0, parameterCount);
  return mapArguments(realm, object, parameters, [...parameters.keys()]);
}

function materializeArguments({ registers, executable, callee }: Frame): JSObject {
  executable.needsArgumentsObject = true;
  executable.withoutArgumentsObject?.invalidate();
  const object = lateArguments(executable.realm, registers[Register.Arguments] as JSObject, callee);
  registers[Register.Arguments] = object;
  return object;
}

export function originalSlice(realm: Realm): JSObject {
  return realm.original("Array.prototype", "slice");
}

/** A negative `start` stands for none. */
export function sliceArguments(realm: Realm, list: readonly Value[], start: number): JSObject {
  return sliceList(realm, list, Math.max(start, 0), list.length);
}

export const ARGUMENT_STEPS: Partial<Record<Op, Step>> = {
  [Op.CreateArguments]: ({ registers, executable, callee, code }, at, pc) => {
    const values = registers[Register.Arguments] as unknown as Value[];
    registers[at.a] = createArguments(executable.realm, values, callee, !code.hasArgumentsCallee);
    return pc + 4;
  },
  [Op.CreateRest]: ({ registers, executable: { realm } }, at, pc) => {
    registers[at.a] = createRest(realm, registers[Register.Arguments] as JSObject, at.c);
    return pc + 4;
  },
  [Op.ArgumentCount]: ({ registers, executable }, at, pc) => {
    const list = registers[Register.Arguments];
    registers[at.a] = Array.isArray(list) ? list.length : get(executable.realm, list as JSObject, "length");
    return pc + 3;
  },
  [Op.ArgumentAt]: (frame, at, pc) => {
    const { registers, executable } = frame;
    const { realm } = executable;
    const list = registers[Register.Arguments];
    const key = registers[at.c];
    let value: Value;
    if (
      !Array.isArray(list) ||
      typeof key !== "number" ||
      (key | 0) !== key ||
      key < 0 ||
      !realm.agent.noIndexedPrototypes.isValid
    ) {
      value = getV(realm, materializeArguments(frame), toPropertyKey(realm, key));
    } else if (key < list.length) {
      value = list[key];
    }
    registers[at.a] = value;
    return pc + 4;
  },
  [Op.ApplyArguments]: (frame, at, pc) => {
    const { registers, executable } = frame;
    const { site } = at;
    const apply = registers[at.c];
    const target = registers[at.d];
    const receiver = registers[executable.words[pc + 5]];
    const list = registers[Register.Arguments];
    if (apply === executable.realm.forwarders.apply && isCallable(target) && Array.isArray(list)) {
      // What `apply` charges for its list, so that fuel does not depend on whether the object exists.
      executable.realm.meter.charge(list.length);
      return callWithList(frame, forwardedSite(site), target, receiver, (list as Value[]).slice(), pc + 7);
    }
    return callWithList(frame, site, apply, target, [receiver, materializeArguments(frame)], pc + 7);
  },
  [Op.SliceArguments]: (frame, at, pc) => {
    const { registers, executable } = frame;
    const { realm } = executable;
    const call = registers[at.c];
    const target = registers[at.d];
    const start = executable.words[pc + 5] - 1;
    const list = registers[Register.Arguments];
    if (call === realm.forwarders.call && target === realm.state(originalSlice) && Array.isArray(list)) {
      registers[at.a] = sliceArguments(realm, list, start);
      return pc + 7;
    }
    const object = materializeArguments(frame);
    return callWithList(frame, at.site, call, target, start < 0 ? [object] : [object, start], pc + 7);
  },
  [Op.IterableArguments]: (frame, at, pc) => {
    const { realm } = frame.executable;
    const list = frame.registers[Register.Arguments];
    const array = Array.isArray(list) ? createRest(realm, list, 0) : undefined;
    frame.registers[at.a] = hasPlainIteration(realm, array) ? array : materializeArguments(frame);
    return pc + 3;
  },
  [Op.GetParameter]: ({ registers }, at, pc) => {
    const register = at.c;
    const held = registers[Register.Arguments];
    registers[at.a] = Array.isArray(held)
      ? registers[register]
      : mappedParameter(held as JSObject, register - Register.FirstParameter, registers[register]);
    return pc + 4;
  },
};
