// What the abstract interpreter knows of objects' shapes at one point. A list of facts is never changed in place.
import { loopWrites } from "../ir/flow.ts";
import type { Loop, Node } from "../ir/graph.ts";
import { Heap } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import type { Shape } from "../runtime/shape.ts";
import { isInFamily } from "../runtime/shape-families.ts";

/** An object has one of these shapes. */
export interface ShapeSet {
  readonly shapes: readonly Shape[];
  /** Each stands for the family that it heads. */
  readonly areHeads: boolean;
}

export interface ShapeFact extends ShapeSet {
  readonly value: Node;
}

/** These keep the work at each node bounded. */
const MAX_FACTS = 24;
const MAX_SHAPES = 16;

export function factOf(facts: readonly ShapeFact[], { root }: Node): ShapeFact | undefined {
  return facts.find((fact) => fact.value === root);
}

export function withFact(facts: readonly ShapeFact[], { root }: Node, { shapes, areHeads }: ShapeSet): ShapeFact[] {
  const kept = facts.filter((fact) => fact.value !== root).slice(-MAX_FACTS);
  kept.push({ value: root, shapes, areHeads });
  return kept;
}

/** What a test or a check, of shapes or of a family, lets through. */
export function testedBy({ op, data }: Node): ShapeSet {
  const areHeads = op === OPS.InFamily || op === OPS.CheckFamily;
  return { shapes: areHeads ? [data as Shape] : (data as Shape[]), areHeads };
}

/** Whether `set` has the shape or, with `isHead`, all of its family. */
function covers(set: ShapeSet, shape: Shape, isHead: boolean): boolean {
  return set.areHeads ? set.shapes.some((head) => isInFamily(head, shape)) : !isHead && set.shapes.includes(shape);
}

/** What is left of `known` once an object has passed a test. */
export function passing(known: ShapeSet | undefined, tested: ShapeSet): ShapeSet {
  if (known === undefined) return tested;
  if (!tested.areHeads)
    return { shapes: tested.shapes.filter((shape) => covers(known, shape, false)), areHeads: false };
  const [head] = tested.shapes;
  if (covers(known, head, true)) return tested;
  // Two families are either apart, or one holds the other.
  return { shapes: known.shapes.filter((shape) => isInFamily(head, shape)), areHeads: known.areHeads };
}

export function failing({ shapes, areHeads }: ShapeSet, tested: ShapeSet): ShapeSet {
  return { shapes: shapes.filter((shape) => !covers(tested, shape, areHeads)), areHeads };
}

/** `undefined` where nothing is known. */
export function unionOf(first: ShapeSet | undefined, second: ShapeSet | undefined): ShapeSet | undefined {
  if (first === undefined || second === undefined) return undefined;
  if (first.shapes === second.shapes) return first;
  const shapes = [...new Set([...first.shapes, ...second.shapes])];
  return shapes.length > MAX_SHAPES ? undefined : { shapes, areHeads: first.areHeads || second.areHeads };
}

export function joinFacts(facts: readonly ShapeFact[], others: readonly ShapeFact[]): readonly ShapeFact[] {
  if (facts === others) return facts;
  const joined: ShapeFact[] = [];
  for (const fact of facts) {
    const union = unionOf(fact, factOf(others, fact.value));
    if (union === fact) joined.push(fact);
    else if (union !== undefined) joined.push({ value: fact.value, shapes: union.shapes, areHeads: union.areHeads });
  }
  return joined;
}

/** Those that hold at the start of every turn. */
export function factsInLoop(facts: readonly ShapeFact[], loop: Loop): readonly ShapeFact[] {
  const { regions, aliasedRegions, aliases } = loopWrites(loop);
  if (regions & Heap.Shapes) return [];
  if (!(aliasedRegions & Heap.Shapes)) return facts;
  // Adding a property moves only objects that lack it, and none out of its family.
  const canMove = (shape: Shape): boolean =>
    shape.transitions !== null && [...aliases].some((key) => shape.transitions?.has(key as string));
  return facts.filter(({ shapes, areHeads }) => areHeads || !shapes.some(canMove));
}
