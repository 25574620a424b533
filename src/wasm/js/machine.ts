import { Most } from "../binary/module.ts";
import { isReference, Type, type ValueType } from "../binary/types.ts";
import { stackOverflow } from "../errors.ts";
import type { Governor } from "../store/governor.ts";
import type { FunctionInstance } from "../store/objects.ts";
import { createNumerics, type Numerics } from "./numerics.ts";
import { taggedArray, wordCount } from "./words.ts";

const NO_SLOTS: readonly number[] = [];

/** Where a running function shows its references to a census. */
class Frame {
  readonly callee: FunctionInstance;
  readonly slots: unknown[];
  /** The slots that are live at the call or allocation that it has reached. */
  live = NO_SLOTS;

  constructor(callee: FunctionInstance, size: number) {
    this.callee = callee;
    this.slots = new Array(size).fill(null);
  }

  *[Symbol.iterator](): Iterator<unknown> {
    yield this.callee;
    for (const index of this.live) yield this.slots[index];
  }
}

/**
 * The state that emitted code shares across one namespace. Such code takes the number of frames that it may still use
 * and then its arguments' words. It returns the first word of its results, and leaves each of the others, by position,
 * in the registers of its kind.
 */
export class Machine {
  readonly governor: Governor;
  readonly integers = new Int32Array(4 * Most.Params);
  /** The first two integers, as one i64 on a little-endian host. */
  readonly wide = new BigInt64Array(this.integers.buffer, 0, 1);
  readonly floats = new Float64Array(4 * Most.Params);
  readonly references = taggedArray();
  readonly numerics: Numerics = createNumerics(this.integers);
  /** The frames left to a call that the host makes. */
  depth: number;
  /** The references that running functions hold, where a census can find them. */
  readonly frames: Iterable<unknown>[] = [];
  /** The callee of a tail call whose caller is returning, and its words. */
  tailCall: unknown[] | null = null;
  /** Counts censuses, so that each has a mark of its own. */
  censusCount = 0;

  constructor(governor: Governor) {
    this.governor = governor;
    this.depth = governor.stackDepth - 1;
  }

  /** The slow path at a function's entry or in a loop. */
  readonly poll = (depth: number): void => {
    if (depth < 0) throw stackOverflow();
    this.governor.poll();
  };

  readonly setTailCall = (...calleeAndWords: unknown[]): void => {
    this.tailCall = calleeAndWords;
  };

  readonly setReference = (position: number, value: unknown): void => {
    while (this.references.length < position) this.references.push(null);
    this.references[position] = value;
  };

  enterFrame(callee: FunctionInstance, size: number): Frame {
    const frame = new Frame(callee, size);
    this.frames.push(frame);
    return frame;
  }

  /** Runs pending tail calls until one returns for good. */
  finishTailCalls(depth: number, firstResult: unknown): unknown {
    let result = firstResult;
    for (let call = this.tailCall; call !== null; call = this.tailCall) {
      const callee = call[0] as FunctionInstance;
      this.tailCall = null;
      const { code } = callee;
      call[0] = depth;
      result = (callee.step ?? code)(...call);
    }
    return result;
  }

  /** The words of the results of a call that has just returned `first`. */
  takeResults(first: unknown, types: readonly ValueType[]): unknown[] {
    const words = taggedArray();
    for (const type of types) {
      for (let left = wordCount(type); left > 0; left--) {
        words.push(words.length === 0 ? first : this.registersFor(type)[words.length]);
      }
    }
    return words;
  }

  /** Leaves results in the registers, and gives what to return. */
  giveResults(words: readonly unknown[], types: readonly ValueType[]): unknown {
    let position = 0;
    for (const type of types) {
      for (let left = wordCount(type); left > 0; left--, position++) {
        if (isReference(type)) this.setReference(position, words[position]);
        else this.registersFor(type)[position] = words[position];
      }
    }
    return words.length === 0 ? undefined : words[0];
  }

  private registersFor(type: ValueType): Record<number, unknown> {
    if (isReference(type)) return this.references;
    return type === Type.F32 || type === Type.F64 ? this.floats : this.integers;
  }
}
