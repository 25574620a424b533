// Which kind of array a method makes. The usual answer is known from cached accesses, without a lookup.
import { type Access, AccessKind, loadAccess, NO_ACCESS } from "../../runtime/access.ts";
import { arrayCreate } from "../../runtime/array-exotic.ts";
import { construct } from "../../runtime/calls.ts";
import { functionRealm, get } from "../../runtime/objects.ts";
import type { AccessorPair } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isConstructor, isObject, type JSObject, Kind, type Value } from "../../runtime/values.ts";
import { isArray } from "../proxy/is-array.ts";

/** Tells without a lookup whether an object's species is one built-in constructor. */
export class SpeciesCache {
  private readonly maker: JSObject;
  private readonly speciesGetter: JSObject;
  private constructorLoad: Access = NO_ACCESS;
  private speciesLoad: Access = NO_ACCESS;

  /** `getterOwner` names the intrinsic from which the constructor `name` has its `Symbol.species`. */
  constructor(realm: Realm, name: string, getterOwner: string) {
    this.maker = realm.intrinsic(name);
    this.speciesGetter = realm.original(getterOwner, SYMBOLS.species);
  }

  /** False also where finding out would run guest code. */
  holdsFor(realm: Realm, shape: Shape): boolean {
    const { maker } = this;
    if (this.constructorLoad.shape !== shape) this.constructorLoad = loadAccess(realm, shape, "constructor");
    if (this.speciesLoad.shape !== maker.shape) this.speciesLoad = loadAccess(realm, maker.shape, SYMBOLS.species);
    const { constructorLoad, speciesLoad } = this;
    return (
      constructorLoad.kind === AccessKind.Dictionary &&
      constructorLoad.property.value === maker &&
      speciesLoad.kind === AccessKind.Accessor &&
      (speciesLoad.property.value as unknown as AccessorPair).getter === this.speciesGetter
    );
  }

  /** An access would keep its shape alive, so none is kept past a census. */
  trace(): void {
    this.constructorLoad = NO_ACCESS;
    this.speciesLoad = NO_ACCESS;
  }
}

function createArraySpecies(realm: Realm): SpeciesCache {
  return new SpeciesCache(realm, "Array", "Array");
}

/** Whether it is an array for which ArraySpeciesCreate makes a plain one, and runs no guest code. */
export function hasDefaultSpecies(realm: Realm, { shape }: JSObject): boolean {
  return shape.kind === Kind.Array && realm.state(createArraySpecies).holdsFor(realm, shape);
}

/** https://tc39.es/ecma262/#sec-arrayspeciescreate. The result is rooted. */
export function arraySpeciesCreate(realm: Realm, original: JSObject, length: number): JSObject {
  const maker =
    hasDefaultSpecies(realm, original) || !isArray(realm, original) ? undefined : speciesOf(realm, original);
  return realm.root(maker === undefined ? arrayCreate(realm, length) : construct(realm, maker, [length]));
}

function speciesOf(realm: Realm, array: JSObject): Value {
  const maker = get(realm, array, "constructor");
  if (isConstructor(maker)) {
    const home = functionRealm(realm, maker);
    if (home !== realm && maker === home.intrinsic("Array")) return undefined;
  }
  return isObject(maker) ? (get(realm, maker, SYMBOLS.species) ?? undefined) : maker;
}
