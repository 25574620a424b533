// The host does not optimize a very large function, and is slow to optimize a large one. So large functions are cut
// into parts. A part is a subtree of the dominator tree: it has one way in, and its values leave only through phis.
import { cutBlock } from "../../ir/cut-block.ts";
import { analyzeFlow } from "../../ir/flow.ts";
import { Block, Graph, type Node } from "../../ir/graph.ts";
import { Heap, isRepeatable, type OpInfo } from "../../ir/op-info.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { removeDeadValues } from "../../opt/dead-code.ts";
import { WASM_OPS } from "./build/ops.ts";
import { watchLimits } from "./compiler-limits.ts";
import { FIRST_PART_REGISTER, type Machine, PART_REGISTERS } from "./machine.ts";

/** Sizes are estimates, in bytes, of the host's bytecode. V8 optimizes up to 61,440. */
const LARGEST_PART = 36_000;
const SMALLEST_PART = 500;
/** The host optimizes a function again for each branch that it first sees taken, so branches count for more. */
const BLOCK_SIZE = 80;
const PIECE_NODES = 500;
const MOST_PARAMETERS = 1_000;

/** Gives an object whose `code` runs the part. */
export type PartCompiler = (graph: Graph, parameterCount: number) => object;

/** One place that a part leaves for: a block, or with no target the function's return. */
interface Exit {
  readonly target: Block | null;
  readonly sources: Block[];
}

function sizeOf({ phis, nodes, predecessors }: Block): number {
  let size = BLOCK_SIZE + Math.min(phis.length * predecessors.length, LARGEST_PART / 4);
  for (const { op, inputs } of nodes) size += typeof op.js === "function" ? 16 + 3 * inputs.length : 11;
  return size;
}

function canStartPart(block: Block): boolean {
  return !block.isLoopHeader && block.nodes[0].op !== OPS.Caught;
}

/** A part starts at a block. Pieces start with plain arithmetic, so a call stays beside the reads of its results. */
function cutLongBlocks(graph: Graph): void {
  const long = graph.blocks.filter((block) => sizeOf(block) > LARGEST_PART);
  for (const block of long) cutBlock(graph, block, PIECE_NODES, ({ op }) => op.reads === Heap.None && isRepeatable(op));
  if (long.length > 0) analyzeFlow(graph);
}

/** Linear in the graph's size, but for the values that pass through nested parts. */
export function splitGraph(graph: Graph, instance: Node, machine: Machine, compile: PartCompiler): void {
  cutLongBlocks(graph);
  const sizes = graph.blocks.map(sizeOf);
  if (sizes.reduce((sum, size) => sum + size) <= LARGEST_PART) return;
  // The first parameter may have been removed as unused.
  if (!graph.entry.nodes.includes(instance)) graph.entry.nodes.unshift(Object.assign(instance, { block: graph.entry }));
  for (const block of graph.blocks.toReversed()) {
    const children = block.dominated.toSorted((left, right) => sizes[right.index] - sizes[left.index]);
    let size = children.reduce((sum, child) => sum + sizes[child.index], sizes[block.index]);
    for (const child of children) {
      const childSize = sizes[child.index];
      // Cutting where a loop ends spares the loop a cut that each pass would pay for.
      const followsLoop = block.loop !== null && !block.loop.contains(child) && childSize > LARGEST_PART / 2;
      if (!canStartPart(child) || childSize < SMALLEST_PART || (size <= LARGEST_PART && !followsLoop)) continue;
      machine.governor.checkClock();
      size -= childSize - (new Cut(graph, machine, child).make(instance, compile) ?? childSize);
    }
    sizes[block.index] = size;
  }
  analyzeFlow(graph);
  removeDeadValues(graph);
}

/** Copies a subtree into a graph of its own, and puts a call in its place. The call returns the number of an exit. */
class Cut {
  private readonly graph: Graph;
  private readonly machine: Machine;
  private readonly root: Block;
  private readonly part = new Graph();
  /** From each block and node of the subtree to its copy. Dominators come first. */
  private readonly blocks = new Map<Block, Block>();
  private readonly copies = new Map<Node, Node>();
  private readonly parameters: Node[] = [];
  private readonly exits = new Map<Block | null, Exit>();

  constructor(graph: Graph, machine: Machine, root: Block) {
    this.graph = graph;
    this.machine = machine;
    this.root = root;
    this.blocks.set(root, new Block());
    for (const block of this.blocks.keys()) for (const child of block.dominated) this.blocks.set(child, new Block());
  }

  /** Returns the size of what stands in for the subtree, or null if too many values would have to cross. */
  make(instance: Node, compile: PartCompiler): number | null {
    const { part, root, graph } = this;
    // Every function takes the instance first, for its frame.
    this.inPart(instance);
    this.copyBlocks();
    const exits = [...this.exits.values()];
    if (exits.some(({ target }) => (target?.phis.length ?? 0) > PART_REGISTERS)) return null;
    const passed = exits.map((exit, number) => this.leavePart(exit, number));
    if (this.parameters.length > MOST_PARAMETERS) return null;
    part.entry.append(part.node(OPS.Goto, []));
    part.entry.linkTo(this.blocks.get(root) as Block);
    part.watch = watchLimits(this.machine.governor);
    analyzeFlow(part);

    const callee = graph.constant(compile(part, this.parameters.length));
    root.nodes = [];
    root.successors = [];
    const number = append(graph, root, WASM_OPS.CallFunction, [callee, ...this.parameters], Type.Int32);
    const cases = exits.slice(1).map((_, index) => [index]);
    append(
      graph,
      root,
      [OPS.Return, OPS.Goto, OPS.Switch][Math.min(2, exits.length)],
      exits.length > 1 ? [number] : [],
      Type.None,
      cases,
    );
    root.dominated = exits.map((exit, index) => this.resumeCaller(exit, passed[index]));
    return root.dominated.reduce((sum, block) => sum + sizeOf(block), sizeOf(root));
  }

