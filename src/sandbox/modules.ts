// Serves the engine's requests for modules from the `modules` option.
import type { ModuleLoad } from "../interpreter/modules/loading.ts";
import type { Census } from "../runtime/census.ts";
import { abbreviate } from "../runtime/describe.ts";
import { GuestThrow } from "../runtime/errors.ts";
import { addProperty } from "../runtime/named-properties.ts";
import type { JSObject } from "../runtime/values.ts";
import { callAsEntry } from "./current-signal.ts";
import type { Isolate } from "./isolate.ts";
import type { Entry } from "./loop/entry.ts";
import type { Receiver } from "./loop/host-calls.ts";
import { languageOf } from "./options.ts";
import type { ModuleLoader, SandboxOptions } from "./types.ts";

/** A longer specifier is taken as it is, since joining it cannot be interrupted. */
const MAX_PATH_LENGTH = 2 ** 16;

/** "./b" from "lib/a" is "lib/b". */
function joinPath(referrer: string, specifier: string): string {
  const parts: string[] = [];
  for (const part of [...referrer.split("/").slice(0, -1), ...specifier.split("/")]) {
    if (part === ".." && parts.length > 0) parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export function loaderFor(modules: SandboxOptions["modules"]): ModuleLoader {
  if (typeof modules?.load === "function") return modules as ModuleLoader;
  const sources = new Map(Object.entries((modules ?? {}) as Record<string, string>));
  return {
    resolve(specifier, referrer) {
      if (specifier.length > MAX_PATH_LENGTH || !/^\.\.?\//.test(specifier)) return specifier;
      const path = joinPath(referrer, specifier);
      return [path, `./${path}`].find((name) => sources.has(name)) ?? specifier;
    },
    load: (id) => sources.get(id),
  };
}

/** Takes one request through `resolve` and `load`, each of which may answer at once or later. */
export class ModuleFetch implements Receiver {
  private readonly isolate: Isolate;
  private readonly loader: ModuleLoader;
  private readonly load: ModuleLoad;
  /** `null` until it is resolved. */
  private id: string | null = null;

  constructor(isolate: Isolate, loader: ModuleLoader, load: ModuleLoad) {
    this.isolate = isolate;
    this.loader = loader;
    this.load = load;
  }

  start(): void {
    const { loader, load } = this;
    this.ask(() => (loader.resolve === undefined ? load.specifier : loader.resolve(load.specifier, load.referrer)));
  }

  receive(isRejection: boolean, result: unknown): void {
    const { isolate, load, id } = this;
    const mark = isolate.realm.markRoots();
    isolate.realm.root(this);
    if (isRejection) {
      load.fail(isolate.boundary.throwInGuest(result).value);
    } else if (typeof result !== "string") {
      load.fail(this.missingError(result).value);
    } else if (id === null) {
      this.id = result;
      if (!load.reuse(result)) this.ask(() => this.loader.load(result));
    } else if (load.type === "javascript" && /\.json$/i.test(id)) {
      load.provide(id, `export default JSON.parse(${JSON.stringify(result.replace(/^\ufeff/, ""))})`);
    } else {
      load.provide(id, result, languageOf({ filename: id, language: undefined }, "ts"));
    }
    isolate.realm.releaseRoots(mark);
  }

  trace(census: Census): void {
    census.visit(this.load);
  }

  private ask(question: () => unknown): void {
    const { loop, realm } = this.isolate;
    let answer: unknown;
    let hasThrown = false;
    try {
      answer = callAsEntry(loop.running as Entry, question, undefined, []);
    } catch (error) {
      answer = error;
      hasThrown = true;
    }
    const isPromise = !hasThrown && typeof (answer as Partial<PromiseLike<unknown>> | null)?.then === "function";
    if (isPromise) loop.awaitHost(answer as PromiseLike<unknown>, this);
    realm.meter.checkClock();
    if (!isPromise) this.receive(hasThrown, answer);
  }

  private missingError(answer: unknown): GuestThrow {
    const { realm } = this.isolate;
    const name = `'${abbreviate(this.load.specifier)}'`;
    if (answer !== undefined && answer !== null) {
      return realm.typeError(`modules.${this.id === null ? "resolve" : "load"} must give a string for ${name}`);
    }
    const { value } = realm.error("Error", `Cannot find module ${name}, imported from ${this.load.referrer}`);
    addProperty(realm, value as JSObject, "code", "module-not-found");
    return new GuestThrow(value);
  }
}
