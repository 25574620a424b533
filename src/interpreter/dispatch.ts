// The hot loop. It has only the common case of the common instructions: all else leaves through one call to `STEPS`.
// The host discards and recompiles this function whenever a path in it first runs, so it must have few paths.

import { ScopeSlot } from "../bytecode/function-code.ts";
import { Constancy, Op, Register } from "../bytecode/opcodes.ts";
import type { Access } from "../runtime/access.ts";
import type { ArrayOrigin, JSArray } from "../runtime/array-storage.ts";
import { CallForm, Hint } from "../runtime/executable.ts";
import { Frame } from "../runtime/frame.ts";
import { appendSlot, readSlot, WORD_BYTES, writeSlot } from "../runtime/layouts.ts";
import { ElementsKind } from "../runtime/shape.ts";
import { Cache, SHORT_STRING_SEEN } from "../runtime/site-caches.ts";
import { stringLength } from "../runtime/strings.ts";
import { loadTypedElement, storeTypedElement } from "../runtime/typed-elements.ts";
import {
  type Closure,
  HOLE,
  isObject,
  type JSString,
  Kind,
  type Scope,
  type SpecialObject,
  type Value,
} from "../runtime/values.ts";
import { recordCallee } from "./call-steps.ts";
import { spendPatience } from "./frames.ts";
import { STEPS } from "./steps.ts";

/** The host folds no constants into code that it enters in the middle of a loop, so the loop is left after this many steps. */
const STEPS_PER_TURN = 256;

/**
 * Runs from `start`, the innermost frame, until `bottom` returns or suspends. It gives `HOLE` if it must be called again.
 * Exceptions leave the frames in place.
 */
