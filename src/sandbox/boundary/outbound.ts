// Copies a guest value out to the host.
import { type Collection, MAP, SET } from "../../builtins/collections/tables.ts";
import { PROMISE } from "../../builtins/control/promises.ts";
import { DATE } from "../../builtins/date/date-object.ts";
import { forEachEnumerable, isOwnEnumerable } from "../../builtins/object/enumeration.ts";
import { isArray } from "../../builtins/proxy/is-array.ts";
import { isProxy } from "../../builtins/proxy/proxy-object.ts";
import { REGEXP } from "../../builtins/regexp/state.ts";
import { NAMESPACE } from "../../interpreter/modules/namespace.ts";
import { formatFlags } from "../../regexp/flags.ts";
import { ARGUMENTS } from "../../runtime/arguments.ts";
import { denseElement, isArrayObject, MAX_ARRAY_LENGTH } from "../../runtime/array-storage.ts";
import { bigIntValue } from "../../runtime/bigints.ts";
import { call } from "../../runtime/calls.ts";
import type { Census } from "../../runtime/census.ts";
import { ERROR } from "../../runtime/errors.ts";
import { expectEntry } from "../../runtime/host-tables.ts";
import { indexedStoreOf } from "../../runtime/indexed-store.ts";
import { get, hasOwnProperty, lengthOfArrayLike } from "../../runtime/objects.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { textOf } from "../../runtime/strings.ts";
import {
  HOLE,
  isCallable,
  isLongString,
  isObject,
  isString,
  type JSObject,
  Kind,
  type LargeBigInt,
  type PropertyKey,
  type Value,
} from "../../runtime/values.ts";
import { BIGINT_WRAPPER, BOOLEAN_WRAPPER, NUMBER_WRAPPER, STRING_WRAPPER } from "../../runtime/wrappers.ts";
import { copyBinaryOut } from "./binary.ts";
import type { Boundary } from "./boundary.ts";
import { Crossing, OBJECT_FUEL, type PathKey, VALUE_FUEL, withArticle } from "./crossing.ts";
import { errorClassFor } from "./host-kinds.ts";

/** The host's `RegExp` cannot be interrupted while it parses. */
const MAX_PATTERN_LENGTH = 2 ** 16;
/** What ties an object to its copy, until all are done. Getters can make objects without end. */
const PAIR_BYTES = 64;

/** An assignment would reach `__proto__`, a setter that the host has added, or a frozen prototype's property. */
function define(target: object, key: PathKey, value: unknown, enumerable = true): void {
  if (enumerable && !(key in target)) (target as Record<PathKey, unknown>)[key] = value;
  else
    Object.defineProperty(target, key, {
      __proto__: null,
      value,
      enumerable,
      writable: true,
      configurable: true,
    } as object);
}

function defineCopy(_realm: Realm, outbound: Outbound, key: PropertyKey, value: Value): void {
  outbound.put(key as PathKey, value);
}

export class Outbound extends Crossing<JSObject, object> {
  private readonly boundary: Boundary;
  private readonly realm: Realm;

  constructor(boundary: Boundary) {
    super();
    this.boundary = boundary;
    this.realm = boundary.realm;
  }

  protected get destination(): string {
    return "the host";
  }

  /** The copy is empty until `finish`. Root this object meanwhile. */
  copy(value: Value, key: PathKey): unknown {
    if (typeof value === "symbol") throw this.refusal(key, "a symbol");
    if (typeof value !== "object" || value === null) return value;
    if (isCallable(value)) return this.boundary.functions.toHost(value, this.current);
    if (isObject(value)) return this.find(value) ?? this.begin(value, key);
    // A getter can make these afresh, so they must count until the copy is done.
    this.realm.root(value);
    return isLongString(value) ? textOf(this.realm, value) : bigIntValue(value as LargeBigInt);
  }

  finish(): void {
    this.fillAll();
  }

  /** Gives the object that is being filled a copy of `value`. */
  put(key: PathKey, value: Value): void {
    define(this.current?.copy as object, key, this.copy(value, key));
  }

  trace(census: Census): void {
    for (let pair = this.first; pair !== null; pair = pair.next) {
      census.add(PAIR_BYTES);
      census.visit(pair.source);
    }
  }

  protected fill(source: JSObject, copy: object): void {
    if (Array.isArray(copy)) this.fillArray(source, copy);
    else if (MAP.is(source) || SET.is(source)) this.fillCollection(source, copy as Map<unknown, unknown>);
    else forEachEnumerable(this.realm, source, false, this, defineCopy);
    if (ERROR.is(source)) this.fillError(source, copy);
  }

  private begin(source: JSObject, key: PathKey): object {
    const { realm } = this;
    const { kind } = source.shape;
    expectEntry(realm.meter, this);
    realm.meter.allocate(PAIR_BYTES);
    if (kind !== Kind.Special) {
      const copy = this.add(source, kind === Kind.Plain ? {} : [], key, true);
      realm.meter.charge(OBJECT_FUEL);
      return copy;
    }
    realm.root(source);
    realm.meter.charge(OBJECT_FUEL);
    const container = this.createEmpty(source);
    return this.add(source, container ?? this.copyWhole(source, key), key, container !== null);
  }

