// Runs the frames of a `Driver` in the loop of its caller. Each returns to an instruction that is made for the call, so
// the loop itself knows nothing of drivers.
import { Decoded, Form, NOWHERE } from "../runtime/decoded.ts";
import type { Driver } from "../runtime/driver.ts";
import { Frame } from "../runtime/frame.ts";
import { HOLE, type Value } from "../runtime/values.ts";
import { chargeEntry, type Step } from "./frames.ts";

/** With its instruction and its driver. */
const CALL_BYTES = 320;

class DrivenCall {
  readonly driver: Driver;
  readonly resultRegister: number;
  /** Each frame returns through that register, which may be a variable that must not change until the call ends. */
  readonly earlierValue: Value;
  readonly nextPc: number;
  running: Frame | null = null;

  constructor(driver: Driver, resultRegister: number, earlierValue: Value, nextPc: number) {
    this.driver = driver;
    this.resultRegister = resultRegister;
    this.earlierValue = earlierValue;
    this.nextPc = nextPc;
  }

  /** A coroutine's frame outlives the call, and must not keep its caller alive. */
  release(): void {
    const { running } = this;
    if (running === null) return;
    running.parent = null;
    running.returnTo = NOWHERE;
    this.running = null;
  }

  end(caller: Frame, value: Value): number {
    caller.registers[this.resultRegister] = value;
    return this.nextPc;
  }

  /** `HOLE` if the exception goes on. */
  fail(thrown: unknown): Value {
    const { driver } = this;
    this.release();
    driver.abandon?.();
    return driver.recover === undefined ? HOLE : driver.recover(thrown);
  }
}

/** Gives what a step does. */
export function drive(caller: Frame, driver: Driver, resultRegister: number, nextPc: number): number | Frame {
  const at = new Decoded(Form.Driven, caller.pc, NOWHERE);
  at.held = new DrivenCall(driver, resultRegister, caller.registers[resultRegister], nextPc);
  caller.executable.realm.meter.allocate(CALL_BYTES);
  return advance(caller, at, HOLE);
}

export const drivenStep: Step = (caller, at) => {
  const call = at.held as DrivenCall;
  const result = caller.registers[call.resultRegister];
  caller.registers[call.resultRegister] = call.earlierValue;
  call.release();
  return advance(caller, at, result);
};

/** `result` is `HOLE` at the start. */
function advance(caller: Frame, at: Decoded, result: Value): number | Frame {
  const { realm } = caller.executable;
  const mark = realm.markRoots();
  const call = realm.root(at.held as DrivenCall);
  const next = result === HOLE ? call.driver.start() : call.driver.resume(realm.root(result));
  const outcome = next instanceof Frame ? push(caller, at, next) : call.end(caller, next);
  realm.releaseRoots(mark);
  return outcome;
}

function push(caller: Frame, at: Decoded, frame: Frame): number | Frame {
  const call = at.held as DrivenCall;
  const { executable } = frame;
  try {
    executable.realm.stack.push(frame);
  } catch (thrown) {
    const value = call.fail(thrown);
    if (value === HOLE) throw thrown;
    return call.end(caller, value);
  }
  call.running = frame;
  frame.resultRegister = call.resultRegister;
  frame.returnTo = at;
  if (frame.pc === 0) chargeEntry(executable.realm.meter, executable, frame.code);
  return frame;
}

/** Pops a driver's frame, which has no handler for an exception. True if the driver takes it, and the caller goes on. */
export function unwindDriver(frame: Frame, thrown: unknown): boolean {
  const call = frame.returnTo.held as DrivenCall;
  const caller = frame.parent as Frame;
  const { realm } = caller.executable;
  realm.stack.frame = caller;
  const mark = realm.markRoots();
  const value = realm.root(call).fail(thrown);
  realm.releaseRoots(mark);
  if (value !== HOLE) caller.pc = call.end(caller, value);
  return value !== HOLE;
}

/** For the frames above `outer`, which a limit has ended. */
export function abandonDrivers(innermost: Frame | null, outer: Frame | null): void {
  for (let frame = innermost; frame !== outer && frame !== null; ) {
    const { parent, returnTo } = frame;
    if (returnTo.op === Form.Driven) {
      const call = returnTo.held as DrivenCall;
      call.release();
      call.driver.abandon?.();
    }
    frame = parent;
  }
}
