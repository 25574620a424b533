import type { Executable } from "./executable.ts";
import type { NativeFunction } from "./natives.ts";
import type { Shape } from "./shape.ts";

export { HOLE } from "../bytecode/function-code.ts";

declare const brand: unique symbol;

/** What a cell is. The order matters: objects start at `Plain`, and callable ones at `Closure`. */
export const enum Kind {
  LongString,
  LargeBigInt,
  Plain,
  Array,
  /** Any other object with internal slots. */
  Special,
  Closure,
  /** Built-in, bound and host functions, and callable proxies. */
  Native,
}

/** A guest value on the heap. Its shape implies its host layout: see layouts.ts. */
export interface Cell {
  shape: Shape;
  /** The properties that do not fit in the cell itself. */
  spill: Value[];
}

export interface JSObject extends Cell {
  readonly [brand]: "object";
}

/** An object with internal slots. */
export interface SpecialObject<Data = unknown, Elements = Value[]> extends JSObject {
  /** What it holds by position: an array's elements, a typed array's view, a closure's scope. */
  elements: Elements;
  data: Data;
}

/** `[layout, parent, ...variables]`: see `ScopeSlot`. */
export type Scope = Value[];

export type Closure = SpecialObject<Executable, Scope>;
export type NativeObject = SpecialObject<NativeFunction, unknown[]>;
export type JSFunction = Closure | NativeObject;

export interface LongString extends Cell {
  readonly [brand]: "string";
  /** Its text, which may be a host rope: read it through `textOf`. */
  elements: string;
  /** What that keeps alive: the length of the host string behind it. For a rope, that and its joins' bytes, negated. */
  data: number;
}

export interface LargeBigInt extends Cell {
  readonly [brand]: "bigint";
  data: { readonly value: bigint; readonly bytes: number };
}

/** A host string up to `MAX_SHORT_STRING_LENGTH`, and always a `LongString` past it. */
export type JSString = string | LongString;
/** A host BigInt while it is small, and always a `LargeBigInt` past that. */
export type JSBigInt = bigint | LargeBigInt;
/** Symbols are host symbols that the engine made. The host's well-known and registered ones never reach a guest. */
export type Primitive = undefined | null | boolean | number | symbol | JSString | JSBigInt;
export type Value = Primitive | JSObject;

/** An array index is always a number. Every other name is a host string, of any length. */
export type PropertyKey = number | NamedKey;
export type NamedKey = string | symbol;

export function isCell(value: Value): value is JSObject | LongString | LargeBigInt {
  return typeof value === "object" && value !== null;
}

export function isObject(value: Value): value is JSObject {
  return typeof value === "object" && value !== null && value.shape.kind >= Kind.Plain;
}

export function isCallable(value: Value): value is JSFunction {
  return typeof value === "object" && value !== null && value.shape.kind >= Kind.Closure;
}

export function isConstructor(value: Value): value is JSFunction {
  return isCallable(value) && value.data.isConstructor;
}

export function isClosure(value: Value): value is Closure {
  return typeof value === "object" && value !== null && value.shape.kind === Kind.Closure;
}

export function isNative(value: Value): value is NativeObject {
  return typeof value === "object" && value !== null && value.shape.kind === Kind.Native;
}

export function isLongString(value: Value): value is LongString {
  return typeof value === "object" && value !== null && value.shape.kind === Kind.LongString;
}

export function isString(value: Value): value is JSString {
  return typeof value === "string" || isLongString(value);
}

export function isBigInt(value: Value): value is JSBigInt {
  return typeof value === "bigint" || (isCell(value) && value.shape.kind === Kind.LargeBigInt);
}

export function isNullish(value: Value): value is null | undefined {
  return value === undefined || value === null;
}

export function typeOf(value: Value): string {
  if (!isCell(value)) return typeof value;
  const { kind } = value.shape;
  if (kind >= Kind.Closure) return "function";
  if (kind >= Kind.Plain) return "object";
  return kind === Kind.LongString ? "string" : "bigint";
}

/** Reads a list without consulting the host's prototypes past its end. */
export function argumentAt(values: readonly Value[], index: number): Value {
  return index < values.length ? values[index] : undefined;
}
