// Each instruction in full. The hot loop comes here for whatever it does not finish itself.

import { createRegExp } from "../builtins/regexp/create.ts";
import type { ObjectCopy, ObjectLiteral, ScopeLayout, SwitchTable } from "../bytecode/function-code.ts";
import { Constancy, Op, type Suspension } from "../bytecode/opcodes.ts";
import { AccessKind } from "../runtime/access.ts";
import { createClosure, createScope, type ImportBinding, parentScope, scopeBytes } from "../runtime/closures.ts";
import { isFraction, noteFraction } from "../runtime/double-fields.ts";
import { GuestThrow } from "../runtime/errors.ts";
import { Hint } from "../runtime/executable.ts";
import { uninitializedError } from "../runtime/globals.ts";
import { isInstanceOf } from "../runtime/operators.ts";
import { Seen } from "../runtime/site.ts";
import { Cache, cacheGlobal, cacheLoad, cacheSeen, cacheStore, cacheStringLoad } from "../runtime/site-caches.ts";
import { HOLE, isCallable, isObject, isString, type JSObject, type Scope, type Value } from "../runtime/values.ts";
import { markVariableChanged } from "../runtime/variable-watches.ts";
import type { Variable } from "../syntax/scopes.ts";
import { ARGUMENT_STEPS } from "./argument-steps.ts";
import { callSpreadStep, callStep, constructSpreadStep, constructStep, listAt } from "./call-steps.ts";
import { type Enumerator, nextEnumerated, openEnumerator } from "./enumeration.ts";
import { offerFrame, type Step } from "./frames.ts";
import { type Cursor, openCursor, stepCursor } from "./iterator-cursors.ts";
import { definePrivate, getKeyed, getPrivate, setKeyed, setPrivate } from "./keyed-access.ts";
import { createLiteralArray, createLiteralObject, literalShape } from "./literals.ts";
import { defineNamed, getGlobalAt, getNamed, setGlobalAt, setNamed } from "./named-access.ts";
import { createCopy, spreadInto } from "./object-copies.ts";
import { operatorSteps } from "./operator-steps.ts";
import { RUNTIME_CALLS } from "./runtime-calls/index.ts";

/** Registers also hold scopes, cursors and lists, which no instruction hands to the guest. */
function held(engineObject: unknown): Value {
  return engineObject as Value;
}

const VARIABLE_STEPS: Partial<Record<Op, Step>> = {
  [Op.CheckInitialized]: ({ registers, executable }, words, pc) => {
    if (registers[words[pc + 1]] !== HOLE) return pc + 3;
    executable.hints[pc] |= Hint.Other;
    throw uninitializedError(executable.realm, executable.code?.constants[words[pc + 2]] as string);
  },
  [Op.CreateScope]: ({ registers, executable }, words, pc) => {
    const layout = executable.constants[words[pc + 3]] as unknown as ScopeLayout;
    registers[words[pc + 1]] = held(
      createScope(executable.realm, registers[words[pc + 2]] as unknown as Scope, layout),
    );
    return pc + 4;
  },
  [Op.CloneScope]: ({ registers, executable }, words, pc) => {
    const scope = registers[words[pc + 2]] as unknown as Scope;
    executable.realm.meter.allocateLate(scopeBytes(scope.length));
    registers[words[pc + 1]] = held(scope.slice());
    return pc + 3;
  },
  /** A store that runs twice counts as a change, so that from then on the hot loop can do it. */
  [Op.SetScoped]: ({ registers, executable: { realm, constants, hints } }, words, pc) => {
    let scope = registers[words[pc + 1]] as unknown as Scope;
    for (let hops = words[pc + 2]; hops > 0; hops--) scope = parentScope(scope);
    const earlier = scope[words[pc + 3]];
    const isChange = (earlier !== undefined && earlier !== HOLE) || (hints[pc] & Hint.Taken) !== 0;
    if (isChange) markVariableChanged(realm, constants[words[pc + 5] - Constancy.Watched] as unknown as Variable);
    hints[pc] |= isChange ? Hint.Other : Hint.Taken;
    scope[words[pc + 3]] = registers[words[pc + 4]];
    return pc + 6;
  },
  [Op.GetImported]: ({ registers }, words, pc) => {
    const { scope, slot } = registers[words[pc + 2]] as unknown as ImportBinding;
    registers[words[pc + 1]] = scope[slot];
    return pc + 3;
  },
  [Op.GetGlobal]: ({ registers, executable }, words, pc) => {
    const site = executable.sites[words[pc + 2]];
    registers[words[pc + 1]] = getGlobalAt(executable.realm, site, words[pc + 3] === 1);
    cacheGlobal(executable.caches, words[pc + 2], site.access);
    return pc + 4;
  },
  [Op.SetGlobal]: ({ registers, executable }, words, pc) => {
    const site = executable.sites[words[pc + 1]];
    setGlobalAt(executable.realm, site, registers[words[pc + 2]], executable.template.isStrict);
    cacheGlobal(executable.caches, words[pc + 1], site.access);
    return pc + 3;
  },
};

