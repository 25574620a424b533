import { importModule } from "../interpreter/modules/imports.ts";
import { runTopLevel } from "../interpreter/scripts.ts";
import { readClock } from "../limits/clock.ts";
import { LimitError } from "../limits/limit-error.ts";
import { optionError, resolveLimits } from "../limits/limits.ts";
import { needsSamples } from "../process/samples.ts";
import { Descriptor } from "../runtime/descriptor.ts";
import { getGlobal, setGlobal } from "../runtime/globals.ts";
import { defineOwnProperty, get, hasOwnProperty, putV } from "../runtime/objects.ts";
import { Flags } from "../runtime/property.ts";
import { nameToKey } from "../runtime/property-keys.ts";
import type { JSObject, Value } from "../runtime/values.ts";
import { isClassInstance } from "./boundary/host-kinds.ts";
import { formatValues } from "./console/format.ts";
import { LogBuffer } from "./console/log-buffer.ts";
import { crossingError, disposedError, GuestError, HostThrow } from "./errors.ts";
import { Isolate } from "./isolate.ts";
import type { Entry } from "./loop/entry.ts";
import { Outcome } from "./loop/outcome.ts";
import { checkCallOptions, checkSandboxOptions, checkText } from "./options.ts";
import { compileSource, DEFAULT_FILENAME, Script } from "./script.ts";
import { takeTour } from "./tour.ts";
import type { CallOptions, GuestValue, RunError, RunResult, SandboxOptions, Usage } from "./types.ts";

/** @internal The key under which tests of isolation, and the project's tools, find a sandbox's engine. */
export const ISOLATE = Symbol("isolate");

function checkSource(source: unknown): string | Script {
  return source instanceof Script ? source : checkText("source", source);
}

function instanceError(name: string, instance: object): TypeError {
  const prototype: object = Object.getPrototypeOf(instance);
  const example = Object.getOwnPropertyNames(prototype).find((key) => key !== "constructor") ?? "method";
  const variable = name.slice(name.lastIndexOf(".") + 1);
  return crossingError(
    `${name} is an instance of ${prototype.constructor.name || "a class"}, and a copy would lose its methods. ` +
      `Pass those that the guest may call, as in { ${example}: ${variable}.${example}.bind(${variable}) }, ` +
      `or its data alone, as in { ...${variable} }.`,
  );
}

/** @internal */
export function checkGlobals(globals: object): void {
  if (isClassInstance(globals)) throw instanceError("globals", globals);
  for (const name of Object.keys(globals)) {
    const { value } = Object.getOwnPropertyDescriptor(globals, name) as PropertyDescriptor;
    if (isClassInstance(value)) throw instanceError(`globals.${name}`, value);
  }
}

/** @internal */
export function isGuestFault(error: unknown): error is RunError {
  if (error instanceof GuestError || error instanceof LimitError) return true;
  return error instanceof TypeError && (error as { code?: unknown }).code === "cannot-cross";
}

/** A world of its own for untrusted code. Its globals last from call to call, and there is nothing to free. */
export class Sandbox {
  /** `null` once disposed, so that the guest's memory can go. */
  #isolate: Isolate | null;
  #finalUsage: Usage | null = null;

  constructor(options?: SandboxOptions) {
    const checked = checkSandboxOptions(options);
    // The `compiler` option is for tools, which watch all that is compiled.
    if (needsSamples() && checked.compiler === undefined) takeTour(checked.tier !== "interpreter");
    this.#isolate = new Isolate(checked);
    if (checked.globals !== undefined) this.#defineGlobals(checked.globals);
  }

