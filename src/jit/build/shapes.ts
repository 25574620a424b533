// Dispatch on the shapes that a site has seen.

import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { typeOfShapes } from "../../ir/ops-object.ts";
import { isWithin, Type } from "../../ir/types.ts";
import type { AnyClass, Shape } from "../../runtime/shape.ts";
import { isLastingFamily } from "../../runtime/shape-families.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import type { JSObject, Value } from "../../runtime/values.ts";
import type { Builder, Case } from "./builder.ts";
import type { Outcome } from "./path.ts";

export function constantObject(node: Node): JSObject | null {
  const { root } = node;
  return root.isConstant && isWithin(root.type, Type.AnyObject) ? (root.data as JSObject) : null;
}

/** The shapes to specialize on, or `null` if the site needs the general operation. */
export function expectedShapes(builder: Builder, object: Node, site: Site): readonly Shape[] | null {
  const known = builder.path.shapeOf(object);
  if (known !== null) return [known];
  if (!builder.speculates) return null;
  const current = constantObject(object)?.shape;
  if (current !== undefined) return [current];
  return site.seen & Seen.Generic ? null : (site.shapes ?? []);
}

/** Whether only feedback tells of its shape. */
export function hasOpenShape({ path }: Builder, object: Node): boolean {
  return !object.root.isConstant && path.shapeOf(object) === null && path.familyOf(object) === undefined;
}

/** The shapes for which the method was loaded from `receiver`. */
export function receiverShapes(builder: Builder, receiver: Node): readonly Shape[] {
  const known = builder.path.shapeOf(receiver);
  return known === null ? (builder.unit.expectedShapes.get(receiver.root) ?? []) : [known];
}

/** `checked` is the check, or the allocation, that shows the shape. */
export function learnShape({ path, unit }: Builder, checked: Node, shape: Shape): Node {
  path.learnShape(checked, shape);
  if (unit.options.watchesFamilies && isLastingFamily(shape) && path.familyOf(checked)?.head !== shape)
    path.learnFamily({ checked, head: shape, isLasting: true });
  return checked;
}

export function checkShapes(builder: Builder, object: Node, shapes: readonly Shape[]): Node {
  const known = builder.path.shapeOf(object);
  if (known !== null && shapes.includes(known) && object.root.op === OPS.NewObject) return object.root;
  const checked = builder.guard(OPS.CheckShape, [object], shapes);
  return shapes.length === 1 ? learnShape(builder, checked, shapes[0]) : checked;
}

/** The receiver, checked, if its method was only loaded from objects of the class. Otherwise `null`, with nothing built. */
export function checkReceiver(builder: Builder, receiver: Node, owner: AnyClass | null): Node | null {
  const shapes = receiverShapes(builder, receiver);
  if (shapes.length === 0 || shapes.some(({ objectClass }) => objectClass !== owner)) return null;
  return checkShapes(builder, receiver, shapes);
}

export function shapeCase(
  builder: Builder,
  object: Node,
  shapes: readonly Shape[],
  build: (checked: Node) => Outcome[],
): Case {
  return {
    test: () => builder.add(OPS.HasShape, [object], shapes),
    check: () => checkShapes(builder, object, shapes),
    refine() {
      const refined = builder.add(OPS.Refine, [object], typeOfShapes(shapes));
      return shapes.length === 1 ? learnShape(builder, refined, shapes[0]) : refined;
    },
    build,
  };
}

export function typeCase(builder: Builder, value: Node, type: Type, build: (checked: Node) => Outcome[]): Case {
  return {
    test: () => builder.isType(value, type),
    check: () => builder.checkType(value, type),
    refine: () => builder.refine(value, type),
    build,
  };
}

/** The strings that a site has had for a receiver. */
export function seenStrings({ seen }: Site): Type {
  if (seen & Seen.LongString) return Type.String;
  return seen & Seen.ShortString ? Type.ShortString : Type.None;
}

/** Items with the same key, in the order of first appearance. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

/** Checks that the value is the expected one, and gives that as a constant. */
export function pin(builder: Builder, value: Node, expected: unknown): Node {
  const constant = builder.constant(expected);
  if (value.root !== constant) builder.guard(OPS.CheckValue, [value, constant]);
  return constant;
}

export function identityCase(builder: Builder, value: Node, known: Value, build: () => Outcome[]): Case {
  const expected = builder.constant(known);
  return {
    test: () => builder.add(OPS.Identical, [value, expected]),
    check: () => builder.guard(OPS.CheckValue, [value, expected]),
    refine: () => expected,
    build,
  };
}