const PROPERTY_STEPS: Partial<Record<Op, Step>> = {
  [Op.GetNamed]: ({ registers, executable: { realm, sites, caches } }, words, pc) => {
    const site = sites[words[pc + 3]];
    const base = registers[words[pc + 2]];
    registers[words[pc + 1]] = getNamed(realm, site, base);
    const { access } = site;
    if (isObject(base)) cacheLoad(caches, words[pc + 3], access);
    else if (!isString(base)) return pc + 4;
    else if (site.name === "length") cacheStringLoad(caches, words[pc + 3], base, Cache.StringLength);
    else if (access.shape === realm.stringPrototype.shape && access.kind === AccessKind.Dictionary)
      cacheStringLoad(caches, words[pc + 3], base, access);
    return pc + 4;
  },
  [Op.SetNamed]: ({ registers, executable: { realm, sites, caches, hints, template } }, words, pc) => {
    const site = sites[words[pc + 2]];
    const value = registers[words[pc + 3]];
    setNamed(realm, site, registers[words[pc + 1]], value, template.isStrict);
    if (isFraction(value) && site.access.kind === AccessKind.Slot) {
      hints[pc] |= Hint.NotInt32;
      noteFraction(realm.meter, site.access.property);
    }
    cacheStore(caches, words[pc + 2], site.access);
    return pc + 4;
  },
  [Op.DefineNamed]: ({ registers, executable: { realm, sites, caches } }, words, pc) => {
    const site = sites[words[pc + 2]];
    defineNamed(realm, site, registers[words[pc + 1]] as JSObject, registers[words[pc + 3]]);
    cacheStore(caches, words[pc + 2], site.access);
    return pc + 4;
  },
  [Op.GetKeyed]: ({ registers, executable: { realm, sites, caches } }, words, pc) => {
    const site = sites[words[pc + 4]];
    registers[words[pc + 1]] = getKeyed(realm, site, registers[words[pc + 2]], registers[words[pc + 3]]);
    cacheSeen(caches, words[pc + 4], site.shape);
    return pc + 5;
  },
  [Op.SetKeyed]: ({ registers, executable: { realm, sites, caches, template } }, words, pc) => {
    const site = sites[words[pc + 3]];
    const base = registers[words[pc + 1]];
    setKeyed(realm, site, base, registers[words[pc + 2]], registers[words[pc + 4]], template.isStrict);
    cacheSeen(caches, words[pc + 3], site.shape);
    return pc + 5;
  },
  [Op.GetPrivate]: ({ registers, executable: { realm, sites } }, words, pc) => {
    registers[words[pc + 1]] = getPrivate(
      realm,
      sites[words[pc + 4]],
      registers[words[pc + 2]],
      registers[words[pc + 3]] as symbol,
    );
    return pc + 5;
  },
  [Op.SetPrivate]: ({ registers, executable: { realm, sites } }, words, pc) => {
    setPrivate(
      realm,
      sites[words[pc + 3]],
      registers[words[pc + 1]],
      registers[words[pc + 2]] as symbol,
      registers[words[pc + 4]],
    );
    return pc + 5;
  },
  [Op.DefinePrivate]: ({ registers, executable: { realm, sites } }, words, pc) => {
    definePrivate(
      realm,
      sites[words[pc + 3]],
      registers[words[pc + 1]] as JSObject,
      registers[words[pc + 2]] as symbol,
      registers[words[pc + 4]],
    );
    return pc + 5;
  },
  [Op.GetPrototype]: ({ registers, executable }, words, pc) => {
    const { shape } = registers[words[pc + 2]] as JSObject;
    executable.sites[words[pc + 3]].recordShape(shape);
    registers[words[pc + 1]] = shape.prototype;
    return pc + 4;
  },
  [Op.InstanceOf]: ({ registers, executable }, words, pc) => {
    const maker = registers[words[pc + 3]];
    const site = executable.sites[words[pc + 4]];
    if (!isCallable(maker)) site.seen |= Seen.Generic;
    else if (maker !== site.target) site.recordTarget(maker);
    registers[words[pc + 1]] = isInstanceOf(executable.realm, registers[words[pc + 2]], maker);
    return pc + 5;
  },
};

