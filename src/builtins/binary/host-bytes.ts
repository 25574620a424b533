// Guest buffers and views from host bytes, and back. Bytes are always copied: a guest never shares the host's memory.
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import type { Value } from "../../runtime/values.ts";
import {
  allocateBufferData,
  isAnyArrayBuffer,
  isRangeOutOfBounds,
  type JSArrayBuffer,
  wrapBufferData,
} from "./buffers.ts";
import { byteView, copyRange } from "./bulk.ts";
import { DATA_VIEW } from "./data-view.ts";
import { ELEMENT_TYPES, type ElementType, type HostView, typeOfKind } from "./element-types.ts";
import { createTypedArray } from "./typed-array-create.ts";
import { isTypedArray, type JSTypedArray } from "./typed-array-exotic.ts";

/** By the name of its constructor, such as "Uint8Array". */
export function elementTypeNamed(name: string): ElementType | undefined {
  return ELEMENT_TYPES.find((type) => type.name === name);
}

function copyBytes(realm: Realm, source: Uint8Array, target: HostView): void {
  copyRange(realm, source as unknown as HostView, 0, target, 0, source.length);
}

/** An ArrayBuffer that holds a copy of `bytes`. It is rooted. */
export function arrayBufferFromBytes(
  realm: Realm,
  bytes: Uint8Array,
  maxByteLength: number | null = null,
): JSArrayBuffer {
  const buffer = realm.root(wrapBufferData(realm, allocateBufferData(realm, bytes.length, maxByteLength)));
  copyBytes(realm, bytes, byteView(buffer.data.bytes));
  return buffer;
}

/** A typed array that holds a copy of `bytes`, which are a whole number of elements. It is rooted. */
export function typedArrayFromBytes(
  realm: Realm,
  bytes: Uint8Array,
  type: ElementType = typeOfKind(ElementsKind.Uint8),
): JSTypedArray {
  const array = realm.root(createTypedArray(realm, type, bytes.length / type.size));
  copyBytes(realm, bytes, type.kind === ElementsKind.Uint8 ? array.elements : byteView(array.elements.buffer));
  return array;
}

/** The guest's own bytes in a buffer or a view, not a copy. Empty if it is detached, and `null` for any other value. */
export function viewedBytes(value: Value): Uint8Array | null {
  if (isAnyArrayBuffer(value)) return value.data.isDetached ? new Uint8Array(0) : new Uint8Array(value.data.bytes);
  if (isTypedArray(value)) {
    const { elements } = value;
    return elements.length === 0
      ? new Uint8Array(0)
      : new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength);
  }
  if (!DATA_VIEW.is(value)) return null;
  const { buffer, byteOffset, byteLength } = value.data;
  if (isRangeOutOfBounds(value.data, buffer.data)) return new Uint8Array(0);
  return new Uint8Array(buffer.data.bytes, byteOffset, byteLength ?? undefined);
}
