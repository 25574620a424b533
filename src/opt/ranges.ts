// Which values are integers, and between what bounds. Ranges narrow below branches and guards.
import { walkDominatorTree } from "../ir/flow.ts";
import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";
import { isWithin, Type } from "../ir/types.ts";
import { baseOf, Direction, directionOf, numberOf, offsetOf, startOfCountdown } from "./induction.ts";
import { constantRange, INT32, intersect, type Range, rangeOfResult, union } from "./intervals.ts";
import { isInvariant } from "./loops.ts";

/** `base + offset < limit`, on exact numbers. `source` is the comparison or the guard that says so. */
export interface Relation {
  readonly base: Node;
  readonly offset: number;
  readonly limit: Node;
  readonly source: Node;
}

/** `value + distance < limit`. */
interface Inequality {
  readonly value: Node;
  readonly distance: number;
  readonly limit: Node;
}

/** Bounds the search for a relation, which keeps the walk linear. */
const RECENT_RELATIONS = 24;

function isComparison({ op, inputs }: Node): boolean {
  return (op === OPS.Less || op === OPS.LessOrEqual) && isWithin(inputs[0].type | inputs[1].type, Type.Number);
}

export class RangeAnalysis {
  private readonly graph: Graph;
  /** By node: what holds wherever it is defined, and what holds at this point of the walk. */
  private readonly defined: (Range | null)[];
  private readonly current: (Range | null)[];
  private readonly narrowedIds: number[] = [];
  private readonly earlierRanges: (Range | null)[] = [];
  private readonly relations: Relation[] = [];

  constructor(graph: Graph) {
    this.graph = graph;
    this.defined = new Array(graph.nodeCount).fill(null);
    this.current = new Array(graph.nodeCount).fill(null);
  }

  /** `visit` sees each node with what is known just before it, and may replace it by an equal. One pass, with no fixed point. */
  walk(visit: (node: Node) => void): void {
    const { narrowedIds, earlierRanges, relations, current } = this;
    const marks: number[] = [];
    const step = (node: Node): void => {
      visit(node);
      if (node.block !== null) this.learn(node);
    };
    const enter = (block: Block): void => {
      marks.push(narrowedIds.length, relations.length);
      const branch = block.predecessors.length === 1 ? block.predecessors[0] : null;
      if (branch?.terminator.op === OPS.Branch)
        this.assume(branch.terminator.inputs[0], branch.successors[0] === block);
      for (const phi of block.phis) this.define(phi, this.rangeOfPhi(phi, block));
      if (block.isLoopHeader) this.assumeLoopTest(block);
      block.nodes.forEach(step);
    };
    const leave = (): void => {
      relations.length = marks.pop() as number;
      for (const mark = marks.pop() as number; narrowedIds.length > mark; )
        current[narrowedIds.pop() as number] = earlierRanges.pop() as Range | null;
    };
    walkDominatorTree(this.graph, enter, leave);
  }

  /** `null` unless it is an integer. */
  rangeOf(value: Node): Range | null {
    return this.lookUp(this.current, value);
  }

  /** The range of an index, which also follows from what has been learned of its base since it was computed. */
  rangeOfIndex(index: Node): Range {
    const range = this.rangeOf(index) ?? INT32;
    const base = this.rangeOf(baseOf(index));
    return base === null ? range : intersect(range, base.low + offsetOf(index), base.high + offsetOf(index));
  }

  /** What the op would give if it did not check its result. */
  rangeOfResult(node: Node): Range | null {
    const { inputs } = node;
    const left = inputs.length > 0 ? this.rangeOf(inputs[0]) : null;
    return rangeOfResult(node, left, inputs.length > 1 ? this.rangeOf(inputs[1]) : null);
  }

  /** The latest relation on `base` that `accepts` takes. */
  findRelation(base: Node, accepts: (relation: Relation) => boolean): Relation | null {
    const { relations } = this;
    for (let index = relations.length - 1; index >= 0 && index >= relations.length - RECENT_RELATIONS; index--)
      if (relations[index].base === base && accepts(relations[index])) return relations[index];
    return null;
  }

  /** Whether `value + distance < limit` is known. */
  isBelow(value: Node, distance: number, limit: Node): boolean {
    const high = this.rangeOf(value)?.high ?? Infinity;
    if (high + distance < (this.rangeOf(limit)?.low ?? -Infinity)) return true;
    const base = baseOf(value);
    const offset = offsetOf(value) + distance;
    const bound = numberOf(limit);
    if (base === bound) return offset < 0 && this.rangeOf(value) !== null;
    if (this.findRelation(base, (known) => known.limit === bound && known.offset >= offset) !== null) return true;
    const start = startOfCountdown(base);
    return start !== null && baseOf(start) === bound && offsetOf(start) !== 0 && offsetOf(start) + offset < 0;
  }

