// https://tc39.es/ecma262/#sec-arraybuffer-objects and https://tc39.es/ecma262/#sec-sharedarraybuffer-objects
import { construct } from "../../runtime/calls.ts";
import { toIndex, toRelativeIndex } from "../../runtime/conversions.ts";
import {
  accessor,
  builtinClass,
  type IntrinsicDefinition,
  method,
  type PropertyDefinition,
  speciesGetter,
  toStringTag,
} from "../../runtime/definitions.ts";
import type { ObjectClass } from "../../runtime/object-class.ts";
import { get, getPrototypeFromConstructor, speciesConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { argumentAt, isObject, type Value } from "../../runtime/values.ts";
import {
  ARRAY_BUFFER,
  allocateBufferData,
  BufferData,
  detachArrayBuffer,
  isShared,
  requireAttached,
  resizeBuffer,
  SHARED_ARRAY_BUFFER,
  wrapBufferData,
} from "./buffers.ts";
import { byteView, copyRange } from "./bulk.ts";
import { DATA_VIEW } from "./data-view.ts";
import { isTypedArray } from "./typed-array-exotic.ts";

type BufferClass = ObjectClass<BufferData>;

function getter(bufferClass: BufferClass, name: string, read: (data: BufferData) => Value): PropertyDefinition {
  const label = `${bufferClass.name}.prototype.${name}`;
  return accessor(name, (realm, receiver) => read(bufferClass.require(realm, receiver, label).data));
}

function requireWithinMaximum(realm: Realm, byteLength: number, maxByteLength: number | null): void {
  if (maxByteLength === null || byteLength <= maxByteLength) return;
  throw realm.rangeError(`Invalid array buffer length: ${byteLength} is past the maxByteLength of ${maxByteLength}`);
}

function slicer(bufferClass: BufferClass): PropertyDefinition {
  const label = `${bufferClass.name}.prototype.slice`;
  return method("slice", 2, (realm, receiver, from, to) => {
    const buffer = bufferClass.require(realm, receiver, label);
    requireAttached(realm, buffer, label);
    const { bytes } = buffer.data;
    const { byteLength } = bytes;
    const start = toRelativeIndex(realm, from, byteLength, 0);
    const count = Math.max(toRelativeIndex(realm, to, byteLength, byteLength) - start, 0);
    const made = realm.root(construct(realm, speciesConstructor(realm, buffer, bufferClass.name), [count]));
    const result = bufferClass.require(realm, made, label);
    requireAttached(realm, result, label);
    if (result === buffer) throw realm.typeError(`${bufferClass.name} subclass returned this from species constructor`);
    if (result.data.bytes.byteLength < count)
      throw realm.typeError(`${bufferClass.name} subclass returned too small a buffer`);
    requireAttached(realm, buffer, label);
    copyRange(realm, byteView(bytes), start, byteView(result.data.bytes), 0, Math.min(count, bytes.byteLength - start));
    return result;
  });
}

/** `resize`, or a shared buffer's `grow`. */
function resizer(bufferClass: BufferClass, name: string): PropertyDefinition {
  const label = `${bufferClass.name}.prototype.${name}`;
  return method(name, 1, (realm, receiver, length) => {
    const buffer = bufferClass.require(realm, receiver, label);
    const { data } = buffer;
    if (data.maxByteLength === null) throw realm.typeError(`${label} needs a buffer that was given a maxByteLength`);
    const byteLength = toIndex(realm, length, "array buffer length");
    requireAttached(realm, buffer, label);
    requireWithinMaximum(realm, byteLength, data.maxByteLength);
    if (isShared(buffer) && byteLength < data.bytes.byteLength)
      throw realm.rangeError("A SharedArrayBuffer cannot shrink");
    resizeBuffer(realm, data, byteLength);
    return undefined;
  });
}

/** https://tc39.es/ecma262/#sec-arraybuffercopyanddetach */
function transferrer(name: string, staysResizable: boolean): PropertyDefinition {
  const label = `ArrayBuffer.prototype.${name}`;
  return method(name, 0, (realm, receiver, length) => {
    const buffer = ARRAY_BUFFER.require(realm, receiver, label);
    const { data } = buffer;
    const byteLength = length === undefined ? data.bytes.byteLength : toIndex(realm, length, "array buffer length");
    requireAttached(realm, buffer, label);
    const maxByteLength = staysResizable ? data.maxByteLength : null;
    requireWithinMaximum(realm, byteLength, maxByteLength);
    realm.meter.charge(1024);
    if (byteLength === data.bytes.byteLength && maxByteLength === data.maxByteLength) {
      return wrapBufferData(realm, new BufferData(detachArrayBuffer(buffer), maxByteLength, data.ballast));
    }
    const copy = realm.root(allocateBufferData(realm, byteLength, maxByteLength));
    copyRange(realm, byteView(data.bytes), 0, byteView(copy.bytes), 0, Math.min(byteLength, data.bytes.byteLength));
    detachArrayBuffer(buffer);
    return wrapBufferData(realm, copy);
  });
}

function bufferConstructor(
  bufferClass: BufferClass,
  statics: readonly PropertyDefinition[],
  members: readonly PropertyDefinition[],
): IntrinsicDefinition[] {
  const { name } = bufferClass;
  const prototypeName = `${name}.prototype`;
  return builtinClass({
    name,
    length: 1,
    construct(realm, values, newTarget) {
      const byteLength = toIndex(realm, argumentAt(values, 0), "array buffer length");
      const options = argumentAt(values, 1);
      const most = isObject(options) ? get(realm, options, "maxByteLength") : undefined;
      const maxByteLength = most === undefined ? null : toIndex(realm, most, "array buffer max length");
      requireWithinMaximum(realm, byteLength, maxByteLength);
      const prototype = realm.root(getPrototypeFromConstructor(realm, newTarget, prototypeName));
      return createSpecial(realm, bufferClass, prototype, allocateBufferData(realm, byteLength, maxByteLength));
    },
    statics: [...statics, speciesGetter()],
    members: [
      getter(bufferClass, "byteLength", (data) => data.bytes.byteLength),
      getter(bufferClass, "maxByteLength", (data) =>
        data.isDetached ? 0 : (data.maxByteLength ?? data.bytes.byteLength),
      ),
      slicer(bufferClass),
      ...members,
      toStringTag(name),
    ],
  });
}

export const BUFFER_INTRINSICS = [
  ...bufferConstructor(
    ARRAY_BUFFER,
    [method("isView", 1, (_realm, _receiver, value) => isTypedArray(value) || DATA_VIEW.is(value))],
    [
      getter(ARRAY_BUFFER, "resizable", (data) => data.maxByteLength !== null),
      getter(ARRAY_BUFFER, "detached", (data) => data.isDetached),
      resizer(ARRAY_BUFFER, "resize"),
      transferrer("transfer", true),
      transferrer("transferToFixedLength", false),
    ],
  ),
  ...bufferConstructor(
    SHARED_ARRAY_BUFFER,
    [],
    [
      getter(SHARED_ARRAY_BUFFER, "growable", (data) => data.maxByteLength !== null),
      resizer(SHARED_ARRAY_BUFFER, "grow"),
    ],
  ),
];
