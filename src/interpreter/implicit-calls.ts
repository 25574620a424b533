// Accessors and conversions where re-entry is deep: they run as frames of the caller's loop. See runtime/driver.ts.
import { isPlainClosure } from "../builtins/function/forwarding.ts";
import { call } from "../runtime/calls.ts";
import type { Hint } from "../runtime/conversions.ts";
import type { Driver } from "../runtime/driver.ts";
import { createFrame, type Frame } from "../runtime/frame.ts";
import { findOwn, readProperty } from "../runtime/named-properties.ts";
import { getFixed, getMethod } from "../runtime/objects.ts";
import { isIntercepted } from "../runtime/ordinary.ts";
import { type AccessorPair, Flags, type Property } from "../runtime/property.ts";
import { mayBeIndex } from "../runtime/property-keys.ts";
import type { Realm } from "../runtime/realm.ts";
import { SYMBOLS } from "../runtime/symbols.ts";
import { HOLE, isCallable, isObject, type JSObject, type NamedKey, type Value } from "../runtime/values.ts";

/** The first object of the chain that has the key. `null` if none has, and `HOLE` where the search could run guest code. */
function findHolder(realm: Realm, base: JSObject, key: NamedKey): Value {
  for (let holder: JSObject | null = base; holder !== null; holder = holder.shape.prototype) {
    if (isIntercepted(holder.shape, key)) return HOLE;
    realm.meter.tick(2);
    if (findOwn(holder, key) !== undefined) return holder;
  }
  return null;
}

/** `HOLE` where reading it could run guest code. */
export function findDataValue(realm: Realm, base: JSObject, key: NamedKey): Value {
  const holder = findHolder(realm, base, key);
  if (!isObject(holder)) return holder === null ? undefined : HOLE;
  const property = findOwn(holder, key) as Property;
  return property.flags & Flags.Accessor ? HOLE : readProperty(holder, property);
}

/** A private name is only ever an object's own. */
function findAccessor(realm: Realm, base: Value, key: Value, isPrivate: boolean): AccessorPair | null {
  if (!isObject(base) || (typeof key !== "symbol" && (typeof key !== "string" || mayBeIndex(key)))) return null;
  const holder = isPrivate ? base : findHolder(realm, base, key);
  if (!isObject(holder)) return null;
  const property = findOwn(holder, key);
  if (property === undefined || !(property.flags & Flags.Accessor)) return null;
  return readProperty(holder, property) as unknown as AccessorPair;
}

export function getterFrame(realm: Realm, base: Value, key: Value, isPrivate = false): Frame | null {
  const getter = findAccessor(realm, base, key, isPrivate)?.getter;
  return isPlainClosure(getter) ? createFrame(getter, base, []) : null;
}

export function setterFrame(realm: Realm, base: Value, key: Value, value: Value, isPrivate = false): Frame | null {
  const setter = findAccessor(realm, base, key, isPrivate)?.setter;
  return isPlainClosure(setter) ? createFrame(setter, base, [value]) : null;
}

type Operation = (realm: Realm, left: Value, right: Value) => Value;

/** Takes the steps of `toPrimitive` for each operand in turn, and then does the operation. */
export class ConversionDriver implements Driver {
  private readonly realm: Realm;
  private readonly operands: Value[];
  private readonly hint: Hint;
  private readonly operation: Operation;
  /** The methods yet to try for the first operand that is an object, or `null` before the first try. */
  private untried: string[] | null = null;

  constructor(realm: Realm, operands: Value[], hint: Hint, operation: Operation) {
    this.realm = realm;
    this.operands = operands;
    this.hint = hint;
    this.operation = operation;
  }

  start(): Frame | Value {
    const { realm, operands, hint } = this;
    const object = operands.find(isObject);
    if (object === undefined) return this.operation(realm, operands[0], operands[1]);
    if (this.untried === null) {
      const convert = getMethod(realm, object, SYMBOLS.toPrimitive);
      this.untried = convert !== undefined ? [] : hint === "string" ? ["toString", "valueOf"] : ["valueOf", "toString"];
      if (convert !== undefined) return this.attempt(convert, object, [hint]);
    }
    const name = this.untried.shift();
    if (name === undefined) throw realm.typeError("Cannot convert object to primitive value");
    const method = getFixed(realm, object, name);
    return isCallable(method) ? this.attempt(method, object, []) : this.start();
  }

  resume(result: Value): Frame | Value {
    if (!isObject(result)) {
      this.operands[this.operands.findIndex(isObject)] = result;
      this.untried = null;
    }
    return this.start();
  }

  private attempt(method: Value, object: JSObject, values: Value[]): Frame | Value {
    if (isPlainClosure(method)) return createFrame(method, object, values);
    return this.resume(call(this.realm, method, object, ...values));
  }
}
