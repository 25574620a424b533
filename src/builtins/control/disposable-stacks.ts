// DisposableStack and AsyncDisposableStack.
import { call } from "../../runtime/calls.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import {
  accessor,
  alias,
  builtinClass,
  type IntrinsicDefinition,
  method,
  type PropertyDefinition,
  toStringTag,
} from "../../runtime/definitions.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, isNullish, type JSFunction, type Value } from "../../runtime/values.ts";
import { disposeIntoPromise, getDisposeMethod, suppressError } from "./disposal.ts";
import { awaitValue, fulfillPromise, type JSPromise, Reaction, rejectPromise, withPromise } from "./promises.ts";
import { recover } from "./recovery.ts";

const RESOURCE_BYTES = 56;
const DISPOSAL_FUEL = 8;

const enum Calling {
  AsMethod,
  WithArgument,
  /** A sync method, on an async stack. */
  IntoPromise,
}

class Resource {
  readonly value: Value;
  /** `undefined` for a `null` or `undefined` on an async stack, which only asks for an `await`. */
  readonly disposer: JSFunction | undefined;
  readonly calling: Calling;

  constructor(value: Value, disposer: JSFunction | undefined, calling: Calling) {
    this.value = value;
    this.disposer = disposer;
    this.calling = calling;
  }
}

class Stack {
  /** `null` once it is disposed. */
  resources: Resource[] | null;

  constructor(resources: Resource[]) {
    this.resources = resources;
  }
}

const DISPOSABLE_STACK = new ObjectClass<Stack>("DisposableStack");
const ASYNC_DISPOSABLE_STACK = new ObjectClass<Stack>("AsyncDisposableStack");

function resourceFor(realm: Realm, value: Value, isAsync: boolean): Resource {
  const disposer = isNullish(value) ? undefined : getDisposeMethod(realm, value, isAsync);
  if (disposer !== undefined || isNullish(value)) return new Resource(value, disposer, Calling.AsMethod);
  return new Resource(value, getDisposeMethod(realm, value, false), Calling.IntoPromise);
}

function dispose(realm: Realm, { value, disposer, calling }: Resource): Value {
  if (calling === Calling.IntoPromise) return disposeIntoPromise(realm, value, disposer as JSFunction);
  return calling === Calling.AsMethod ? call(realm, disposer, value) : call(realm, disposer, undefined, value);
}

function takeResources(realm: Realm, stack: Stack): Resource[] {
  const resources = realm.root(stack.resources ?? []);
  stack.resources = null;
  return resources;
}

const DISPOSE = method("dispose", 0, (realm, receiver) => {
  const resources = takeResources(
    realm,
    DISPOSABLE_STACK.require(realm, receiver, "DisposableStack.prototype.dispose").data,
  );
  const { reentries } = realm.stack;
  const mark = realm.markRoots();
  let error: Value = HOLE;
  while (resources.length > 0) {
    realm.meter.charge(DISPOSAL_FUEL);
    try {
      dispose(realm, resources.pop() as Resource);
    } catch (thrown) {
      error = suppressError(realm, recover(realm, thrown, reentries), error);
      realm.releaseRoots(mark);
      realm.root(error);
    }
  }
  if (error !== HOLE) throw new GuestThrow(error);
  return undefined;
});

/** DisposeResources, from one `await` to the next. */
class AsyncDisposal extends Reaction {
  private readonly promise: JSPromise;
  private readonly resources: Resource[];
  private error: Value = HOLE;
  private needsAwait = false;
  private hasAwaited = false;

  constructor(realm: Realm, promise: JSPromise, resources: Resource[]) {
    super(realm);
    this.promise = promise;
    this.resources = resources;
  }

  react(isRejection: boolean, value: Value): void {
    const { realm, resources } = this;
    const { reentries } = realm.stack;
    const mark = realm.markRoots();
    if (isRejection) this.error = suppressError(realm, value, this.error);
    while (resources.length > 0) {
      realm.meter.charge(DISPOSAL_FUEL);
      const resource = resources.pop() as Resource;
      if (resource.disposer === undefined) {
        this.needsAwait = true;
        continue;
      }
      try {
        const result = dispose(realm, resource);
        this.hasAwaited = true;
        awaitValue(realm, result, this);
        return;
      } catch (thrown) {
        this.error = suppressError(realm, recover(realm, thrown, reentries), this.error);
        realm.releaseRoots(mark);
      }
    }
    if (this.needsAwait && !this.hasAwaited) {
      this.hasAwaited = true;
      awaitValue(realm, undefined, this);
    } else if (this.error === HOLE) {
      fulfillPromise(this.promise, undefined);
    } else {
      rejectPromise(realm, this.promise, this.error);
    }
  }
}

const DISPOSE_ASYNC = method("disposeAsync", 0, (realm, receiver) =>
  withPromise(realm, (promise) => {
    const stack = ASYNC_DISPOSABLE_STACK.require(realm, receiver, "AsyncDisposableStack.prototype.disposeAsync").data;
    realm.root(new AsyncDisposal(realm, promise, takeResources(realm, stack))).react(false, undefined);
  }),
);

function stackClass(owner: ObjectClass<Stack>, disposeMethod: PropertyDefinition): IntrinsicDefinition[] {
  const { name } = owner;
  const prototypeName = `${name}.prototype`;
  const isAsync = owner === ASYNC_DISPOSABLE_STACK;
  const pending = (realm: Realm, receiver: Value, key: string): Resource[] => {
    const { resources } = owner.require(realm, receiver, `${prototypeName}.${key}`).data;
    if (resources === null) throw realm.referenceError(`Cannot call ${key} on an already-disposed ${name}`);
    realm.meter.allocate(RESOURCE_BYTES);
    return resources;
  };
  return builtinClass({
    name,
    length: 0,
    construct: (realm, _values, newTarget) =>
      createSpecial(realm, owner, getPrototypeFromConstructor(realm, newTarget, prototypeName), new Stack(listOf())),
    statics: [],
    members: [
      method("use", 1, (realm, receiver, value) => {
        const resources = pending(realm, receiver, "use");
        if (isAsync || !isNullish(value)) resources.push(resourceFor(realm, value, isAsync));
        return value;
      }),
      method("adopt", 2, (realm, receiver, value, disposer) => {
        const resources = pending(realm, receiver, "adopt");
        resources.push(new Resource(value, requireCallable(realm, disposer), Calling.WithArgument));
        return value;
      }),
      method("defer", 1, (realm, receiver, disposer) => {
        const resources = pending(realm, receiver, "defer");
        resources.push(new Resource(undefined, requireCallable(realm, disposer), Calling.AsMethod));
        return undefined;
      }),
      method("move", 0, (realm, receiver) => {
        const resources = pending(realm, receiver, "move");
        owner.require(realm, receiver, "move").data.resources = null;
        return createSpecial(realm, owner, realm.intrinsic(prototypeName), new Stack(resources));
      }),
      disposeMethod,
      accessor(
        "disposed",
        (realm, receiver) => owner.require(realm, receiver, `${prototypeName}.disposed`).data.resources === null,
      ),
      alias(isAsync ? SYMBOLS.asyncDispose : SYMBOLS.dispose, disposeMethod),
      toStringTag(name),
    ],
  });
}

export const DISPOSABLE_STACK_INTRINSICS = [
  ...stackClass(DISPOSABLE_STACK, DISPOSE),
  ...stackClass(ASYNC_DISPOSABLE_STACK, DISPOSE_ASYNC),
];
