import { dominates } from "../ir/flow.ts";
import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { sampled } from "../process/samples.ts";
import { baseOf, numberOf, offsetOf } from "./induction.ts";
import { addBeforeLoop, isInvariant } from "./loops.ts";
import { RangeAnalysis } from "./ranges.ts";

/** A merged check fails a little early. Past this distance, the accesses are unlikely to belong together. */
const MAX_MERGED_DISTANCE = 64;

/**
 * For an index that cannot be negative: removes its bounds check if a comparison or another check implies it, merges
 * it into one nearby on the same base, or checks its loop's limit once, before the loop. Linear in values.
 */
export function optimizeBoundsChecks(graph: Graph): boolean {
  if (!graph.blocks.some((block) => block.nodes.some(({ op }) => op === OPS.CheckBounds))) return false;
  return sampled(new BoundsOptimizer(graph)).run();
}

class BoundsOptimizer {
  private readonly graph: Graph;
  private readonly ranges: RangeAnalysis;
  /** The checks that only an upper bound can fail. */
  private readonly upperChecks = new Set<Node>();
  private readonly hoisted = new Map<Loop, Node[]>();
  private readonly soleExits = new Map<Loop, Node | null>();

  constructor(graph: Graph) {
    this.graph = graph;
    this.ranges = new RangeAnalysis(graph);
  }

  run(): boolean {
    let isChanged = false;
    this.ranges.walk((node) => {
      if (node.op !== OPS.CheckBounds) return;
      const [index, length] = node.inputs;
      if (this.ranges.rangeOfIndex(index).low < 0) return;
      if (this.ranges.isBelow(index, 0, length) || this.hoist(node) || this.merge(node)) {
        // The access must stay below whatever has proved this.
        node.become(OPS.Refine, [index], Type.Int32);
        this.ranges.relate(index, 0, length, node);
        isChanged = true;
      } else {
        this.upperChecks.add(node);
      }
    });
    return isChanged;
  }

  /** Makes an earlier check reach as far as this one. An exit may always come sooner. */
  private merge(check: Node): boolean {
    const [index, length] = check.inputs;
    const base = baseOf(index);
    const earlier = this.ranges.findRelation(
      base,
      ({ source }) =>
        source.block === check.block && this.upperChecks.has(source) && numberOf(source.inputs[1]) === numberOf(length),
    )?.source;
    if (earlier === undefined || baseOf(earlier.inputs[0]) !== base) return false;
    const margin = offsetOf(index) - offsetOf(earlier.inputs[0]) + 1;
    if (margin > MAX_MERGED_DISTANCE) return false;
    const earlierMargin = earlier.op === OPS.CheckAtMost ? (earlier.data as number) : 1;
    if (margin > earlierMargin) earlier.become(OPS.CheckAtMost, earlier.inputs, margin);
    return true;
  }

  /** Only where the loop counts up to its limit by ones, and checks on every turn. Otherwise the limit may well be too large. */
  private hoist(check: Node): boolean {
    const [index, length] = check.inputs;
    const block = check.block as Block;
    const { loop } = block;
    const counter = baseOf(index);
    if (loop === null || loop.header.entryState === null || counter.block !== loop.header) return false;
    if (counter.op !== OPS.Phi || !isInvariant(length, loop)) return false;
    if (!counter.inputs.every((next, edge) => edge === 0 || (baseOf(next) === counter && offsetOf(next) === 1)))
      return false;
    const test = this.soleExit(loop);
    const relation = this.ranges.findRelation(counter, ({ source }) => source === test);
    const limit = test?.inputs.find((input) => isInvariant(input, loop));
    if (relation === null || limit === undefined) return false;
    if (!loop.header.predecessors.every((latch, edge) => edge === 0 || dominates(block, latch))) return false;
    // counter + relation.offset < relation.limit, and relation.limit + excess is the limit.
    const excess = relation.limit === numberOf(limit) ? 0 : relation.limit === baseOf(limit) ? offsetOf(limit) : null;
    if (excess === null) return false;
    this.checkBefore(loop, limit, length, offsetOf(index) - relation.offset - excess);
    return true;
  }

  private checkBefore(loop: Loop, limit: Node, length: Node, margin: number): void {
    const checks = this.hoisted.get(loop) ?? [];
    this.hoisted.set(loop, checks);
    const same = checks.find(({ inputs }) => inputs[0] === limit && inputs[1] === length);
    if (same !== undefined) same.data = Math.max(same.data as number, margin);
    else checks.push(addBeforeLoop(loop, this.graph.node(OPS.CheckAtMost, [limit, length], margin)));
  }

  /** The condition of the only branch that leaves the loop, exits aside. */
  private soleExit(loop: Loop): Node | null {
    if (!this.soleExits.has(loop)) {
      const leaves = (to: Block): boolean => !loop.contains(to) && to.terminator.op !== OPS.Exit;
      const exits = loop.blocks.filter(({ successors }) => successors.some(leaves));
      const isBranch = exits.length === 1 && exits[0].terminator.op === OPS.Branch;
      this.soleExits.set(loop, isBranch ? exits[0].terminator.inputs[0] : null);
    }
    return this.soleExits.get(loop) as Node | null;
  }
}
