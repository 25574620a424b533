import { analyzeFlow, loopWrites, walkDominatorTree } from "../ir/flow.ts";
import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { Heap } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { typeOfShapes } from "../ir/ops-object.ts";
import { isWithin, Type } from "../ir/types.ts";
import type { Shape } from "../runtime/shape.ts";
import { isInFamily } from "../runtime/shape-families.ts";
import { inferTypes } from "./infer-types.ts";
import { simplify } from "./simplify.ts";
import { simplifyPhis } from "./simplify-phis.ts";

interface ShapeFact {
  readonly value: Node;
  readonly shapes: readonly Shape[];
}

const MAX_SHAPE_FACTS = 24;
/** Only a graph built for it needs more rounds than these allow. They keep its compile time linear. */
const MIN_ROUNDS = 4;
const MAX_VISITS = 100_000;

/**
 * Interprets the graph over types, shapes and constants. Folds what is known, removes the checks that must pass, and
 * cuts off what cannot be reached. Each round is linear, and they repeat until one leaves the control flow as it is.
 */
export function foldChecks(graph: Graph): void {
  for (let round = 0; round < MIN_ROUNDS || round * graph.nodeCount < MAX_VISITS; round++) {
    if (!new AbstractInterpreter(graph).run()) return;
    analyzeFlow(graph);
    simplifyPhis(graph);
    inferTypes(graph);
  }
}

