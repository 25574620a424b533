import { analyzeFlow, walkDominatorTree } from "../ir/flow.ts";
import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { Heap } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { typeOfShapes } from "../ir/ops-object.ts";
import { isWithin, Type } from "../ir/types.ts";
import { sampled } from "../process/samples.ts";
import type { Shape } from "../runtime/shape.ts";
import { inferTypes } from "./infer-types.ts";
import {
  factOf,
  factsInLoop,
  failing,
  joinFacts,
  passing,
  type ShapeFact,
  type ShapeSet,
  testedBy,
  unionOf,
  withFact,
} from "./shape-facts.ts";
import { simplify } from "./simplify.ts";
import { simplifyPhis } from "./simplify-phis.ts";

/** Bits beside those of a `Type`, for what a branch on a value rules out. */
const enum Truth {
  Truthy = 1 << 28,
  Falsy = 1 << 29,
}

/** Only a graph built for it needs more rounds than these allow. They keep its compile time linear. */
const MIN_ROUNDS = 4;
const MAX_VISITS = 100_000;

/**
 * Interprets the graph over types, shapes and constants. Folds what is known, removes the checks that must pass, and
 * cuts off what cannot be reached. Each round is linear, and they repeat until one leaves the control flow as it is.
 */
export function foldChecks(graph: Graph): void {
  for (let round = 0; round < MIN_ROUNDS || round * graph.nodeCount < MAX_VISITS; round++) {
    if (!sampled(new AbstractInterpreter(graph)).run()) return;
    analyzeFlow(graph);
    simplifyPhis(graph);
    inferTypes(graph);
  }
}

class AbstractInterpreter {
  private readonly graph: Graph;
  /** By node: the types, and the `Truth`, that dominating checks and branches have ruled out. */
  private readonly excluded: number[];
  /** Pairs of a node's id and its earlier `excluded`, to restore on leaving a block. */
  private readonly trail: number[] = [];
  private readonly trailMarks: number[] = [];
  /** By block. `null` if it cannot be reached. */
  private readonly shapesAtExit: (readonly ShapeFact[] | null)[];
  private shapes: readonly ShapeFact[] = [];
  private isFlowChanged = false;
  private readonly knownType = (node: Node): Type => this.typeOf(node);

  constructor(graph: Graph) {
    this.graph = graph;
    this.excluded = new Array(graph.nodeCount).fill(0);
    this.shapesAtExit = new Array(graph.blocks.length).fill(null);
  }

  run(): boolean {
    walkDominatorTree(
      this.graph,
      (block) => this.enter(block),
      () => this.leave(),
    );
    return this.isFlowChanged;
  }

  private typeOf(node: Node): Type {
    return node.type & node.root.type & ~this.excludedFrom(node);
  }

  private excludedFrom({ root: { id } }: Node): number {
    return id < this.excluded.length ? this.excluded[id] : 0;
  }

  private exclude({ root }: Node, bits: number): void {
    if (root.isConstant || root.id >= this.excluded.length) return;
    this.trail.push(root.id, this.excluded[root.id]);
    this.excluded[root.id] |= bits;
  }

  private narrow(node: Node, type: Type): void {
    this.exclude(node, Type.Any & ~type);
  }

  private learnShapes(node: Node, set: ShapeSet): void {
    this.shapes = withFact(this.shapes, node, set);
    this.narrow(node, typeOfShapes(set.shapes));
  }

