// Each instruction in full. The hot loop comes here for whatever it does not finish itself.

import { createRegExp } from "../builtins/regexp/create.ts";
import type { ObjectCopy, ObjectLiteral, ScopeLayout } from "../bytecode/function-code.ts";
import { Constancy, Op, type Suspension } from "../bytecode/opcodes.ts";
import type { SwitchTable } from "../bytecode/switch-table.ts";
import { AccessKind } from "../runtime/access.ts";
import type { JSArray } from "../runtime/array-storage.ts";
import { createClosure, createScope, type ImportBinding, parentScope, scopeBytes } from "../runtime/closures.ts";
import { Form } from "../runtime/decoded.ts";
import { isFraction, noteFraction } from "../runtime/double-fields.ts";
import { Hint } from "../runtime/executable.ts";
import { uninitializedError } from "../runtime/globals.ts";
import { isInstanceOf } from "../runtime/operators.ts";
import { Seen } from "../runtime/site.ts";
import { HOLE, isCallable, isObject, isString, type JSObject, type Scope, type Value } from "../runtime/values.ts";
import { markVariableChanged } from "../runtime/variable-watches.ts";
import type { Variable } from "../syntax/scopes.ts";
import { ARGUMENT_STEPS } from "./argument-steps.ts";
import { appendElements, appendSpread } from "./array-spreads.ts";
import { callSpreadStep, callStep, constructSpreadStep, constructStep, listAt, pushCall } from "./call-steps.ts";
import { edgeStep } from "./decoder.ts";
import { drive, drivenStep } from "./driven-calls.ts";
import { DRIVERS } from "./drivers.ts";
import { type Enumerator, nextEnumerated, openEnumerator } from "./enumeration.ts";
import { offerFrame, type Step } from "./frames.ts";
import { cacheHeld, cacheLoad, cacheShape, cacheStore, cacheStringLoad } from "./inline-caches.ts";
import { type Cursor, openCursor, stepCursor } from "./iterator-cursors.ts";
import { defineKeyed, definePrivate, getKeyed, getPrivate, setKeyed, setPrivate } from "./keyed-access.ts";
import { createLiteralArray, createLiteralObject, literalShape } from "./literals.ts";
import { defineNamed, getGlobalAt, getNamed, setGlobalAt, setNamed } from "./named-access.ts";
import { createCopy, spreadInto } from "./object-copies.ts";
import { operatorSteps } from "./operator-steps.ts";
import { RUNTIME_CALLS } from "./runtime-calls/index.ts";

/** In place of a register, for a setter. */
const NO_RESULT = -1;

/** Registers also hold scopes, cursors and lists, which no instruction hands to the guest. */
function held(engineObject: unknown): Value {
  return engineObject as Value;
}

const VARIABLE_STEPS: Partial<Record<Op, Step>> = {
  [Op.CheckInitialized]: ({ registers, executable }, at, pc) => {
    if (registers[at.a] !== HOLE) return pc + 3;
    executable.hints[pc] |= Hint.Other;
    throw uninitializedError(executable.realm, executable.code?.constants[at.b] as string);
  },
  [Op.CreateScope]: ({ registers, executable }, at, pc) => {
    const layout = executable.constants[at.c] as unknown as ScopeLayout;
    registers[at.a] = held(createScope(executable.realm, registers[at.b] as unknown as Scope, layout));
    return pc + 4;
  },
  [Op.CloneScope]: ({ registers, executable }, at, pc) => {
    const scope = registers[at.b] as unknown as Scope;
    executable.realm.meter.allocateLate(scopeBytes(scope.length));
    registers[at.a] = held(scope.slice());
    return pc + 3;
  },
  /** A store that runs twice counts as a change, so that from then on the hot loop can do it. */
  [Op.SetScoped]: ({ registers, executable: { realm, words, constants, hints } }, at, pc) => {
    let scope = registers[at.a] as unknown as Scope;
    for (let hops = at.b; hops > 0; hops--) scope = parentScope(scope);
    const earlier = scope[at.c];
    const isChange = (earlier !== undefined && earlier !== HOLE) || (hints[pc] & Hint.Taken) !== 0;
    if (isChange) markVariableChanged(realm, constants[words[pc + 5] - Constancy.Watched] as unknown as Variable);
    hints[pc] |= isChange ? Hint.Other : Hint.Taken;
    if (isChange) at.note = 0;
    scope[at.c] = registers[at.d];
    return pc + 6;
  },
  [Op.GetImported]: ({ registers }, at, pc) => {
    const { scope, slot } = registers[at.b] as unknown as ImportBinding;
    registers[at.a] = scope[slot];
    return pc + 3;
  },
  [Op.GetGlobal]: ({ registers, executable }, at, pc) => {
    const { site } = at;
    registers[at.a] = getGlobalAt(executable.realm, site, at.c === 1);
    cacheHeld(at, site.access);
    return pc + 4;
  },
  [Op.SetGlobal]: ({ registers, executable }, at, pc) => {
    const { site } = at;
    setGlobalAt(executable.realm, site, registers[at.b], executable.template.isStrict);
    cacheHeld(at, site.access);
    return pc + 3;
  },
};