class AbstractInterpreter {
  private readonly graph: Graph;
  /** By node: the types that dominating checks and branches have ruled out. */
  private readonly excluded: number[];
  /** Pairs of a node's id and its earlier `excluded`, to restore on leaving a block. */
  private readonly trail: number[] = [];
  private readonly trailMarks: number[] = [];
  /** By block. `null` if it cannot be reached. */
  private readonly shapesAtExit: (ShapeFact[] | null)[];
  private shapes: ShapeFact[] = [];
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
    const { root } = node;
    return node.type & root.type & ~(root.id < this.excluded.length ? this.excluded[root.id] : 0);
  }

  private narrow(node: Node, type: Type): void {
    const { root } = node;
    if (root.isConstant || root.id >= this.excluded.length) return;
    this.trail.push(root.id, this.excluded[root.id]);
    this.excluded[root.id] |= Type.Any & ~type;
  }

  private shapesOf(node: Node): readonly Shape[] | undefined {
    const { root } = node;
    return this.shapes.find((fact) => fact.value === root)?.shapes;
  }

  private learnShapes(node: Node, shapes: readonly Shape[]): void {
    const { root } = node;
    this.shapes = this.shapes.filter((fact) => fact.value !== root).slice(-MAX_SHAPE_FACTS);
    this.shapes.push({ value: root, shapes });
    this.narrow(root, typeOfShapes(shapes));
  }

  private enter(block: Block): void {
    this.trailMarks.push(this.trail.length);
    const reached = block.predecessors.filter(
      (each) => each.index < block.index && this.shapesAtExit[each.index] !== null,
    );
    if (reached.length === 0 && block !== this.graph.entry) return;
    this.shapes = this.shapesAtEntry(block, reached);
    if (block.predecessors.length === 1 && reached[0].terminator.op === OPS.Branch) {
      this.assume(reached[0].terminator.inputs[0], reached[0].successors[0] === block);
    }
    const { nodes } = block;
    block.nodes = [];
    for (const node of nodes) {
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

  private shapesAtEntry(block: Block, reached: readonly Block[]): ShapeFact[] {
    if (reached.length === 0) return [];
    let facts = this.shapesAtExit[reached[0].index] as ShapeFact[];
    if (facts.length > 0 && block.isLoopHeader) {
      const { regions, aliasedRegions, aliases } = loopWrites(block.loop as Loop);
      if (regions & Heap.Shapes) return [];
      // Adding a property moves only objects that lack it.
      const canMove = (shape: Shape): boolean =>
        shape.transitions !== null && [...aliases].some((key) => shape.transitions?.has(key as string));
      return aliasedRegions & Heap.Shapes ? facts.filter(({ shapes }) => !shapes.some(canMove)) : facts;
    }
    for (let index = 1; index < reached.length && facts.length > 0; index++) {
      const others = this.shapesAtExit[reached[index].index] as ShapeFact[];
      if (others === facts) continue;
      facts = facts.flatMap((fact) => {
        const other = others.find(({ value }) => value === fact.value);
        if (other === undefined) return [];
        return other === fact ? fact : { value: fact.value, shapes: [...new Set([...fact.shapes, ...other.shapes])] };
      });
    }
    return facts;
  }

  private assume(condition: Node, isTrue: boolean): void {
    const { op, inputs, data } = condition;
    if (op === OPS.IsType) {
      this.narrow(inputs[0], isTrue ? (data as Type) : ~(data as Type));
    } else if (op === OPS.HasShape) {
      // The test must be the last thing before the branch: a write between them could outdate it.
      const tester = condition.block as Block;
      if (tester.nodes[tester.nodes.length - 2] !== condition || tester.terminator.inputs[0] !== condition) return;
      if (condition.uses.filter((user) => user.op === OPS.Branch && user.block !== null).length !== 1) return;
      const known = this.shapesOf(inputs[0]);
      const tested = data as Shape[];
      if (known !== undefined)
        this.learnShapes(
          inputs[0],
          known.filter((shape) => tested.includes(shape) === isTrue),
        );
      else if (isTrue) this.learnShapes(inputs[0], tested);
    } else if (isTrue) {
      this.narrow(condition, ~Type.Nullish);
    } else {
      this.narrow(condition, ~Type.Cell);
    }
  }

  private visit(node: Node): void {
    const { op } = node;
    if (op === OPS.CheckType || op === OPS.IsType) this.visitTypeTest(node);
    else if (op === OPS.CheckShape || op === OPS.HasShape) this.visitShapeTest(node);
    else if (op === OPS.CheckFamily) this.visitFamilyCheck(node);
    else if (op === OPS.NewObject || op === OPS.NewArray || op === OPS.NewClosure)
      this.learnShapes(node, [node.data as Shape]);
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
    else if (condition.op !== OPS.HasShape) this.assume(condition, node.data as boolean);
  }

  private truthOf(condition: Node): boolean | null {
    if (condition.isConstant) return Boolean(condition.data);
    const type = this.typeOf(condition);
    if (isWithin(type, Type.Cell | Type.Symbol)) return true;
    return isWithin(type, Type.Nullish) ? false : null;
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
    const tested = node.data as Shape[];
    const known = this.shapesOf(value);
    const possible = known === undefined ? tested : tested.filter((shape) => known.includes(shape));
    const isCertain = known !== undefined && possible.length === known.length;
    if (node.op === OPS.HasShape && (isCertain || !(this.typeOf(value) & typeOfShapes(possible)))) {
      node.replaceWith(this.graph.constant(isCertain));
      return;
    }
    if (isCertain) {
      node.become(OPS.Refine, [value], node.type);
      return;
    }
    if (possible.length > 0) node.data = possible;
    if (value.type & Type.Nullish && !(this.typeOf(value) & Type.Nullish)) this.refineInput(node);
    if (node.op === OPS.CheckShape) this.learnShapes(value, node.data as Shape[]);
  }

  private visitFamilyCheck(node: Node): void {
    const [value] = node.inputs;
    if (this.shapesOf(value)?.every((shape) => isInFamily(node.data as Shape, shape))) {
      node.become(OPS.Refine, [value], node.type);
      return;
    }
    if (value.type & Type.Nullish && !(this.typeOf(value) & Type.Nullish)) this.refineInput(node);
    this.narrow(value, Type.Object);
  }

  /** Shows a test what is known of its input here, which shortens its text. */
  private refineInput(node: Node): void {
    const [value] = node.inputs;
    node.setInput(0, (node.block as Block).append(this.graph.node(OPS.Refine, [value], this.typeOf(value))));
  }

  private visitTransition(node: Node): void {
    const next = node.data as Shape;
    const [object] = node.inputs;
    this.shapes = this.shapes.filter(({ shapes }) => !shapes.includes(next.parent as Shape));
    this.learnShapes(object, [next]);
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
