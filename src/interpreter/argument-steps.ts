// The instructions that read a call's list of arguments, and do without an arguments object for as long as they can.
import { sliceList } from "../builtins/array/copiers.ts";
import { Op, Register } from "../bytecode/opcodes.ts";
import { createArguments, createRest } from "../runtime/arguments.ts";
import type { Frame } from "../runtime/frame.ts";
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
  [Op.CreateArguments]: ({ registers, executable, callee, code }, words, pc) => {
    const values = registers[Register.Arguments] as unknown as Value[];
    registers[words[pc + 1]] = createArguments(executable.realm, values, callee, !code.hasArgumentsCallee);
    return pc + 4;
  },
  [Op.CreateRest]: ({ registers, executable: { realm } }, words, pc) => {
    registers[words[pc + 1]] = createRest(realm, registers[Register.Arguments] as JSObject, words[pc + 3]);
    return pc + 4;
  },
  [Op.ArgumentCount]: ({ registers, executable }, words, pc) => {
    const list = registers[Register.Arguments];
    registers[words[pc + 1]] = Array.isArray(list) ? list.length : get(executable.realm, list as JSObject, "length");
    return pc + 3;
  },
  [Op.ArgumentAt]: (frame, words, pc) => {
    const { registers, executable } = frame;
    const { realm } = executable;
    const list = registers[Register.Arguments];
    const key = registers[words[pc + 3]];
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
    registers[words[pc + 1]] = value;
    return pc + 4;
  },
  [Op.ApplyArguments]: (frame, words, pc) => {
    const { registers, executable } = frame;
    const site = executable.sites[words[pc + 2]];
    const apply = registers[words[pc + 3]];
    const target = registers[words[pc + 4]];
    const receiver = registers[words[pc + 5]];
    const list = registers[Register.Arguments];
    if (apply === executable.realm.forwarders.apply && isCallable(target) && Array.isArray(list)) {
      // What `apply` charges for its list, so that fuel does not depend on whether the object exists.
      executable.realm.meter.charge(list.length);
      return callWithList(frame, forwardedSite(site), target, receiver, (list as Value[]).slice(), pc + 7);
    }
    return callWithList(frame, site, apply, target, [receiver, materializeArguments(frame)], pc + 7);
  },
  [Op.SliceArguments]: (frame, words, pc) => {
    const { registers, executable } = frame;
    const { realm, sites } = executable;
    const call = registers[words[pc + 3]];
    const target = registers[words[pc + 4]];
    const start = words[pc + 5] - 1;
    const list = registers[Register.Arguments];
    if (call === realm.forwarders.call && target === realm.state(originalSlice) && Array.isArray(list)) {
      registers[words[pc + 1]] = sliceArguments(realm, list, start);
      return pc + 7;
    }
    const object = materializeArguments(frame);
    return callWithList(frame, sites[words[pc + 2]], call, target, start < 0 ? [object] : [object, start], pc + 7);
  },
  [Op.GetParameter]: ({ registers }, words, pc) => {
    const register = words[pc + 3];
    const held = registers[Register.Arguments];
    registers[words[pc + 1]] = Array.isArray(held)
      ? registers[register]
      : mappedParameter(held as JSObject, register - Register.FirstParameter, registers[register]);
    return pc + 4;
  },
};
