import type { Census } from "../../runtime/census.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import { undefinedList } from "../../runtime/host-lists.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isObject, type Value } from "../../runtime/values.ts";
import { crossingError, HostThrow } from "../errors.ts";
import type { Isolate } from "../isolate.ts";
import type { EventLoop } from "../loop/event-loop.ts";
import { Functions } from "./functions.ts";
import { Holdings } from "./holdings.ts";
import { Inbound } from "./inbound.ts";
import { Outbound } from "./outbound.ts";
import { Promises } from "./promises.ts";

/** The same on both sides, and free to hold. */
function isImmediate(value: unknown): value is undefined | number | boolean {
  return typeof value === "number" || value === undefined || typeof value === "boolean";
}

export class Boundary {
  readonly isolate: Isolate;
  readonly realm: Realm;
  readonly loop: EventLoop;
  readonly holdings: Holdings;
  readonly functions: Functions;
  readonly promises: Promises;
  /**
   * Bound, not an arrow: V8 puts a function literal that is assigned to a property straight among its old objects,
   * from where it would keep each dropped sandbox alive until a full collection.
   */
  readonly convertResult = this.copyResultOut.bind(this);

  constructor(isolate: Isolate) {
    this.isolate = isolate;
    this.realm = isolate.realm;
    this.loop = isolate.loop;
    this.functions = new Functions(this);
    this.holdings = new Holdings(this.functions);
    this.promises = new Promises(this);
  }

  /** `name` starts the path in an error. What cannot cross, and what a host getter throws, come as a `HostThrow`. */
  copyIn(value: unknown, name: string): Value {
    if (isImmediate(value)) return value;
    const { realm } = this;
    const mark = realm.markRoots();
    const inbound = realm.root(new Inbound(this));
    try {
      const copy = inbound.copy(value, name);
      inbound.finish();
      realm.releaseRoots(mark);
      return copy;
    } catch (thrown) {
      throw this.blameHost(thrown);
    }
  }

  /** The list stays rooted. */
  copyArgumentsIn(values: unknown[]): Value[] {
    const { realm } = this;
    const copies = realm.root(undefinedList(values.length));
    const mark = realm.markRoots();
    const inbound = realm.root(new Inbound(this));
    try {
      for (let index = 0; index < values.length; index++) copies[index] = inbound.copy(values[index], index);
      inbound.finish();
    } catch (thrown) {
      throw this.blameHost(thrown);
    }
    realm.releaseRoots(mark);
    return copies;
  }

  /** What a host function gave. If it cannot cross, the guest hears of that. */
  copyResultIn(result: unknown): Value {
    try {
      return this.copyIn(result, "result");
    } catch (thrown) {
      throw thrown instanceof HostThrow ? this.throwInGuest(thrown.error) : thrown;
    }
  }

  /** A host exception, as the guest sees it. */
  throwInGuest(error: unknown): GuestThrow {
    const original = error instanceof Error ? this.holdings.find(error) : undefined;
    try {
      return new GuestThrow(original ?? this.copyIn(error, "error"));
    } catch (thrown) {
      if (!(thrown instanceof HostThrow)) throw thrown;
      if (!(error instanceof Error)) return this.realm.typeError("The host threw a value that cannot cross");
      // Something deep in its `cause` was at fault. The rest still says what went wrong.
      const code: unknown = (error as { code?: unknown }).code;
      const bare = Object.defineProperties(new Error(error.message), {
        name: { value: error.name },
        code: { value: typeof code === "string" ? code : undefined },
      });
      return new GuestThrow(this.copyIn(bare, "error"));
    }
  }

  rememberThrow(error: Error, value: Value): void {
    if (isObject(value)) this.realm.meter.allocate(this.holdings.add(error, value));
  }

  copyOut(value: Value, name: string): unknown {
    if (isImmediate(value) || typeof value === "string") return value;
    const { realm } = this;
    const mark = realm.markRoots();
    realm.root(value);
    const outbound = realm.root(new Outbound(this));
    const copy = outbound.copy(value, name);
    outbound.finish();
    realm.releaseRoots(mark);
    return copy;
  }

  copyResultOut(value: Value): unknown {
    return this.copyOut(value, "result");
  }

  /** A copy that a host promise can be resolved with: the host would call a `then` that it found there. */
  copyResolutionOut(value: Value): unknown {
    const copy = this.copyOut(value, "result");
    const isRecord = typeof copy === "object" && copy !== null && Object.hasOwn(copy, "then");
    if (!isRecord || typeof (copy as { then: unknown }).then !== "function") return copy;
    throw new HostThrow(crossingError("result.then is a function, so result cannot be the value of a host promise"));
  }

  copyArgumentsOut(values: Value[]): unknown[] {
    let index = 0;
    while (index < values.length && (isImmediate(values[index]) || typeof values[index] === "string")) index++;
    this.realm.meter.charge(values.length);
    if (index === values.length) return values;
    const outbound = this.realm.root(new Outbound(this));
    try {
      const copies = values.map((value, position) => outbound.copy(value, position));
      outbound.finish();
      return copies;
    } catch (thrown) {
      throw thrown instanceof HostThrow ? this.throwInGuest(thrown.error) : thrown;
    }
  }

  trace(census: Census): void {
    this.holdings.trace(census);
    this.functions.trace(census);
  }

  /** Copying in runs the host's getters and traps, and no guest code. */
  private blameHost(thrown: unknown): unknown {
    const isOurs =
      thrown instanceof HostThrow || thrown instanceof GuestThrow || this.realm.meter.budget.spent !== null;
    return isOurs ? thrown : new HostThrow(thrown);
  }
}
