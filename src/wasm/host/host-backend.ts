import { Kind, type ModuleInfo } from "../binary/module.ts";
import { type DefinedType, Heap, type ValueType } from "../binary/types.ts";
import { LinkError, stackOverflow } from "../errors.ts";
import type {
  AnyFunction,
  HostWebAssembly,
  NativeException,
  NativeGlobal,
  NativeMemory,
  NativeTable,
} from "../host-api.ts";
import { GlobalInstance } from "../store/global.ts";
import { MemoryInstance } from "../store/memory.ts";
import { ExceptionInstance, FunctionInstance, TagInstance } from "../store/objects.ts";
import { type External, resultList, type Spaces, type Store } from "../store/store.ts";
import { TableInstance } from "../store/table.ts";
import { bridgeModule, type CounterExports, counterModule } from "./helper-modules.ts";
import { requireImportStack } from "./import-stack.ts";
import { exportName, Request } from "./layout.ts";
import { HOOK_SIGNATURE, reachableIndices } from "./meter-module.ts";

/** A frame needs the counter at 0 or above, and leaves room for one that does not count itself. */
const UNCOUNTED_FRAMES = 2;
const LONGEST_WAIT_NS = 2 ** 62;

/** Runs metered modules on the host's engine. Its constructor throws where the host forbids compiling them. */
export class HostBackend {
  readonly host: HostWebAssembly;
  private readonly store: Store;
  private readonly counters: CounterExports;
  private readonly bridges = new Map<DefinedType, object>();
  /** What the trap that is under way stands for. */
  private pendingError: unknown = null;

  constructor(store: Store, host: HostWebAssembly) {
    this.store = store;
    this.host = host;
    this.counters = new host.Instance(new host.Module(counterModule()), {}).exports as unknown as CounterExports;
    this.counters.setDepth(store.governor.stackDepth - UNCOUNTED_FRAMES);
    store.governor.attach(this.counters);
  }

  /** Whether the host's engine can share an import with whoever else holds it. */
  static canImport(external: External): boolean {
    if (external instanceof FunctionInstance || external.native !== null) return true;
    return external instanceof GlobalInstance && !external.type.mutable;
  }

  /** Adds the module's own definitions to `spaces`, and initializes its segments. */
  instantiate(module: ModuleInfo, compiled: object, imports: readonly External[], spaces: Spaces): void {
    const { store, counters } = this;
    const hook = this.bridge(store.registry.functionType(HOOK_SIGNATURE), this.hookFor(spaces));
    const values = { ...imports.map((external) => this.importValue(external)), hook, fuel: counters.fuel };
    const { exports } = new this.host.Instance(compiled, { "": { ...values, depth: counters.depth } });
    const each = <Native>(kind: Kind, add: (index: number, native: Native) => void): void => {
      for (const index of reachableIndices(module, kind)) add(index, exports[exportName(kind, index)] as Native);
    };
    const { functions, tables, memories, globals, tags, account } = spaces;
    each<AnyFunction>(Kind.Function, (index, native) => {
      if (index >= module.importCounts[Kind.Function]) {
        functions[index] = new FunctionInstance(store, module.functions[index], index);
      }
      functions[index].native ??= native;
      store.instances.set(native, functions[index]);
    });
    each<NativeTable>(Kind.Table, (index, native) => {
      tables[index] = new TableInstance(store, module.tables[index], native, account, true);
    });
    each<NativeMemory>(Kind.Memory, (index, native) => {
      memories[index] = new MemoryInstance(module.memories[index], native, account, true);
    });
    each<NativeGlobal>(Kind.Global, (index, native) => {
      globals[index] = new GlobalInstance(store, module.globals[index], native);
    });
    each<object>(Kind.Tag, (index, native) => {
      tags[index] = new TagInstance(module.tags[index], native);
    });
  }

  /** Makes a function of another origin fit for the host's tables. */
  nativeOf(callee: FunctionInstance): AnyFunction {
    callee.native = this.bridge(callee.type, this.outgoingCall(callee));
    this.store.instances.set(callee.native, callee);
    return callee.native;
  }

  /** Wraps a function of the host's engine so that calling it is an entry. */
  exportOf(native: AnyFunction, type: DefinedType): AnyFunction {
    const { governor } = this.store;
    const target = this.converting(native, type, this.toNative, this.fromNative);
    return (...values: unknown[]): unknown => {
      const outerCalls = governor.enter();
      const depth = outerCalls === 0 ? governor.stackDepth - UNCOUNTED_FRAMES : this.counters.getDepth();
      try {
        const result = target(...values);
        if (governor.spent === null) return result;
      } catch (error) {
        throw this.unwound(error, depth);
      } finally {
        governor.calls = outerCalls;
      }
      throw governor.spent;
    };
  }

