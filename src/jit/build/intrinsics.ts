// Built-ins that compiled code does itself. Each charges the same fuel as the built-in that it replaces.

import type { OrderedTable } from "../../builtins/collections/ordered-table.ts";
import { type Collection, MAP, SET } from "../../builtins/collections/tables.ts";
import { hasPlainDigits } from "../../builtins/number/number.ts";
import { convertToString } from "../../builtins/string/convert.ts";
import type { Node } from "../../ir/graph.ts";
import { type OpInfo, Trait } from "../../ir/op-info.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { codePointAfter } from "../../regexp/utf16.ts";
import { MAX_DENSE_LENGTH } from "../../runtime/array-storage.ts";
import { toObject } from "../../runtime/conversions.ts";
import { findDefinition } from "../../runtime/definitions.ts";
import { createdShape } from "../../runtime/instance-shapes.ts";
import type { NativeDefinition } from "../../runtime/natives.ts";
import type { ObjectClass } from "../../runtime/object-class.ts";
import { hasOwnProperty } from "../../runtime/objects.ts";
import { toPropertyKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind, type Shape } from "../../runtime/shape.ts";
import { Kind, type NativeObject, type Value } from "../../runtime/values.ts";
import { arrayCallback, buildDefineElement, DEFINE_ELEMENT } from "./array-callbacks.ts";
import { LOOP_NAMES, TYPED_LOOP_NAMES } from "./array-loops.ts";
import { arraySearch } from "./array-searches.ts";
import type { Builder } from "./builder.ts";
import { DATA_VIEW_METHODS } from "./data-views.ts";
import { DATE_GETTERS } from "./dates.ts";
import { assumeBarePrototypes, loadPresent, storable, toIndex, viewOf } from "./elements.ts";
import { attemptHasOwn } from "./enumeration.ts";
import type { Outcome } from "./path.ts";
import { tryFirst } from "./properties.ts";
import { callOpener } from "./quiet-iterators.ts";
import { checkReceiver, constantObject, groupBy, learnShape, pin, receiverShapes, shapeCase } from "./shapes.ts";
import { readerOf } from "./strings.ts";
import { buildLastValue, buildNextKey, LAST_VALUE, NEXT_KEY, tableForEach } from "./table-callbacks.ts";

/** Gives `null`, having built nothing but guards, where it does not apply. */
export type Intrinsic = (builder: Builder, receiver: Node, values: readonly Node[]) => Node | Outcome[] | null;

// biome-ignore format: a paragraph reads better than a column
const UNARY_MATH = [
  "abs", "acos", "asin", "atan", "cbrt", "ceil", "cos", "exp", "floor", "fround", "log", "log10", "log2", "round",
  "sign", "sin", "sqrt", "tan", "tanh", "trunc",
] as const;

/** A host function of numbers. `arity` is `null` if it takes any number of them. */
function numeric(compute: unknown, arity: number | null, type: Type): Intrinsic {
  return (builder, _receiver, values) => {
    if (
      values.length !== (arity ?? values.length) ||
      values.length === 0 ||
      !values.every((value) => value.type & Type.Number)
    )
      return null;
    const numbers = values.map((value) =>
      isWithin(value.type, Type.Arithmetic) ? value : builder.checkType(value, Type.Number),
    );
    return builder.add(OPS.CallPure, numbers, compute, type);
  };
}

/** `read` gets flat text and an index within it. */
function character(read: (builder: Builder, inputs: Node[]) => Node, outside: unknown): Intrinsic {
  return (builder, receiver, values) => {
    if (!(receiver.type & Type.String) || (values.length > 0 && !(values[0].type & Type.Number))) return null;
    const [position = builder.constant(0)] = values;
    const { length, locate } = readerOf(builder, builder.checkType(receiver, Type.String), position);
    const index = toIndex(builder, position);
    if (!builder.record.failures.has(builder.pc))
      return read(builder, locate(builder.guard(OPS.CheckBounds, [index, length])));
    const isInside = builder.add(OPS.Less, [builder.add(OPS.ShiftRightUnsigned, [index, builder.constant(0)]), length]);
    return builder.ifElse(
      isInside,
      () => builder.done(read(builder, locate(builder.refine(index, Type.Int32)))),
      () => builder.done(builder.constant(outside)),
    );
  };
}

