// Which kind of array a method makes. The usual answer is known from cached accesses, without a lookup.
import { type Access, AccessKind, loadAccess, NO_ACCESS } from "../../runtime/access.ts";
import { arrayCreate } from "../../runtime/array-exotic.ts";
import { construct } from "../../runtime/calls.ts";
import type { Census } from "../../runtime/census.ts";
import { functionRealm, get } from "../../runtime/objects.ts";
import type { AccessorPair } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isConstructor, isObject, type JSObject, Kind, type Value } from "../../runtime/values.ts";
import { isArray } from "../proxy/is-array.ts";

class SpeciesCache {
  readonly arrayConstructor: JSObject;
  readonly speciesGetter: JSObject;
  constructorLoad: Access = NO_ACCESS;
  speciesLoad: Access = NO_ACCESS;

  constructor(realm: Realm) {
    this.arrayConstructor = realm.intrinsic("Array");
    this.speciesGetter = realm.original("Array", SYMBOLS.species);
  }

  /** A census may unhook the accesses of dead shapes, so none is kept past it. */
  trace(_census: Census): void {
    this.constructorLoad = NO_ACCESS;
    this.speciesLoad = NO_ACCESS;
  }
}

function createSpeciesCache(realm: Realm): SpeciesCache {
  return new SpeciesCache(realm);
}

/** Whether it is an array for which ArraySpeciesCreate makes a plain one, and runs no guest code. */
export function hasDefaultSpecies(realm: Realm, object: JSObject): boolean {
  const { shape } = object;
  if (shape.kind !== Kind.Array) return false;
  const cache = realm.state(createSpeciesCache);
  const { arrayConstructor } = cache;
  if (cache.constructorLoad.shape !== shape) cache.constructorLoad = loadAccess(realm, shape, "constructor");
  if (cache.speciesLoad.shape !== arrayConstructor.shape) {
    cache.speciesLoad = loadAccess(realm, arrayConstructor.shape, SYMBOLS.species);
  }
  const { constructorLoad, speciesLoad } = cache;
  return (
    constructorLoad.kind === AccessKind.Dictionary &&
    constructorLoad.property.value === arrayConstructor &&
    speciesLoad.kind === AccessKind.Accessor &&
    (speciesLoad.property.value as unknown as AccessorPair).getter === cache.speciesGetter
  );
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
