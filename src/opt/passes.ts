import type { Graph } from "../ir/graph.ts";
import { optimizeBoundsChecks } from "./bounds-checks.ts";
import { removeDeadValues } from "./dead-code.ts";
import { removeDeadStores } from "./dead-stores.ts";
import { unboxDoubleFields } from "./double-fields.ts";
import { removeAllocations } from "./escape-analysis.ts";
import { foldChecks } from "./fold-checks.ts";
import { hoistInvariants } from "./hoist-invariants.ts";
import { inferTypes } from "./infer-types.ts";
import { removeOverflowChecks } from "./overflow-checks.ts";
import { chooseRepresentations } from "./representations.ts";
import { simplifyFlow } from "./simplify-flow.ts";
import { simplifyPhis } from "./simplify-phis.ts";
import { sinkAllocations } from "./sink-allocations.ts";
import { removeSubsumedChecks } from "./subsumed-checks.ts";
import { truncate } from "./truncation.ts";
import { numberValues } from "./value-numbering.ts";

export interface Pass {
  readonly name: string;
  /** Leaves the flow analysis true. It gives `false` if it knows that it has changed nothing. */
  readonly run: ((graph: Graph) => boolean) | ((graph: Graph) => void);
  /** Whether code is right without it. */
  readonly isOptional: boolean;
  /** For a pass that tidies up: it runs only if one of these has changed the graph. */
  readonly onlyAfter: readonly string[] | null;
}

const ALWAYS = { isOptional: true, onlyAfter: null };

/** In the order that they run. */
export const PASSES: readonly Pass[] = [
  { name: "simplify-phis", run: simplifyPhis, ...ALWAYS },
  { name: "value-numbering", run: numberValues, ...ALWAYS },
  { name: "infer-types", run: inferTypes, ...ALWAYS },
  { name: "hoist-invariants", run: hoistInvariants, ...ALWAYS },
  { name: "fold-checks", run: foldChecks, ...ALWAYS },
  { name: "representations", run: chooseRepresentations, ...ALWAYS },
  { name: "overflow-checks", run: removeOverflowChecks, ...ALWAYS },
  { name: "bounds-checks", run: optimizeBoundsChecks, ...ALWAYS },
  { name: "truncation", run: truncate, ...ALWAYS },
  { name: "dead-code", run: removeDeadValues, ...ALWAYS },
  { name: "sink-allocations", run: sinkAllocations, ...ALWAYS },
  { name: "escape-analysis", run: removeAllocations, ...ALWAYS },
  { name: "late-fold-checks", run: foldChecks, isOptional: true, onlyAfter: ["escape-analysis"] },
  { name: "simplify-flow", run: simplifyFlow, ...ALWAYS },
  { name: "subsumed-checks", run: removeSubsumedChecks, ...ALWAYS },
  { name: "double-fields", run: unboxDoubleFields, ...ALWAYS },
  { name: "dead-stores", run: removeDeadStores, ...ALWAYS },
  { name: "late-dead-code", run: removeDeadValues, isOptional: true, onlyAfter: ["escape-analysis", "dead-stores"] },
];

/** A pass, one that must come later, and why. */
export const ORDERINGS: readonly (readonly [earlier: string, later: string, reason: string])[] = [
  ["simplify-phis", "value-numbering", "a needless phi hides that two values are the same"],
  ["value-numbering", "infer-types", "a forwarded store gives a load the stored value's type"],
  ["infer-types", "fold-checks", "the builder gives a loop's phis the widest type"],
  ["fold-checks", "representations", "only arithmetic whose inputs are known to be int32 can be checked"],
  ["value-numbering", "hoist-invariants", "a guard that one before the loop implies should vanish, not move"],
  ["infer-types", "hoist-invariants", "it needs to know which values on a back edge are numbers"],
  ["hoist-invariants", "fold-checks", "a check that is folded is pinned, and keeps all that needs it in the loop"],
  ["representations", "overflow-checks", "it adds the checks"],
  ["hoist-invariants", "overflow-checks", "arithmetic that is exact below a branch may not be above it"],
  ["hoist-invariants", "bounds-checks", "a check before a loop needs the length there"],
  ["bounds-checks", "dead-code", "dead code removal drops the loops' entry states"],
  ["dead-code", "sink-allocations", "a dead use would hold an allocation back"],
  ["sink-allocations", "escape-analysis", "an object escapes while properties are still added to it"],
  ["escape-analysis", "late-fold-checks", "a forwarded field shows its type and its shape"],
  ["simplify-flow", "subsumed-checks", "it looks within one block"],
  ["escape-analysis", "double-fields", "the passes on allocations know only plain stores"],
  ["double-fields", "dead-stores", "an added property that becomes a store has no number in its slot yet"],
  ["simplify-flow", "dead-stores", "it looks within one block"],
  ["dead-stores", "late-dead-code", "the value of a removed store may be unused"],
  ["representations", "dead-code", "dead code removal drops the frame states of unchecked arithmetic"],
];
