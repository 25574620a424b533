import type { Node } from "./graph.ts";
import { isWithin, type Type } from "./types.ts";

/** The regions of memory that an op can read or write. */
export const enum Heap {
  None = 0,
  Shapes = 1,
  Slots = 2,
  /** The values of dictionary properties, globals among them. */
  Cells = 4,
  Scopes = 8,
  /** Which list an array has. */
  Lists = 16,
  Lengths = 32,
  Elements = 64,
  /** The contents of typed arrays and of wasm memories. */
  Bytes = 128,
  /** The sizes and views of buffers and of wasm memories. */
  Views = 256,
  /** Wasm globals, tables and GC objects. */
  Instance = 512,
  /** Whether compiled code is still valid. */
  Validity = 1024,
  /** Any other state of the engine. */
  Engine = 2048,
  /** Written by what must stay in place, though nothing reads it: a charge, a trap, a poll. */
  Order = 4096,
  All = 8191,
}

export const enum Trait {
  None = 0,
  /** Its result is its first input, now known to be narrower. It takes no variable of its own. */
  Refines = 1,
  /** It holds only where it stands, so it never moves or merges. */
  Pinned = 2,
  /** Each run gives a new object, so two never merge. */
  Allocates = 4,
  /** It may look at the guest's stack: for a census, or for a trace. */
  Safepoint = 8,
  /** A safepoint that does not root its own inputs. */
  NeedsRootedInputs = 16,
  /** It may throw what a handler in the graph can catch. */
  Throws = 32,
  /** It ends a block. */
  Terminator = 64,
  /** It is in no block. */
  Floating = 128,
  /** Its text is long or uses an input twice, so its inputs must be variables. Worked out for string templates. */
  RepeatsInputs = 256,
  /** A guard that need only run when the `Poll` just before it has found the fuel spent. */
  FollowsPoll = 512,
}

/** Why compiled code went back to the interpreter. */
export type ExitReason =
  | "unreached"
  | "wrong-type"
  | "wrong-shape"
  | "wrong-value"
  | "wrong-target"
  | "not-int32"
  | "overflow"
  | "minus-zero"
  | "out-of-bounds"
  | "hole"
  | "invalidated"
  | "forced";

export interface Emission {
  /** The text for a value. Only numbers, booleans, `null` and `undefined` are spelled out; the rest go in a table. */
  constant(value: unknown): string;
  /** The name for the value of an expression that runs before the code does. */
  once(text: string): string;
}

/** Host text. In a string, `$0` to `$9` are the inputs, `$r` is the result and `$d` the node's data, as a constant. */
export type Template = string | ((inputs: readonly string[], node: Node, emission: Emission) => string);

/** What every op must state. Effects have no default, so that none is harmless by oversight. */
interface RequiredFacts {
  /** What each input must be. The last entry stands for any further inputs. */
  readonly args: readonly Type[];
  /** `None` makes it a statement. */
  readonly result: Type;
  readonly reads: Heap;
  readonly writes: Heap;
}

interface OptionalFacts {
  readonly traits: Trait;
  /** An expression, or a statement. */
  readonly js: Template | null;
  /** For a guard: when it exits, tested after `js`, and why. A guard has a frame state. */
  readonly failsIf: Template | null;
  readonly exit: ExitReason | null;
  /** Narrows `result` from the inputs and the data. It must be monotonic in the inputs' types. */
  readonly typeOf: ((node: Node) => Type) | null;
  /** Its value, when every input is a constant. */
  readonly fold: ((inputs: never[], node: Node) => unknown) | null;
  /** Splits its region: accesses whose aliases differ never touch the same place. */
  readonly alias: ((node: Node) => unknown) | null;
  /** For a store: the op that reads its last input back, given the others. */
  readonly loadedBy: string | null;
  /** The guest memory that it takes. */
  readonly bytes: ((node: Node) => number) | null;
}

export type OpFacts = RequiredFacts & Partial<OptionalFacts>;

export interface OpInfo extends RequiredFacts, OptionalFacts {
  readonly name: string;
}

export function defineOps<Name extends string>(rows: Record<Name, OpFacts>): Readonly<Record<Name, OpInfo>> {
  const blank = {
    traits: Trait.None,
    js: null,
    failsIf: null,
    exit: null,
    typeOf: null,
    fold: null,
    alias: null,
    loadedBy: null,
    bytes: null,
  };
  const entries = Object.entries<OpFacts>(rows).map(([name, facts]): [string, OpInfo] => {
    const { args, result, reads, writes, traits, js, failsIf, exit, typeOf, fold, alias, loadedBy, bytes } = {
      ...blank,
      ...facts,
    };
    const repeats = /(\$\d).*\1/s.test([js, failsIf].filter((text) => typeof text === "string").join());
    return [
      name,
      {
        name,
        args,
        result,
        reads,
        writes,
        traits: traits | (repeats ? Trait.RepeatsInputs : 0),
        js,
        failsIf,
        exit,
        typeOf,
        fold,
        alias,
        loadedBy,
        bytes,
      },
    ];
  });
  return Object.fromEntries(entries) as Record<Name, OpInfo>;
}

export const PURE = { reads: Heap.None, writes: Heap.None } as const;

/** Whether it must run even if nothing uses its result. */
export function mustRun(op: OpInfo): boolean {
  return op.writes !== Heap.None || op.exit !== null || (op.traits & (Trait.Throws | Trait.Terminator)) !== 0;
}

/** Whether an earlier run with the same inputs can stand for it, as long as nothing has written what it reads. */
export function isRepeatable(op: OpInfo): boolean {
  return (
    op.writes === Heap.None &&
    !(op.traits & (Trait.Pinned | Trait.Allocates | Trait.Safepoint | Trait.Throws | Trait.Terminator))
  );
}

/** Whether `fold` applies. Past a guard that must fail, a constant can be of a type that the op never gets. */
export function canFold({ fold, args }: OpInfo, inputs: readonly Node[]): boolean {
  return (
    fold !== null &&
    inputs.every(
      ({ root, type }, index) => root.isConstant && isWithin(root.type, type & args[Math.min(index, args.length - 1)]),
    )
  );
}
