// A function's list of arguments. In an inlined call it is `Virtual`, and its values are known.

import { hasRegister } from "../../bytecode/analysis.ts";
import { Op, Register } from "../../bytecode/opcodes.ts";
import { lateArguments, originalSlice, sliceArguments } from "../../interpreter/argument-steps.ts";
import { mappedParameter } from "../../interpreter/runtime-calls/mapped-arguments.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Meter } from "../../limits/meter.ts";
import { createArguments, createRest } from "../../runtime/arguments.ts";
import { undefinedList } from "../../runtime/host-lists.ts";
import { hasPlainIteration } from "../../runtime/iteration.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { getV } from "../../runtime/objects.ts";
import { toPropertyKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Closure, Value } from "../../runtime/values.ts";
import { Watchpoint } from "../../runtime/watchpoint.ts";
import { callListAt } from "../helpers.ts";
import type { Builder } from "./builder.ts";
import { buildApplyList, newList } from "./calls.ts";
import { assumeBarePrototypes, byBounds, toIndex } from "./elements.ts";
import { assumePlainIteration } from "./iteration.ts";
import type { Outcome } from "./path.ts";
import { pin } from "./shapes.ts";
import { newArray } from "./variables.ts";

function realList(builder: Builder): Node {
  const list = builder.register(Register.Arguments);
  return list.op === OPS.Virtual ? newList(builder, list.inputs) : list;
}

function argumentsObject(realm: Realm, list: Value[], callee: Closure): Value {
  return createArguments(realm, list, callee, !callee.data.prepare().hasArgumentsCallee);
}

export function buildCreateArguments(builder: Builder, create: unknown = argumentsObject): Node {
  return builder.add(
    OPS.CallAllocator,
    [builder.constant(builder.realm), realList(builder), builder.register(Register.Callee)],
    create,
    Type.Object,
  );
}

/**
 * A function that has needed its arguments object after all makes it on entry to its compiled code, and then treats the
 * argument ops as the plain operations that they stand for.
 */
export function settleArguments(builder: Builder): void {
  const { executable } = builder;
  if (executable.needsArgumentsObject) {
    builder.path.env.set(Register.Arguments, buildCreateArguments(builder, lateArguments));
  } else if (builder.code.readsArguments) {
    executable.withoutArgumentsObject ??= new Watchpoint();
    builder.unit.watch(executable.withoutArgumentsObject);
  }
}

/** `list` is the host's own rest parameter, and so is short. */
function keepList(meter: Meter, list: Value[]): Value[] {
  meter.allocated += list.length * WORD_BYTES;
  return list;
}

function copyFrom(meter: Meter, list: Value[], first: number): Value[] {
  const rest = undefinedList(Math.max(0, list.length - first));
  for (let index = 0; index < rest.length; index++) rest[index] = list[first + index];
  return keepList(meter, rest);
}

function restOfOwnList(builder: Builder, list: Node, first: number): Node {
  const meter = builder.constant(builder.realm.meter);
  return first === 0 && !hasRegister(builder.analysis.liveAt(builder.nextPc), Register.Arguments)
    ? builder.add(OPS.CallAllocator, [meter, list], keepList, Type.Raw)
    : builder.add(OPS.CallAllocator, [meter, list, builder.constant(first)], copyFrom, Type.Raw);
}

export function buildCreateRest(builder: Builder, first: number): Node {
  const list = builder.register(Register.Arguments);
  if (list.op === OPS.Virtual)
    return newArray(builder, builder.add(OPS.NewList, list.inputs.slice(first), false), false, null);
  if (list.op === OPS.Parameter) return newArray(builder, restOfOwnList(builder, list, first), false, null);
  return builder.add(
    OPS.CallAllocator,
    [builder.constant(builder.realm), list, builder.constant(first)],
    createRest,
    Type.Object,
  );
}

export function buildIterableArguments(builder: Builder): Node {
  if (builder.executable.needsArgumentsObject) return builder.register(Register.Arguments);
  const { realm } = builder;
  const array = buildCreateRest(builder, 0);
  if (!assumePlainIteration(builder, [realm.arrayShape]))
    pin(builder, builder.add(OPS.CallReader, [builder.constant(realm), array], hasPlainIteration, Type.Boolean), true);
  return array;
}

function getAnyKey(realm: Realm, base: Value, key: Value): Value {
  return getV(realm, base, toPropertyKey(realm, key));
}

export function buildGetParameter(builder: Builder): Node {
  if (!builder.executable.needsArgumentsObject) return builder.read(3);
  const index = builder.constant(builder.word(3) - Register.FirstParameter);
  return builder.add(OPS.CallReader, [builder.read(2), index, builder.read(3)], mappedParameter, Type.Value);
}

export function buildSliceArguments(builder: Builder): Node {
  const [call, target, start] = [builder.read(3), builder.read(4), builder.word(5) - 1];
  if (builder.executable.needsArgumentsObject) {
    const values = start < 0 ? [builder.read(6)] : [builder.read(6), builder.constant(start)];
    return builder.callEngine(callListAt, [builder.site(2), call, target, newList(builder, values)]);
  }
  pin(builder, call, builder.realm.forwarders.call);
  pin(builder, target, builder.realm.state(originalSlice));
  return builder.callEngine(sliceArguments, [realList(builder), start], Type.Object);
}

export function buildArgumentOp(builder: Builder, op: Op): Node | Outcome[] {
  const list = builder.register(Register.Arguments);
  if (builder.executable.needsArgumentsObject) {
    if (op !== Op.ApplyArguments)
      return builder.callEngine(getAnyKey, [list, op === Op.ArgumentAt ? builder.read(3) : "length"]);
    return builder.callEngine(callListAt, [
      builder.site(2),
      builder.read(3),
      builder.read(4),
      newList(builder, [builder.read(5), list]),
    ]);
  }
  if (op === Op.ApplyArguments) return buildApplyList(builder);
  const isVirtual = list.op === OPS.Virtual;
  if (op === Op.ArgumentCount)
    return isVirtual ? builder.constant(list.inputs.length) : builder.add(OPS.ListLength, [list]);
  if (!assumeBarePrototypes(builder)) {
    builder.exit("wrong-value");
    return [];
  }
  const key = builder.read(3);
  if (isVirtual && key.isConstant && key.type === Type.Int32 && (key.data as number) >= 0) {
    return (key.data as number) < list.inputs.length ? list.inputs[key.data as number] : builder.constant(undefined);
  }
  const index = toIndex(builder, key);
  const values = realList(builder);
  const inside = (within: Node): Outcome[] =>
    builder.done(builder.refine(builder.add(OPS.LoadElement, [values, within], false), Type.Value));
  return byBounds(builder, index, builder.add(OPS.ListLength, [values]), inside, () => builder.done());
}