const CREATION_STEPS: Partial<Record<Op, Step>> = {
  [Op.CreateObject]: ({ registers, executable: { realm, sites, constants } }, words, pc) => {
    const shape = literalShape(realm, sites[words[pc + 2]], constants[words[pc + 3]] as unknown as ObjectLiteral);
    registers[words[pc + 1]] = createLiteralObject(realm, shape, registers, words, pc + 5);
    return pc + 5 + words[pc + 4];
  },
  [Op.CreateCopy]: ({ registers, executable: { realm, sites, constants } }, words, pc) => {
    const copy = constants[words[pc + 4]] as unknown as ObjectCopy;
    registers[words[pc + 1]] = createCopy(realm, sites[words[pc + 2]], registers[words[pc + 3]], copy);
    return pc + 5;
  },
  [Op.CopyProperties]: ({ registers, executable: { realm, sites } }, words, pc) => {
    const target = registers[words[pc + 1]] as JSObject;
    sites[words[pc + 2]].recordShape(target.shape);
    spreadInto(realm, sites[words[pc + 4]], target, registers[words[pc + 3]]);
    return pc + 5;
  },
  [Op.CreateArray]: ({ registers, executable: { realm, sites } }, words, pc) => {
    registers[words[pc + 1]] = createLiteralArray(realm, sites[words[pc + 2]], listAt(registers, words, pc + 3));
    return pc + 4 + words[pc + 3];
  },
  [Op.CreateClosure]: ({ registers, executable }, words, pc) => {
    registers[words[pc + 1]] = createClosure(
      executable.child(words[pc + 3]),
      registers[words[pc + 2]] as unknown as Scope,
    );
    return pc + 4;
  },
  [Op.CreateRegExp]: ({ registers, executable: { realm, sites }, code: { constants } }, words, pc) => {
    registers[words[pc + 1]] = createRegExp(
      realm,
      sites[words[pc + 2]],
      constants[words[pc + 3]] as string,
      constants[words[pc + 4]] as string,
    );
    return pc + 5;
  },
};

