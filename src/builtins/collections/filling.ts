// How the constructors of all four collections take an iterable.
import { peek } from "../../runtime/access.ts";
import { denseElement, hasListedValues, type JSArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import type { IntrinsicDefinition, PropertyDefinition } from "../../runtime/definitions.ts";
import { hasPlainIteration, iterate, STEP_FUEL } from "../../runtime/iteration.ts";
import type { FixedCall } from "../../runtime/natives.ts";
import { get } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  HOLE,
  isCallable,
  isNative,
  isNullish,
  isObject,
  type JSObject,
  type NamedKey,
  type Value,
} from "../../runtime/values.ts";
import { isReadableList } from "../array/elements.ts";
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

/** Whether it is a plain array of values that the original adder would take, with no guest code run. */
function isPlainSource(realm: Realm, target: Collection, source: Value, adder: PropertyDefinition): source is JSArray {
  return (
    hasPlainIteration(realm, source) && hasListedValues(realm, source) && isOriginal(realm, target, adder.key, adder)
  );
}

function listedAt(array: JSArray, index: number): Value {
  const element = denseElement(array, index);
  return element === HOLE ? undefined : element;
}

/** Fills a new Set from an array, for the fuel of `addValues`. False where that could run guest code. */
export function tryAddListed(realm: Realm, set: Collection, source: Value, { adder }: FillingMethods): boolean {
  if (!isPlainSource(realm, set, source, adder)) return false;
  const { length } = realm.root(source).elements;
  const table = realm.root(set).data;
  for (let index = 0; index < length; index++) {
    realm.meter.charge(STEP_FUEL + ADD_FUEL);
    table.add(realm, listedAt(source, index));
  }
  realm.meter.charge(STEP_FUEL);
  return true;
}

/** As `tryAddListed`, for a Map and an array of arrays. */
export function trySetListed(realm: Realm, map: Collection, source: Value, { adder }: FillingMethods): boolean {
  if (!isPlainSource(realm, map, source, adder)) return false;
  const { length } = realm.root(source).elements;
  for (let index = 0; index < length; index++) {
    realm.meter.tick(4);
    if (!isReadableList(realm, denseElement(source, index))) return false;
  }
  const table = realm.root(map).data;
  for (let index = 0; index < length; index++) {
    realm.meter.charge(STEP_FUEL + ADD_FUEL);
    const pair = denseElement(source, index) as JSArray;
    table.set(realm, listedAt(pair, 0), listedAt(pair, 1));
  }
  realm.meter.charge(STEP_FUEL);
  return true;
}

function isOriginal(realm: Realm, object: JSObject, key: NamedKey, definition: PropertyDefinition): boolean {
  const value = peek(realm, object, key);
  return isNative(value) && value.data.definition === definition.native && value.data.realm === realm;
}
