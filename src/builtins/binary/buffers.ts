// The storage behind ArrayBuffer and SharedArrayBuffer. With one agent, both are ordinary host buffers.
import { BYTES_PER_MS } from "../../limits/meter.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { JSObject, SpecialObject, Value } from "../../runtime/values.ts";
import { BALLAST_BYTES, Ballast, countResizable } from "./ballast.ts";
import type { Waiter } from "./waiters.ts";

/** So every length, offset and index is a 32-bit integer. */
export const MAX_BYTE_LENGTH = 2 ** 31 - 1;
/** The most that a guest may state as `maxByteLength`. */
const MAX_STATED_BYTE_LENGTH = 2 ** 33;
/** The host's own objects for one buffer. */
const BUFFER_BYTES = 256;
/** Clearing this many bytes costs one unit of fuel. */
const BYTES_PER_UNIT = 64;

export class BufferData {
  /** Views track it, so it is resized and detached in place. */
  readonly bytes: ArrayBuffer;
  /** `null` if its length is fixed. */
  readonly maxByteLength: number | null;
  /** `null` if its length is fixed. */
  readonly ballast: Ballast | null;
  isDetached = false;
  /** Of `Atomics.waitAsync`, by byte offset, oldest first. */
  waiters: Map<number, Set<Waiter>> | null = null;

  constructor(bytes: ArrayBuffer, maxByteLength: number | null = null, ballast: Ballast | null = null) {
    this.bytes = bytes;
    this.maxByteLength = maxByteLength;
    this.ballast = ballast;
  }
}

export type JSArrayBuffer = SpecialObject<BufferData>;

export const ARRAY_BUFFER = new ObjectClass<BufferData>("ArrayBuffer");
export const SHARED_ARRAY_BUFFER = new ObjectClass<BufferData>("SharedArrayBuffer");

/** Shared or not. */
export function isAnyArrayBuffer(value: Value): value is JSArrayBuffer {
  return ARRAY_BUFFER.is(value) || SHARED_ARRAY_BUFFER.is(value);
}

export function isShared(buffer: JSArrayBuffer): boolean {
  return buffer.shape.objectClass === SHARED_ARRAY_BUFFER;
}

export function requireAttached(realm: Realm, buffer: JSArrayBuffer, method: string): void {
  if (buffer.data.isDetached) throw realm.typeError(`Cannot perform ${method} on a detached ArrayBuffer`);
}

/** Pays for `byteCount` new bytes, and then runs `allocate`, whose failure the guest sees as a RangeError. */
export function allocateBytes<Result>(realm: Realm, byteCount: number, allocate: () => Result): Result {
  if (byteCount > MAX_BYTE_LENGTH) throw tooLarge(realm);
  realm.meter.charge(16 + Math.floor(byteCount / BYTES_PER_UNIT));
  realm.meter.reserve(BUFFER_BYTES + byteCount);
  realm.meter.tick(128);
  try {
    return allocate();
  } catch (thrown) {
    throw thrown instanceof RangeError ? realm.rangeError("Array buffer allocation failed") : thrown;
  }
}

function tooLarge(realm: Realm): unknown {
  return realm.rangeError(`Array buffer allocation failed: the most is ${MAX_BYTE_LENGTH} bytes`);
}

/** CreateByteDataBlock. */
export function allocateBufferData(realm: Realm, byteLength: number, maxByteLength: number | null): BufferData {
  if (maxByteLength === null)
    return new BufferData(allocateBytes(realm, byteLength, () => new ArrayBuffer(byteLength)));
  if (maxByteLength > MAX_STATED_BYTE_LENGTH) throw tooLarge(realm);
  const options = { maxByteLength: Math.min(maxByteLength, MAX_BYTE_LENGTH) };
  const tally = countResizable(realm);
  const ballast = realm.root(allocateBytes(realm, BALLAST_BYTES, () => new Ballast(tally)));
  const bytes = allocateBytes(realm, byteLength, () => new ArrayBuffer(byteLength, options));
  return new BufferData(bytes, maxByteLength, ballast);
}

export function wrapBufferData(
  realm: Realm,
  data: BufferData,
  prototype: JSObject = realm.intrinsic("ArrayBuffer.prototype"),
): JSArrayBuffer {
  return createSpecial(realm, ARRAY_BUFFER, prototype, data);
}

export function resizeBuffer(realm: Realm, { bytes }: BufferData, byteLength: number): void {
  if (byteLength > MAX_BYTE_LENGTH) throw tooLarge(realm);
  const change = Math.abs(byteLength - bytes.byteLength);
  realm.meter.tick(1024 + (change >> 4));
  realm.meter.expectMs(change / BYTES_PER_MS);
  allocateBytes(realm, Math.max(byteLength - bytes.byteLength, 0), () => bytes.resize(byteLength));
}

/** Empties the buffer and every view of it. Gives a host buffer that now owns the bytes. */
export function detachArrayBuffer(buffer: JSArrayBuffer): ArrayBuffer {
  const { data } = buffer;
  if (data.isDetached) return new ArrayBuffer(0);
  const moved = structuredClone(data.bytes, { transfer: [data.bytes] });
  data.isDetached = true;
  return moved;
}

/** The internal slots that typed arrays and data views share. */
export interface ViewRange {
  readonly byteOffset: number;
  /** `null` while it tracks the length of its buffer. */
  readonly byteLength: number | null;
}

export function isRangeOutOfBounds({ byteOffset, byteLength }: ViewRange, buffer: BufferData): boolean {
  return buffer.isDetached || byteOffset + (byteLength ?? 0) > buffer.bytes.byteLength;
}

export function outOfBoundsError(realm: Realm, buffer: BufferData, method: string): unknown {
  const cause = buffer.isDetached ? "a detached ArrayBuffer" : "a view that is out of its buffer's bounds";
  return realm.typeError(`Cannot perform ${method} on ${cause}`);
}
