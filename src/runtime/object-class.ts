import type { Descriptor } from "./descriptor.ts";
import type { Realm } from "./realm.ts";
import { type JSObject, Kind, type PropertyKey, type SpecialObject, type Value } from "./values.ts";

/** The internal methods that an exotic object overrides. The rest are ordinary, and are built on these. */
export interface ExoticMethods<Self = JSObject> {
  /** False promises that every method treats this name in the ordinary way, so that accesses to it can be cached. */
  intercepts(key: string | symbol): boolean;
  getPrototypeOf(realm: Realm, object: Self): JSObject | null;
  setPrototypeOf(realm: Realm, object: Self, prototype: JSObject | null): boolean;
  isExtensible(realm: Realm, object: Self): boolean;
  preventExtensions(realm: Realm, object: Self): boolean;
  getOwnProperty(realm: Realm, object: Self, key: PropertyKey): Descriptor | undefined;
  defineOwnProperty(realm: Realm, object: Self, key: PropertyKey, descriptor: Descriptor): boolean;
  hasProperty(realm: Realm, object: Self, key: PropertyKey): boolean;
  get(realm: Realm, object: Self, key: PropertyKey, receiver: Value): Value;
  set(realm: Realm, object: Self, key: PropertyKey, value: Value, receiver: Value): boolean;
  deleteProperty(realm: Realm, object: Self, key: PropertyKey): boolean;
  ownPropertyKeys(realm: Realm, object: Self): PropertyKey[];
}

/** Every field is present, so that none is looked up on the host's `Object.prototype`. */
export type ExoticTable = { readonly [Name in keyof ExoticMethods]: ExoticMethods[Name] | null } & Pick<
  ExoticMethods,
  "intercepts"
>;

const NO_OVERRIDES = {
  getPrototypeOf: null,
  setPrototypeOf: null,
  isExtensible: null,
  preventExtensions: null,
  getOwnProperty: null,
  defineOwnProperty: null,
  hasProperty: null,
  get: null,
  set: null,
  deleteProperty: null,
  ownPropertyKeys: null,
};

type Overrides<Self> = Partial<ExoticMethods<Self>> & Pick<ExoticMethods, "intercepts">;

/** A set of internal slots, such as a Map's or a Date's. Instances come from `createSpecial`. */
export class ObjectClass<Data = unknown, Elements = Value[]> {
  readonly name: string;
  readonly kind: Kind;
  readonly exotic: ExoticTable | null;

  constructor(name: string, exotic: Overrides<SpecialObject<Data, Elements>> | null = null, kind = Kind.Special) {
    this.name = name;
    this.kind = kind;
    this.exotic = exotic === null ? null : ({ ...NO_OVERRIDES, ...exotic } as ExoticTable);
  }

  is(value: Value): value is SpecialObject<Data, Elements> {
    return typeof value === "object" && value !== null && value.shape.objectClass === this;
  }

  /** RequireInternalSlot. `method` is as the guest would write it: "Map.prototype.get". */
  require(realm: Realm, value: Value, method: string): SpecialObject<Data, Elements> {
    if (this.is(value)) return value;
    throw realm.typeError(`Method ${method} called on incompatible receiver ${realm.describe(value)}`);
  }
}

export const PLAIN = new ObjectClass("Object", null, Kind.Plain);
