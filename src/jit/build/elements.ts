// Keyed access: array elements, typed arrays, characters and names.
import { Op } from "../../bytecode/opcodes.ts";
import {
  defineKeyed,
  definePrivate,
  getKeyed,
  getPrivate,
  setKeyed,
  setPrivate,
} from "../../interpreter/keyed-access.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { MAX_DENSE_LENGTH, tryDouble } from "../../runtime/array-storage.ts";
import { standBehindLists } from "../../runtime/prototypes.ts";
import { ElementsKind, type Shape } from "../../runtime/shape.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import { isTyped } from "../../runtime/typed-elements.ts";
import type { SpecialObject } from "../../runtime/values.ts";
import type { Builder, Case } from "./builder.ts";
import { byName } from "./computed-names.ts";
import { attemptGet } from "./enumeration.ts";
import type { Outcome } from "./path.ts";
import { loadProperty, StoreKind, storeProperty, tryFirst } from "./properties.ts";
import {
  checkShapes,
  constantObject,
  expectedShapes,
  groupBy,
  receiverShapes,
  seenStrings,
  shapeCase,
  typeCase,
} from "./shapes.ts";
import { readerOf } from "./strings.ts";

export const MAX_INT32 = 2 ** 31 - 1;
const FEW_UNBOXINGS = 8;

export function toIndex(builder: Builder, key: Node): Node {
  const number = builder.checkType(key, Type.Number);
  return number.type === Type.Int32 ? number : builder.guard(OPS.CheckedToI32, [number]);
}

/** Builds `inside` for an index below `length`, and `outside` for one at or past it. A negative one exits. */
export function byBounds(
  builder: Builder,
  index: Node,
  length: Node,
  inside: (index: Node) => Outcome[],
  outside: (() => Outcome[]) | null,
): Outcome[] {
  if (outside === null) return inside(builder.guard(OPS.CheckBounds, [index, length]));
  const natural = builder.guard(OPS.CheckBounds, [index, builder.constant(MAX_INT32)]);
  return builder.ifElse(
    builder.add(OPS.Less, [natural, length]),
    () => inside(builder.refine(natural, Type.Int32)),
    outside,
  );
}

/** Relies on `Agent.noIndexedPrototypes`. False if that has fired. */
export function assumeBarePrototypes(builder: Builder): boolean {
  const { noIndexedPrototypes } = builder.realm.agent;
  if (noIndexedPrototypes.isValid) builder.depend(noIndexedPrototypes);
  return noIndexedPrototypes.isValid;
}

/** Frozen arrays read as tagged ones do. */
export function readKindOf({ elementsKind }: Shape): ElementsKind {
  return elementsKind === ElementsKind.Frozen ? ElementsKind.Tagged : elementsKind;
}

/** An element that is there. A hole exits. */
export function loadPresent(builder: Builder, list: Node, index: Node, isDouble: boolean): Node {
  const element = builder.add(OPS.LoadElement, [list, index], isDouble);
  return isDouble ? builder.guard(OPS.CheckNotNaN, [element]) : builder.checkType(element, Type.Value);
}

/** Checks that an array has the element, as a read of it would. False if it is not known to be one kind of array. */
export function checkElement(builder: Builder, array: Node, key: Node): boolean {
  const shapes = receiverShapes(builder, array);
  const kind = shapes.length === 0 ? ElementsKind.None : readKindOf(shapes[0]);
  const isList = kind === ElementsKind.Tagged || kind === ElementsKind.Double;
  if (!isList || !(key.type & Type.Number) || shapes.some((shape) => readKindOf(shape) !== kind)) return false;
  const index = toIndex(builder, key);
  const list = builder.add(OPS.LoadList, [checkShapes(builder, array, shapes)]);
  const within = builder.guard(OPS.CheckBounds, [index, builder.add(OPS.ListLength, [list])]);
  loadPresent(builder, list, within, kind === ElementsKind.Double);
  return true;
}

export function viewOf(builder: Builder, array: Node): Node {
  const known = constantObject(array) as SpecialObject | null;
  return known === null ? builder.add(OPS.LoadView, [array]) : builder.constant(known.elements);
}

