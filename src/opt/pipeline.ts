import { analyzeFlow } from "../ir/flow.ts";
import type { Graph } from "../ir/graph.ts";
import { InvalidGraph, verifyGraph } from "../ir/verifier.ts";
import { PASSES } from "./passes.ts";

export { ORDERINGS, PASSES, type Pass } from "./passes.ts";

export interface PipelineOptions {
  readonly disabledPasses: ReadonlySet<string>;
  /** Watches the deadline, and may throw. */
  readonly tick: (units: number) => void;
  /** Sees the graph as built, under the name "build", and after each pass that runs, with the time that it took. */
  readonly observe: ((pass: string, graph: Graph, ms: number) => void) | null;
  /** Whether to check the graph as built and after each pass. A broken one throws an `InvalidGraph`. */
  readonly verify?: boolean;
}

export function optimize(graph: Graph, { disabledPasses, tick, observe, verify }: PipelineOptions): void {
  analyzeFlow(graph);
  if (verify) verifyAfter("build", graph);
  observe?.("build", graph, 0);
  const changedBy: string[] = [];
  for (const { name, run, isOptional, onlyAfter } of PASSES) {
    if (isOptional && disabledPasses.has(name)) continue;
    if (onlyAfter !== null && !onlyAfter.some((pass) => changedBy.includes(pass))) continue;
    tick(16 * graph.nodeCount);
    const started = observe === null ? 0 : performance.now();
    const mayHaveChanged = run(graph) !== false;
    const ms = observe === null ? 0 : performance.now() - started;
    if (mayHaveChanged) changedBy.push(name);
    if (verify && mayHaveChanged) verifyAfter(name, graph);
    observe?.(name, graph, ms);
  }
}

function verifyAfter(pass: string, graph: Graph): void {
  try {
    verifyGraph(graph);
  } catch (thrown) {
    if (thrown instanceof InvalidGraph) throw new InvalidGraph(`After ${pass}: ${thrown.message}`);
    throw thrown;
  }
}