const CODE_POINT_COUNT = 0x110000;

/** Folding calls it also with a constant that the check before it will refuse. */
function textOfPoint(point: number): string {
  return point >>> 0 < CODE_POINT_COUNT ? String.fromCodePoint(point) : "";
}

const fromCodePoint: Intrinsic = (builder, _receiver, values) => {
  if (values.length !== 1 || !(values[0].type & Type.Number)) return null;
  const point = builder.guard(OPS.CheckBounds, [toIndex(builder, values[0]), builder.constant(CODE_POINT_COUNT)]);
  return builder.add(OPS.CallPure, [point], textOfPoint, Type.ShortString);
};

function onDenseArray(
  builder: Builder,
  receiver: Node,
  build: (list: Node, isDouble: boolean) => Outcome[],
): Outcome[] | null {
  const shapes = receiverShapes(builder, receiver);
  const isDense = ({ elementsKind }: Shape): boolean =>
    elementsKind === ElementsKind.Tagged || elementsKind === ElementsKind.Double;
  if (shapes.length === 0 || !shapes.every(isDense) || !assumeBarePrototypes(builder)) return null;
  const cases = groupBy(shapes, ({ elementsKind }) => elementsKind).map((group) =>
    shapeCase(builder, receiver, group, (array) =>
      build(builder.add(OPS.LoadList, [array]), group[0].elementsKind === ElementsKind.Double),
    ),
  );
  return builder.dispatch(cases);
}

const push: Intrinsic = (builder, receiver, values) => {
  if (values.length !== 1) return null;
  return onDenseArray(builder, receiver, (list, isDouble) => {
    const stored = storable(builder, values[0], isDouble);
    const length = builder.guard(OPS.CheckBounds, [
      builder.add(OPS.ListLength, [list]),
      builder.constant(MAX_DENSE_LENGTH),
    ]);
    builder.chargeFuel(1);
    builder.add(OPS.AppendElement, [list, stored]);
    return builder.done(builder.add(OPS.ExactAddI32, [length, builder.constant(1)]));
  });
};

const pop: Intrinsic = (builder, receiver) =>
  onDenseArray(builder, receiver, (list, isDouble) => {
    const length = builder.add(OPS.ListLength, [list]);
    const take = (): Outcome[] => {
      const index = builder.add(OPS.ExactSubtractI32, [builder.refine(length, Type.Int32), builder.constant(1)]);
      const last = loadPresent(builder, list, index, isDouble);
      builder.add(OPS.DropElement, [list]);
      return builder.done(last);
    };
    return builder.ifElse(length, take, () => builder.done());
  });

/** Once an index has been outside, the built-in takes the call. */
const at: Intrinsic = (builder, receiver, values) => {
  if (values.length === 0 || !(values[0].type & Type.Number) || builder.record.failures.has(builder.pc)) return null;
  return onDenseArray(builder, receiver, (list, isDouble) => {
    const offset = toIndex(builder, values[0]);
    const length = builder.add(OPS.ListLength, [list]);
    const isBackward = builder.add(OPS.Less, [offset, builder.constant(0)]);
    const start = builder.add(OPS.Select, [isBackward, length, builder.constant(0)]);
    const index = builder.add(OPS.ExactAddI32, [builder.refine(start, Type.Int32), offset]);
    return builder.done(loadPresent(builder, list, builder.guard(OPS.CheckBounds, [index, length]), isDouble));
  });
};

const createWithPrototype: Intrinsic = (builder, _receiver, values) => {
  if (values.length !== 1 || !isWithin(values[0].type, Type.AnyObject | Type.Null)) return null;
  if (!values[0].root.isConstant) return null;
  const shape = createdShape(builder.realm, constantObject(values[0]));
  builder.checkpoint();
  return learnShape(builder, builder.add(OPS.NewObject, [], shape), shape);
};

const typedArrayLength: Intrinsic = (builder, receiver) => {
  const shapes = receiverShapes(builder, receiver);
  if (shapes.length === 0 || !shapes.every(({ elementsKind }) => elementsKind >= ElementsKind.Int8)) return null;
  return builder.dispatch([
    shapeCase(builder, receiver, shapes, (array) =>
      builder.done(builder.add(OPS.ViewLength, [viewOf(builder, array)])),
    ),
  ]);
};

