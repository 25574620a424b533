// Functions cross as wrappers.
import { peek } from "../../runtime/access.ts";
import { callList } from "../../runtime/calls.ts";
import type { Census } from "../../runtime/census.ts";
import { createNative, defineNative } from "../../runtime/natives.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isNative, type JSFunction, type JSObject, type NativeObject, type Value } from "../../runtime/values.ts";
import { callAsEntry } from "../current-signal.ts";
import type { Entry } from "../loop/entry.ts";
import type { Boundary } from "./boundary.ts";
import type { Pair } from "./crossing.ts";
import { shrink } from "./holdings.ts";

type Callable = (this: unknown, ...values: unknown[]) => unknown;

const CALL_FUEL = 16;
const HOST_FUNCTION_BYTES = 200;

/** What a guest's wrapper knows of the host function behind it. Nothing here is the guest's to see, or to pay for. */
class HostFunction {
  readonly functions: Functions;
  readonly target: Callable;
  /** The host object that it is a method of, while there is only one. */
  owner: object | undefined;
  /** All such objects, once there are several. */
  owners: WeakSet<object> | null = null;
  /** A wrapper that a census did not reach must never return to the guest. */
  validUntilCensus: number;

  constructor(functions: Functions, target: Callable) {
    this.functions = functions;
    this.target = target;
    this.owner = undefined;
    this.validUntilCensus = functions.censusCount;
  }

  addOwner(owner: object): void {
    if (this.owners !== null) {
      this.owners.add(owner);
    } else if (this.owner === undefined || this.owner === owner) {
      this.owner = owner;
    } else {
      this.owners = new WeakSet([this.owner, owner]);
      this.owner = undefined;
    }
  }

  trace(census: Census): void {
    census.add(HOST_FUNCTION_BYTES);
    this.validUntilCensus = this.functions.censusCount + 1;
  }
}

const HOST_FUNCTION = defineNative("", 0, {
  callList(_realm, receiver, values, callee) {
    const host = callee.elements[0] as HostFunction;
    return host.functions.callHost(host, receiver, values);
  },
});

interface GuestFunction {
  readonly wrapper: Callable;
  /** The entry in which it last crossed. While that is pending, a call spends its budget. */
  entry: Entry;
}

export class Functions {
  censusCount = 0;
  private readonly boundary: Boundary;
  private readonly realm: Realm;
  private readonly natives = new WeakMap<Callable, NativeObject>();
  private readonly wrappers = new WeakMap<JSFunction, GuestFunction>();
  /** The host object behind each guest copy that has methods. */
  private readonly hostOwners = new WeakMap<JSObject, object>();

  constructor(boundary: Boundary) {
    this.boundary = boundary;
    this.realm = boundary.realm;
  }

  toGuest(target: Callable, owner: Pair<object, JSObject> | null): JSObject {
    const original = this.boundary.holdings.find(target);
    if (original !== undefined) return original;
    let native = this.natives.get(target);
    if (native === undefined || (native.elements[0] as HostFunction).validUntilCensus < this.censusCount) {
      native = this.createNativeFor(target);
    }
    if (owner !== null) {
      (native.elements[0] as HostFunction).addOwner(owner.source);
      this.hostOwners.set(owner.copy, owner.source);
    }
    return native;
  }

  toHost(callee: JSFunction, owner: Pair<JSObject, object> | null): Callable {
    if (isNative(callee) && callee.data.definition === HOST_FUNCTION)
      return (callee.elements[0] as HostFunction).target;
    const { holdings, loop } = this.boundary;
    const entry = loop.running as Entry;
    if (owner !== null && holdings.find(owner.copy) === undefined) {
      this.realm.meter.allocate(holdings.add(owner.copy, owner.source));
    }
    const known = this.wrappers.get(callee) ?? this.createWrapperFor(callee, entry);
    known.entry = entry;
    return known.wrapper;
  }

  callHost(host: HostFunction, receiver: Value, values: Value[]): Value {
    const { boundary, realm } = this;
    const { meter, stack } = realm;
    meter.charge(CALL_FUEL);
    const hostValues = boundary.copyArgumentsOut(values);
    const { reentries } = stack;
    stack.enter(realm);
    let result: unknown;
    let hasThrown = false;
    try {
      result = callAsEntry(boundary.loop.running as Entry, host.target, this.ownerFor(host, receiver), hostValues);
    } catch (error) {
      hasThrown = true;
      result = error;
    }
    stack.reentries = reentries;
    try {
      // The function may have been slow, or may have swallowed a limit.
      meter.checkClock();
    } catch (spent) {
      if (result instanceof Promise) result.catch(() => {});
      throw spent;
    }
    if (hasThrown) throw boundary.throwInGuest(result);
    return boundary.copyResultIn(result);
  }

  trace(census: Census): void {
    census.afterward(() => this.censusCount++);
  }

  shrinkTables(): void {
    shrink(this.natives);
    shrink(this.wrappers);
    shrink(this.hostOwners);
  }

  /** The guest's choice of receiver only ever picks among the objects that really have the method. */
  private ownerFor(host: HostFunction, receiver: Value): unknown {
    if (host.owners === null) return host.owner;
    const owner = this.hostOwners.get(receiver as JSObject);
    return owner !== undefined && host.owners.has(owner) ? owner : undefined;
  }

  private createNativeFor(target: Callable): NativeObject {
    const native = createNative(this.realm, HOST_FUNCTION, [new HostFunction(this, target)]);
    const { name, length } = target;
    native.data.name = typeof name === "string" ? name : "";
    native.data.length = typeof length === "number" ? length : 0;
    this.realm.meter.allocate(HOST_FUNCTION_BYTES);
    this.natives.set(target, native);
    return native;
  }

  private createWrapperFor(callee: JSFunction, entry: Entry): GuestFunction {
    const { realm } = this;
    const call = (receiver: unknown, values: unknown[]): unknown => this.callGuest(callee, known, receiver, values);
    const isFresh = callee.shape.isUnfinished;
    const facts = callee.data.definition === null ? callee.data.template : callee.data;
    const name = isFresh ? facts.name : peek(realm, callee, "name");
    const { wrapper } = {
      wrapper(this: unknown, ...values: unknown[]): unknown {
        return call(this, values);
      },
    };
    Object.defineProperty(wrapper, "name", { __proto__: null, value: typeof name === "string" ? name : "" } as object);
    Object.defineProperty(wrapper, "length", { __proto__: null, value: facts.length } as object);
    const known: GuestFunction = { wrapper, entry };
    this.wrappers.set(callee, known);
    realm.meter.allocate(this.boundary.holdings.add(wrapper, callee));
    realm.meter.tick(200);
    return known;
  }

  private callGuest(callee: JSFunction, known: GuestFunction, receiver: unknown, values: unknown[]): unknown {
    const { boundary, realm } = this;
    const { loop } = boundary;
    const joined = known.entry.isOver ? loop.running : known.entry;
    // Any other receiver, such as the emitter that calls a listener, is the host's own business.
    const guestReceiver = receiver === undefined ? undefined : boundary.holdings.find(receiver);
    return loop.callNow(
      joined ?? loop.createEntry(boundary.isolate.limits),
      () => callList(realm, callee, guestReceiver, boundary.copyArgumentsIn(values)),
      joined === null ? boundary.convertResult : (value) => boundary.promises.fromCallback(value),
    );
  }
}
