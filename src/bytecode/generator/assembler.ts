import type { Source, Tick } from "../../syntax/source.ts";
import { SourceError } from "../../syntax/syntax-error.ts";
import { canonical } from "../canonical.ts";
import type { Handler, Immediate } from "../function-code.ts";
import { Op } from "../opcodes.ts";
import { WordList } from "./word-list.ts";

/** Each call copies the constant registers, so they are few, and loops get more of them than other code. */
const CONSTANT_REGISTERS = 24;
const CONSTANT_REGISTERS_FOR_LOOPS = 56;
/** A guest can choose numbers that collide in a host table, so later ones are pooled each time that they come. */
const MAX_SHARED_CONSTANTS = 4096;
const LONGEST_INSTRUCTION = 7;
const USUAL_WIDTH = 64;
const WORDS_PER_TICK = 1024;
const UNITS_PER_WORD = 8;
/** Nested clean-up code can make bytecode far larger than its source. */
const MAX_WORDS = 2 ** 24;
/** A search takes -0 for 0, and may not find NaN. */
const NEGATIVE_ZERO = Symbol("-0");
const NOT_A_NUMBER = Symbol("NaN");

function keyOf(value: unknown): unknown {
  if (typeof value !== "number") return value;
  return value !== value ? NOT_A_NUMBER : value === 0 && 1 / value < 0 ? NEGATIVE_ZERO : value;
}

function immediateOf(key: unknown): Immediate {
  return key === NEGATIVE_ZERO ? -0 : key === NOT_A_NUMBER ? NaN : canonical(key as Immediate);
}

export class Label {
  offset = -1;
  isUsed = false;
  /** The last word that waits for its offset. Each such word holds the place of the one before, and the first holds 0. */
  waiting = 0;
}

/** The offsets of some code that a handler may cover. */
export interface Region {
  readonly start: number;
  readonly end: number;
}

/** Straight code is cheap to run, and a long function seldom runs all of its own. */
export function fuelWeight(instructions: number): number {
  return Math.ceil(Math.min(instructions, 24 + instructions / 32));
}

/**
 * Collects the instructions of one function, and drops those that nothing can reach. Until the frame's size is known
 * a constant register is a negative number; no other operand is ever negative.
 */
export abstract class Assembler {
  readonly tick: Tick;
  /** Registers are taken and given back like a stack. This is the first free one. */
  top = 0;
  /** No register from here up has been taken yet. */
  frameSize = 0;
  isReachable = true;
  /** The source offset of the instructions to come. */
  position = 0;
  loopDepth = 0;
  /** Counts the instructions of the innermost loop, or of the function, without those of nested loops. */
  instructionCount = 0;
  readonly constants: unknown[] = [];
  readonly sites: string[] = [];
  readonly handlers: Handler[] = [];

  private readonly words = new WordList();
  private readonly positions = new WordList();
  private readonly source: Source;
  private lastPosition = -1;
  private nextTickAt = WORDS_PER_TICK;
  private constantIndexes: Map<unknown, number> | null = null;
  /** What the constant registers hold. */
  private readonly constantKeys: unknown[] = [];

  constructor(source: Source, tick: Tick) {
    this.source = source;
    this.tick = tick;
  }

  abstract temporary(): number;

  /** The index of a value in the constant pool. An object is seldom given twice, so it is not looked for. */
  pool(value: unknown): number {
    if (typeof value === "object") return this.constants.push(value) - 1;
    const key = keyOf(value);
    this.constantIndexes ??= new Map();
    let index = this.constantIndexes.get(key);
    if (index === undefined) {
      index = this.constants.push(canonical(value)) - 1;
      if (this.constantIndexes.size < MAX_SHARED_CONSTANTS) this.constantIndexes.set(key, index);
    }
    return index;
  }

  /** A register that holds the value: a constant one while there is room. */
  constant(value: Immediate): number {
    const key = keyOf(value);
    const index = this.constantKeys.indexOf(key);
    if (index >= 0) return ~index;
    const room = this.loopDepth > 0 ? CONSTANT_REGISTERS_FOR_LOOPS : CONSTANT_REGISTERS;
    // `undefined`, the booleans and `HOLE` are too common to turn away.
    const isCommon = typeof value !== "number" && typeof value !== "string";
    if (this.constantKeys.length >= room && !isCommon) return this.data(value);
    return ~(this.constantKeys.push(key) - 1);
  }

  /** Loads anything into a new temporary. */
  data(value: unknown): number {
    const register = this.temporary();
    this.emit(Op.LoadConstant, register, this.pool(value));
    return register;
  }

  load(destination: number, value: Immediate): void {
    const isPooled = typeof value === "string" || typeof value === "number";
    if (isPooled && (this.loopDepth === 0 || this.constantKeys.length >= CONSTANT_REGISTERS_FOR_LOOPS)) {
      this.emit(Op.LoadConstant, destination, this.pool(value));
    } else {
      this.move(destination, this.constant(value));
    }
  }

