import { type MemoryType, PAGE_BYTES, type Sized } from "../binary/module.ts";
import { Type } from "../binary/types.ts";
import type { Address, NativeMemory } from "../host-api.ts";
import { type Account, Growable } from "./account.ts";

const MOST_PAGES = 65_536;

export function toAddress({ address }: Sized, value: number): Address {
  return address === Type.I64 ? BigInt(value) : value;
}

function detach(buffer: ArrayBuffer): ArrayBuffer {
  return structuredClone(buffer, { transfer: [buffer] });
}

/** A linear memory, in the host's engine or in a buffer of its own. Its first pages are already paid for. */
export class MemoryInstance extends Growable {
  readonly type: MemoryType;
  readonly native: NativeMemory | null;
  /** Both cover exactly the memory's pages, and both are replaced when those move. */
  view: DataView;
  bytes: Uint8Array;
  pages: number;
  /** The buffer, if the host has seen it. The next growth must then detach it. */
  private exposed: ArrayBufferLike | null = null;

  constructor(type: MemoryType, native: NativeMemory | null, account: Account, adopted: boolean) {
    super(account, adopted);
    this.type = type;
    this.native = native;
    this.pages = type.minimum;
    const buffer = native?.buffer ?? this.allocate();
    this.view = new DataView(buffer, 0, this.byteLength);
    this.bytes = new Uint8Array(buffer, 0, this.byteLength);
  }

  get byteLength(): number {
    return this.pages * PAGE_BYTES;
  }

  /** The most pages that it can ever have. */
  get mostPages(): number {
    return Math.min(this.type.maximum ?? Infinity, this.native === null ? MOST_PAGES : Infinity);
  }

  /** What the host sees. It has no spare room, so asking for it may move the memory. */
  exposeBuffer(): ArrayBufferLike {
    if (this.exposed !== null) return this.exposed;
    if (this.bytes.buffer.byteLength !== this.byteLength) this.moveTo(this.bytes.slice().buffer);
    this.exposed = this.bytes.buffer;
    return this.exposed;
  }

  /** Returns the old number of pages, or -1. */
  grow(count: number): number {
    const { pages } = this;
    if (pages + count > this.mostPages || !this.account.tryCharge(count * PAGE_BYTES)) return -1;
    let buffer: ArrayBufferLike;
    try {
      buffer = this.extendBuffer(count);
    } catch (error) {
      this.account.add(-count * PAGE_BYTES);
      if (error instanceof RangeError) return -1;
      throw error;
    }
    this.pages += count;
    this.exposed = null;
    this.moveTo(buffer);
    return pages;
  }

  private allocate(): ArrayBufferLike {
    if (this.pages > MOST_PAGES) throw new RangeError(`A memory can have at most ${MOST_PAGES} pages`);
    if (!this.type.shared) return new ArrayBuffer(this.byteLength);
    const reachable = Math.min(this.mostPages * PAGE_BYTES, this.byteLength + Math.floor(this.account.room));
    return new SharedArrayBuffer(this.byteLength, { maxByteLength: Math.max(reachable, this.byteLength) });
  }

  private extendBuffer(count: number): ArrayBufferLike {
    if (this.native !== null) {
      this.native.grow(toAddress(this.type, count));
      return this.native.buffer;
    }
    const needed = (this.pages + count) * PAGE_BYTES;
    const old = this.bytes.buffer;
    if (!(old instanceof ArrayBuffer)) {
      old.grow(needed);
      return old;
    }
    let buffer = old;
    if (needed > old.byteLength) {
      // Spare room keeps growth by single pages linear. Untouched, it takes none of the host's memory.
      const spare = Math.min(needed, this.mostPages * PAGE_BYTES - needed, Math.max(0, this.account.room));
      buffer = new ArrayBuffer(needed + (this.exposed === null ? Math.floor(spare) : 0));
      new Uint8Array(buffer).set(this.bytes);
    }
    if (this.exposed === null) return buffer;
    const moved = detach(old);
    return buffer === old ? moved : buffer;
  }

  private moveTo(buffer: ArrayBufferLike): void {
    this.view = new DataView(buffer, 0, this.byteLength);
    this.bytes = new Uint8Array(buffer, 0, this.byteLength);
  }
}
