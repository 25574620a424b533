import type { Meter } from "../limits/meter.ts";
import { PatternError } from "./pattern-error.ts";
import { Op } from "./program.ts";
import { Tables } from "./tables.ts";
import type { StringTest } from "./tree.ts";

const MAX_CODE_WORDS = 1 << 21;
/** The longest path, in instructions, that pays no fuel. */
const MAX_UNPAID = 24;

/** Collects a program's instructions and tables. */
export class Assembler {
  readonly code: number[] = [];
  readonly tables: Tables;
  readonly stringTests: StringTest[] = [];
  /** The most that any path to this point pushes. The compiler joins it where alternatives meet. */
  stackWords = 0;
  /** The longest path to this point since the last `Charge`. The compiler joins it where paths meet. */
  unpaid = 0;

  private readonly meter: Meter;

  constructor(meter: Meter) {
    this.meter = meter;
    this.tables = new Tables(meter);
  }

  get here(): number {
    return this.code.length;
  }

  /** Returns the address of the last operand, for `land`. */
  emit(op: Op, ...operands: number[]): number {
    this.meter.tick(64);
    if (this.code.length > MAX_CODE_WORDS) throw new PatternError("It is too large");
    this.code.push(op, ...operands);
    this.unpaid++;
    return this.code.length - 1;
  }

  /** Emits an instruction that pushes at most `words` onto the stack. */
  emitPushing(words: number, op: Op, ...operands: number[]): number {
    this.stackWords += words;
    this.unpaid += words >> 2;
    return this.emit(op, ...operands);
  }

  /** Points a forward jump at the next instruction. */
  land(operand: number): void {
    this.code[operand] = this.here;
  }

  payIfDue(): void {
    if (this.unpaid < MAX_UNPAID) return;
    this.emit(Op.Charge, this.unpaid >> 1);
    this.unpaid = 0;
  }

  /** Both are views of one buffer, since the host is slow to make and to free each. */
  finish(): { code: Int32Array; tables: Uint8Array } {
    const codeBytes = this.here * Int32Array.BYTES_PER_ELEMENT;
    const buffer = new ArrayBuffer(codeBytes + this.tables.bytes);
    const code = new Int32Array(buffer, 0, this.here);
    const tables = new Uint8Array(buffer, codeBytes);
    code.set(this.code);
    this.tables.writeTo(tables);
    return { code, tables };
  }
}
