import {
  createPromise,
  type JSPromise,
  PROMISE,
  PromiseState,
  Reaction,
  resolvePromise,
  subscribe,
} from "../../builtins/control/promises.ts";
import { peek } from "../../runtime/access.ts";
import type { Census } from "../../runtime/census.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isObject, type Value } from "../../runtime/values.ts";

/** Its job gives the entry a turn, whichever entry settled the promise. */
class Wakening extends Reaction {
  protected react(): void {}
}

/** The promise that `run` or `import` gave its caller, and the guest value that will settle it. */
export class Outcome {
  /** If it is a promise, the outcome is that promise's. */
  value: Value = undefined;
  readonly waitsForTimers: boolean;
  /** Makes the host's value. It runs in a turn of the entry. */
  readonly convert: (value: Value) => unknown;
  readonly resolve: (value: unknown) => void;
  readonly reject: (reason: unknown) => void;

  constructor(
    waitsForTimers: boolean,
    convert: Outcome["convert"],
    resolve: Outcome["resolve"],
    reject: Outcome["reject"],
  ) {
    this.waitsForTimers = waitsForTimers;
    this.convert = convert;
    this.resolve = resolve;
    this.reject = reject;
  }

  /** Takes the guest's value as `await` would. */
  await(realm: Realm, value: Value): void {
    this.value = value;
    if (!isObject(value)) return;
    if (!PROMISE.is(value)) {
      if (peek(realm, value, "then") === undefined) return;
      this.value = createPromise(realm);
      resolvePromise(realm, this.value as JSPromise, value);
    }
    subscribe(this.value as JSPromise, new Wakening(realm));
  }

  get state(): PromiseState {
    return PROMISE.is(this.value) ? this.value.data.state : PromiseState.Fulfilled;
  }

  get result(): Value {
    return PROMISE.is(this.value) ? this.value.data.result : this.value;
  }

  trace(census: Census): void {
    census.visit(this.value);
  }
}
