// The globals that reach the host through the sandbox's event loop.
import { INTRINSICS } from "../builtins/index.ts";
import type { Budget } from "../limits/budget.ts";
import { once } from "../process/once.ts";
import type { Job } from "../runtime/agent.ts";
import { call } from "../runtime/calls.ts";
import { requireCallable, toNumber } from "../runtime/conversions.ts";
import {
  computed,
  globalFunction,
  type IntrinsicDefinition,
  intrinsic,
  method,
  toStringTag,
} from "../runtime/definitions.ts";
import { family, IntrinsicTable } from "../runtime/intrinsic-table.ts";
import { defineNative, type ListCall } from "../runtime/natives.ts";
import { Flags } from "../runtime/property.ts";
import type { Realm } from "../runtime/realm.ts";
import { argumentAt, type JSFunction } from "../runtime/values.ts";
import { CONSOLE } from "./console/console.ts";
import type { Isolate } from "./isolate.ts";
import type { Entry } from "./loop/entry.ts";

const MICROTASK_FUEL = 8;

function isolateOf(realm: Realm): Isolate {
  return realm.agent.host as Isolate;
}

class Microtask implements Job {
  readonly payer: Budget;
  private readonly realm: Realm;
  private readonly callback: JSFunction;

  constructor(realm: Realm, callback: JSFunction) {
    this.payer = realm.meter.budget;
    this.realm = realm;
    this.callback = callback;
    realm.meter.allocate(64);
  }

  run(): void {
    const { realm, callback } = this;
    const mark = realm.markRoots();
    realm.root(callback);
    realm.meter.charge(MICROTASK_FUEL);
    call(realm, callback, undefined);
    realm.releaseRoots(mark);
  }
}

function timerSetter(name: string, repeats: boolean): IntrinsicDefinition {
  const callList: ListCall = (realm, _receiver, values) => {
    const { timers, loop } = isolateOf(realm);
    const callback = requireCallable(realm, argumentAt(values, 0));
    const delay = toNumber(realm, argumentAt(values, 1));
    return timers.start(realm, loop.running as Entry, callback, values.slice(2), delay, repeats);
  };
  return intrinsic(name, [], {
    isGlobal: true,
    parent: "Function.prototype",
    native: defineNative(name, 1, { callList }),
  });
}

function timerClearer(name: string): IntrinsicDefinition {
  return globalFunction(name, 0, (realm, _receiver, id) => {
    realm.agent.host.clearTimer(toNumber(realm, id));
    return undefined;
  });
}

const DEFINITIONS: readonly IntrinsicDefinition[] = [
  timerSetter("setTimeout", false),
  timerSetter("setInterval", true),
  timerClearer("clearTimeout"),
  timerClearer("clearInterval"),
  globalFunction("queueMicrotask", 1, (realm, _receiver, callback) => {
    realm.agent.host.enqueueJob(new Microtask(realm, requireCallable(realm, callback)));
    return undefined;
  }),
  intrinsic(
    "performance",
    [
      method("now", 0, (realm) => isolateOf(realm).timers.elapsed()),
      computed("timeOrigin", Flags.Enumerable, (realm) => {
        const { timers } = isolateOf(realm);
        return Math.round(timers.now() - timers.elapsed());
      }),
      toStringTag("Performance"),
    ],
    { isGlobal: true },
  ),
];

export const SANDBOX_INTRINSICS = new IntrinsicTable([
  ...INTRINSICS.families,
  family(
    once(() => [CONSOLE]),
    ["console"],
  ),
  family(
    once(() => DEFINITIONS),
    ["setTimeout", "setInterval", "clearTimeout", "clearInterval", "queueMicrotask", "performance"],
  ),
]);
