// The ways in which typed arrays are made.
import { construct } from "../../runtime/calls.ts";
import { toIndex } from "../../runtime/conversions.ts";
import { allocateSpecial, Capacity } from "../../runtime/layouts.ts";
import { speciesConstructor } from "../../runtime/objects.ts";
import { rootShape } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { argumentAt, type JSObject, type Value } from "../../runtime/values.ts";
import { MAX_BULK_LENGTH } from "../array/elements.ts";
import { SpeciesCache } from "../array/species.ts";
import { BufferData, type JSArrayBuffer, MAX_BYTE_LENGTH, requireAttached, wrapBufferData } from "./buffers.ts";
import { allocateView, copyRange } from "./bulk.ts";
import type { ElementType, HostView } from "./element-types.ts";
import {
  elementTypeOf,
  type JSTypedArray,
  setTypedElement,
  TYPED_ARRAY,
  TypedArrayData,
  typedElement,
  validateTypedArray,
} from "./typed-array-exotic.ts";

/** The cell, its slots and the host's view. */
const TYPED_ARRAY_BYTES = 232;

function wrapView(
  realm: Realm,
  type: ElementType,
  prototype: JSObject,
  view: HostView,
  data: TypedArrayData,
): JSTypedArray {
  realm.meter.allocate(TYPED_ARRAY_BYTES);
  return allocateSpecial(rootShape(realm, TYPED_ARRAY, prototype, Capacity.Special, type.kind), view, data);
}

/** Zeros, in a buffer of its own. */
export function createTypedArray(
  realm: Realm,
  type: ElementType,
  length: number,
  prototype: JSObject = realm.intrinsic(type.prototypeName),
): JSTypedArray {
  const byteLength = length * type.size;
  if (byteLength > MAX_BYTE_LENGTH) throw realm.rangeError(`Invalid typed array length: ${length}`);
  return wrapView(realm, type, prototype, allocateView(realm, type, length), new TypedArrayData(null, 0, byteLength));
}

/** The range is aligned, and lies within the buffer. A `length` of `null` tracks the buffer's. */
export function createTypedArrayOver(
  realm: Realm,
  type: ElementType,
  buffer: JSArrayBuffer,
  byteOffset: number,
  length: number | null,
  prototype: JSObject = realm.intrinsic(type.prototypeName),
): JSTypedArray {
  const { bytes } = buffer.data;
  realm.meter.tick(32);
  const view =
    length === null ? trackingView(realm, type, bytes, byteOffset) : new type.View(bytes, byteOffset, length);
  const byteLength = length === null ? null : length * type.size;
  return wrapView(realm, type, prototype, view, new TypedArrayData(buffer, byteOffset, byteLength));
}

/** Node 20 refuses to track a buffer that ends in part of an element, so that part is lifted off for the moment. */
function trackingView(realm: Realm, type: ElementType, bytes: ArrayBuffer, byteOffset: number): HostView {
  const { byteLength } = bytes;
  const whole = byteLength - (byteLength % type.size);
  if (whole === byteLength) return new type.View(bytes, byteOffset);
  realm.meter.tick(2048);
  const tail = new Uint8Array(bytes, whole).slice();
  bytes.resize(whole);
  const view = new type.View(bytes, byteOffset);
  bytes.resize(byteLength);
  new Uint8Array(bytes).set(tail, whole);
  return view;
}

/** https://tc39.es/ecma262/#sec-initializetypedarrayfromarraybuffer */
export function constructOverBuffer(
  realm: Realm,
  type: ElementType,
  prototype: JSObject,
  buffer: JSArrayBuffer,
  offsetValue: Value,
  lengthValue: Value,
): JSTypedArray {
  const { name, size } = type;
  const byteOffset = toIndex(realm, offsetValue, "typed array offset");
  if (byteOffset % size !== 0) throw realm.rangeError(`start offset of ${name} should be a multiple of ${size}`);
  let length = lengthValue === undefined ? null : toIndex(realm, lengthValue, "typed array length");
  requireAttached(realm, buffer, "Construct");
  const { byteLength } = buffer.data.bytes;
  if (byteOffset > byteLength) throw realm.rangeError(`Start offset ${byteOffset} is outside the bounds of the buffer`);
  if (length === null && buffer.data.maxByteLength === null) {
    if (byteLength % size !== 0) throw realm.rangeError(`byte length of ${name} should be a multiple of ${size}`);
    length = (byteLength - byteOffset) / size;
  }
  if (length !== null && byteOffset + length * size > byteLength)
    throw realm.rangeError(`Invalid typed array length: ${length}`);
  return createTypedArrayOver(realm, type, buffer, byteOffset, length, prototype);
}

