import { Budget } from "../../limits/budget.ts";
import { readClock } from "../../limits/clock.ts";
import { LimitError } from "../../limits/limit-error.ts";
import type { ResolvedLimits } from "../../limits/limits.ts";
import { BYTES_PER_MS, Meter } from "../../limits/meter.ts";

/** Fuel between two reads of the clock. One unit is one instruction. */
const SLICE = 1 << 18;
const DEEPEST_STACK = 1 << 28;

/** Fuel for what takes far longer than an instruction. */
export const enum Cost {
  Throw = 1_000,
  /** On the JavaScript back end: each word that is put in an exception or taken out, and each array of numbers. */
  PayloadWord = 32,
  NumberArray = 256,
  /** Bulk operations cost one unit for each 2^3 bytes, and 2^4 units for each table element. */
  ByteShift = 3,
  ElementShift = 4,
}

/** The counters that metered code on the host's engine keeps in globals. */
export interface NativeCounters {
  getFuel(): number;
  setFuel(fuel: number): void;
  getDepth(): number;
  setDepth(depth: number): void;
}

/**
 * Holds one namespace to its limits. An entry is an outermost call into the guest. Most are short, so the clock is
 * started only at an entry's first poll or call to the host: at most one slice of fuel goes untimed.
 */
export class Governor {
  readonly limits: ResolvedLimits;
  /** What is left of the slice for code of the JavaScript back end, which calls `poll` once it is negative. */
  fuel = 0;
  /** Calls into the guest that are under way. */
  calls = 0;
  /** Once set it is thrown at every later check of this entry, so swallowing it gains nothing. */
  spent: LimitError | null = null;
  peakMemoryBytes = 0;
  readonly stackDepth: number;

  private readonly countsEachEntry: boolean;
  private native: NativeCounters | null = null;
  private meter: Meter | null = null;
  private slice = 0;
  private settledFuel = 0;
  /** The part of the slice that earlier entries used. */
  private earlierFuel = 0;

  constructor(limits: ResolvedLimits) {
    this.limits = limits;
    this.stackDepth = Math.min(limits.stackDepth, DEEPEST_STACK) | 0;
    this.countsEachEntry = limits.fuel !== Infinity;
  }

  get fuelUsed(): number {
    return this.settledFuel + this.unsettledFuel();
  }

  attach(native: NativeCounters): void {
    this.native = native;
    native.setFuel(this.slice);
  }

  /** Returns the number of outer calls. Store it back in `calls` in a `finally`: a call there could overflow. */
  enter(): number {
    const outer = this.calls;
    if (outer > 0) this.checkSpent();
    else if (this.meter !== null || this.countsEachEntry) this.beginEntry();
    this.calls = outer + 1;
    return outer;
  }

  /** Pays for work done on the guest's behalf. */
  charge(units: number): void {
    if (units <= this.fuel) this.fuel = (this.fuel - units) | 0;
    else this.poll(Math.ceil(units));
  }

  /** Checks every limit, and starts a new slice. */
  poll(extraUnits = 0): void {
    this.checkSpent();
    const meter = this.startClock();
    const used = this.unsettledFuel() - this.earlierFuel + extraUnits;
    const left = this.limits.fuel - meter.budget.fuelUsed - used;
    const comingMs = this.bulkMs(Math.max(extraUnits, -(this.native?.getFuel() ?? 0)));
    this.startSlice(left);
    this.settledFuel += extraUnits;
    try {
      meter.charge(used);
      meter.poll();
      meter.expectMs(comingMs);
    } catch (error) {
      this.stop(error);
    }
  }

  /** Before and after work that costs no fuel, such as a call to the host. */
  checkClock(): void {
    this.checkSpent();
    if (this.meter === null) this.startClock();
    else if (this.meter.timeLeftMs() < 0) this.poll();
  }

  /** Blocks, but never past the time limit. */
  sleep(milliseconds: number): void {
    const end = readClock() + milliseconds;
    for (let left = milliseconds; left > 0; left = end - readClock()) {
      block(Math.min(left, this.startClock().timeLeftMs() + 1));
      this.checkClock();
    }
  }

  startClock(): Meter {
    if (this.meter !== null) return this.meter;
    const meter = new Meter();
    meter.enter(new Budget(this.limits));
    this.meter = meter;
    return meter;
  }

  checkSpent(): void {
    if (this.spent !== null) throw this.spent;
  }

  runOutOfMemory(): never {
    const error = new LimitError(`The guest needs more than its ${this.limits.memoryBytes} bytes of memory`, "memory");
    if (this.calls === 0) throw error;
    this.startClock();
    this.stop(error);
  }

  /**
   * A charge that far overdraws the slice is for a bulk instruction, which cannot be interrupted. No memory or table
   * costs more than a unit a byte to fill, so a greater charge is out of bounds, and will only trap.
   */
  private bulkMs(units: number): number {
    return units > this.peakMemoryBytes ? 0 : (units * 2 ** Cost.ByteShift) / BYTES_PER_MS;
  }

  private stop(error: unknown): never {
    if (error instanceof LimitError) {
      this.spent = error;
      this.startSlice(0);
    }
    throw error;
  }

  private beginEntry(): void {
    if (this.limits.fuel <= SLICE || this.slice < SLICE) this.startSlice(this.limits.fuel);
    else if (this.countsEachEntry) this.earlierFuel = this.unsettledFuel();
    this.meter = null;
    this.spent = null;
  }

  private unsettledFuel(): number {
    return this.slice - this.fuel + (this.native === null ? 0 : this.slice - this.native.getFuel());
  }

  /** The slice ends where the fuel does, so the limit strikes at the first charge past it. */
  private startSlice(fuelLeft: number): void {
    const used = this.unsettledFuel();
    const slice = Math.max(0, Math.min(SLICE, fuelLeft)) | 0;
    this.native?.setFuel(slice);
    this.settledFuel += used;
    this.earlierFuel = 0;
    this.slice = this.fuel = slice;
  }
}

/** A browser's main thread may not block, so there this returns at once and the caller spins. */
function block(milliseconds: number): void {
  try {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  } catch {
    return;
  }
}