  private createEmpty(source: JSObject): object | null {
    if (MAP.is(source)) return new Map();
    if (SET.is(source)) return new Set();
    if (isProxy(source)) return isArray(this.realm, source) ? [] : {};
    if (ARGUMENTS.is(source) || NAMESPACE.is(source)) return {};
    if (!ERROR.is(source)) return null;
    const name = this.textProperty(source, "name") ?? "Error";
    const message = this.textProperty(source, "message");
    const error = name === "AggregateError" ? new AggregateError([], message) : new (errorClassFor(name))(message);
    if (name !== error.name) define(error, "name", name, false);
    define(error, "stack", this.textProperty(source, "stack"), false);
    this.realm.meter.tick(1000);
    return error;
  }

  private textProperty(source: JSObject, key: string): string | undefined {
    const value = get(this.realm, source, key);
    return isString(value) ? (this.copy(value, key) as string) : undefined;
  }

  private copyWhole(source: JSObject, key: PathKey): object {
    const { realm } = this;
    if (DATE.is(source)) return new Date(source.data);
    if (PROMISE.is(source)) return this.boundary.promises.toHost(source);
    if (REGEXP.is(source)) return this.copyPattern(textOf(realm, source.data.source), source.data.flags, key);
    for (const wrapper of [NUMBER_WRAPPER, STRING_WRAPPER, BOOLEAN_WRAPPER, BIGINT_WRAPPER]) {
      if (wrapper.is(source)) return Object(this.copy(source.data, key));
    }
    const { name } = (source as JSObject).shape.objectClass;
    if (name === "URL" || name === "URLSearchParams") {
      const text = this.copy(call(realm, realm.original(`${name}.prototype`, "toString"), source), key) as string;
      realm.meter.charge(text.length);
      return name === "URL" ? new URL(text) : new URLSearchParams(text);
    }
    const copy = copyBinaryOut(realm, source, (buffer) => this.copy(buffer, key) as ArrayBuffer);
    if (copy === null) throw this.refusal(key, withArticle(name));
    return copy;
  }

  private copyPattern(source: string, flags: number, key: PathKey): RegExp {
    if (source.length > MAX_PATTERN_LENGTH)
      throw this.refusal(key, `a RegExp of over ${MAX_PATTERN_LENGTH} characters`);
    this.realm.meter.charge(16 * source.length);
    try {
      return new RegExp(source, formatFlags(flags));
    } catch {
      throw this.refusal(key, "a RegExp with syntax that this host lacks");
    }
  }

  /** Either way it pays for each index that it has, so that fuel does not depend on how the elements are kept. */
  private fillArray(source: JSObject, copy: unknown[]): void {
    const { realm } = this;
    const length = lengthOfArrayLike(realm, source);
    if (!isArrayObject(source)) {
      forEachEnumerable(realm, source, false, this, defineCopy);
    } else {
      // Copying an element runs no guest code, so a dense array stays as it is.
      const isDense = source.shape.elementsKind !== ElementsKind.None;
      for (let index = 0; isDense && index < length; index++) {
        const element = denseElement(source, index);
        if (element === HOLE) realm.meter.tick(1);
        else this.putElement(index, element);
      }
      if (!isDense || source.shape.count > 0 || source.shape.dictionary !== null) this.fillSparse(source);
    }
    padArray(copy, length);
  }

  private fillSparse(source: JSObject): void {
    const { realm } = this;
    const names = source.shape.properties().flatMap(({ key }) => (typeof key === "string" ? key : []));
    for (const keys of [indexedStoreOf(source)?.indices(realm.meter) ?? [], names]) {
      for (const key of keys) if (isOwnEnumerable(realm, source, key)) this.putElement(key, get(realm, source, key));
    }
  }

  private putElement(key: PathKey, value: Value): void {
    this.put(key, value);
    this.realm.meter.charge(VALUE_FUEL);
  }

  private fillCollection(source: Collection, copy: Map<unknown, unknown> | Set<unknown>): void {
    const { realm } = this;
    let index = 0;
    source.data.forEach(realm, (key, value) => {
      realm.meter.charge(2 * VALUE_FUEL);
      const hostKey = this.copy(key, index);
      // A guest can choose keys that the host hashes alike, and then compares with every earlier one.
      realm.meter.tick(index + (typeof hostKey === "string" ? hostKey.length : 0));
      expectEntry(realm.meter, copy);
      if (copy instanceof Set) copy.add(hostKey);
      else copy.set(hostKey, this.copy(value, typeof key === "string" ? key : index));
      index++;
    });
  }

  private fillError(source: JSObject, copy: object): void {
    for (const key of ["cause", "errors"]) {
      if (Object.prototype.propertyIsEnumerable.call(copy, key) || !hasOwnProperty(this.realm, source, key)) continue;
      define(copy, key, this.copy(get(this.realm, source, key), key), false);
    }
  }
}

/** Assigning a length makes the host allocate for every hole. An element far out makes the array sparse. */
function padArray(array: unknown[], length: number): void {
  if (length <= array.length) return;
  const last = Math.min(length, MAX_ARRAY_LENGTH) - 1;
  define(array, last, undefined);
  delete array[last];
}
