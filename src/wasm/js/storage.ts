// Operations on memories and tables that emitted code calls. Addresses and lengths arrive as unsigned host numbers.
// Each checks its whole range before it writes.

import { type DefinedType, extendsType } from "../binary/types.ts";
import { TRAPS, trap } from "../errors.ts";
import { Cost, type Governor } from "../store/governor.ts";
import type { MemoryInstance } from "../store/memory.ts";
import type { FunctionInstance } from "../store/objects.ts";
import type { TableInstance } from "../store/table.ts";

/** Up to this many bytes, a loop is faster than a call into the host's library. */
const SHORT_BYTES = 48;

function checkRange(start: number, length: number, size: number, message: Parameters<typeof trap>[0]): void {
  if (start + length > size) trap(message);
}

export function copyIntoMemory(
  memory: MemoryInstance,
  to: number,
  source: Uint8Array,
  from: number,
  length: number,
): void {
  const { bytes } = memory;
  checkRange(to, length, bytes.length, TRAPS.memoryBounds);
  checkRange(from, length, source.length, TRAPS.memoryBounds);
  if (length <= SHORT_BYTES && (source !== bytes || to <= from || to >= from + length)) {
    for (let index = 0; index < length; index++) bytes[to + index] = source[from + index];
  } else if (source === bytes) {
    bytes.copyWithin(to, from, from + length);
  } else {
    bytes.set(source.subarray(from, from + length), to);
  }
}

export function copyMemory(
  governor: Governor,
  memory: MemoryInstance,
  to: number,
  source: Uint8Array,
  from: number,
  length: number,
): void {
  if (length <= source.length) governor.charge(length >>> Cost.ByteShift);
  copyIntoMemory(memory, to, source, from, length);
}

export function fillMemory(
  governor: Governor,
  { bytes }: MemoryInstance,
  to: number,
  byte: number,
  length: number,
): void {
  checkRange(to, length, bytes.length, TRAPS.memoryBounds);
  governor.charge(length >>> Cost.ByteShift);
  if (length > SHORT_BYTES) bytes.fill(byte, to, to + length);
  else for (let index = 0; index < length; index++) bytes[to + index] = byte;
}

export function growMemory(governor: Governor, memory: MemoryInstance, count: number): number {
  governor.checkClock();
  return memory.grow(count);
}

export function getElement(table: TableInstance, index: number): unknown {
  return index < table.length ? table.get(index) : trap(TRAPS.tableBounds);
}

export function setElement(table: TableInstance, index: number, value: unknown): void {
  checkRange(index, 1, table.length, TRAPS.tableBounds);
  table.set(index, value);
}

/** The function that a `call_indirect` reaches. */
export function findCallee(table: TableInstance, index: number, type: DefinedType): FunctionInstance {
  const { elements } = table;
  const callee = (index < elements.length ? elements[index] : getElement(table, index)) as FunctionInstance | null;
  return callee !== null && (callee.type === type || extendsType(callee.type, type)) ? callee : trap(TRAPS.badCallee);
}

export function copyIntoTable(
  table: TableInstance,
  to: number,
  source: readonly unknown[],
  from: number,
  length: number,
): void {
  checkRange(to, length, table.length, TRAPS.tableBounds);
  checkRange(from, length, source.length, TRAPS.tableBounds);
  for (let index = 0; index < length; index++) table.set(to + index, source[from + index]);
}

export function initTable(
  governor: Governor,
  table: TableInstance,
  to: number,
  source: readonly unknown[],
  from: number,
  length: number,
): void {
  if (length <= source.length) governor.charge(length << Cost.ElementShift);
  copyIntoTable(table, to, source, from, length);
}

export function copyTable(
  governor: Governor,
  table: TableInstance,
  to: number,
  source: TableInstance,
  from: number,
  length: number,
): void {
  checkRange(to, length, table.length, TRAPS.tableBounds);
  checkRange(from, length, source.length, TRAPS.tableBounds);
  governor.charge(length << Cost.ElementShift);
  for (let step = 0; step < length; step++) {
    const index = to <= from ? step : length - 1 - step;
    table.set(to + index, source.get(from + index));
  }
}

export function fillTable(governor: Governor, table: TableInstance, to: number, value: unknown, length: number): void {
  checkRange(to, length, table.length, TRAPS.tableBounds);
  governor.charge(length << Cost.ElementShift);
  for (let index = 0; index < length; index++) table.set(to + index, value);
}

export function growTable(governor: Governor, table: TableInstance, value: unknown, count: number): number {
  governor.checkClock();
  return table.grow(count, value);
}

/** No other thread can reach a memory of this back end, so a plain access is atomic. This checks its alignment. */
export function aligned(address: number, width: number): number {
  return address % width === 0 ? address : trap(TRAPS.unaligned);
}

/** Returns 1 if the value differed. Otherwise nothing can wake the guest, so it sleeps, and returns 2 for a timeout. */
export function wait(governor: Governor, memory: MemoryInstance, isEqual: number, timeoutNs: number): number {
  if (!memory.type.shared) trap(TRAPS.unsharedWait);
  if (!isEqual) return 1;
  governor.sleep(timeoutNs < 0 ? Infinity : timeoutNs / 1e6);
  return 2;
}
