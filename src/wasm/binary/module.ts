import type { TypeRegistry } from "./type-registry.ts";
import type { DefinedType, Type, ValueType } from "./types.ts";

export const enum Section {
  Custom,
  Type,
  Import,
  Function,
  Table,
  Memory,
  Global,
  Export,
  Start,
  Element,
  Code,
  Data,
  DataCount,
  Tag,
}

export const SECTION_ORDER: readonly Section[] = [
  Section.Type,
  Section.Import,
  Section.Function,
  Section.Table,
  Section.Memory,
  Section.Tag,
  Section.Global,
  Section.Export,
  Section.Start,
  Section.Element,
  Section.DataCount,
  Section.Code,
  Section.Data,
];

export const enum Kind {
  Function,
  Table,
  Memory,
  Global,
  Tag,
}

export const KIND_NAMES = ["function", "table", "memory", "global", "tag"] as const;
export const PAGE_BYTES = 65_536;
export const HEADER: readonly number[] = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

/** The bounds that the JavaScript interface puts on a module. */
export const enum Most {
  Items = 1_000_000,
  Segments = 10_000_000,
  Tables = 100_000,
  Memories = 100,
  Params = 1_000,
  Locals = 50_000,
  Fields = 10_000,
  SubtypeDepth = 63,
  BodyBytes = 7_654_321,
  TableLength = Segments,
}

export interface Sized {
  readonly address: Type.I32 | Type.I64;
  readonly minimum: number;
  readonly maximum: number | undefined;
}

export interface MemoryType extends Sized {
  readonly shared: boolean;
}

export interface TableType extends Sized {
  readonly element: ValueType;
}

export interface GlobalType {
  readonly type: ValueType;
  readonly mutable: boolean;
}

/** Read again to be evaluated, since decoded instructions would be a hundred times the size of their bytes. */
export interface ConstantExpression {
  readonly start: number;
  readonly type: ValueType;
}

export interface Import {
  readonly module: string;
  readonly name: string;
  readonly kind: Kind;
  readonly index: number;
  /** The bytes of its kind and type. */
  readonly description: Span;
}

export interface Export {
  readonly name: string;
  readonly kind: Kind;
  readonly index: number;
}

/** Where an active segment is copied at instantiation. */
export interface Placement {
  readonly index: number;
  readonly offset: ConstantExpression;
}

export interface ElementSegment {
  readonly type: ValueType;
  /** A number is a function's index. */
  readonly items: readonly (number | ConstantExpression)[];
  readonly placement: Placement | null;
  readonly declarative: boolean;
}

export interface DataSegment {
  readonly bytes: Uint8Array;
  readonly placement: Placement | null;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A decoded module. In each index space the imports come first. */
export class ModuleInfo {
  readonly bytes: Uint8Array;
  readonly registry: TypeRegistry;
  readonly types: DefinedType[] = [];
  readonly imports: Import[] = [];
  /** By `Kind`. */
  readonly importCounts = [0, 0, 0, 0, 0];
  readonly functions: DefinedType[] = [];
  readonly tables: TableType[] = [];
  readonly memories: MemoryType[] = [];
  readonly globals: GlobalType[] = [];
  readonly tags: DefinedType[] = [];
  readonly tableInitializers = new Map<number, ConstantExpression>();
  readonly globalInitializers = new Map<number, ConstantExpression>();
  readonly exports: Export[] = [];
  readonly elements: ElementSegment[] = [];
  readonly data: DataSegment[] = [];
  /** Of the functions that are not imported. */
  readonly bodies: Span[] = [];
  readonly sections = new Map<Section, Span>();
  readonly customSections: { readonly name: string; readonly bytes: Uint8Array }[] = [];
  /** The functions that can become references. */
  readonly referenced = new Set<number>();
  /** Each `global.get` outside the code section, in the order of their bytes. */
  readonly constantGlobalReads: (Span & { readonly index: number })[] = [];
  /** Whether a constant expression makes a struct or an array. */
  constantsAllocate = false;
  start: number | undefined = undefined;
  dataCount: number | undefined = undefined;

  constructor(bytes: Uint8Array, registry: TypeRegistry) {
    this.bytes = bytes;
    this.registry = registry;
  }

  space(kind: Kind): readonly unknown[] {
    return [this.functions, this.tables, this.memories, this.globals, this.tags][kind];
  }
}
