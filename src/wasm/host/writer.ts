import { HEADER, type Section } from "../binary/module.ts";
import { TypeCode } from "../binary/read-types.ts";
import {
  FIRST_HEAP_CODE,
  Heap,
  type HeapType,
  heapOf,
  isNullable,
  isReference,
  type Signature,
  Type,
  type ValueType,
} from "../binary/types.ts";

/** Writes the binary format into a buffer that grows. */
export class Writer {
  length = 0;
  private buffer: Uint8Array;

  constructor(capacity = 256) {
    this.buffer = new Uint8Array(capacity);
  }

  static module(capacity?: number): Writer {
    return new Writer(capacity).bytes(HEADER);
  }

  finish(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  byte(byte: number): this {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = byte;
    return this;
  }

  bytes(bytes: ArrayLike<number>): this {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  copy(source: Uint8Array, start: number, end: number): this {
    if (end - start > 32) return this.bytes(source.subarray(start, end));
    this.reserve(end - start);
    for (let index = start; index < end; index++) this.buffer[this.length++] = source[index];
    return this;
  }

  unsigned(value: number): this {
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.byte((rest & 0x7f) | 0x80);
    return this.byte(rest);
  }

  signed(value: number): this {
    let rest = value;
    for (; rest >= 0x40 || rest < -0x40; rest >>= 7) this.byte((rest & 0x7f) | 0x80);
    return this.byte(rest & 0x7f);
  }

  /** An instruction with one index. */
  op(opcode: number, index: number): this {
    return this.byte(opcode).unsigned(index);
  }

  name(name: string): this {
    const bytes = new TextEncoder().encode(name);
    return this.unsigned(bytes.length).bytes(bytes);
  }

  /** `indexOf` gives the index that a defined type has in the module being written. */
  functionType({ params, results }: Signature, indexOf: (heap: HeapType) => number): this {
    this.byte(TypeCode.Func);
    for (const types of [params, results]) {
      this.unsigned(types.length);
      for (const type of types) this.valueType(type, indexOf);
    }
    return this;
  }

  /** Writes the size of what `write` writes before it. */
  sized(write: () => void): this {
    this.reserve(5);
    const start = this.length;
    this.length += 5;
    write();
    const size = this.length - start - 5;
    for (let index = 0; index < 5; index++) {
      this.buffer[start + index] = ((size >>> (7 * index)) & 0x7f) | (index < 4 ? 0x80 : 0);
    }
    return this;
  }

  section(section: Section, write: () => void): this {
    return this.byte(section).sized(write);
  }

  private valueType(type: ValueType, indexOf: (heap: HeapType) => number): this {
    if (!isReference(type)) return this.byte(TypeCode.I32 + Type.I32 - type);
    const heap = heapOf(type);
    const abstract = heap < Heap.FirstDefined;
    if (!abstract || !isNullable(type)) this.byte(isNullable(type) ? TypeCode.Nullable : TypeCode.NonNull);
    return abstract ? this.byte(FIRST_HEAP_CODE + heap) : this.signed(indexOf(heap));
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const buffer = new Uint8Array(2 * (this.length + count));
    buffer.set(this.buffer);
    this.buffer = buffer;
  }
}
