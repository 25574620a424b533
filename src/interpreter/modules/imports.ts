// The ways into the module system: the embedder's, `import()`, and an `import` declaration outside a module.
import {
  fulfillPromise,
  type JSPromise,
  Reaction,
  rejectPromise,
  resolvePromise,
  subscribe,
  withPromise,
} from "../../builtins/control/promises.ts";
import { recover } from "../../builtins/control/recovery.ts";
import type { SourceFile } from "../../bytecode/function-code.ts";
import type { ImportBinding } from "../../runtime/closures.ts";
import { toString } from "../../runtime/conversions.ts";
import { declareGlobalLexical, initializeGlobalLexical } from "../../runtime/globals.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { get, getOwnProperty, ownPropertyKeys } from "../../runtime/objects.ts";
import { createObject, createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import {
  isObject,
  isString,
  type JSObject,
  type JSString,
  type SpecialObject,
  type Value,
} from "../../runtime/values.ts";
import type { ModuleRequest } from "../../syntax/module-entries.ts";
import { sourceObject } from "../source-objects.ts";
import { evaluate } from "./evaluation.ts";
import { link, missingExportMessage } from "./linking.ts";
import { GraphLoad, type LoadListener } from "./loading.ts";
import { bindingOf, namespaceOf } from "./namespace.ts";
import type { ModuleRecord } from "./records.ts";
import { resolveExport } from "./resolution.ts";

/**
 * https://tc39.es/ecma262/#sec-ContinueDynamicImport. It reacts twice: to link and evaluate, in a job so that no module
 * is running then, and when the evaluation has ended.
 */
class Import extends Reaction implements LoadListener {
  private readonly promise: JSPromise;
  /** Settle with the record, and not with a namespace that an export named `then` would make a thenable. */
  private readonly wantsRecord: boolean;
  private module: ModuleRecord | null = null;
  private isEvaluating = false;

  constructor(realm: Realm, promise: JSPromise, wantsRecord: boolean) {
    super(realm);
    this.promise = promise;
    this.wantsRecord = wantsRecord;
  }

  loaded(module: ModuleRecord): void {
    this.module = module;
    this.schedule(false, undefined);
  }

  failed(error: Value): void {
    rejectPromise(this.realm, this.promise, error);
  }

  protected override react(isRejection: boolean, value: Value): void {
    const { realm, module, promise } = this;
    if (isRejection || module === null) this.failed(value);
    else if (!this.isEvaluating) this.startEvaluation(module);
    else if (this.wantsRecord) fulfillPromise(promise, createSpecial(realm, IMPORTED, null, module));
    else resolvePromise(realm, promise, namespaceOf(realm, module));
  }

  private startEvaluation(module: ModuleRecord): void {
    const { realm } = this;
    const { reentries } = realm.stack;
    this.isEvaluating = true;
    try {
      link(realm, module);
      subscribe(evaluate(realm, module), this);
    } catch (thrown) {
      this.failed(recover(realm, thrown, reentries));
    }
  }
}

/** Carries a record through a promise that only bytecode sees. */
const IMPORTED = new ObjectClass<ModuleRecord>("Module");

/** What `readRequest` throws rejects the promise. */
function startImport(
  realm: Realm,
  referrer: string,
  wantsRecord: boolean,
  readRequest: () => ModuleRequest,
): JSPromise {
  return withPromise(realm, (promise) =>
    new GraphLoad(realm, new Import(realm, promise, wantsRecord)).request(readRequest(), null, referrer),
  );
}

/** Loads, links and evaluates a module through the realm's loader. Gives a promise of its namespace object. */
export function importModule(realm: Realm, specifier: string, referrer: string): JSPromise {
  return startImport(realm, referrer, false, () => ({ specifier, attributes: new Map(), offset: 0 }));
}

function attributesOf(realm: Realm, options: Value): Map<string, string> {
  const attributes = new Map<string, string>();
  if (options === undefined) return attributes;
  if (!isObject(options)) throw realm.typeError("The second argument of import() must be an object");
  const given = realm.root(get(realm, options, "with"));
  if (given === undefined) return attributes;
  if (!isObject(given)) throw realm.typeError("The 'with' option of import() must be an object");
  const entries: [string, Value][] = realm.root([]);
  for (const key of realm.root(ownPropertyKeys(realm, given))) {
    realm.meter.charge(1);
    if (typeof key !== "symbol" && getOwnProperty(realm, given, key)?.enumerable)
      entries.push([String(key), get(realm, given, key)]);
  }
  for (const [key, value] of entries) {
    if (!isString(value)) throw realm.typeError(`The import attribute '${key}' must be a string`);
    attributes.set(key, textOf(realm, value));
  }
  return attributes;
}

/** https://tc39.es/ecma262/#sec-evaluate-import-call */
export function dynamicImport(realm: Realm, specifier: Value, options: Value, source: SourceFile): JSPromise {
  return startImport(realm, source.referrer, false, () => ({
    specifier: toString(realm, specifier),
    attributes: attributesOf(realm, options),
    offset: 0,
  }));
}

export function importRequest(realm: Realm, request: ModuleRequest, source: SourceFile): JSPromise {
  return startImport(realm, source.referrer, true, () => request);
}

/** Later programs find the name among the globals, with the value that it has now. */
export function bindImport(
  realm: Realm,
  imported: SpecialObject<ModuleRecord>,
  name: JSString | null,
  local: JSString,
): ImportBinding {
  const module = imported.data;
  const exportName = name === null ? null : textOf(realm, name);
  const resolution = exportName === null ? { module, local: null } : resolveExport(realm, module, exportName);
  if (typeof resolution === "string") throw realm.syntaxError(missingExportMessage(module.id, String(exportName)));
  const binding = bindingOf(realm, resolution);
  declareGlobalLexical(realm, textOf(realm, local), true);
  initializeGlobalLexical(realm, textOf(realm, local), binding.scope[binding.slot]);
  return binding;
}

export function importMeta(realm: Realm, source: SourceFile): JSObject {
  return sourceObject(realm, source, source, () => createObject(realm, null));
}
