// https://tc39.es/ecma262/#sec-atomics-object. There is one agent, so every operation is atomic as it stands.
import { makeBigInt } from "../../runtime/bigints.ts";
import { toBigInt, toIndex, toInt32, toIntegerOrInfinity, toNumber } from "../../runtime/conversions.ts";
import { intrinsic, method, type PropertyDefinition, toStringTag } from "../../runtime/definitions.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import type { Value } from "../../runtime/values.ts";
import { isShared, type JSArrayBuffer } from "./buffers.ts";
import { fromStored, type Numeric } from "./element-types.ts";
import { elementTypeOf, isTypedArray, type JSTypedArray, typedElement, validLength } from "./typed-array-exotic.ts";
import { addWaiter, wakeWaiters } from "./waiters.ts";

function isIntegerKind(kind: ElementsKind): boolean {
  return kind >= ElementsKind.BigInt64 || (kind <= ElementsKind.Uint32 && kind !== ElementsKind.Uint8Clamped);
}

function integerArray(realm: Realm, value: Value, label: string): JSTypedArray {
  if (!isTypedArray(value) || !isIntegerKind(value.shape.elementsKind)) {
    throw realm.typeError(`${label} needs an integer typed array, not ${realm.describe(value)}`);
  }
  validLength(realm, value, label);
  return value;
}

function waitableArray(realm: Realm, value: Value, label: string): JSTypedArray {
  const array = integerArray(realm, value, label);
  const kind = array.shape.elementsKind;
  if (kind === ElementsKind.Int32 || kind === ElementsKind.BigInt64) return array;
  throw realm.typeError(`${label} needs an Int32Array or a BigInt64Array, not ${realm.describe(value)}`);
}

function sharedBufferOf({ data: { buffer } }: JSTypedArray): JSArrayBuffer | null {
  return buffer !== null && isShared(buffer) ? buffer : null;
}

/** ValidateAtomicAccess. */
function accessIndex(realm: Realm, array: JSTypedArray, position: Value): number {
  const { length } = array.elements;
  const index = toIndex(realm, position, "atomic access index");
  if (index >= length) throw realm.rangeError(`Invalid atomic access index: ${index}`);
  return index;
}

/** RevalidateAtomicAccess: the conversions since `accessIndex` can have shrunk the buffer. */
function revalidate(realm: Realm, array: JSTypedArray, index: number, label: string): void {
  if (index >= validLength(realm, array, label)) throw realm.rangeError(`Invalid atomic access index: ${index}`);
}

function toOperand(realm: Realm, array: JSTypedArray, value: Value): Numeric {
  return elementTypeOf(array).isBigInt ? toBigInt(realm, value) : toIntegerOrInfinity(realm, value);
}

type Modification = "add" | "and" | "exchange" | "or" | "sub" | "xor";

/** Both are numbers or both are BigInts, and these operators serve either. */
// biome-ignore format: one line an operation
function modify(name: Modification, old: number, operand: number): Numeric {
  switch (name) {
    case "add": return old + operand;
    case "and": return old & operand;
    case "exchange": return operand;
    case "or": return old | operand;
    case "sub": return old - operand;
    case "xor": return old ^ operand;
  }
}

/** What storing it in the array and reading it back would give. */
function wrapped(array: JSTypedArray, operand: Numeric): Numeric {
  const cell = new (elementTypeOf(array).View)(1);
  cell[0] = operand;
  return cell[0];
}

/** https://tc39.es/ecma262/#sec-atomicreadmodifywrite */
function modifier(name: Modification): PropertyDefinition {
  const label = `Atomics.${name}`;
  return method(name, 3, (realm, _receiver, target, position, value) => {
    const array = integerArray(realm, target, label);
    const index = accessIndex(realm, array, position);
    const operand = wrapped(array, toOperand(realm, array, value));
    revalidate(realm, array, index, label);
    const old = array.elements[index];
    array.elements[index] = modify(name, old as number, operand as number);
    return fromStored(realm, array.shape.elementsKind, old);
  });
}

