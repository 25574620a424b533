import {
  byteSize,
  type DefinedType,
  extendsType,
  Heap,
  type HeapType,
  isReference,
  Type,
  type ValueType,
} from "../binary/types.ts";
import { TRAPS, trap } from "../errors.ts";
import type { Account } from "../store/account.ts";
import { Cost } from "../store/governor.ts";
import { ExceptionInstance, FunctionInstance, type FunctionOwner, GcObject, type Slots } from "../store/objects.ts";
import { isI31 } from "../store/store.ts";
import type { Machine } from "./machine.ts";
import { wordCount } from "./words.ts";

const OBJECT_BYTES = 112;
const TYPED_ARRAY_BYTES = 200;
/** A slot that can hold anything, with a share of the box that a float in it needs. */
const SLOT_BYTES = 12;
const LARGEST_ARRAY_BYTES = 2 ** 30;
const MOST_REFERENCES = 2 ** 25;
/** The next census comes no sooner than this share of the live size, so that censuses cost linear time. */
const CENSUS_SPACING = 1 / 8;

/** The slots of one array element. A float is kept as its bits, so that segments copy straight in. */
export function elementSlots(element: ValueType): number {
  return element === Type.F64 ? 2 : wordCount(element);
}

function sizeOf({ slots }: GcObject): number {
  return Array.isArray(slots) ? OBJECT_BYTES + SLOT_BYTES * slots.length : TYPED_ARRAY_BYTES + slots.byteLength;
}

/** Makes one instance's structs and arrays, and counts those that are alive against its memory limit. */
export class GcHeap {
  private readonly machine: Machine;
  private readonly account: Account;
  private readonly owner: FunctionOwner;
  /** What the last census found, and what has been allocated since. Both are on the account. */
  private liveBytes = 0;
  private newBytes = 0;

  constructor(machine: Machine, account: Account, owner: FunctionOwner) {
    this.machine = machine;
    this.account = account;
    this.owner = owner;
    account.reclaim = () => this.reclaim([]);
  }

  newStruct(type: DefinedType, ...words: unknown[]): GcObject {
    this.reserve(OBJECT_BYTES + SLOT_BYTES * words.length, words);
    return new GcObject(type, words, 0);
  }

  newArray(type: DefinedType, length: number, ...words: unknown[]): GcObject {
    const array = this.allocateArray(type, length >>> 0, words);
    if (words.some((word) => word !== 0) || Array.isArray(array.slots)) this.fill(array, 0, length, ...words);
    return array;
  }

  newFixedArray(type: DefinedType, ...words: unknown[]): GcObject {
    const array = this.allocateArray(type, words.length / elementSlots(type.fields[0].type), words);
    for (let index = 0; index < words.length; index++) array.slots[index] = words[index];
    return array;
  }

  newArrayFrom(type: DefinedType, segment: Uint8Array | unknown[], from: number, length: number): GcObject {
    checkSegment(type, segment, from, length);
    const array = this.allocateArray(type, length >>> 0, []);
    this.init(array, 0, segment, from, length);
    return array;
  }

  init(array: GcObject | null, to: number, segment: Uint8Array | unknown[], from: number, length: number): void {
    const { type, slots } = this.range(array, to, length);
    checkSegment(type, segment, from, length);
    if (Array.isArray(segment)) {
      for (let index = 0; index < length; index++) slots[to + index] = segment[from + index];
    } else if (!Array.isArray(slots)) {
      const size = byteSize(type.fields[0].type);
      new Uint8Array(slots.buffer).set(segment.subarray(from, from + length * size), to * size);
    }
  }

  fill(array: GcObject | null, to: number, length: number, ...words: unknown[]): void {
    const { slots } = this.range(array, to, length);
    const count = words.length;
    if (count === 1) (slots as unknown[]).fill(words[0], to, to + length);
    else for (let index = to * count; index < (to + length) * count; index++) slots[index] = words[index % count];
  }

  copy(target: GcObject | null, to: number, source: GcObject | null, from: number, length: number): void {
    const { slots, type } = this.range(target, to, length);
    const sourceSlots = this.range(source, from, length).slots;
    const count = elementSlots(type.fields[0].type);
    if (!Array.isArray(slots) && !Array.isArray(sourceSlots)) {
      slots.set(sourceSlots.subarray(from * count, (from + length) * count), to * count);
      return;
    }
    for (let step = 0; step < length; step++) {
      const index = to <= from ? step : length - 1 - step;
      slots[to + index] = sourceSlots[from + index];
    }
  }

  /** Counts an exception that the guest has taken a reference to, which it can then keep. */
  keep(exception: ExceptionInstance): ExceptionInstance {
    this.reserve(OBJECT_BYTES + SLOT_BYTES * exception.values.length, [exception]);
    return exception;
  }

