// https://tc39.es/ecma262/#sec-cyclic-module-records

import type { JSPromise } from "../../builtins/control/promises.ts";
import type { CompiledModule } from "../../bytecode/compile.ts";
import type { SourceFile } from "../../bytecode/function-code.ts";
import type { Census } from "../../runtime/census.ts";
import type { Frame } from "../../runtime/frame.ts";
import type { JSObject, Scope, Value } from "../../runtime/values.ts";
import type { ModuleRequest } from "../../syntax/module-entries.ts";

export const enum ModuleStatus {
  Unlinked,
  Linked,
  Evaluating,
  EvaluatingAsync,
  Evaluated,
}

/** Why a module's evaluation failed. */
export interface Failure {
  readonly error: Value;
  /** A limit stopped it, so there is no guest error to repeat. */
  readonly wasStopped: boolean;
}

const RECORD_BYTES = 600;
const ENTRY_BYTES = 160;

export class ModuleRecord {
  /** What the loader calls it. */
  readonly id: string;
  readonly compiled: CompiledModule;
  /** Complete once the module and all that it needs are loaded. */
  readonly dependencies = new Map<ModuleRequest, ModuleRecord>();
  status = ModuleStatus.Unlinked;
  /** Suspended from linking until it has run. */
  frame: Frame | null = null;
  scope: Scope | null = null;
  /** The value of a JSON module, whose code only declares the binding for it. */
  data: { readonly value: Value } | null = null;
  namespace: JSObject | null = null;

  failure: Failure | null = null;
  ancestorIndex = 0;
  cycleRoot: ModuleRecord = this;
  /** Its turn among the modules that wait for something, or 0 while it waits for nothing. */
  asyncOrder = 0;
  readonly asyncParents: ModuleRecord[] = [];
  pendingDependencies = 0;
  /** What evaluating it gave to those who asked for it directly. */
  promise: JSPromise | null = null;

  constructor(id: string, compiled: CompiledModule) {
    this.id = id;
    this.compiled = compiled;
  }

  get source(): SourceFile {
    return this.compiled.template.source;
  }

  dependency(request: ModuleRequest): ModuleRecord {
    const module = this.dependencies.get(request);
    if (module === undefined) throw new Error(`The module ${request.specifier} was used before it was loaded`);
    return module;
  }

  /** Other modules are found through the registry. */
  trace(census: Census): void {
    const { requests, imports, exports } = this.compiled;
    census.add(RECORD_BYTES + ENTRY_BYTES * (requests.length + imports.size + exports.size));
    const held = [this.id, this.source, this.frame, this.scope, this.data, this.namespace, this.failure, this.promise];
    for (const item of held) census.visit(item);
  }
}