/** [[ViewedArrayBuffer]]. Most arrays are never asked, and the host makes small ones faster without one. */
export function bufferOf(realm: Realm, array: JSTypedArray): JSArrayBuffer {
  array.data.buffer ??= wrapBufferData(realm, new BufferData(array.elements.buffer));
  return array.data.buffer;
}

/** TypedArrayCreateFromCtor. The result is rooted. */
export function constructTypedArray(realm: Realm, maker: Value, values: Value[], method: string): JSTypedArray {
  const [length] = values;
  const array = realm.root(validateTypedArray(realm, construct(realm, maker, values), method));
  if (typeof length === "number" && array.elements.length < length) {
    throw realm.typeError("Derived TypedArray constructor created an array which was too small");
  }
  return array;
}

function createSpeciesCaches(): Map<ElementType, SpeciesCache> {
  return new Map();
}

function hasDefaultSpecies(realm: Realm, array: JSTypedArray, type: ElementType): boolean {
  const caches = realm.state(createSpeciesCaches);
  let cache = caches.get(type);
  if (cache === undefined) {
    cache = new SpeciesCache(realm, type.name, "TypedArray");
    caches.set(type, cache);
  }
  return cache.holdsFor(realm, array.shape);
}

/** TypedArraySpeciesCreate, with a length or with a buffer and a range. A result of a given length is rooted. */
export function typedArraySpeciesCreate(
  realm: Realm,
  exemplar: JSTypedArray,
  values: Value[],
  method: string,
): JSTypedArray {
  const type = elementTypeOf(exemplar);
  if (hasDefaultSpecies(realm, exemplar, type)) {
    const [source] = values;
    if (typeof source === "number") return realm.root(createTypedArray(realm, type, source));
    const prototype = realm.intrinsic(type.prototypeName);
    return constructOverBuffer(realm, type, prototype, source as JSArrayBuffer, values[1], argumentAt(values, 2));
  }
  const array = constructTypedArray(realm, speciesConstructor(realm, exemplar, type.name), values, method);
  requireSameContent(realm, type, elementTypeOf(array));
  return array;
}

export function requireSameContent(realm: Realm, first: ElementType, second: ElementType): void {
  if (first.isBigInt !== second.isBigInt)
    throw realm.typeError("Cannot mix BigInt and other types, use explicit conversions");
}

/** A copy of the same type, in a buffer of its own. The result is rooted. */
export function cloneTypedArray(realm: Realm, source: JSTypedArray): JSTypedArray {
  const { length } = source.elements;
  const copy = realm.root(createTypedArray(realm, elementTypeOf(source), length));
  copyRange(realm, source.elements, 0, copy.elements, 0, length);
  return copy;
}

export function sharesBuffer(first: JSTypedArray, second: JSTypedArray): boolean {
  return first === second || (first.data.buffer !== null && first.data.buffer === second.data.buffer);
}

/** Copies all of `source`, which fits, as if it were read before anything is written. */
export function copyTypedArray(realm: Realm, source: JSTypedArray, target: JSTypedArray, to: number): void {
  const { length } = source.elements;
  const sourceKind = source.shape.elementsKind;
  const targetKind = target.shape.elementsKind;
  const isHostConversion =
    sourceKind === targetKind || (sourceKind !== ElementsKind.Float16 && targetKind !== ElementsKind.Float16);
  const isOneStep = isHostConversion && length <= MAX_BULK_LENGTH;
  const stable = isOneStep || !sharesBuffer(source, target) ? source : cloneTypedArray(realm, source);
  if (isHostConversion) {
    copyRange(realm, stable.elements, 0, target.elements, to, length);
    return;
  }
  for (let index = 0; index < length; index++) {
    realm.meter.charge(1);
    setTypedElement(realm, target, to + index, typedElement(realm, stable, index));
  }
}
