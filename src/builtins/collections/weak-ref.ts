// https://tc39.es/ecma262/#sec-weak-ref-objects. A target is cleared only by a census.
import type { Job } from "../../runtime/agent.ts";
import type { Census } from "../../runtime/census.ts";
import { builtinClass, method, toStringTag } from "../../runtime/definitions.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, type Value } from "../../runtime/values.ts";
import { requireWeakKey } from "./weak-collections.ts";

/** The standard's [[KeptAlive]]. It holds its targets for as long as it waits in the job queue. */
class Keeper implements Job {
  readonly payer = null;
  targets: Value[] | null = [];

  run(): void {
    this.targets = null;
  }
}

class CurrentKeeper {
  keeper: Keeper | null = null;

  /** Only the queue holds a keeper, and a spent limit may empty the queue without running it. */
  trace(census: Census): void {
    const { keeper } = this;
    census.afterward(() => {
      if (!census.isLive(keeper)) keeper?.run();
    });
  }
}

function createCurrentKeeper(): CurrentKeeper {
  return new CurrentKeeper();
}

class WeakReference {
  private target: Value;
  /** When a census runs is not a function of the program, so a deterministic sandbox must not show it. */
  private readonly isStrong: boolean;
  private keeper: Keeper | null = null;

  constructor(realm: Realm, target: Value) {
    this.target = target;
    this.isStrong = realm.agent.host.isDeterministic;
    this.deref(realm);
  }

  deref(realm: Realm): Value {
    const { target } = this;
    if (target === undefined || this.isStrong || this.keeper?.targets) return target;
    const current = realm.state(createCurrentKeeper);
    if (!current.keeper?.targets) {
      current.keeper = new Keeper();
      realm.agent.host.enqueueJob(current.keeper);
    }
    this.keeper = current.keeper;
    realm.meter.allocate(WORD_BYTES);
    this.keeper.targets?.push(target);
    return target;
  }

  trace(census: Census): void {
    census.add(10 * WORD_BYTES);
    if (this.isStrong) census.visit(this.target);
    else if (this.target !== undefined) census.afterward(() => this.clearIfDead(census));
  }

  private clearIfDead(census: Census): void {
    if (!census.isLive(this.target)) this.target = undefined;
  }
}

export const WEAK_REF = new ObjectClass<WeakReference>("WeakRef");

export const WEAK_REF_INTRINSICS = builtinClass({
  name: "WeakRef",
  length: 1,
  construct(realm, values, newTarget) {
    const target = argumentAt(values, 0);
    requireWeakKey(realm, target, "as the target of a WeakRef");
    const prototype = getPrototypeFromConstructor(realm, newTarget, "WeakRef.prototype");
    return createSpecial(realm, WEAK_REF, prototype, new WeakReference(realm, target));
  },
  statics: [],
  members: [
    method("deref", 0, (realm, receiver) =>
      WEAK_REF.require(realm, receiver, "WeakRef.prototype.deref").data.deref(realm),
    ),
    toStringTag("WeakRef"),
  ],
});
