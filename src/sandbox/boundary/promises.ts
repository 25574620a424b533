// Promises cross as wrappers.
import { rejectionOf } from "../../builtins/control/async-frames.ts";
import {
  createPromise,
  type JSPromise,
  PROMISE,
  Reaction,
  rejectPromise,
  resolvePromise,
  subscribe,
} from "../../builtins/control/promises.ts";
import type { Census } from "../../runtime/census.ts";
import { caught, GuestThrow } from "../../runtime/errors.ts";
import type { Value } from "../../runtime/values.ts";
import { disposedError, HostThrow } from "../errors.ts";
import type { Dependant, Entry } from "../loop/entry.ts";
import type { Receiver } from "../loop/host-calls.ts";
import type { Boundary } from "./boundary.ts";
import { describeThrow } from "./guest-errors.ts";

const EXPORT_BYTES = 1000;

/** Settles a guest promise with what a host promise gave. */
class Import implements Receiver {
  private readonly boundary: Boundary;
  private readonly promise: JSPromise;

  constructor(boundary: Boundary, promise: JSPromise) {
    this.boundary = boundary;
    this.promise = promise;
  }

  receive(isRejection: boolean, result: unknown): void {
    const { boundary, promise } = this;
    const { realm } = boundary;
    const mark = realm.markRoots();
    realm.root(promise);
    try {
      if (isRejection) throw boundary.throwInGuest(result);
      resolvePromise(realm, promise, boundary.copyResultIn(result));
    } catch (thrown) {
      rejectPromise(realm, promise, caught(realm, thrown));
    }
    realm.releaseRoots(mark);
  }

  trace(census: Census): void {
    census.visit(this.promise);
  }
}

/**
 * A host promise that knows when it is awaited. Only then does it keep its entry, and so the host's process, waiting.
 * One that nobody awaits is never an unhandled rejection: a guest must not be able to end the host.
 */
class GuestPromise extends Promise<unknown> {
  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  #onAwait: (() => void) | null = null;

  static create(executor: ConstructorParameters<typeof Promise<unknown>>[0], onAwait: () => void): GuestPromise {
    const promise = new GuestPromise(executor);
    promise.catch(() => {});
    promise.#onAwait = onAwait;
    return promise;
  }

  override then<Fulfilled = unknown, Rejected = never>(
    onFulfilled?: ((value: unknown) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    const onAwait = this.#onAwait;
    this.#onAwait = null;
    onAwait?.();
    return super.then(onFulfilled, onRejected);
  }
}

/** Settles a host promise with what a guest promise gave. */
class Export extends Reaction implements Dependant {
  readonly hostPromise: Promise<unknown>;
  isAbandoned = false;
  /** It is what a callback returned to a host function, which may be waiting for it. */
  isFromCallback = false;
  private readonly boundary: Boundary;
  private entry: Entry;
  /** `null` once it has settled. */
  private source: JSPromise | null;
  private isAwaited = false;
  private resolve!: (value: unknown) => void;
  private reject!: (reason: unknown) => void;

  constructor(boundary: Boundary, source: JSPromise) {
    super(boundary.realm);
    this.boundary = boundary;
    this.source = source;
    this.entry = boundary.loop.running as Entry;
    this.join(this.entry);
    this.hostPromise = GuestPromise.create(
      (resolve, reject) => {
        this.resolve = resolve;
        this.reject = reject;
      },
      () => this.keepWaiting(),
    );
    boundary.realm.meter.allocate(EXPORT_BYTES);
  }

  abandon(reason: unknown): void {
    this.isAbandoned = true;
    this.source = null;
    this.reject(reason);
  }

  trace(census: Census): void {
    census.add(EXPORT_BYTES);
    census.visit(this.source);
    census.visit(this.nextReaction);
  }

  protected react(isRejection: boolean, value: Value): void {
    const { boundary, realm, source, entry } = this;
    if (source === null) return;
    const { reentries } = realm.stack;
    try {
      if (isRejection) throw rejectionOf(realm, source);
      this.resolve(boundary.copyResolutionOut(value));
    } catch (thrown) {
      realm.stack.reentries = reentries;
      if (thrown instanceof HostThrow) this.reject(thrown.error);
      else if (thrown instanceof GuestThrow) this.reject(describeThrow(boundary.isolate, thrown, "guest-exception"));
      else throw thrown;
    }
    this.source = null;
    entry.dependants?.delete(this);
    if (!this.isAwaited) return;
    entry.awaitedCount--;
    if (this.isFromCallback) entry.awaitedCallbackCount--;
  }

  private join(entry: Entry): void {
    this.entry = entry;
    this.payer = entry;
    entry.dependants ??= new Set();
    entry.dependants.add(this);
  }

  private keepWaiting(): void {
    const { loop } = this.boundary;
    if (this.source === null) return;
    if (loop.isDisposed) {
      this.abandon(disposedError());
      return;
    }
    if (this.entry.isOver) this.join(loop.createEntry(this.entry.limits));
    this.isAwaited = true;
    this.entry.awaitedCount++;
    if (this.isFromCallback) this.entry.awaitedCallbackCount++;
    loop.wake(this.entry);
  }
}

export class Promises {
  private readonly boundary: Boundary;
  private readonly exports = new WeakMap<JSPromise, Export>();

  constructor(boundary: Boundary) {
    this.boundary = boundary;
  }

  toGuest(hostPromise: PromiseLike<unknown>): JSPromise {
    const promise = createPromise(this.boundary.realm);
    this.boundary.loop.awaitHost(hostPromise, new Import(this.boundary, promise));
    return promise;
  }

  toHost(promise: JSPromise): Promise<unknown> {
    return this.exportOf(promise).hostPromise;
  }

  /** Copies out what a guest callback returned during its own entry. */
  fromCallback(value: Value): unknown {
    if (PROMISE.is(value) && !this.exports.has(value)) this.exportOf(value).isFromCallback = true;
    return this.boundary.copyOut(value, "result");
  }

  private exportOf(promise: JSPromise): Export {
    const known = this.exports.get(promise);
    if (known !== undefined && !known.isAbandoned) return known;
    const created = new Export(this.boundary, promise);
    this.exports.set(promise, created);
    subscribe(promise, created);
    this.boundary.realm.meter.tick(200);
    return created;
  }
}