function loadElement(builder: Builder, array: Node, index: Node, kind: ElementsKind, mayMiss: boolean): Outcome[] {
  if (isTyped(kind)) return builder.done(builder.add(OPS.LoadTyped, [viewOf(builder, array), index], kind));
  const isDouble = kind === ElementsKind.Double;
  const list = builder.add(OPS.LoadList, [array]);
  const length = builder.add(OPS.ListLength, [list]);
  if (!mayMiss)
    return builder.done(loadPresent(builder, list, builder.guard(OPS.CheckBounds, [index, length]), isDouble));
  const inside = (within: Node): Outcome[] => {
    const element = builder.add(OPS.LoadElement, [list, within], isDouble);
    const isPresent = isDouble ? builder.add(OPS.Identical, [element, element]) : builder.isType(element, Type.Value);
    return builder.done(
      builder.refine(builder.add(OPS.Select, [isPresent, element, builder.constant(undefined)]), Type.Value),
    );
  };
  return byBounds(builder, index, length, inside, () => builder.done());
}

/** A value fit for the list. One that a `Double` list cannot hold exits. */
export function storable(builder: Builder, value: Node, isDouble: boolean): Node {
  if (!isDouble) return value;
  const number = builder.checkType(value, Type.Number);
  return number.type === Type.Int32 ? number : builder.guard(OPS.CheckNotNaN, [number]);
}

function storeElement(
  builder: Builder,
  array: Node,
  index: Node,
  value: Node,
  kind: ElementsKind,
  site: Site,
  general: () => Outcome[],
): Outcome[] {
  if (isTyped(kind)) {
    const stored = isWithin(value.type, Type.Arithmetic)
      ? value
      : builder.checkType(value, site.seen & Seen.OddballValue ? Type.Arithmetic : Type.Number);
    return builder.done(builder.add(OPS.StoreTyped, [viewOf(builder, array), index, stored]));
  }
  const isDouble = kind === ElementsKind.Double;
  const stored = storable(builder, value, isDouble);
  const list = builder.add(OPS.LoadList, [array]);
  const length = builder.add(OPS.ListLength, [list]);
  const overwrite = (within: Node): Outcome[] =>
    builder.done(builder.add(OPS.StoreElement, [list, within, stored], isDouble));
  const append = (): Outcome[] => {
    builder.guard(OPS.CheckBounds, [length, builder.constant(MAX_DENSE_LENGTH)]);
    return builder.done(builder.add(OPS.AppendElement, [list, stored]));
  };
  const grow = (): Outcome[] => {
    if (site.seen & Seen.Gap) return builder.ifElse(builder.add(OPS.Identical, [index, length]), append, general);
    builder.guard(OPS.CheckValue, [index, length]);
    return append();
  };
  return byBounds(builder, index, length, overwrite, site.seen & (Seen.OutOfBounds | Seen.Gap) ? grow : null);
}

/** A constant typed array never changes its view, so it needs no check. */
function elementCases(
  builder: Builder,
  object: Node,
  shapes: readonly Shape[],
  build: (array: Node, kind: ElementsKind) => Outcome[],
): Case[] {
  return groupBy(shapes, readKindOf).map((group) => {
    const kind = readKindOf(group[0]);
    const found = shapeCase(builder, object, group, (array) => build(array, kind));
    return isTyped(kind) && constantObject(object) !== null ? { ...found, check: () => object } : found;
  });
}

function indexedShapes(builder: Builder, object: Node, site: Site, key: Node): readonly Shape[] | null {
  const isIndexed =
    builder.speculates &&
    (site.seen & (Seen.IndexKey | Seen.NamedKey | Seen.Generic)) === Seen.IndexKey &&
    (key.type & Type.Number) !== 0;
  const shapes = isIndexed ? expectedShapes(builder, object, site) : null;
  const hasBothKinds =
    shapes?.some(({ elementsKind }) => elementsKind === ElementsKind.Double) && !(site.seen & Seen.Mixed);
  if (!hasBothKinds || shapes === null) return shapes;
  // The interpreter unboxes each tagged array that comes here. That is left to exits, unless they keep coming.
  const tagged = shapes.filter(({ elementsKind }) => elementsKind === ElementsKind.Tagged);
  const keepComing =
    builder.record.failures.has(builder.pc) || (builder.unit.options.shapeMisses > 0 && site.calls > FEW_UNBOXINGS);
  if (tagged.length > 0 && keepComing) {
    const unbox = (): Outcome[] => builder.done(builder.callEngine(tryDouble, [object], Type.Undefined));
    builder.join(builder.ifElse(builder.add(OPS.HasShape, [object], tagged), unbox, () => builder.done()));
  }
  return shapes.filter((shape) => !tagged.includes(shape));
}

