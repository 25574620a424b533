// https://html.spec.whatwg.org/#structured-cloning, within one realm. A queue takes the place of recursion.
import { arrayCreate } from "../../runtime/array-exotic.ts";
import { arrayLength, isArrayObject } from "../../runtime/array-storage.ts";
import { toJSString } from "../../runtime/conversions.ts";
import { intrinsic } from "../../runtime/definitions.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import { createError, ERROR, type JSError } from "../../runtime/errors.ts";
import { expectEntry } from "../../runtime/host-tables.ts";
import { iterableToList } from "../../runtime/iteration.ts";
import { defineNative, type ListCall } from "../../runtime/natives.ts";
import { PLAIN } from "../../runtime/object-class.ts";
import { createDataProperty, defineOwnProperty, get, getOwnProperty, set } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { createObject, createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, isObject, isString, type JSObject, type PropertyKey, type Value } from "../../runtime/values.ts";
import {
  BIGINT_WRAPPER,
  BOOLEAN_WRAPPER,
  NUMBER_WRAPPER,
  STRING_WRAPPER,
  wrapPrimitive,
} from "../../runtime/wrappers.ts";
import { isRangeOutOfBounds } from "../binary/buffers.ts";
import {
  ARRAY_BUFFER,
  arrayBufferFromBytes,
  bufferOf,
  createDataView,
  createTypedArrayOver,
  DATA_VIEW,
  detachArrayBuffer,
  elementTypeOf,
  isTypedArray,
  type JSArrayBuffer,
  SHARED_ARRAY_BUFFER,
} from "../binary/index.ts";
import { type Collection, createMap, createSet, MAP, SET } from "../collections/tables.ts";
import { createDate, DATE } from "../date/date-object.ts";
import { forEachEnumerable } from "../object/enumeration.ts";
import { allocateRegExp } from "../regexp/create.ts";
import { REGEXP } from "../regexp/state.ts";
import { namedError, readOption, requireArguments } from "./interfaces.ts";

const ERROR_NAMES = new Set<Value>([
  "EvalError",
  "RangeError",
  "ReferenceError",
  "SyntaxError",
  "TypeError",
  "URIError",
]);
/** Below the most entries that the host's `Map` takes. */
const MAX_OBJECTS = 2 ** 23;
const UNITS_PER_OBJECT = 32;
const BYTES_PER_OBJECT = 48;

function refusal(realm: Realm, what: string): unknown {
  return namedError(realm, "DataCloneError", `${what} could not be cloned`);
}

class Cloner {
  private readonly realm: Realm;
  /** By original. Iterating it also meets the entries added meanwhile, so it is the queue of copies to fill. */
  private readonly copies = new Map<JSObject, JSObject>();

  constructor(realm: Realm) {
    this.realm = realm;
  }

  cloneDeeply(value: Value): Value {
    const result = this.clone(value);
    for (const [original, copy] of this.copies) this.fill(original, copy);
    return result;
  }

  /** An object's copy starts empty. */
  private clone(value: Value): Value {
    const { realm, copies } = this;
    if (typeof value === "symbol") throw refusal(realm, realm.describe(value));
    if (!isObject(value)) return value;
    const known = copies.get(value);
    if (known !== undefined) return known;
    if (copies.size >= MAX_OBJECTS) throw refusal(realm, `More than ${MAX_OBJECTS} objects`);
    const mark = realm.markRoots();
    realm.root(value);
    realm.meter.charge(UNITS_PER_OBJECT);
    realm.meter.allocate(BYTES_PER_OBJECT);
    const copy = this.createCopy(value);
    expectEntry(realm.meter, copies);
    copies.set(value, copy);
    realm.releaseRoots(mark);
    return copy;
  }

  private createCopy(original: JSObject): JSObject {
    const { realm } = this;
    const value: Value = original;
    if (original.shape.objectClass === PLAIN) return createObject(realm);
    if (isArrayObject(value)) return arrayCreate(realm, arrayLength(value));
    if (MAP.is(original)) return createMap(realm);
    if (SET.is(original)) return createSet(realm);
    if (DATE.is(original)) return createDate(realm, original.data);
    if (REGEXP.is(original)) return allocateRegExp(realm, original.data);
    if (ERROR.is(original)) return this.copyError(original);
    if (
      BOOLEAN_WRAPPER.is(original) ||
      NUMBER_WRAPPER.is(original) ||
      STRING_WRAPPER.is(original) ||
      BIGINT_WRAPPER.is(original)
    ) {
      return wrapPrimitive(realm, original.data, realm.prototypeOfPrimitive(original.data));
    }
    const copy = this.copyBinary(original);
    if (copy === null) throw refusal(realm, realm.describe(original));
    return copy;
  }

