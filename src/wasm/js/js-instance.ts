import { type ConstantExpression, type ElementSegment, Kind, type ModuleInfo } from "../binary/module.ts";
import { Heap, type ValueType } from "../binary/types.ts";
import { BodyValidator } from "../binary/validate-body.ts";
import type { AnyFunction } from "../host-api.ts";
import { GlobalInstance } from "../store/global.ts";
import { MemoryInstance } from "../store/memory.ts";
import { FunctionInstance, type FunctionOwner, TagInstance } from "../store/objects.ts";
import type { Spaces, Store } from "../store/store.ts";
import { TableInstance } from "../store/table.ts";
import { evaluateConstant } from "./constant-expression.ts";
import { GcHeap } from "./gc-heap.ts";
import type { Machine } from "./machine.ts";
import type { ModuleCode } from "./module-code.ts";
import { copyIntoMemory, copyIntoTable } from "./storage.ts";

/** An instance of the JavaScript back end. Emitted code takes it as its first argument. */
export class JsInstance implements FunctionOwner {
  readonly store: Store;
  readonly machine: Machine;
  readonly module: ModuleInfo;
  readonly spaces: Spaces;
  readonly heap: GcHeap;
  /** Reads the module's constant expressions. */
  readonly validator: BodyValidator;
  /** A dropped segment is an empty one. */
  readonly elements: unknown[][] = [];
  readonly data: Uint8Array[];
  /** The first of each kind, which nearly all accesses are to. */
  readonly memory: MemoryInstance | undefined;
  readonly table: TableInstance | undefined;
  readonly global: GlobalInstance | undefined;
  private readonly code: ModuleCode;

  constructor(store: Store, code: ModuleCode, spaces: Spaces) {
    this.store = store;
    this.code = code;
    this.machine = code.machine;
    this.module = code.module;
    this.spaces = spaces;
    this.heap = new GcHeap(code.machine, spaces.account, this);
    this.validator = new BodyValidator(code.module);
    this.data = code.module.data.map((segment) => segment.bytes);
    this.define();
    this.memory = spaces.memories.at(0);
    this.table = spaces.tables.at(0);
    this.global = spaces.globals.at(0);
  }

  /** https://webassembly.github.io/spec/core/exec/modules.html#instantiation */
  initialize(): void {
    const { module, spaces } = this;
    for (const [index, initializer] of module.globalInitializers) {
      spaces.globals[index].set(evaluateConstant(this, initializer));
    }
    for (let index = module.importCounts[Kind.Table]; index < module.tables.length; index++) {
      const initializer = module.tableInitializers.get(index);
      const value = initializer === undefined ? null : evaluateConstant(this, initializer);
      spaces.tables[index].extend(module.tables[index].minimum, value);
    }
    for (const segment of module.elements) {
      const elements: unknown[] = [];
      this.elements.push(elements);
      this.evaluateElements(segment, elements);
    }
    for (const [index, { placement, declarative }] of module.elements.entries()) {
      const elements = this.elements[index];
      if (placement !== null) {
        copyIntoTable(spaces.tables[placement.index], this.offsetOf(placement.offset), elements, 0, elements.length);
      }
      if (placement !== null || declarative) this.dropElements(index);
    }
    for (const [index, { placement, bytes }] of module.data.entries()) {
      if (placement === null) continue;
      copyIntoMemory(spaces.memories[placement.index], this.offsetOf(placement.offset), bytes, 0, bytes.length);
      this.dropData(index);
    }
  }

  compile(index: number): AnyFunction {
    return this.code.functionAt(index).code;
  }

  *roots(): Iterable<unknown> {
    const { functions, tables, globals } = this.spaces;
    yield* functions;
    for (const global of globals) yield this.mayHoldObjects(global.type.type) ? global.get() : global.reference;
    for (const table of tables) {
      yield* table.elements;
      if (table.native === null || !this.mayHoldObjects(table.type.element)) continue;
      for (let index = 0; index < table.length; index++) yield table.get(index);
    }
    for (const elements of this.elements) yield* elements;
  }

  dropElements(index: number): void {
    this.elements[index] = [];
  }

  dropData(index: number): void {
    this.data[index] = new Uint8Array(0);
  }

  /** An `externref` may be a struct or an array, so even the host's engine can hold one. */
  private mayHoldObjects(type: ValueType): boolean {
    const { registry } = this.store;
    return registry.isIn(type, Heap.Extern) || registry.isIn(type, Heap.Any);
  }

  private define(): void {
    const { store, module } = this;
    const { functions, tables, memories, globals, tags, account } = this.spaces;
    for (const type of module.functions.slice(functions.length)) {
      const defined = new FunctionInstance(store, type, functions.length);
      defined.owner = this;
      functions.push(defined);
    }
    for (const type of module.tags.slice(tags.length)) tags.push(new TagInstance(type, null));
    for (const type of module.memories.slice(memories.length))
      memories.push(new MemoryInstance(type, null, account, true));
    for (const type of module.globals.slice(globals.length)) globals.push(new GlobalInstance(store, type, null));
    for (const type of module.tables.slice(tables.length))
      tables.push(new TableInstance(store, type, null, account, true));
  }

  private evaluateElements({ items }: ElementSegment, elements: unknown[]): void {
    for (const item of items) {
      elements.push(typeof item === "number" ? this.spaces.functions[item] : evaluateConstant(this, item));
    }
  }

  private offsetOf(expression: ConstantExpression): number {
    const offset = evaluateConstant(this, expression) as number | bigint;
    return typeof offset === "bigint" ? Number(BigInt.asUintN(64, offset)) : offset >>> 0;
  }
}
