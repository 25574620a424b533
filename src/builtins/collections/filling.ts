// How the constructors of all four collections take an iterable.
import { peek } from "../../runtime/access.ts";
import { call } from "../../runtime/calls.ts";
import type { IntrinsicDefinition, PropertyDefinition } from "../../runtime/definitions.ts";
import { iterate } from "../../runtime/iteration.ts";
import type { FixedCall } from "../../runtime/natives.ts";
import { get } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  isCallable,
  isNative,
  isNullish,
  isObject,
  type JSObject,
  type NamedKey,
  type Value,
} from "../../runtime/values.ts";
import type { Collection } from "./tables.ts";

const ADD_FUEL = 4;

type Adder = (first: Value, second: Value) => void;

/** Skips the call where the method is still `original`. */
function findAdder(realm: Realm, target: JSObject, name: "add" | "set", original: FixedCall): Adder {
  const adder = realm.root(get(realm, realm.root(target), name));
  if (!isCallable(adder)) throw realm.typeError(`${realm.describe(adder)}, the value of '${name}', is not a function`);
  if (isNative(adder) && adder.data.definition.call === original) {
    const home = adder.data.realm;
    return (first, second) => original(home, target, first, second, undefined, undefined);
  }
  if (name === "add") return (value) => call(realm, adder, target, value);
  return (key, value) => call(realm, adder, target, key, value);
}

export function addValues(realm: Realm, target: JSObject, iterable: Value, original: FixedCall): JSObject {
  if (isNullish(iterable)) return target;
  const add = findAdder(realm, target, "add", original);
  iterate(realm, iterable, (value) => {
    realm.meter.charge(ADD_FUEL);
    add(value, undefined);
  });
  return target;
}

/** AddEntriesFromIterable. */
export function addEntries(realm: Realm, target: JSObject, iterable: Value, original: FixedCall): JSObject {
  if (isNullish(iterable)) return target;
  const set = findAdder(realm, target, "set", original);
  iterate(realm, iterable, (entry) => {
    realm.meter.charge(ADD_FUEL);
    if (!isObject(entry)) throw realm.typeError(`Iterator value ${realm.describe(entry)} is not an entry object`);
    set(realm.root(get(realm, entry, 0)), get(realm, entry, 1));
  });
  return target;
}

/** The built-ins by which the standard fills a Map from a Map, or a Set from a Set. */
export interface FillingMethods {
  readonly adder: PropertyDefinition;
  readonly opener: PropertyDefinition;
  readonly iteratorPrototype: IntrinsicDefinition;
}

/** Fills a new collection from one of its own class. False where the standard's steps could run guest code. */
export function tryCopy(realm: Realm, target: Collection, source: Collection, originals: FillingMethods): boolean {
  const { adder, opener, iteratorPrototype } = originals;
  const isPlain =
    isOriginal(realm, target, adder.key, adder) &&
    isOriginal(realm, source, SYMBOLS.iterator, opener) &&
    isOriginal(realm, realm.intrinsic(iteratorPrototype.name), "next", iteratorPrototype.properties[0]);
  if (isPlain) realm.root(target).data = source.data.copy(realm);
  return isPlain;
}

function isOriginal(realm: Realm, object: JSObject, key: NamedKey, definition: PropertyDefinition): boolean {
  const value = peek(realm, object, key);
  return isNative(value) && value.data.definition === definition.native && value.data.realm === realm;
}
