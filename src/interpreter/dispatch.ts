// The hot loop. It has only the common case of the common instructions: all else leaves through one call to `STEPS`.
// The host discards and recompiles this function whenever a path in it first runs, so it must have few paths.

import { ScopeSlot } from "../bytecode/function-code.ts";
import { Op, Register, Suspension } from "../bytecode/opcodes.ts";
import type { Access } from "../runtime/access.ts";
import type { ArrayOrigin, JSArray } from "../runtime/array-storage.ts";
import { type Decoded, Form, NOWHERE, Packed } from "../runtime/decoded.ts";
import { tryStoreDouble } from "../runtime/double-fields.ts";
import { CallForm, type Executable, Hint } from "../runtime/executable.ts";
import { type Frame, takeFrame } from "../runtime/frame.ts";
import { appendSlot, readSlot, WORD_BYTES, writeSlot } from "../runtime/layouts.ts";
import { outOfLine } from "../runtime/out-of-line.ts";
import { ElementsKind } from "../runtime/shape.ts";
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
import { decode } from "./decoder.ts";
import { spendPatience } from "./frames.ts";
import { Answer, SHORT_STRING_SHAPE } from "./inline-caches.ts";
import { STEPS } from "./steps.ts";

/** The host folds no constants into code that it enters in the middle of a loop, so the loop is left after this many steps. */
const STEPS_PER_TURN = 256;

/** The innermost frame throws its `result`. The host's own `throw` takes microseconds, and most are caught in the loop. */
export const THROWING = Symbol("throwing");

// The host inlines only so much into one function, and the slots and frames need all of that.
const DECODE = outOfLine(decode);
const DROP_STATE = outOfLine((executable: Executable) => executable.dropInterpreterState());
const RECORD_CALLEE = outOfLine(recordCallee);
const STORE_DOUBLE = outOfLine(tryStoreDouble);

/**
 * Runs from `start`, the innermost frame, until `bottom` returns or suspends. It gives `HOLE` if it must be called again,
 * and `THROWING` at a `throw`. Exceptions leave the frames in place.
 */