  /** @internal */
  get [ISOLATE](): Isolate {
    if (this.#isolate === null || this.#isolate.loop.isDisposed) throw disposedError();
    return this.#isolate;
  }

  /** Over the sandbox's life. */
  get usage(): Usage {
    if (this.#isolate === null) return { ...(this.#finalUsage as Usage) };
    const { realm, timers, statistics, loop } = this.#isolate;
    const { meter } = realm;
    if (!loop.isDisposed) meter.samplePeak();
    return {
      fuel: meter.fuelUsed,
      peakMemoryBytes: meter.peakMemoryBytes,
      cpuMs: meter.cpuMs,
      wallMs: readClock() - timers.createdAt,
      optimized: statistics.optimized,
      deopts: statistics.deopts,
    };
  }

  /** Runs a classic script at once, then its promise jobs, and returns its completion value. JavaScript by default. */
  evaluate<Result = GuestValue>(source: string | Script, options?: CallOptions): Result {
    const text = checkSource(source);
    const checked = checkCallOptions(options);
    const { realm, loop } = this[ISOLATE];
    const isPlain = checked.limits === undefined && checked.signal === undefined;
    // A call from inside a host function spends the running entry's budget, unless it brings its own.
    const entry = (isPlain ? loop.running : null) ?? this.#createEntry(checked);
    const work = (): Value => runTopLevel(compileSource(realm, text, "script", checked));
    return loop.callNow(entry, work, this.#converter(checked, false)) as Result;
  }

  /**
   * Runs code that may use top-level `await`, `return` and `import`. Resolves to the returned value, or else the
   * completion value, once its timers and host calls have settled. TypeScript by default.
   */
  run<Result = GuestValue>(source: string | Script, options?: CallOptions): Promise<Result> {
    return new Promise((resolve, reject) => this.#startRun(source, options, null, resolve, reject));
  }

  /** As `run`, but with this run's logs and usage, and it does not reject for anything that the guest did. */
  tryRun<Result = GuestValue>(source: string | Script, options?: CallOptions): Promise<RunResult<Result>> {
    return new Promise((resolve, reject) => {
      const { realm, statistics } = this[ISOLATE];
      const { optimized, deopts } = statistics;
      const logs = new LogBuffer();
      const startTime = readClock();
      // Reported after the turn has ended, when its fuel and time are booked.
      const report = (result: object): void =>
        queueMicrotask(() => {
          const usage: Usage = {
            fuel: entry.fuelUsed,
            peakMemoryBytes: Math.max(entry.peakMemoryBytes, realm.meter.samplePeak(entry)),
            cpuMs: entry.cpuUsedMs,
            wallMs: readClock() - startTime,
            optimized: statistics.optimized - optimized,
            deopts: statistics.deopts - deopts,
          };
          resolve({ ...result, logs: logs.finish(), usage } as RunResult<Result>);
        });
      const entry = this.#startRun(
        source,
        options,
        logs,
        (value) => report({ ok: true, value, error: undefined }),
        (error) => (isGuestFault(error) ? report({ ok: false, value: undefined, error }) : reject(error)),
      );
    });
  }

  /** Loads an ES module through the `modules` option, and resolves to its exports. */
  import<Exports = GuestValue>(specifier: string, options?: CallOptions): Promise<Exports> {
    return new Promise((resolve, reject) => {
      const name = checkText("specifier", specifier);
      const checked = checkCallOptions(options);
      const { realm, loop } = this[ISOLATE];
      const work = (): Value => importModule(realm, name, checked.filename ?? DEFAULT_FILENAME);
      loop.start(this.#createEntry(checked), this.#outcome(checked, resolve, reject), work);
    });
  }

  /** A copy of a guest global, or `undefined` if there is none. */
  get<Result = GuestValue>(name: string): Result {
    const key = nameToKey(checkText("name", name));
    const { realm, loop, boundary, limits } = this[ISOLATE];
    const work = (): Value =>
      typeof key === "number" ? get(realm, realm.globalObject, key) : getGlobal(realm, key, true);
    return loop.callNow(loop.running ?? loop.createEntry(limits), work, (value) =>
      boundary.copyOut(value, name),
    ) as Result;
  }

  /** Assigns a copy of `value` to a guest global, as the guest's own assignment would. */
  set(name: string, value: unknown): void {
    const key = nameToKey(checkText("name", name));
    const { realm, loop, limits } = this[ISOLATE];
    const work = (): undefined => {
      const copy = this.#copyGlobalsIn(value, name);
      const isKnown = typeof key === "string" && hasOwnProperty(realm, realm.lexicals, key);
      if (isKnown) setGlobal(realm, key, copy, true);
      else putV(realm, realm.globalObject, key, copy, true);
    };
    loop.callNow(loop.running ?? loop.createEntry(limits), work, () => undefined);
  }

  /** Optional. Rejects what is pending, and makes every later use throw. Never throws. */
  dispose(): void {
    if (this.#isolate === null) return;
    const isolate = this.#isolate;
    isolate.loop.dispose(disposedError());
    this.#finalUsage = this.usage;
    this.#isolate = null;
  }

  #createEntry({ limits, signal }: CallOptions): Entry {
    const isolate = this[ISOLATE];
    if (signal?.aborted) throw signal.reason;
    const entry = isolate.loop.createEntry(isolate.limitsWith(limits));
    if (signal !== undefined) isolate.loop.listen(entry, signal);
    return entry;
  }

  #converter({ result }: CallOptions, isForPromise: boolean): (value: Value) => unknown {
    const { realm, boundary } = this[ISOLATE];
    if (result === false) return () => undefined;
    if (result === "text") return (value) => formatValues(realm, [value]);
    return isForPromise ? (value) => boundary.copyResolutionOut(value) : boundary.convertResult;
  }

  #outcome(options: CallOptions, resolve: (value: GuestValue) => void, reject: (reason: unknown) => void): Outcome {
    return new Outcome(options.background !== true, this.#converter(options, true), resolve, reject);
  }

  #startRun(
    source: string | Script,
    options: CallOptions | undefined,
    logs: LogBuffer | null,
    resolve: (value: GuestValue) => void,
    reject: (reason: unknown) => void,
  ): Entry {
    const text = checkSource(source);
    const checked = checkCallOptions(options);
    const { realm, loop } = this[ISOLATE];
    const entry = this.#createEntry(checked);
    entry.logs = logs;
    const work = (): Value => runTopLevel(compileSource(realm, text, "run", checked));
    loop.start(entry, this.#outcome(checked, resolve, reject), work);
    return entry;
  }

  #copyGlobalsIn(value: unknown, name: string): Value {
    const { realm, loop, boundary } = this[ISOLATE];
    loop.adoptsHostCalls = true;
    try {
      return realm.root(boundary.copyIn(value, name));
    } finally {
      loop.adoptsHostCalls = false;
    }
  }

  /** The host chose them, so they cost no time and no fuel of any entry. They do count as memory. */
  #defineGlobals(globals: object): void {
    const { realm, loop, limits } = this[ISOLATE];
    checkGlobals(globals);
    const names = Object.keys(globals);
    const work = (): undefined => {
      const copy = this.#copyGlobalsIn(globals, "globals") as JSObject;
      for (const key of names.map(nameToKey)) {
        if (defineOwnProperty(realm, realm.globalObject, key, Descriptor.of(get(realm, copy, key), Flags.Default)))
          continue;
        throw new HostThrow(optionError(`globals.${key} cannot be replaced`));
      }
    };
    const entry = loop.createEntry(resolveLimits({ timeoutMs: Infinity, memoryBytes: limits.memoryBytes }));
    loop.callNow(entry, work, () => undefined);
  }
}
