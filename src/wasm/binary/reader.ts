import { CompileError } from "../errors.ts";

/** Reads the binary format's primitives. Offsets count from the start of the module. */
export class Reader {
  readonly bytes: Uint8Array;
  position: number;
  end: number;
  /** For messages: the function being read, or -1. */
  functionIndex = -1;
  /** For messages: where the current instruction starts, or -1. */
  instructionStart = -1;

  constructor(bytes: Uint8Array, position = 0, end = bytes.length) {
    this.bytes = bytes;
    this.position = position;
    this.end = end;
  }

  fail(message: string): never {
    const place = this.functionIndex < 0 ? "" : ` in function ${this.functionIndex}`;
    const offset = this.instructionStart < 0 ? this.position : this.instructionStart;
    throw new CompileError(`Invalid WebAssembly${place} at byte offset ${offset}: ${message}`);
  }

  byte(): number {
    if (this.position >= this.end) this.fail("unexpected end");
    return this.bytes[this.position++];
  }

  peek(): number {
    if (this.position >= this.end) this.fail("unexpected end");
    return this.bytes[this.position];
  }

  u32(): number {
    const first = this.byte();
    return first < 0x80 ? first : this.unsignedRest(first, 32);
  }

  /** Rounded above 2^53, which is past the end of any memory or table. */
  u64(): number {
    const first = this.byte();
    return first < 0x80 ? first : this.unsignedRest(first, 64);
  }

  /** For widths of up to 33 bits. */
  signed(bits: number): number {
    let byte = this.byte();
    if (byte < 0x80) return (byte << 25) >> 25;
    let value = byte & 0x7f;
    let scale = 0x80;
    for (let left = bits - 7; byte >= 0x80; left -= 7) {
      byte = this.byte();
      if (left <= 7) this.checkLastSigned(byte, left);
      value += (byte & 0x7f) * scale;
      scale *= 0x80;
    }
    return byte & 0x40 ? value - scale : value;
  }

  /** Reads a signed 64-bit integer into its low and high words. */
  s64(words: Int32Array): void {
    let low = 0;
    let high = 0;
    let shift = 0;
    let byte: number;
    do {
      byte = this.byte();
      if (shift === 63) this.checkLastSigned(byte, 1);
      const bits = byte & 0x7f;
      if (shift < 32) low |= bits << shift;
      if (shift >= 28) high |= shift === 28 ? bits >> 4 : bits << (shift - 32);
      shift += 7;
    } while (byte >= 0x80);
    if (byte & 0x40 && shift < 64) {
      if (shift < 32) low |= -1 << shift;
      high |= shift < 32 ? -1 : -1 << (shift - 32);
    }
    words[0] = low;
    words[1] = high;
  }

  /** Four bytes, least first. */
  word(): number {
    return this.byte() | (this.byte() << 8) | (this.byte() << 16) | (this.byte() << 24);
  }

  /** An index below `count`. */
  index(count: number, what: string): number {
    const index = this.u32();
    if (index >= count) this.fail(`unknown ${what} ${index}`);
    return index;
  }

  /** The length of a vector whose items take at least a byte each. */
  count(most: number, what: string): number {
    const count = this.u32();
    if (count > most) this.fail(`too many ${what}: ${count}, where the most is ${most}`);
    if (count > this.end - this.position) this.fail(`unexpected end among ${count} ${what}`);
    return count;
  }

  vector<Item>(most: number, what: string, readItem: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.count(most, what); left > 0; left--) items.push(readItem());
    return items;
  }

  flag(what: string): boolean {
    const byte = this.byte();
    if (byte > 1) this.fail(`malformed ${what}`);
    return byte === 1;
  }

  sizedBytes(): Uint8Array {
    const length = this.count(Infinity, "bytes");
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }

  name(): string {
    const bytes = this.sizedBytes();
    try {
      return UTF8.decode(bytes);
    } catch {
      return this.fail("malformed UTF-8 encoding");
    }
  }

  private unsignedRest(first: number, bits: number): number {
    let value = first & 0x7f;
    let scale = 0x80;
    for (let left = bits - 7; ; left -= 7) {
      const byte = this.byte();
      if (left <= 7 && byte >> left !== 0) this.fail("integer too large");
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
      scale *= 0x80;
    }
  }

  /** The bits of the last byte past the integer's width must repeat its sign. */
  private checkLastSigned(byte: number, bitsLeft: number): void {
    const spare = byte >> (bitsLeft - 1);
    if (spare !== 0 && spare !== 0x7f >> (bitsLeft - 1)) this.fail("integer too large");
  }
}

const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