const PROPERTY_STEPS: Partial<Record<Op, Step>> = {
  [Op.GetNamed]: ({ registers, executable: { realm } }, at, pc) => {
    const { site } = at;
    const base = registers[at.b];
    const getter = realm.stack.isDeep ? DRIVERS().getterFrame(realm, base, site.name) : null;
    if (getter !== null) return pushCall(getter, at.a, pc + 4);
    registers[at.a] = getNamed(realm, site, base);
    const { access } = site;
    if (isObject(base)) cacheLoad(realm, at, access);
    else if (!isString(base)) return pc + 4;
    else if (site.name === "length") cacheStringLoad(realm, at, base, null);
    else if (access.shape === realm.stringPrototype.shape && access.kind === AccessKind.Dictionary)
      cacheStringLoad(realm, at, base, access);
    return pc + 4;
  },
  [Op.SetNamed]: ({ registers, executable: { realm, hints, template } }, at, pc) => {
    const { site } = at;
    const value = registers[at.c];
    const setter = realm.stack.isDeep ? DRIVERS().setterFrame(realm, registers[at.a], site.name, value) : null;
    if (setter !== null) return pushCall(setter, NO_RESULT, pc + 4);
    setNamed(realm, site, registers[at.a], value, template.isStrict);
    if (isFraction(value) && site.access.kind === AccessKind.Slot) {
      hints[pc] |= Hint.NotInt32;
      noteFraction(realm, site.access.property);
    }
    cacheStore(realm, at, site.access);
    return pc + 4;
  },
  [Op.DefineNamed]: ({ registers, executable: { realm } }, at, pc) => {
    const { site } = at;
    defineNamed(realm, site, registers[at.a] as JSObject, registers[at.c]);
    cacheStore(realm, at, site.access);
    return pc + 4;
  },
  [Op.GetKeyed]: ({ registers, executable: { realm } }, at, pc) => {
    const { site } = at;
    const getter = realm.stack.isDeep ? DRIVERS().getterFrame(realm, registers[at.b], registers[at.c]) : null;
    if (getter !== null) return pushCall(getter, at.a, pc + 5);
    registers[at.a] = getKeyed(realm, site, registers[at.b], registers[at.c]);
    cacheShape(at, site.shape);
    return pc + 5;
  },
  [Op.SetKeyed]: ({ registers, executable: { realm, template } }, at, pc) => {
    const { site } = at;
    const base = registers[at.a];
    const setter = realm.stack.isDeep ? DRIVERS().setterFrame(realm, base, registers[at.b], registers[at.d]) : null;
    if (setter !== null) return pushCall(setter, NO_RESULT, pc + 5);
    setKeyed(realm, site, base, registers[at.b], registers[at.d], template.isStrict);
    cacheShape(at, site.shape);
    return pc + 5;
  },
  [Op.GetPrivate]: ({ registers, executable: { realm } }, at, pc) => {
    const getter = realm.stack.isDeep ? DRIVERS().getterFrame(realm, registers[at.b], registers[at.c], true) : null;
    if (getter !== null) return pushCall(getter, at.a, pc + 5);
    registers[at.a] = getPrivate(realm, at.site, registers[at.b], registers[at.c] as symbol);
    return pc + 5;
  },
  [Op.SetPrivate]: ({ registers, executable: { realm } }, at, pc) => {
    const base = registers[at.a];
    const name = registers[at.b] as symbol;
    const setter = realm.stack.isDeep ? DRIVERS().setterFrame(realm, base, name, registers[at.d], true) : null;
    if (setter !== null) return pushCall(setter, NO_RESULT, pc + 5);
    setPrivate(realm, at.site, base, name, registers[at.d]);
    return pc + 5;
  },
  [Op.DefineKeyed]: ({ registers, executable: { realm } }, at, pc) => {
    defineKeyed(realm, at.site, registers[at.a] as JSObject, registers[at.b], registers[at.d]);
    return pc + 5;
  },
  [Op.DefinePrivate]: ({ registers, executable: { realm } }, at, pc) => {
    definePrivate(realm, at.site, registers[at.a] as JSObject, registers[at.b] as symbol, registers[at.d]);
    return pc + 5;
  },
  [Op.GetPrototype]: ({ registers }, at, pc) => {
    const { shape } = registers[at.b] as JSObject;
    at.site.recordShape(shape);
    registers[at.a] = shape.prototype;
    return pc + 4;
  },
  [Op.InstanceOf]: ({ registers, executable }, at, pc) => {
    const maker = registers[at.c];
    const { site } = at;
    if (!isCallable(maker)) site.seen |= Seen.Generic;
    else if (maker !== site.target) site.recordTarget(maker);
    registers[at.a] = isInstanceOf(executable.realm, registers[at.b], maker);
    return pc + 5;
  },
};

