// https://tc39.es/ecma262/#sec-finalization-registry-objects. Only a census finds that a target is gone.
import type { Job } from "../../runtime/agent.ts";
import { call } from "../../runtime/calls.ts";
import type { Census } from "../../runtime/census.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import { builtinClass, method, toStringTag } from "../../runtime/definitions.ts";
import { LIST_BYTES } from "../../runtime/layouts.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, type JSFunction, type Value } from "../../runtime/values.ts";
import { HOST_ENTRY_BYTES, HOST_TABLE_BYTES, SplitMap } from "./split-map.ts";
import { requireWeakKey } from "./weak-collections.ts";

const REGISTRATION_BYTES = 64;
const TOKEN_BYTES = HOST_ENTRY_BYTES + 3 * LIST_BYTES + REGISTRATION_BYTES;
const CLEANUP_FUEL = 8;

interface Registration {
  /** `undefined` once it is gone. */
  target: Value;
  heldValue: Value;
  /** Neither unregistered nor cleaned up. */
  isActive: boolean;
}

function deactivate(registration: Registration): void {
  registration.isActive = false;
  registration.target = undefined;
  registration.heldValue = undefined;
}

/** It is its own cleanup job. */
class Registry implements Job {
  readonly payer = null;
  private readonly realm: Realm;
  private readonly cleanup: JSFunction;
  private watched: Registration[] = [];
  private readonly due: Registration[] = [];
  private readonly byToken = new SplitMap<Value, Registration[]>();

  constructor(realm: Realm, cleanup: JSFunction) {
    this.realm = realm;
    this.cleanup = cleanup;
  }

  register(target: Value, heldValue: Value, token: Value): void {
    const { meter, agent } = this.realm;
    const siblings = token === undefined ? undefined : this.byToken.get(meter, token);
    const registration: Registration = { target: undefined, heldValue: undefined, isActive: true };
    meter.allocate(REGISTRATION_BYTES + LIST_BYTES);
    // A deterministic sandbox never cleans up, so only `unregister` can tell that this was called.
    if (!agent.host.isDeterministic) {
      registration.target = target;
      registration.heldValue = heldValue;
      this.watched.push(registration);
    }
    if (siblings !== undefined) siblings.push(registration);
    else if (token !== undefined) this.byToken.add(meter, token, [registration]);
  }

  unregister(token: Value): boolean {
    const { meter } = this.realm;
    const registrations = this.byToken.get(meter, token) ?? [];
    const isRemoved = registrations.some(({ isActive }) => isActive);
    this.byToken.delete(meter, token);
    registrations.forEach(deactivate);
    return isRemoved;
  }

  run(): void {
    const { realm, due } = this;
    const mark = realm.markRoots();
    realm.root(this);
    while (due.length > 0) {
      realm.meter.charge(CLEANUP_FUEL);
      const registration = due.pop() as Registration;
      const { isActive, heldValue } = registration;
      deactivate(registration);
      if (isActive) call(realm, this.cleanup, undefined, heldValue);
    }
    realm.releaseRoots(mark);
  }

  trace(census: Census): void {
    census.add(4 * LIST_BYTES + this.byToken.parts.length * HOST_TABLE_BYTES);
    census.visit(this.realm);
    census.visit(this.cleanup);
    for (const list of [this.watched, this.due]) for (const { heldValue } of list) census.visit(heldValue);
    census.afterward(() => this.sweepTargets(census));
    census.lastly(() => this.sweepTokens(census));
  }

  private sweepTargets(census: Census): void {
    const watched: Registration[] = [];
    for (const registration of this.watched) {
      if (!registration.isActive) continue;
      if (census.isLive(registration.target)) {
        watched.push(registration);
      } else {
        registration.target = undefined;
        this.due.push(registration);
      }
    }
    this.watched = watched;
    census.add((watched.length + this.due.length) * REGISTRATION_BYTES);
    if (this.due.length > 0) this.realm.agent.host.enqueueJob(this);
  }

  private sweepTokens(census: Census): void {
    for (const part of this.byToken.parts) {
      for (const [token, registrations] of part) {
        this.realm.meter.tick(16 + registrations.length);
        const active = census.isLive(token) ? registrations.filter(({ isActive }) => isActive) : [];
        if (active.length === 0) part.delete(token);
        else part.set(token, active);
        census.add(active.length * TOKEN_BYTES);
      }
    }
    this.byToken.dropEmptyParts();
  }
}

export const FINALIZATION_REGISTRY = new ObjectClass<Registry>("FinalizationRegistry");

export const FINALIZATION_REGISTRY_INTRINSICS = builtinClass({
  name: "FinalizationRegistry",
  length: 1,
  construct(realm, values, newTarget) {
    const cleanup = requireCallable(realm, argumentAt(values, 0));
    const prototype = getPrototypeFromConstructor(realm, newTarget, "FinalizationRegistry.prototype");
    return createSpecial(realm, FINALIZATION_REGISTRY, prototype, new Registry(realm, cleanup));
  },
  statics: [],
  members: [
    method("register", 2, (realm, receiver, target, heldValue, token) => {
      const registry = FINALIZATION_REGISTRY.require(realm, receiver, "FinalizationRegistry.prototype.register").data;
      requireWeakKey(realm, target, "as a target to finalize");
      if (target === heldValue) throw realm.typeError("The target and the held value must not be the same");
      if (token !== undefined) requireWeakKey(realm, token, "as an unregister token");
      registry.register(target, heldValue, token);
      return undefined;
    }),
    method("unregister", 1, (realm, receiver, token) => {
      const registry = FINALIZATION_REGISTRY.require(realm, receiver, "FinalizationRegistry.prototype.unregister").data;
      requireWeakKey(realm, token, "as an unregister token");
      return registry.unregister(token);
    }),
    toStringTag("FinalizationRegistry"),
  ],
});
