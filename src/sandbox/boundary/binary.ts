import { byteView, copyRange } from "../../builtins/binary/bulk.ts";
import {
  ARRAY_BUFFER,
  arrayBufferFromBytes,
  bufferOf,
  createDataView,
  createTypedArrayOver,
  DATA_VIEW,
  elementTypeNamed,
  elementTypeOf,
  isTypedArray,
  type JSArrayBuffer,
  viewedBytes,
} from "../../builtins/binary/index.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import type { JSObject } from "../../runtime/values.ts";
import { tagOf } from "./host-kinds.ts";

type ViewClass = new (buffer: ArrayBuffer, byteOffset: number, length: number) => object;

export function copyBytesIn(
  realm: Realm,
  buffer: ArrayBufferLike,
  byteOffset: number,
  byteLength: number,
): JSArrayBuffer {
  return arrayBufferFromBytes(
    realm,
    byteLength === 0 ? new Uint8Array(0) : new Uint8Array(buffer, byteOffset, byteLength),
  );
}

/** `buffer` is the copy of the view's whole buffer, if there is one. Otherwise only the view's own bytes are copied. */
export function copyViewIn(realm: Realm, view: ArrayBufferView, buffer: JSObject | undefined): JSObject {
  const { byteLength } = view;
  const bytes = ARRAY_BUFFER.is(buffer) ? buffer : copyBytesIn(realm, view.buffer, view.byteOffset, byteLength);
  const byteOffset = bytes === buffer ? view.byteOffset : 0;
  const type = elementTypeNamed(tagOf(view));
  if (type === undefined) return createDataView(realm, bytes, byteOffset, byteLength);
  return createTypedArrayOver(realm, type, bytes, byteOffset, byteLength / type.size);
}

/** `null` for an object that is neither an `ArrayBuffer` nor a view that the host has a class for. */
export function copyBinaryOut(
  realm: Realm,
  source: JSObject,
  copyBuffer: (buffer: JSObject) => ArrayBuffer,
): object | null {
  const bytes = viewedBytes(source);
  if (bytes === null) return null;
  const { byteOffset, length } = bytes;
  if (DATA_VIEW.is(source)) return new DataView(copyBuffer(source.data.buffer), byteOffset, length);
  if (isTypedArray(source)) {
    const { kind, size, View } = elementTypeOf(source);
    const HostView: ViewClass | undefined =
      kind === ElementsKind.Float16 ? Reflect.get(globalThis, "Float16Array") : View;
    return HostView === undefined ? null : new HostView(copyBuffer(bufferOf(realm, source)), byteOffset, length / size);
  }
  if (!ARRAY_BUFFER.is(source)) return null;
  // The guest has paid for the original, and the copy is the host's.
  realm.meter.charge(length >>> 6);
  const copy = new ArrayBuffer(length);
  if (length > 0) copyRange(realm, byteView(source.data.bytes), 0, byteView(copy), 0, length);
  return copy;
}
