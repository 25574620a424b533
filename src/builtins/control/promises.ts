// Promises as the engine uses them: https://tc39.es/ecma262/#sec-promise-abstract-operations
import type { Budget } from "../../limits/budget.ts";
import type { Job } from "../../runtime/agent.ts";
import { call, construct } from "../../runtime/calls.ts";
import { allocateSpecial, Capacity, NO_VALUES } from "../../runtime/layouts.ts";
import { defineClosure } from "../../runtime/natives.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { rootShape } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  argumentAt,
  isCallable,
  isObject,
  type JSFunction,
  type JSObject,
  type SpecialObject,
  type Value,
} from "../../runtime/values.ts";
import { CachedProperty } from "./cached-property.ts";
import { recover } from "./recovery.ts";

const PROMISE_BYTES = 120;
const REACTION_BYTES = 88;
const CAPABILITY_BYTES = 64;
const JOB_FUEL = 8;

export const enum PromiseState {
  Pending,
  Fulfilled,
  Rejected,
}

export class PromiseData {
  state: PromiseState = PromiseState.Pending;
  result: Value = undefined;
  isHandled = false;
  firstReaction: Reaction | null = null;
  lastReaction: Reaction | null = null;
}

export const PROMISE = new ObjectClass<PromiseData>("Promise");
export type JSPromise = SpecialObject<PromiseData>;

/**
 * What to do when a promise settles, and also the job that does it. A subclass keeps its state in fields, where a
 * census finds it. It waits for one promise at a time, and may subscribe again once `react` has begun.
 */
export abstract class Reaction implements Job {
  readonly realm: Realm;
  payer: Budget;
  nextReaction: Reaction | null = null;
  private isRejection = false;
  private argument: Value = undefined;

  constructor(realm: Realm) {
    this.realm = realm;
    this.payer = realm.meter.budget;
    realm.meter.allocate(REACTION_BYTES);
  }

  protected abstract react(isRejection: boolean, value: Value): void;

  schedule(isRejection: boolean, value: Value): void {
    this.isRejection = isRejection;
    this.argument = value;
    this.realm.agent.host.enqueueJob(this);
  }

  run(): void {
    const { stack, meter } = this.realm;
    const { rootCount } = stack;
    stack.root(this);
    const argument = stack.root(this.argument);
    this.argument = undefined;
    this.payer = meter.budget;
    meter.charge(JOB_FUEL);
    this.react(this.isRejection, argument);
    stack.rootCount = rootCount;
  }
}

/** A realm's `Promise` as it started, and caches that tell whether a guest has changed it. */
export class PromiseOriginals {
  readonly maker: JSFunction;
  readonly shape: Shape;
  readonly thenMethod: JSFunction;
  readonly resolveMethod: JSFunction;
  readonly speciesGetter: JSFunction;
  readonly constructorProperty = new CachedProperty("constructor");
  readonly thenProperty = new CachedProperty("then");
  readonly speciesProperty = new CachedProperty(SYMBOLS.species);

  constructor(realm: Realm) {
    this.maker = realm.intrinsic("Promise") as JSFunction;
    this.shape = rootShape(realm, PROMISE, realm.intrinsic("Promise.prototype"), Capacity.Special);
    this.thenMethod = realm.original("Promise.prototype", "then");
    this.resolveMethod = realm.original("Promise", "resolve");
    this.speciesGetter = realm.original("Promise", SYMBOLS.species);
  }

  /** Whether SpeciesConstructor would give this realm's `Promise`, and run no guest code. */
  hasPlainSpecies(realm: Realm, promise: JSObject): boolean {
    return (
      this.constructorProperty.peek(realm, promise) === this.maker &&
      this.speciesProperty.peekGetter(realm, this.maker) === this.speciesGetter
    );
  }

  /** Whether subscribing to it cannot be told from invoking its `then`. */
  hasPlainThen(realm: Realm, value: Value): value is JSPromise {
    return (
      PROMISE.is(value) &&
      this.thenProperty.peek(realm, value) === this.thenMethod &&
      this.hasPlainSpecies(realm, value)
    );
  }
}

function createOriginals(realm: Realm): PromiseOriginals {
  return new PromiseOriginals(realm);
}

