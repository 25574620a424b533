import { type ModuleInfo, Most } from "./module.ts";
import type { Reader } from "./reader.ts";
import type { TypeRegistry } from "./type-registry.ts";
import {
  type DefinedType,
  FIRST_HEAP_CODE,
  type Field,
  Heap,
  type HeapType,
  LAST_HEAP_CODE,
  reference,
  Type,
  type TypeDefinition,
  type ValueType,
} from "./types.ts";

export const enum TypeCode {
  Empty = 0x40,
  Recursive = 0x4e,
  FinalSub = 0x4f,
  Sub = 0x50,
  Array = 0x5e,
  Struct = 0x5f,
  Func = 0x60,
  Nullable = 0x63,
  NonNull = 0x64,
  Funcref = 0x70,
  I16 = 0x77,
  I8 = 0x78,
  V128 = 0x7b,
  F64 = 0x7c,
  I64 = 0x7e,
  I32 = 0x7f,
}

const NONE: readonly never[] = [];

/** Reads types in the scope of one module. */
export class TypeReader {
  private readonly reader: Reader;
  private readonly module: ModuleInfo;
  /** The size of the recursion group being read, whose members may name each other. */
  private groupSize = 0;

  constructor(reader: Reader, module: ModuleInfo) {
    this.reader = reader;
    this.module = module;
  }

  valueType(): ValueType {
    const code = this.reader.byte();
    if (code >= TypeCode.V128 && code <= TypeCode.I32) return Type.I32 + TypeCode.I32 - code;
    if (code >= FIRST_HEAP_CODE && code <= LAST_HEAP_CODE) return reference(code - FIRST_HEAP_CODE, true);
    if (code !== TypeCode.Nullable && code !== TypeCode.NonNull) this.reader.fail("malformed value type");
    return reference(this.heapType(), code === TypeCode.Nullable);
  }

  referenceType(): ValueType {
    const type = this.valueType();
    return type >= Type.FirstReference ? type : this.reader.fail("malformed reference type");
  }

  heapType(): HeapType {
    const code = this.reader.peek();
    if (code >= FIRST_HEAP_CODE && code <= LAST_HEAP_CODE) return this.reader.byte() - FIRST_HEAP_CODE;
    return this.heapAt(this.reader.signed(33));
  }

  /** Reads the index of a type that must be of the given kind. */
  definedType(kind: DefinedType["kind"], index = this.reader.u32()): DefinedType {
    const { types } = this.module;
    if (index < 0 || index >= types.length) this.reader.fail(`unknown type ${index}`);
    if (types[index].kind !== kind) this.reader.fail(`type ${index} is of the wrong kind for this use`);
    return types[index];
  }

  recursionGroup(): void {
    const { reader, module } = this;
    this.groupSize = this.skip(TypeCode.Recursive) ? reader.count(Most.Items - module.types.length, "types") : 1;
    const group: TypeDefinition[] = [];
    const depths: number[] = [];
    const firstHeap = module.registry.nextHeap;
    while (group.length < this.groupSize) {
      const definition = this.subtype();
      const { parent } = definition;
      if (parent >= firstHeap + group.length) reader.fail("a supertype must come before its subtypes");
      let depth = 0;
      if (parent >= firstHeap) depth = depths[parent - firstHeap] + 1;
      else if (parent >= 0) depth = module.registry.defined(parent).ancestry.length;
      if (depth > Most.SubtypeDepth) reader.fail("too many supertypes");
      depths.push(depth);
      group.push(definition);
    }
    this.groupSize = 0;
    for (const type of module.registry.intern(group)) {
      if (type.parent >= 0 && !mayExtend(module.registry, type)) reader.fail("sub type does not match its supertype");
      module.types.push(type);
    }
  }

  private heapAt(index: number): HeapType {
    const { types, registry } = this.module;
    if (index < 0 || index >= types.length + this.groupSize) this.reader.fail(`unknown type ${index}`);
    return index < types.length ? types[index].heap : registry.nextHeap + index - types.length;
  }

  private skip(code: TypeCode): boolean {
    if (this.reader.peek() !== code) return false;
    this.reader.position++;
    return true;
  }

  private subtype(): TypeDefinition {
    const { reader } = this;
    const final = !this.skip(TypeCode.Sub);
    const hasParents = !final || this.skip(TypeCode.FinalSub);
    const parent = hasParents && reader.count(1, "supertypes") === 1 ? this.heapAt(reader.u32()) : -1;
    const ofFields = (kind: Heap.Struct | Heap.Array, fields: readonly Field[]): TypeDefinition => ({
      kind,
      params: NONE,
      results: NONE,
      fields,
      final,
      parent,
    });
    switch (reader.byte()) {
      case TypeCode.Func: {
        const params = reader.vector(Most.Params, "parameters", () => this.valueType());
        const results = reader.vector(Most.Params, "results", () => this.valueType());
        return { kind: Heap.Func, params, results, fields: NONE, final, parent };
      }
      case TypeCode.Struct:
        return ofFields(
          Heap.Struct,
          reader.vector(Most.Fields, "fields", () => this.field()),
        );
      case TypeCode.Array:
        return ofFields(Heap.Array, [this.field()]);
      default:
        return reader.fail("malformed type definition");
    }
  }

  private field(): Field {
    const type = this.skip(TypeCode.I8) ? Type.I8 : this.skip(TypeCode.I16) ? Type.I16 : this.valueType();
    return { type, mutable: this.reader.flag("mutability") };
  }
}

function mayExtend(registry: TypeRegistry, type: DefinedType): boolean {
  const parent = registry.defined(type.parent);
  if (parent.final || parent.kind !== type.kind || parent.fields.length > type.fields.length) return false;
  const fieldMatches = (wanted: Field, index: number): boolean => {
    const field = type.fields[index];
    if (field.mutable !== wanted.mutable) return false;
    return field.mutable ? field.type === wanted.type : registry.isSubtype(field.type, wanted.type);
  };
  return (
    registry.areSubtypes(parent.params, type.params) &&
    registry.areSubtypes(type.results, parent.results) &&
    parent.fields.every(fieldMatches)
  );
}
