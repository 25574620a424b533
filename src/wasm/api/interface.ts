// The types of the namespace. They are spelt out here so that users need no DOM library.
import type { Limits } from "../../limits/limits.ts";
import type { WasmErrorClass } from "../errors.ts";

export type Backend = "auto" | "host" | "js";

export interface WebAssemblyOptions {
  /** Time, fuel and stack are for each call into the guest; memory is for each instance. */
  limits?: Limits;
  /** Default `"auto"`: the host's engine where it can run the module, else JavaScript. */
  backend?: Backend;
}

export interface WasmUsage {
  /** Over the namespace's life. */
  readonly fuel: number;
  /** The most that one instance has held. */
  readonly peakMemoryBytes: number;
}

export type WasmBytes = ArrayBufferLike | ArrayBufferView;
export type WasmImports = Readonly<Record<string, object>>;
export type WasmKind = "function" | "table" | "memory" | "global" | "tag";
export type WasmValueType = "i32" | "i64" | "f32" | "f64" | "v128" | "externref" | "anyfunc";
type Size = number | bigint;

interface SizeDescriptor {
  address?: "i32" | "i64";
  initial: Size;
  maximum?: Size;
}

export interface WasmModule {
  readonly [Symbol.toStringTag]: "WebAssembly.Module";
}

export interface WasmInstance {
  // biome-ignore lint/suspicious/noExplicitAny: only the module knows its exports, and users call them at once.
  readonly exports: Readonly<Record<string, any>>;
}

export interface WasmMemory {
  readonly buffer: ArrayBufferLike;
  grow(pages: Size): Size;
}

export interface WasmTable {
  readonly length: Size;
  get(index: Size): unknown;
  set(index: Size, value?: unknown): void;
  grow(count: Size, value?: unknown): Size;
}

export interface WasmGlobal {
  value: unknown;
  valueOf(): unknown;
}

export interface WasmTag {
  readonly [Symbol.toStringTag]: "WebAssembly.Tag";
}

export interface WasmException {
  readonly stack: string | undefined;
  is(tag: WasmTag): boolean;
  getArg(tag: WasmTag, index: number): unknown;
}

export interface WasmInstantiated {
  module: WasmModule;
  instance: WasmInstance;
}

/** What `compileStreaming` needs of a fetched response. */
export interface WasmResponse {
  readonly ok: boolean;
  readonly headers: { get(name: string): string | null };
  arrayBuffer(): Promise<ArrayBuffer>;
}

/** The standard `WebAssembly` namespace, under limits. */
export interface WebAssemblyNamespace {
  readonly usage: WasmUsage;
  validate(bytes: WasmBytes): boolean;
  compile(bytes: WasmBytes): Promise<WasmModule>;
  instantiate(bytes: WasmBytes, imports?: WasmImports): Promise<WasmInstantiated>;
  instantiate(module: WasmModule, imports?: WasmImports): Promise<WasmInstance>;
  compileStreaming(source: WasmResponse | PromiseLike<WasmResponse>): Promise<WasmModule>;
  instantiateStreaming(
    source: WasmResponse | PromiseLike<WasmResponse>,
    imports?: WasmImports,
  ): Promise<WasmInstantiated>;
  Module: {
    new (bytes: WasmBytes): WasmModule;
    imports(module: WasmModule): { module: string; name: string; kind: WasmKind }[];
    exports(module: WasmModule): { name: string; kind: WasmKind }[];
    customSections(module: WasmModule, name: string): ArrayBuffer[];
  };
  Instance: new (module: WasmModule, imports?: WasmImports) => WasmInstance;
  Memory: new (descriptor: SizeDescriptor & { shared?: boolean }) => WasmMemory;
  Table: new (descriptor: SizeDescriptor & { element: "anyfunc" | "externref" }, value?: unknown) => WasmTable;
  Global: new (descriptor: { value: WasmValueType; mutable?: boolean }, value?: unknown) => WasmGlobal;
  Tag: new (descriptor: { parameters: Iterable<WasmValueType> }) => WasmTag;
  Exception: new (tag: WasmTag, payload: Iterable<unknown>, options?: { traceStack?: boolean }) => WasmException;
  readonly JSTag: WasmTag;
  CompileError: WasmErrorClass;
  LinkError: WasmErrorClass;
  RuntimeError: WasmErrorClass;
}
