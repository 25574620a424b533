import type { Tick } from "../syntax/source.ts";
import { type FunctionCode, handlerAt } from "./function-code.ts";
import { forEachReadRegister, instructionLength, writtenRegister } from "./instructions.ts";
import { Flow, OPCODES, Op, Operand, Register } from "./opcodes.ts";
import type { SwitchTable } from "./switch-table.ts";

/** One bit for each register below the constants. */
export type RegisterSet = Uint32Array;

export function hasRegister(set: RegisterSet, register: number): boolean {
  return register >> 5 < set.length && (set[register >> 5] & (1 << register)) !== 0;
}

export function returnsNothing({ words, registers, firstConstantRegister }: FunctionCode): boolean {
  for (let pc = 0; pc < words.length; pc += instructionLength(words, pc)) {
    if (words[pc] !== Op.Return) continue;
    if (words[pc + 1] < firstConstantRegister || registers[words[pc + 1]] !== undefined) return false;
  }
  return true;
}

export interface BytecodeLoop {
  readonly header: number;
  readonly end: number;
  readonly assigned: RegisterSet;
}

interface BytecodeBlock {
  /** The offset of each instruction. */
  readonly offsets: number[];
  readonly successors: number[];
  /** Where its exceptions go, and the register that takes them. Blocks end where a handler's range does. */
  handlerTarget: number;
  handlerRegister: number;
  readonly liveIn: RegisterSet;
  /** Before each instruction. Made on first use. */
  liveBefore: RegisterSet[] | null;
}

/** Blocks, loops and liveness. The generator's loops are ranges that nest, so offset order is a dominance order. */
export class BytecodeAnalysis {
  /** By header, in ascending order. */
  readonly loops = new Map<number, BytecodeLoop>();
  readonly handlerTargets: ReadonlySet<number>;
  private readonly code: FunctionCode;
  private readonly setLength: number;
  private readonly blocks: BytecodeBlock[] = [];
  /** By offset. */
  private readonly blockIndices: Int32Array;
  private readonly starts: Uint8Array;

  constructor(code: FunctionCode, tick: Tick) {
    this.code = code;
    this.setLength = (code.firstConstantRegister + 31) >> 5;
    this.blockIndices = new Int32Array(code.words.length);
    this.starts = new Uint8Array(code.words.length + 1);
    this.handlerTargets = new Set(code.handlers.map(({ target }) => target));
    this.findStarts(tick);
    this.findBlocks(tick);
    for (let isChanged = true; isChanged; ) {
      tick(code.words.length * this.setLength);
      isChanged = false;
      for (let index = this.blocks.length - 1; index >= 0; index--)
        isChanged = this.updateLiveness(this.blocks[index]) || isChanged;
      isChanged &&= this.loops.size > 0;
    }
  }

  isBlockStart(pc: number): boolean {
    return this.starts[pc] === 1;
  }

  /** The registers that the instruction, or anything after it, may read. */
  liveAt(pc: number): RegisterSet {
    const block = this.blocks[this.blockIndices[pc]];
    if (pc === block.offsets[0]) return block.liveIn;
    if (block.liveBefore === null) {
      const sets: RegisterSet[] = [];
      this.walkBack(block, (live) => sets.push(live.slice()));
      block.liveBefore = sets.reverse();
    }
    let low = 0;
    for (let high = block.offsets.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (block.offsets[middle] < pc) low = middle + 1;
      else high = middle;
    }
    return block.liveBefore[low];
  }

  /** What must survive the call at `pc`: for the next instruction, or for a handler. */
  liveDuring(pc: number): RegisterSet {
    const { words } = this.code;
    const live = this.liveAt(pc + instructionLength(words, pc)).slice();
    this.remove(live, writtenRegister(words, pc));
    this.addHandlerReads(live, this.blocks[this.blockIndices[pc]]);
    return live;
  }

  private targetsOf(pc: number): number[] {
    const { words, constants } = this.code;
    const { operands, flow } = OPCODES[words[pc] as Op];
    if (flow === Flow.Switch) return (constants[words[pc + 2]] as SwitchTable).distinctTargets();
    return flow === Flow.Branch || flow === Flow.Jump ? [words[pc + 1 + operands.indexOf(Operand.Target)]] : [];
  }

