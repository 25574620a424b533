// What the constructors of `Intl` have in common.
import {
  accessor,
  builtinClass,
  type IntrinsicDefinition,
  method,
  type PropertyDefinition,
  toStringTag,
} from "../../runtime/definitions.ts";
import { defineClosure, type ListCall } from "../../runtime/natives.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, type JSObject, type Value } from "../../runtime/values.ts";
import { toGuestData } from "./guest-data.ts";
import { callHost, copyLocales, copyOptions } from "./host-arguments.ts";
import { findService, type HostService, SERVICE_UNITS, type Service, type ServiceName } from "./services.ts";

interface Slots<Name extends ServiceName> {
  readonly service: Service<Name>;
  /** Its `format` or `compare`, once asked for. */
  bound: JSObject | null;
}

/** Converts the guest's arguments, which may run guest code, and gives the step that the host then takes. */
type Operation<Name extends ServiceName> = (
  realm: Realm,
  host: HostService<Name>,
  first: Value,
  second: Value,
) => () => unknown;

export class ServiceClass<Name extends ServiceName> {
  private readonly name: Name;
  private readonly objectClass: ObjectClass<Slots<Name>>;

  constructor(name: Name) {
    this.name = name;
    this.objectClass = new ObjectClass(name);
  }

  require(realm: Realm, receiver: Value, member: string): Slots<Name> {
    return this.objectClass.require(realm, receiver, `Intl.${this.name}.prototype.${member}`).data;
  }

  /** `check` throws if the host must not take the step. */
  method(
    name: string,
    length: number,
    operation: Operation<Name>,
    check?: (realm: Realm, service: Service<Name>) => void,
  ): PropertyDefinition {
    return method(name, length, (realm, receiver, first, second) => {
      const { service } = this.require(realm, receiver, name);
      realm.meter.charge(SERVICE_UNITS);
      const step = operation(realm, service.host, first, second);
      callHost(realm, () => check?.(realm, service));
      return toGuestData(realm, callHost(realm, step));
    });
  }

  /** A getter of a function that needs no `this`. `operation` pays its own fuel. */
  boundMethod(name: string, length: number, operation: Operation<Name>): PropertyDefinition {
    const bind = defineClosure<Service<Name>>("", length, (realm, { host }, values) =>
      toGuestData(realm, callHost(realm, operation(realm, host, argumentAt(values, 0), argumentAt(values, 1)))),
    );
    return accessor(name, (realm, receiver) => {
      const slots = this.require(realm, receiver, name);
      slots.bound ??= bind(realm, slots.service);
      return slots.bound;
    });
  }

  /** The three oldest constructors also work without `new`. */
  define(members: readonly PropertyDefinition[], { isCallable = false, length = 0 } = {}): IntrinsicDefinition[] {
    const name = `Intl.${this.name}`;
    const prototypeName = `${name}.prototype`;
    const create = (realm: Realm, values: Value[], prototype: JSObject): JSObject => {
      const service = findService(realm, this.name, argumentAt(values, 0), argumentAt(values, 1));
      return createSpecial(realm, this.objectClass, prototype, { service, bound: null });
    };
    const callList: ListCall = (realm, _receiver, values) => create(realm, values, realm.intrinsic(prototypeName));
    const supportedLocalesOf = method("supportedLocalesOf", 1, (realm, _receiver, locales, options) => {
      const tags = copyLocales(realm, locales);
      const copy = copyOptions(realm, options, ["localeMatcher"]);
      realm.meter.charge(SERVICE_UNITS);
      return toGuestData(
        realm,
        callHost(realm, () => (Intl[this.name] as typeof Intl.Collator).supportedLocalesOf(tags, copy)),
      );
    });
    return builtinClass({
      name,
      length,
      isGlobal: false,
      ...(isCallable ? { callList } : {}),
      construct: (realm, values, newTarget) =>
        create(realm, values, realm.root(getPrototypeFromConstructor(realm, newTarget, prototypeName))),
      statics: [supportedLocalesOf],
      members: [
        this.method("resolvedOptions", 0, (_realm, host) => () => host.resolvedOptions()),
        ...members,
        toStringTag(name),
      ],
    });
  }
}
