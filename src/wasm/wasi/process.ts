import { resolveLimits } from "../../limits/limits.ts";
import type { WasmMemory } from "../api/interface.ts";
import type { InstanceState } from "../api/namespace.ts";
import { Cost, Governor } from "../store/governor.ts";
import { Errno, fail } from "./errno.ts";
import { entryBytes, FileSystem, FileType, type Node } from "./file-system.ts";

const DESCRIPTOR_BYTES = 128;
const LONGEST_PATH = 4_096;
const MOST_BUFFERS = 1_024;

export const enum DescriptorFlag {
  Append = 1,
}

export interface Descriptor {
  readonly node: Node;
  readonly readable: boolean;
  readonly writable: boolean;
  position: number;
  flags: number;
  /** For a standard stream that the host supplies. `pull` returns no bytes at the end. */
  readonly pull?: () => Uint8Array;
  readonly push?: (chunk: Uint8Array) => void;
  readonly isPreopen?: boolean;
  /** The directory's entries as they were when the reading of it began. */
  listing?: readonly ListedEntry[];
}

/** It must not hold the node, whose content stops counting once it is deleted. */
export interface ListedEntry {
  readonly name: string;
  readonly id: number;
  readonly type: FileType;
}

function listingBytes(listing: readonly ListedEntry[] = []): number {
  return listing.reduce((bytes, { name }) => bytes + entryBytes(name), 0);
}

/** The state that a WASI program's system calls share, and their access to its memory. */
export class Process {
  readonly files = new FileSystem();
  readonly descriptors = new Map<number, Descriptor>();
  private memory: WasmMemory | null = null;
  private state: InstanceState | null = null;
  private cachedView: DataView = new DataView(new ArrayBuffer(0));
  private lowestFree = 0;

  get isBound(): boolean {
    return this.memory !== null;
  }

  get memoryLimit(): number {
    return this.state?.governor.limits.memoryBytes ?? Infinity;
  }

  /** An instance of another engine has no limits. */
  bind(memory: WasmMemory, state: InstanceState | null): void {
    state?.account.charge(this.files.bytes);
    this.files.ledger = state?.account ?? null;
    this.memory = memory;
    this.state = state;
  }

  /** A view of the memory, once `length` bytes at `address` are known to be in it. */
  view(address: number, length: number): DataView {
    if (this.memory === null)
      throw new Error("Call wasi.start or wasi.initialize before the program makes a system call");
    const view = this.state?.memory?.view ?? this.viewOfForeign(this.memory);
    return address + length <= view.byteLength ? view : fail(Errno.Fault);
  }

  /** The bytes are paid for, since the caller is about to read or write them. */
  bytes(address: number, length: number): Uint8Array {
    const { buffer } = this.view(address, length);
    this.payForBytes(length);
    return new Uint8Array(buffer, address, length);
  }

  payForBytes(length: number): void {
    this.state?.governor.charge(1 + (length >>> Cost.ByteShift));
  }

  setU32(address: number, value: number): void {
    this.view(address, 4).setUint32(address, value, true);
  }

  setU64(address: number, value: number | bigint): void {
    this.view(address, 8).setBigUint64(address, BigInt(value), true);
  }

  path(address: number, length: number): string {
    if (length > LONGEST_PATH) fail(Errno.NameTooLong);
    const bytes = this.bytes(address, length).slice();
    if (bytes.includes(0)) fail(Errno.Invalid);
    try {
      return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    } catch {
      return fail(Errno.IllegalBytes);
    }
  }

  /** The buffers of an `iovec` array. Each is paid for as it is reached. */
  *buffers(address: number, count: number): Generator<Uint8Array> {
    if (count > MOST_BUFFERS) fail(Errno.Invalid);
    for (let entry = address; entry < address + 8 * count; entry += 8) {
      const view = this.view(entry, 8);
      yield this.bytes(view.getUint32(entry, true), view.getUint32(entry + 4, true));
    }
  }

  sleep(milliseconds: number): void {
    const governor = this.state?.governor ?? new Governor(resolveLimits({ timeoutMs: Infinity }));
    governor.sleep(milliseconds);
  }

  open(descriptor: Descriptor): number {
    this.files.charge(DESCRIPTOR_BYTES);
    while (this.descriptors.has(this.lowestFree)) this.lowestFree++;
    this.descriptors.set(this.lowestFree, descriptor);
    descriptor.node.opens++;
    return this.lowestFree;
  }

  close(number: number): void {
    const descriptor = this.descriptor(number);
    this.forget(number);
    this.setListing(descriptor, []);
    this.files.charge(-DESCRIPTOR_BYTES);
    descriptor.node.opens--;
    this.files.releaseIfUnused(descriptor.node);
  }

  renumber(from: number, to: number): void {
    const descriptor = this.descriptor(from);
    if (from === to) return;
    this.close(to);
    this.descriptors.set(to, descriptor);
    this.forget(from);
  }

  setListing(descriptor: Descriptor, listing: readonly ListedEntry[]): void {
    this.files.charge(listingBytes(listing) - listingBytes(descriptor.listing));
    descriptor.listing = listing;
  }

  descriptor(number: number): Descriptor {
    return this.descriptors.get(number) ?? fail(Errno.BadDescriptor);
  }

  directory(number: number): Node {
    const { node } = this.descriptor(number);
    return node.type === FileType.Directory ? node : fail(Errno.NotDirectory);
  }

  private viewOfForeign({ buffer }: WasmMemory): DataView {
    if (buffer !== this.cachedView.buffer) this.cachedView = new DataView(buffer);
    return this.cachedView;
  }

  private forget(number: number): void {
    this.descriptors.delete(number);
    this.lowestFree = Math.min(this.lowestFree, number);
  }
}

/** System calls by name. Their `i32` arguments arrive unsigned, and one that returns has succeeded. */
export type SystemCalls = Record<string, (...values: never[]) => void>;