  private findStarts(tick: Tick): void {
    const { starts } = this;
    const { words, handlers } = this.code;
    const open: BytecodeLoop[] = [];
    starts[0] = 1;
    for (const { start, end, target } of handlers) starts[start] = starts[end] = starts[target] = 1;
    for (let pc = 0, next = 0; pc < words.length; pc = next) {
      next = pc + instructionLength(words, pc);
      while (open.length > 0 && open[open.length - 1].end <= pc) open.pop();
      if (words[pc] === Op.LoopHeader) {
        const loop = { header: pc, end: words[pc + 2], assigned: new Uint32Array(this.setLength) };
        tick(handlers.length + this.setLength);
        for (const { target, register } of handlers)
          if (target > pc && target < loop.end) this.add(loop.assigned, register);
        this.loops.set(pc, loop);
        open.push(loop);
        starts[pc] = starts[loop.end] = 1;
      }
      for (let depth = 0; depth < open.length; depth++) this.add(open[depth].assigned, writtenRegister(words, pc));
      if (OPCODES[words[pc] as Op].flow === Flow.Next) continue;
      starts[next] = 1;
      for (const target of this.targetsOf(pc)) starts[target] = 1;
    }
  }

  private findBlocks(tick: Tick): void {
    const { words } = this.code;
    for (let pc = 0; pc < words.length; ) {
      tick(this.code.handlers.length + this.setLength);
      const handler = handlerAt(this.code, pc);
      const offsets: number[] = [];
      do {
        offsets.push(pc);
        this.blockIndices[pc] = this.blocks.length;
        pc += instructionLength(words, pc);
      } while (pc < words.length && this.starts[pc] === 0);
      const last = offsets[offsets.length - 1];
      const successors = this.targetsOf(last);
      const { flow } = OPCODES[words[last] as Op];
      if (flow !== Flow.Jump && flow !== Flow.Leave && pc < words.length) successors.push(pc);
      const liveIn = new Uint32Array(this.setLength);
      this.blocks.push({
        offsets,
        successors,
        handlerTarget: handler?.target ?? -1,
        handlerRegister: handler?.register ?? -1,
        liveIn,
        liveBefore: null,
      });
    }
  }

  private updateLiveness(block: BytecodeBlock): boolean {
    const live = this.walkBack(block, null);
    if (live.every((bits, index) => bits === block.liveIn[index])) return false;
    block.liveIn.set(live);
    return true;
  }

  private walkBack(block: BytecodeBlock, visit: ((live: RegisterSet) => void) | null): RegisterSet {
    const { words, readsArguments } = this.code;
    const live = new Uint32Array(this.setLength);
    const read = (register: number): void => this.add(live, register);
    for (const successor of block.successors) {
      const { liveIn } = this.blocks[this.blockIndices[successor]];
      for (let index = 0; index < live.length; index++) live[index] |= liveIn[index];
    }
    for (let index = block.offsets.length - 1; index >= 0; index--) {
      const pc = block.offsets[index];
      this.remove(live, writtenRegister(words, pc));
      forEachReadRegister(words, pc, read);
      // An arguments object that is made late needs it.
      if (readsArguments) read(Register.Callee);
      this.addHandlerReads(live, block);
      visit?.(live);
    }
    return live;
  }

  private addHandlerReads(live: RegisterSet, { handlerTarget, handlerRegister }: BytecodeBlock): void {
    if (handlerTarget < 0) return;
    const { liveIn } = this.blocks[this.blockIndices[handlerTarget]];
    for (let index = 0; index < live.length; index++) {
      live[index] |= index === handlerRegister >> 5 ? liveIn[index] & ~(1 << handlerRegister) : liveIn[index];
    }
  }

  private add(set: RegisterSet, register: number): void {
    if (register >= 0 && register < this.code.firstConstantRegister) set[register >> 5] |= 1 << register;
  }

  private remove(set: RegisterSet, register: number): void {
    if (register >= 0) set[register >> 5] &= ~(1 << register);
  }
}