  /** Drops the frames that an error left, and returns what JavaScript should see of it. */
  private unwound(error: unknown, depth: number): unknown {
    const { store, pendingError } = this;
    this.pendingError = null;
    this.counters.setDepth(depth);
    if (store.governor.spent !== null) return store.governor.spent;
    if (pendingError !== null) return pendingError;
    if (this.host.Exception === undefined || !(error instanceof this.host.Exception)) return error;
    let exception = store.instances.get(error) as ExceptionInstance | undefined;
    if (exception === undefined) {
      exception = new ExceptionInstance(null, []);
      this.pair(exception, error);
    }
    return store.thrownFrom(exception);
  }

  private pair(exception: ExceptionInstance, native: NativeException): void {
    exception.native = native;
    this.store.instances.set(native, exception);
  }

  private nativeThrown(thrown: unknown): unknown {
    const { store, host } = this;
    const exception = store.instances.get(thrown as object);
    if (!(exception instanceof ExceptionInstance)) return thrown;
    const { tag, values } = exception;
    if (exception.native === null && tag !== null && tag.native !== null && host.Exception !== undefined) {
      const payload = values.map((value, index) => store.toNative(value, tag.type.params[index]));
      this.pair(exception, new host.Exception(tag.native, payload));
    }
    return exception.native ?? thrown;
  }

  private importValue(external: External): unknown {
    if (external instanceof FunctionInstance) return external.native ?? this.outgoingCall(external);
    if (external.native !== null) return external.native;
    if (external instanceof GlobalInstance && !external.type.mutable) {
      return this.store.toNative(external.get(), external.type.type);
    }
    throw new LinkError("The host back end cannot import what the JavaScript back end holds");
  }

  /** What the guest calls in place of a function outside the host's engine. */
  private outgoingCall(callee: FunctionInstance): AnyFunction {
    const { governor } = this.store;
    const outside = callee.host ?? this.store.exportOf(callee);
    const target = this.converting(outside, callee.type, this.fromNative, this.toNative);
    return (...values: unknown[]): unknown => {
      try {
        governor.checkSpent();
        requireImportStack();
        governor.startClock();
        try {
          return target(...values);
        } finally {
          governor.checkClock();
        }
      } catch (error) {
        if (governor.spent !== null) this.counters.trap();
        throw this.nativeThrown(error);
      }
    };
  }

  private readonly toNative = (value: unknown, type: ValueType): unknown =>
    this.store.toNative(this.store.fromJavaScript(value, type), type);

  private readonly fromNative = (value: unknown, type: ValueType): unknown =>
    this.store.toJavaScript(this.store.fromNative(value, type), type);

  /** Converts the functions among a call's values. The host's engine sees to all the others. */
  private converting(target: AnyFunction, type: DefinedType, inward: Convert, outward: Convert): AnyFunction {
    const { params, results } = type;
    const isFunction = (valueType: ValueType): boolean => this.store.registry.isIn(valueType, Heap.Func);
    if (!params.some(isFunction) && !results.some(isFunction)) return target;
    const convertAll = (values: unknown[], types: readonly ValueType[], convert: Convert): unknown[] =>
      types.map((valueType, index) => (isFunction(valueType) ? convert(values[index], valueType) : values[index]));
    return (...values: unknown[]): unknown => {
      const result = target(...convertAll(values, params, inward));
      if (results.length > 1) return convertAll(resultList(result, results.length), results, outward);
      return convertAll([result], results, outward).pop();
    };
  }

  private bridge(type: DefinedType, target: AnyFunction): AnyFunction {
    const module = this.bridges.get(type) ?? new this.host.Module(bridgeModule(type));
    this.bridges.set(type, module);
    return new this.host.Instance(module, { "": { "": target } }).exports[""] as AnyFunction;
  }

  /** A guest's handler could catch what the hook throws, so it returns NaN instead, on which the guest traps. */
  private hookFor(spaces: Spaces): AnyFunction {
    return (amount: number, index: number, request: Request): number => {
      try {
        return this.answer(spaces, amount, index, request);
      } catch (error) {
        this.pendingError = error;
        return Number.NaN;
      }
    };
  }

  private answer({ memories, tables }: Spaces, amount: number, index: number, request: Request): number {
    const { governor } = this.store;
    governor.poll();
    switch (request) {
      case Request.Poll:
        if (this.counters.getDepth() < -1) throw stackOverflow();
        return 0;
      case Request.GrowMemory:
        return index < memories.length ? memories[index].grow(amount) : -1;
      case Request.ReserveTable:
        return index < tables.length && tables[index].reserve(amount) ? amount : -1;
      case Request.CapWait:
        return Math.max(0, Math.min(amount, (governor.startClock().timeLeftMs() + 1) * 1e6, LONGEST_WAIT_NS));
    }
  }
}

type Convert = (value: unknown, type: ValueType) => unknown;
