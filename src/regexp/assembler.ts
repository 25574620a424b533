import type { Meter } from "../limits/meter.ts";
import type { CharSet } from "./char-set.ts";
import { PatternError } from "./pattern-error.ts";
import { Branch, Op, Table } from "./program.ts";
import type { Outlook, StringTest } from "./tree.ts";

const MAX_CODE_WORDS = 1 << 21;
const MAX_TABLES = 1 << 16;
/** The longest path, in instructions, that pays no fuel. */
const MAX_UNPAID = 24;

function addBits(table: Uint8Array, start: number, members: Outlook, value: number): void {
  let rest = members;
  for (let base = 0; base < Table.Size && rest !== 0n; base += 26, rest >>= 26n) {
    for (let bits = Number(rest & 0x3ffffffn); bits !== 0; bits &= bits - 1) {
      table[start + base + 31 - Math.clz32(bits & -bits)] |= value;
    }
  }
}

/** Collects a program's instructions and tables. */
export class Assembler {
  readonly code: number[] = [];
  readonly sets: (CharSet | null)[] = [];
  readonly stringTests: StringTest[] = [];
  /** The most that any path to this point pushes. The compiler joins it where alternatives meet. */
  stackWords = 0;
  /** The longest path to this point since the last `Charge`. The compiler joins it where paths meet. */
  unpaid = 0;

  private readonly meter: Meter;
  private readonly branches: { near: Outlook; far: Outlook }[] = [];
  private readonly tableIndexes = new Map<string | CharSet, number>();

  constructor(meter: Meter) {
    this.meter = meter;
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

  setTable(set: CharSet): number {
    return this.table(set.test === null && set.bounds.length <= 64 ? set.bounds.join() : set, set, set.ascii, 0n);
  }

  /** A table of `Branch` bits. */
  branchTable(near: Outlook, far: Outlook): number {
    return this.table(`${near.toString(32)} ${far.toString(32)}`, null, near, far);
  }

  buildTables(): Uint8Array {
    const tables = new Uint8Array(this.sets.length * Table.Size);
    this.branches.forEach(({ near, far }, index) => {
      this.meter.tick(4 * Table.Size);
      addBits(tables, index * Table.Size, near, Branch.Near);
      addBits(tables, index * Table.Size, far, Branch.Far);
      const set = this.sets[index];
      if (set !== null) tables[index * Table.Size + Table.BeyondAscii] = set.beyondAscii;
    });
    return tables;
  }

  private table(key: string | CharSet, set: CharSet | null, near: Outlook, far: Outlook): number {
    this.meter.tick(256);
    const known = this.tableIndexes.get(key);
    if (known !== undefined) return known;
    if (this.sets.length === MAX_TABLES) throw new PatternError("It is too large");
    this.tableIndexes.set(key, this.sets.length);
    this.branches.push({ near, far });
    return this.sets.push(set) - 1;
  }
}
