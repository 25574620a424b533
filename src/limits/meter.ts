import { noteLongRun } from "../process/samples.ts";
import { Budget, DOUBLE_ZERO } from "./budget.ts";
import { readClock } from "./clock.ts";
import { type ClockKind, LimitError, type LimitKind } from "./limit-error.ts";
import { resolveLimits } from "./limits.ts";

/** Work between two reads of the clock. One unit is about one bytecode, or a few nanoseconds. */
const SLICE = 1 << 14;
/** Any later, and a tight loop has already set the host to compiling the interpreter, in vain. */
const LONG_RUN_FUEL = SLICE;
const LONG_RUN_SPARE_MS = 2000;
/** A small program uses this fuel in under a second, and any other first uses the time. That is read once for each step. */
const LONG_LIFE_FUEL = 2 ** 31;
const LONG_LIFE_MS = 3000;
const MILESTONE_STEP_FUEL = 2 ** 24;
/** Less than the host allocates between two collections of its young objects. */
const CHURN_BYTES = 1 << 22;
/** Below this size an allocation is only counted, and the next poll checks the limit. */
const LARGE_BYTES = 1 << 14;
/** The next census comes no sooner than this share of the live size, so that censuses cost linear time. */
const CENSUS_SPACING = 1 / 8;
/** Room past the limit, granted once, so that a full sandbox can still run the code that frees it. */
const RESERVE_BYTES = 1 << 18;
/** How far past the deadline a step that cannot be interrupted may be expected to end. */
const TOLERATED_OVERRUN_MS = 15;
/** About what the host can get from the system and fill, in a millisecond. */
export const BYTES_PER_MS = 640 * 1024;
const LONG_LIST_LENGTH = 1 << 19;
/** A word, in a list that gains half its length in spare room. */
const MOVED_BYTES_PER_ITEM = 12;
/** Far below the limit no census is needed, so the peak is sampled at about these two amounts of growth. */
const FIRST_SAMPLE_BYTES = 1 << 21;
const LAST_SAMPLE_BYTES = 1 << 24;
/** Only a census drops what is held weakly. So with no limit one still follows this much growth, or the live size if greater. */
const TIDY_BYTES = 1 << 27;

/** What the meter asks of the engine that it limits. */
export interface Metered {
  /** Walks the heap. May stop early, once past `ceiling`. Drops what it can spare, if that brings it within `room`. */
  measureLiveBytes(ceiling: number, room: number): number;
  describeStack(): string;
  /** A budget with a finite amount of fuel is being entered. */
  onFuelLimit?(): void;
  /** Live data and garbage together have reached the limit. A census follows. */
  onHeapFull?(): void;
  /** Called once, when the guest has run for a while and has time to spare for work that pays off later. */
  onLongRun?(): void;
  /** It has run for so long that the best code repays making it again. */
  onLongLife?(): void;
  /** After each few MiB of small allocations. */
  onChurn?(): void;
}

const NOTHING_METERED: Metered = { measureLiveBytes: () => 0, describeStack: () => "" };
const UNLIMITED = resolveLimits({ timeoutMs: Infinity, memoryBytes: Infinity });

/** Counts fuel, time and memory for one sandbox, against the budget of whichever entry is running. */
export class Meter {
  /** What is left of the current slice. Hot code subtracts from it, and calls `poll` once it is negative. */
  fuel = SLICE;
  /** Bytes allocated since the last poll. Hot code adds to it. Like `fuel`, it stays a small integer. */
  allocated = 0;
  /** Counts polls, and wraps. */
  polls = 0;
  budget = new Budget(UNLIMITED, 0);
  peakMemoryBytes = DOUBLE_ZERO;
  /** The last reading of `readClock`: while a guest runs, it is at most one slice old. */
  clock = DOUBLE_ZERO;
  /** Runs before each check of the clock. It may spend the budget, and must not throw. */
  onPoll: (() => void) | null = null;
  /** Any one unit of the engine's work may be slow, so each `charge` and `tick` reads the clock. */
  isWary = false;