export function buildGetKeyed(builder: Builder, op: Op): Outcome[] {
  const [object, key, site] = [builder.read(2), builder.read(3), builder.site(4)];
  const isPrivate = op === Op.GetPrivate;
  const general = (): Outcome[] =>
    builder.done(builder.callEngine(isPrivate ? getPrivate : getKeyed, [site, object, key]));
  const quick = (): Outcome[] =>
    isPrivate || site.seen === Seen.Nothing ? general() : tryFirst(builder, attemptGet(builder, object, key), general);
  const named = byName(
    builder,
    site,
    object,
    key,
    (own, name, otherwise) => loadProperty(builder, object, own, name, isPrivate, otherwise),
    quick,
  );
  if (named !== null || isPrivate) return named ?? general();

  const shapes = indexedShapes(builder, object, site, key);
  const isReadable = (shape: Shape): boolean =>
    shape.elementsKind !== ElementsKind.None && shape.elementsKind <= ElementsKind.Float64;
  const mayMiss = (site.seen & Seen.OutOfBounds) !== 0;
  if (mayMiss && seenStrings(site) !== Type.None) standBehindLists(builder.realm, builder.realm.stringPrototype);
  const needsBarePrototypes =
    mayMiss && !(shapes?.every(({ elementsKind }) => isTyped(elementsKind)) && seenStrings(site) === Type.None);
  if (!shapes?.every(isReadable) || (needsBarePrototypes && !assumeBarePrototypes(builder))) return quick();
  const index = toIndex(builder, key);
  const cases = elementCases(builder, object, shapes, (array, kind) =>
    loadElement(builder, array, index, kind, mayMiss),
  );
  if (seenStrings(site) & object.type) {
    const character = (string: Node): Outcome[] => {
      const { length, locate } = readerOf(builder, string, key);
      const inside = (within: Node): Outcome[] => builder.done(builder.add(OPS.CharacterAt, locate(within)));
      return byBounds(builder, index, length, inside, mayMiss ? () => builder.done() : null);
    };
    cases.unshift(typeCase(builder, object, seenStrings(site), character));
  }
  return cases.length === 0 ? general() : builder.dispatch(cases);
}

function storeOf(op: Op): [store: unknown, kind: StoreKind] {
  if (op === Op.SetKeyed) return [setKeyed, StoreKind.Assign];
  if (op === Op.DefineKeyed) return [defineKeyed, StoreKind.Define];
  return op === Op.SetPrivate ? [setPrivate, StoreKind.AssignPrivate] : [definePrivate, StoreKind.DefinePrivate];
}

export function buildSetKeyed(builder: Builder, op: Op): Outcome[] {
  const [object, key, site, value] = [builder.read(1), builder.read(2), builder.site(3), builder.read(4)];
  const [store, kind] = storeOf(op);
  const general = (): Outcome[] =>
    builder.done(builder.callEngine(store, [site, object, key, value, builder.code.template.isStrict]));
  const named = byName(
    builder,
    site,
    object,
    key,
    (own, name, otherwise) => storeProperty(builder, object, own, name, value, kind, otherwise),
    general,
  );
  if (named !== null || op !== Op.SetKeyed) return named ?? general();

  const shapes = indexedShapes(builder, object, site, key);
  const isWritable = ({ elementsKind: kind }: Shape): boolean =>
    kind === ElementsKind.Tagged || kind === ElementsKind.Double || isTyped(kind);
  if (shapes === null || shapes.length === 0 || !shapes.every(isWritable)) return general();
  // Filling a hole would otherwise have to look for a setter.
  if (!shapes.every(({ elementsKind }) => isTyped(elementsKind)) && !assumeBarePrototypes(builder)) return general();
  const index = toIndex(builder, key);
  return builder.dispatch(
    elementCases(builder, object, shapes, (array, kind) =>
      storeElement(builder, array, index, value, kind, site, general),
    ),
  );
}
