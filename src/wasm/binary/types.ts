/** A value type is a small integer, so that equal types compare equal. References follow `FirstReference`. */
export type ValueType = number;
/** An abstract `Heap` type, or `Heap.FirstDefined` plus a canonical id. */
export type HeapType = number;

export const enum Type {
  /** What unreachable code pops: a subtype of everything. */
  Bottom,
  I32,
  I64,
  F32,
  F64,
  V128,
  I8,
  I16,
  FirstReference,
}

/** In the order of their codes in the binary format. */
export const enum Heap {
  Exception,
  Array,
  Struct,
  I31,
  Eq,
  Any,
  Extern,
  Func,
  None,
  NoExtern,
  NoFunc,
  NoException,
  Bottom,
  FirstDefined,
}

export const FIRST_HEAP_CODE = 0x69;
export const LAST_HEAP_CODE = 0x74;

export function reference(heap: HeapType, nullable: boolean): ValueType {
  return Type.FirstReference + heap * 2 + (nullable ? 1 : 0);
}

export function isReference(type: ValueType): boolean {
  return type >= Type.FirstReference;
}

export function heapOf(type: ValueType): HeapType {
  return (type - Type.FirstReference) >> 1;
}

export function isNullable(type: ValueType): boolean {
  return (type & 1) === 1;
}

export function nonNull(type: ValueType): ValueType {
  return type & ~1;
}

export function isDefaultable(type: ValueType): boolean {
  return !isReference(type) || isNullable(type);
}

export function unpacked(type: ValueType): ValueType {
  return type === Type.I8 || type === Type.I16 ? Type.I32 : type;
}

const BYTE_SIZES = [0, 4, 8, 4, 8, 16, 1, 2];

export function byteSize(type: ValueType): number {
  return isReference(type) ? 8 : BYTE_SIZES[type];
}

export const FUNCREF = reference(Heap.Func, true);
export const EXTERNREF = reference(Heap.Extern, true);
export const EXNREF = reference(Heap.Exception, true);

export interface Signature {
  readonly params: readonly ValueType[];
  readonly results: readonly ValueType[];
}

export interface Field {
  readonly type: ValueType;
  readonly mutable: boolean;
}

/** A function has no fields, an array has one, and neither a struct nor an array has a signature. */
export interface TypeDefinition extends Signature {
  readonly kind: Heap.Func | Heap.Struct | Heap.Array;
  readonly fields: readonly Field[];
  readonly final: boolean;
  /** Or -1. */
  readonly parent: HeapType;
}

export interface DefinedType extends TypeDefinition {
  readonly heap: HeapType;
  /** From the root down to this type, so that a cast is one comparison. */
  readonly ancestry: readonly DefinedType[];
  readonly defaultable: boolean;
}

export function extendsType(type: DefinedType, ancestor: DefinedType): boolean {
  const depth = ancestor.ancestry.length - 1;
  return depth < type.ancestry.length && type.ancestry[depth] === ancestor;
}

const TYPE_NAMES = ["bot", "i32", "i64", "f32", "f64", "v128", "i8", "i16"];
const HEAP_NAMES = "exn array struct i31 eq any extern func none noextern nofunc noexn bot".split(" ");

export function typeName(type: ValueType): string {
  if (!isReference(type)) return TYPE_NAMES[type];
  const heap = heapOf(type);
  const name = heap < Heap.FirstDefined ? HEAP_NAMES[heap] : `$${heap - Heap.FirstDefined}`;
  return `(ref ${isNullable(type) ? "null " : ""}${name})`;
}
