import type { FrameEntry } from "../runtime/agent.ts";
import { type Census, isScope } from "../runtime/census.ts";
import { Executable } from "../runtime/executable.ts";
import { Shape } from "../runtime/shape.ts";
import type { Spare } from "../runtime/spares.ts";
import type { Dependent } from "../runtime/watchpoint.ts";
import type { Exit } from "./deoptimizer.ts";

/** With its exits, and the bytecode and machine code that the host makes of it. */
const BYTES_PER_CHARACTER = 16;

/** What compiled code needs of the tiering policy. */
export interface CodeOwner {
  /** Tells it from all others in the process. */
  readonly id: number;
  onExit(code: CompiledCode, exit: Exit, frames: number): void;
  onInvalidated(code: CompiledCode): void;
}

/** One compilation of one function. */
export class CompiledCode implements Dependent, Spare {
  /** Its running frames check this after their calls, and leave. */
  isValid = false;
  readonly id: number;
  readonly owner: CodeOwner;
  readonly executable: Executable;
  /** `CALL_ENTRY`, or the offset at which it takes over a frame. */
  readonly entryPc: number;
  frameEntry: FrameEntry | null = null;
  /** The stack slots that it takes. */
  frameSize = 0;
  /** For code that takes over a frame: the meter's count of polls at the time, and how many more end its turn. */
  enteredAtPoll = 0;
  turnPolls = 0;
  exits: Exit[] = [];
  exitCount = 0;
  /** What its exits have cost, in interpreted instructions. */
  exitWork = 0;
  textLength = 0;
  /** Whether another sandbox had made its host code. */
  isShared = false;
  /** The guest data that its text and its exits refer to, and the shared shapes and functions. */
  private guestConstants: readonly unknown[] = [];
  private engineConstants: readonly unknown[] = [];

  constructor(id: number, owner: CodeOwner, executable: Executable, entryPc: number) {
    // Assigned twice, or the host would take it for a constant, and discard all emitted code at the first invalidation.
    this.isValid = true;
    this.turnPolls = 1;
    this.enteredAtPoll = 1;
    this.id = id;
    this.owner = owner;
    this.executable = executable;
    this.entryPc = entryPc;
  }

  get bytes(): number {
    return BYTES_PER_CHARACTER * this.textLength;
  }

  setConstants(constants: readonly unknown[]): void {
    const { marks } = this.executable.realm.stack;
    this.guestConstants = constants.filter((constant) => constant !== marks && isGuestData(constant));
    this.engineConstants = constants.filter(
      (constant) => (constant instanceof Shape && constant.dictionary === null) || constant instanceof Executable,
    );
  }

  invalidate(): void {
    if (!this.isValid) return;
    this.isValid = false;
    this.owner.onInvalidated(this);
  }

  /** For code with a running frame, which keeps all its constants alive, even once the code is discarded. */
  trace(census: Census): void {
    if (!this.isValid) census.add(this.bytes);
    census.visit(this.executable);
    for (const constant of this.guestConstants) census.visit(constant);
    for (const constant of this.engineConstants) census.visit(constant);
  }

  /** Code must not keep a guest's garbage alive. It is discarded when something that it has folded dies. */
  traceWeakly(census: Census): void {
    census.spare(this);
    const mayDie = [...this.guestConstants];
    for (const constant of this.engineConstants) {
      if (!(constant instanceof Shape)) census.visit(constant);
      else if (!census.seenShape(constant)) mayDie.push(constant);
    }
    census.afterward(() => {
      if (mayDie.some((constant) => !census.isLive(constant))) this.invalidate();
    });
  }
}

/** A cell, a scope, a view, or the shape of a dictionary, which holds its values. */
function isGuestData(constant: unknown): boolean {
  if (typeof constant !== "object" || constant === null) return false;
  if (constant instanceof Shape) return constant.dictionary !== null;
  if (Array.isArray(constant)) return isScope(constant);
  return Object.hasOwn(constant, "spill") || ArrayBuffer.isView(constant);
}