  private readonly subject: Metered;
  private slice = SLICE;
  private ticksLeft = SLICE;
  private settledFuel = DOUBLE_ZERO;
  private settledCpuMs = DOUBLE_ZERO;
  private runningSince = DOUBLE_ZERO;
  private churnLeft = CHURN_BYTES;
  private depth = 0;
  private isLongRun = false;
  private nextMilestoneFuel = LONG_RUN_FUEL - 0.5;
  private liveBytes = DOUBLE_ZERO;
  private bytesSinceCensus = DOUBLE_ZERO;
  private reserveCeiling = DOUBLE_ZERO;
  private nextSampleBytes = FIRST_SAMPLE_BYTES + 0.5;
  private nextTidyBytes = TIDY_BYTES + 0.5;
  private isMeasuring = false;

  constructor(subject: Metered = NOTHING_METERED) {
    this.subject = subject;
  }

  /** Over the meter's life. */
  get fuelUsed(): number {
    return this.settledFuel + this.slice - this.fuel;
  }

  /** Over the meter's life. */
  get cpuMs(): number {
    return this.settledCpuMs + (this.depth > 0 ? readClock() - this.runningSince : 0);
  }

  /** Pays for work whose amount depends only on source and values. Call it before mutating: it may throw. */
  charge(units: number): void {
    if (this.isWary) this.checkClock();
    const left = this.fuel - units;
    if (left >= 0) {
      this.fuel = left | 0;
      return;
    }
    this.addFuel(Math.ceil(units));
    this.poll();
  }

  /** Watches the clock during work that depends on the engine's state, such as compiling. Costs no fuel. */
  tick(units: number): void {
    const left = this.ticksLeft - units;
    this.ticksLeft = left >= 0 ? left | 0 : SLICE;
    if (left < 0 || this.isWary) this.checkClock();
  }

  /** Call it before a step that cannot be interrupted. If the step would end well past the deadline, time is up now. */
  expectMs(durationMs: number): void {
    if (durationMs > TOLERATED_OVERRUN_MS) this.checkClock(durationMs - TOLERATED_OVERRUN_MS);
  }

  /**
   * Call it when a list is growing to this length, an item at a time. The host moves a list as it sees fit, in one step,
   * so the entry keeps the time for that in hand from here on.
   */
  expectGrowth(length: number): void {
    if (length >= LONG_LIST_LENGTH) this.keepInHand((length * MOVED_BYTES_PER_ITEM) / BYTES_PER_MS);
  }

  /** For a step that cannot be interrupted, and may come at any time from here on. */
  keepInHand(durationMs: number): void {
    const { budget } = this;
    budget.marginMs = Math.max(budget.marginMs, (durationMs | 0) - TOLERATED_OVERRUN_MS);
  }

  /** Counts a small allocation of whole bytes. Never throws. */
  allocate(bytes: number): void {
    this.allocated += bytes | 0;
  }

  /** Counts an allocation of any size where no census may run. A large one brings the next poll forward. Never throws. */
  allocateLate(bytes: number): void {
    if (bytes < LARGE_BYTES) {
      this.allocated += bytes | 0;
      return;
    }
    this.bytesSinceCensus += bytes;
    // Compiled code polls before it charges, so the slice must be overdrawn, and not just empty.
    this.slice -= this.fuel + 1;
    this.fuel = -1;
  }

  /** Counts an allocation of any size, before it is made. A large one may run a census, and may throw. */
  reserve(bytes: number): void {
    if (bytes < LARGE_BYTES) {
      this.allocated += bytes | 0;
      if (this.allocated > LARGE_BYTES << 6) this.checkMemory(0);
    } else {
      this.checkMemory(bytes);
      this.bytesSinceCensus += bytes;
    }
  }

