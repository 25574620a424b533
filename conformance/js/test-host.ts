// The embedder that a test runs in: a job queue, a module loader, `print` and `$262`.
import { dirname, join } from "node:path";
import { ARRAY_BUFFER, detachArrayBuffer } from "../../src/builtins/binary/index.ts";
import { INTRINSICS } from "../../src/builtins/index.ts";
import { compileScript } from "../../src/bytecode/compile.ts";
import { INTERPRETER } from "../../src/interpreter/interpreter.ts";
import { type ModuleLoad, setModuleLoader } from "../../src/interpreter/modules/loading.ts";
import { runScript } from "../../src/interpreter/scripts.ts";
import { createCompiler, type Tier } from "../../src/jit/compiler.ts";
import { Budget } from "../../src/limits/budget.ts";
import { resolveLimits } from "../../src/limits/limits.ts";
import { Agent, type Host, type Job } from "../../src/runtime/agent.ts";
import { call } from "../../src/runtime/calls.ts";
import type { Census } from "../../src/runtime/census.ts";
import { toString } from "../../src/runtime/conversions.ts";
import { Descriptor } from "../../src/runtime/descriptor.ts";
import { createNative, defineNative } from "../../src/runtime/natives.ts";
import { definePropertyOrThrow } from "../../src/runtime/objects.ts";
import { Flags } from "../../src/runtime/property.ts";
import { createObject } from "../../src/runtime/prototypes.ts";
import { Realm } from "../../src/runtime/realm.ts";
import type { JSFunction, JSObject, Value } from "../../src/runtime/values.ts";
import { SourceError } from "../../src/syntax/syntax-error.ts";
import { readText } from "./test-file.ts";

const LIMITS = resolveLimits({ timeoutMs: 100_000, memoryBytes: 2 ** 30 });

function define(realm: Realm, owner: JSObject, name: string, value: Value): void {
  definePropertyOrThrow(realm, owner, name, Descriptor.of(value, Flags.Method));
}

function defineMethod(realm: Realm, owner: JSObject, name: string, body: (argument: Value) => Value): void {
  const native = defineNative(name, 1, { call: (_realm, _receiver, argument) => body(argument) });
  define(realm, owner, name, createNative(realm, native));
}

function evalScript(realm: Realm, text: string): Value {
  try {
    return runScript(realm, compileScript(text));
  } catch (error) {
    throw error instanceof SourceError ? realm.syntaxError(error.message) : error;
  }
}

function loadModule(load: ModuleLoad): void {
  const path = join(dirname(load.referrer), load.specifier);
  if (load.reuse(path)) return;
  let text: string;
  try {
    text = readText(path);
  } catch {
    load.fail(load.realm.typeError(`There is no module ${load.specifier}`).value);
    return;
  }
  load.provide(path, text);
}

export class TestHost implements Host {
  readonly timeZone = "UTC";
  readonly locale = "en-US";
  readonly isDeterministic = false;
  readonly now = Date.now;
  readonly random = Math.random;
  readonly compiler: ReturnType<typeof createCompiler>;
  readonly realm: Realm;
  readonly printed: string[] = [];
  private readonly agent: Agent;
  private readonly realms: Realm[] = [];
  private readonly timers = new Map<number, { callback: JSFunction; due: number }>();
  private lastTimerId = 0;
  private jobs: Job[] = [];
  private runningJobs: Job[] = [];

  constructor(tier: Tier) {
    this.compiler = createCompiler({ tier });
    this.agent = new Agent(INTRINSICS, INTERPRETER, this.compiler, this);
    this.agent.meter.enter(new Budget(LIMITS));
    this.realm = new Realm(this.agent);
    this.equip(this.realm);
  }

  enqueueJob(job: Job): void {
    this.jobs.push(job);
  }

  setTimer(callback: JSFunction, delayMs: number): number {
    this.timers.set(++this.lastTimerId, { callback, due: this.now() + delayMs });
    return this.lastTimerId;
  }

  clearTimer(id: number): void {
    this.timers.delete(id);
  }

  trackRejection(): void {}

  trace(census: Census): void {
    for (const held of [this.realms, this.jobs, this.runningJobs, this.timers]) census.visit(held);
  }

  runJobs(): void {
    while (this.jobs.length > 0 || this.timers.size > 0) {
      if (this.timers.size > 0) this.fireTimer();
      this.runningJobs = this.jobs;
      this.jobs = [];
      for (const job of this.runningJobs) job.run();
    }
  }

  /** The earliest, if it is due. With no job left to run, it is not waited for. */
  private fireTimer(): void {
    const [[id, { callback, due }]] = [...this.timers].sort(([, first], [, second]) => first.due - second.due);
    if (due > this.now() && this.jobs.length > 0) return;
    this.timers.delete(id);
    call(this.realm, callback, undefined);
  }

  /** Gives the realm's `$262`. */
  private equip(realm: Realm): JSObject {
    const { globalObject } = realm;
    const hooks = createObject(realm);
    this.realms.push(realm);
    setModuleLoader(realm, loadModule);
    define(realm, globalObject, "$262", hooks);
    defineMethod(realm, globalObject, "print", (value) => void this.printed.push(toString(realm, value)));
    define(realm, hooks, "global", globalObject);
    defineMethod(realm, hooks, "createRealm", () => this.equip(new Realm(this.agent)));
    defineMethod(realm, hooks, "evalScript", (text) => evalScript(realm, toString(realm, text)));
    defineMethod(realm, hooks, "gc", () => void realm.meter.census());
    defineMethod(realm, hooks, "detachArrayBuffer", (buffer) => {
      detachArrayBuffer(ARRAY_BUFFER.require(realm, buffer, "$262.detachArrayBuffer"));
      return null;
    });
    // Tests of timeouts use these two without starting an agent, so there is never a report.
    const agent = createObject(realm);
    define(realm, hooks, "agent", agent);
    defineMethod(realm, agent, "getReport", () => null);
    defineMethod(realm, agent, "monotonicNow", () => performance.now());
    return hooks;
  }
}