const CREATION_STEPS: Partial<Record<Op, Step>> = {
  [Op.CreateObject]: ({ registers, executable: { realm, words, constants } }, at, pc) => {
    const shape = literalShape(realm, at.site, constants[at.c] as unknown as ObjectLiteral);
    registers[at.a] = createLiteralObject(realm, shape, registers, words, pc + 5);
    return pc + 5 + at.d;
  },
  [Op.CreateCopy]: ({ registers, executable: { realm, constants } }, at, pc) => {
    const copy = constants[at.d] as unknown as ObjectCopy;
    registers[at.a] = createCopy(realm, at.site, registers[at.c], copy);
    return pc + 5;
  },
  [Op.CopyProperties]: ({ registers, executable: { realm, sites } }, at, pc) => {
    const target = registers[at.a] as JSObject;
    at.site.recordShape(target.shape);
    spreadInto(realm, sites[at.d], target, registers[at.c]);
    return pc + 5;
  },
  [Op.CreateArray]: ({ registers, executable: { realm, words } }, at, pc) => {
    registers[at.a] = createLiteralArray(realm, at.site, listAt(registers, words, pc + 3));
    return pc + 4 + at.c;
  },
  [Op.AppendSpread]: ({ registers, executable: { realm } }, at, pc) => {
    appendSpread(realm, at.site, registers[at.a] as JSArray, registers[at.c]);
    return pc + 4;
  },
  [Op.AppendElements]: ({ registers, executable: { realm, words } }, at, pc) => {
    appendElements(realm, at.site, registers[at.a] as JSArray, listAt(registers, words, pc + 3));
    return pc + 4 + at.c;
  },
  [Op.CreateClosure]: ({ registers, executable }, at, pc) => {
    registers[at.a] = createClosure(executable.child(at.c), registers[at.b] as unknown as Scope);
    return pc + 4;
  },
  [Op.CreateRegExp]: ({ registers, executable: { realm }, code: { constants } }, at, pc) => {
    registers[at.a] = createRegExp(realm, at.site, constants[at.c] as string, constants[at.d] as string);
    return pc + 5;
  },
};

