import { Graph, type Node } from "../../ir/graph.ts";
import { isStrictlyEqual } from "../../runtime/equality.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { textOf } from "../../runtime/strings.ts";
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
  /** Under a fuel limit each charge is checked where the interpreter checks it. Otherwise charges merge. */
  readonly isFuelExact: boolean;
  /** For the stress tier: whether to force an exit at this instruction, and after how many runs. 0 is never. */
  readonly forcedExitDelay: (() => number) | null;
  readonly listener: EventListener | null;
}

/** Closures over a realm, made once so that the host sees the same function at every call. */
function createBoundHelpers(realm: Realm) {
  return {
    recover: recoverer(realm),
    areBoxesEqual: (left: Value, right: Value): boolean => isStrictlyEqual(realm, left, right),
    textOf: (string: JSString): string => textOf(realm, string),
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
  private readonly watched = new Set<unknown>();

  constructor(code: CompiledCode, options: BuildOptions) {
    this.code = code;
    this.options = options;
    this.helpers = code.executable.realm.state(createBoundHelpers);
  }

  watch(fact: { watch(dependent: CompiledCode): void }): void {
    if (this.watched.has(fact)) return;
    this.watched.add(fact);
    fact.watch(this.code);
  }
}