const CONTROL_STEPS: Partial<Record<Op, Step>> = {
  [Op.LoopHeader]: (frame, words, pc) => {
    const { executable } = frame;
    const weight = words[pc + 1];
    const next = offerFrame(frame);
    if (next !== undefined) return next;
    executable.realm.meter.charge(weight);
    return pc + 3;
  },
  [Op.Switch]: ({ registers, executable: { constants, hints } }, words, pc) => {
    const target = (constants[words[pc + 2]] as unknown as SwitchTable).get(
      registers[words[pc + 1]] as number | string,
    );
    if (target === undefined) hints[pc] |= Hint.NotTaken;
    else hints[target] |= Hint.Entered;
    return target ?? pc + 3;
  },
  [Op.Call]: callStep,
  [Op.CallSpread]: callSpreadStep,
  [Op.Construct]: constructStep,
  [Op.ConstructSpread]: constructSpreadStep,
  [Op.CallRuntime]: ({ registers, executable: { realm } }, words, pc) => {
    const count = words[pc + 3];
    const mark = realm.markRoots();
    registers[words[pc + 1]] = RUNTIME_CALLS[words[pc + 2] as keyof typeof RUNTIME_CALLS](
      realm,
      count > 0 ? registers[words[pc + 4]] : undefined,
      count > 1 ? registers[words[pc + 5]] : undefined,
      count > 2 ? registers[words[pc + 6]] : undefined,
      count > 3 ? registers[words[pc + 7]] : undefined,
      count > 4 ? registers[words[pc + 8]] : undefined,
      count > 5 ? registers[words[pc + 9]] : undefined,
    );
    realm.releaseRoots(mark);
    return pc + 4 + count;
  },
  [Op.ForInOpen]: ({ registers, executable }, words, pc) => {
    registers[words[pc + 1]] = held(openEnumerator(executable.realm, registers[words[pc + 2]]));
    return pc + 3;
  },
  [Op.ForInNext]: ({ registers, executable }, words, pc) => {
    registers[words[pc + 1]] = nextEnumerated(executable.realm, registers[words[pc + 2]] as unknown as Enumerator);
    return pc + 3;
  },
  [Op.IteratorOpen]: ({ registers, executable }, words, pc) => {
    registers[words[pc + 1]] = held(
      openCursor(executable.realm, executable.sites[words[pc + 3]], registers[words[pc + 2]]),
    );
    return pc + 4;
  },
  [Op.IteratorStep]: ({ registers, executable: { realm, sites } }, words, pc) => {
    registers[words[pc + 1]] = stepCursor(
      realm,
      sites[words[pc + 4]],
      registers[words[pc + 2]],
      registers[words[pc + 3]] as Cursor,
    );
    return pc + 5;
  },
  [Op.IteratorAdvance]: ({ registers, executable }, words, pc) => {
    const cursor = registers[words[pc + 2]];
    executable.hints[pc] |= typeof cursor === "number" ? Hint.Number : Hint.Other;
    registers[words[pc + 1]] = typeof cursor === "number" ? cursor + 1 : cursor;
    return pc + 3;
  },
  [Op.Suspend]: (frame, words, pc) => {
    frame.suspension = words[pc + 2] as Suspension;
    frame.result = frame.registers[words[pc + 3]];
    return null;
  },
  [Op.GetResumption]: (frame, words, pc) => {
    frame.registers[words[pc + 1]] = frame.resumption;
    return pc + 2;
  },
  [Op.Throw]: ({ registers, code }, words, pc) => {
    throw new GuestThrow(registers[words[pc + 1]], { code, pc });
  },
};

function collectSteps(): Step[] {
  const finishedInLoop: Step = (_frame, words, pc) => {
    throw new Error(`Opcode ${words[pc]} has no slow path`);
  };
  const steps = Array.from({ length: Op.Return + 1 }, () => finishedInLoop);
  Object.assign(steps, VARIABLE_STEPS, PROPERTY_STEPS, CREATION_STEPS, ARGUMENT_STEPS, CONTROL_STEPS);
  for (const [op, step] of operatorSteps()) steps[op] = step;
  return steps;
}

export const STEPS: readonly Step[] = collectSteps();
