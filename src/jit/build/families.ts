// When a named access checks for a family of shapes, and not for exact ones: see runtime/shape-families.ts.
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Capacity } from "../../runtime/layouts.ts";
import type { Shape } from "../../runtime/shape.ts";
import { absenceOf, canHeadFamily, familiesOf, isInFamily, lacksKey } from "../../runtime/shape-families.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import type { NamedKey } from "../../runtime/values.ts";
import type { Builder, Case } from "./builder.ts";
import type { Outcome } from "./path.ts";
import { expectedShapes } from "./shapes.ts";

/** What an access will check for. */
export interface Expectation {
  readonly exact: readonly Shape[];
  readonly heads: readonly Shape[];
}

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
  const { hasMissedShapes } = builder.unit.options;
  const isMerged = (site.seen & Seen.Families) !== 0;
  const mayGrow = ({ list, count }: Shape): boolean => list.isGrowing && (hasMissedShapes || count > Capacity.Large);
  if (!isMerged && !hasMissedShapes && !shapes.some(mayGrow)) return [];
  const isWanted = (head: Shape): boolean =>
    isMerged || mayGrow(head) || shapes.some((shape) => shape !== head && isInFamily(head, shape));
  return familiesOf(shapes, site.name, isStore)
    .filter((head) => isWanted(head) && canServe(head, site.name, isStore))
    .map((head) => widen(head, site.name, isStore));
}

/** `null` if the site needs the general operation. */
export function expectationFor(
  builder: Builder,
  object: Node,
  site: Site,
  key: NamedKey,
  isStore: boolean,
): Expectation | null {
  const { path } = builder;
  const shapes = expectedShapes(builder, object, site);
  if (!builder.unit.options.checksFamilies)
    return shapes === null || site.seen & Seen.Families ? null : { exact: shapes, heads: [] };
  if (key !== site.name || path.shapeOf(object) !== null) return shapes === null ? null : { exact: shapes, heads: [] };
  const known = path.familyOf(object)?.head;
  const isKnownEnough = known !== undefined && canServe(known, key, isStore);
  if (!isKnownEnough && shapes === null) return null;
  const heads = isKnownEnough ? [known] : findHeads(builder, shapes as Shape[], site, isStore);
  if (heads.length === 0) return { exact: shapes as Shape[], heads };
  for (const head of heads) if (head.find(key) === undefined) builder.depend(absenceOf(head, key));
  const others = isKnownEnough ? [] : (shapes as Shape[]);
  return { exact: others.filter((shape) => !heads.some((head) => isInFamily(head, shape))), heads };
}

export function familyCase(builder: Builder, object: Node, head: Shape, build: (checked: Node) => Outcome[]): Case {
  return {
    test: () => builder.add(OPS.InFamily, [object], head),
    check() {
      const known = builder.path.familyOf(object);
      if (known?.head === head) return known.checked;
      return builder.path.learnFamily(builder.guard(OPS.CheckFamily, [object], head), head);
    },
    refine: () => builder.path.learnFamily(builder.add(OPS.Refine, [object], Type.Object), head),
    build,
  };
}
