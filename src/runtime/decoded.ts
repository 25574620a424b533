// Instructions as the interpreter's loop runs them: linked objects that hold their operands and their inline cache. The
// host reads a field in one step, where an element of the bytecode or of a list of caches takes it seven.
// They are themselves a cache, which each census drops.
import type { Op } from "../bytecode/opcodes.ts";
import type { Executable } from "./executable.ts";
import { Capacity } from "./layouts.ts";
import { PLAIN } from "./object-class.ts";
import { ElementsKind, Shape } from "./shape.ts";
import type { Site } from "./site.ts";

/** What a decoded instruction can be besides an `Op`. They follow the last of those, so that one table serves both. */
export const enum Form {
  /** Stands for the instruction at its `pc` until control first goes that way. Its `target` is where that comes from. */
  Edge = 93,
  /** A census has dropped it, while the loop still held it. */
  Dropped,
  /** Where a frame that a driver has asked for returns to. Its `held` is the call: see driven-calls.ts. */
  Driven,
  /** A `Call` whose `b` is `Packed`. Its `held` is no guest value, unless that can be called. */
  ShortCall,
  /** `JumpIfStrictEqual` with a constant. */
  JumpIfUndefined,
  JumpIfNull,
  /** The constant is `b`. */
  JumpIfInteger,
  /** The constant is `held`. */
  JumpIfString,
}

/** A call's count of arguments and the registers of its first two, in one small integer. */
export const enum Packed {
  CountMask = 15,
  RegisterMask = 8191,
  /** How far each is shifted. */
  First = 4,
  Second = 17,
}

export const DECODED_BYTES = 120;

/** No cell has it. A shape, so that the host knows what it compares. */
export const NO_SHAPE = new Shape(PLAIN, null, Capacity.Special, ElementsKind.None);

export class Decoded {
  op: Op | Form;
  /** With `b`, `c` and `d`, its first operands as the opcode table lists them. */
  a: number;
  b: number;
  /** For a branch, where a false test leads. */
  next: Decoded;
  /** Where a true test leads. For an access by name, the entry for another shape. */
  target: Decoded;
  shape: Shape;
  /** What an access does for that shape, how often a call has run, or whether a store to a variable is watched. */
  note: number;
  /** An `Access`, a constant, or the last callee. Where callees come and go, it is only that one's `data`. */
  held: unknown;
  c: number;
  d: number;
  /** Only where the opcode has one. */
  site: Site;
  readonly pc: number;

  /** The fields that most instructions read come first, and so mostly share a line of the processor's cache. */
  constructor(op: Op | Form, pc: number, next: Decoded | null) {
    this.op = op;
    this.a = 0;
    this.b = 0;
    this.next = next ?? this;
    this.target = next ?? this;
    this.shape = NO_SHAPE;
    this.note = 0;
    this.held = null;
    this.c = 0;
    this.d = 0;
    this.site = null as never;
    this.pc = pc;
  }
}

/** Ends every chain. All sandboxes share it, so it is never written. */
export const NOWHERE = new Decoded(Form.Dropped, -1, null);

/** An instruction is at least two words, so half its offset is its index. */
export type DecodedTable = (Decoded | undefined)[];

/** How often a call or a `new` has run in the interpreter. */
export function callCount({ decoded, sites, words }: Executable, pc: number): number {
  const call = decoded[pc >> 1];
  return sites[words[pc + 2]].calls + (call?.op === Form.ShortCall ? call.note : 0);
}

/** A waiting loop may still hold one, so each also lets go of all that it holds. */
export function dropDecoded(executable: Executable, startPc: number, endPc: number): void {
  const { decoded } = executable;
  executable.firstDecoded = NOWHERE;
  for (let index = startPc >> 1; index < endPc >> 1; index++) {
    const instruction = decoded[index];
    if (instruction === undefined) continue;
    if (instruction.op === Form.ShortCall) instruction.site.calls = callCount(executable, instruction.pc) & 0xfffffff;
    instruction.op = Form.Dropped;
    instruction.next = NOWHERE;
    instruction.target = NOWHERE;
    instruction.shape = NO_SHAPE;
    instruction.held = null;
    decoded[index] = undefined;
  }
}
