import { commonDominator, walkDominatorTree } from "./flow.ts";
import type { Block, Graph, Node } from "./graph.ts";
import { Trait } from "./op-info.ts";
import { OPS } from "./ops.ts";
import { GraphPrinter, type PrintOptions, typeText } from "./text.ts";
import { isWithin, Type } from "./types.ts";

export class InvalidGraph extends Error {
  override readonly name = "InvalidGraph";
}

/** A register's type may include these where only the bytecode generator knows that it holds a guest value. */
const LOOSE_TYPES = Type.Hole | Type.Internal;
const SHORT_USE_LIST = 16;

/** Throws an `InvalidGraph` at the first broken invariant. The flow must have been analyzed. Near-linear. */
export function verifyGraph(graph: Graph, options: PrintOptions = {}): void {
  new Verifier(graph, options).run();
}

class Verifier {
  private readonly graph: Graph;
  private readonly options: PrintOptions;
  /** By node: whether its definition dominates the place being checked. */
  private readonly isInScope: Uint8Array;
  private readonly isPlaced: Uint8Array;
  /** What is in scope, floating nodes that have been checked included, in the order of definition. */
  private readonly scope: Node[] = [];
  private readonly inputLists = new Set<readonly Node[]>();
  private readonly useSets = new Map<Node, Set<Node>>();

  constructor(graph: Graph, options: PrintOptions) {
    this.graph = graph;
    this.options = options;
    this.isInScope = new Uint8Array(graph.nodeCount);
    this.isPlaced = new Uint8Array(graph.nodeCount);
  }

  run(): void {
    const { graph, scope } = this;
    for (const block of graph.blocks) this.checkEdges(block);
    for (const block of graph.blocks) this.checkDominator(block);
    const marks: number[] = [];
    const enter = (block: Block): void => {
      marks.push(scope.length);
      this.checkNodes(block);
    };
    const leave = (): void => {
      for (const node of scope.splice(marks.pop() as number)) this.isInScope[node.id] = 0;
    };
    walkDominatorTree(graph, enter, leave);
  }

  private isListed(block: Block): boolean {
    return block.index >= 0 && this.graph.blocks[block.index] === block;
  }

  private checkEdges(block: Block): void {
    const { predecessors, successors, nodes } = block;
    if (!this.isListed(block)) this.fail(block, "its index is out of date");
    if (nodes.length === 0 || !(block.terminator.op.traits & Trait.Terminator))
      this.fail(block, "it has no terminator");
    if (successors.length !== successorCount(block.terminator))
      this.fail(block, "it has the wrong number of successors");
    if ((predecessors.length === 0) !== (block === this.graph.entry))
      this.fail(block, "only the entry is without predecessors");
    for (const successor of successors) {
      if (!this.isListed(successor) || !successor.predecessors.includes(block))
        this.fail(block, "a successor does not list it as a predecessor");
      if (successor.predecessors.length > 1 && block.terminator.op !== OPS.Goto)
        this.fail(block, "only a Goto may lead to a join");
    }
    for (const predecessor of predecessors) {
      if (!this.isListed(predecessor) || !predecessor.successors.includes(block))
        this.fail(block, "a predecessor does not lead to it");
    }
  }

  private checkDominator(block: Block): void {
    let dominator: Block | null = null;
    let isHeader = false;
    for (const predecessor of block.predecessors) {
      if (predecessor.index < block.index) {
        dominator = dominator === null ? predecessor : commonDominator(dominator, predecessor);
        continue;
      }
      isHeader = true;
      if (commonDominator(block, predecessor) !== block) this.fail(block, "its loop has a second way in");
    }
    if (dominator !== block.dominator || isHeader !== block.isLoopHeader) this.fail(block, "its flow is out of date");
    if (isHeader && block.predecessors.some((each, edge) => each.index < block.index !== (edge === 0)))
      this.fail(block, "a loop is entered by its first predecessor alone");
  }

  private checkNodes(block: Block): void {
    const { phis, nodes, successors } = block;
    for (const phi of phis) {
      if (phi.op !== OPS.Phi) this.fail(phi, "it is listed as a phi");
      if (phi.inputs.length !== block.predecessors.length) this.fail(phi, "it needs one input for each predecessor");
      this.define(phi, block);
    }
    for (let position = 0; position < nodes.length; position++) {
      const node = nodes[position];
      this.checkPlace(node, block, position);
      this.checkInputs(node);
      // A pass that changes one node's input would change the other's, unseen.
      if (node.inputs.length > 0 && this.inputLists.has(node.inputs)) this.fail(node, "it shares its list of inputs");
      this.inputLists.add(node.inputs);
      if (node.op.exit !== null && node.state === null) this.fail(node, "a guard needs a frame state");
      if (node.state !== null) this.checkState(node, node.state);
      this.define(node, block);
    }
    if (successors.length !== 1) return;
    const [successor] = successors;
    const edge = successor.predecessors.indexOf(block);
    if (edge === 0 && successor.entryState !== null) this.checkState(block.terminator, successor.entryState);
    for (const phi of successor.phis) {
      if (edge >= phi.inputs.length) continue;
      this.checkUse(phi, phi.inputs[edge], phi);
      if (!isWithin(phi.inputs[edge].type & ~LOOSE_TYPES, phi.type)) this.fail(phi, "its type leaves out an input's");
    }
  }

