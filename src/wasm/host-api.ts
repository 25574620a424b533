// The part of the host's WebAssembly namespace that Tappet uses.

// biome-ignore lint/suspicious/noExplicitAny: a function's signature is known only from its module, at run time.
export type AnyFunction = (...values: any[]) => any;
export type Address = number | bigint;

export interface NativeMemory {
  readonly buffer: ArrayBufferLike;
  grow(pages: Address): Address;
}

export interface NativeTable {
  readonly length: Address;
  get(index: Address): unknown;
  set(index: Address, value: unknown): void;
  grow(count: Address, value: unknown): Address;
}

export interface NativeGlobal {
  value: unknown;
}

export interface NativeException {
  is(tag: object): boolean;
  getArg(tag: object, index: number): unknown;
}

export interface NativeInstance {
  readonly exports: Record<string, unknown>;
}

type ErrorClass = new (message?: string, options?: ErrorOptions) => Error;

export interface HostWebAssembly {
  validate(bytes: Uint8Array): boolean;
  readonly Module: new (bytes: Uint8Array) => object;
  readonly Instance: new (module: object, imports: object) => NativeInstance;
  readonly Memory: new (descriptor: object) => NativeMemory;
  readonly Table: new (descriptor: object, value: unknown) => NativeTable;
  readonly Global: new (descriptor: object, value: unknown) => NativeGlobal;
  readonly Tag?: new (descriptor: object) => object;
  readonly JSTag?: object;
  readonly Exception?: new (tag: object, payload: unknown[]) => NativeException;
  readonly CompileError: ErrorClass;
  readonly LinkError: ErrorClass;
  readonly RuntimeError: ErrorClass;
}

/** Captured at import, because users put Tappet's namespace in its place. */
export const hostWebAssembly = (globalThis as { WebAssembly?: HostWebAssembly }).WebAssembly;
