import { rethrowOverflow } from "../../process/host-stack.ts";
import type { ModuleInfo } from "../binary/module.ts";
import { Type, type ValueType } from "../binary/types.ts";
import { RuntimeError, TRAPS } from "../errors.ts";
import { requireImportStack } from "../host/import-stack.ts";
import type { AnyFunction } from "../host-api.ts";
import { ExceptionInstance, type FunctionInstance } from "../store/objects.ts";
import { resultList, type Spaces, type Store } from "../store/store.ts";
import type { WasmListener } from "./events.ts";
import { JsInstance } from "./js-instance.ts";
import { Machine } from "./machine.ts";
import { ModuleCode } from "./module-code.ts";
import { fromWords, toWords } from "./words.ts";

/** Emitted code leaves bounds checks to `DataView`, whose errors differ from a stack overflow only by message. */
function boundsMessages(): Set<string> {
  const view = new DataView(new ArrayBuffer(0));
  const messages = new Set<string>();
  for (const address of [-1, 0, 2 ** 32, 2 ** 64]) {
    for (const access of [() => view.getInt32(address), () => view.setInt32(address, 0)]) {
      try {
        access();
      } catch (error) {
        rethrowOverflow(error);
        messages.add((error as Error).message);
      }
    }
  }
  return messages;
}

/** Runs modules as JavaScript, and carries calls between that code and the host. */
export class JsBackend {
  private readonly store: Store;
  private readonly listener: WasmListener | null;
  private readonly code = new WeakMap<ModuleInfo, ModuleCode>();
  private readonly codeWithNativeGlobals = new WeakMap<ModuleInfo, ModuleCode>();
  private lazyMachine: Machine | null = null;
  private lazyBoundsMessages: Set<string> | null = null;

  constructor(store: Store, listener: WasmListener | null) {
    this.listener = listener;
    this.store = store;
  }

  static isAllowed(): boolean {
    try {
      return new Function("return true")() === true;
    } catch {
      return false;
    }
  }

  private get machine(): Machine {
    this.lazyMachine ??= new Machine(this.store.governor, this.listener);
    return this.lazyMachine;
  }

  /** Adds the module's own definitions to `spaces`, and initializes its segments. */
  instantiate(module: ModuleInfo, spaces: Spaces): void {
    const cache = spaces.globals.some((global) => global.native !== null) ? this.codeWithNativeGlobals : this.code;
    const code = cache.get(module) ?? new ModuleCode(module, this.machine, cache !== this.code);
    cache.set(module, code);
    const instance = new JsInstance(this.store, code, spaces);
    // An entry, since constant expressions can allocate.
    const { governor } = this.store;
    const outerCalls = governor.enter();
    try {
      instance.initialize();
    } finally {
      governor.calls = outerCalls;
    }
  }

  codeOf(callee: FunctionInstance): AnyFunction {
    if (callee.owner !== null) return callee.owner.compile(callee.index);
    const { store, machine } = this;
    const { governor } = store;
    const { params, results } = callee.type;
    const target = callee.host ?? store.exportOf(callee);
    const crosses = store.canCross(callee.type);
    return (_owner: null, depth: number, ...words: unknown[]): unknown => {
      const outerDepth = machine.depth;
      governor.checkSpent();
      requireImportStack();
      governor.startClock();
      let values: unknown[];
      try {
        if (!crosses) throw cannotCross();
        machine.depth = depth;
        const returned = target(...fromWords(words, params).map((value, at) => store.toJavaScript(value, params[at])));
        const given = results.length > 1 ? resultList(returned, results.length) : [returned];
        values = results.map((type, index) => store.fromJavaScript(given[index], type));
      } catch (thrown) {
        throw store.exceptionFrom(thrown);
      } finally {
        machine.depth = outerDepth;
        governor.checkClock();
      }
      return machine.giveResults(toWords(values, results), results);
    };
  }

  /** Wraps a function so that calling it is an entry. */
  exportOf(callee: FunctionInstance): AnyFunction {
    const { store, machine } = this;
    const { governor } = store;
    const { params, results } = callee.type;
    const crosses = store.canCross(callee.type);
    return (...given: unknown[]): unknown => {
      if (!crosses) throw cannotCross();
      const words: unknown[] = [callee.owner, machine.depth];
      for (let index = 0; index < params.length; index++) {
        this.pushArgument(words, index < given.length ? given[index] : undefined, params[index]);
      }
      const { frame } = machine;
      const outerCalls = governor.enter();
      try {
        const first = callee.code(...words);
        governor.checkSpent();
        return this.resultsOf(first, results);
      } catch (error) {
        machine.frame = frame;
        machine.tailCall = null;
        throw this.thrownFor(error);
      } finally {
        governor.calls = outerCalls;
      }
    };
  }

  private pushArgument(words: unknown[], given: unknown, type: ValueType): void {
    if (type === Type.I32) {
      words.push((given as number) | 0);
    } else if (type === Type.I64) {
      const { wide, integers } = this.machine;
      wide[0] = given as bigint;
      words.push(integers[0], integers[1]);
    } else {
      words.push(this.store.fromJavaScript(given, type));
    }
  }

  private resultsOf(first: unknown, types: readonly ValueType[]): unknown {
    const { store, machine } = this;
    if (types.length === 0) return undefined;
    if (types.length > 1) {
      const values = fromWords(machine.takeResults(first, types), types);
      return values.map((value, index) => store.toJavaScript(value, types[index]));
    }
    if (types[0] !== Type.I64) return store.toJavaScript(first, types[0]);
    machine.integers[0] = first as number;
    return machine.wide[0];
  }

  /** Whatever the host's functions threw is wrapped as an exception, so a bare error came from emitted code. */
  private thrownFor(error: unknown): unknown {
    const { store } = this;
    if (store.governor.spent !== null) return store.governor.spent;
    if (error instanceof ExceptionInstance) return store.thrownFrom(error);
    if (!(error instanceof RangeError)) return error;
    this.lazyBoundsMessages ??= boundsMessages();
    return this.lazyBoundsMessages.has(error.message) ? new RuntimeError(TRAPS.memoryBounds) : error;
  }
}

function cannotCross(): TypeError {
  return new TypeError("A v128 or an exnref cannot pass between JavaScript and WebAssembly");
}
