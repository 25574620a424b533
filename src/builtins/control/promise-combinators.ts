// Promise.all, allSettled, any and race.
import { appendToList, createArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { createError, GuestThrow } from "../../runtime/errors.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { iterate } from "../../runtime/iteration.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { defineClosure } from "../../runtime/natives.ts";
import { getV, invoke } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, isCallable, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import {
  type Capability,
  newPromiseCapability,
  promiseOriginals,
  promiseResolve,
  Reaction,
  subscribe,
} from "./promises.ts";
import { recover } from "./recovery.ts";

/** Which outcomes a combinator collects. Any other settles its promise at once. */
const enum Collects {
  Nothing = 0,
  Values = 1,
  Reasons = 2,
  Both = Values | Reasons,
}

class Combination {
  readonly capability: Capability;
  readonly collects: Collects;
  readonly results = emptyList();
  /** The iteration itself counts as one. */
  remaining = 1;

  constructor(capability: Capability, collects: Collects) {
    this.capability = capability;
    this.collects = collects;
  }

  isCollected(isRejection: boolean): boolean {
    return (this.collects & (isRejection ? Collects.Reasons : Collects.Values)) !== 0;
  }

  finish(realm: Realm): Value {
    if (this.collects === Collects.Reasons) return this.capability.reject(realm, this.aggregateError(realm));
    return this.capability.resolve(realm, createArray(realm, this.results.slice()));
  }

  aggregateError(realm: Realm): JSObject {
    const error = createError(realm, realm.intrinsic("AggregateError.prototype"), "All promises were rejected");
    addProperty(realm, error, "errors", createArray(realm, this.results.slice()), Flags.Method);
    return error;
  }
}

/** One input. It subscribes to a plain promise itself, and is the state of the functions that any other `then` gets. */
class Element extends Reaction {
  private readonly combination: Combination;
  private readonly index: number;
  private isCalled = false;

  constructor(realm: Realm, combination: Combination) {
    super(realm);
    this.combination = combination;
    this.index = combination.results.length;
    if (combination.collects === Collects.Nothing) return;
    appendToList(realm, combination.results, undefined);
    combination.remaining++;
  }

  handler(isRejection: boolean): JSFunction {
    const { realm, combination } = this;
    if (combination.isCollected(isRejection)) return (isRejection ? createReasonTaker : createValueTaker)(realm, this);
    return isRejection ? combination.capability.rejectFunction(realm) : combination.capability.resolveFunction(realm);
  }

  collect(isRejection: boolean, value: Value): Value {
    const { realm, combination } = this;
    if (this.isCalled) return undefined;
    this.isCalled = true;
    combination.results[this.index] =
      combination.collects === Collects.Both ? describeOutcome(realm, isRejection, value) : value;
    return --combination.remaining === 0 ? combination.finish(realm) : undefined;
  }

  protected react(isRejection: boolean, value: Value): void {
    const { realm, combination } = this;
    if (combination.isCollected(isRejection)) this.collect(isRejection, value);
    else if (isRejection) combination.capability.reject(realm, value);
    else combination.capability.resolve(realm, value);
  }
}

const createValueTaker = defineClosure<Element>("", 1, (_realm, element, values) =>
  element.collect(false, argumentAt(values, 0)),
);

const createReasonTaker = defineClosure<Element>("", 1, (_realm, element, values) =>
  element.collect(true, argumentAt(values, 0)),
);

function describeOutcome(realm: Realm, isRejection: boolean, value: Value): JSObject {
  const outcome = createObject(realm);
  addProperty(realm, outcome, "status", isRejection ? "rejected" : "fulfilled");
  addProperty(realm, outcome, isRejection ? "reason" : "value", value);
  return outcome;
}

function combine(realm: Realm, maker: Value, iterable: Value, combination: Combination): void {
  const resolve = realm.root(getV(realm, maker, "resolve"));
  if (!isCallable(resolve)) throw realm.typeError("Promise resolve is not a function");
  const originals = promiseOriginals(realm);
  const isPlain = maker === originals.maker && resolve === originals.resolveMethod;
  iterate(realm, iterable, (value) => {
    realm.meter.charge(8);
    const promise = realm.root(isPlain ? promiseResolve(realm, value) : call(realm, resolve, maker, value));
    const element = realm.root(new Element(realm, combination));
    if (isPlain && originals.hasPlainThen(realm, promise)) subscribe(promise, element);
    else invoke(realm, promise, "then", element.handler(false), element.handler(true));
  });
  if (combination.collects === Collects.Nothing || --combination.remaining > 0) return;
  if (combination.collects === Collects.Reasons) throw new GuestThrow(combination.aggregateError(realm));
  combination.finish(realm);
}

function combinator(name: string, collects: Collects): PropertyDefinition {
  return method(name, 1, (realm, maker, iterable) => {
    const capability = newPromiseCapability(realm, maker);
    const { reentries } = realm.stack;
    try {
      combine(realm, maker, iterable, realm.root(new Combination(capability, collects)));
    } catch (thrown) {
      capability.reject(realm, recover(realm, thrown, reentries));
    }
    return capability.promise;
  });
}

export const PROMISE_COMBINATORS = [
  combinator("all", Collects.Values),
  combinator("allSettled", Collects.Both),
  combinator("any", Collects.Reasons),
  combinator("race", Collects.Nothing),
];
