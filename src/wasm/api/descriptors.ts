// Checks what JavaScript passes to the namespace, as Web IDL would.
import type { Sized } from "../binary/module.ts";
import { EXTERNREF, FUNCREF, isNullable, isReference, Type, type ValueType } from "../binary/types.ts";
import type { Store } from "../store/store.ts";
import { isObject } from "./link.ts";

const VALUE_TYPES: ReadonlyMap<string, ValueType> = new Map([
  ["i32", Type.I32],
  ["i64", Type.I64],
  ["f32", Type.F32],
  ["f64", Type.F64],
  ["v128", Type.V128],
  ["externref", EXTERNREF],
  ["anyfunc", FUNCREF],
]);

export function readDictionary(value: unknown): Record<string, unknown> {
  if (!isObject(value)) throw new TypeError("The descriptor must be an object");
  return value;
}

export function readValueType(name: string): ValueType {
  const type = VALUE_TYPES.get(name);
  if (type === undefined)
    throw new TypeError(`Unknown type ${name}. The types are ${[...VALUE_TYPES.keys()].join(", ")}.`);
  return type;
}

export function readAddress(value: unknown, address: ValueType, name: string): number {
  if (address === Type.I64) {
    const wide = BigInt.asIntN(66, value as bigint);
    if (wide >= 0n && wide < 1n << 64n) return Number(wide);
  } else {
    const narrow = Math.trunc(+(value as number));
    if (narrow >= 0 && narrow < 2 ** 32) return narrow + 0;
  }
  throw new TypeError(`${name} must be a whole number from 0 to 2^${address === Type.I64 ? 64 : 32} - 1`);
}

export function readSized(descriptor: Record<string, unknown>): Sized {
  const addressName = `${descriptor.address ?? "i32"}`;
  if (addressName !== "i32" && addressName !== "i64") throw new TypeError('address must be "i32" or "i64"');
  const address = addressName === "i64" ? Type.I64 : Type.I32;
  const minimum = readAddress(descriptor.initial, address, "initial");
  const givenMaximum = descriptor.maximum;
  const maximum = givenMaximum === undefined ? undefined : readAddress(givenMaximum, address, "maximum");
  if (minimum > (maximum ?? Infinity)) throw new RangeError("initial must not be greater than maximum");
  return { address, minimum, maximum };
}

/** A value that may be left out, which gives the default of its type. */
export function readOptionalValue(store: Store, value: unknown, type: ValueType): unknown {
  if (value !== undefined || type === EXTERNREF || type === Type.V128) return store.fromJavaScript(value, type);
  if (isReference(type)) return isNullable(type) ? null : store.fromJavaScript(null, type);
  return type === Type.I64 ? 0n : 0;
}

/** A copy, so that nothing can change a module after it has been validated. */
export function copyBytes(source: unknown): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
  if (/^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(source))) {
    return new Uint8Array(source as ArrayBuffer).slice();
  }
  throw new TypeError("A module's bytes must be an ArrayBuffer or a view of one");
}