const CONTROL_STEPS: Partial<Record<Op, Step>> = {
  [Op.LoopHeader]: (frame, at, pc) => {
    const { executable } = frame;
    const weight = at.a;
    const next = offerFrame(frame);
    if (next !== undefined) return next;
    executable.realm.meter.charge(weight);
    return pc + 3;
  },
  [Op.Switch]: ({ registers, executable: { constants, hints } }, at, pc) => {
    const target = (constants[at.b] as unknown as SwitchTable).get(registers[at.a]);
    if (target === undefined) hints[pc] |= Hint.NotTaken;
    else hints[target] |= Hint.Entered;
    return target ?? pc + 3;
  },
  [Op.Call]: callStep,
  [Op.CallSpread]: callSpreadStep,
  [Op.Construct]: constructStep,
  [Op.ConstructSpread]: constructSpreadStep,
  [Op.CallRuntime]: ({ registers, executable: { realm, words } }, at, pc) => {
    const count = at.c;
    const mark = realm.markRoots();
    registers[at.a] = RUNTIME_CALLS[at.b as keyof typeof RUNTIME_CALLS](
      realm,
      count > 0 ? registers[at.d] : undefined,
      count > 1 ? registers[words[pc + 5]] : undefined,
      count > 2 ? registers[words[pc + 6]] : undefined,
      count > 3 ? registers[words[pc + 7]] : undefined,
      count > 4 ? registers[words[pc + 8]] : undefined,
      count > 5 ? registers[words[pc + 9]] : undefined,
    );
    realm.releaseRoots(mark);
    return pc + 4 + count;
  },
  [Op.ForInOpen]: ({ registers, executable }, at, pc) => {
    registers[at.a] = held(openEnumerator(executable.realm, registers[at.b]));
    return pc + 3;
  },
  [Op.ForInNext]: ({ registers, executable }, at, pc) => {
    registers[at.a] = nextEnumerated(executable.realm, registers[at.b] as unknown as Enumerator);
    return pc + 3;
  },
  [Op.IteratorOpen]: ({ registers, executable }, at, pc) => {
    registers[at.a] = held(openCursor(executable.realm, at.site, registers[at.b]));
    return pc + 4;
  },
  [Op.IteratorStep]: (frame, at, pc) => {
    const { registers } = frame;
    const { realm } = frame.executable;
    const cursor = registers[at.c] as Cursor;
    const driver = realm.stack.isDeep && typeof cursor !== "number" ? DRIVERS().forStep(cursor) : null;
    if (driver !== null) return drive(frame, driver, at.a, pc + 5);
    registers[at.a] = stepCursor(realm, at.site, registers[at.b], cursor);
    return pc + 5;
  },
  [Op.IteratorAdvance]: ({ registers, executable }, at, pc) => {
    const cursor = registers[at.b];
    executable.hints[pc] |= typeof cursor === "number" ? Hint.Number : Hint.Other;
    registers[at.a] = typeof cursor === "number" ? cursor + 1 : cursor;
    return pc + 3;
  },
  [Op.Suspend]: (frame, at) => {
    frame.suspension = at.b as Suspension;
    frame.result = frame.registers[at.c];
    return null;
  },
  [Op.GetResumption]: (frame, at, pc) => {
    frame.registers[at.a] = frame.resumption;
    return pc + 2;
  },
};

function collectSteps(): Step[] {
  const finishedInLoop: Step = (_frame, { op }) => {
    throw new Error(`Opcode ${op} has no slow path`);
  };
  const steps = Array.from({ length: Form.ShortCall + 1 }, () => finishedInLoop);
  Object.assign(steps, VARIABLE_STEPS, PROPERTY_STEPS, CREATION_STEPS, ARGUMENT_STEPS, CONTROL_STEPS);
  for (const [op, step] of operatorSteps()) steps[op] = step;
  steps[Form.ShortCall] = callStep;
  steps[Form.Driven] = drivenStep;
  steps[Form.Edge] = edgeStep;
  steps[Form.Dropped] = (_frame, _at, pc) => pc;
  return steps;
}

export const STEPS: readonly Step[] = collectSteps();
