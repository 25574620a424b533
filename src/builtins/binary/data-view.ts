// https://tc39.es/ecma262/#sec-dataview-objects
import { toIndex } from "../../runtime/conversions.ts";
import { accessor, builtinClass, method, type PropertyDefinition, toStringTag } from "../../runtime/definitions.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { argumentAt, type JSFunction, type JSObject, type SpecialObject, type Value } from "../../runtime/values.ts";
import {
  isAnyArrayBuffer,
  isRangeOutOfBounds,
  type JSArrayBuffer,
  outOfBoundsError,
  requireAttached,
  type ViewRange,
} from "./buffers.ts";
import { ELEMENT_TYPES, type ElementType, fromStored, type Numeric, toStored } from "./element-types.ts";

export class DataViewData implements ViewRange {
  readonly buffer: JSArrayBuffer;
  readonly byteOffset: number;
  readonly byteLength: number | null;
  /** Over the whole buffer. */
  readonly view: DataView;

  constructor(buffer: JSArrayBuffer, byteOffset: number, byteLength: number | null) {
    this.buffer = buffer;
    this.byteOffset = byteOffset;
    this.byteLength = byteLength;
    this.view = new DataView(buffer.data.bytes);
  }
}

export type JSDataView = SpecialObject<DataViewData>;

export const DATA_VIEW = new ObjectClass<DataViewData>("DataView");

const HOST_VIEW_BYTES = 128;

/** The range lies within the buffer. A `byteLength` of `null` tracks the buffer's. */
export function createDataView(
  realm: Realm,
  buffer: JSArrayBuffer,
  byteOffset: number,
  byteLength: number | null,
  prototype: JSObject = realm.intrinsic("DataView.prototype"),
): JSDataView {
  realm.meter.allocate(HOST_VIEW_BYTES);
  return createSpecial(realm, DATA_VIEW, prototype, new DataViewData(buffer, byteOffset, byteLength));
}

/** GetViewByteLength, or a TypeError if it is detached or out of bounds. */
export function viewByteLength(realm: Realm, data: DataViewData, method: string): number {
  const buffer = data.buffer.data;
  // The host's `byteLength` is slow, and only a resizable buffer needs it.
  if (buffer.maxByteLength === null && !buffer.isDetached && data.byteLength !== null) return data.byteLength;
  if (isRangeOutOfBounds(data, buffer)) throw outOfBoundsError(realm, buffer, method);
  return data.byteLength ?? buffer.bytes.byteLength - data.byteOffset;
}

/** The bytes of the buffer from `byteOffset` on. */
function roomFrom(realm: Realm, buffer: JSArrayBuffer, byteOffset: number): number {
  requireAttached(realm, buffer, "DataView");
  const room = buffer.data.bytes.byteLength - byteOffset;
  if (room < 0) throw realm.rangeError(`Start offset ${byteOffset} is outside the bounds of the buffer`);
  return room;
}

function requireRoom(realm: Realm, byteLength: number | null, room: number): void {
  if (byteLength !== null && byteLength > room) throw realm.rangeError(`Invalid DataView length ${byteLength}`);
}

function constructDataView(realm: Realm, values: Value[], newTarget: JSFunction): JSObject {
  const buffer = argumentAt(values, 0);
  if (!isAnyArrayBuffer(buffer)) throw realm.typeError("First argument to DataView constructor must be an ArrayBuffer");
  const byteOffset = toIndex(realm, argumentAt(values, 1), "DataView offset");
  const room = roomFrom(realm, buffer, byteOffset);
  const length = argumentAt(values, 2);
  const rest = buffer.data.maxByteLength === null ? room : null;
  const byteLength = length === undefined ? rest : toIndex(realm, length, "DataView length");
  requireRoom(realm, byteLength, room);
  const prototype = getPrototypeFromConstructor(realm, newTarget, "DataView.prototype");
  // Getting the prototype can run guest code, which can shrink the buffer.
  requireRoom(realm, byteLength, roomFrom(realm, buffer, byteOffset));
  return createDataView(realm, buffer, byteOffset, byteLength, prototype);
}

