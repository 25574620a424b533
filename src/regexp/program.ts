// A compiled pattern. Both tiers run these instructions and pay fuel at the same ones, so they always agree on its cost.
//
// The machine has a position, registers and a stack. Registers 2n and 2n + 1 bound group n, which is unmatched while
// its end is negative; loops and lookarounds use the rest. A stack frame is a value and a tag. A tag of 0 or more is an
// instruction to resume, at the position in the value. A negative tag restores register `~tag` to the value.
import type { CharSet } from "./char-set.ts";
import type { Matcher } from "./matcher.ts";
import type { StringTest } from "./tree.ts";

export const enum Op {
  /** count, units…: consumes these code units. */
  Text,
  /** set: consumes one code unit of the set. */
  Unit,
  /** set, mode: tests one character, in any `Mode`. */
  Step,
  /** set, mode, count: consumes exactly so many characters of the set. */
  Exactly,
  /** set, mode, max: consumes as many characters of the set as it can. */
  Span,
  /** set, mode: a `Span` with no bound, of everything but a few code units, which the host finds faster than a loop can. */
  SpanUntil,
  /** set, mode: a `Span` of code points, with no bound. */
  SpanWide,
  /** table, mode: gives characters of the span before it back, up to one that the table allows to come next. */
  Retreat,
  /** table, target: goes on, and resumes at the target on failure. The table says which of the two may match. */
  Fork,
  /** target */
  Jump,
  /** target: the only jump that goes backward. Pays fuel, and makes room on the stack for one more pass. */
  Loop,
  /** register, value, target */
  JumpIfBelow,
  /** register, value, target */
  JumpUnlessBelow,
  /** register: stores the position, for good. */
  Mark,
  /** register: stores the position, until backtracking. */
  Save,
  /** first group, end group: unmatches these groups, until backtracking. */
  Clear,
  /** register: zeroes a counter, until backtracking. */
  Reset,
  /** register: adds one to a counter, until backtracking. */
  Increment,
  /** register: fails if the position is the one saved there. */
  Progress,
  /** register: stores the position there, and the stack's height in the next. */
  EnterLook,
  /** register: restores both. */
  LeaveLook,
  AtStart,
  AtEnd,
  /** set, mode */
  Boundary,
  /** group, mode */
  Backreference,
  /** test, mode, length */
  TestedString,
  /** units: pays for a stretch of instructions that has no loop. */
  Charge,
  Fail,
  Match,
}

export const enum Mode {
  Plain = 0,
  /** A surrogate pair is one character. */
  Wide = 1,
  Backward = 2,
  /** Leaves the position as it is. */
  Peek = 4,
  Negated = 8,
  IgnoreCase = 16,
  /** The span is followed by its `Retreat`. */
  Retreats = 32,
  /** The span begins the pattern, so a failed attempt rules out every start inside it. */
  Leading = 64,
}

/** A table has an entry for each ASCII character, and then these. */
export const enum Table {
  BeyondAscii = 128,
  EndOfInput = 129,
  /** In a set's table, the entry for what lies beyond ASCII is a `Coverage`. */
  Size = 130,
}

/** The bits of an entry in a fork's table. */
export const enum Branch {
  Near = 1,
  Far = 2,
  Both = 3,
}

export const enum Cost {
  Attempt = 2,
  Backtrack = 3,
  Loop = 1,
}

/** Looks for a match that starts from `from` to `last`, both included, and leaves it in the matcher's registers. */
export type Search = (matcher: Matcher, input: string, from: number, last: number) => boolean;

/** Text that every match contains, within these distances of its start. The host finds it faster than a loop can. */
export interface Landmark {
  /** Empty if there is none. */
  readonly text: string;
  readonly minOffset: number;
  readonly maxOffset: number;
}

export interface Program {
  readonly code: Int32Array;
  /** Table `n` starts at `n * Table.Size`. An operand that names a set is the index of both its table and itself. */
  readonly tables: Uint8Array;
  readonly sets: readonly (CharSet | null)[];
  readonly stringTests: readonly StringTest[];
  /** The whole match counts as group 0. */
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, readonly number[]>;
  readonly registerCount: number;
  /** The most that is pushed between two `Loop` instructions. */
  readonly stackWords: number;
  readonly unicode: boolean;
  readonly minLength: number;
  /** A match can only start at 0. */
  readonly anchored: boolean;
  /** A match can start at most this far from the input's end. */
  readonly reachFromEnd: number;
  readonly landmark: Landmark;
  /** The landmark is the whole pattern. */
  readonly isLiteral: boolean;
  /** See word-lists.ts. */
  readonly words: ReadonlySet<string> | null;
  /** The table of what a match may start with, or -1 if that is anything. Bit n is for offset n, up to `lastOffset`. */
  readonly startTable: number;
  readonly lastOffset: number;
  /** An estimate of what the program holds, its generated code included. */
  readonly bytes: number;
  /** Work left to interpret before the program is worth translating. */
  warmUp: number;
  translated: Search | null;
  /** For a census, which cannot see into the closures that a program holds. */
  trace(account: { add(bytes: number): void }): void;
}

/** In words, the opcode included. */
export function instructionLength(code: Int32Array, pc: number): number {
  switch (code[pc] as Op) {
    case Op.Text:
      return 2 + code[pc + 1];
    case Op.AtStart:
    case Op.AtEnd:
    case Op.Fail:
    case Op.Match:
      return 1;
    case Op.Step:
    case Op.SpanUntil:
    case Op.SpanWide:
    case Op.Retreat:
    case Op.Fork:
    case Op.Clear:
    case Op.Boundary:
    case Op.Backreference:
      return 3;
    case Op.Exactly:
    case Op.Span:
    case Op.JumpIfBelow:
    case Op.JumpUnlessBelow:
    case Op.TestedString:
      return 4;
    default:
      return 2;
  }
}
