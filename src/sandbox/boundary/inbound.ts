// Copies a host value into the guest.
import { type Collection, createMap, createSet, MAP, SET } from "../../builtins/collections/tables.ts";
import { createDate } from "../../builtins/date/date-object.ts";
import { regExpCreate } from "../../builtins/regexp/create.ts";
import { lengthOf } from "../../regexp/host-text.ts";
import { appendToList, createArray, isArrayObject, type JSArray, tryDouble } from "../../runtime/array-storage.ts";
import { makeBigInt } from "../../runtime/bigints.ts";
import { construct } from "../../runtime/calls.ts";
import type { Census } from "../../runtime/census.ts";
import { toObject } from "../../runtime/conversions.ts";
import { createError, ERROR } from "../../runtime/errors.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { addProperty, extendTo } from "../../runtime/named-properties.ts";
import { createDataProperty, set } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { nameToKey } from "../../runtime/property-keys.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { MAX_SHORT_STRING_LENGTH, ownString, reserveString } from "../../runtime/strings.ts";
import { type JSObject, type JSString, Kind, type Value } from "../../runtime/values.ts";
import { nameForGuest } from "../errors.ts";
import { copyBytesIn, copyViewIn } from "./binary.ts";
import type { Boundary } from "./boundary.ts";
import { Crossing, OBJECT_FUEL, type PathKey, VALUE_FUEL, withArticle } from "./crossing.ts";
import { errorClassFor, HostKind, hostKindOf, tagOf } from "./host-kinds.ts";

const MAX_LENGTH_WITH_NAMES = 64;

type HostRecord = Record<string, unknown>;

export class Inbound extends Crossing<object, JSObject> {
  private readonly boundary: Boundary;
  private readonly realm: Realm;
  /** Reading a host object's keys is slow, so those that sized the newest copy are kept for filling it. */
  private keysOwner: object | null = null;
  private keys: string[] | null = null;
  /** Host text has no identity. This makes one cell of a long string that repeats. */
  private lastLongString: JSString = "";
  private lastLongText = "";

  constructor(boundary: Boundary) {
    super();
    this.boundary = boundary;
    this.realm = boundary.realm;
  }

  protected get destination(): string {
    return "the guest";
  }

  /** The copy is empty until `finish`. Root this object meanwhile. */
  copy(value: unknown, key: PathKey): Value {
    // The host compiles these tests in line, and a `switch` on `typeof` to a call.
    if (typeof value === "number" || typeof value === "boolean" || value === undefined || value === null) return value;
    if (typeof value === "string") return this.copyText(value);
    if (typeof value === "object") return this.find(value) ?? this.begin(value, key);
    if (typeof value === "function")
      return this.realm.root(this.boundary.functions.toGuest(value as () => unknown, this.current));
    if (typeof value === "bigint") return this.realm.root(makeBigInt(this.realm, value));
    throw this.refusal(key, "a symbol");
  }

  finish(): void {
    this.fillAll();
  }

  trace(census: Census): void {
    for (let pair = this.first; pair !== null; pair = pair.next) census.visit(pair.copy);
    census.visit(this.lastLongString);
  }

  protected fill(source: object, copy: JSObject): void {
    if (copy.shape.kind === Kind.Plain) this.fillRecord(source as HostRecord, copy);
    else if (isArrayObject(copy)) this.fillArray(source as unknown[], copy);
    else if (ERROR.is(copy)) this.fillError(source as Error, copy);
    else if (MAP.is(copy) || SET.is(copy)) this.fillCollection(source as Map<unknown, unknown>, copy);
  }

  private copyText(text: string): JSString {
    const { realm } = this;
    if (lengthOf(text) <= MAX_SHORT_STRING_LENGTH) return ownString(realm, text);
    if (text === this.lastLongText) return this.lastLongString;
    reserveString(realm, text.length);
    this.lastLongString = realm.root(ownString(realm, text));
    this.lastLongText = text;
    return this.lastLongString;
  }

  private begin(source: object, key: PathKey): JSObject {
    const { realm } = this;
    const kind = hostKindOf(source);
    // A promise gets its handlers before any limit can strike, or its rejection could end the host.
    if (kind === HostKind.Promise) {
      return this.add(source, this.boundary.promises.toGuest(source as PromiseLike<unknown>), key, false);
    }
    realm.meter.charge(OBJECT_FUEL);
    if (kind === HostKind.Record) {
      this.keysOwner = source;
      this.keys = Object.keys(source);
      return this.add(source, createObject(realm, realm.objectPrototype, this.keys.length), key, true);
    }
    const isContainer = kind <= HostKind.Error;
    return this.add(
      source,
      isContainer ? this.createEmpty(source, kind) : this.copyWhole(source, kind, key),
      key,
      isContainer,
    );
  }