  private enter(block: Block): void {
    this.trailMarks.push(this.trail.length);
    const reached = block.predecessors.filter(
      (each) => each.index < block.index && this.shapesAtExit[each.index] !== null,
    );
    if (reached.length === 0 && block !== this.graph.entry) return;
    this.joinShapes(block, reached);
    if (block.predecessors.length === 1 && reached[0].terminator.op === OPS.Branch) {
      this.assume(reached[0].terminator.inputs[0], reached[0].successors[0] === block);
    }
    const { nodes } = block;
    block.nodes = [];
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      this.visit(node);
      if (node.block !== null) block.nodes.push(node);
    }
    this.visitTerminator(block);
    this.shapesAtExit[block.index] = this.shapes;
  }

  private leave(): void {
    const { trail } = this;
    for (const mark = this.trailMarks.pop() as number; trail.length > mark; ) {
      const earlier = trail.pop() as number;
      this.excluded[trail.pop() as number] = earlier;
    }
  }

  private joinShapes(block: Block, reached: readonly Block[]): void {
    const factsOf = (from: Block): readonly ShapeFact[] => this.shapesAtExit[from.index] as ShapeFact[];
    this.shapes = reached.length === 0 ? [] : factsOf(reached[0]);
    if (this.shapes.length === 0) return;
    if (block.isLoopHeader) {
      this.shapes = factsInLoop(this.shapes, block.loop as Loop);
      return;
    }
    for (let index = 1; index < reached.length; index++) this.shapes = joinFacts(this.shapes, factsOf(reached[index]));
    if (reached.length !== block.predecessors.length) return;
    for (const phi of block.phis) {
      let set: ShapeSet | undefined = factOf(factsOf(reached[0]), phi.inputs[0]);
      for (let index = 1; index < reached.length && set !== undefined; index++)
        set = unionOf(set, factOf(factsOf(reached[index]), phi.inputs[index]));
      if (set !== undefined) this.learnShapes(phi, set);
    }
  }

  private assume(condition: Node, isTrue: boolean): void {
    const { op, inputs, data } = condition;
    this.exclude(condition, isTrue ? Truth.Falsy | Type.Nullish : Truth.Truthy | Type.Cell);
    if (op === OPS.IsType) this.narrow(inputs[0], isTrue ? (data as Type) : ~(data as Type));
    if (op !== OPS.HasShape && op !== OPS.InFamily) return;
    // The test must be the last thing before the branch: a write between them could outdate it.
    const tester = condition.block as Block;
    if (tester.nodes[tester.nodes.length - 2] !== condition || tester.terminator.inputs[0] !== condition) return;
    const known = factOf(this.shapes, inputs[0]);
    if (isTrue) this.learnShapes(inputs[0], passing(known, testedBy(condition)));
    else if (known !== undefined) this.learnShapes(inputs[0], failing(known, testedBy(condition)));
  }

  private visit(node: Node): void {
    const { op } = node;
    if (op === OPS.CheckType || op === OPS.IsType) this.visitTypeTest(node);
    else if (op === OPS.CheckShape || op === OPS.CheckFamily) this.visitShapeCheck(node);
    else if (op === OPS.HasShape || op === OPS.InFamily) this.visitShapeTest(node);
    else if (op === OPS.NewObject || op === OPS.NewArray || op === OPS.NewClosure)
      this.learnShapes(node, { shapes: [node.data as Shape], areHeads: false });
    else if (op === OPS.AddSlot) this.visitTransition(node);
    else if (op.writes & Heap.Shapes) this.shapes = [];
    else if (op === OPS.CheckBranch) this.visitBranchCheck(node);
    else if (op.writes === Heap.None) simplify(this.graph, node, this.knownType);
    if (node.op === OPS.CheckExecutable) this.narrow(node, Type.Callable);
  }

  private visitBranchCheck(node: Node): void {
    while (node.inputs[0].op === OPS.Not) {
      node.setInput(0, node.inputs[0].inputs[0]);
      node.data = !node.data;
    }
    const [condition] = node.inputs;
    if (this.truthOf(condition) === node.data) node.block = null;
    else this.assume(condition, node.data as boolean);
  }

  private truthOf(condition: Node): boolean | null {
    if (condition.isConstant) return Boolean(condition.data);
    const type = this.typeOf(condition);
    const excluded = this.excludedFrom(condition);
    if (excluded & Truth.Falsy || isWithin(type, Type.Cell | Type.Symbol)) return true;
    return excluded & Truth.Truthy || isWithin(type, Type.Nullish) ? false : null;
  }

  private visitTypeTest(node: Node): void {
    const [value] = node.inputs;
    const wanted = node.data as Type;
    const known = this.typeOf(value);
    if (node.op === OPS.IsType) {
      if (isWithin(known, wanted) || !(known & wanted)) node.replaceWith(this.graph.constant((known & wanted) !== 0));
      return;
    }
    if (isWithin(value.type, wanted)) node.replaceWith(value);
    else if (isWithin(known, wanted)) node.become(OPS.Refine, [value], known);
    else this.narrow(value, wanted);
  }

  private visitShapeTest(node: Node): void {
    const [value] = node.inputs;
    const [known, tested] = [factOf(this.shapes, value), testedBy(node)];
    const possible = passing(known, tested);
    if (known !== undefined && failing(known, tested).shapes.length === 0) node.replaceWith(this.graph.constant(true));
    else if (!(this.typeOf(value) & typeOfShapes(possible.shapes))) node.replaceWith(this.graph.constant(false));
    else this.shorten(node, possible);
  }

  private visitShapeCheck(node: Node): void {
    const [value] = node.inputs;
    const [known, tested] = [factOf(this.shapes, value), testedBy(node)];
    if (known !== undefined && failing(known, tested).shapes.length === 0) {
      node.become(OPS.Refine, [value], node.type);
      return;
    }
    const possible = passing(known, tested);
    const passed = possible.shapes.length > 0 ? possible : tested;
    this.shorten(node, passed);
    this.learnShapes(value, passed);
  }

  /** Drops from a test the shapes that cannot arrive, and shows it what is known of its input here. */
  private shorten(node: Node, { shapes }: ShapeSet): void {
    const [value] = node.inputs;
    if (node.op === OPS.HasShape || node.op === OPS.CheckShape) node.data = shapes;
    if (!(value.type & Type.Nullish) || this.typeOf(value) & Type.Nullish) return;
    node.setInput(0, (node.block as Block).append(this.graph.node(OPS.Refine, [value], this.typeOf(value))));
  }

  private visitTransition(node: Node): void {
    const next = node.data as Shape;
    this.shapes = this.shapes.filter(({ shapes, areHeads }) => areHeads || !shapes.includes(next.parent as Shape));
    this.learnShapes(node.inputs[0], { shapes: [next], areHeads: false });
  }

  private visitTerminator(block: Block): void {
    const { terminator, successors } = block;
    if (terminator.op === OPS.Branch) {
      while (terminator.inputs[0].op === OPS.Not) {
        terminator.setInput(0, terminator.inputs[0].inputs[0]);
        successors.reverse();
      }
      const truth = this.truthOf(terminator.inputs[0]);
      if (truth !== null) this.keepOnly(block, truth ? 0 : 1);
    } else if (terminator.op === OPS.Switch && terminator.inputs[0].isConstant) {
      const cases = terminator.data as number[][];
      const taken = cases.findIndex((values) => values.includes(terminator.inputs[0].data as number));
      this.keepOnly(block, taken < 0 ? cases.length : taken);
    }
  }

  private keepOnly(block: Block, taken: number): void {
    const kept = block.successors[taken];
    for (const successor of block.successors) if (successor !== kept) successor.removePredecessor(block);
    block.successors = [kept];
    block.terminator.become(OPS.Goto, []);
    this.isFlowChanged = true;
  }
}
