// When a named access checks for a family of shapes, and not for exact ones: see runtime/shape-families.ts.
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { ABSENT, loadAccess } from "../../runtime/access.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { Capacity } from "../../runtime/layouts.ts";
import type { Shape } from "../../runtime/shape.ts";
import {
  absenceOf,
  canHeadFamily,
  familiesOf,
  isInFamily,
  isLastingFamily,
  lacksKey,
  permanenceOf,
} from "../../runtime/shape-families.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import type { NamedKey } from "../../runtime/values.ts";
import type { Builder, Case } from "./builder.ts";
import type { KnownFamily, Outcome } from "./path.ts";
import { constantObject, expectedShapes } from "./shapes.ts";

/** What an access will check for. */
export interface Expectation {
  readonly exact: readonly Shape[];
  readonly heads: readonly Shape[];
  /** An earlier check that put the object in the family of the only head. */
  readonly proof: Node | null;
}

const NO_SHAPES: readonly Shape[] = listOf();

/** A large object's last properties come in no steady order, so its head stops at a multiple of this. */
const HEAD_STEP = 16;

function canServe(head: Shape, key: NamedKey, isStore: boolean): boolean {
  return canHeadFamily(head) && (head.find(key) !== undefined || (!isStore && lacksKey(head, key)));
}

function widen(head: Shape, key: NamedKey, isStore: boolean): Shape {
  if (head.count <= Capacity.Large) return head;
  const count = head.count - 1 - ((head.count - 1) % HEAD_STEP);
  let wider = head;
  while (wider.count > count && wider.lastProperty.key !== key) wider = wider.parent as Shape;
  return canServe(wider, key, isStore) ? wider : head;
}

/** Checks by family are slower than exact ones, so they wait until exact ones have failed, or are likely to. */
function findHeads(builder: Builder, shapes: readonly Shape[], site: Site, isStore: boolean): Shape[] {
  const hasMissedShapes = builder.unit.options.shapeMisses > 0;
  const isMerged = (site.seen & Seen.Families) !== 0;
  const mayGrow = ({ list, count }: Shape): boolean => list.isGrowing && (hasMissedShapes || count > Capacity.Large);
  if (!isMerged && !hasMissedShapes && !shapes.some(mayGrow)) return [];
  const isWanted = (head: Shape): boolean =>
    isMerged || mayGrow(head) || shapes.some((shape) => shape !== head && isInFamily(head, shape));
  return familiesOf(shapes, site.name, isStore)
    .filter((head) => isWanted(head) && canServe(head, site.name, isStore))
    .map((head) => widen(head, site.name, isStore));
}

/** A family that the object is in already, and that settles the access. */
function knownFamily(builder: Builder, object: Node, key: NamedKey, isStore: boolean): KnownFamily | null {
  const known = builder.path.familyOf(object) ?? familyOfConstant(builder, object);
  if (known === null) return null;
  const { head, isLasting } = known;
  if (isLasting && head.hasLostObjects) return null;
  // Literals share a root, and some literal soon has a name that was on no prototype.
  const isMissing = isLasting && !isStore && loadAccess(builder.realm, head, key).property === ABSENT;
  if (isMissing || !canServe(head, key, isStore)) return null;
  if (isLasting) builder.depend(permanenceOf(head));
  return known;
}

function familyOfConstant({ unit }: Builder, object: Node): KnownFamily | null {
  const head = unit.options.watchesFamilies ? constantObject(object)?.shape : undefined;
  return head !== undefined && isLastingFamily(head) ? { checked: object.root, head, isLasting: true } : null;
}

export function exactly(shapes: readonly Shape[]): Expectation {
  return { exact: shapes, heads: NO_SHAPES, proof: null };
}

function byFamilies(builder: Builder, key: NamedKey, expectation: Expectation): Expectation {
  for (const head of expectation.heads) if (head.find(key) === undefined) builder.depend(absenceOf(head, key));
  return expectation;
}

/** `null` if the site needs the general operation. */
export function expectationFor(
  builder: Builder,
  object: Node,
  site: Site,
  key: NamedKey,
  isStore: boolean,
): Expectation | null {
  const shapes = expectedShapes(builder, object, site);
  if (builder.path.shapeOf(object) !== null) return exactly(shapes as Shape[]);
  const known = builder.speculates ? knownFamily(builder, object, key, isStore) : null;
  if (known !== null) return byFamilies(builder, key, { exact: NO_SHAPES, heads: [known.head], proof: known.checked });
  if (shapes === null) return null;
  if (!builder.unit.options.checksFamilies) return site.seen & Seen.Families ? null : exactly(shapes);
  const heads = key === site.name ? findHeads(builder, shapes, site, isStore) : NO_SHAPES;
  if (heads.length === 0) return exactly(shapes);
  const exact = shapes.filter((shape) => !heads.some((head) => isInFamily(head, shape)));
  return byFamilies(builder, key, { exact, heads, proof: null });
}

export function familyCase(
  builder: Builder,
  object: Node,
  head: Shape,
  proof: Node | null,
  build: (checked: Node) => Outcome[],
): Case {
  const learn = (checked: Node): Node => {
    builder.path.learnFamily({
      checked,
      head,
      isLasting: builder.unit.options.watchesFamilies && isLastingFamily(head),
    });
    return checked;
  };
  return {
    test: () => builder.add(OPS.InFamily, [object], head),
    check: () => proof ?? learn(builder.guard(OPS.CheckFamily, [object], head)),
    refine: () => learn(builder.add(OPS.Refine, [object], Type.Object)),
    build,
  };
}
