// How module texts reach the engine: https://tc39.es/ecma262/#sec-HostLoadImportedModule

import { type CompiledModule, compileModule } from "../../bytecode/compile.ts";
import { call } from "../../runtime/calls.ts";
import { caught } from "../../runtime/errors.ts";
import type { Realm } from "../../runtime/realm.ts";
import { makeString } from "../../runtime/strings.ts";
import type { Value } from "../../runtime/values.ts";
import type { ModuleRequest } from "../../syntax/module-entries.ts";
import { createSource, type Language } from "../../syntax/source.ts";
import { SourceError } from "../../syntax/syntax-error.ts";
import { syntaxErrorAt } from "../scripts.ts";
import { compileHostText } from "../shared-sources.ts";
import { ModuleRecord } from "./records.ts";

/**
 * The embedder's hook. It ends each load, at once or later, with `reuse`, `provide` or `fail`. Those may run guest code,
 * so a later call must come under a budget, and until then the embedder shows the load to each census.
 */
export type ModuleLoader = (load: ModuleLoad) => void;

/** A realm's modules, which live as long as it does. */
export class ModuleRegistry {
  loader: ModuleLoader | null = null;
  /** By type and id. */
  readonly records = new Map<string, ModuleRecord>();
  asyncCount = 0;
}

function createRegistry(): ModuleRegistry {
  return new ModuleRegistry();
}

export function registryOf(realm: Realm): ModuleRegistry {
  return realm.state(createRegistry);
}

export function setModuleLoader(realm: Realm, loader: ModuleLoader): void {
  registryOf(realm).loader = loader;
}

/** Hears once how the loading of a module and all that it needs has ended. */
export interface LoadListener {
  loaded(module: ModuleRecord): void;
  failed(error: Value): void;
}

/** One request for a module. */
export class ModuleLoad {
  readonly realm: Realm;
  readonly specifier: string;
  /** The id of the module that asks, or the filename of the script. */
  readonly referrer: string;
  /** From the import's attributes. */
  readonly type: "javascript" | "json";
  private readonly graph: GraphLoad;
  private readonly request: ModuleRequest;
  private readonly importer: ModuleRecord | null;

  constructor(graph: GraphLoad, request: ModuleRequest, importer: ModuleRecord | null, referrer: string) {
    this.realm = graph.realm;
    this.specifier = request.specifier;
    this.referrer = referrer;
    this.type = request.attributes.get("type") === "json" ? "json" : "javascript";
    this.graph = graph;
    this.request = request;
    this.importer = importer;
  }

  /** Ends the load if the realm has the module with this id already. */
  reuse(id: string): boolean {
    const module = registryOf(this.realm).records.get(this.keyOf(id));
    if (module !== undefined) this.graph.add(module, this.request, this.importer);
    return module !== undefined;
  }

  /** Ends the load with the module's text, or with code that was compiled earlier. */
  provide(id: string, source: string | CompiledModule, language: Language = "js"): void {
    if (this.reuse(id)) return;
    let module: ModuleRecord;
    try {
      module = typeof source === "string" ? this.parse(id, source, language) : new ModuleRecord(id, source);
    } catch (thrown) {
      const { realm } = this;
      const isSyntax = thrown instanceof SourceError;
      this.fail(caught(realm, isSyntax ? syntaxErrorAt(realm, thrown.message, thrown.source, thrown.offset) : thrown));
      return;
    }
    registryOf(this.realm).records.set(this.keyOf(id), module);
    this.graph.add(module, this.request, this.importer);
  }

  fail(error: Value): void {
    this.graph.fail(error);
  }

  private keyOf(id: string): string {
    return `${this.type} ${id}`;
  }

  private parse(filename: string, text: string, language: Language): ModuleRecord {
    const { realm } = this;
    if (this.type === "javascript") {
      realm.meter.charge(text.length);
      const compiled = compileHostText(realm, text, { goal: "module", language, filename }, (tick) =>
        compileModule(text, { filename, language, tick }),
      );
      return new ModuleRecord(filename, compiled);
    }
    const module = new ModuleRecord(filename, compileModule("var value; export { value as default };", { filename }));
    const json = makeString(realm, createSource(filename, text).text);
    module.data = { value: call(realm, realm.original("JSON", "parse"), undefined, json) };
    return module;
  }
}

/** Why the attributes cannot be served, if they cannot. */
export function attributeFault(attributes: ReadonlyMap<string, string>): string | null {
  for (const [key, value] of attributes) {
    if (key !== "type") return `The import attribute '${key}' is not supported`;
    if (value !== "json") return `The module type '${value}' is not supported`;
  }
  return null;
}

const FUEL_PER_REQUEST = 16;

/** Loads a module and all that it needs. A queue takes the place of recursion, since a loader may answer at once. */
export class GraphLoad {
  readonly realm: Realm;
  private listener: LoadListener | null;
  private root: ModuleRecord | null = null;
  private readonly visited = new Set<ModuleRecord>();
  private readonly unvisited: ModuleRecord[] = [];
  private outstanding = 0;
  private isAdvancing = false;

  constructor(realm: Realm, listener: LoadListener) {
    this.realm = realm;
    this.listener = listener;
  }

  request(request: ModuleRequest, importer: ModuleRecord | null, referrer: string): void {
    const { realm } = this;
    const { loader } = registryOf(realm);
    const fault = attributeFault(request.attributes);
    this.outstanding++;
    if (fault !== null) {
      const error =
        importer === null ? realm.typeError(fault) : syntaxErrorAt(realm, fault, importer.source, request.offset);
      this.fail(error.value);
    } else if (loader === null) {
      this.fail(realm.typeError(`Cannot import '${request.specifier}': no modules are provided`).value);
    } else {
      loader(new ModuleLoad(this, request, importer, referrer));
    }
  }

  add(module: ModuleRecord, request: ModuleRequest, importer: ModuleRecord | null): void {
    if (importer === null) this.root = module;
    else if (!importer.dependencies.has(request)) importer.dependencies.set(request, module);
    this.unvisited.push(importer === null ? module : importer.dependency(request));
    this.outstanding--;
    if (!this.isAdvancing) this.advance();
  }

  fail(error: Value): void {
    this.takeListener()?.failed(error);
  }

  private takeListener(): LoadListener | null {
    const { listener } = this;
    this.listener = null;
    return listener;
  }

  private advance(): void {
    this.isAdvancing = true;
    const mark = this.realm.markRoots();
    this.realm.root(this);
    for (let module = this.unvisited.pop(); module !== undefined; module = this.unvisited.pop()) {
      if (this.visited.has(module)) continue;
      this.visited.add(module);
      for (const request of module.compiled.requests) {
        this.realm.meter.charge(FUEL_PER_REQUEST);
        const known = module.dependencies.get(request);
        if (known !== undefined) this.unvisited.push(known);
        else if (this.listener !== null) this.request(request, module, module.id);
      }
    }
    this.isAdvancing = false;
    if (this.outstanding === 0 && this.root !== null) this.realm.root(this.takeListener())?.loaded(this.root);
    this.realm.releaseRoots(mark);
  }
}