  /** Checks a range of an array, and pays for going over it. */
  private range(array: GcObject | null, start: number, length: number): GcObject {
    const object = array ?? trap(TRAPS.nullReference);
    if ((start >>> 0) + (length >>> 0) > object.length) trap(TRAPS.arrayBounds);
    this.machine.governor.charge((length * byteSize(object.type.fields[0].type)) >>> Cost.ByteShift);
    return object;
  }

  private allocateArray(type: DefinedType, length: number, held: unknown[]): GcObject {
    const element = type.fields[0].type;
    const bytes = length * byteSize(element);
    if (bytes > LARGEST_ARRAY_BYTES || (isReference(element) && length > MOST_REFERENCES)) {
      this.reserve(bytes, held);
      trap(TRAPS.arrayTooLarge);
    }
    this.reserve(isReference(element) ? OBJECT_BYTES + SLOT_BYTES * length : TYPED_ARRAY_BYTES + bytes, held);
    this.machine.governor.charge((bytes >>> Cost.ByteShift) + (isReference(element) ? 0 : Cost.NumberArray));
    let slots: Slots;
    if (isReference(element)) slots = new Array(length).fill(null);
    else if (element === Type.I8) slots = new Int8Array(length);
    else slots = element === Type.I16 ? new Int16Array(length) : new Int32Array(bytes / 4);
    return new GcObject(type, slots, length);
  }

  /** `held` is what the new object will point to, which may be nowhere else by now. */
  private reserve(bytes: number, held: unknown[]): void {
    const { account } = this;
    if (bytes > account.room && this.newBytes + bytes >= this.liveBytes * CENSUS_SPACING) {
      this.reclaim(held);
      if (bytes > account.room) this.machine.governor.runOutOfMemory();
    }
    this.newBytes += bytes;
    account.bytes += bytes;
  }

  private reclaim(held: unknown[]): void {
    if (this.liveBytes + this.newBytes === 0) return;
    const live = this.census(held);
    this.account.add(live - this.liveBytes - this.newBytes);
    this.liveBytes = live;
    this.newBytes = 0;
  }

  /** Measures what this instance and the running functions can reach. Linear in that. */
  private census(held: unknown[]): number {
    const { machine } = this;
    if (machine.governor.calls > 0) machine.governor.checkClock();
    const mark = ++machine.censusCount;
    const owners = new Set([this.owner]);
    const pending: Iterable<unknown>[] = [held, this.owner.roots(), machine.roots()];
    let bytes = 0;
    for (let values = pending.pop(); values !== undefined; values = pending.pop()) {
      for (const value of values) {
        if (value instanceof GcObject && value.mark !== mark) {
          value.mark = mark;
          bytes += sizeOf(value);
          if (Array.isArray(value.slots)) pending.push(value.slots);
        } else if (value instanceof ExceptionInstance && value.mark !== mark) {
          value.mark = mark;
          bytes += OBJECT_BYTES + SLOT_BYTES * value.values.length;
          pending.push(value.values);
        } else if (value instanceof FunctionInstance && value.owner !== null && !owners.has(value.owner)) {
          owners.add(value.owner);
          pending.push(value.owner.roots());
        }
      }
    }
    return bytes;
  }
}

function checkSegment(type: DefinedType, segment: Uint8Array | unknown[], from: number, length: number): void {
  const size = Array.isArray(segment) ? 1 : byteSize(type.fields[0].type);
  if ((from >>> 0) + (length >>> 0) * size > segment.length) trap(TRAPS.segmentBounds);
}

export function nonNull<Value>(value: Value | null): Value {
  return value === null ? trap(TRAPS.nullReference) : value;
}

/** The slots of an array that has an element at `index`. */
export function slotsAt(array: GcObject | null, index: number): Slots {
  const { length, slots } = nonNull(array);
  return index >= 0 && index < length ? slots : trap(TRAPS.arrayBounds);
}

export function hasDefinedType(value: unknown, type: DefinedType): number {
  if (!(value instanceof GcObject || value instanceof FunctionInstance)) return 0;
  return value.type === type || extendsType(value.type, type) ? 1 : 0;
}

/** For a value that is not null, and that is of the hierarchy of `heap`. */
export function hasAbstractType(value: unknown, heap: HeapType): number {
  const isObject = value instanceof GcObject;
  if (heap === Heap.Struct || heap === Heap.Array) return Number(isObject && value.type.kind === heap);
  if (heap === Heap.I31 || heap === Heap.Eq) return Number(isI31(value) || (isObject && heap === Heap.Eq));
  return Number(heap < Heap.None);
}