  private createEmpty(source: object, kind: HostKind): JSObject {
    const { realm } = this;
    if (kind === HostKind.Array) return createArray(realm);
    if (kind === HostKind.Map) return createMap(realm);
    if (kind === HostKind.Set) return createSet(realm);
    const error = source as Error;
    const name = nameForGuest(error);
    const className = errorClassFor(name).name;
    const copy = createError(realm, realm.intrinsic(`${className}.prototype`), this.copyText(String(error.message)));
    if (name !== className) addProperty(realm, copy, "name", ownString(realm, name), Flags.Method);
    return copy;
  }

  private copyWhole(source: object, kind: HostKind, key: PathKey): JSObject {
    const { realm } = this;
    switch (kind) {
      case HostKind.Date:
        return createDate(realm, (source as Date).getTime());
      case HostKind.RegExp:
        return regExpCreate(realm, this.copyText((source as RegExp).source), (source as RegExp).flags);
      case HostKind.Buffer:
        return copyBytesIn(realm, source as ArrayBuffer, 0, (source as ArrayBuffer).byteLength);
      case HostKind.View: {
        const view = source as ArrayBufferView;
        if (hostKindOf(view.buffer) !== HostKind.Buffer) throw this.refusal(key, "a view of a SharedArrayBuffer");
        // The rest of a buffer may be someone else's, as in Node's pool.
        const isWhole = view.byteLength === view.buffer.byteLength;
        return copyViewIn(realm, view, isWhole ? (this.copy(view.buffer, key) as JSObject) : this.find(view.buffer));
      }
      case HostKind.Boxed:
        return toObject(realm, this.copy(source.valueOf(), key));
      case HostKind.Url:
        return construct(realm, realm.intrinsic(tagOf(source)), [this.copyText(String(source))]);
      default:
        throw this.refusal(key, withArticle(tagOf(source)));
    }
  }

  private fillRecord(source: HostRecord, copy: JSObject): void {
    const { realm } = this;
    const names = this.keysOwner === source ? (this.keys as string[]) : Object.keys(source);
    for (let index = 0; index < names.length; index++) {
      realm.meter.charge(VALUE_FUEL);
      const name = names[index];
      const next = expectedSuccessor(copy.shape, name);
      const key = next === null ? nameToKey(name) : name;
      const value = this.copy(source[name], key);
      // A census during the copy may have dropped the transition.
      if (next !== null && next === copy.shape.recentTransition) extendTo(realm, copy, next, value);
      else if (typeof key === "number") createDataProperty(realm, copy, key, value);
      else addProperty(realm, copy, key, value);
    }
  }

  private fillArray(source: unknown[], copy: JSArray): void {
    const { realm } = this;
    const { length } = source;
    const elements = emptyList();
    copy.elements = elements;
    let hasFraction = false;
    for (let index = 0; index < length; index++) {
      const element = source[index];
      if (!Object.hasOwn(source, index)) break;
      realm.meter.charge(VALUE_FUEL);
      hasFraction ||= typeof element === "number" && (element | 0) !== element;
      appendToList(realm, elements, this.copy(element, index));
    }
    const denseLength = elements.length;
    if (hasFraction) tryDouble(realm, copy);
    // Listing the keys of a long dense array costs more than copying it, so only short or sparse ones are asked.
    if (denseLength === length && length > MAX_LENGTH_WITH_NAMES) return;
    for (const name of Object.keys(source).slice(denseLength)) {
      realm.meter.charge(VALUE_FUEL);
      const key = nameToKey(name);
      createDataProperty(realm, copy, key, this.copy((source as unknown as HostRecord)[name], key));
    }
    if (denseLength < length) set(realm, copy, "length", length);
  }

  private fillCollection(source: Map<unknown, unknown>, copy: Collection): void {
    const { realm } = this;
    let index = 0;
    source.forEach((value, key) => {
      realm.meter.charge(2 * VALUE_FUEL);
      const guestKey = this.copy(key, index);
      if (SET.is(copy)) copy.data.add(realm, guestKey);
      else (copy as Collection).data.set(realm, guestKey, this.copy(value, typeof key === "string" ? key : index));
      index++;
    });
  }

  private fillError(source: Error, copy: JSObject): void {
    const [code, cause] = ["code", "cause"].map((key) => errorPart(source, key));
    if (code !== undefined && canCross(code)) addProperty(this.realm, copy, "code", this.copy(code, "code"));
    if (cause === undefined || !canCross(cause)) return;
    addProperty(this.realm, copy, "cause", this.copy(cause, "cause"), Flags.Method);
  }
}

/** Records that cross tend to be alike, so the last addition to a shape is likely the next. */
function expectedSuccessor({ recentTransition }: Shape, name: string): Shape | null {
  if (recentTransition === null) return null;
  const { key, flags } = recentTransition.lastProperty;
  return typeof key === "string" && key === name && flags === Flags.Default ? recentTransition : null;
}

/** It may come from the error's class, but not from what the host has added to every object. */
function errorPart(error: Error, key: string): unknown {
  const part: unknown = Reflect.get(error, key);
  return part === Reflect.get(Object.prototype, key) ? undefined : part;
}

function canCross(value: unknown): boolean {
  return typeof value === "object" && value !== null
    ? hostKindOf(value) !== HostKind.Refused
    : typeof value !== "symbol";
}
