// Copies of records whose shapes are known, as loads and stores. Escape analysis can then see through them.

import type { ObjectCopy } from "../../bytecode/function-code.ts";
import { createCopy, recordFuel, rootOfCopy, spreadInto } from "../../interpreter/object-copies.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { type Access, definitionAccess } from "../../runtime/access.ts";
import { mapToList } from "../../runtime/host-lists.ts";
import { isRecordShape } from "../../runtime/key-lists.ts";
import { Flags, type Property } from "../../runtime/property.ts";
import type { Shape } from "../../runtime/shape.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import type { Builder } from "./builder.ts";
import type { Outcome } from "./path.ts";
import { admitted, fieldType, StoreKind, storeThrough } from "./properties.ts";
import { expectedShapes, learnShape, shapeCase, typeCase } from "./shapes.ts";

/** Over all the cases of one instruction. */
const MAX_COPIED_PROPERTIES = 40;
const MAX_CASES = 6;

/** The shapes to unroll the copy for, once into each of `targetCount` targets. `null` if it is not worth it. */
function recordShapes(builder: Builder, source: Node, site: Site, targetCount: number): readonly Shape[] | null {
  const shapes =
    builder.speculates && builder.unit.options.unrollsCopies ? expectedShapes(builder, source, site) : null;
  if (shapes === null || !shapes.every((shape) => isRecordShape(builder.realm.meter, shape))) return null;
  const size = shapes.reduce((sum, { count }) => sum + count, 0);
  return size * targetCount <= MAX_COPIED_PROPERTIES && shapes.length * targetCount <= MAX_CASES ? shapes : null;
}

/** The value of `from`, checked for storing in `to`. */
function loadFor(builder: Builder, source: Node, from: Property, to: Property): Node {
  return admitted(builder, [to], builder.add(OPS.LoadSlot, [source], from, fieldType(builder, [from])));
}

/** `null` until the interpreter has made the shapes. */
function shapeOfCopy(root: Shape, copied: readonly Property[]): Shape | null {
  return copied.reduce<Shape | null>((shape, { key }) => shape?.findTransition(key, Flags.Default) ?? null, root);
}

export function buildCreateCopy(builder: Builder): Outcome[] {
  const [site, source] = [builder.site(2), builder.read(3)];
  const copy = builder.code.constants[builder.word(4)] as ObjectCopy;
  const general = (): Outcome[] => builder.done(builder.callEngine(createCopy, [site, source, copy], Type.Object));
  const shapes = recordShapes(builder, source, site, 1);
  if (shapes === null || shapes.length === 0) return general();
  const excluded = new Set<unknown>(copy.excludedKeys);
  const cases = mapToList(shapes, (shape) =>
    shapeCase(builder, source, [shape], (checked) => {
      const copied = shape.properties().filter(({ key }) => !excluded.has(key));
      const result = shapeOfCopy(rootOfCopy(builder.realm, shape, copy), copied);
      if (result === null) return general();
      const values = mapToList(copied, (from, position) =>
        loadFor(builder, checked, from, result.list.items[position]),
      );
      builder.checkpoint();
      const object = learnShape(builder, builder.add(OPS.NewObject, values, result), result);
      builder.chargeFuel(recordFuel(shape));
      return builder.done(object);
    }),
  );
  return builder.dispatch(cases, site.seen & Seen.OddballValue ? general : null);
}

/** One for each property of `source`, or `null`. */
function definitions(target: Shape, source: Shape): Access[] | null {
  const accesses: Access[] = [];
  let shape = target;
  for (const { key } of source.properties()) {
    const access = definitionAccess(shape, key);
    if (access === null) return null;
    accesses.push(access);
    shape = access.next ?? shape;
  }
  return accesses;
}

/** All the checks come before the first store, since an exit runs the whole instruction again. */
function defineAll(builder: Builder, target: Node, source: Node, shape: Shape, accesses: readonly Access[]): Outcome[] {
  const values = mapToList(accesses, ({ property }, position) =>
    loadFor(builder, source, shape.list.items[position], property),
  );
  for (const [position, access] of accesses.entries())
    builder.join(storeThrough(builder, target, [access], values[position], StoreKind.Define));
  builder.chargeFuel(recordFuel(shape));
  return builder.done();
}

export function buildCopyProperties(builder: Builder): Outcome[] {
  const [target, source, site] = [builder.read(1), builder.read(3), builder.site(4)];
  const general = (): Outcome[] => builder.done(builder.callEngine(spreadInto, [site, target, source]));
  const targets = expectedShapes(builder, target, builder.site(2)) ?? [];
  const sources = targets.length === 0 ? null : recordShapes(builder, source, site, targets.length);
  if (sources === null || targets.some(({ dictionary }) => dictionary !== null)) return general();
  const cases = mapToList(sources, (from) =>
    shapeCase(builder, source, [from], (record) =>
      builder.dispatch(
        mapToList(targets, (to) =>
          shapeCase(builder, target, [to], (literal) => {
            const accesses = definitions(to, from);
            return accesses === null ? general() : defineAll(builder, literal, record, from, accesses);
          }),
        ),
      ),
    ),
  );
  if (site.seen & Seen.OddballValue)
    cases.push(typeCase(builder, source, Type.Nullish | Type.Boolean, () => builder.done()));
  return cases.length === 0 ? general() : builder.dispatch(cases);
}
