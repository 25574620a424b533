// The heap walker. It knows cells, scopes and shapes. Any other engine object it walks by its own fields, lists, maps
// and sets, unless it has a `trace` method. So nothing is missed unless a host closure hides it.

import { ScopeSlot } from "../bytecode/function-code.ts";
import type { Meter } from "../limits/meter.ts";
import { requireHostStack } from "../process/host-stack.ts";
import { lengthOf, unitAt } from "../regexp/host-text.ts";
import { Access, traceAccesses } from "./access.ts";
import { LARGE_BIGINT_SHAPE, SMALL_BIGINT_BYTES } from "./bigints.ts";
import type { Frame } from "./frame.ts";
import { listOf } from "./host-lists.ts";
import { expectEntry } from "./host-tables.ts";
import { HugeKeys, isHugeKey } from "./huge-keys.ts";
import {
  bytesOfCell,
  Capacity,
  DOUBLE_HOLDER_BYTES,
  LIST_BYTES,
  NO_VALUES,
  readStored,
  WORD_BYTES,
  writeSlot,
} from "./layouts.ts";
import { MarkedCells } from "./marked-cells.ts";
import { PLAIN } from "./object-class.ts";
import { Flags, type Property } from "./property.ts";
import { DICTIONARY_BYTES, ElementsKind, PROPERTY_BYTES, SHAPE_BYTES, Shape } from "./shape.ts";
import { pruneShapes } from "./shape-pruning.ts";
import { MIN_SPARE_BYTES, type Spare, shed } from "./spares.ts";
import { LONG_STRING_BYTES, LONG_STRING_SHAPE, STRING_BYTES } from "./strings.ts";
import {
  type Cell,
  type JSObject,
  Kind,
  type LargeBigInt,
  type LongString,
  type SpecialObject,
  type Value,
} from "./values.ts";
import type { Dependent, Watchpoint } from "./watchpoint.ts";

/** `trace` may call only the census's methods: while it runs, cells do not have their own shapes. */
export interface Traceable {
  trace(census: Census): void;
}

/** A reached cell has this for its shape, and a reached scope for its layout, until the census ends. */
const MARKED = new Shape(PLAIN, null, Capacity.Special, ElementsKind.None);
const BOXED_NUMBER_BYTES = 16;
const SYMBOL_BYTES = 48;
const MAP_ENTRY_BYTES = 40;
const MAX_DEPTH = 8;
const RECENT_STRINGS = 4096;
/** Shorter text is never a rope, and is mostly header. */
const MIN_SCANNED_LENGTH = 13;
/** A walk asks for this once. The parser may start one from any depth. */
const HOST_STACK_BYTES = 32 << 10;
/** Bound, so that the build does not check the stack again for each string: see scripts/guard-patterns.ts. */
const hasWideCharacter = RegExp.prototype.test.bind(/[^\0-\xff]/);

export class Census {
  hugeKeys: HugeKeys | null = null;
  private bytes = 0;
  private readonly meter: Meter;
  private readonly mark: number;
  private readonly observe: ((held: unknown) => void) | null;
  private ceiling = Infinity;
  private depth = 0;
  private lastOther: unknown = null;
  private readonly marked = new MarkedCells();
  /** Marked, and yet to be read. */
  private readonly cells: Cell[] = listOf();
  private readonly cellShapes: Shape[] = listOf();
  /** This pair is both the queue of what is yet to be read and the record of what to restore. */
  private readonly scopes: unknown[][] = listOf();
  private readonly scopeLayouts: unknown[] = listOf();
  private readonly shapes: Shape[] = listOf();
  private readonly seenShapes: Shape[] = listOf();
  private readonly others = new Set<unknown>();
  private readonly pendingOthers: object[] = listOf();
  private readonly recentStrings = new Array<string>(RECENT_STRINGS).fill("");
  /** The values of weak entries, by the key that they wait for. */
  private readonly waiting = new Map<unknown, unknown[]>();
  private readonly revived: unknown[] = listOf();
  private readonly spares = new Set<Spare>();
  private readonly watchpoints: Watchpoint[] = listOf();
  private readonly finishers: (() => void)[] = [];
  private readonly tidiers: (() => void)[] = [];

  constructor(meter: Meter, mark: number, observe: ((held: unknown) => void) | null) {
    this.meter = meter;
    this.mark = mark;
    this.observe = observe;
  }

  /** The bytes that `root` keeps alive. It gives up past `ceiling`, and then drops nothing. Spares must fit in `room`. */
  run(root: Traceable, ceiling: number, room: number): number {
    requireHostStack(HOST_STACK_BYTES);
    this.ceiling = ceiling;
    // With nothing marked, this only shows that the host's stack has room for the call that must not fail.
    this.marked.restoreShapes();
    try {
      this.visit(root);
      if (this.drain()) this.sweep(room);
    } finally {
      const { scopes, scopeLayouts } = this;
      this.marked.restoreShapes();
      for (let index = 0; index < scopes.length; index++) scopes[index][ScopeSlot.Layout] = scopeLayouts[index];
    }
    return this.bytes;
  }

