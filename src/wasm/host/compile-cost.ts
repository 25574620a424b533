import { type Instruction, Opcode } from "../binary/instruction.ts";

/** The host may take this much for a moment, even under a lower limit. Real programs have needed over 300 MiB. */
export const HOST_COMPILER_BYTES = 2 ** 29;

/** Bytes for each value in the frame, as measured on Node 20. Each takes about a nanosecond too. */
const enum PerValue {
  /** A branch or a call, which costs only the time. */
  Transfer = 2,
  Block = 12,
  /** An `if`, or an instruction that the meter puts one before. */
  Choice = 24,
  /** With the blocks that the meter puts around it. */
  Loop = 84,
}

const BYTES_PER_NESTING_LEVEL = 1_000;
/** What all of a module's functions may cost together, beyond what one may, for each of its bytes. */
const COST_PER_MODULE_BYTE = 256;

function costPerValue(opcode: Opcode): number {
  if (opcode === Opcode.Loop) return PerValue.Loop;
  if (opcode === Opcode.Block) return PerValue.Block;
  if (opcode >= Opcode.If && opcode <= Opcode.ThrowRef) return opcode === Opcode.Else ? 0 : PerValue.Choice;
  if (opcode === Opcode.CatchAll || opcode === Opcode.TryTable) return PerValue.Choice;
  if (opcode >= Opcode.ArrayNew && opcode <= Opcode.ArrayInitElem) return PerValue.Choice;
  if (opcode >= Opcode.MemoryInit && opcode <= Opcode.TableFill) return PerValue.Choice;
  if (opcode >= Opcode.End && opcode < Opcode.Drop) return PerValue.Transfer;
  if (opcode >= Opcode.RefNull && opcode < Opcode.VectorBase) return PerValue.Transfer;
  const mayCall = opcode === Opcode.MemoryGrow || opcode === Opcode.TableGet || opcode === Opcode.TableSet;
  return mayCall ? PerValue.Transfer : 0;
}

const COSTS_PER_VALUE = Uint8Array.from({ length: Opcode.Count }, (_, opcode) => costPerValue(opcode));

/**
 * Estimates what the host's compiler will spend, since nothing can stop it. It copies the whole frame at each block,
 * so a few kilobytes of locals and blocks could take it gigabytes.
 */
export class CompileCost {
  /** The most locals and operands that the current function has had so far. */
  widestFrame = 0;
  private localCount = 0;
  private deepest = 0;
  private current = 0;
  private costliest = 0;
  private total = 0;

  begin(localCount: number): void {
    this.localCount = this.widestFrame = localCount;
    this.deepest = this.current = 0;
  }

  /** `depth` counts the blocks around it in the metered code. */
  add({ opcode, height, labels, catches }: Instruction, depth: number): void {
    const perValue = COSTS_PER_VALUE[opcode];
    if (perValue === 0) return;
    const targets = opcode === Opcode.BrTable ? Math.min(labels.length, depth + 1) : 1;
    const handlers = opcode === Opcode.TryTable ? catches.length : 0;
    const frame = this.localCount + height;
    const cost = perValue * frame * (targets + handlers) + BYTES_PER_NESTING_LEVEL * Math.max(0, depth - this.deepest);
    this.widestFrame = Math.max(this.widestFrame, frame);
    this.deepest = Math.max(this.deepest, depth);
    if (perValue !== PerValue.Transfer) this.current += cost;
    this.total += cost;
    this.costliest = Math.max(this.costliest, this.current);
  }

  /** The room that the host's compiler must be allowed, for a module of this size. */
  bytesNeeded(moduleBytes: number): number {
    return Math.max(this.costliest, this.total - COST_PER_MODULE_BYTE * moduleBytes);
  }
}
