import { type Access, AccessKind, lookUpLoad, NO_ACCESS } from "../../runtime/access.ts";
import type { Census } from "../../runtime/census.ts";
import { readProperty } from "../../runtime/named-properties.ts";
import { get } from "../../runtime/objects.ts";
import type { AccessorPair } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type JSObject, type NamedKey, type Value } from "../../runtime/values.ts";

/** An inline cache for one name that a built-in reads often. */
export class CachedProperty {
  private readonly key: NamedKey;
  private access: Access = NO_ACCESS;

  constructor(key: NamedKey) {
    this.key = key;
  }

  /** The value of a data property, or `HOLE`. Runs no guest code. */
  peek(realm: Realm, object: JSObject): Value {
    const { kind, property } = this.accessFor(realm, object);
    return kind <= AccessKind.Dictionary ? readProperty(object, property) : HOLE;
  }

  /** The getter of an accessor property. Runs no guest code. */
  peekGetter(realm: Realm, object: JSObject): Value {
    const { kind, property } = this.accessFor(realm, object);
    return kind === AccessKind.Accessor ? (readProperty(object, property) as unknown as AccessorPair).getter : HOLE;
  }

  get(realm: Realm, object: JSObject): Value {
    const value = this.peek(realm, object);
    return value === HOLE ? get(realm, object, this.key) : value;
  }

  /** A cache keeps nothing alive. */
  trace(_census: Census): void {
    this.access = NO_ACCESS;
  }

  private accessFor(realm: Realm, { shape }: JSObject): Access {
    if (this.access.shape === shape) return this.access;
    const access = lookUpLoad(realm, shape, this.key);
    if (access.shape !== null) this.access = access;
    return access;
  }
}