  add(bytes: number): void {
    this.bytes += bytes;
  }

  /** Takes any guest value or engine object. */
  visit(held: unknown): void {
    if (typeof held === "object") {
      if (held !== null) this.visitObject(held);
    } else if (typeof held === "number") {
      if ((held | 0) !== held) this.bytes += BOXED_NUMBER_BYTES;
    } else if (typeof held === "string") {
      if (held.length > 1) this.bytes += STRING_BYTES + textBytes(held);
    } else if (typeof held === "bigint") {
      this.bytes += SMALL_BIGINT_BYTES;
    } else if (typeof held === "symbol" && this.isNew(held)) {
      this.bytes += SYMBOL_BYTES + (held.description?.length ?? 0);
    }
  }

  /** Visits a list that nothing else holds. */
  values(list: unknown[], first = 0): void {
    if (list === NO_VALUES) return;
    this.bytes += LIST_BYTES + list.length * WORD_BYTES;
    for (let index = first; index < list.length; index++) {
      if ((index & 1023) === 1023) this.meter.tick(1024);
      // Plain indexing here would meet every host kind of list, and the host would convert them all to its widest.
      const held = list.at(index);
      if (typeof held !== "string") this.visit(held);
      else if (this.isRepeated(held)) Reflect.set(list, index, this.share(held));
    }
  }

  /** As `values`, for a list whose strings a host table holds too, so that sharing them would free nothing. */
  keys(list: readonly unknown[]): void {
    this.bytes += LIST_BYTES + list.length * WORD_BYTES;
    for (let index = 0; index < list.length; index++) {
      if ((index & 1023) === 1023) this.meter.tick(1024);
      this.visit(list[index]);
    }
  }

  /** A frame's registers. The constants that runtime calls take are shared with the bytecode, and not the guest's. */
  registers(frame: Frame): void {
    const { registers, code } = frame;
    for (let index = 0; index < code.firstConstantRegister; index++) this.visit(registers[index]);
  }

  /** Ephemerons: a value lives while its key does, and the entries of dead keys are deleted. */
  weakEntries(entries: Map<Value, unknown>): void {
    this.bytes += LIST_BYTES;
    for (const [key, value] of entries) {
      this.meter.tick(8);
      if (this.isLive(key)) this.visit(value);
      else if (this.waiting.has(key)) this.waiting.get(key)?.push(value);
      else this.waiting.set(key, [value]);
    }
    this.lastly(() => {
      for (const key of entries.keys()) {
        this.meter.tick(16);
        if (!this.isLive(key)) entries.delete(key);
      }
      this.bytes += entries.size * MAP_ENTRY_BYTES;
    });
  }

  /**
   * For a shared shape that feedback or code has seen. It stays if its prototype lives, since more objects may then get it.
   * True if it is already sure to.
   */
  seenShape(shape: Shape): boolean {
    const isSure = this.tryKeep(shape);
    if (!isSure) this.seenShapes.push(shape);
    return isSure;
  }

  /** Runs once all that is live has been reached, when `isLive` gives final answers. */
  afterward(finish: () => void): void {
    this.finishers.push(finish);
  }

  /** As `afterward`, for long work that only frees memory. It runs last, so that the deadline may cut it short. */
  lastly(tidy: () => void): void {
    this.tidiers.push(tidy);
  }

  isLive(held: unknown): boolean {
    if (typeof held !== "object" || held === null) return typeof held !== "symbol" || this.others.has(held);
    if (held instanceof Shape) return held.mark === this.mark;
    if (isHeapCell(held)) return held.shape === MARKED;
    return (Array.isArray(held) && held.at(ScopeSlot.Layout) === MARKED) || this.others.has(held);
  }

  /** Keeps it on its watchpoints, without walking it. Unless something also visits it, it may be given up: see spares.ts. */
  spare(spare: Spare): void {
    this.spares.add(spare);
  }

  /** Counts a cache, which `drop` empties. */
  cache(bytes: number, drop: () => void): void {
    if (bytes < MIN_SPARE_BYTES) this.bytes += bytes;
    else this.spare({ bytes, invalidate: drop });
  }

  isKept(held: object): boolean {
    return this.spares.has(held as Spare);
  }

  watchpoint(watchpoint: Watchpoint | null): void {
    if (watchpoint !== null) this.watchpoints.push(watchpoint);
  }

