// https://tc39.es/ecma262/#sec-promise-objects
import { call, callList } from "../../runtime/calls.ts";
import { builtinClass, method, speciesGetter, toStringTag, variadicMethod } from "../../runtime/definitions.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import { Capacity } from "../../runtime/layouts.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { defineClosure } from "../../runtime/natives.ts";
import { get, getPrototypeFromConstructor, invoke, speciesConstructor } from "../../runtime/objects.ts";
import { createObject, rootShape } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, isCallable, isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { PROMISE_COMBINATORS } from "./promise-combinators.ts";
import {
  type Capability,
  callWithResolvers,
  createPromise,
  newPromiseCapability,
  PROMISE,
  promiseOriginals,
  promiseResolve,
  Reaction,
  subscribe,
} from "./promises.ts";
import { recover } from "./recovery.ts";

class ThenReaction extends Reaction {
  private readonly capability: Capability;
  private readonly onFulfilled: Value;
  private readonly onRejected: Value;

  constructor(realm: Realm, capability: Capability, onFulfilled: Value, onRejected: Value) {
    super(realm);
    this.capability = capability;
    this.onFulfilled = onFulfilled;
    this.onRejected = onRejected;
  }

  protected react(isRejection: boolean, value: Value): void {
    const { realm, capability } = this;
    const handler = isRejection ? this.onRejected : this.onFulfilled;
    let isFailure = isRejection;
    let result = value;
    if (isCallable(handler)) {
      const { reentries } = realm.stack;
      try {
        result = call(realm, handler, undefined, value);
        isFailure = false;
      } catch (thrown) {
        result = recover(realm, thrown, reentries);
        isFailure = true;
      }
    }
    if (isFailure) capability.reject(realm, result);
    else capability.resolve(realm, result);
  }
}

function then(realm: Realm, receiver: Value, onFulfilled: Value, onRejected: Value): JSObject {
  const promise = PROMISE.require(realm, receiver, "Promise.prototype.then");
  const originals = promiseOriginals(realm);
  const isPlain = originals.hasPlainSpecies(realm, promise);
  const maker = isPlain ? originals.maker : speciesConstructor(realm, promise, "Promise");
  const capability = newPromiseCapability(realm, maker);
  subscribe(promise, new ThenReaction(realm, capability, onFulfilled, onRejected));
  return capability.promise;
}

/** PromiseResolve, with any constructor. */
function promiseResolveWith(realm: Realm, maker: JSObject, value: Value): JSObject {
  if (maker === promiseOriginals(realm).maker) return promiseResolve(realm, value);
  if (PROMISE.is(value) && get(realm, value, "constructor") === maker) return value;
  const capability = newPromiseCapability(realm, maker);
  capability.resolve(realm, value);
  return capability.promise;
}

function promiseRejectWith(realm: Realm, maker: Value, reason: Value): JSObject {
  const capability = newPromiseCapability(realm, maker);
  capability.reject(realm, reason);
  return capability.promise;
}

function requireObject(realm: Realm, receiver: Value, name: string): JSObject {
  if (isObject(receiver)) return receiver;
  throw realm.typeError(`${name} called on a non-object`);
}

interface Finally {
  readonly maker: JSFunction;
  readonly onFinally: JSFunction;
  readonly isRejection: boolean;
}

const createReturner = defineClosure<Value>("", 0, (_realm, value) => value);

const createThrower = defineClosure<Value>("", 0, (_realm, reason) => {
  throw new GuestThrow(reason);
});

const createFinallyHandler = defineClosure<Finally>("", 1, (realm, { maker, onFinally, isRejection }, values) => {
  const promise = realm.root(promiseResolveWith(realm, maker, realm.root(call(realm, onFinally, undefined))));
  return invoke(realm, promise, "then", (isRejection ? createThrower : createReturner)(realm, argumentAt(values, 0)));
});

export const PROMISE_INTRINSICS = builtinClass({
  name: "Promise",
  length: 1,
  construct(realm, values, newTarget) {
    const executor = argumentAt(values, 0);
    if (!isCallable(executor)) throw realm.typeError(`Promise resolver ${realm.describe(executor)} is not a function`);
    const prototype = getPrototypeFromConstructor(realm, newTarget, "Promise.prototype");
    const promise = createPromise(realm, rootShape(realm, PROMISE, prototype, Capacity.Special));
    callWithResolvers(realm, promise, executor, undefined);
    return promise;
  },
  statics: [
    ...PROMISE_COMBINATORS,
    method("resolve", 1, (realm, maker, value) =>
      promiseResolveWith(realm, requireObject(realm, maker, "Promise.resolve"), value),
    ),
    method("reject", 1, promiseRejectWith),
    variadicMethod("try", 1, (realm, receiver, values) => {
      const capability = newPromiseCapability(realm, requireObject(realm, receiver, "Promise.try"));
      const { reentries } = realm.stack;
      let result: Value;
      try {
        result = callList(realm, argumentAt(values, 0), undefined, values.slice(1));
      } catch (thrown) {
        capability.reject(realm, recover(realm, thrown, reentries));
        return capability.promise;
      }
      capability.resolve(realm, result);
      return capability.promise;
    }),
    method("withResolvers", 0, (realm, maker) => {
      const capability = newPromiseCapability(realm, maker);
      const result = createObject(realm);
      addProperty(realm, result, "promise", capability.promise);
      addProperty(realm, result, "resolve", capability.resolveFunction(realm));
      addProperty(realm, result, "reject", capability.rejectFunction(realm));
      return result;
    }),
    speciesGetter(),
  ],
  members: [
    method("then", 2, then),
    method("catch", 1, (realm, receiver, onRejected) => invoke(realm, receiver, "then", undefined, onRejected)),
    method("finally", 1, (realm, receiver, onFinally) => {
      const promise = requireObject(realm, receiver, "Promise.prototype.finally");
      const maker = speciesConstructor(realm, promise, "Promise");
      if (!isCallable(onFinally)) return invoke(realm, promise, "then", onFinally, onFinally);
      const onFulfilled = realm.root(createFinallyHandler(realm, { maker, onFinally, isRejection: false }));
      const onRejected = createFinallyHandler(realm, { maker, onFinally, isRejection: true });
      return invoke(realm, promise, "then", onFulfilled, onRejected);
    }),
    toStringTag("Promise"),
  ],
});
