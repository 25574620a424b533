import { analyzeFlow } from "../ir/flow.ts";
import { Block, type Graph, type Node } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";

/**
 * Threads each jump that would only reach a branch whose way it knows, drops branches between empty arms, and merges
 * straight-line blocks. Linear in blocks plus values.
 */
export function simplifyFlow(graph: Graph): boolean {
  if (graph.blocks.length === 1) return false;
  let isChanged = false;
  for (const block of graph.blocks) if (threadJumps(graph, block) || dropEmptyArms(graph, block)) isChanged = true;
  if (isChanged) analyzeFlow(graph);
  let isMerged = false;
  for (const block of graph.blocks) if (block.nodes.length > 0 && absorbSuccessors(graph, block)) isMerged = true;
  if (isMerged) analyzeFlow(graph);
  return isChanged || isMerged;
}

function absorbSuccessors(graph: Graph, block: Block): boolean {
  let isChanged = false;
  while (block.terminator.op === OPS.Goto && block.successors[0].predecessors.length === 1) {
    const [next] = block.successors;
    graph.watch(0);
    (block.nodes.pop() as Node).block = null;
    for (const phi of next.phis) phi.replaceWith(phi.inputs[0]);
    for (const node of next.nodes) block.append(node);
    block.successors = next.successors;
    for (const { predecessors } of next.successors) predecessors[predecessors.indexOf(next)] = block;
    next.nodes = [];
    isChanged = true;
  }
  return isChanged;
}

function isEmpty({ nodes, phis, predecessors }: Block): boolean {
  return nodes.length === 1 && nodes[0].op === OPS.Goto && phis.length === 0 && predecessors.length === 1;
}

function dropEmptyArms(graph: Graph, block: Block): boolean {
  if (block.terminator.op !== OPS.Branch) return false;
  const [truthy, falsy] = block.successors;
  if (!isEmpty(truthy) || !isEmpty(falsy) || truthy.successors[0] !== falsy.successors[0]) return false;
  graph.watch(0);
  const { phis, predecessors } = truthy.successors[0];
  const [first, second] = [predecessors.indexOf(truthy), predecessors.indexOf(falsy)];
  if (phis.some(({ inputs }) => inputs[first] !== inputs[second])) return false;
  truthy.successors[0].removePredecessor(falsy);
  block.successors = [truthy];
  block.terminator.become(OPS.Goto, []);
  return true;
}

/** The join must define nothing but its condition, so that no value needs a new phi. */
function threadJumps(graph: Graph, join: Block): boolean {
  const { phis, nodes, terminator } = join;
  if (phis.length !== 1 || nodes.length !== 1 || terminator.op !== OPS.Branch || join.isLoopHeader) return false;
  const [condition] = phis;
  if (terminator.inputs[0] !== condition || condition.uses.some((user) => user !== terminator)) return false;
  if (join.successors.some((successor) => successor.phis.length > 0)) return false;
  const targets = join.successors.slice();
  let isChanged = false;
  for (let edge = join.predecessors.length - 1; edge >= 0; edge--) {
    const from = join.predecessors[edge];
    const truth = truthOnLeaving(from, condition.inputs[edge]);
    if (truth === null) continue;
    graph.watch(0);
    const arm = truth ? 0 : 1;
    if (join.successors[arm] === targets[arm]) splitEdge(graph, join, arm);
    join.removePredecessor(from);
    from.successors = [];
    from.linkTo(targets[arm]);
    isChanged = true;
  }
  return isChanged;
}

function truthOnLeaving(block: Block, value: Node): boolean | null {
  if (value.isConstant) return Boolean(value.data);
  if (block.predecessors.length !== 1) return null;
  const [{ terminator, successors }] = block.predecessors;
  return terminator.op === OPS.Branch && terminator.inputs[0].root === value.root ? successors[0] === block : null;
}

/** Lets the successor become a join, which only a `Goto` may lead to. */
function splitEdge(graph: Graph, from: Block, arm: number): void {
  const to = from.successors[arm];
  const between = new Block();
  between.append(graph.node(OPS.Goto, [])).origin = from.terminator.origin;
  between.predecessors = [from];
  from.successors[arm] = between;
  to.predecessors = [];
  between.linkTo(to);
}