/** `undefined` for a proxy. */
function tryIsArray(value: Value): boolean | undefined {
  if (typeof value !== "object" || value === null) return false;
  return value.shape.kind === Kind.Array || (value.shape.exotic?.getPrototypeOf ? undefined : false);
}

const isArray: Intrinsic = (builder, _receiver, values) =>
  values.length === 0
    ? null
    : builder.checkType(
        builder.add(OPS.CallReader, [values[0]], tryIsArray, Type.Boolean | Type.Undefined),
        Type.Boolean,
      );

/** A method of Map or Set that costs no fuel, and runs neither guest code nor a census. */
function onTable(owner: ObjectClass<OrderedTable>, op: OpInfo, arity: number, operate: unknown, type: Type): Intrinsic {
  return (builder, receiver, values) => {
    const table = values.length === arity ? checkReceiver(builder, receiver, owner) : null;
    if (table === null) return null;
    const inputs = [builder.constant(builder.realm), table, ...values];
    return op.traits & Trait.Throws ? builder.call(op, inputs, operate, type) : builder.add(op, inputs, operate, type);
  };
}

const tableGet = (realm: Realm, map: Collection, key: Value): Value => map.data.get(realm, key);
const tableHas = (realm: Realm, table: Collection, key: Value): boolean => table.data.has(realm, key);
const tableSize = (_realm: Realm, table: Collection): number => table.data.size;

function mapSet(realm: Realm, map: Collection, key: Value, value: Value): Value {
  map.data.set(realm, key, value);
  return map;
}

function setAdd(realm: Realm, set: Collection, key: Value): Value {
  set.data.add(realm, key);
  return set;
}

function hasOwnKey(realm: Realm, base: Value, value: Value): boolean {
  const key = toPropertyKey(realm, value);
  return hasOwnProperty(realm, toObject(realm, base), key);
}

const hasOwn: Intrinsic = (builder, receiver, values) => {
  if (values.length !== 1) return null;
  const operands = [receiver, values[0]];
  const attempt = attemptHasOwn(builder, receiver, values[0]);
  return tryFirst(builder, attempt, () => builder.done(builder.callEngine(hasOwnKey, [...operands], Type.Boolean)));
};

/** A host function that takes any value as it is. */
function predicate(test: unknown): Intrinsic {
  return (builder, _receiver, values) =>
    values.length === 0 ? null : builder.add(OPS.CallPure, [values[0]], test, Type.Boolean);
}

/** For a value that is already known to be of the type. */
function onKnown(type: Type, build: (builder: Builder, value: Node) => Node): Intrinsic {
  return (builder, _receiver, values) =>
    values.length > 0 && isWithin(values[0].type, type) ? build(builder, values[0]) : null;
}

/** `parseInt` of a number is a common way to truncate it. Once one has needed its text, the built-in takes the call. */
const parseWhole: Intrinsic = (builder, _receiver, [value, radix]) => {
  const isDecimal = radix === undefined || radix.root === builder.constant(10);
  if (!isDecimal || value === undefined || !isWithin(value.type, Type.Number)) return null;
  if (builder.record.failures.has(builder.pc)) return null;
  pin(builder, builder.add(OPS.CallPure, [value], hasPlainDigits, Type.Boolean), true);
  // The text of -0 has no sign.
  const unsigned = builder.add(OPS.Add, [value, builder.constant(0)]);
  return builder.add(OPS.CallPure, [unsigned], Math.trunc, Type.Number);
};

const toText: Intrinsic = (builder, _receiver, values) => {
  if (values.length === 0) return null;
  const [value] = values;
  return builder.ifElse(
    builder.isType(value, Type.String),
    () => builder.done(builder.refine(value, Type.String)),
    () => builder.done(builder.callEngine(convertToString, [value], Type.String)),
  );
};

