import type { ConstantExpression, ElementSegment, ModuleInfo } from "../binary/module.ts";
import type { AnyFunction } from "../host-api.ts";
import { GlobalInstance } from "../store/global.ts";
import { MemoryInstance } from "../store/memory.ts";
import { FunctionInstance, type FunctionOwner, TagInstance } from "../store/objects.ts";
import type { Spaces, Store } from "../store/store.ts";
import { TableInstance } from "../store/table.ts";
import { compileFunction } from "./compile.ts";
import { evaluateConstant } from "./constant-expression.ts";
import { GcHeap } from "./gc-heap.ts";
import type { Machine } from "./machine.ts";
import { copyIntoMemory, copyIntoTable } from "./storage.ts";

/** An instance of the JavaScript back end. Its functions are compiled for it alone, each at its first call. */
export class JsInstance implements FunctionOwner {
  readonly store: Store;
  readonly machine: Machine;
  readonly module: ModuleInfo;
  readonly spaces: Spaces;
  readonly heap: GcHeap;
  /** A dropped segment is an empty one. */
  readonly elements: unknown[][] = [];
  readonly data: Uint8Array[];

  constructor(store: Store, machine: Machine, module: ModuleInfo, spaces: Spaces) {
    this.store = store;
    this.machine = machine;
    this.module = module;
    this.spaces = spaces;
    this.heap = new GcHeap(machine, spaces.account, this);
    this.data = module.data.map((segment) => segment.bytes);
  }

  /** https://webassembly.github.io/spec/core/exec/modules.html#instantiation */
  initialize(): void {
    const { module, spaces } = this;
    this.define();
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
    return compileFunction(this, index);
  }

  *roots(): Iterable<unknown> {
    const { functions, tables, globals } = this.spaces;
    yield* functions;
    for (const global of globals) yield global.reference;
    for (const table of tables) yield* table.elements;
    for (const elements of this.elements) yield* elements;
  }

  readonly dropElements = (index: number): void => {
    this.elements[index] = [];
  };

  readonly dropData = (index: number): void => {
    this.data[index] = new Uint8Array(0);
  };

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
    for (const [index, initializer] of module.globalInitializers) {
      const global = new GlobalInstance(store, module.globals[index], null);
      global.set(evaluateConstant(this, initializer));
      globals.push(global);
    }
    for (const type of module.tables.slice(tables.length)) {
      const initializer = module.tableInitializers.get(tables.length);
      const table = new TableInstance(store, type, null, account, true);
      table.extend(type.minimum, initializer === undefined ? null : evaluateConstant(this, initializer));
      tables.push(table);
    }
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