  private copyBinary(original: JSObject): JSObject | null {
    const { realm } = this;
    if (SHARED_ARRAY_BUFFER.is(original)) {
      return createSpecial(realm, SHARED_ARRAY_BUFFER, realm.intrinsic("SharedArrayBuffer.prototype"), original.data);
    }
    if (ARRAY_BUFFER.is(original)) {
      const { isDetached, bytes, maxByteLength } = original.data;
      return isDetached ? null : arrayBufferFromBytes(realm, new Uint8Array(bytes), maxByteLength);
    }
    if (!isTypedArray(original) && !DATA_VIEW.is(original)) return null;
    const buffer = this.clone(
      isTypedArray(original) ? bufferOf(realm, original) : original.data.buffer,
    ) as JSArrayBuffer;
    const { byteOffset, byteLength } = original.data;
    if (isRangeOutOfBounds(original.data, buffer.data)) return null;
    if (!isTypedArray(original)) return createDataView(realm, buffer, byteOffset, byteLength);
    const type = elementTypeOf(original);
    return createTypedArrayOver(realm, type, buffer, byteOffset, byteLength === null ? null : byteLength / type.size);
  }

  private copyError(original: JSError): JSObject {
    const { realm } = this;
    const name = get(realm, original, "name");
    const message = getOwnProperty(realm, original, "message");
    const text = message?.hasValue ? toJSString(realm, message.value) : undefined;
    const prototype = realm.intrinsic(`${ERROR_NAMES.has(name) ? String(name) : "Error"}.prototype`);
    const copy = realm.root(createError(realm, prototype, text, original.data.positions));
    const stack = get(realm, original, "stack");
    if (isString(stack)) set(realm, copy, "stack", stack);
    return copy;
  }

  private fill(original: JSObject, copy: JSObject): void {
    const { realm } = this;
    if (original.shape.objectClass === PLAIN || isArrayObject(original)) {
      forEachEnumerable(realm, original, false, copy, (_realm, target, key: PropertyKey, value) => {
        createDataProperty(realm, target, key, this.clone(value));
      });
    } else if (MAP.is(original) || SET.is(original)) {
      const table = (copy as Collection).data;
      original.data.forEach(realm, (key, value) => {
        realm.meter.charge(8);
        if (MAP.is(copy)) table.set(realm, this.clone(key), this.clone(value));
        else table.add(realm, this.clone(key));
      });
    } else if (ERROR.is(original)) {
      const cause = getOwnProperty(realm, original, "cause");
      if (cause?.hasValue)
        defineOwnProperty(realm, copy, "cause", Descriptor.of(this.clone(cause.value), Flags.Method));
    }
  }
}

/** A transferred buffer is copied like any other, and detached once the whole clone has succeeded. */
function transferredBuffers(realm: Realm, options: Value): JSArrayBuffer[] {
  const transfer = readOption(realm, options, "transfer");
  if (transfer !== undefined && !isObject(transfer))
    throw realm.typeError(`The option transfer must be a list, not ${realm.describe(transfer)}`);
  const list = transfer === undefined ? [] : iterableToList(realm, transfer);
  const buffers = new Set<JSArrayBuffer>();
  for (const item of list) {
    realm.meter.charge(256);
    if (!ARRAY_BUFFER.is(item) || item.data.isDetached)
      throw namedError(realm, "DataCloneError", `${realm.describe(item)} could not be transferred`);
    if (buffers.has(item)) throw namedError(realm, "DataCloneError", "A buffer is listed twice for transfer");
    expectEntry(realm.meter, buffers);
    buffers.add(item);
  }
  return [...buffers];
}

const callList: ListCall = (realm, _receiver, values) => {
  requireArguments(realm, values, 1, "structuredClone");
  const buffers = transferredBuffers(realm, argumentAt(values, 1));
  const copy = realm.root(new Cloner(realm)).cloneDeeply(values[0]);
  for (const buffer of buffers) {
    realm.meter.tick(256);
    detachArrayBuffer(buffer);
  }
  return copy;
};

export const STRUCTURED_CLONE = intrinsic("structuredClone", [], {
  isGlobal: true,
  parent: "Function.prototype",
  native: defineNative("structuredClone", 1, { callList }),
});