// biome-ignore format: one line a kind
function read(kind: ElementsKind, view: DataView, offset: number, isLittle: boolean): Numeric {
  switch (kind) {
    case ElementsKind.Int8: return view.getInt8(offset);
    case ElementsKind.Uint8: return view.getUint8(offset);
    case ElementsKind.Int16: return view.getInt16(offset, isLittle);
    case ElementsKind.Int32: return view.getInt32(offset, isLittle);
    case ElementsKind.Uint32: return view.getUint32(offset, isLittle);
    case ElementsKind.Float32: return view.getFloat32(offset, isLittle);
    case ElementsKind.Float64: return view.getFloat64(offset, isLittle);
    case ElementsKind.BigInt64: return view.getBigInt64(offset, isLittle);
    case ElementsKind.BigUint64: return view.getBigUint64(offset, isLittle);
    default: return view.getUint16(offset, isLittle);
  }
}

/** Signed and unsigned integers of one size are stored alike. */
function write(type: ElementType, view: DataView, offset: number, stored: Numeric, isLittle: boolean): void {
  if (typeof stored === "bigint") view.setBigInt64(offset, stored, isLittle);
  else if (type.size === 1) view.setInt8(offset, stored);
  else if (type.size === 2) view.setInt16(offset, stored, isLittle);
  else if (type.size === 8) view.setFloat64(offset, stored, isLittle);
  else if (type.kind === ElementsKind.Float32) view.setFloat32(offset, stored, isLittle);
  else view.setInt32(offset, stored, isLittle);
}

/** The offset in the buffer of an element at `index` in the view. */
function locate(realm: Realm, data: DataViewData, index: number, type: ElementType, method: string): number {
  if (index + type.size <= viewByteLength(realm, data, method)) return data.byteOffset + index;
  throw realm.rangeError("Offset is outside the bounds of the DataView");
}

function accessMethods(type: ElementType): PropertyDefinition[] {
  const { kind } = type;
  const name = type.name.slice(0, -"Array".length);
  const getLabel = `DataView.prototype.get${name}`;
  const setLabel = `DataView.prototype.set${name}`;
  return [
    method(`get${name}`, 1, (realm, receiver, position, isLittle) => {
      const { data } = DATA_VIEW.require(realm, receiver, getLabel);
      const offset = locate(realm, data, toIndex(realm, position, "DataView offset"), type, getLabel);
      return fromStored(realm, kind, read(kind, data.view, offset, Boolean(isLittle)));
    }),
    method(`set${name}`, 2, (realm, receiver, position, value, isLittle) => {
      const { data } = DATA_VIEW.require(realm, receiver, setLabel);
      const index = toIndex(realm, position, "DataView offset");
      const stored = toStored(realm, kind, value);
      write(type, data.view, locate(realm, data, index, type, setLabel), stored, Boolean(isLittle));
      return undefined;
    }),
  ];
}

function getter(
  name: string,
  readSlot: (realm: Realm, data: DataViewData, label: string) => Value,
): PropertyDefinition {
  const label = `DataView.prototype.${name}`;
  return accessor(name, (realm, receiver) => readSlot(realm, DATA_VIEW.require(realm, receiver, label).data, label));
}

export const DATA_VIEW_INTRINSICS = builtinClass({
  name: "DataView",
  length: 1,
  construct: constructDataView,
  statics: [],
  members: [
    getter("buffer", (_realm, data) => data.buffer),
    getter("byteLength", viewByteLength),
    getter("byteOffset", (realm, data, label) => {
      viewByteLength(realm, data, label);
      return data.byteOffset;
    }),
    ...ELEMENT_TYPES.filter(({ kind }) => kind !== ElementsKind.Uint8Clamped).flatMap(accessMethods),
    toStringTag("DataView"),
  ],
});