const compareExchange = method("compareExchange", 4, (realm, _receiver, target, position, expected, replacement) => {
  const array = integerArray(realm, target, "Atomics.compareExchange");
  const index = accessIndex(realm, array, position);
  const wanted = wrapped(array, toOperand(realm, array, expected));
  const operand = toOperand(realm, array, replacement);
  revalidate(realm, array, index, "Atomics.compareExchange");
  const old = array.elements[index];
  if (old === wanted) array.elements[index] = operand;
  return fromStored(realm, array.shape.elementsKind, old);
});

const load = method("load", 2, (realm, _receiver, target, position) => {
  const array = integerArray(realm, target, "Atomics.load");
  const index = accessIndex(realm, array, position);
  revalidate(realm, array, index, "Atomics.load");
  return typedElement(realm, array, index);
});

const store = method("store", 3, (realm, _receiver, target, position, value) => {
  const array = integerArray(realm, target, "Atomics.store");
  const index = accessIndex(realm, array, position);
  const operand = toOperand(realm, array, value);
  revalidate(realm, array, index, "Atomics.store");
  array.elements[index] = operand;
  return typeof operand === "bigint" ? makeBigInt(realm, operand) : operand;
});

function byteOffsetOf(array: JSTypedArray, index: number): number {
  return array.data.byteOffset + index * elementTypeOf(array).size;
}

/** https://tc39.es/ecma262/#sec-dowait. The agent shares its thread with the host, so it can never block. */
function waiter(name: string, isAsync: boolean): PropertyDefinition {
  const label = `Atomics.${name}`;
  return method(name, 4, (realm, _receiver, target, position, value, timeout) => {
    const array = waitableArray(realm, target, label);
    const buffer = sharedBufferOf(array);
    if (buffer === null) throw realm.typeError(`${label} needs a view of a SharedArrayBuffer`);
    const index = accessIndex(realm, array, position);
    const expected = elementTypeOf(array).isBigInt ? BigInt.asIntN(64, toBigInt(realm, value)) : toInt32(realm, value);
    const given = toNumber(realm, timeout);
    const delayMs = Number.isNaN(given) ? Infinity : Math.max(given, 0);
    if (!isAsync) throw realm.typeError("Atomics.wait cannot be called in this context: use Atomics.waitAsync");
    let outcome: Value = "not-equal";
    if (array.elements[index] === expected) {
      outcome = delayMs === 0 ? "timed-out" : addWaiter(realm, buffer.data, byteOffsetOf(array, index), delayMs);
    }
    const result = createObject(realm);
    addProperty(realm, result, "async", typeof outcome !== "string");
    addProperty(realm, result, "value", outcome);
    return result;
  });
}

const notify = method("notify", 3, (realm, _receiver, target, position, count) => {
  const array = waitableArray(realm, target, "Atomics.notify");
  const index = accessIndex(realm, array, position);
  const most = count === undefined ? Infinity : toIntegerOrInfinity(realm, count);
  const buffer = sharedBufferOf(array);
  return buffer === null ? 0 : wakeWaiters(realm, buffer.data, byteOffsetOf(array, index), most);
});

export const ATOMICS = intrinsic(
  "Atomics",
  [
    ...(["add", "and", "exchange", "or", "sub", "xor"] as const).map(modifier),
    compareExchange,
    load,
    store,
    method("isLockFree", 1, (realm, _receiver, size) => [1, 2, 4, 8].includes(toIntegerOrInfinity(realm, size))),
    waiter("wait", false),
    waiter("waitAsync", true),
    notify,
    method("pause", 0, (realm, _receiver, iterations) => {
      if (iterations === undefined || Number.isInteger(iterations)) return undefined;
      throw realm.typeError(`Atomics.pause needs an integer or undefined, not ${realm.describe(iterations)}`);
    }),
    toStringTag("Atomics"),
  ],
  { isGlobal: true },
);
