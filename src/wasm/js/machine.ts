import { Most } from "../binary/module.ts";
import { isReference, Type, type ValueType } from "../binary/types.ts";
import type { AnyFunction } from "../host-api.ts";
import type { Governor } from "../store/governor.ts";
import type { RootHolder } from "../store/objects.ts";
import type { WasmListener } from "./events.ts";
import { createNumerics, type Numerics } from "./numerics.ts";
import { taggedArray, wordCount } from "./words.ts";

/** The registers past those of results carry values out of the parts of a split function. */
export const FIRST_PART_REGISTER = 4 * Most.Params;
export const PART_REGISTERS = 1_000;
const REGISTERS = FIRST_PART_REGISTER + PART_REGISTERS;
const NO_SLOTS: readonly number[] = [];

/** Where a running function shows its references to a census. */
export class Frame {
  readonly caller: Frame | null;
  readonly owner: RootHolder;
  readonly slots: unknown[];
  /** The slots that are live at the call or allocation that it has reached. */
  live = NO_SLOTS;

  constructor(caller: Frame | null, owner: RootHolder, size: number) {
    this.caller = caller;
    this.owner = owner;
    this.slots = new Array(size).fill(null);
  }
}

/**
 * The state that emitted code shares across one namespace. Such code takes its instance, the frames it may still use,
 * and then its arguments' words. It returns the first word of its results, and leaves each of the others, by position,
 * in the registers of its kind.
 */
export class Machine {
  readonly governor: Governor;
  readonly listener: WasmListener | null;
  readonly integers = new Int32Array(REGISTERS);
  /** The first two integers, as one i64 on a little-endian host. */
  readonly wide = new BigInt64Array(this.integers.buffer, 0, 1);
  readonly floats = new Float64Array(REGISTERS);
  readonly references: unknown[] = new Array(REGISTERS).fill(null);
  readonly numerics: Numerics = createNumerics(this.integers);
  /** The frames left to a call that the host makes. */
  depth: number;
  /** The innermost frame that holds references. Each sets this at its calls, which drops any that an exception left. */
  frame: Frame | null = null;
  /** The arguments of a tail call whose caller is returning, and its code. */
  tailCall: unknown[] | null = null;
  private tailCallee: AnyFunction = () => undefined;
  /** From code that runs tail calls to the code inside it, which leaves them to its caller. */
  private readonly steps = new WeakMap<AnyFunction, AnyFunction>();
  /** Counts censuses, so that each has a mark of its own. */
  censusCount = 0;

  constructor(governor: Governor, listener: WasmListener | null) {
    this.listener = listener;
    this.governor = governor;
    this.depth = governor.stackDepth - 1;
  }

  readonly setTailCall = (callee: { readonly code: AnyFunction }, ...values: unknown[]): void => {
    this.tailCallee = callee.code;
    this.tailCall = values;
  };

  /** What running functions hold. The registers hold nothing at a census, so it clears them. */
  *roots(): Iterable<unknown> {
    this.references.fill(null);
    const owners = new Set<RootHolder>();
    for (let { frame } = this; frame !== null; frame = frame.caller) {
      if (!owners.has(frame.owner)) yield* frame.owner.roots();
      owners.add(frame.owner);
      for (const index of frame.live) yield frame.slots[index];
    }
  }

  /** Wraps code that may return with a tail call pending, in a loop that runs those until one returns for good. */
  withTailCalls(step: AnyFunction): AnyFunction {
    const code = (owner: unknown, depth: number, ...words: unknown[]): unknown => {
      let result = step(owner, depth, ...words);
      while (this.tailCall !== null) {
        const { tailCallee, tailCall } = this;
        this.tailCall = null;
        result = (this.steps.get(tailCallee) ?? tailCallee)(...tailCall);
      }
      return result;
    };
    this.steps.set(code, step);
    return code;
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
        this.registersFor(type)[position] = words[position];
      }
    }
    return words.length === 0 ? undefined : words[0];
  }

  private registersFor(type: ValueType): Record<number, unknown> {
    if (isReference(type)) return this.references;
    return type === Type.F32 || type === Type.F64 ? this.floats : this.integers;
  }
}
