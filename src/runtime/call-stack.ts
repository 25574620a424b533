import { FunctionKind } from "../bytecode/function-code.ts";
import { requireHostStack } from "../process/host-stack.ts";
import {
  type CallPoint,
  INTERPRETER_POINT,
  INTERPRETER_SLOTS,
  POINT_BITS,
  PointTable,
  Position,
} from "./call-points.ts";
import type { Census } from "./census.ts";
import type { GuestThrow } from "./errors.ts";
import type { Executable } from "./executable.ts";
import type { Frame } from "./frame.ts";
import { emptyList, listOf } from "./host-lists.ts";
import type { Realm } from "./realm.ts";
import type { Value } from "./values.ts";

/** Compiled code runs only while `top` is below this. A slot stands for about this many bytes of the host's stack. */
const HOST_STACK_SHARE = 4000;
export const HOST_BYTES_PER_SLOT = 64;
/** The most guest frames that one compiled frame can stand for. */
export const MAX_INLINED_FRAMES = 12;
/**
 * How deep accessors, built-ins and the host may call back into the guest. A level takes about 2 kB of the host's stack
 * before the host has optimized it, so a built-in that takes much more counts as a level itself.
 */
const MAX_REENTRIES = 400;
/** From this level on only the interpreter runs, in every tier, and it makes what calls it can without re-entry: see driver.ts. */
export const DEEP_REENTRIES = 200;
/**
 * Some levels take twice as much, so the host's stack may end before the cap. A guest could then choose where it ends:
 * half-way through a change, or inside a host function. So from this level on the stack is probed, once in so many levels.
 */
const PROBED_REENTRIES = 96;
const LEVELS_PER_PROBE = 8;
/** For those levels, and 60 kB for whatever the last of them calls. Compiled frames have their share besides. */
const PROBED_BYTES = 96 << 10;

const NO_MARKS = new Int32Array(0);
/** Not by `**`, which gives a double. A field that turns double makes the host discard all code that uses a stack. */
const MAX_AGE = (1 << (31 - POINT_BITS)) - 1;

/** The guest's stack: interpreter frames in a list, compiled frames in `marks` and `slots`, and the temporaries of built-ins. */
export class CallStack {
  top = 0;
  /** Compiled code must not take `top` past this. It leaves the rest, and the exact depth check, to the interpreter. */
  limit = 0;
  /** These two get their full size before the first code is compiled. A frame's mark is at its base: see call-points.ts. */
  marks = NO_MARKS;
  readonly slots: unknown[] = emptyList();
  readonly points = new PointTable();
  /** Takes variables from a part of a huge function to its caller, with nothing run between: see emit/parts.ts. */
  readonly carrier: unknown[] = emptyList();
  frame: Frame | null = null;
  reentries = 0;
  /** The part of `reentries` that interpreter frames hold: see `Frame.reentries`. */
  heldReentries = 0;
  rootCount = 0;
  /** Set just before a constructor that reads it is entered, and taken by that constructor at once. */
  newTarget: Value = undefined;
  maxDepth = 0;
  /** A frame up to this deep cannot reach the limit, whatever compiled frames there are. */
  safeDepth = 0;
  /** The functions that have got a spare frame since `renewRoots`. */
  readonly spareOwners = listOf<Executable>();
  private readonly roots: unknown[] = emptyList();
  private lastAge = 0;
  /** The level of the last probe. It stands until a lower level is entered again, since the way down may then differ. */
  private probedLevel = 0;

  constructor() {
    this.setMaxDepth(10_000);
  }

  setMaxDepth(maxDepth: number): void {
    this.maxDepth = Math.min(maxDepth, 2 ** 29) | 0;
    this.safeDepth = this.maxDepth - HOST_STACK_SHARE - 2 * MAX_INLINED_FRAMES;
    this.updateLimit();
  }

  updateLimit(): void {
    this.setLimitAt(this.frame?.depth ?? 0);
  }

  get isDeep(): boolean {
    return this.reentries >= DEEP_REENTRIES;
  }

  allocateSlots(): void {
    if (this.marks !== NO_MARKS) return;
    this.marks = new Int32Array(HOST_STACK_SHARE + INTERPRETER_SLOTS);
    this.renewRoots();
  }

  /** Accounts for one run of the interpreter's loop. The caller restores `top`. */
  reserveInterpreter(): void {
    const { top, marks } = this;
    if (top >= HOST_STACK_SHARE) return;
    if (top < marks.length) marks[top] = INTERPRETER_POINT.id;
    this.top = top + INTERPRETER_SLOTS;
  }

  push(frame: Frame): void {
    const parent = this.frame;
    const depth = parent === null ? 1 : parent.depth + 1;
    if (depth > this.safeDepth) this.checkDepth(frame, depth);
    frame.parent = parent;
    frame.depth = depth;
    frame.base = this.top;
    this.frame = frame;
  }

  /** The frames that an exit has rebuilt for inlined calls, outermost first. */
  pushInlined(frames: readonly Frame[]): void {
    for (const frame of frames) {
      this.push(frame);
      // A twin stands for a built-in, which is no guest frame.
      if (frame.code.template.kind === FunctionKind.BuiltIn) frame.depth--;
      this.holdReentries(frame.reentries);
    }
  }

  holdReentries(count: number): void {
    this.reentries += count;
    this.heldReentries += count;
  }

