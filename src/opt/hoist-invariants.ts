import { commonDominator, isClobbered, type LoopWrites, loopWrites } from "../ir/flow.ts";
import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { Heap, isRepeatable, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";
import { inferTypes } from "./infer-types.ts";
import { addBeforeLoop, isInvariant } from "./loops.ts";

/** How many phis deep to look for where a loop's next value comes from. */
const MAX_PHI_DEPTH = 6;

/**
 * Moves guards, and values that do not change, from the blocks that run on every turn to just before their loop. Where
 * a loop checks that one of its phis is a number, it checks the entering value instead. Only a loop with an entry
 * state takes part: its front end vouches that whatever needs a guard has that guard for an input. Linear in the
 * sizes of the loops.
 */
export function hoistInvariants(graph: Graph): boolean {
  let isChanged = false;
  for (let index = graph.loops.length - 1; index >= 0; index--) {
    const loop = graph.loops[index];
    graph.watch(0);
    if (loop.header.entryState !== null && hoistFrom(graph, loop)) isChanged = true;
  }
  if (isChanged) inferTypes(graph);
  return isChanged;
}

function hoistFrom(graph: Graph, loop: Loop): boolean {
  const writes = loopWrites(loop);
  let isChanged = false;
  for (const block of blocksOfEveryTurn(loop)) {
    let isBlockChanged = false;
    for (const node of block.nodes) {
      if (canHoist(node, loop, writes)) {
        addBeforeLoop(loop, node);
        isBlockChanged = true;
      } else if (node.op === OPS.CheckType && node.data === Type.Number && checkEnteringValue(graph, loop, node)) {
        isChanged = true;
      }
    }
    if (isBlockChanged) block.compact();
    isChanged ||= isBlockChanged;
  }
  return isChanged;
}

/** In order, without those of inner loops. */
function blocksOfEveryTurn(loop: Loop): Block[] {
  const { header } = loop;
  const blocks: Block[] = [];
  for (let block = header.predecessors.slice(1).reduce(commonDominator); ; block = block.dominator as Block) {
    if (block.loop === loop) blocks.push(block);
    if (block === header) return blocks.reverse();
  }
}

function canHoist(node: Node, loop: Loop, writes: LoopWrites): boolean {
  const { op } = node;
  // A branch learns from the test beside it. The exit of an unreached branch must name that branch.
  if (!isRepeatable(op) || op.result === Type.Boolean || op.exit === "unreached") return false;
  // A value that lives across calls has to be saved, which costs more than computing it.
  if (writes.regions === Heap.All && (op.exit === null || op.reads !== Heap.None)) return false;
  for (const input of node.inputs) {
    // The builder reads an object that it has made without a check between them.
    if (!isInvariant(input, loop) || input.root.op.traits & Trait.Allocates) return false;
    // Nor does the use of a variable take the check that it is initialized for an input.
    if (op.exit === null && input.type & Type.Hole) return false;
  }
  if (op.reads === Heap.None) return true;
  // A property that the loop adds is not there before it.
  return !isClobbered(writes, op.reads & Heap.Slots ? op.reads | Heap.Shapes : op.reads, op.alias?.(node));
}

function checkEnteringValue(graph: Graph, loop: Loop, check: Node): boolean {
  const phi = check.inputs[0].root;
  if (phi.op !== OPS.Phi || phi.block !== loop.header || isWithin(phi.type, Type.Number)) return false;
  const [entering] = phi.inputs;
  if (!(entering.type & Type.Number) || !staysNumber(phi, 1, new Set([phi]), 0)) return false;
  if (!isWithin(entering.type, Type.Number))
    phi.setInput(0, addBeforeLoop(loop, graph.node(OPS.CheckType, [entering], Type.Number)));
  phi.type = Type.Number;
  return true;
}

/** Whether the inputs of `merge`, from `first` on, are numbers whenever the phis in `seen` are. */
function staysNumber(merge: Node, first: number, seen: Set<Node>, depth: number): boolean {
  for (let index = first; index < merge.inputs.length; index++) {
    const { root, type } = merge.inputs[index];
    if (isWithin(type, Type.Number) || seen.has(root)) continue;
    seen.add(root);
    if (root.op !== OPS.Phi || depth === MAX_PHI_DEPTH || !staysNumber(root, 0, seen, depth + 1)) return false;
  }
  return true;
}
