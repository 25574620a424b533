import type { JSPromise } from "../builtins/control/promises.ts";
import { INTERPRETER } from "../interpreter/interpreter.ts";
import { setModuleLoader } from "../interpreter/modules/loading.ts";
import { type CompilerStatistics, createCompiler } from "../jit/compiler.ts";
import { checkLimits, type Limits, type ResolvedLimits, resolveLimits } from "../limits/limits.ts";
import { Agent, type Host, type Job } from "../runtime/agent.ts";
import type { Census } from "../runtime/census.ts";
import { Realm } from "../runtime/realm.ts";
import type { JSFunction, JSObject } from "../runtime/values.ts";
import { Boundary } from "./boundary/boundary.ts";
import { SANDBOX_INTRINSICS } from "./globals.ts";
import type { Entry } from "./loop/entry.ts";
import { EventLoop } from "./loop/event-loop.ts";
import { Timers } from "./loop/timers.ts";
import { loaderFor, ModuleFetch } from "./modules.ts";
import { SeededRandom } from "./random.ts";
import type { Determinism, SandboxOptions } from "./types.ts";

function determinismOf({ deterministic = false }: SandboxOptions): Determinism | null {
  return deterministic === false ? null : Object.assign(Object.create(null), deterministic);
}

/** One engine and the host that it sees: all that is behind a `Sandbox`. */
export class Isolate implements Host {
  readonly timeZone: string;
  readonly locale: string;
  readonly isDeterministic: boolean;
  readonly limits: ResolvedLimits;
  readonly sink: SandboxOptions["console"];
  readonly statistics: CompilerStatistics;
  readonly timers: Timers;
  readonly loop: EventLoop;
  readonly realm: Realm;
  readonly boundary: Boundary;
  private readonly givenLimits: Limits;
  private readonly onError: SandboxOptions["onError"];
  private seededRandom: SeededRandom | null;

  /** The options have been checked. */
  constructor(options: SandboxOptions) {
    const determinism = determinismOf(options);
    this.timeZone = options.timeZone ?? "UTC";
    this.locale = options.locale ?? "en-US";
    this.isDeterministic = determinism !== null;
    this.givenLimits = checkLimits(options.limits);
    this.limits = resolveLimits(this.givenLimits);
    this.sink = options.console;
    this.onError = options.onError;
    this.seededRandom = determinism === null ? null : new SeededRandom(determinism.seed ?? 0);
    this.timers = new Timers(determinism);
    this.loop = new EventLoop(this);

    // When code is compiled decides when memory is measured.
    const repeatable = this.isDeterministic ? { patience: 1 } : null;
    const compiler = createCompiler(
      Object.assign(Object.create(null), repeatable, options.compiler, { tier: options.tier ?? "auto" }),
    );
    this.statistics = compiler.statistics;
    this.realm = new Realm(new Agent(SANDBOX_INTRINSICS, INTERPRETER, compiler, this));
    this.boundary = new Boundary(this);
    const { onPoll } = options;
    if (onPoll !== undefined) this.realm.meter.onPoll = () => this.loop.poll(onPoll);
    const loader = loaderFor(options.modules);
    setModuleLoader(this.realm, (load) => new ModuleFetch(this, loader, load).start());
  }

  get hearsErrors(): boolean {
    return this.onError !== undefined;
  }

  limitsWith(overrides: Limits | undefined): ResolvedLimits {
    return overrides === undefined ? this.limits : resolveLimits(this.givenLimits, checkLimits(overrides));
  }

  /** For an error that no caller is waiting for. The handler runs later, so that it cannot disturb the event loop. */
  reportError(error: unknown): void {
    const { onError } = this;
    if (onError !== undefined) queueMicrotask(() => onError(error as Error));
  }

  now(): number {
    return this.timers.now();
  }

  random(): number {
    this.seededRandom ??= new SeededRandom(null);
    return this.seededRandom.next();
  }

  enqueueJob(job: Job): void {
    this.loop.enqueueJob(job);
  }

  setTimer(callback: JSFunction, delayMs: number): number {
    return this.timers.start(this.realm, this.loop.running as Entry, callback, [], delayMs, false);
  }

  clearTimer(id: number): void {
    this.loop.clearTimer(id);
  }

  trackRejection(promise: JSObject, isHandled: boolean): void {
    this.loop.trackRejection(promise as JSPromise, isHandled);
  }

  trace(census: Census): void {
    census.visit(this.realm);
    this.loop.trace(census);
    this.boundary.trace(census);
  }
}