/** The owner, and the key. That is `null` for a function that is an intrinsic itself. */
const INTRINSICS: readonly (readonly [string, string | null, Intrinsic])[] = [
  ...(["isFinite", "isInteger", "isNaN", "isSafeInteger"] as const).map(
    (name) => ["Number", name, predicate(Number[name])] as const,
  ),
  ["Boolean", null, predicate(Boolean)],
  [
    "isNaN",
    null,
    onKnown(Type.Number, (builder, value) => builder.add(OPS.CallPure, [value], Number.isNaN, Type.Boolean)),
  ],
  ["Number", null, onKnown(Type.Number, (_builder, value) => value)],
  ["parseInt", null, parseWhole],
  ["String", null, toText],
  ...UNARY_MATH.map((name) => ["Math", name, numeric(Math[name], 1, Type.Number)] as const),
  ["Math", "clz32", numeric(Math.clz32, 1, Type.Int32)],
  ["Math", "imul", numeric(Math.imul, 2, Type.Int32)],
  ["Math", "pow", numeric(Math.pow, 2, Type.Number)],
  ["Math", "atan2", numeric(Math.atan2, 2, Type.Number)],
  ["Math", "min", numeric(Math.min, null, Type.Number)],
  ["Math", "max", numeric(Math.max, null, Type.Number)],
  ["String", "fromCharCode", numeric(String.fromCharCode, 1, Type.ShortString)],
  ["String", "fromCodePoint", fromCodePoint],
  ["String.prototype", "charCodeAt", character((builder, inputs) => builder.add(OPS.CodeUnitAt, inputs), NaN)],
  ["String.prototype", "charAt", character((builder, inputs) => builder.add(OPS.CharacterAt, inputs), "")],
  [
    "String.prototype",
    "codePointAt",
    character((builder, inputs) => builder.add(OPS.CallPure, inputs, codePointAfter, Type.Int32), undefined),
  ],
  ["Object.prototype", "hasOwnProperty", hasOwn],
  ["Object", "create", createWithPrototype],
  ["Array", "isArray", isArray],
  ["Array.prototype", "at", at],
  ["Array.prototype", "includes", arraySearch(true)],
  ["Array.prototype", "indexOf", arraySearch(false)],
  ["Array.prototype", "push", push],
  ["Array.prototype", "pop", pop],
  ...LOOP_NAMES.map((name) => ["Array.prototype", name, arrayCallback(name, false)] as const),
  ...TYPED_LOOP_NAMES.map((name) => ["TypedArray.prototype", name, arrayCallback(name, true)] as const),
  ["Map.prototype", "get", onTable(MAP, OPS.CallReader, 1, tableGet, Type.Value)],
  ["Map.prototype", "has", onTable(MAP, OPS.CallReader, 1, tableHas, Type.Boolean)],
  ["Map.prototype", "size", onTable(MAP, OPS.CallReader, 0, tableSize, Type.Int32)],
  ["Map.prototype", "set", onTable(MAP, OPS.CallThrowingWriter, 2, mapSet, Type.Object)],
  ["Map.prototype", "forEach", tableForEach(MAP)],
  ["Set.prototype", "forEach", tableForEach(SET)],
  ["Set.prototype", "has", onTable(SET, OPS.CallReader, 1, tableHas, Type.Boolean)],
  ["Set.prototype", "size", onTable(SET, OPS.CallReader, 0, tableSize, Type.Int32)],
  ["Set.prototype", "add", onTable(SET, OPS.CallThrowingWriter, 1, setAdd, Type.Object)],
  ["TypedArray.prototype", "length", typedArrayLength],
  ...DATA_VIEW_METHODS,
  ...DATE_GETTERS,
];

/** It looks only among the rows with the definition's name, since a family of built-ins is made when first asked for. */
function findIntrinsic({ agent }: Realm, definition: NativeDefinition): Intrinsic | undefined {
  if (definition === DEFINE_ELEMENT) return buildDefineElement;
  if (definition === NEXT_KEY) return buildNextKey;
  if (definition === LAST_VALUE) return buildLastValue;
  const name = definition.name.replace("get ", "");
  const nativeOf = (owner: string, key: string | null): unknown =>
    (key === null ? agent.intrinsics.get(owner) : findDefinition(agent.intrinsics, owner, key))?.native;
  return INTRINSICS.find(([owner, key]) => (key ?? owner) === name && nativeOf(owner, key) === definition)?.[2];
}

export function buildIntrinsic(
  builder: Builder,
  native: NativeObject,
  receiver: Node,
  values: readonly Node[],
): Outcome[] | null {
  if (native.data.definition.opener !== null) return callOpener(builder, native.data, receiver);
  const built = findIntrinsic(builder.realm, native.data.definition)?.(builder, receiver, values) ?? null;
  return built === null || Array.isArray(built) ? built : builder.done(built);
}
