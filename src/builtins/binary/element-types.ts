// The types of typed array elements, and how one element is read and written.
import { makeBigInt } from "../../runtime/bigints.ts";
import { toBigInt, toNumber } from "../../runtime/conversions.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import type { Value } from "../../runtime/values.ts";
import { fromFloat16Bits, toFloat16Bits } from "./float16.ts";

export type Numeric = number | bigint;

/** Any host typed array. Callers keep numbers and BigInts apart by the elements kind. */
export interface HostView extends ArrayBufferView<ArrayBuffer> {
  [index: number]: Numeric;
  readonly length: number;
  set(source: HostView, offset?: number): void;
  subarray(start: number, end: number): HostView;
  fill(value: Numeric, start: number, end: number): unknown;
  copyWithin(to: number, start: number, end: number): unknown;
  indexOf(value: Numeric, start?: number): number;
  reverse(): unknown;
  sort(): unknown;
}

interface HostViewClass {
  new (length: number): HostView;
  new (buffer: ArrayBuffer, byteOffset: number, length?: number): HostView;
}

export interface ElementType {
  readonly kind: ElementsKind;
  /** Of its constructor: "Int8Array". */
  readonly name: string;
  readonly prototypeName: string;
  readonly size: number;
  readonly isBigInt: boolean;
  readonly View: HostViewClass;
}

function elementType(kind: ElementsKind, name: string, View: { readonly BYTES_PER_ELEMENT: number }): ElementType {
  return {
    kind,
    name,
    prototypeName: `${name}.prototype`,
    size: View.BYTES_PER_ELEMENT,
    isBigInt: kind >= ElementsKind.BigInt64,
    View: View as unknown as HostViewClass,
  };
}

/** In the order of their kinds. */
export const ELEMENT_TYPES: readonly ElementType[] = [
  elementType(ElementsKind.Int8, "Int8Array", Int8Array),
  elementType(ElementsKind.Uint8, "Uint8Array", Uint8Array),
  elementType(ElementsKind.Uint8Clamped, "Uint8ClampedArray", Uint8ClampedArray),
  elementType(ElementsKind.Int16, "Int16Array", Int16Array),
  elementType(ElementsKind.Uint16, "Uint16Array", Uint16Array),
  elementType(ElementsKind.Int32, "Int32Array", Int32Array),
  elementType(ElementsKind.Uint32, "Uint32Array", Uint32Array),
  elementType(ElementsKind.Float32, "Float32Array", Float32Array),
  elementType(ElementsKind.Float64, "Float64Array", Float64Array),
  elementType(ElementsKind.Float16, "Float16Array", Uint16Array),
  elementType(ElementsKind.BigInt64, "BigInt64Array", BigInt64Array),
  elementType(ElementsKind.BigUint64, "BigUint64Array", BigUint64Array),
];

export function typeOfKind(kind: ElementsKind): ElementType {
  return ELEMENT_TYPES[kind - ElementsKind.Int8];
}

/** Converts a value to what the host's view stores. May run guest code. */
export function toStored(realm: Realm, kind: ElementsKind, value: Value): Numeric {
  if (kind >= ElementsKind.BigInt64) return toBigInt(realm, value);
  return kind === ElementsKind.Float16 ? toFloat16Bits(toNumber(realm, value)) : toNumber(realm, value);
}

export function fromStored(realm: Realm, kind: ElementsKind, stored: Numeric): Value {
  if (typeof stored === "bigint") return makeBigInt(realm, stored);
  return kind === ElementsKind.Float16 ? fromFloat16Bits(stored) : stored;
}

/** Each kind has its own host site, since one that sees them all is many times slower. */
// biome-ignore format: one line a kind
export function readView(kind: ElementsKind, view: HostView, index: number): Numeric | undefined {
  switch (kind) {
    case ElementsKind.Int8: return view[index];
    case ElementsKind.Uint8: return view[index];
    case ElementsKind.Uint8Clamped: return view[index];
    case ElementsKind.Int16: return view[index];
    case ElementsKind.Int32: return view[index];
    case ElementsKind.Uint32: return view[index];
    case ElementsKind.Float32: return view[index];
    case ElementsKind.Float64: return view[index];
    case ElementsKind.BigInt64: return view[index];
    case ElementsKind.BigUint64: return view[index];
    default: return view[index];
  }
}

/** Past the end of the view it does nothing. */
// biome-ignore format: one line a kind
export function writeView(kind: ElementsKind, view: HostView, index: number, stored: Numeric): void {
  switch (kind) {
    case ElementsKind.Int8: view[index] = stored; return;
    case ElementsKind.Uint8: view[index] = stored; return;
    case ElementsKind.Uint8Clamped: view[index] = stored; return;
    case ElementsKind.Int16: view[index] = stored; return;
    case ElementsKind.Int32: view[index] = stored; return;
    case ElementsKind.Uint32: view[index] = stored; return;
    case ElementsKind.Float32: view[index] = stored; return;
    case ElementsKind.Float64: view[index] = stored; return;
    case ElementsKind.BigInt64: view[index] = stored; return;
    case ElementsKind.BigUint64: view[index] = stored; return;
    default: view[index] = stored;
  }
}