export function promiseOriginals(realm: Realm): PromiseOriginals {
  return realm.state(createOriginals);
}

/** A pending promise. */
export function createPromise(realm: Realm, shape: Shape = promiseOriginals(realm).shape): JSPromise {
  realm.meter.allocate(PROMISE_BYTES);
  return allocateSpecial(shape, NO_VALUES, new PromiseData());
}

/** FulfillPromise: for a pending promise, and a value that is not to be tested for a `then`. */
export function fulfillPromise(promise: JSPromise, value: Value): void {
  settle(promise.data, PromiseState.Fulfilled, value);
}

/** RejectPromise: for a pending promise. */
export function rejectPromise(realm: Realm, promise: JSPromise, reason: Value): void {
  settle(promise.data, PromiseState.Rejected, reason);
  if (!promise.data.isHandled) realm.agent.host.trackRejection(promise, false);
}

/** Never throws, so no reaction is lost half-way. Whoever subscribed has paid for the loop. */
function settle(data: PromiseData, state: PromiseState, result: Value): void {
  let reaction = data.firstReaction;
  data.state = state;
  data.result = result;
  data.firstReaction = null;
  data.lastReaction = null;
  while (reaction !== null) {
    const next: Reaction | null = reaction.nextReaction;
    reaction.nextReaction = null;
    reaction.schedule(state === PromiseState.Rejected, result);
    reaction = next;
  }
}

/** What a resolve function does, for a promise not yet resolved. It may run a `then` getter, and throws only limits. */
export function resolvePromise(realm: Realm, promise: JSPromise, resolution: Value): void {
  if (!isObject(resolution)) {
    fulfillPromise(promise, resolution);
    return;
  }
  const { reentries } = realm.stack;
  const mark = realm.markRoots();
  realm.root(promise);
  try {
    if (resolution === promise) throw realm.typeError("Chaining cycle detected for promise #<Promise>");
    const then = promiseOriginals(realm).thenProperty.get(realm, realm.root(resolution));
    if (isCallable(then)) new Adoption(realm, promise, then).schedule(false, resolution);
    else fulfillPromise(promise, resolution);
  } catch (thrown) {
    rejectPromise(realm, promise, recover(realm, thrown, reentries));
  }
  realm.releaseRoots(mark);
}

/** PerformPromiseThen, for a reaction of the engine's own. */
export function subscribe(promise: JSPromise, reaction: Reaction): void {
  const { data } = promise;
  if (data.state === PromiseState.Pending) {
    if (data.lastReaction === null) data.firstReaction = reaction;
    else data.lastReaction.nextReaction = reaction;
    data.lastReaction = reaction;
  } else {
    const isRejection = data.state === PromiseState.Rejected;
    if (isRejection && !data.isHandled) reaction.realm.agent.host.trackRejection(promise, true);
    reaction.schedule(isRejection, data.result);
  }
  data.isHandled = true;
}

/** PromiseResolve, with the realm's own `Promise`. It may run guest getters, and throw. */
export function promiseResolve(realm: Realm, value: Value): JSPromise {
  const { maker, shape, constructorProperty } = promiseOriginals(realm);
  if (PROMISE.is(value) && constructorProperty.get(realm, value) === maker) return value;
  const promise = createPromise(realm, shape);
  resolvePromise(realm, promise, value);
  return promise;
}

/** The first half of Await. It may throw, as `promiseResolve` does. */
export function awaitValue(realm: Realm, value: Value, reaction: Reaction): void {
  if (isObject(value)) subscribe(promiseResolve(realm, value), reaction);
  else reaction.schedule(false, value);
}

/** NewPromiseResolveThenableJob. It first runs with the thenable and, if that is a plain promise, then with its result. */
class Adoption extends Reaction {
  private readonly promise: JSPromise;
  private thenMethod: JSFunction | null;

  constructor(realm: Realm, promise: JSPromise, thenMethod: JSFunction) {
    super(realm);
    this.promise = promise;
    this.thenMethod = thenMethod;
  }

