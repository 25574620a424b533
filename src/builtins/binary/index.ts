// Binary data: buffers, typed arrays, data views and atomics.
import { builtinClass, constant, type IntrinsicDefinition, speciesGetter } from "../../runtime/definitions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { ATOMICS } from "./atomics.ts";
import { BUFFER_INTRINSICS } from "./buffer-classes.ts";
import { DATA_VIEW_INTRINSICS } from "./data-view.ts";
import { ELEMENT_TYPES, type ElementType } from "./element-types.ts";
import { constructOfType, from, of } from "./typed-array-constructors.ts";
import { TYPED_ARRAY_MEMBERS } from "./typed-array-methods.ts";
import { UINT8_MEMBERS, UINT8_STATICS } from "./uint8-text.ts";

export { ARRAY_BUFFER, detachArrayBuffer, type JSArrayBuffer, SHARED_ARRAY_BUFFER } from "./buffers.ts";
export { createDataView, DATA_VIEW } from "./data-view.ts";
export { arrayBufferFromBytes, elementTypeNamed, typedArrayFromBytes, viewedBytes } from "./host-bytes.ts";
export { bufferOf, createTypedArrayOver } from "./typed-array-create.ts";
export { elementTypeOf, isTypedArray, type JSTypedArray } from "./typed-array-exotic.ts";

function refuseAbstract(realm: Realm): never {
  throw realm.typeError("Abstract class TypedArray not directly constructable");
}

function typedArrayClass(type: ElementType): IntrinsicDefinition[] {
  const size = constant("BYTES_PER_ELEMENT", type.size);
  const isUint8 = type.kind === ElementsKind.Uint8;
  return builtinClass({
    name: type.name,
    length: 3,
    parent: "TypedArray",
    construct: (realm, values, newTarget) => constructOfType(realm, type, values, newTarget),
    statics: isUint8 ? [size, ...UINT8_STATICS] : [size],
    members: isUint8 ? [size, ...UINT8_MEMBERS] : [size],
  });
}

export const BINARY_INTRINSICS = [
  ...BUFFER_INTRINSICS,
  ...builtinClass({
    name: "TypedArray",
    length: 0,
    isGlobal: false,
    construct: refuseAbstract,
    callList: refuseAbstract,
    statics: [from, of, speciesGetter()],
    members: TYPED_ARRAY_MEMBERS,
  }),
  ...ELEMENT_TYPES.flatMap(typedArrayClass),
  ...DATA_VIEW_INTRINSICS,
  ATOMICS,
];