  private copyBlocks(): void {
    const { part, blocks, root } = this;
    for (const [block, copy] of blocks) {
      if (block !== root) {
        copy.predecessors = block.predecessors.map((predecessor) => blocks.get(predecessor) as Block);
        for (const phi of block.phis) this.copies.set(phi, part.phi(copy, [], phi.type));
      }
      const [target = null] = block.successors;
      const leaves = block.terminator.op === OPS.Return || (target !== null && !blocks.has(target));
      for (const node of leaves ? block.nodes.slice(0, -1) : block.nodes) {
        const inputs = node.inputs.map((input) => this.inPart(input));
        this.copies.set(node, append(part, copy, node.op, inputs, node.type, node.data));
      }
      if (leaves) this.exits.get(target)?.sources.push(block) ?? this.exits.set(target, { target, sources: [block] });
      else copy.successors = block.successors.map((successor) => blocks.get(successor) as Block);
    }
    for (const block of blocks.keys()) {
      if (block === root) continue;
      for (const phi of block.phis) for (const input of phi.inputs) this.inPart(phi).addInput(this.inPart(input));
    }
  }

  private inPart(value: Node): Node {
    const { part } = this;
    if (value.isConstant) return part.constant(value.data);
    const copy = this.copies.get(value) ?? this.bringIn(value);
    this.copies.set(value, copy);
    return copy;
  }

  /** A value from outside. A uint32 is worked out again, since the host would box it to pass it. */
  private bringIn(value: Node): Node {
    const { part } = this;
    if (value.op === OPS.ShiftRightUnsigned && value.type !== Type.Int32) {
      const inputs = value.inputs.map((input) => this.inPart(input));
      return append(part, part.entry, value.op, inputs, value.type);
    }
    const parameter = append(part, part.entry, OPS.Parameter, [], value.type, this.parameters.push(value) - 1);
    return value.type === Type.Int32 ? append(part, part.entry, WASM_OPS.HintI32, [parameter], Type.Int32) : parameter;
  }

  /** For each value that an exit carries: the caller's own node for it, or else the type of the register it is left in. */
  private leavePart({ target, sources }: Exit, number: number): (Node | Type)[] {
    const { part, machine } = this;
    const carried = sources.map((source) => {
      if (target === null) return [source.terminator.inputs.at(0) ?? this.graph.constant(undefined)];
      this.graph.watch(0);
      const edge = target.predecessors.indexOf(source);
      return target.phis.map((phi) => phi.inputs[edge]);
    });
    const passed = carried[0].map((first, index) => {
      const isInside = first.block !== null && this.blocks.has(first.block) && !this.root.phis.includes(first);
      if (!isInside && carried.every((values) => values[index] === first)) return first;
      return carried.reduce((type, values) => type | values[index].type, Type.None);
    });

    const exit = new Block();
    for (const source of sources) {
      const copy = this.blocks.get(source) as Block;
      copy.append(part.node(OPS.Goto, []));
      copy.linkTo(exit);
    }
    for (const [index, type] of passed.entries()) {
      if (typeof type !== "number") continue;
      const inputs = carried.map((values) => this.inPart(values[index]));
      const value = inputs.every((input) => input === inputs[0]) ? inputs[0] : part.phi(exit, inputs, type);
      const register = [part.constant(registersFor(machine, type)), part.constant(FIRST_PART_REGISTER + index)];
      append(part, exit, WASM_OPS.StoreIndexed, [...register, value], Type.None);
    }
    append(part, exit, OPS.Return, [part.constant(number)], Type.None);
    return passed;
  }

  private resumeCaller({ target, sources }: Exit, passed: readonly (Node | Type)[]): Block {
    const { graph, machine } = this;
    const block = new Block();
    this.root.linkTo(block);
    const values = passed.map((value, index) => {
      if (typeof value !== "number") return value;
      const register = [graph.constant(registersFor(machine, value)), graph.constant(FIRST_PART_REGISTER + index)];
      return append(graph, block, WASM_OPS.LoadIndexed, register, value);
    });
    append(graph, block, target === null ? OPS.Return : OPS.Goto, target === null ? values : [], Type.None);
    if (target === null) return block;
    for (const source of sources) {
      graph.watch(0);
      target.removePredecessor(source);
    }
    block.linkTo(target);
    for (const [index, phi] of target.phis.entries()) phi.addInput(values[index]);
    return block;
  }
}

function append(graph: Graph, block: Block, op: OpInfo, inputs: Node[], type: Type, data: unknown = null): Node {
  const node = block.append(graph.node(op, inputs, data));
  node.type = type;
  return node;
}

function registersFor({ integers, floats, references }: Machine, type: Type): object {
  return isWithin(type, Type.Int32) ? integers : isWithin(type, Type.Number) ? floats : references;
}