  move(destination: number, source: number): void {
    if (destination !== source) this.emit(Op.Move, destination, source);
  }

  emit(op: Op, a?: number, b?: number, c?: number, d?: number, e?: number, f?: number): void {
    if (!this.isReachable) return;
    const { words } = this;
    if (this.position !== this.lastPosition) {
      this.positions.push(words.length);
      this.positions.push(this.position);
      this.lastPosition = this.position;
    }
    this.instructionCount++;
    if (words.length >= this.nextTickAt) this.reportWork();
    const items = words.roomFor(LONGEST_INSTRUCTION);
    let at = words.length;
    items[at++] = op;
    if (a !== undefined) items[at++] = a;
    if (b !== undefined) items[at++] = b;
    if (c !== undefined) items[at++] = c;
    if (d !== undefined) items[at++] = d;
    if (e !== undefined) items[at++] = e;
    if (f !== undefined) items[at++] = f;
    words.length = at;
    if (op === Op.Return || op === Op.Throw) this.isReachable = false;
  }

  /** Ends the instruction just emitted with its list operand. */
  list(registers: readonly number[]): void {
    if (!this.isReachable) return;
    this.countWidth(registers.length);
    this.words.push(registers.length);
    for (let index = 0; index < registers.length; index++) this.words.push(registers[index]);
  }

  /** For work that takes time in proportion to something in the source. Only an unusual width adds to the fuel. */
  countWidth(width: number): void {
    if (width > USUAL_WIDTH) this.instructionCount += width >> 2;
  }

  jump(label: Label): void {
    this.emit(Op.Jump);
    this.target(label);
    this.isReachable = false;
  }

  jumpIf(op: Op, value: number, sense: boolean, label: Label): void {
    this.emit(op, value, sense ? 1 : 0);
    this.target(label);
  }

  jumpIfCompared(op: Op, left: number, right: number, sense: boolean, label: Label): void {
    this.emit(op, left, right, sense ? 1 : 0);
    this.target(label);
  }

  /** Jumps on whether the register holds exactly `value`. */
  jumpIfIs(register: number, value: Immediate, sense: boolean, label: Label): void {
    const { top } = this;
    this.jumpIfCompared(Op.JumpIfStrictEqual, register, this.constant(value), sense, label);
    this.top = top;
  }

  bind(label: Label): void {
    const { words } = this;
    label.offset = words.length;
    while (label.waiting > 0) {
      const at = label.waiting;
      label.waiting = words.items[at];
      words.items[at] = label.offset;
    }
    if (label.isUsed) this.isReachable = true;
  }

  /** `emitBody` jumps back to the label that it is given. */
  loop(emitBody: (header: Label) => void): void {
    const { isReachable } = this;
    const header = new Label();
    this.bind(header);
    this.emit(Op.LoopHeader, 0, 0);
    const outerCount = this.instructionCount;
    this.instructionCount = 1;
    this.loopDepth++;
    emitBody(header);
    this.loopDepth--;
    if (isReachable) {
      this.words.items[header.offset + 1] = fuelWeight(this.instructionCount);
      this.words.items[header.offset + 2] = this.words.length;
    }
    this.instructionCount = outerCount;
  }

  region(emitBody: () => void): Region {
    const start = this.words.length;
    emitBody();
    return { start, end: this.words.length };
  }

  /** What comes next handles the exceptions of the region. Control must not fall into it. */
  catchInto(register: number, { start, end }: Region): void {
    if (start === end) return;
    this.handlers.push({ start, end, target: this.words.length, register });
    this.isReachable = true;
  }

  assemble(): { words: Int32Array; positions: Int32Array; registers: Immediate[] } {
    const words = this.words.finish();
    for (let at = 0; at < words.length; at++) if (words[at] < 0) words[at] = this.frameSize + ~words[at];
    const registers: Immediate[] = [];
    for (let index = 0; index < this.frameSize; index++) registers.push(undefined);
    for (let index = 0; index < this.constantKeys.length; index++)
      registers.push(immediateOf(this.constantKeys[index]));
    return { words, positions: this.positions.finish(), registers };
  }

  private reportWork(): void {
    if (this.words.length > MAX_WORDS) throw new SourceError("The function is too large", this.source, this.position);
    this.nextTickAt = this.words.length + WORDS_PER_TICK;
    this.tick(WORDS_PER_TICK * UNITS_PER_WORD);
  }

  private target(label: Label): void {
    if (!this.isReachable) return;
    label.isUsed = true;
    const isBound = label.offset >= 0;
    this.words.push(isBound ? label.offset : label.waiting);
    if (!isBound) label.waiting = this.words.length - 1;
  }
}