export function dispatch(start: Frame, bottom: Frame): Value {
  const { meter, stack } = start.executable.realm;
  let frame = start;
  let pc = frame.pc | 0;
  let stepsLeft = STEPS_PER_TURN | 0;
  // The cases share these, since the host gives each declaration a word of its stack, at every level of re-entry.
  let left: Value;
  let right: Value;
  let value: Value;
  let object: Value;
  let key: Value;

  for (;;) {
    const { executable, registers } = frame;
    const { words, caches, hints } = executable;
    let result: Value;
    let hasEnded = false;
    let work = 0;

    running: for (;;) {
      work = (work + 1) | 0;
      // biome-ignore lint/suspicious/noConfusingLabels: a case leaves it for the step, and leaves the switch for the shared jump
      slow: {
        let outcome: boolean;
        let senseAt: number;
        switch (words[pc] as Op) {
          case Op.Move:
            registers[words[pc + 1]] = registers[words[pc + 2]];
            pc += 3;
            continue;
          case Op.LoadConstant:
            registers[words[pc + 1]] = executable.constants[words[pc + 2]];
            pc += 3;
            continue;
          case Op.CheckInitialized: {
            value = registers[words[pc + 1]];
            if (typeof value === "symbol") break slow;
            pc += 3;
            continue;
          }
          case Op.CoerceThis: {
            value = registers[words[pc + 2]];
            if (!isObject(value)) break slow;
            registers[words[pc + 1]] = value;
            pc += 3;
            continue;
          }
          case Op.GetScoped: {
            let scope = registers[words[pc + 2]] as unknown as Scope;
            for (let hops = words[pc + 3]; hops > 0; hops--) scope = scope[ScopeSlot.Parent] as unknown as Scope;
            registers[words[pc + 1]] = scope[words[pc + 4]];
            pc += 6;
            continue;
          }
          case Op.SetScoped: {
            if (words[pc + 5] >= Constancy.Watched && !(hints[pc] & Hint.Other)) break slow;
            let scope = registers[words[pc + 1]] as unknown as Scope;
            for (let hops = words[pc + 2]; hops > 0; hops--) scope = scope[ScopeSlot.Parent] as unknown as Scope;
            scope[words[pc + 3]] = registers[words[pc + 4]];
            pc += 6;
            continue;
          }
          case Op.GetGlobal: {
            const access = caches[(words[pc + 2] << Cache.Shift) + 1] as Access | 0;
            if (typeof access === "number" || access.shape === null) break slow;
            registers[words[pc + 1]] = access.property.value;
            pc += 4;
            continue;
          }
          case Op.SetGlobal: {
            const access = caches[(words[pc + 1] << Cache.Shift) + 1] as Access | 0;
            if (typeof access === "number" || access.shape === null) break slow;
            value = registers[words[pc + 2]];
            if (typeof value !== "number" && access.property.holdsOnlyNumbers === true) break slow;
            access.property.value = value;
            pc += 3;
            continue;
          }
          case Op.Add: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left + right;
            pc += 4;
            continue;
          }
          case Op.Subtract: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left - right;
            pc += 4;
            continue;
          }
          case Op.Multiply: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left * right;
            pc += 4;
            continue;
          }
          case Op.Divide: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left / right;
            pc += 4;
            continue;
          }
          case Op.Remainder: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left % right;
            pc += 4;
            continue;
          }
          case Op.BitAnd: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left & right;
            pc += 4;
            continue;
          }
          case Op.BitOr: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left | right;
            pc += 4;
            continue;
          }
          case Op.BitXor: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left ^ right;
            pc += 4;
            continue;
          }
          case Op.ShiftLeft: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left << right;
            pc += 4;
            continue;
          }
          case Op.ShiftRight: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left >> right;
            pc += 4;
            continue;
          }
          case Op.ShiftRightUnsigned: {
            left = registers[words[pc + 2]];
            right = registers[words[pc + 3]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[words[pc + 1]] = left >>> right;
            pc += 4;
            continue;
          }
          case Op.Increment: {
            value = registers[words[pc + 2]];
            if (typeof value !== "number") break slow;
            registers[words[pc + 1]] = value + 1;
            pc += 3;
            continue;
          }
          case Op.Decrement: {
            value = registers[words[pc + 2]];
            if (typeof value !== "number") break slow;
            registers[words[pc + 1]] = value - 1;
            pc += 3;
            continue;
          }
          case Op.ToNumber:
          case Op.ToNumeric: {
            value = registers[words[pc + 2]];
            if (typeof value !== "number") break slow;
            registers[words[pc + 1]] = value;
            pc += 3;
            continue;
          }
          case Op.Not:
            registers[words[pc + 1]] = !registers[words[pc + 2]];
            pc += 3;
            continue;
          case Op.Jump:
            pc = words[pc + 1];
            continue;
          case Op.JumpIfTruthy:
            outcome = Boolean(registers[words[pc + 1]]);
            senseAt = pc + 2;
            break;
          case Op.JumpIfNullish: {
            value = registers[words[pc + 1]];
            outcome = value === undefined || value === null;
            senseAt = pc + 2;
            break;
          }
          case Op.JumpIfStrictEqual: {
            left = registers[words[pc + 1]];
            right = registers[words[pc + 2]];
            let isEqual: boolean;
            if (typeof left === "number" && typeof right === "number") isEqual = left === right;
            else if (typeof left === "object" && left !== null && left.shape.kind < Kind.Plain) break slow;
            else isEqual = left === right;
            outcome = isEqual;
            senseAt = pc + 3;
            break;
          }
          case Op.JumpIfEqual: {
            left = registers[words[pc + 1]];
            right = registers[words[pc + 2]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left === right;
            senseAt = pc + 3;
            break;
          }
          case Op.JumpIfLess: {
            left = registers[words[pc + 1]];
            right = registers[words[pc + 2]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left < right;
            senseAt = pc + 3;
            break;
          }
          case Op.JumpIfLessOrEqual: {
            left = registers[words[pc + 1]];
            right = registers[words[pc + 2]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left <= right;
            senseAt = pc + 3;
            break;
          }
          case Op.JumpIfGreater: {
            left = registers[words[pc + 1]];
            right = registers[words[pc + 2]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left > right;
            senseAt = pc + 3;
            break;
          }
          case Op.JumpIfGreaterOrEqual: {
            left = registers[words[pc + 1]];
            right = registers[words[pc + 2]];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left >= right;
            senseAt = pc + 3;
            break;
          }
          case Op.LoopHeader: {
            const weight = words[pc + 1];
            spendPatience(executable, work);
            work = 0;
            if (meter.fuel < weight || executable.loopPatience < 0) break slow;
            meter.fuel -= weight;
            pc += 3;
            continue;
          }
          case Op.GetNamed: {
            object = registers[words[pc + 2]];
            let seen: object = SHORT_STRING_SEEN;
            if (typeof object === "object" && object !== null) seen = object.shape;
            else if (typeof object !== "string") break slow;
            let at = words[pc + 3] << Cache.Shift;
            if (seen !== caches[at]) at += 2;
            if (seen !== caches[at]) break slow;
            const answer = caches[at + 1] as Access | number;
            if (typeof answer !== "number") {
              if (answer.shape === null) break slow;
              value = answer.property.value;
            } else if (answer >= 0) {
              value = readSlot(object as JSArray, answer);
            } else {
              value =
                answer === Cache.TaggedLength ? (object as JSArray).elements.length : stringLength(object as JSString);
            }
            registers[words[pc + 1]] = value;
            pc += 4;
            continue;
          }
          case Op.SetNamed:
          case Op.DefineNamed: {
            object = registers[words[pc + 1]];
            if (typeof object !== "object" || object === null) break slow;
            let at = words[pc + 2] << Cache.Shift;
            if (caches[at] !== object.shape) at += 2;
            if (caches[at] !== object.shape) break slow;
            const answer = caches[at + 1] as Access | number;
            value = registers[words[pc + 3]];
            if (typeof answer === "number") {
              if (answer < 0 && (typeof value !== "number" || ((value | 0) !== value && !(hints[pc] & Hint.NotInt32))))
                break slow;
              writeSlot(object as JSArray, answer ^ (answer >> 31), value);
            } else {
              if (answer.next === null || (typeof value !== "number" && answer.property.holdsOnlyNumbers === true))
                break slow;
              meter.allocated += 2 * WORD_BYTES;
              appendSlot(object as JSArray, answer.slot, value);
              object.shape = answer.next;
            }
            pc += 4;
            continue;
          }
          case Op.GetKeyed: {
            object = registers[words[pc + 2]];
            key = registers[words[pc + 3]];
            if (typeof object !== "object" || object === null || typeof key !== "number") break slow;
            const { shape } = object;
            const index = key | 0;
            if (shape !== caches[words[pc + 4] << Cache.Shift] || index !== key || index < 0) break slow;
            if (shape.elementsKind === ElementsKind.Tagged) {
              const { elements } = object as JSArray;
              if (index >= elements.length) break slow;
              value = elements[index];
            } else {
              value = loadTypedElement(object as SpecialObject, shape.elementsKind, index);
            }
            if (typeof value === "symbol") break slow;
            registers[words[pc + 1]] = value;
            pc += 5;
            continue;
          }
          case Op.SetKeyed: {
            object = registers[words[pc + 1]];
            key = registers[words[pc + 2]];
            if (typeof object !== "object" || object === null || typeof key !== "number") break slow;
            const { shape } = object;
            const index = key | 0;
            if (shape !== caches[words[pc + 3] << Cache.Shift] || index !== key || index < 0) break slow;
            value = registers[words[pc + 4]];
            if (shape.elementsKind === ElementsKind.Tagged) {
              const { elements, data } = object as JSArray;
              if (index >= elements.length || typeof elements[index] === "symbol") break slow;
              // A fraction may let the array be unboxed.
              if (typeof value === "number" && (value | 0) !== value && !(data as ArrayOrigin | null)?.isMixed)
                break slow;
              elements[index] = value;
            } else if (
              typeof value !== "number" ||
              !storeTypedElement(object as SpecialObject, shape.elementsKind, index, value)
            ) {
              break slow;
            }
            pc += 5;
            continue;
          }
          case Op.Call: {
            const callee = registers[words[pc + 3]];
            const at = words[pc + 2] << Cache.Shift;
            caches[at + 1] = ((caches[at + 1] as number) + 1) & 0xfffffff;
            if (typeof callee !== "object" || callee === null || callee.shape.kind < Kind.Closure) break slow;
            const target = (callee as Closure).data;
            // Read before the kinds part ways, so that the host has seen both here from the start.
            const { callForm, entry } = target;
            if (callForm === CallForm.None) break slow;
            if (callee !== caches[at]) recordCallee(executable, words[pc + 2], callee as Closure);
            const count = words[pc + 5];
            frame.pc = pc;
            if (callForm === CallForm.Positional) {
              if (count > 4 || stack.top >= stack.limit) break slow;
              if (stack.frame !== frame) stack.frame = frame;
              value = entry.call(
                undefined,
                callee as Closure,
                registers[words[pc + 4]],
                count,
                count > 0 ? registers[words[pc + 6]] : undefined,
                count > 1 ? registers[words[pc + 7]] : undefined,
                count > 2 ? registers[words[pc + 8]] : undefined,
                count > 3 ? registers[words[pc + 9]] : undefined,
              );
              registers[words[pc + 1]] = value;
              pc += 6 + count;
              continue;
            }
            if (target.patience < 0) break slow;
            const code = target.code as NonNullable<typeof target.code>;
            if (meter.fuel < code.entryWeight || frame.depth >= stack.safeDepth) break slow;
            const inner: Value[] = code.registers.slice();
            inner[Register.Callee] = callee;
            inner[Register.This] = registers[words[pc + 4]];
            inner[Register.Scope] = (callee as Closure).elements as unknown as Value;
            const passed = Math.min(count, code.parameterCount);
            for (let index = 0; index < passed; index++)
              inner[Register.FirstParameter + index] = registers[words[pc + 6 + index]];
            const caller = frame;
            frame = new Frame(target, inner);
            frame.resultRegister = words[pc + 1];
            frame.returnPc = pc + 6 + count;
            frame.parent = caller;
            frame.depth = caller.depth + 1;
            frame.base = caller.base;
            target.entries = (target.entries + 1) & 0xfffffff;
            meter.fuel -= code.entryWeight;
            pc = 0;
            break running;
          }
          case Op.Return:
            result = registers[words[pc + 1]];
            hasEnded = true;
            break running;
          default:
            break slow;
        }
        // The tests share this, since the host has no room to inline a function at each.
        const isTaken = (outcome ? 1 : 0) === words[senseAt];
        hints[pc] |= isTaken ? Hint.Taken : Hint.NotTaken;
        pc = isTaken ? words[senseAt + 1] : senseAt + 2;
        continue;
      }

      frame.pc = pc;
      // Only a step looks at the stack. Storing a new frame in it is slow, so a call leaves that until here.
      if (stack.frame !== frame) stack.frame = frame;
      const next = STEPS[words[pc]](frame, words, pc);
      if (typeof next === "number") {
        pc = next | 0;
        if (--stepsLeft > 0) continue;
        frame.pc = pc;
        spendPatience(executable, work);
        return HOLE;
      }
      if (next === null) {
        result = frame.result;
        frame.result = undefined;
        hasEnded = true;
      } else {
        frame = next;
        pc = frame.pc | 0;
      }
      break;
    }

    spendPatience(executable, work);
    if (!hasEnded) continue;
    if (frame.constructed !== undefined && !isObject(result)) result = frame.constructed;
    if (frame === bottom) return result;
    const { resultRegister, returnPc } = frame;
    stack.holdReentries(0 - frame.reentries);
    if (stack.frame === frame) stack.frame = frame.parent;
    frame = frame.parent as Frame;
    if (resultRegister >= 0) frame.registers[resultRegister] = result;
    pc = returnPc | 0;
  }
}
