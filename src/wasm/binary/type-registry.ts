import {
  type DefinedType,
  extendsType,
  Heap,
  type HeapType,
  heapOf,
  isDefaultable,
  isNullable,
  isReference,
  type Signature,
  Type,
  type TypeDefinition,
  type ValueType,
} from "./types.ts";

/** Gives equivalent types one identity across all the modules that may be linked together. */
export class TypeRegistry {
  private readonly types: DefinedType[] = [];
  private readonly groups = new Map<string, readonly DefinedType[]>();

  /** What the members of the next recursion group call its first type. */
  get nextHeap(): HeapType {
    return Heap.FirstDefined + this.types.length;
  }

  defined(heap: HeapType): DefinedType {
    return this.types[heap - Heap.FirstDefined];
  }

  /** Returns the canonical form of a recursion group. A member's parent must come before it. */
  intern(group: readonly TypeDefinition[]): readonly DefinedType[] {
    const key = groupKey(group, this.nextHeap);
    const known = this.groups.get(key);
    if (known !== undefined) return known;
    const defined = group.map((definition) => this.add(definition));
    this.groups.set(key, defined);
    return defined;
  }

  functionType({ params, results }: Signature): DefinedType {
    return this.intern([{ kind: Heap.Func, params, results, fields: [], final: true, parent: -1 }])[0];
  }

  isSubtype(type: ValueType, wanted: ValueType): boolean {
    if (type === wanted || type === Type.Bottom) return true;
    if (!isReference(type) || !isReference(wanted)) return false;
    return (isNullable(wanted) || !isNullable(type)) && this.isHeapSubtype(heapOf(type), heapOf(wanted));
  }

  areSubtypes(types: readonly ValueType[], wanted: readonly ValueType[]): boolean {
    return types.length === wanted.length && types.every((type, index) => this.isSubtype(type, wanted[index]));
  }

  /** The top of the hierarchy that `heap` is in. */
  top(heap: HeapType): HeapType {
    switch (this.abstract(heap)) {
      case Heap.Func:
      case Heap.NoFunc:
        return Heap.Func;
      case Heap.Extern:
      case Heap.NoExtern:
        return Heap.Extern;
      case Heap.Exception:
      case Heap.NoException:
        return Heap.Exception;
      default:
        return Heap.Any;
    }
  }

  isIn(type: ValueType, top: HeapType): boolean {
    return isReference(type) && this.top(heapOf(type)) === top;
  }

  private abstract(heap: HeapType): HeapType {
    return heap < Heap.FirstDefined ? heap : this.defined(heap).kind;
  }

  private isHeapSubtype(heap: HeapType, wanted: HeapType): boolean {
    if (heap === wanted || heap === Heap.Bottom) return true;
    if (heap >= Heap.None && heap <= Heap.NoException) return this.top(heap) === this.top(wanted);
    if (wanted >= Heap.FirstDefined) {
      return heap >= Heap.FirstDefined && extendsType(this.defined(heap), this.defined(wanted));
    }
    const kind = this.abstract(heap);
    if (wanted === Heap.Eq) return kind === Heap.I31 || kind === Heap.Struct || kind === Heap.Array;
    return kind === wanted || this.top(kind) === wanted;
  }

  /** A module may have a million types, and neither a spread object nor a grown array is compact. */
  private add({ kind, params, results, fields, final, parent }: TypeDefinition): DefinedType {
    const ancestry = parent < 0 ? [] : this.defined(parent).ancestry;
    const defaultable = fields.every((field) => isDefaultable(field.type));
    const type = { kind, params, results, fields, final, parent, heap: this.nextHeap, ancestry, defaultable };
    type.ancestry = ancestry.concat(type);
    this.types.push(type);
    return type;
  }
}

/** Names the group's own members by position, and all other types by identity. */
function groupKey(group: readonly TypeDefinition[], firstHeap: HeapType): string {
  const heapKey = (heap: HeapType): string => (heap >= firstHeap ? `r${heap - firstHeap}` : `${heap}`);
  const typeKey = (type: ValueType): string => (isReference(type) ? `${type & 1}h${heapKey(heapOf(type))}` : `${type}`);
  const memberKey = ({ kind, final, parent, params, results, fields }: TypeDefinition): string => {
    const fieldKeys = fields.map((field) => `${field.mutable ? "m" : ""}${typeKey(field.type)}`);
    return [kind, final, heapKey(parent), params.map(typeKey), results.map(typeKey), fieldKeys].join(";");
  };
  return group.map(memberKey).join("|");
}
