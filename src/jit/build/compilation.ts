import { Graph, type Node } from "../../ir/graph.ts";
import { isStrictlyEqual } from "../../runtime/equality.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { textFrom, textOf } from "../../runtime/strings.ts";
import type { JSString, Value } from "../../runtime/values.ts";
import type { CompiledCode } from "../compiled-code.ts";
import type { EventListener } from "../events.ts";
import { recoverer } from "../helpers.ts";

export interface BuildOptions {
  /** False makes every instruction that needs feedback a general operation. */
  readonly speculates: boolean;
  /** Whether a branch that has never been taken becomes an exit. */
  readonly prunes: boolean;
  readonly inlines: boolean;
  readonly inlinesArrayLoops: boolean;
  readonly inlinesTableLoops: boolean;
  readonly inlinesIterators: boolean;
  readonly hasIntrinsics: boolean;
  readonly checksFamilies: boolean;
  readonly watchesFamilies: boolean;
  readonly choosesNames: boolean;
  readonly followsEnumerators: boolean;
  readonly unrollsCopies: boolean;
  readonly lowersSpreads: boolean;
  readonly foldsProperties: boolean;
  readonly watchesVariables: boolean;
  /** See `CheckTurn`. */
  readonly takesTurns: boolean;
  /** How often earlier code for this function was discarded because of its shape checks. */
  readonly shapeMisses: number;
  /** Under a fuel limit each charge is checked where the interpreter checks it. Otherwise charges merge. */
  readonly isFuelExact: boolean;
  /** For the stress tier: whether to force an exit at this instruction, and after how many runs. 0 is never. */
  readonly forcedExitDelay: (() => number) | null;
  readonly listener: EventListener | null;
}

/** Gives up a compilation. The function goes on in the interpreter. */
export class Bailout {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** A unit of size is about one node, or a few values in frame states and environments. */
const MAX_SIZE = 150_000;
const MIN_SIZE_ALLOWED = 10_000;
const BYTES_PER_UNIT = 400;
const VALUES_PER_UNIT = 8;
const READS_PER_VALUE = 1000;
const WORDS_PER_UNIT = 25;
const STEP_TICKS = 256;

/** Closures over a realm, made once so that the host sees the same function at every call. */
function createBoundHelpers(realm: Realm) {
  return {
    recover: recoverer(realm),
    areBoxesEqual: (left: Value, right: Value): boolean => isStrictlyEqual(realm, left, right),
    textOf: (string: JSString): string => textOf(realm, string),
    textFrom: (string: JSString, start: number): string => textFrom(realm, string, start),
  };
}

/** What the builders of one graph share, inlined functions included. */
export class Compilation {
  readonly graph = new Graph();
  readonly code: CompiledCode;
  readonly options: BuildOptions;
  readonly helpers: ReturnType<typeof createBoundHelpers>;
  /** In bytecode words. */
  inlinedSize = 0;
  /** The shapes that each object was last expected to have, when a method was read from it. */
  readonly expectedShapes = new Map<Node, readonly Shape[]>();
  /** Array literals that no longer hold just the values that they were made with. */
  readonly grownLiterals = new Set<Node>();
  /** The enumerator that gave each key of a `for-in`. */
  readonly enumerators = new Map<Node, Node>();
  private valueCount = 0;
  private keptWords = 0;
  private readonly watched = new Set<unknown>();

  constructor(code: CompiledCode, options: BuildOptions) {
    this.code = code;
    this.options = options;
    this.helpers = code.executable.realm.state(createBoundHelpers);
    this.graph.watch = this.noteStep.bind(this);
  }

  get size(): number {
    return this.graph.nodeCount + this.valueCount / VALUES_PER_UNIT;
  }

  /**
   * Counts values that a frame state or a block has to carry. A graph must fit in the guest's memory, though briefly.
   * `width` is the number of inputs of the nodes that hold them: a pass reads all of those to replace any one.
   */
  carry(values: number, width: number): void {
    this.valueCount += values + Math.floor((values * width) / READS_PER_VALUE);
    if (this.size > this.allowedSize) throw new Bailout("its graph is too large");
  }

  watch(fact: { watch(dependent: CompiledCode): void }): void {
    if (this.watched.has(fact)) return;
    this.watched.add(fact);
    fact.watch(this.code);
  }

  private get allowedSize(): number {
    const { memoryBytes } = this.code.executable.realm.meter.budget.limits;
    return Math.max(MIN_SIZE_ALLOWED, Math.min(MAX_SIZE, memoryBytes / BYTES_PER_UNIT));
  }

  /** What is live at each block and each call can be quadratic in the size. */
  private noteStep(keptWords: number): void {
    this.code.executable.realm.meter.tick(STEP_TICKS);
    if (keptWords === 0) return;
    this.keptWords += keptWords;
    if (this.keptWords > WORDS_PER_UNIT * this.allowedSize) throw new Bailout("too many values are live in it");
  }
}
