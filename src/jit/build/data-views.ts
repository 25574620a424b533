// The reads and writes of numbers through a DataView whose buffer cannot be resized. They cost no fuel.
import { DATA_VIEW, type JSDataView } from "../../builtins/binary/data-view.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Builder } from "./builder.ts";
import { MAX_INT32, toIndex } from "./elements.ts";
import type { Intrinsic } from "./intrinsics.ts";
import { checkReceiver } from "./shapes.ts";

type Read = (view: DataView, offset: number, isLittle: boolean) => number;
type Write = (view: DataView, offset: number, value: number, isLittle: boolean) => void;

/** Each has functions of its own, so that the host sees one method in each. */
// biome-ignore format: one line a kind
const KINDS: readonly (readonly [name: string, size: number, type: Type, read: Read, write: Write])[] = [
  ["Int8", 1, Type.Int32, (view, at) => view.getInt8(at), (view, at, value) => view.setInt8(at, value)],
  ["Uint8", 1, Type.Int32, (view, at) => view.getUint8(at), (view, at, value) => view.setUint8(at, value)],
  ["Int16", 2, Type.Int32, (view, at, little) => view.getInt16(at, little), (view, at, value, little) => view.setInt16(at, value, little)],
  ["Uint16", 2, Type.Int32, (view, at, little) => view.getUint16(at, little), (view, at, value, little) => view.setUint16(at, value, little)],
  ["Int32", 4, Type.Int32, (view, at, little) => view.getInt32(at, little), (view, at, value, little) => view.setInt32(at, value, little)],
  ["Uint32", 4, Type.Number, (view, at, little) => view.getUint32(at, little), (view, at, value, little) => view.setUint32(at, value, little)],
  ["Float32", 4, Type.Number, (view, at, little) => view.getFloat32(at, little), (view, at, value, little) => view.setFloat32(at, value, little)],
  ["Float64", 8, Type.Number, (view, at, little) => view.getFloat64(at, little), (view, at, value, little) => view.setFloat64(at, value, little)],
];

/** How many positions an element of this size can have. None where the built-in must look at the buffer. */
function positionCount({ data: { buffer, byteOffset, byteLength } }: JSDataView, size: number): number {
  const isFixed = buffer.data.maxByteLength === null && !buffer.data.isDetached;
  return isFixed && byteLength !== null && byteOffset + byteLength <= MAX_INT32
    ? Math.max(0, byteLength - size + 1)
    : 0;
}

const hostViewOf = ({ data }: JSDataView): DataView => data.view;
const offsetOf = ({ data }: JSDataView): number => data.byteOffset;

/** The host's view and the offset in it, checked. `null` if the call has failed such a check before. */
function locate(builder: Builder, receiver: Node, position: Node, size: number): Node[] | null {
  if (!(position.type & Type.Number) || builder.record.failures.has(builder.pc)) return null;
  const view = checkReceiver(builder, receiver, DATA_VIEW);
  if (view === null) return null;
  const count = builder.add(OPS.CallViewReader, [view, builder.constant(size)], positionCount, Type.Int32);
  const index = builder.guard(OPS.CheckBounds, [toIndex(builder, position), count]);
  const offset = builder.add(OPS.Add, [builder.add(OPS.CallPure, [view], offsetOf, Type.Number), index]);
  return [builder.add(OPS.CallPure, [view], hostViewOf, Type.Raw), offset];
}

function padded(builder: Builder, values: readonly Node[]): Node[] {
  return values.concat(new Array<Node>(3).fill(builder.constant(undefined)));
}

export const DATA_VIEW_METHODS = KINDS.flatMap(([name, size, type, read, write]): [string, string, Intrinsic][] => [
  [
    "DataView.prototype",
    `get${name}`,
    (builder, receiver, values) => {
      const [position, isLittle] = padded(builder, values);
      const place = locate(builder, receiver, position, size);
      return place === null ? null : builder.add(OPS.CallReader, [...place, isLittle], read, type);
    },
  ],
  [
    "DataView.prototype",
    `set${name}`,
    (builder, receiver, values) => {
      const [position, value, isLittle] = padded(builder, values);
      const place = value.type & Type.Number ? locate(builder, receiver, position, size) : null;
      if (place === null) return null;
      builder.add(OPS.CallBytesWriter, [...place, builder.checkType(value, Type.Number), isLittle], write);
      return builder.constant(undefined);
    },
  ],
]);
