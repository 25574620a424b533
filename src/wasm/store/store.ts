import type { ResolvedLimits } from "../../limits/limits.ts";
import { TypeRegistry } from "../binary/type-registry.ts";
import {
  EXTERNREF,
  Heap,
  type HeapType,
  heapOf,
  isNullable,
  isReference,
  reference,
  type Signature,
  Type,
  typeName,
  type ValueType,
} from "../binary/types.ts";
import { type AnyFunction, hostWebAssembly } from "../host-api.ts";
import type { Account } from "./account.ts";
import type { GlobalInstance } from "./global.ts";
import { Governor } from "./governor.ts";
import type { MemoryInstance } from "./memory.ts";
import { ExceptionInstance, FunctionInstance, GcObject, TagInstance } from "./objects.ts";
import type { TableInstance } from "./table.ts";

export type External = FunctionInstance | TableInstance | MemoryInstance | GlobalInstance | TagInstance;

/** An instance's index spaces. They start with its imports, and a back end adds the rest. */
export interface Spaces {
  readonly functions: FunctionInstance[];
  readonly tables: TableInstance[];
  readonly memories: MemoryInstance[];
  readonly globals: GlobalInstance[];
  readonly tags: TagInstance[];
  readonly account: Account;
}

/** How a function of any origin is called from each of the three worlds. */
export interface Backends {
  codeOf(callee: FunctionInstance): AnyFunction;
  nativeOf(callee: FunctionInstance): AnyFunction;
  exportOf(callee: FunctionInstance): AnyFunction;
}

/**
 * What the instances of one namespace share, and the conversions between the three forms of a value: the store's own,
 * JavaScript's, and that of the host's engine. They differ only for functions and exceptions.
 */
export class Store {
  readonly registry = new TypeRegistry();
  readonly governor: Governor;
  readonly backends: Backends;
  /** The tag of what JavaScript throws. */
  readonly jsTag: TagInstance;
  /** From the objects of the JavaScript interface, and from those of the host's engine, to what they stand for. */
  readonly instances = new WeakMap<object, object>();
  /** The other way, for the JavaScript interface. */
  readonly handles = new WeakMap<object, object>();
  exceptionPrototype: object = Object.prototype;

  constructor(limits: ResolvedLimits, backends: Backends) {
    this.governor = new Governor(limits);
    this.backends = backends;
    const type = this.registry.functionType({ params: [EXTERNREF], results: [] });
    this.jsTag = new TagInstance(type, hostWebAssembly?.JSTag ?? null);
  }

  bind(handle: object, instance: object): void {
    this.instances.set(handle, instance);
    this.handles.set(instance, handle);
  }

  handleOf(instance: object, prototype: object): object {
    const known = this.handles.get(instance);
    if (known !== undefined) return known;
    const handle: object = Object.create(prototype);
    this.bind(handle, instance);
    return handle;
  }

  exportOf(callee: FunctionInstance): AnyFunction {
    if (callee.exported !== null) return callee.exported;
    const exported = this.backends.exportOf(callee);
    Object.defineProperties(exported, {
      name: { value: String(callee.index) },
      length: { value: callee.type.params.length },
    });
    this.instances.set(exported, callee);
    callee.exported = exported;
    return exported;
  }

  /** Whether JavaScript can pass and take every value of a signature. */
  canCross({ params, results }: Signature): boolean {
    return [...params, ...results].every((type) => type !== Type.V128 && !this.registry.isIn(type, Heap.Exception));
  }

  /** https://webassembly.github.io/spec/js-api/#towebassemblyvalue */
  fromJavaScript(value: unknown, type: ValueType): unknown {
    if (type === Type.I32) return (value as number) | 0;
    if (type === Type.I64) return BigInt.asIntN(64, value as bigint);
    if (type === Type.F32) return Math.fround(value as number);
    if (type === Type.F64) return +(value as number);
    this.checkCrosses(type);
    if (value === null && isNullable(type)) return null;
    const isFunction = this.registry.isIn(type, Heap.Func);
    const guest = isFunction ? this.instances.get(value as object) : value;
    const actual = this.heapTypeOf(guest, this.registry.top(heapOf(type)));
    if (value !== null && this.registry.isSubtype(reference(actual, false), type)) {
      if (!isFunction || guest instanceof FunctionInstance) return guest;
    }
    throw new TypeError(`The value is not a ${typeName(type)}${isFunction ? ": pass an exported function" : ""}`);
  }

  /** https://webassembly.github.io/spec/js-api/#tojsvalue */
  toJavaScript(value: unknown, type: ValueType): unknown {
    if (type < Type.V128) return value;
    this.checkCrosses(type);
    return value instanceof FunctionInstance ? this.exportOf(value) : value;
  }

  toNative(value: unknown, type: ValueType): unknown {
    if (!isReference(type) || !(value instanceof FunctionInstance)) return value;
    return value.native ?? this.backends.nativeOf(value);
  }

  fromNative(value: unknown, type: ValueType): unknown {
    if (value === null || !this.registry.isIn(type, Heap.Func)) return value;
    const native = value as AnyFunction;
    const known = this.instances.get(native);
    if (known !== undefined) return known;
    // Left in a table by an instantiation that then failed, so its type was never learnt.
    const orphan = new FunctionInstance(this, this.registry.functionType({ params: [], results: [] }), 0);
    orphan.native = native;
    this.instances.set(native, orphan);
    return orphan;
  }

  /** What a guest's handler sees of a value that JavaScript threw. */
  exceptionFrom(thrown: unknown): ExceptionInstance {
    const known = this.instances.get(thrown as object);
    return known instanceof ExceptionInstance ? known : new ExceptionInstance(this.jsTag, [thrown]);
  }

  /** What JavaScript sees of an exception that the guest did not catch. */
  thrownFrom(exception: ExceptionInstance): unknown {
    return exception.tag === this.jsTag ? exception.values[0] : this.handleOf(exception, this.exceptionPrototype);
  }

  private checkCrosses(type: ValueType): void {
    if (type !== Type.V128 && !this.registry.isIn(type, Heap.Exception)) return;
    throw new TypeError(`A ${typeName(type)} cannot pass between JavaScript and WebAssembly`);
  }

  private heapTypeOf(value: unknown, top: HeapType): HeapType {
    if (top === Heap.Extern) return top;
    if (value instanceof FunctionInstance || value instanceof GcObject) {
      const { heap } = value.type;
      return heap < this.registry.nextHeap && this.registry.defined(heap) === value.type ? heap : top;
    }
    return isI31(value) && top === Heap.Any ? Heap.I31 : top;
  }
}

export function isI31(value: unknown): boolean {
  return typeof value === "number" && Object.is(value, (value << 1) >> 1);
}

/** The results of a host function with more than one, which may be any iterable. */
export function resultList(returned: unknown, count: number): unknown[] {
  const values = [...(returned as Iterable<unknown>)];
  if (values.length !== count) throw new TypeError(`The import returned ${values.length} values, not ${count}`);
  return values;
}
