import type { Graph } from "../ir/graph.ts";
import { removeDeadValues } from "./dead-code.ts";
import { foldChecks } from "./fold-checks.ts";
import { inferTypes } from "./infer-types.ts";
import { chooseRepresentations } from "./representations.ts";
import { simplifyPhis } from "./simplify-phis.ts";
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
  { name: "fold-checks", run: foldChecks, ...ALWAYS },
  { name: "representations", run: chooseRepresentations, ...ALWAYS },
  { name: "dead-code", run: removeDeadValues, ...ALWAYS },
];

/** A pass, one that must come later, and why. */
export const ORDERINGS: readonly (readonly [earlier: string, later: string, reason: string])[] = [
  ["simplify-phis", "value-numbering", "a needless phi hides that two values are the same"],
  ["value-numbering", "infer-types", "a forwarded store gives a load the stored value's type"],
  ["infer-types", "fold-checks", "the builder gives a loop's phis the widest type"],
  ["fold-checks", "representations", "only arithmetic whose inputs are known to be int32 can be checked"],
  ["representations", "dead-code", "dead code removal drops the frame states of unchecked arithmetic"],
];