  /** Checks every limit, and starts a new slice. */
  poll(): void {
    this.polls = (this.polls + 1) & 0xfffffff;
    if (this.fuelUsed > this.nextMilestoneFuel) this.passMilestone();
    this.startSlice();
    const { budget } = this;
    if (budget.spent === null && budget.fuelUsed > budget.limits.fuel) {
      this.spend("fuel", `The guest used up its ${budget.limits.fuel} units of fuel`);
    }
    this.checkClock();
    this.checkMemory(0);
  }

  /** Starts charging `budget`. Pass the result to `leave`, in a `finally`. Entries may nest. */
  enter(budget: Budget, now = readClock()): Budget {
    const outer = this.budget;
    if (budget.limits.fuel !== Infinity) this.subject.onFuelLimit?.();
    this.switchTo(budget, now);
    this.depth++;
    return outer;
  }

  leave(outer: Budget): void {
    this.switchTo(outer, readClock());
    this.depth--;
  }

  /** Milliseconds until the first of the two clocks runs out. */
  timeLeftMs(): number {
    const { budget } = this;
    const now = readClock();
    const cpuLeft = budget.limits.cpuMs - budget.cpuUsedMs - (now - this.runningSince);
    return Math.min(budget.wallDeadline - now, cpuLeft);
  }

  /** Fails unless `comingMs` more would still be within both limits. */
  checkClock(comingMs = 0): void {
    this.onPoll?.();
    const { budget } = this;
    if (budget.spent !== null) throw budget.spent;
    this.clock = readClock();
    const now = this.clock + comingMs + budget.marginMs;
    const { timeoutMs, cpuMs } = budget.limits;
    if (now > budget.wallDeadline) this.spend("time", `The guest ran past its ${timeoutMs} ms of wall time`, "wall");
    if (budget.cpuUsedMs + now - this.runningSince > cpuMs) {
      this.spend("time", `The guest ran past its ${cpuMs} ms of CPU time`, "cpu");
    }
  }

  /** Resets the account to what is live, and returns that. */
  census(ceiling = Infinity, room = Infinity): number {
    this.isMeasuring = true;
    try {
      this.liveBytes = this.subject.measureLiveBytes(ceiling, room);
    } finally {
      this.isMeasuring = false;
    }
    this.nextTidyBytes = Math.max(TIDY_BYTES, this.liveBytes);
    this.allocated = 0;
    this.bytesSinceCensus = 0;
    this.notePeak(this.liveBytes);
    return this.liveBytes;
  }

  /**
   * Brings the peak up to date, for a report. It walks the heap only if that has grown enough to pay for the walk, and
   * only in the time that the entry of the report has left.
   */
  samplePeak(ended = this.budget): number {
    const growth = this.bytesSinceCensus + this.allocated;
    const isWorthWalking = growth > Math.max(RESERVE_BYTES, this.liveBytes * CENSUS_SPACING);
    if (isWorthWalking && this.depth === 0) return this.censusAfter(ended);
    const estimate = isWorthWalking ? this.liveBytes : this.liveBytes + growth;
    this.notePeak(estimate);
    return estimate;
  }

  /** Checks that what is live, and `comingBytes` more, are within the limit. May run a census. */
  checkMemory(comingBytes: number): void {
    this.bytesSinceCensus += this.allocated;
    this.churnLeft -= this.allocated;
    this.allocated = 0;
    const { memoryBytes } = this.budget.limits;
    const room = memoryBytes === Infinity ? this.nextTidyBytes : memoryBytes - this.liveBytes;
    const growth = this.bytesSinceCensus + comingBytes;
    if (this.churnLeft < 0 || growth > Math.min(room, this.nextSampleBytes)) this.reviewMemory(comingBytes);
  }