  private checkPlace(node: Node, block: Block, position: number): void {
    const { op } = node;
    if (op === OPS.Phi || op.traits & Trait.Floating) this.fail(node, "it cannot stand among a block's nodes");
    if (op.traits & Trait.Terminator && node !== block.terminator) this.fail(node, "a terminator must come last");
    if (op === OPS.Parameter && block !== this.graph.entry) this.fail(node, "a parameter belongs in the entry");
    if (op === OPS.Catch && position > 0 && block.nodes[position - 1].op.js === null)
      this.fail(node, "it must follow what may throw");
    if (op === OPS.Caught && (position > 0 || block.dominator?.terminator.op !== OPS.Catch))
      this.fail(node, "it must come first after a Catch");
  }

  private checkInputs(node: Node): void {
    const { inputs, op } = node;
    if (op.args.length === 0 && inputs.length > 0) this.fail(node, "it takes no inputs");
    if (inputs.length < leastInputs(node)) this.fail(node, "it has too few inputs");
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index];
      this.checkUse(node, input, node);
      const wanted = op.args[Math.min(index, op.args.length - 1)];
      if (!isWithin(input.type & ~LOOSE_TYPES, wanted))
        this.fail(node, `input ${index} is ${typeText(input.type)}, not ${typeText(wanted)}`);
    }
  }

  private checkState(owner: Node, state: Node): void {
    if (state.op !== OPS.FrameState) this.fail(owner, "its state is not a FrameState");
    this.checkFloating(owner, state, 0);
  }

  private checkFloating(owner: Node, node: Node, depth: number): void {
    if (this.isInScope[node.id] === 1) return;
    if (depth > this.graph.nodeCount) this.fail(owner, "its state holds itself");
    this.graph.watch(0);
    for (const input of node.inputs) {
      if (input.op.traits & Trait.Floating) this.checkFloating(owner, input, depth + 1);
      this.checkUse(node, input, owner);
    }
    this.isInScope[node.id] = 1;
    this.scope.push(node);
  }

  private checkUse(user: Node, input: Node, owner: Node): void {
    if (input.isConstant) return;
    if (input.op.traits & Trait.Floating) {
      if (user === owner) this.fail(owner, "only a frame state may use", input);
    } else if (this.isInScope[input.id] !== 1) {
      this.fail(owner, `${user === owner ? "it" : "its state"} is not dominated by`, input);
    } else if (input.op.result === Type.None && user === owner && user.op !== OPS.Phi) {
      // The builder joins the outcomes of a store too, in a phi that nothing uses.
      this.fail(owner, "there is no result from", input);
    }
    if (!this.listsUse(input, user)) this.fail(owner, "it is missing from the uses of", input);
  }

  private listsUse(input: Node, user: Node): boolean {
    if (input.uses.length <= SHORT_USE_LIST) return input.uses.includes(user);
    const users = this.useSets.get(input) ?? new Set(input.uses);
    this.useSets.set(input, users);
    return users.has(user);
  }

  private define(node: Node, block: Block): void {
    if (node.block !== block || this.isPlaced[node.id] === 1)
      this.fail(node, "it is not in exactly one block, its own");
    this.isPlaced[node.id] = 1;
    this.isInScope[node.id] = 1;
    this.scope.push(node);
  }

  private fail(place: Block | Node, problem: string, other: Node | null = null): never {
    const printer = new GraphPrinter(this.graph, this.options);
    const where = "phis" in place ? printer.heading(place) : `${printer.node(place)}:`;
    throw new InvalidGraph(`${where} ${problem}${other === null ? "" : ` ${printer.label(other)} (${other.op.name})`}`);
  }
}

function successorCount({ op, data }: Node): number {
  if (op === OPS.Switch) return (data as number[][]).length + 1;
  if (op === OPS.Branch || op === OPS.Catch) return 2;
  return op === OPS.Goto ? 1 : 0;
}

/** As many as its text names. */
function leastInputs({ op }: Node): number {
  if (op === OPS.Branch || op === OPS.Switch || op.traits & Trait.Refines) return 1;
  let count = 0;
  while (typeof op.js === "string" && op.js.includes(`$${count}`)) count++;
  return count;
}
