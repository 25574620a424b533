import { checkText } from "../sandbox/options.ts";
import { Script } from "../sandbox/script.ts";
import type { GuestValue, RunResult } from "../sandbox/types.ts";
import { Job } from "./job.ts";
import { checkPoolOptions, mergeJobOptions, type PoolSettings } from "./options.ts";
import { PoolError } from "./pool-error.ts";
import type { Method, ScriptText } from "./protocol.ts";
import { Threads } from "./threads.ts";
import type { JobOptions, PoolOptions } from "./types.ts";

/** Runs each job in a fresh sandbox on a worker thread. Workers start when they are first needed. */
export class Pool {
  readonly #settings: PoolSettings;
  readonly #threads: Threads;
  /** In the order of arrival. A set, so that a cancelled job gives up its place at once. */
  readonly #waiting = new Set<Job>();
  /** Each takes waiting jobs, one at a time, until there are none. There is at most one for each worker. */
  readonly #lanes = new Set<Promise<void>>();
  readonly #scriptIds = new WeakMap<Script, number>();
  #busyWorkers = 0;
  #scriptCount = 0;
  #closing: Promise<void> | null = null;

  constructor(options?: PoolOptions) {
    this.#settings = checkPoolOptions(options);
    this.#threads = new Threads(this.#settings.workers);
  }

  /** As `Sandbox.run`. The result must be data: the sandbox is gone when it arrives. */
  run<Result = GuestValue>(source: string | Script, options?: JobOptions): Promise<Result> {
    return this.#submit("run", source, options) as Promise<Result>;
  }

  /** As `Sandbox.tryRun`. It still rejects for an abort, and with a `PoolError`. */
  tryRun<Result = GuestValue>(source: string | Script, options?: JobOptions): Promise<RunResult<Result>> {
    return this.#submit("tryRun", source, options) as Promise<RunResult<Result>>;
  }

  /** Refuses new jobs, lets the running and the waiting ones finish, and stops the workers. */
  close(): Promise<void> {
    this.#closing ??= Promise.all(this.#lanes).then(() => this.#threads.stop());
    return this.#closing;
  }

  async #submit(method: Method, source: string | Script, options: JobOptions | undefined): Promise<unknown> {
    const { workers, maxQueue, setup, sandbox } = this.#settings;
    const text = source instanceof Script ? this.#textOf(source) : checkText("source", source);
    const merged = mergeJobOptions(sandbox, options);
    if (this.#closing !== null) throw new PoolError("closed", "The pool is closed");
    if (merged.signal?.aborted) throw merged.signal.reason;
    const mustWait = this.#busyWorkers === workers;
    if (mustWait && this.#waiting.size >= maxQueue) {
      throw new PoolError("queue-full", `Every worker is busy, and the queue is full (maxQueue is ${maxQueue})`);
    }
    const job = new Job({ method, source: text, setup }, merged);
    if (mustWait) {
      this.#waiting.add(job);
    } else {
      const lane: Promise<void> = this.#runLane(job).finally(() => this.#lanes.delete(lane));
      this.#lanes.add(lane);
    }
    return job.outcome.finally(() => this.#waiting.delete(job));
  }

  async #runLane(first: Job): Promise<void> {
    if (this.#busyWorkers++ === 0) this.#threads.setHeld(true);
    for (let job: Job | undefined = first; job !== undefined; [job] = this.#waiting) {
      this.#waiting.delete(job);
      await this.#threads.execute(job);
    }
    if (--this.#busyWorkers === 0) this.#threads.setHeld(false);
  }

  #textOf(script: Script): ScriptText {
    const id = this.#scriptIds.get(script) ?? this.#scriptCount++;
    this.#scriptIds.set(script, id);
    return { id, source: script.source, filename: script.filename, language: script.language };
  }
}