  /** Counts a level of recursion in the engine itself. An exception may skip the `leave`: whoever catches it resets the count. */
  enter(realm: Realm): void {
    if (this.reentries >= PROBED_REENTRIES) this.enterDeep(realm);
    this.reentries++;
  }

  leave(): void {
    this.reentries--;
  }

  root<Held>(held: Held): Held {
    if (this.rootCount < this.roots.length) this.roots[this.rootCount] = held;
    else this.roots.push(held);
    this.rootCount++;
    return held;
  }

  /**
   * Storing a young object in an old list takes the slow path of the host's write barrier, and a stale entry keeps
   * garbage alive. Cutting these lists and letting them grow again moves their contents to young memory. Spare frames are
   * dropped for the same two reasons.
   */
  renewRoots(): void {
    const { slots, marks } = this;
    for (const owner of this.spareOwners) owner.spareFrame = null;
    this.spareOwners.length = 0;
    this.roots.length = this.rootCount;
    slots.length = Math.min(this.top, slots.length);
    while (slots.length < marks.length) slots.push(undefined);
  }

  takeNewTarget(): Value {
    const { newTarget } = this;
    this.newTarget = undefined;
    return newTarget;
  }

  /** The realm of a guest frame of any tier, where 0 is the innermost. */
  realmAt(depth: number): Realm | undefined {
    let left = depth;
    return this.findFrame(() => left-- === 0)?.realm;
  }

  /** The innermost guest frames, of every tier. */
  positions(most: number): Position[] {
    const positions = listOf<Position>();
    if (most > 0) this.findFrame((position) => positions.push(position) >= most);
    return positions;
  }

  /** Compiled frames are of one age if they have waited in their calls through the same runs of this. Moving on resets a mark's age. */
  countAges(): number {
    const ages = new Set<number>();
    this.lastAge = (this.lastAge % MAX_AGE) + 1;
    this.forEachCompiledFrame(0, this.top, (point, base) => {
      if (point === INTERPRETER_POINT) return;
      if (this.marks[base] === point.id) this.marks[base] |= this.lastAge << POINT_BITS;
      ages.add(this.marks[base] >> POINT_BITS);
    });
    return ages.size;
  }

  trace(census: Census): void {
    this.renewRoots();
    for (const held of this.roots) census.visit(held);
    for (let frame = this.frame; frame !== null; frame = frame.parent) census.visit(frame);
    this.forEachCompiledFrame(0, this.top, (point, base) => {
      census.visit(point.owner);
      for (let offset = 0; offset < point.size; offset++) {
        if (point.roots.includes(offset)) census.visit(this.slots[base + offset]);
        else this.slots[base + offset] = undefined;
      }
    });
    this.marks.fill(INTERPRETER_POINT.id, this.top);
    census.lastly(() => this.points.sweep(census));
    this.carrier.fill(undefined);
  }

  /** Goes through guest frames from the innermost. For an inlined one it gives the outer function, of the same realm. */
  private findFrame(isWanted: (position: Position) => boolean): Executable | undefined {
    for (let frame: Frame | null = this.frame, top = this.top; ; top = frame.base, frame = frame.parent) {
      const points: CallPoint[] = [];
      this.forEachCompiledFrame(frame?.base ?? 0, top, (point) => points.push(point));
      for (const { positions, owner } of points.reverse()) if (positions.some(isWanted)) return owner?.executable;
      if (frame === null) return undefined;
      const { code, pc, executable } = frame;
      if (code.template.kind !== FunctionKind.BuiltIn && isWanted(new Position(code, pc))) return executable;
    }
  }

  private forEachCompiledFrame(from: number, to: number, visit: (point: CallPoint, base: number) => void): void {
    for (let base = from; base < Math.min(to, this.marks.length); ) {
      const point = this.points.at(this.marks[base]);
      // The clock can run out in an operation that sets no point. The trace then lacks that frame.
      if (point === null || point.size === 0) return;
      visit(point, base);
      base += point.size;
    }
  }

  private checkDepth(frame: Frame, depth: number): void {
    const { realm } = frame.executable;
    realm.meter.allocate(frame.bytes);
    if (depth + this.top > this.maxDepth) {
      let exact = depth;
      this.forEachCompiledFrame(0, this.top, (point) => {
        exact += point.positions.length;
      });
      realm.meter.tick(this.top >> 2);
      if (exact > this.maxDepth) throw stackOverflow(realm);
    }
    this.setLimitAt(depth);
  }

  private setLimitAt(depth: number): void {
    this.limit = this.isDeep ? 0 : Math.min(HOST_STACK_SHARE, this.maxDepth - depth - MAX_INLINED_FRAMES);
  }

  private enterDeep(realm: Realm): void {
    const { reentries, probedLevel } = this;
    if (reentries >= MAX_REENTRIES) throw stackOverflow(realm);
    if (reentries >= DEEP_REENTRIES - 1) this.limit = 0;
    if (reentries >= probedLevel && reentries < probedLevel + LEVELS_PER_PROBE) return;
    const compiledSlots = this.isDeep ? 0 : Math.max(0, HOST_STACK_SHARE - this.top);
    const bytes = PROBED_BYTES + compiledSlots * HOST_BYTES_PER_SLOT;
    realm.meter.tick(bytes >> 7);
    try {
      requireHostStack(bytes);
    } catch {
      throw stackOverflow(realm);
    }
    this.probedLevel = reentries;
  }
}

export function stackOverflow(realm: Realm): GuestThrow {
  return realm.rangeError("Maximum call stack size exceeded");
}