  /** Objects lie near those that they were made with, so it reads on at once, as deep as the host's stack can spare. */
  private visitCell(cell: Cell): void {
    const { shape } = cell;
    if (shape === MARKED) return;
    this.marked.add(cell, shape);
    cell.shape = MARKED;
    if (this.waiting.size > 0) this.revive(cell);
    if (this.depth < MAX_DEPTH && this.bytes <= this.ceiling) {
      this.depth++;
      this.readCell(cell, shape);
      this.depth--;
    } else {
      this.cells.push(cell);
      this.cellShapes.push(shape);
    }
  }

  private visitObject(held: object): void {
    if (held === this.lastOther) return;
    if (isHeapCell(held)) {
      this.visitCell(held);
    } else if (held instanceof Shape) {
      this.visitShape(held);
    } else if (Array.isArray(held) && isScope(held)) {
      if (held[ScopeSlot.Layout] === MARKED) return;
      this.scopes.push(held);
      this.scopeLayouts.push(held[ScopeSlot.Layout]);
      held[ScopeSlot.Layout] = MARKED;
    } else {
      if (this.isNew(held)) this.pendingOthers.push(held);
      this.lastOther = held;
    }
  }

  private visitShape(shape: Shape): void {
    if (shape.mark === this.mark || shape === LONG_STRING_SHAPE || shape === LARGE_BIGINT_SHAPE) return;
    shape.mark = this.mark;
    this.shapes.push(shape);
  }

  private tryKeep(shape: Shape): boolean {
    if (!this.isLive(shape.prototype)) return false;
    this.visitShape(shape);
    return true;
  }

  private isNew(held: unknown): boolean {
    if (this.others.has(held)) return false;
    expectEntry(this.meter, this.others);
    this.others.add(held);
    if (this.waiting.size > 0) this.revive(held);
    return true;
  }

  private revive(key: unknown): void {
    for (const value of this.waiting.get(key) ?? []) this.revived.push(value);
    this.waiting.delete(key);
  }

  /** Counts a short string, unless an equal one has just been counted. The caller must then `share` it. */
  private isRepeated(text: string): boolean {
    if (text.length < 2) return false;
    const position = recentPosition(text);
    if (this.recentStrings[position] === text) return true;
    this.recentStrings[position] = text;
    this.visit(text);
    return false;
  }

  /** Short strings have no identity. Equal ones count once only because they are made the same string. */
  private share(text: string): string {
    return this.recentStrings[recentPosition(text)];
  }

  private drain(): boolean {
    const { cells, cellShapes, scopes, shapes, pendingOthers, revived, seenShapes, ceiling } = this;
    let scope = 0;
    let shape = 0;
    while (this.bytes <= ceiling) {
      this.meter.tick(8);
      if (pendingOthers.length > 0) this.readOther(pendingOthers.pop() as object);
      else if (cells.length > 0) this.readCell(cells.pop() as Cell, cellShapes.pop() as Shape);
      else if (scope < scopes.length) this.values(scopes[scope++], ScopeSlot.Parent);
      else if (shape < shapes.length) this.readShape(shapes[shape++]);
      else if (revived.length > 0) this.visit(revived.pop());
      else if (seenShapes.length > 0) this.tryKeep(seenShapes.pop() as Shape);
      else return true;
    }
    return false;
  }

  private readCell(cell: Cell, shape: Shape): void {
    this.meter.tick(8);
    if (shape === LONG_STRING_SHAPE) {
      const { elements: text, data: retained } = cell as LongString;
      this.bytes += LONG_STRING_BYTES + (retained < 0 ? -retained : textBytes(text) + retained - text.length);
      return;
    }
    if (shape === LARGE_BIGINT_SHAPE) {
      this.bytes += LONG_STRING_BYTES + (cell as LargeBigInt).data.bytes;
      return;
    }
    this.bytes += bytesOfCell(cell, shape);
    this.visitShape(shape);
    this.values(cell.spill);
    if (shape.capacity === Capacity.Special) {
      const { elements, data } = cell as SpecialObject;
      if (shape.kind === Kind.Array && elements !== NO_VALUES) trim(elements);
      if (shape.elementsKind === ElementsKind.Double) this.bytes += LIST_BYTES + elements.length * WORD_BYTES;
      else if (shape.elementsKind === ElementsKind.Tagged || elements === NO_VALUES) this.values(elements);
      else this.visit(elements);
      this.visit(data);
      return;
    }
    for (let slot = Math.min(shape.count, shape.capacity) - 1; slot >= 0; slot--) {
      const value = readStored(cell as JSObject, slot);
      if (Array.isArray(value)) this.bytes += DOUBLE_HOLDER_BYTES;
      else if (typeof value !== "string") this.visit(value);
      else if (this.isRepeated(value)) writeSlot(cell as JSObject, slot, this.share(value));
    }
  }

