import { hostWebAssembly } from "./host-api.ts";

export interface WasmErrorClass {
  new (message?: string, options?: ErrorOptions): Error;
  readonly prototype: Error;
}

function defineErrorClass(name: string): WasmErrorClass {
  const errorClass = class extends Error {};
  Object.defineProperty(errorClass, "name", { value: name });
  Object.defineProperty(errorClass.prototype, "name", { value: name, writable: true, configurable: true });
  return errorClass;
}

// The host's classes where it has them, so that a trap is of one class whichever back end raised it.
export const CompileError: WasmErrorClass = hostWebAssembly?.CompileError ?? defineErrorClass("CompileError");
export const LinkError: WasmErrorClass = hostWebAssembly?.LinkError ?? defineErrorClass("LinkError");
export const RuntimeError: WasmErrorClass = hostWebAssembly?.RuntimeError ?? defineErrorClass("RuntimeError");

export const TRAPS = {
  unreachable: "unreachable",
  memoryBounds: "memory access out of bounds",
  tableBounds: "table index is out of bounds",
  arrayBounds: "array element access out of bounds",
  arrayTooLarge: "requested new array is too large",
  segmentBounds: "segment access out of bounds",
  badCallee: "null function or function signature mismatch",
  nullReference: "dereferencing a null pointer",
  badCast: "illegal cast",
  divideByZero: "divide by zero",
  divideOverflow: "divide result unrepresentable",
  badConversion: "float unrepresentable in integer range",
  unaligned: "operation does not support unaligned accesses",
  unsharedWait: "atomic wait on memory that is not shared",
} as const;

export function trap(message: (typeof TRAPS)[keyof typeof TRAPS]): never {
  throw new RuntimeError(message);
}

export function stackOverflow(): RangeError {
  return new RangeError("Maximum call stack size exceeded");
}
