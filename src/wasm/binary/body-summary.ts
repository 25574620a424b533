import { type BodyVisitor, type Instruction, Opcode } from "./instruction.ts";
import type { LocalTypes } from "./local-types.ts";
import type { ModuleInfo } from "./module.ts";

/** A call weighs this much, which pays for a callee that is too small to pay for itself. */
const CALL_WEIGHT = 16;
const HEAVIEST_PREPAID = 8 * CALL_WEIGHT;
/** Clearing 2^3 locals takes about as long as an instruction. */
const LOCALS_SHIFT = 3;
/** The host may try the cases of a `switch` in turn. This keeps a slice of fuel to some milliseconds even then. */
const LABELS_SHIFT = 5;

/** A function's body or a loop's. Its weight includes one pass through the loops inside it. */
export class Region {
  /** The instructions on its longest path, so that no way through it does more work than was paid for. */
  weight = 1;
  /** Whether it calls, throws or catches. */
  calls = false;
  hasLoops = false;
  /** Its stretch of `BodySummary.assignments`. */
  assignedFrom = 0;
  assignedTo = 0;
  /** The longest path from the start of the function to its start. */
  entryLength = 0;
}

interface Label {
  /** The region around it, if it is a loop. */
  readonly outer: Region | null;
  /** The longest path to the start of the block, and the longest that leaves it. */
  readonly entryLength: number;
  exitLength: number;
}

/** What both back ends must know of a function to translate it. A region is complete once its end has been read. */
export class BodySummary implements BodyVisitor {
  body = new Region();
  /** In the order of their headers. */
  loops: Region[] = [];
  /** The locals that are assigned, in the order of the code. */
  assignments: number[] = [];
  hasTailCalls = false;
  private region = this.body;
  private readonly labels: Label[] = [];
  /** The longest path to the instruction being read. */
  private length = 0;

  begin(_functionIndex: number, locals: LocalTypes): void {
    this.body = this.region = new Region();
    this.loops = [];
    this.assignments = [];
    this.hasTailCalls = false;
    this.length = locals.count >> LOCALS_SHIFT;
    this.open(null);
  }

  visit(instruction: Instruction): void {
    const { opcode } = instruction;
    this.length++;
    if (opcode < Opcode.LocalGet) this.control(instruction);
    else if (opcode === Opcode.LocalSet || opcode === Opcode.LocalTee) this.assignments.push(instruction.index);
    else if (opcode === Opcode.StructNewDefault) this.length += instruction.second;
    else if (opcode >= Opcode.BrOnNull && isReferenceBranch(opcode)) this.branch(instruction.index);
  }

  /** Whether the function needs no charge at its entry: it is small, and only direct calls can reach it. */
  isPrepaid(module: ModuleInfo, index: number): boolean {
    const { calls, weight } = this.body;
    return !calls && weight <= HEAVIEST_PREPAID && !module.referenced.has(index) && index !== module.start;
  }

  private control(instruction: Instruction): void {
    const { region, labels } = this;
    switch (instruction.opcode) {
      case Opcode.Loop:
        region.hasLoops = true;
        this.region = new Region();
        this.region.assignedFrom = this.assignments.length;
        this.region.entryLength = this.length;
        this.loops.push(this.region);
        this.openBlock(instruction, region);
        break;
      case Opcode.Block:
      case Opcode.If:
        this.openBlock(instruction, null);
        break;
      case Opcode.Try:
      case Opcode.TryTable:
        region.calls = true;
        this.openBlock(instruction, null);
        break;
      case Opcode.Else:
        this.branch(0);
        this.restart(labels[labels.length - 1].entryLength);
        break;
      case Opcode.Catch:
      case Opcode.CatchAll:
        this.branch(0);
        break;
      case Opcode.End:
      case Opcode.Delegate:
        this.close();
        break;
      case Opcode.BrIf:
        this.branch(instruction.index);
        break;
      case Opcode.Br:
        this.branch(instruction.index);
        this.restart(0);
        break;
      case Opcode.BrTable:
        this.length += instruction.labels.length >> LABELS_SHIFT;
        for (const label of instruction.labels) this.branch(label);
        this.restart(0);
        break;
      case Opcode.Return:
        this.restart(0);
        break;
      case Opcode.ReturnCall:
      case Opcode.ReturnCallIndirect:
      case Opcode.ReturnCallRef:
        this.hasTailCalls = true;
        region.calls = true;
        break;
      case Opcode.Call:
      case Opcode.CallIndirect:
      case Opcode.CallRef:
        this.length += Math.max(CALL_WEIGHT, valuesMoved(instruction));
        region.calls = true;
        break;
      case Opcode.Throw:
      case Opcode.ThrowRef:
      case Opcode.Rethrow:
        this.length += CALL_WEIGHT;
        region.calls = true;
    }
  }

  private openBlock(instruction: Instruction, outer: Region | null): void {
    // A block's first value is free: one instruction has made it, and another will take it.
    this.length += Math.max(0, valuesMoved(instruction) - 1);
    this.open(outer);
  }

  private open(outer: Region | null): void {
    this.labels.push({ outer, entryLength: this.length, exitLength: 0 });
  }

  private close(): void {
    const { region, labels } = this;
    const { outer, entryLength, exitLength } = labels[labels.length - 1];
    labels.pop();
    this.restart(Math.max(this.length, entryLength, exitLength));
    if (outer === null) return;
    region.assignedTo = this.assignments.length;
    outer.weight = Math.max(outer.weight, region.entryLength + region.weight - outer.entryLength);
    outer.calls ||= region.calls;
    this.region = outer;
  }

  private branch(depth: number): void {
    const label = this.labels[this.labels.length - 1 - depth];
    if (label.outer === null) label.exitLength = Math.max(label.exitLength, this.length);
  }

  private restart(length: number): void {
    const { region } = this;
    region.weight = Math.max(region.weight, this.length - region.entryLength);
    this.length = length;
  }
}

function valuesMoved({ signature }: Instruction): number {
  return signature.params.length + signature.results.length;
}

export function isReferenceBranch(opcode: Opcode): boolean {
  return (
    opcode === Opcode.BrOnNull ||
    opcode === Opcode.BrOnNonNull ||
    opcode === Opcode.BrOnCast ||
    opcode === Opcode.BrOnCastFail
  );
}