  /** Records that `value + distance < limit`. Neither is NaN. */
  relate(value: Node, distance: number, limit: Node, source: Node): void {
    const offset = offsetOf(value) + distance;
    this.relations.push({ base: baseOf(value), offset, limit: numberOf(limit), source });
    // `i <= length - 1` says something of the length too.
    if (offsetOf(limit) !== 0 && this.rangeOf(value) !== null)
      this.relations.push({ base: baseOf(value), offset: offset - offsetOf(limit), limit: baseOf(limit), source });
    const upper = this.rangeOf(limit);
    const lower = this.rangeOf(value);
    if (upper === null || lower === null) return;
    this.narrow(value, -Infinity, upper.high - 1 - distance);
    this.narrow(limit, lower.low + 1 + distance, Infinity);
  }

  private lookUp(ranges: readonly (Range | null)[], value: Node): Range | null {
    const { root } = value;
    if (root.isConstant) return constantRange(root.data);
    return (root.id < ranges.length ? ranges[root.id] : null) ?? (value.type === Type.Int32 ? INT32 : null);
  }

  private define(node: Node, range: Range | null): void {
    const bounded = node.type !== Type.Int32 ? range : range === null ? INT32 : intersect(INT32, range.low, range.high);
    this.defined[node.id] = bounded;
    this.current[node.id] = bounded;
  }

  private learn(node: Node): void {
    const { op, inputs } = node;
    if (op === OPS.CheckBranch) {
      this.assume(inputs[0], node.data as boolean);
    } else if (op === OPS.CheckBounds) {
      // A length is never negative, so the unsigned comparison says both of these.
      this.narrow(inputs[0], 0, Infinity);
      this.relate(inputs[0], 0, inputs[1], node);
    } else if (op === OPS.CheckAtMost) {
      if (this.rangeOf(inputs[0]) !== null) this.relate(inputs[0], (node.data as number) - 1, inputs[1], node);
    } else if (node.root === node && isWithin(node.type, Type.Number) && node.type !== Type.None) {
      this.define(node, this.rangeOfResult(node));
    }
  }

  private assume(condition: Node, isTrue: boolean): void {
    const known = isComparison(condition) ? this.inequalityOf(condition, condition.inputs, isTrue) : null;
    if (known !== null) this.relate(known.value, known.distance, known.limit, condition);
  }

  private inequalityOf({ op }: Node, [left, right]: readonly Node[], isTrue: boolean): Inequality | null {
    const isStrict = op === OPS.Less;
    // A NaN makes any comparison false, and `a - 1` is exact only for an integer.
    if (isTrue)
      return isStrict || this.rangeOf(left) !== null
        ? { value: left, distance: isStrict ? 0 : -1, limit: right }
        : null;
    if (this.rangeOf(left) === null || this.rangeOf(right) === null) return null;
    return { value: right, distance: isStrict ? -1 : 0, limit: left };
  }

  /** A loop tests at its end. What that says of a counter's next value holds of the counter, if it held on entry too. */
  private assumeLoopTest(header: Block): void {
    const { predecessors, phis, loop } = header;
    if (predecessors.length !== 2 || predecessors[1].predecessors.length !== 1) return;
    const [{ terminator, successors }] = predecessors[1].predecessors;
    if (terminator.op !== OPS.Branch || !isComparison(terminator.inputs[0])) return;
    const [condition] = terminator.inputs;
    const side = isInvariant(condition.inputs[1], loop as Loop) ? 0 : 1;
    const counter = phis.find(({ inputs }) => inputs[1].root === condition.inputs[side].root);
    if (counter === undefined || this.rangeOf(counter) === null) return;
    if (!isInvariant(condition.inputs[1 - side], loop as Loop)) return;
    const isTrue = successors[0] === predecessors[1];
    const onEntry = this.inequalityOf(condition, condition.inputs.with(side, counter.inputs[0]), isTrue);
    if (onEntry === null || !this.isBelow(onEntry.value, onEntry.distance, onEntry.limit)) return;
    const always = this.inequalityOf(condition, condition.inputs.with(side, counter), isTrue);
    if (always !== null) this.relate(always.value, always.distance, always.limit, condition);
  }

  private narrow(value: Node, low: number, high: number): void {
    this.narrowOnly(value, low, high);
    const offset = offsetOf(value);
    if (baseOf(value) !== value.root) this.narrowOnly(baseOf(value), low - offset, high - offset);
  }

  private narrowOnly(value: Node, low: number, high: number): void {
    const { id, isConstant } = value.root;
    const range = this.rangeOf(value);
    if (range === null || isConstant || id >= this.current.length || (low <= range.low && high >= range.high)) return;
    this.narrowedIds.push(id);
    this.earlierRanges.push(this.current[id]);
    this.current[id] = intersect(range, low, high);
  }

  private rangeOfPhi(phi: Node, block: Block): Range | null {
    const { inputs } = phi;
    if (!isWithin(phi.type, Type.Number)) return null;
    if (!block.isLoopHeader) {
      let range = this.lookUp(this.defined, inputs[0]);
      for (let index = 1; index < inputs.length; index++)
        range = union(range, this.lookUp(this.defined, inputs[index]));
      return range;
    }
    const entering = this.rangeOf(inputs[0]);
    const direction = directionOf(phi);
    if (entering === null || direction === Direction.Any) return null;
    return {
      low: direction === Direction.Down ? -Infinity : entering.low,
      high: direction === Direction.Up ? Infinity : entering.high,
      mayBeMinusZero: entering.mayBeMinusZero,
    };
  }
}
