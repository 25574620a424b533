// Calls of the array methods that take a callback: see array-loops.ts.

import type { JSTypedArray } from "../../builtins/binary/typed-array-exotic.ts";
import { createMapped } from "../../builtins/binary/typed-array-methods.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { AccessKind, loadAccess } from "../../runtime/access.ts";
import { createArray, isWritableDense, type JSArray, storeDense } from "../../runtime/array-storage.ts";
import { defineNative } from "../../runtime/natives.ts";
import { createDataPropertyOrThrow } from "../../runtime/objects.ts";
import type { AccessorPair } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind, type Shape } from "../../runtime/shape.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { isTyped as isTypedKind } from "../../runtime/typed-elements.ts";
import type { JSObject, Value } from "../../runtime/values.ts";
import { createLoopTemplate, expectArrays, isReduction, type LoopName } from "./array-loops.ts";
import type { Builder } from "./builder.ts";
import { loadPresent, readKindOf, toIndex, viewOf } from "./elements.ts";
import { buildInlined } from "./entries.ts";
import { hasRoomForTwin } from "./inlining.ts";
import type { Intrinsic } from "./intrinsics.ts";
import { isDenseArray, isTypedShape, positiveLength } from "./iteration.ts";
import { loadCell } from "./properties.ts";
import { checkShapes, pin, receiverShapes } from "./shapes.ts";
import { twinAt } from "./twins.ts";

export const DEFINE_ELEMENT = defineNative("define", 3, {
  call(realm, _receiver, array, index, value) {
    createDataPropertyOrThrow(realm, array as JSObject, index as number, value);
    return undefined;
  },
});

const CREATE_MAPPED = defineNative("create", 2, {
  call: (realm, _receiver, array, length) => createMapped(realm, array as JSTypedArray, length as number),
});

function tryAppend(realm: Realm, array: JSArray, index: number, value: Value): boolean {
  return isWritableDense(array.shape) && index === array.elements.length && storeDense(realm, array, index, value);
}

/** Nothing else can see the array yet, so the write concerns no load or check in the graph. */
export function buildDefineElement(builder: Builder, _receiver: Node, values: readonly Node[]): Node {
  const isAppended = builder.add(OPS.CallWriter, [builder.constant(builder.realm), ...values], tryAppend, Type.Boolean);
  pin(builder, isAppended, true);
  return builder.constant(undefined);
}

/** Relies on ArraySpeciesCreate making a plain array for each of the shapes. False if it may not. */
function assumePlainSpecies(builder: Builder, shapes: readonly Shape[]): boolean {
  const { realm } = builder;
  const maker = realm.intrinsic("Array");
  const species = loadAccess(realm, maker.shape, SYMBOLS.species);
  const getter =
    species.kind === AccessKind.Accessor ? (species.property.value as unknown as AccessorPair).getter : null;
  if (maker.shape.dictionary === null || getter !== realm.original("Array", SYMBOLS.species)) return false;
  builder.depend(species);
  return shapes.every((shape) => {
    const access = loadAccess(realm, shape, "constructor");
    return access.kind === AccessKind.Dictionary && loadCell(builder, access) === builder.constant(maker);
  });
}

function lengthOf(builder: Builder, array: Node, isTyped: boolean): Node {
  if (isTyped) return toIndex(builder, positiveLength(builder, array));
  return builder.add(OPS.ListLength, [builder.add(OPS.LoadList, [array])]);
}

/** The element that a reduction with no initial value starts from, and its index. */
function takeEnd(builder: Builder, name: LoopName, array: Node, length: Node, kind: ElementsKind): Node[] {
  const end =
    name === "reduce" ? builder.constant(0) : builder.add(OPS.ExactSubtractI32, [length, builder.constant(1)]);
  const taken = builder.guard(OPS.CheckBounds, [end, length]);
  if (isTypedKind(kind)) return [builder.add(OPS.LoadTyped, [viewOf(builder, array), taken], kind), taken];
  return [loadPresent(builder, builder.add(OPS.LoadList, [array]), taken, kind === ElementsKind.Double), taken];
}

export function arrayCallback(name: LoopName, isTyped: boolean): Intrinsic {
  return (builder, receiver, values) => {
    const { realm } = builder;
    const shapes = receiverShapes(builder, receiver);
    if (!builder.unit.options.inlinesArrayLoops) return null;
    if (values.length === 0 || !(values[0].type & Type.Callable)) return null;
    if (shapes.length === 0 || !shapes.every(isTyped ? isTypedShape : isDenseArray) || !hasRoomForTwin(builder))
      return null;
    const takesElement = isReduction(name) && values.length === 1;
    if (takesElement && shapes.some((shape) => readKindOf(shape) !== readKindOf(shapes[0]))) return null;
    // These exit for an empty array.
    if ((takesElement || isTyped) && builder.record.failures.has(builder.pc)) return null;
    const makesArray = name === "map" || name === "filter";
    if (makesArray && !isTyped && !assumePlainSpecies(builder, shapes)) return null;

    const loop = twinAt(builder, isTyped ? `typed ${name}` : name, () => createLoopTemplate(name, isTyped));
    expectArrays(loop, shapes);
    const array = checkShapes(builder, receiver, shapes);
    const callback = builder.checkType(values[0], Type.Callable);
    const length = lengthOf(builder, array, isTyped);
    const nothing = builder.constant(undefined);
    const [, second = nothing] = values;
    const passed = [isReduction(name) ? nothing : second, callback, length];
    if (makesArray && isTyped) {
      passed.push(builder.constant(realm.nativeFunction(CREATE_MAPPED)));
    } else if (makesArray) {
      const result = builder.add(OPS.CallAllocator, [builder.constant(realm)], createArray, Type.Object);
      passed.push(result, builder.constant(realm.nativeFunction(DEFINE_ELEMENT)));
    } else if (takesElement) {
      passed.push(...takeEnd(builder, name, array, length, shapes[0].elementsKind));
    } else if (isReduction(name)) {
      passed.push(second, builder.constant(-1));
    }
    const call = { callee: builder.constant(loop), receiver: array, values: passed, newTarget: null };
    return builder.reenter(() => buildInlined(builder, loop.data, call));
  };
}