  private readShape(shape: Shape): void {
    // Before any pruning, which the deadline may cut short.
    shape.frozen = null;
    this.bytes += SHAPE_BYTES + (shape.keyLists?.bytes ?? 0);
    this.visit(shape.prototype);
    this.visit(shape.parent);
    shape.absentKeys?.trace(this);
    this.watchpoint(shape.keepsObjects);
    if (shape.loads !== null) traceAccesses(this, shape.loads);
    if (shape.stores !== null) traceAccesses(this, shape.stores);
    if (shape.dictionary !== null) {
      this.bytes += DICTIONARY_BYTES;
      this.visit(shape.dictionary.realm);
      this.visit(shape.dictionary.instanceShape);
      for (const property of shape.dictionary.properties.values()) this.readProperty(property);
    } else if (shape.parent !== null && shape.count > shape.parent.count) {
      if (shape.list !== shape.parent.list) this.bytes += 2 * shape.count * WORD_BYTES;
      this.readProperty(shape.lastProperty);
    }
  }

  private readProperty(property: Property): void {
    this.meter.tick(8);
    this.bytes += PROPERTY_BYTES;
    this.visit(property.key);
    if (isHugeKey(property.key)) {
      this.hugeKeys ??= new HugeKeys();
      this.hugeKeys.add(property.key);
    }
    this.watchpoint(property.watchpoint);
    const { value } = property;
    if (typeof value !== "string") this.visit(property.flags & Flags.Lazy ? null : value);
    else if (this.isRepeated(value)) property.value = this.share(value);
  }

  private readOther(held: object): void {
    this.observe?.(held);
    if (Array.isArray(held)) {
      if (!Object.isFrozen(held)) this.values(held);
    } else if (ArrayBuffer.isView(held)) {
      this.bytes += 128;
      this.visit(held.buffer);
    } else if (held instanceof ArrayBuffer) {
      this.bytes += 128 + held.byteLength;
    } else if (held instanceof Map || held instanceof Set) {
      this.bytes += 4 * LIST_BYTES + held.size * MAP_ENTRY_BYTES;
      held.forEach((value, key) => {
        this.meter.tick(4);
        this.visit(key);
        if (value !== key) this.visit(value);
      });
    } else if (isTraceable(held)) {
      held.trace(this);
    } else {
      const fields = Object.values(held);
      this.bytes += (3 + fields.length) * WORD_BYTES;
      for (const field of fields) this.visit(field);
    }
  }

  /** Drops what is only held weakly. */
  private sweep(room: number): void {
    for (const finish of this.finishers) finish();
    const isLiveShape = (shape: Shape): boolean => shape.mark === this.mark;
    const isLiveDependent = (dependent: Dependent): boolean =>
      this.isKept(dependent) || this.isLive(dependent instanceof Access ? dependent.shape : dependent);
    for (const watchpoint of this.watchpoints) watchpoint.sweep(isLiveDependent);
    pruneShapes(this.meter, this.shapes, isLiveShape);
    for (const tidy of this.tidiers) tidy();
    this.makeRoom(room);
  }

  private makeRoom(room: number): void {
    for (const { bytes } of this.spares) this.bytes += bytes;
    if (this.bytes <= room) return;
    const unused = [...this.spares].filter((spare) => !this.isLive(spare));
    this.bytes -= shed(unused, this.bytes - room);
  }
}

function recentPosition(text: string): number {
  const length = lengthOf(text);
  return (
    (length * 961 + unitAt(text, 0) * 31 + unitAt(text, length >> 1) * 127 + unitAt(text, length - 1)) % RECENT_STRINGS
  );
}

/** A host list keeps its room as `pop` empties it. Setting its length gives back all but a bounded share. */
function trim(list: unknown[]): void {
  const { length } = list;
  list.length = length;
}

function isHeapCell(held: object): held is Cell {
  return (held as Cell).spill !== undefined && (held as Cell).shape instanceof Shape;
}

export function isScope(list: readonly unknown[]): boolean {
  return list.length >= ScopeSlot.FirstVariable && isLayout(list.at(ScopeSlot.Layout));
}

function isLayout(held: unknown): boolean {
  return held === MARKED || (typeof held === "object" && held !== null && Object.hasOwn(held, "initialValues"));
}

function isTraceable(held: object): held is Traceable {
  const { trace } = held as Partial<Traceable>;
  return typeof trace === "function" && trace !== (Object.prototype as Partial<Traceable>).trace;
}

/** The test also flattens the text. It takes no time on text that the host stores in single bytes. */
function textBytes(text: string): number {
  if (text.length < MIN_SCANNED_LENGTH) return text.length;
  return hasWideCharacter(text) ? 2 * text.length : text.length;
}
