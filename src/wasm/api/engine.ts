import type { ResolvedLimits } from "../../limits/limits.ts";
import { rethrowOverflow } from "../../process/host-stack.ts";
import { decodeModule } from "../binary/decode-module.ts";
import { Kind, type ModuleInfo, PAGE_BYTES } from "../binary/module.ts";
import { validateBodies } from "../binary/validate-body.ts";
import { CompileError } from "../errors.ts";
import { HOST_COMPILER_BYTES } from "../host/compile-cost.ts";
import { HostBackend } from "../host/host-backend.ts";
import { meterModule } from "../host/meter-module.ts";
import { type AnyFunction, hostWebAssembly } from "../host-api.ts";
import type { WasmListener } from "../js/events.ts";
import { JsBackend } from "../js/js-backend.ts";
import { Account, Growable } from "../store/account.ts";
import type { FunctionInstance } from "../store/objects.ts";
import { type Backends, type External, type Spaces, Store } from "../store/store.ts";
import { ELEMENT_BYTES } from "../store/table.ts";
import type { Backend } from "./interface.ts";

export interface CompiledModule {
  readonly info: ModuleInfo;
  /** The metered module in the host's engine, or null where that cannot run it. */
  readonly native: object | null;
}

const RECENT_MODULES = 4;

function areEqual(left: Uint8Array, right: Uint8Array): boolean {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Chooses a back end for each module, and takes it from bytes to a running instance. */
export class Engine implements Backends {
  readonly store: Store;
  private readonly backend: Backend;
  private readonly js: JsBackend;
  private recent: CompiledModule[] = [];
  /** A string says why there is none. */
  private hostOrReason: HostBackend | string | null = null;

  constructor(limits: ResolvedLimits, backend: Backend, listener: WasmListener | null) {
    this.store = new Store(limits, this);
    this.backend = backend;
    this.js = new JsBackend(this.store, listener);
  }

  /** The host back end, if it is both allowed and possible. */
  get host(): HostBackend | null {
    const host = this.findHost();
    return typeof host === "string" ? null : host;
  }

  /** Compiling the same bytes again gives the same code, which is by then warm. */
  compile(bytes: Uint8Array): CompiledModule {
    const known = this.recent.find(({ info }) => areEqual(info.bytes, bytes));
    const compiled = known ?? this.compileAfresh(bytes);
    this.recent = [compiled, ...this.recent.filter((other) => other !== known)].slice(0, RECENT_MODULES);
    return compiled;
  }

  private compileAfresh(bytes: Uint8Array): CompiledModule {
    const info = decodeModule(bytes, this.store.registry);
    const native = this.compileForHost(info);
    if (typeof native !== "string") return { info, native };
    if (this.backend === "host") throw new CompileError(`The host back end cannot run this module: ${native}`);
    if (JsBackend.isAllowed()) return { info, native: null };
    const hostReason = this.backend === "auto" ? `, and the host back end cannot run this module: ${native}` : "";
    throw new CompileError(`This host forbids new Function, which the JavaScript back end needs${hostReason}`);
  }

  instantiate({ info, native }: CompiledModule, imports: readonly External[]): Spaces {
    const account = new Account(this.store.governor);
    const ofKind = <Instance extends External>(kind: Kind): Instance[] =>
      imports.filter((_, position) => info.imports[position].kind === kind) as Instance[];
    const spaces: Spaces = {
      functions: ofKind(Kind.Function),
      tables: ofKind(Kind.Table),
      memories: ofKind(Kind.Memory),
      globals: ofKind(Kind.Global),
      tags: ofKind(Kind.Tag),
      account,
    };
    for (const { minimum } of info.memories.slice(spaces.memories.length)) account.charge(minimum * PAGE_BYTES);
    for (const { minimum } of info.tables.slice(spaces.tables.length)) account.charge(minimum * ELEMENT_BYTES);
    for (const external of imports) if (external instanceof Growable) external.adopt(account);

    const { host } = this;
    if (host !== null && native !== null && (this.backend === "host" || imports.every(HostBackend.canImport))) {
      host.instantiate(info, native, imports, spaces);
    } else {
      this.js.instantiate(info, spaces);
    }
    if (info.start !== undefined) this.store.exportOf(spaces.functions[info.start])();
    return spaces;
  }

  codeOf(callee: FunctionInstance): AnyFunction {
    return this.js.codeOf(callee);
  }

  nativeOf(callee: FunctionInstance): AnyFunction {
    const host = this.findHost();
    if (typeof host === "string") throw new TypeError(`The function cannot move to the host back end: ${host}`);
    return host.nativeOf(callee);
  }

  exportOf(callee: FunctionInstance): AnyFunction {
    const { host } = this;
    if (host === null || callee.owner !== null || callee.native === null) return this.js.exportOf(callee);
    return host.exportOf(callee.native, callee.type);
  }

  /** Validates the functions either way. A string says why the host back end cannot run them. */
  private compileForHost(info: ModuleInfo): object | string {
    const backend = this.findHost();
    if (typeof backend === "string") {
      validateBodies(info, null);
      return backend;
    }
    const { memoryBytes } = this.store.governor.limits;
    const { bytes, allocates, compilerBytes } = meterModule(info);
    if (compilerBytes > Math.max(HOST_COMPILER_BYTES, memoryBytes)) {
      return `compiling it could take ${Math.ceil(compilerBytes / 2 ** 20)} MiB there, which is over the memory limit`;
    }
    if (allocates && memoryBytes !== Infinity) {
      return "it allocates GC objects, which a memory limit cannot count there";
    }
    try {
      return new backend.host.Module(bytes);
    } catch (error) {
      return messageOf(error);
    }
  }

  private findHost(): HostBackend | string {
    if (this.backend === "js") return "it is turned off";
    if (hostWebAssembly === undefined) return "this host has no WebAssembly";
    try {
      this.hostOrReason ??= new HostBackend(this.store, hostWebAssembly);
    } catch (error) {
      rethrowOverflow(error);
      this.hostOrReason = messageOf(error);
    }
    return this.hostOrReason;
  }
}