  private censusAfter({ limits, wallDeadline, cpuUsedMs }: Budget): number {
    const leftMs = Math.max(0, Math.min(wallDeadline - readClock(), limits.cpuMs - cpuUsedMs));
    const outer = this.enter(new Budget({ ...UNLIMITED, timeoutMs: leftMs + TOLERATED_OVERRUN_MS }));
    try {
      return this.census();
    } catch (error) {
      if (error instanceof LimitError) return this.liveBytes;
      throw error;
    } finally {
      this.leave(outer);
    }
  }

  private passMilestone(): void {
    const { fuelUsed } = this;
    noteLongRun();
    const isLongLife = fuelUsed > LONG_LIFE_FUEL || this.cpuMs > LONG_LIFE_MS;
    if (isLongLife) this.subject.onLongLife?.();
    if (!this.isLongRun) {
      if (this.timeLeftMs() <= LONG_RUN_SPARE_MS) return;
      this.isLongRun = true;
      this.subject.onLongRun?.();
    }
    this.nextMilestoneFuel = isLongLife ? Infinity : fuelUsed + MILESTONE_STEP_FUEL;
  }

  /** Apart from its hot caller, since the host discards the code around each branch that is taken for the first time. */
  private reviewMemory(comingBytes: number): void {
    if (this.churnLeft < 0) {
      this.churnLeft = CHURN_BYTES;
      this.subject.onChurn?.();
    }
    const { memoryBytes } = this.budget.limits;
    const limit = Math.max(memoryBytes, this.reserveCeiling);
    const growth = this.bytesSinceCensus + comingBytes;
    if (growth > this.nextSampleBytes) this.nextSampleBytes = growth > LAST_SAMPLE_BYTES ? Infinity : LAST_SAMPLE_BYTES;
    else if (limit === Infinity && growth > this.nextTidyBytes) this.nextTidyBytes = 2 * growth;
    else if (this.liveBytes + growth <= limit) return;
    else if (growth < this.liveBytes * CENSUS_SPACING && this.reserveCeiling === 0) return;

    if (this.liveBytes + growth > limit) this.subject.onHeapFull?.();
    const live = this.census(2 * limit, limit - comingBytes);
    if (live + comingBytes <= memoryBytes) this.reserveCeiling = 0;
    if (live + comingBytes <= limit) {
      this.notePeak(live + comingBytes);
      return;
    }
    if (live > memoryBytes - RESERVE_BYTES && this.reserveCeiling === 0) this.reserveCeiling = live + RESERVE_BYTES;
    this.spend("memory", `The guest needs more than its ${memoryBytes} bytes of memory`);
  }

  private notePeak(bytes: number): void {
    this.peakMemoryBytes = Math.max(this.peakMemoryBytes, bytes);
    this.budget.peakMemoryBytes = Math.max(this.budget.peakMemoryBytes, bytes);
  }

  private spend(limit: LimitKind, message: string, clock?: ClockKind): never {
    const cause = this.isMeasuring ? ", while its memory was being measured. A large heap needs a longer limit" : "";
    this.budget.spent ??= new LimitError(message + cause, limit, this.subject.describeStack(), clock);
    this.startSlice();
    throw this.budget.spent;
  }

  private switchTo(budget: Budget, now: number): void {
    this.clock = now;
    if (this.depth > 0) {
      this.budget.cpuUsedMs += now - this.runningSince;
      this.settledCpuMs += now - this.runningSince;
    }
    this.runningSince = now;
    this.startSlice();
    this.budget = budget;
    this.startSlice();
  }

  /** Books the slice so far. The next one ends where the fuel does, so the limit strikes at the same charge in every tier. */
  private startSlice(): void {
    this.addFuel(this.slice - this.fuel);
    const { budget } = this;
    const left = budget.spent === null ? budget.limits.fuel - budget.fuelUsed : 0;
    this.slice = Math.max(0, Math.min(SLICE, left)) | 0;
    this.fuel = this.slice;
  }

  private addFuel(units: number): void {
    this.budget.fuelUsed += units;
    this.settledFuel += units;
  }
}
