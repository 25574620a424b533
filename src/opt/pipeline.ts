import { analyzeFlow } from "../ir/flow.ts";
import type { Graph } from "../ir/graph.ts";
import { removeDeadValues } from "./dead-code.ts";
import { foldChecks } from "./fold-checks.ts";
import { inferTypes } from "./infer-types.ts";
import { chooseRepresentations } from "./representations.ts";
import { simplifyPhis } from "./simplify-phis.ts";
import { numberValues } from "./value-numbering.ts";

export interface Pass {
  readonly name: string;
  /** Leaves the flow analysis true. */
  readonly run: (graph: Graph) => void;
  /** Whether code is right without it. */
  readonly isOptional: boolean;
}

export const PASSES: readonly Pass[] = [
  { name: "simplify-phis", run: simplifyPhis, isOptional: true },
  { name: "value-numbering", run: numberValues, isOptional: true },
  { name: "infer-types", run: inferTypes, isOptional: true },
  { name: "fold-checks", run: foldChecks, isOptional: true },
  { name: "representations", run: chooseRepresentations, isOptional: true },
  { name: "dead-code", run: removeDeadValues, isOptional: true },
];

export interface PipelineOptions {
  readonly disabledPasses: ReadonlySet<string>;
  /** Watches the deadline, and may throw. */
  readonly tick: (units: number) => void;
  /** Sees the graph as built, under the name "build", and after each pass. */
  readonly observe: ((pass: string, graph: Graph) => void) | null;
}

export function optimize(graph: Graph, { disabledPasses, tick, observe }: PipelineOptions): void {
  analyzeFlow(graph);
  observe?.("build", graph);
  for (const { name, run, isOptional } of PASSES) {
    if (isOptional && disabledPasses.has(name)) continue;
    tick(16 * graph.nodeCount);
    run(graph);
    observe?.(name, graph);
  }
}
