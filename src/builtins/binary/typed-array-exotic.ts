// https://tc39.es/ecma262/#sec-typedarray-exotic-objects
// `elements` is one host view for the object's whole life. The host keeps its length right through resizing and detaching.
import { Descriptor } from "../../runtime/descriptor.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import {
  ordinaryDefineOwnProperty,
  ordinaryDelete,
  ordinaryGet,
  ordinaryGetOwnProperty,
  ordinaryHasProperty,
  ordinaryOwnPropertyKeys,
  ordinaryPreventExtensions,
  ordinarySet,
} from "../../runtime/ordinary.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import type { PropertyKey, SpecialObject, Value } from "../../runtime/values.ts";
import { isRangeOutOfBounds, isShared, type JSArrayBuffer, outOfBoundsError, type ViewRange } from "./buffers.ts";
import {
  type ElementType,
  fromStored,
  type HostView,
  readView,
  toStored,
  typeOfKind,
  writeView,
} from "./element-types.ts";

export class TypedArrayData implements ViewRange {
  /** `null` until something asks for a buffer that the array made for itself: see `bufferOf`. */
  buffer: JSArrayBuffer | null;
  readonly byteOffset: number;
  readonly byteLength: number | null;

  constructor(buffer: JSArrayBuffer | null, byteOffset: number, byteLength: number | null) {
    this.buffer = buffer;
    this.byteOffset = byteOffset;
    this.byteLength = byteLength;
  }
}

export type JSTypedArray = SpecialObject<TypedArrayData, HostView>;

/** No number is spelled in more characters. */
const MAX_NUMBER_LENGTH = 25;

/** CanonicalNumericIndexString. A name that spells a valid index is a number key, so this one names no element. */
function isNumericName(key: string | symbol): boolean {
  if (typeof key !== "string" || key.length > MAX_NUMBER_LENGTH || key >= "O") return false;
  return key === "-0" || String(Number(key)) === key;
}

function isNumeric(key: PropertyKey): boolean {
  return typeof key === "number" || isNumericName(key);
}

function isValidIndex(array: JSTypedArray, key: PropertyKey): key is number {
  return typeof key === "number" && key < array.elements.length;
}

export const TYPED_ARRAY = new ObjectClass<TypedArrayData, HostView>("TypedArray", {
  intercepts: isNumericName,
  preventExtensions: (realm, array) => hasFixedLength(array) && ordinaryPreventExtensions(realm, array),
  getOwnProperty(realm, array, key) {
    if (!isNumeric(key)) return ordinaryGetOwnProperty(realm, array, key);
    return isValidIndex(array, key) ? Descriptor.of(typedElement(realm, array, key), Flags.Default) : undefined;
  },
  defineOwnProperty(realm, array, key, descriptor) {
    if (!isNumeric(key)) return ordinaryDefineOwnProperty(realm, array, key, descriptor);
    if (!isValidIndex(array, key) || descriptor.isAccessor) return false;
    if (descriptor.configurable === false || descriptor.enumerable === false || descriptor.writable === false)
      return false;
    if (descriptor.hasValue) setTypedElement(realm, array, key, descriptor.value);
    return true;
  },
  hasProperty: (realm, array, key) =>
    isNumeric(key) ? isValidIndex(array, key) : ordinaryHasProperty(realm, array, key),
  get(realm, array, key, receiver) {
    if (typeof key === "number") return typedElement(realm, array, key);
    return isNumericName(key) ? undefined : ordinaryGet(realm, array, key, receiver);
  },
  set(realm, array, key, value, receiver) {
    if (!isNumeric(key)) return ordinarySet(realm, array, key, value, receiver);
    if (receiver !== array) return !isValidIndex(array, key) || ordinarySet(realm, array, key, value, receiver);
    if (typeof key === "number") setTypedElement(realm, array, key, value);
    else toStored(realm, array.shape.elementsKind, value);
    return true;
  },
  deleteProperty: (realm, array, key) =>
    isNumeric(key) ? !isValidIndex(array, key) : ordinaryDelete(realm, array, key),
  ownPropertyKeys(realm, array) {
    const { length } = array.elements;
    realm.meter.reserve(length * WORD_BYTES);
    realm.meter.expectGrowth(length);
    const keys: PropertyKey[] = [];
    for (let index = 0; index < length; index++) {
      realm.meter.charge(1);
      keys.push(index);
    }
    return ordinaryOwnPropertyKeys(realm, array, keys);
  },
});

export function isTypedArray(value: Value): value is JSTypedArray {
  return typeof value === "object" && value !== null && value.shape.elementsKind >= ElementsKind.Int8;
}

export function elementTypeOf(array: JSTypedArray): ElementType {
  return typeOfKind(array.shape.elementsKind);
}

/** TypedArrayGetElement. `index` is an integer, and not negative. */
export function typedElement(realm: Realm, array: JSTypedArray, index: number): Value {
  const kind = array.shape.elementsKind;
  const stored = readView(kind, array.elements, index);
  return stored === undefined ? undefined : fromStored(realm, kind, stored);
}

/** TypedArraySetElement. */
export function setTypedElement(realm: Realm, array: JSTypedArray, index: number, value: Value): void {
  const kind = array.shape.elementsKind;
  writeView(kind, array.elements, index, toStored(realm, kind, value));
}

/** IsTypedArrayFixedLength. */
function hasFixedLength({ data: { buffer, byteLength } }: JSTypedArray): boolean {
  return buffer === null || buffer.data.maxByteLength === null || (byteLength !== null && isShared(buffer));
}

/** IsTypedArrayOutOfBounds. */
export function isOutOfBounds({ data }: JSTypedArray): boolean {
  return data.buffer !== null && isRangeOutOfBounds(data, data.buffer.data);
}

/** Its length, or a TypeError if it is detached or out of bounds. `method` is as the guest would write it. */
export function validLength(realm: Realm, array: JSTypedArray, method: string): number {
  const { length } = array.elements;
  if (length > 0 || !isOutOfBounds(array)) return length;
  throw outOfBoundsError(realm, (array.data.buffer as JSArrayBuffer).data, method);
}

/** ValidateTypedArray. */
export function validateTypedArray(realm: Realm, value: Value, method: string): JSTypedArray {
  const array = TYPED_ARRAY.require(realm, value, method);
  validLength(realm, array, method);
  return array;
}
