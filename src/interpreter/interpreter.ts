// The ways into the interpreter, and the unwinding of its frames.
import { startCoroutine } from "../builtins/control/coroutines.ts";
import { type FunctionCode, handlerAt } from "../bytecode/function-code.ts";
import { type Resumption, Suspension } from "../bytecode/opcodes.ts";
import { isHostStackOverflow } from "../process/host-stack.ts";
import type { FrameEntry, Interpreter } from "../runtime/agent.ts";
import { Position } from "../runtime/call-points.ts";
import { DEEP_REENTRIES } from "../runtime/call-stack.ts";
import { enterWithList } from "../runtime/calls.ts";
import { Form } from "../runtime/decoded.ts";
import { caught, GuestThrow } from "../runtime/errors.ts";
import { type Entry, Hint } from "../runtime/executable.ts";
import { createFrame, type Frame, passByPosition, takeFrame } from "../runtime/frame.ts";
import { type Closure, HOLE, type JSFunction, type Value } from "../runtime/values.ts";
import { staysInterpreted } from "./call-steps.ts";
import { dispatch, THROWING } from "./dispatch.ts";
import { abandonDrivers, unwindDriver } from "./driven-calls.ts";
import { chargeEntry, offerFrame, spendPatience } from "./frames.ts";
import { createDynamicFunction, evaluateIndirectly } from "./scripts.ts";
import { warmUp } from "./warm-up.ts";

/** How the innermost frame starts to run. */
export const enum Start {
  /** At its first instruction, with its entry yet to be paid for. */
  Fresh,
  /** At `pc`. */
  Continue,
  /** At `pc`, after a suspension. */
  Resume,
}

/** Runs `bottom` until it ends. It may be waiting for `inner` frames, outermost first. */
export function runFrames(bottom: Frame, start: Start, inner: readonly Frame[] | null = null): Value {
  const { realm } = bottom.executable;
  const { stack } = realm;
  const { top: outerTop, frame: outerFrame, rootCount, reentries, heldReentries } = stack;
  try {
    stack.reserveInterpreter();
    const { top } = stack;
    stack.push(bottom);
    if (inner !== null) stack.pushInlined(inner);
    if (start === Start.Fresh) chargeEntry(realm.meter, bottom.executable, bottom.code);
    const isResumed = start !== Start.Continue && bottom.executable.isCoroutine;
    spendPatience(bottom.executable, ENTRY_WORK);
    if (isResumed && offerFrame(bottom) === null) return takeResult(bottom);
    for (;;) {
      let escaping: unknown;
      try {
        const result = dispatch(stack.frame as Frame, bottom);
        if (typeof result !== "symbol" || (result !== HOLE && result !== THROWING)) return result;
        if (result === HOLE) {
          // Straight code pays no fuel as it goes, however long it is.
          realm.meter.tick(TURN_WORK);
          continue;
        }
        escaping = takeThrown(stack.frame as Frame);
      } catch (thrown) {
        escaping = thrown;
      }
      stack.top = top;
      stack.rootCount = rootCount;
      stack.reentries = reentries + stack.heldReentries - heldReentries;
      stack.newTarget = undefined;
      if (!unwind(bottom, escaping)) throw escaping;
    }
  } finally {
    if (reentries >= DEEP_REENTRIES) abandonDrivers(stack.frame, outerFrame);
    stack.top = outerTop;
    stack.frame = outerFrame;
    stack.heldReentries = heldReentries;
    bottom.parent = null;
  }
}

/** Entering the loop costs about as much as this many instructions. */
const ENTRY_WORK = 8;
const UNWIND_WORK = 64;
const TURN_WORK = 512;

function takeResult(frame: Frame): Value {
  const { result } = frame;
  frame.result = undefined;
  return result;
}

function takeThrown(frame: Frame): GuestThrow {
  return new GuestThrow(takeResult(frame), new Position(frame.code, frame.pc));
}

/** Pops frames down to one with a handler, and points it there. False if none has, or no guest may catch it. */
function unwind(bottom: Frame, thrown: unknown): boolean {
  if (!(thrown instanceof GuestThrow) && !isHostStackOverflow(thrown)) return false;
  const { stack, meter } = bottom.executable.realm;
  for (let frame = stack.frame as Frame; ; ) {
    const handler = handlerAt(frame.code, frame.pc);
    meter.tick(UNWIND_WORK + frame.code.handlers.length);
    // A throw loses the loop's count of its work, so a function that always throws would never get hot.
    spendPatience(frame.executable, UNWIND_WORK);
    if (handler !== undefined) {
      stack.frame = frame;
      frame.registers[handler.register] = caught(frame.executable.realm, thrown);
      frame.executable.hints[handler.target] |= Hint.Entered;
      frame.pc = handler.target;
      return true;
    }
    if (frame === bottom) return false;
    stack.holdReentries(0 - frame.reentries);
    const parent = frame.parent as Frame;
    if (frame.returnTo.op === Form.Driven && unwindDriver(frame, thrown)) return true;
    frame = parent;
  }
}

function call(callee: Closure, receiver: Value, values: Value[]): Value {
  if (callee.data.isCoroutine) return startCoroutine(createFrame(callee, receiver, values));
  const wasCompiled = callee.data.isCompiled;
  if (!staysInterpreted(callee) && !wasCompiled) return enterWithList(callee, receiver, values);
  return runFrames(createFrame(callee, receiver, values), Start.Fresh);
}

function resume(frame: Frame, resumption: Resumption, value: Value): Value {
  const { realm } = frame.executable;
  const { reentries } = realm.stack;
  realm.stack.enter(realm);
  const isFresh = frame.suspension === Suspension.Done;
  if (!isFresh) frame.wake(resumption, value);
  const { stack } = realm;
  const { top } = stack;
  const { executable, code } = frame;
  // A charge that would poll needs the frame on the stack.
  const compiled = isFresh && realm.meter.fuel < code.entryWeight ? undefined : executable.frameCode?.get(frame.pc);
  try {
    if (compiled === undefined || top + compiled.frameSize > stack.limit)
      return runFrames(frame, isFresh ? Start.Fresh : Start.Resume);
    if (isFresh) chargeEntry(realm.meter, executable, code);
    const result = (compiled.frameEntry as FrameEntry)(frame);
    return result === HOLE ? runFrames(frame, Start.Continue, takeResult(frame) as unknown as Frame[]) : result;
  } finally {
    stack.top = top;
    stack.reentries = reentries;
  }
}

/** Not an arrow function, so that all entries are of one host class. */
function entry(callee: JSFunction, receiver: Value, _count: number, ...values: Value[]): Value {
  return call(callee as Closure, receiver, values);
}

function shortEntry(
  callee: Closure,
  receiver: Value,
  _count: number,
  first?: Value,
  second?: Value,
  third?: Value,
  fourth?: Value,
): Value {
  const executable = callee.data;
  const code = executable.code as FunctionCode;
  if (executable.patience < 0) return call(callee, receiver, [first, second, third, fourth]);
  const frame = takeFrame(executable, code, executable.realm.stack);
  passByPosition(frame.registers, code.parameterCount, callee, receiver, first, second, third, fourth);
  return runFrames(frame, Start.Fresh);
}

export const INTERPRETER: Interpreter = {
  entry,
  shortEntry: shortEntry as Entry,
  call,
  resume,
  warmUp,
  evaluateIndirectly,
  createDynamicFunction,
};