export function dispatch(start: Frame, bottom: Frame): Value {
  const { meter, stack } = start.executable.realm;
  let frame = start;
  let pc = frame.pc | 0;
  /** `NOWHERE` if it is yet to be found from `pc`. */
  let at = NOWHERE;
  let stepsLeft = STEPS_PER_TURN | 0;
  // The cases share these, since the host gives each declaration a word of its stack, at every level of re-entry.
  let left: Value;
  let right: Value;
  let value: Value;
  let object: Value;
  let key: Value;

  for (;;) {
    const { executable, registers } = frame;
    if (at === NOWHERE) {
      frame.pc = pc;
      at = executable.decoded[pc >> 1] as Decoded;
      if (at === undefined) {
        stack.frame = frame;
        at = DECODE(executable, pc);
      }
    }
    let result: Value;
    let hasEnded = false;
    let work = 0;

    running: for (;;) {
      work = (work + 1) | 0;
      // biome-ignore lint/suspicious/noConfusingLabels: a case leaves it for the step, and leaves the switch for the shared jump
      slow: {
        let outcome: boolean;
        switch (at.op) {
          case Op.Move:
            registers[at.a] = registers[at.b];
            at = at.next;
            continue;
          case Op.LoadConstant:
            registers[at.a] = at.held as Value;
            at = at.next;
            continue;
          case Op.CheckInitialized: {
            value = registers[at.a];
            if (typeof value === "symbol") break slow;
            at = at.next;
            continue;
          }
          case Op.CoerceThis: {
            value = registers[at.b];
            if (!isObject(value)) break slow;
            registers[at.a] = value;
            at = at.next;
            continue;
          }
          case Op.GetScoped: {
            let scope = registers[at.b] as unknown as Scope;
            for (let hops = at.c; hops > 0; hops--) scope = scope[ScopeSlot.Parent] as unknown as Scope;
            registers[at.a] = scope[at.d];
            at = at.next;
            continue;
          }
          case Op.SetScoped: {
            if (at.note !== 0) break slow;
            let scope = registers[at.a] as unknown as Scope;
            for (let hops = at.b; hops > 0; hops--) scope = scope[ScopeSlot.Parent] as unknown as Scope;
            scope[at.c] = registers[at.d];
            at = at.next;
            continue;
          }
          case Op.GetGlobal: {
            const access = at.held as Access;
            if (access.shape === null) break slow;
            registers[at.a] = access.property.value;
            at = at.next;
            continue;
          }
          case Op.SetGlobal: {
            const access = at.held as Access;
            if (access.shape === null) break slow;
            value = registers[at.b];
            if (typeof value !== "number" && access.property.holdsOnlyNumbers === true) break slow;
            access.property.value = value;
            at = at.next;
            continue;
          }
          case Op.Add: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left + right;
            at = at.next;
            continue;
          }
          case Op.Subtract: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left - right;
            at = at.next;
            continue;
          }
          case Op.Multiply: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left * right;
            at = at.next;
            continue;
          }
          case Op.Divide: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left / right;
            at = at.next;
            continue;
          }
          case Op.Remainder: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left % right;
            at = at.next;
            continue;
          }
          case Op.BitAnd: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left & right;
            at = at.next;
            continue;
          }
          case Op.BitOr: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left | right;
            at = at.next;
            continue;
          }
          case Op.BitXor: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left ^ right;
            at = at.next;
            continue;
          }
          case Op.ShiftLeft: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left << right;
            at = at.next;
            continue;
          }
          case Op.ShiftRight: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left >> right;
            at = at.next;
            continue;
          }
          case Op.ShiftRightUnsigned: {
            left = registers[at.b];
            right = registers[at.c];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            registers[at.a] = left >>> right;
            at = at.next;
            continue;
          }
          case Op.Increment: {
            value = registers[at.b];
            if (typeof value !== "number") break slow;
            registers[at.a] = value + 1;
            at = at.next;
            continue;
          }
          case Op.Decrement: {
            value = registers[at.b];
            if (typeof value !== "number") break slow;
            registers[at.a] = value - 1;
            at = at.next;
            continue;
          }
          case Op.ToNumber:
          case Op.ToNumeric: {
            value = registers[at.b];
            if (typeof value !== "number") break slow;
            registers[at.a] = value;
            at = at.next;
            continue;
          }
          case Op.Not:
            registers[at.a] = !registers[at.b];
            at = at.next;
            continue;
          case Op.Jump:
            at = at.next;
            continue;
          case Op.JumpIfTruthy:
            outcome = Boolean(registers[at.a]);
            break;
          case Op.JumpIfNullish: {
            value = registers[at.a];
            outcome = value === undefined || value === null;
            break;
          }
          case Op.JumpIfStrictEqual: {
            left = registers[at.a];
            right = registers[at.b];
            let isEqual: boolean;
            if (typeof left === "number" && typeof right === "number") isEqual = left === right;
            else if (typeof left === "object" && left !== null && left.shape.kind < Kind.Plain) break slow;
            else isEqual = left === right;
            outcome = isEqual;
            break;
          }
          case Form.JumpIfUndefined:
            outcome = registers[at.a] === undefined;
            break;
          case Form.JumpIfNull:
            outcome = registers[at.a] === null;
            break;
          case Form.JumpIfInteger:
            value = registers[at.a];
            outcome = typeof value === "number" && value === at.b;
            break;
          case Form.JumpIfString:
            value = registers[at.a];
            outcome = typeof value === "string" && value === at.held;
            break;
          case Op.JumpIfEqual: {
            left = registers[at.a];
            right = registers[at.b];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left === right;
            break;
          }
          case Op.JumpIfLess: {
            left = registers[at.a];
            right = registers[at.b];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left < right;
            break;
          }
          case Op.JumpIfLessOrEqual: {
            left = registers[at.a];
            right = registers[at.b];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left <= right;
            break;
          }
          case Op.JumpIfGreater: {
            left = registers[at.a];
            right = registers[at.b];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left > right;
            break;
          }
          case Op.JumpIfGreaterOrEqual: {
            left = registers[at.a];
            right = registers[at.b];
            if (typeof left !== "number" || typeof right !== "number") break slow;
            outcome = left >= right;
            break;
          }
          case Op.LoopHeader: {
            const weight = at.a;
            spendPatience(executable, work);
            work = 0;
            if (meter.fuel < weight || executable.loopPatience < 0) break slow;
            meter.fuel -= weight;
            at = at.next;
            continue;
          }
          case Op.GetNamed: {
            object = registers[at.b];
            let shape = SHORT_STRING_SHAPE;
            if (typeof object === "object" && object !== null) shape = object.shape;
            else if (typeof object !== "string") break slow;
            let entry = at;
            while (entry.shape !== shape) {
              entry = entry.target;
              if (entry === NOWHERE) break slow;
            }
            const answer = entry.note;
            if (answer >= 0) {
              value = readSlot(object as JSArray, answer);
            } else if (answer === Answer.Access) {
              const access = entry.held as Access;
              if (access.shape === null) break slow;
              value = access.property.value;
            } else {
              value =
                answer === Answer.TaggedLength ? (object as JSArray).elements.length : stringLength(object as JSString);
            }
            registers[at.a] = value;
            at = at.next;
            continue;
          }
          case Op.SetNamed:
          case Op.DefineNamed: {
            object = registers[at.a];
            if (typeof object !== "object" || object === null) break slow;
            let entry = at;
            while (entry.shape !== object.shape) {
              entry = entry.target;
              if (entry === NOWHERE) break slow;
            }
            const access = entry.held as Access | null;
            value = registers[at.c];
            if (access === null) {
              const answer = entry.note;
              if (
                answer < 0 &&
                (typeof value !== "number" || ((value | 0) !== value && !(executable.hints[at.pc] & Hint.NotInt32)))
              )
                break slow;
              writeSlot(object as JSArray, answer ^ (answer >> 31), value);
            } else if (access.next === null) {
              if (STORE_DOUBLE(object as JSArray, access.property, value) !== true) break slow;
            } else {
              if (typeof value !== "number" && access.property.holdsOnlyNumbers === true) break slow;
              meter.allocated += 2 * WORD_BYTES;
              appendSlot(object as JSArray, access.slot, value);
              object.shape = access.next;
            }
            at = at.next;
            continue;
          }
          case Op.GetKeyed: {
            object = registers[at.b];
            key = registers[at.c];
            if (typeof object !== "object" || object === null || typeof key !== "number") break slow;
            const { shape } = object;
            const index = key | 0;
            if (shape !== at.shape || index !== key || index < 0) break slow;
            if (shape.elementsKind === ElementsKind.Tagged) {
              const { elements } = object as JSArray;
              if (index >= elements.length) break slow;
              value = elements[index];
            } else {
              value = loadTypedElement(object as SpecialObject, shape.elementsKind, index);
            }
            if (typeof value === "symbol") break slow;
            registers[at.a] = value;
            at = at.next;
            continue;
          }
          case Op.SetKeyed: {
            object = registers[at.a];
            key = registers[at.b];
            if (typeof object !== "object" || object === null || typeof key !== "number") break slow;
            const { shape } = object;
            const index = key | 0;
            if (shape !== at.shape || index !== key || index < 0) break slow;
            value = registers[at.d];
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
            at = at.next;
            continue;
          }
          case Form.ShortCall: {
            const callee = registers[at.c];
            at.note = (at.note + 1) & 0xfffffff;
            if (callee !== at.held) {
              if (typeof callee !== "object" || callee === null || callee.shape.kind < Kind.Closure) break slow;
              if ((callee as Closure).data !== at.held) RECORD_CALLEE(at, callee as Closure);
            }
            const target = (callee as Closure).data;
            // Read before the kinds part ways, so that the host has seen both here from the start.
            const { callForm, entry } = target;
            if (callForm === CallForm.None) break slow;
            const packed = at.b;
            const count = packed & Packed.CountMask;
            frame.pc = at.pc;
            if (callForm === CallForm.Positional) {
              if (count > 4 || stack.top >= stack.limit) break slow;
              if (stack.frame !== frame) stack.frame = frame;
              // A census during the call would unlink it.
              const { next } = at;
              value = entry.call(
                undefined,
                callee as Closure,
                registers[at.d],
                count,
                count > 0 ? registers[(packed >> Packed.First) & Packed.RegisterMask] : undefined,
                count > 1 ? registers[packed >> Packed.Second] : undefined,
                count > 2 ? registers[executable.words[at.pc + 8]] : undefined,
                count > 3 ? registers[executable.words[at.pc + 9]] : undefined,
              );
              registers[at.a] = value;
              at = next;
              continue;
            }
            if (target.patience < 0) break slow;
            const code = target.code as NonNullable<typeof target.code>;
            if (meter.fuel < code.entryWeight || frame.depth >= stack.safeDepth) break slow;
            const caller = frame;
            frame = takeFrame(target, code, stack);
            const inner = frame.registers;
            inner[Register.Callee] = callee;
            inner[Register.This] = registers[at.d];
            inner[Register.Scope] = (callee as Closure).elements as unknown as Value;
            const passed = Math.min(count, code.parameterCount);
            if (passed > 0) inner[Register.FirstParameter] = registers[(packed >> Packed.First) & Packed.RegisterMask];
            if (passed > 1) inner[Register.FirstParameter + 1] = registers[packed >> Packed.Second];
            for (let index = 2; index < passed; index++)
              inner[Register.FirstParameter + index] = registers[executable.words[at.pc + 6 + index]];
            frame.resultRegister = at.a;
            frame.returnTo = at.next;
            frame.parent = caller;
            frame.depth = caller.depth + 1;
            frame.base = caller.base;
            target.entries = (target.entries + 1) & 0xfffffff;
            meter.fuel -= code.entryWeight;
            pc = 0;
            at = target.firstDecoded;
            break running;
          }
          case Op.Throw:
            frame.pc = at.pc;
            frame.result = registers[at.a];
            stack.frame = frame;
            return THROWING;
          case Op.Return:
            result = registers[at.a];
            hasEnded = true;
            break running;
          default:
            break slow;
        }
        at = outcome ? at.target : at.next;
        continue;
      }

      frame.pc = at.pc;
      // Only a step looks at the stack. Storing a new frame in it is slow, so a call leaves that until here.
      if (stack.frame !== frame) stack.frame = frame;
      const next = STEPS[at.op](frame, at, at.pc);
      if (typeof next === "number") {
        pc = next | 0;
        at = at.next;
        if (--stepsLeft > 0) {
          if (at.pc === pc) continue;
          at = NOWHERE;
          break;
        }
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
        at = NOWHERE;
      }
      break;
    }

    spendPatience(executable, work);
    if (!hasEnded) continue;
    if (frame.constructed !== undefined && !isObject(result)) result = frame.constructed;
    frame.hasEnded = true;
    // Most of a large program runs only once, and keeping that decoded would give the host's collector work for nothing.
    if (executable.entries === 1 && frame.suspension === Suspension.Done) DROP_STATE(executable);
    if (frame === bottom) return result;
    const { resultRegister, returnPc, returnTo } = frame;
    stack.holdReentries(0 - frame.reentries);
    if (stack.frame === frame) stack.frame = frame.parent;
    frame = frame.parent as Frame;
    if (resultRegister >= 0) frame.registers[resultRegister] = result;
    pc = returnPc | 0;
    at = returnTo;
  }
}
