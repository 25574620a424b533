import { Most, type TableType } from "../binary/module.ts";
import type { NativeTable } from "../host-api.ts";
import { type Account, Growable } from "./account.ts";
import { toAddress } from "./memory.ts";
import type { Store } from "./store.ts";

export const ELEMENT_BYTES = 16;

/** A table, in the host's engine or in an array. Its first elements are already paid for. Callers check bounds. */
export class TableInstance extends Growable {
  readonly type: TableType;
  readonly native: NativeTable | null;
  /** Empty where the table is the host's. */
  readonly elements: unknown[] = [];
  private readonly store: Store;

  constructor(store: Store, type: TableType, native: NativeTable | null, account: Account, adopted: boolean) {
    super(account, adopted);
    this.store = store;
    this.type = type;
    this.native = native;
  }

  get length(): number {
    return this.native === null ? this.elements.length : Number(this.native.length);
  }

  get byteLength(): number {
    return this.length * ELEMENT_BYTES;
  }

  get(index: number): unknown {
    if (this.native === null) return this.elements[index];
    return this.store.fromNative(this.native.get(toAddress(this.type, index)), this.type.element);
  }

  set(index: number, value: unknown): void {
    if (this.native === null) this.elements[index] = value;
    else this.native.set(toAddress(this.type, index), this.store.toNative(value, this.type.element));
  }

  /** Pays for `count` more elements, if the table may have them. */
  reserve(count: number): boolean {
    const most = Math.min(this.type.maximum ?? Infinity, Most.TableLength);
    return this.length + count <= most && this.account.tryCharge(count * ELEMENT_BYTES);
  }

  /** Returns the old length, or -1. */
  grow(count: number, value: unknown): number {
    const { length } = this;
    if (!this.reserve(count)) return -1;
    this.extend(count, value);
    return length;
  }

  /** Adds elements that are already paid for. */
  extend(count: number, value: unknown): void {
    if (this.native !== null) {
      this.native.grow(toAddress(this.type, count), this.store.toNative(value, this.type.element));
      return;
    }
    if (count > Most.TableLength) throw new RangeError(`A table can have at most ${Most.TableLength} elements`);
    for (let left = count; left > 0; left--) this.elements.push(value);
  }
}
