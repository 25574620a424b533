// How long `auto` waits before it compiles code, and before it discards it. All work is in interpreted instructions.
import type { FunctionCode } from "../bytecode/function-code.ts";
import type { Executable } from "../runtime/executable.ts";
import type { CompiledCode } from "./compiled-code.ts";
import { recordOf } from "./function-record.ts";

export const ENDLESS_PATIENCE = 2 ** 29;
/** One round of waiting is this much work, and this much more for each word of bytecode. */
export const BASE_PATIENCE = 5_000;
const PATIENCE_PER_WORD = 120;
/** Most of a larger function is never reached, so its further words count for less. */
const SMALL_FUNCTION_WORDS = 200;
/** A function waits one more round for each so many characters of code made lately. */
const LENGTH_PER_ROUND = 20_000;
const MAX_ROUNDS = 16;
/** The host's optimizer works its queue off meanwhile, so a character counts for only this much of the guest's fuel. */
const FUEL_PER_CHARACTER = 1000;
const MAX_BACKLOG = 400_000;
/** So much counts for good: it marks a large program. */
const LASTING_BACKLOG = 40_000;
/**
 * A large program's first warm functions are seldom its hottest, and a brief run never repays their code. So past this
 * many, each function that runs counts as so many characters, up to this backlog.
 */
const SMALL_PROGRAM_FUNCTIONS = 64;
const LENGTH_PER_FUNCTION = 3000;
const MAX_BACKLOG_OF_FUNCTIONS = 120_000;
/** A function that has had code has shown that it is hot. */
const ROUNDS_AFTER_DISCARD = 3;
/** Code made while feedback still changes is soon discarded, so such a function waits up to this many times as long. */
const MAX_POSTPONEMENT = 2;
/** Code for a loop serves only frames that are already in it, so it waits this many times as long. */
const LOOP_ENTRY_FACTOR = 3;
/** What one exit costs, and what code may lose to exits for each character of its text. */
const EXIT_WORK = 300;
const EXIT_WORK_PER_CHARACTER = 150;

/**
 * Once this many sandboxes have had hot code, the host has optimized the interpreter. A first compilation then takes about
 * as long as interpreting this much fuel, which is more than most scripts use. So a sandbox waits for that.
 */
const SANDBOXES_TO_WARM_HOST = 16;
const WARM_HOST_FUEL = 200_000;

let hotSandboxes = 0;

export class Thresholds {
  /** The length of the code made lately, as of `backlogFuel`. Both are doubles from the start. */
  private backlog = -0;
  private backlogFuel = -0;
  private functionCount = 0;
  /** How many more of its compilations have found another sandbox's code than have not. */
  private sharedLead = 0;
  /** Settled when its first code gets hot. */
  private leastFuel: number | null = null;
  private readonly scale: number;
  /** Whether what other sandboxes have run may change when code is compiled. */
  readonly heedsOthers: boolean;

  constructor(scale: number, heedsOthers: boolean) {
    this.scale = scale;
    this.heedsOthers = heedsOthers;
  }

  noteFirstCall(executable: Executable): void {
    if (this.functionCount < SMALL_PROGRAM_FUNCTIONS) this.functionCount++;
    else this.addBacklog(executable, LENGTH_PER_FUNCTION, MAX_BACKLOG_OF_FUNCTIONS);
  }

  noteCompiled({ executable, textLength, isShared }: CompiledCode): void {
    this.sharedLead += isShared ? 1 : -1;
    this.addBacklog(executable, textLength, MAX_BACKLOG);
  }

  scaled(work: number): number {
    return Math.min(ENDLESS_PATIENCE, Math.ceil(work * this.scale)) | 0;
  }

  firstRound({ words: { length } }: FunctionCode): number {
    return this.scaled(BASE_PATIENCE + PATIENCE_PER_WORD * Math.min(length, SMALL_FUNCTION_WORDS + length / 5));
  }

  /** It lengthens for a function whose code keeps being discarded. */
  round(executable: Executable): number {
    const doublings = Math.max(0, Math.min(recordOf(executable).discards - 2, 20));
    return Math.min(ENDLESS_PATIENCE, this.firstRound(executable.prepare()) * 2 ** doublings);
  }

  /** Counts a round, or several for a long call, and says whether the function is to be compiled now. */
  endsWait(executable: Executable): boolean {
    const record = recordOf(executable);
    if (this.isEarly(executable)) return false;
    const needed = this.roundsFor(executable);
    record.rounds += Math.min(needed, Math.floor(record.overtime / this.round(executable)));
    record.overtime = 0;
    if (++record.rounds < needed - 1) return false;
    const isSettled = !record.hasLearned();
    if (record.rounds < (isSettled ? needed : needed * MAX_POSTPONEMENT)) return false;
    record.rounds = 0;
    return true;
  }

  /** The work at one loop header or resumption that earns it code of its own. */
  frameEntryWork(executable: Executable): number {
    if (this.isEarly(executable)) return Number.POSITIVE_INFINITY;
    return this.round(executable) * this.roundsFor(executable) * (executable.isCoroutine ? 1 : LOOP_ENTRY_FACTOR);
  }

  exitWork({ executable }: CompiledCode): number {
    return this.scaled(EXIT_WORK + (executable.words.length >> 2));
  }

  /** About what compiling again would cost, and more after each discard. */
  exitAllowance({ executable, textLength }: CompiledCode): number {
    return this.scaled(EXIT_WORK_PER_CHARACTER * textLength) * 2 ** Math.min(recordOf(executable).discards, 12);
  }

  /**
   * The host runs the interpreter slowly at first, and a small program has few hot functions. A large one has many that
   * are only warm, and by then the host's optimizer has a queue. So the wait grows with what has lately been compiled.
   * Code that other sandboxes have run is optimized already, and pays at once.
   */
  private roundsFor(executable: Executable): number {
    if (this.heedsOthers && this.sharedLead > 0) return 1;
    const backlog = this.backlogAt(executable.realm.meter.fuelUsed);
    const rounds = Math.min(MAX_ROUNDS, 1 + Math.floor(backlog / LENGTH_PER_ROUND));
    return recordOf(executable).discards > 0 ? Math.min(rounds, ROUNDS_AFTER_DISCARD) : rounds;
  }

  private isEarly({ realm }: Executable): boolean {
    this.leastFuel ??= this.heedsOthers && ++hotSandboxes > SANDBOXES_TO_WARM_HOST ? WARM_HOST_FUEL : 0;
    return realm.meter.fuelUsed < this.leastFuel;
  }

  private addBacklog({ realm }: Executable, length: number, most: number): void {
    const { fuelUsed } = realm.meter;
    const backlog = this.backlogAt(fuelUsed);
    this.backlog = Math.max(backlog, Math.min(most, backlog + length * this.scale));
    this.backlogFuel = fuelUsed;
  }

  private backlogAt(fuelUsed: number): number {
    const left = this.backlog - (fuelUsed - this.backlogFuel) / FUEL_PER_CHARACTER;
    return Math.max(left, Math.min(this.backlog, LASTING_BACKLOG));
  }
}
