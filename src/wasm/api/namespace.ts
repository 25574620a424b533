import { checkLimits, resolveLimits } from "../../limits/limits.ts";
import { decodeModule } from "../binary/decode-module.ts";
import { KIND_NAMES, Kind } from "../binary/module.ts";
import { TypeRegistry } from "../binary/type-registry.ts";
import { validateBodies } from "../binary/validate-body.ts";
import { CompileError, LinkError, RuntimeError } from "../errors.ts";
import type { WasmListener } from "../js/events.ts";
import { checkOptionNames } from "../options.ts";
import type { Account } from "../store/account.ts";
import type { Governor } from "../store/governor.ts";
import type { MemoryInstance } from "../store/memory.ts";
import type { Spaces } from "../store/store.ts";
import { copyBytes } from "./descriptors.ts";
import { type CompiledModule, Engine } from "./engine.ts";
import { defineExternalClasses, type ExternalClasses } from "./external-classes.ts";
import type { WasmResponse, WasmUsage, WebAssemblyNamespace, WebAssemblyOptions } from "./interface.ts";
import { readImports } from "./link.ts";

const BACKENDS = ["auto", "host", "js"];

/** What every namespace's `Module` extends, so that one namespace can take another's modules. */
class ModuleBase {
  readonly #compiled: CompiledModule;

  constructor(compiled: CompiledModule) {
    this.#compiled = compiled;
  }

  static compiledOf(module: unknown): CompiledModule {
    if (module instanceof ModuleBase) return module.#compiled;
    throw new TypeError("Expected a WebAssembly.Module that was compiled by createWebAssembly");
  }
}

/** @internal What every namespace's `Instance` extends, so that WASI can find the limits that one runs under. */
export class InstanceBase {
  readonly #state: InstanceState;

  constructor(state: InstanceState) {
    this.#state = state;
  }

  static stateOf(instance: unknown): InstanceState | null {
    return instance instanceof InstanceBase ? instance.#state : null;
  }
}

/** @internal */
export interface InstanceState {
  readonly governor: Governor;
  readonly account: Account;
  /** The export named `memory`, which WASI reads in place. */
  readonly memory: MemoryInstance | undefined;
}

function validate(source: unknown): boolean {
  const bytes = copyBytes(source);
  try {
    validateBodies(decodeModule(bytes, new TypeRegistry()), null);
    return true;
  } catch (error) {
    if (error instanceof CompileError) return false;
    throw error;
  }
}

async function readResponse(source: WasmResponse | PromiseLike<WasmResponse>): Promise<ArrayBuffer> {
  const response = await source;
  if (response.headers.get("Content-Type")?.trim().toLowerCase() !== "application/wasm") {
    throw new TypeError("The response's Content-Type must be application/wasm");
  }
  if (!response.ok) throw new TypeError("The response's status is not a success");
  return response.arrayBuffer();
}

function defineModule(engine: Engine): new (source: unknown) => ModuleBase {
  return class Module extends ModuleBase {
    constructor(source: unknown) {
      super(engine.compile(copyBytes(source)));
    }

    static imports(handle: unknown): object[] {
      const { imports } = ModuleBase.compiledOf(handle).info;
      return imports.map(({ module, name, kind }) => ({ module, name, kind: KIND_NAMES[kind] }));
    }

    static exports(handle: unknown): object[] {
      return ModuleBase.compiledOf(handle).info.exports.map(({ name, kind }) => ({ name, kind: KIND_NAMES[kind] }));
    }

    static customSections(handle: unknown, name: unknown): ArrayBuffer[] {
      const { customSections } = ModuleBase.compiledOf(handle).info;
      if (name === undefined) throw new TypeError("The name of the sections is required");
      return customSections.filter((section) => section.name === `${name}`).map(({ bytes }) => bytes.slice().buffer);
    }
  };
}

