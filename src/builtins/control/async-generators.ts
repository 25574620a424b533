// https://tc39.es/ecma262/#sec-asyncgenerator-objects
import { Resumption, Suspension } from "../../bytecode/opcodes.ts";
import { intrinsic, method, type PropertyDefinition, reference, toStringTag } from "../../runtime/definitions.ts";
import type { Frame } from "../../runtime/frame.ts";
import { createIteratorResult } from "../../runtime/iteration.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { AsyncDriver, Stop } from "./async-frames.ts";
import { awaitValue, type JSPromise, rejectPromise, resolvePromise, withPromise } from "./promises.ts";
import { recover } from "./recovery.ts";

const REQUEST_BYTES = 56;
const REQUEST_FUEL = 4;

interface Request {
  readonly resumption: Resumption;
  readonly value: Value;
  readonly promise: JSPromise;
  next: Request | null;
}

export class AsyncGeneratorData extends AsyncDriver {
  /** `null` once it has completed. */
  private frame: Frame | null;
  /** Running, or awaiting. A new request then only joins the queue. */
  private isBusy = false;
  private firstRequest: Request | null = null;
  private lastRequest: Request | null = null;

  constructor(realm: Realm, frame: Frame | null) {
    super(realm);
    this.frame = frame;
  }

  enqueue(resumption: Resumption, value: Value, promise: JSPromise): void {
    this.realm.meter.allocate(REQUEST_BYTES);
    const request: Request = { resumption, value, promise, next: null };
    if (this.lastRequest === null) this.firstRequest = request;
    else this.lastRequest.next = request;
    this.lastRequest = request;
    if (!this.isBusy) this.serve(false, Resumption.Next, undefined);
  }

  protected react(isRejection: boolean, value: Value): void {
    this.serve(true, isRejection ? Resumption.Throw : Resumption.Next, value);
  }

  /** Answers requests until none is left or one must wait. With `wasWaiting`, the first goes on from its `await`. */
  private serve(wasWaiting: boolean, resumption: Resumption, value: Value): void {
    const { realm } = this;
    const mark = realm.markRoots();
    this.isBusy = true;
    this.payer = realm.meter.budget;
    try {
      if (wasWaiting && !this.continueRequest(resumption, value)) return;
      while (this.firstRequest !== null) {
        realm.meter.charge(REQUEST_FUEL);
        if (!this.startRequest(this.firstRequest)) return;
        realm.releaseRoots(mark);
      }
    } catch (thrown) {
      // A limit ends the generator, and the entry that made the requests.
      this.frame = null;
      this.firstRequest = null;
      this.lastRequest = null;
      this.isBusy = false;
      throw thrown;
    }
    this.isBusy = false;
  }

  /** Like `continueRequest`, gives false if the request now waits. */
  private startRequest({ resumption, value }: Request): boolean {
    if (resumption !== Resumption.Next && this.frame?.suspension === Suspension.Start) this.frame = null;
    if (this.frame !== null || resumption === Resumption.Throw) return this.continueRequest(resumption, value);
    if (resumption === Resumption.Next) return this.continueRequest(resumption, undefined);
    const { realm } = this;
    const { reentries } = realm.stack;
    try {
      awaitValue(realm, value, this);
      return false;
    } catch (thrown) {
      return this.continueRequest(Resumption.Throw, recover(realm, thrown, reentries));
    }
  }

  private continueRequest(resumption: Resumption, value: Value): boolean {
    if (this.frame === null) {
      this.answer(resumption === Resumption.Throw ? Stop.Threw : Stop.Returned, value);
      return true;
    }
    const stop = this.advance(this.frame, resumption, value);
    if (stop === Stop.Awaited) return false;
    if (stop !== Stop.Yielded) this.frame = null;
    const { outcome } = this;
    this.outcome = undefined;
    this.answer(stop, outcome);
    return true;
  }

  /** AsyncGeneratorCompleteStep. */
  private answer(stop: Stop, value: Value): void {
    const { realm } = this;
    const { promise, next } = this.firstRequest as Request;
    this.firstRequest = next;
    if (next === null) this.lastRequest = null;
    if (stop === Stop.Threw) rejectPromise(realm, promise, value);
    else resolvePromise(realm, promise, createIteratorResult(realm, value, stop === Stop.Returned));
  }

  /** The entry whose request it was awaiting for has failed, so that `await` will never end. */
  get isAbandoned(): boolean {
    return this.isBusy && this.payer.spent !== null;
  }

  get isCompleted(): boolean {
    return this.frame === null && !this.isBusy;
  }
}

export const ASYNC_GENERATOR = new ObjectClass<AsyncGeneratorData>("AsyncGenerator");

function requester(name: string, resumption: Resumption): PropertyDefinition {
  const qualifiedName = `AsyncGenerator.prototype.${name}`;
  return method(name, 1, (realm, receiver, value) =>
    withPromise(realm, (promise) => {
      const object = ASYNC_GENERATOR.require(realm, receiver, qualifiedName);
      // The old state may still be subscribed to a promise, and must keep its spent payer.
      if (object.data.isAbandoned) object.data = new AsyncGeneratorData(realm, null);
      const generator = object.data;
      if (resumption === Resumption.Next && generator.isCompleted) {
        resolvePromise(realm, promise, createIteratorResult(realm, undefined, true));
      } else {
        generator.enqueue(resumption, value, promise);
      }
    }),
  );
}

export const ASYNC_GENERATOR_PROTOTYPE = intrinsic(
  "AsyncGenerator.prototype",
  [
    reference("constructor", "AsyncGeneratorFunction.prototype", Flags.Configurable),
    requester("next", Resumption.Next),
    requester("return", Resumption.Return),
    requester("throw", Resumption.Throw),
    toStringTag("AsyncGenerator"),
  ],
  { parent: "AsyncIterator.prototype" },
);
