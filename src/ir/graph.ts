import { listOf } from "../runtime/host-lists.ts";
import { type OpInfo, Trait } from "./op-info.ts";
import { CONTROL_OPS } from "./ops-control.ts";
import { Type, typeOfConstant } from "./types.ts";

export class Node {
  readonly id: number;
  op: OpInfo;
  inputs: Node[];
  /** The op's operand that is not a value: a constant, a property, a set of shapes. */
  data: unknown;
  type: Type;
  /** Where a guard resumes. An op that a later pass may turn into a guard can have one too. */
  state: Node | null = null;
  /** `null` for a floating node, and once it is removed. */
  block: Block | null = null;
  /** Every node that has it as an input. It may also list nodes that no longer do. */
  uses: Node[] = listOf();
  /** The front end's record of where it came from. */
  origin: unknown = null;

  constructor(id: number, op: OpInfo, inputs: Node[], data: unknown) {
    this.id = id;
    this.op = op;
    this.inputs = inputs.length === 0 ? listOf() : inputs;
    this.data = data;
    this.type = op.result;
    for (let index = 0; index < inputs.length; index++) inputs[index].uses.push(this);
    if (op.typeOf !== null) this.type = op.typeOf(this);
  }

  get isConstant(): boolean {
    return this.op === CONTROL_OPS.Constant;
  }

  /** The value itself, beneath the checks that have narrowed it. */
  get root(): Node {
    let node: Node = this;
    while (node.op.traits & Trait.Refines) node = node.inputs[0];
    return node;
  }

  addInput(input: Node): void {
    this.inputs.push(input);
    input.uses.push(this);
  }

  setInput(index: number, input: Node): void {
    this.inputs[index] = input;
    input.uses.push(this);
  }

  /** Points every use at `other`. The caller drops this node from its block. */
  replaceWith(other: Node): void {
    const { uses } = this;
    for (let use = 0; use < uses.length; use++) {
      const user = uses[use];
      const { inputs } = user;
      for (let index = 0; index < inputs.length; index++) if (inputs[index] === this) user.setInput(index, other);
    }
    this.uses = listOf();
    this.block = null;
  }

  /** Makes it another op, in place. */
  become(op: OpInfo, inputs: Node[], data: unknown = null): void {
    this.op = op;
    this.inputs = inputs.length === 0 ? listOf() : inputs;
    this.data = data;
    for (const input of inputs) input.uses.push(this);
    if (op.exit === null) this.state = null;
    this.type = op.typeOf === null ? op.result : op.typeOf(this);
  }
}

export class Loop {
  readonly header: Block;
  parent: Loop | null = null;
  /** Those of inner loops too, in the graph's order. */
  readonly blocks: Block[] = listOf();

  constructor(header: Block) {
    this.header = header;
  }

  contains(block: Block): boolean {
    let loop = block.loop;
    while (loop !== null && loop !== this) loop = loop.parent;
    return loop === this;
  }
}

/** Only a `Goto` leads to a block with several predecessors. A loop header's first predecessor is its only way in. */
export class Block {
  /** Its position in `graph.blocks`, as of the last `analyzeFlow`, which also sets the last three fields. */
  index = -1;
  /** Each has one input for each predecessor, in order. */
  phis: Node[] = listOf();
  /** The last one is the terminator. */
  nodes: Node[] = listOf();
  predecessors: Block[] = listOf();
  successors: Block[] = listOf();
  /** On a loop header: a frame state that holds just before the loop, for guards that move out of it. */
  entryState: Node | null = null;
  dominator: Block | null = null;
  /** The blocks that it immediately dominates, in order. */
  dominated: Block[] = listOf();
  /** The innermost loop that it is in. */
  loop: Loop | null = null;

  get terminator(): Node {
    return this.nodes[this.nodes.length - 1];
  }

  get isLoopHeader(): boolean {
    return this.loop !== null && this.loop.header === this;
  }

  append(node: Node): Node {
    node.block = this;
    this.nodes.push(node);
    return node;
  }

  insertBeforeTerminator(node: Node): Node {
    node.block = this;
    this.nodes.splice(this.nodes.length - 1, 0, node);
    return node;
  }

  /** Drops the nodes that have been replaced, or moved to another block. */
  compact(): void {
    this.phis = this.phis.filter((node) => node.block === this);
    this.nodes = this.nodes.filter((node) => node.block === this);
  }

  linkTo(successor: Block): void {
    this.successors.push(successor);
    successor.predecessors.push(this);
  }

  removePredecessor(predecessor: Block): void {
    const index = this.predecessors.indexOf(predecessor);
    this.predecessors.splice(index, 1);
    for (const phi of this.phis) phi.inputs.splice(index, 1);
  }
}

const MINUS_ZERO = Symbol("-0");

/** A reducible control-flow graph in SSA form. */
export class Graph {
  readonly entry = new Block();
  /** The reachable blocks in reverse postorder, and the loops, outer ones first. `analyzeFlow` sets both. */
  blocks: Block[] = listOf();
  loops: Loop[] = listOf();
  nodeCount = 0;
  /** New nodes get this for their `origin`. */
  origin: unknown = null;
  /**
   * Called from the steps that a hostile graph can make quadratic, with the words of memory that the step keeps. A
   * front end throws from it at its limits.
   */
  watch: (keptWords: number) => void = () => undefined;
  private readonly constants = new Map<unknown, Node>();

  /** A node that is not yet in a block. */
  node(op: OpInfo, inputs: Node[], data: unknown = null): Node {
    const node = new Node(this.nodeCount++, op, inputs, data);
    node.origin = this.origin;
    return node;
  }

  /** In order, phis left out. Passes mostly run before the host has optimized them, and `for-of` is slow until then. */
  forEachNode(visit: (node: Node) => void): void {
    const { blocks } = this;
    for (let index = 0; index < blocks.length; index++) {
      const { nodes } = blocks[index];
      for (let position = 0; position < nodes.length; position++) visit(nodes[position]);
    }
  }

  constant(value: unknown): Node {
    const key = Object.is(value, -0) ? MINUS_ZERO : value;
    let node = this.constants.get(key);
    if (node === undefined) {
      node = this.node(CONTROL_OPS.Constant, []);
      node.data = value;
      node.type = typeOfConstant(value);
      this.constants.set(key, node);
    }
    return node;
  }

  phi(block: Block, inputs: Node[], type: Type = Type.Any): Node {
    const phi = this.node(CONTROL_OPS.Phi, inputs);
    phi.type = type;
    phi.block = block;
    block.phis.push(phi);
    return phi;
  }
}

/** The distinct values that a frame state reads, through inlined frames and removed allocations. Constants are left out. */
export function stateLeaves(state: Node): Node[] {
  const leaves: Node[] = [];
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    if (seen.has(node) || node.isConstant) return;
    seen.add(node);
    const { op, inputs } = node;
    if (op.traits & Trait.Floating) for (let index = 0; index < inputs.length; index++) visit(inputs[index].root);
    else leaves.push(node);
  };
  visit(state);
  return leaves;
}