function defineInstance(engine: Engine, classes: ExternalClasses): new (module: unknown, imports?: unknown) => object {
  const { store } = engine;
  const foreignModules = new WeakMap<CompiledModule, CompiledModule>();
  const ownModule = (compiled: CompiledModule): CompiledModule => {
    if (compiled.info.registry === store.registry) return compiled;
    const own = foreignModules.get(compiled) ?? engine.compile(compiled.info.bytes);
    foreignModules.set(compiled, own);
    return own;
  };
  const exportValue = (spaces: Spaces, kind: Kind, index: number): object => {
    if (kind === Kind.Function) return store.exportOf(spaces.functions[index]);
    if (kind === Kind.Table) return store.handleOf(spaces.tables[index], classes.Table.prototype);
    if (kind === Kind.Memory) return store.handleOf(spaces.memories[index], classes.Memory.prototype);
    if (kind === Kind.Global) return store.handleOf(spaces.globals[index], classes.Global.prototype);
    return store.handleOf(spaces.tags[index], classes.Tag.prototype);
  };
  return class Instance extends InstanceBase {
    readonly #exports: object;

    constructor(module: unknown, importObject: unknown = undefined) {
      const compiled = ownModule(ModuleBase.compiledOf(module));
      const spaces = engine.instantiate(compiled, readImports(store, compiled.info, importObject));
      const named = compiled.info.exports.find(({ name, kind }) => name === "memory" && kind === Kind.Memory);
      super({ governor: store.governor, account: spaces.account, memory: named && spaces.memories[named.index] });
      const entries = compiled.info.exports.map(({ name, kind, index }) => [name, exportValue(spaces, kind, index)]);
      this.#exports = Object.freeze(Object.setPrototypeOf(Object.fromEntries(entries), null));
    }

    get exports(): object {
      return this.#exports;
    }
  };
}

/** Gives a class the name, tag and enumerable members of a Web IDL interface. */
function exposeClass(name: string, exposed: { readonly prototype: object }): PropertyDescriptor {
  const { prototype } = exposed;
  for (const member of Object.getOwnPropertyNames(prototype)) {
    if (member !== "constructor") Object.defineProperty(prototype, member, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: `WebAssembly.${name}`, configurable: true });
  Object.defineProperty(exposed, "name", { value: name });
  return { value: exposed, writable: true, configurable: true };
}

/** A drop-in for the standard `WebAssembly` namespace whose modules run under limits. */
export function createWebAssembly(options: WebAssemblyOptions = {}): WebAssemblyNamespace {
  return createObservedWebAssembly(options, null);
}

/** @internal For the inspector: the listener hears what the JavaScript back end compiles. */
export function createObservedWebAssembly(
  options: WebAssemblyOptions,
  listener: WasmListener | null,
): WebAssemblyNamespace {
  checkOptionNames(options, ["limits", "backend"]);
  const { backend = "auto" } = options;
  if (!BACKENDS.includes(backend)) throw new TypeError(`backend must be one of ${BACKENDS.join(", ")}`);
  const engine = new Engine(resolveLimits(checkLimits(options.limits)), backend, listener);
  const { store } = engine;
  const classes = defineExternalClasses(engine);
  const Module = defineModule(engine);
  const Instance = defineInstance(engine, classes);
  store.exceptionPrototype = classes.Exception.prototype;

  const compile = async (bytes: unknown): Promise<ModuleBase> => new Module(bytes);
  const instantiate = async (source: unknown, imports: unknown = undefined): Promise<object> => {
    const module = await (source instanceof ModuleBase ? source : compile(source));
    const instance = new Instance(module, imports);
    return module === source ? instance : { module, instance };
  };
  const namespace = {
    validate,
    compile,
    instantiate,
    compileStreaming: async (source: WasmResponse): Promise<ModuleBase> => compile(await readResponse(source)),
    instantiateStreaming: async (source: WasmResponse, imports: unknown = undefined): Promise<object> =>
      instantiate(await readResponse(source), imports),
    JSTag: store.handleOf(store.jsTag, classes.Tag.prototype),
    get usage(): WasmUsage {
      return { fuel: store.governor.fuelUsed, peakMemoryBytes: store.governor.peakMemoryBytes };
    },
  };
  for (const [name, exposed] of Object.entries({ Module, Instance, ...classes })) {
    Object.defineProperty(namespace, name, exposeClass(name, exposed));
  }
  for (const [name, value] of Object.entries({ CompileError, LinkError, RuntimeError })) {
    Object.defineProperty(namespace, name, { value, writable: true, configurable: true });
  }
  Object.defineProperty(namespace, Symbol.toStringTag, { value: "WebAssembly", configurable: true });
  return namespace as unknown as WebAssemblyNamespace;
}
