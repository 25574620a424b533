// Work on whole ranges of host views, in pieces between which the clock is read.
import type { Realm } from "../../runtime/realm.ts";
import { chargeMoves, MAX_BULK_LENGTH } from "../array/elements.ts";
import { allocateBytes } from "./buffers.ts";
import type { ElementType, HostView, Numeric } from "./element-types.ts";

export function allocateView(realm: Realm, type: ElementType, length: number): HostView {
  return allocateBytes(realm, length * type.size, () => new type.View(length));
}

export function byteView(bytes: ArrayBuffer, byteOffset = 0, byteLength = bytes.byteLength): HostView {
  return new Uint8Array(bytes, byteOffset, byteLength) as unknown as HostView;
}

function part(view: HostView, start: number, count: number): HostView {
  return start === 0 && count === view.length ? view : view.subarray(start, start + count);
}

/** The host converts between the views' types. Past `MAX_BULK_LENGTH` elements the ranges must not overlap. */
export function copyRange(
  realm: Realm,
  source: HostView,
  from: number,
  target: HostView,
  to: number,
  count: number,
): void {
  if (count > 0) chargeMoves(realm, count);
  for (let done = 0; done < count; done += MAX_BULK_LENGTH) {
    const size = Math.min(count - done, MAX_BULK_LENGTH);
    realm.meter.tick(16 + size);
    target.set(part(source, from + done, size), to + done);
  }
}

/** Within one view. The ranges may overlap. */
export function moveRange(realm: Realm, view: HostView, from: number, to: number, count: number): void {
  if (count > 0) chargeMoves(realm, count);
  for (let done = 0; done < count; done += MAX_BULK_LENGTH) {
    const size = Math.min(count - done, MAX_BULK_LENGTH);
    const offset = from < to ? count - done - size : done;
    realm.meter.tick(size >> 2);
    view.copyWithin(to + offset, from + offset, from + offset + size);
  }
}

export function fillRange(realm: Realm, view: HostView, stored: Numeric, start: number, end: number): void {
  if (end > start) chargeMoves(realm, end - start);
  for (let index = start; index < end; index += MAX_BULK_LENGTH) {
    const stop = Math.min(index + MAX_BULK_LENGTH, end);
    realm.meter.tick((stop - index) >> 2);
    view.fill(stored, index, stop);
  }
}

/** The first index from `start` that holds `stored`, or -1. Each element looked at costs one unit of fuel. */
export function searchRange(realm: Realm, view: HostView, stored: Numeric, start: number): number {
  const { length } = view;
  for (let index = start; index < length; index += MAX_BULK_LENGTH) {
    const stop = Math.min(index + MAX_BULK_LENGTH, length);
    const found = part(view, 0, stop).indexOf(stored, index);
    realm.meter.charge((found < 0 ? stop : found + 1) - index);
    if (found >= 0) return found;
  }
  return -1;
}