  protected react(isRejection: boolean, value: Value): void {
    const { realm, promise, thenMethod } = this;
    if (thenMethod === null) {
      if (isRejection) rejectPromise(realm, promise, value);
      else resolvePromise(realm, promise, value);
      return;
    }
    const originals = promiseOriginals(realm);
    if (thenMethod === originals.thenMethod && PROMISE.is(value) && originals.hasPlainSpecies(realm, value)) {
      this.thenMethod = null;
      subscribe(value, this);
    } else {
      callWithResolvers(realm, promise, thenMethod, value);
    }
  }
}

/** Calls an executor or a thenable's `then` with fresh resolving functions, and rejects with what it throws. */
export function callWithResolvers(realm: Realm, promise: JSPromise, callee: JSFunction, receiver: Value): void {
  const capability = realm.root(new Capability(realm, promise));
  const { reentries } = realm.stack;
  try {
    call(realm, callee, receiver, capability.resolveFunction(realm), capability.rejectFunction(realm));
  } catch (thrown) {
    capability.reject(realm, recover(realm, thrown, reentries));
  }
}

/** A promise and the right to resolve it once. For the engine's own promises the two functions are made on demand. */
export class Capability {
  readonly promise: JSObject;
  /** The functions came from a guest's constructor, so settling may run guest code, and throw. */
  readonly isForeign: boolean;
  private resolver: JSFunction | null;
  private rejecter: JSFunction | null;
  private isResolved = false;

  constructor(realm: Realm, promise: JSObject, resolver: JSFunction | null = null, rejecter: JSFunction | null = null) {
    this.promise = promise;
    this.isForeign = resolver !== null;
    this.resolver = resolver;
    this.rejecter = rejecter;
    realm.meter.allocate(CAPABILITY_BYTES);
  }

  resolve(realm: Realm, value: Value): Value {
    if (this.isForeign) return call(realm, this.resolver, undefined, value);
    if (this.claim()) resolvePromise(realm, this.promise as JSPromise, value);
    return undefined;
  }

  reject(realm: Realm, reason: Value): Value {
    if (this.isForeign) return call(realm, this.rejecter, undefined, reason);
    if (this.claim()) rejectPromise(realm, this.promise as JSPromise, reason);
    return undefined;
  }

  resolveFunction(realm: Realm): JSFunction {
    this.resolver ??= createResolver(realm, this);
    return this.resolver;
  }

  rejectFunction(realm: Realm): JSFunction {
    this.rejecter ??= createRejecter(realm, this);
    return this.rejecter;
  }

  private claim(): boolean {
    const isFirst = !this.isResolved;
    this.isResolved = true;
    return isFirst;
  }
}

const createResolver = defineClosure<Capability>("", 1, (realm, capability, values) =>
  capability.resolve(realm, argumentAt(values, 0)),
);

const createRejecter = defineClosure<Capability>("", 1, (realm, capability, values) =>
  capability.reject(realm, argumentAt(values, 0)),
);

const createExecutor = defineClosure<{ resolver: Value; rejecter: Value }>("", 2, (realm, given, values) => {
  if (given.resolver !== undefined || given.rejecter !== undefined) {
    throw realm.typeError("Promise executor has already been invoked with non-undefined arguments");
  }
  given.resolver = argumentAt(values, 0);
  given.rejecter = argumentAt(values, 1);
  return undefined;
});

/** NewPromiseCapability. The result is rooted. */
export function newPromiseCapability(realm: Realm, maker: Value): Capability {
  const originals = promiseOriginals(realm);
  if (maker === originals.maker) return realm.root(new Capability(realm, createPromise(realm, originals.shape)));
  const given = realm.root<{ resolver: Value; rejecter: Value }>({ resolver: undefined, rejecter: undefined });
  const promise = construct(realm, maker, [createExecutor(realm, given)]);
  if (!isCallable(given.resolver) || !isCallable(given.rejecter)) {
    throw realm.typeError("Promise resolve or reject function is not callable");
  }
  return realm.root(new Capability(realm, promise, given.resolver, given.rejecter));
}

/** Runs the steps of a built-in that returns a promise: what they throw rejects it. They must not settle it first. */
export function withPromise(realm: Realm, steps: (promise: JSPromise) => void): JSPromise {
  const promise = realm.root(createPromise(realm));
  const { reentries } = realm.stack;
  try {
    steps(promise);
  } catch (thrown) {
    rejectPromise(realm, promise, recover(realm, thrown, reentries));
  }
  return promise;
}
