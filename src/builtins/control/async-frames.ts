// Runs a frame from one `await` to the next, for async functions and async generators alike.
import { Resumption, Suspension } from "../../bytecode/opcodes.ts";
import type { Position } from "../../runtime/call-points.ts";
import type { Driver } from "../../runtime/driver.ts";
import { ERROR, GuestThrow } from "../../runtime/errors.ts";
import type { Frame } from "../../runtime/frame.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { awaitValue, createPromise, type JSPromise, Reaction, rejectPromise, resolvePromise } from "./promises.ts";
import { recover } from "./recovery.ts";

export const enum Stop {
  Awaited,
  Yielded,
  Returned,
  Threw,
}

/** It is its own reaction, so awaiting a promise or a primitive allocates nothing. */
export abstract class AsyncDriver extends Reaction {
  /** What the frame last yielded, returned or threw. */
  protected outcome: Value = undefined;

  protected noteThrow(_thrown: unknown): void {}

  protected advance(frame: Frame, firstResumption: Resumption, firstValue: Value): Stop {
    const { realm } = this;
    const { reentries } = realm.stack;
    let resumption = firstResumption;
    let value = firstValue;
    for (;;) {
      try {
        value = realm.agent.interpreter.resume(frame, resumption, value);
      } catch (thrown) {
        return this.stopAtThrow(thrown, reentries);
      }
      const stop = this.stopAt(frame, value);
      if (stop !== null) return stop;
      resumption = Resumption.Throw;
      value = this.outcome;
    }
  }

  protected stopAtThrow(thrown: unknown, reentries: number): Stop {
    this.outcome = recover(this.realm, thrown, reentries);
    this.noteThrow(thrown);
    return Stop.Threw;
  }

  /** The frame has given `value`. `null` if awaiting that threw `outcome`, which the frame must get at once. */
  protected stopAt({ suspension }: Frame, value: Value): Stop | null {
    if (suspension !== Suspension.Await) {
      this.outcome = value;
      return suspension === Suspension.Done ? Stop.Returned : Stop.Yielded;
    }
    const { realm } = this;
    const { reentries, rootCount } = realm.stack;
    try {
      awaitValue(realm, value, this);
      return Stop.Awaited;
    } catch (thrown) {
      realm.releaseRoots(rootCount);
      this.outcome = recover(realm, thrown, reentries);
      return null;
    }
  }
}

function createThrowSites(): WeakMap<JSPromise, Position> {
  return new WeakMap();
}

/** A rejected promise's reason, as an exception. A reason that is no error has no stack to say where it came from. */
export function rejectionOf(realm: Realm, promise: JSPromise): GuestThrow {
  return new GuestThrow(promise.data.result, realm.state(createThrowSites).get(promise) ?? null);
}

export class AsyncCall extends AsyncDriver implements Driver {
  readonly promise: JSPromise;
  private readonly frame: Frame;

  constructor(realm: Realm, frame: Frame) {
    super(realm);
    this.promise = createPromise(realm);
    this.frame = frame;
  }

  protected override noteThrow(thrown: unknown): void {
    if (thrown instanceof GuestThrow && thrown.position !== null && !ERROR.is(thrown.value)) {
      this.realm.state(createThrowSites).set(this.promise, thrown.position);
    }
  }

  react(isRejection: boolean, value: Value): void {
    this.settle(this.advance(this.frame, isRejection ? Resumption.Throw : Resumption.Next, value));
  }

  start(): Frame {
    return this.frame;
  }

  resume(result: Value): JSPromise {
    this.settle(this.stopAt(this.frame, result) ?? this.advance(this.frame, Resumption.Throw, this.outcome));
    return this.promise;
  }

  recover(thrown: unknown): JSPromise {
    this.settle(this.stopAtThrow(thrown, this.realm.stack.reentries));
    return this.promise;
  }

  private settle(stop: Stop): void {
    if (stop === Stop.Threw) rejectPromise(this.realm, this.promise, this.outcome);
    else if (stop === Stop.Returned) resolvePromise(this.realm, this.promise, this.outcome);
  }
}

/** AsyncFunctionStart. The frame is fresh, or is a module's that has hoisted its declarations. */
export function startAsyncFunction(realm: Realm, frame: Frame): JSPromise {
  const driver = realm.root(new AsyncCall(realm, frame));
  driver.react(false, undefined);
  return driver.promise;
}
