// A job, as the calling thread sees it.
import { MessageChannel } from "node:worker_threads";
import { type Caller, callAsEntry } from "../sandbox/current-signal.ts";
import type { ModuleLoader, RunResult } from "../sandbox/types.ts";
import { Link, type LinkOwner } from "./link.ts";
import { type Callable, pack, unpack } from "./packet.ts";
import { type Answer, LISTENERS, type Listener, type Request, Shared } from "./protocol.ts";
import type { JobOptions } from "./types.ts";

/** A loader may be a class's instance, whose methods a copy would lose. */
function plainModules(modules: JobOptions["modules"]): JobOptions["modules"] {
  if (typeof modules?.load !== "function") return modules;
  const loader = modules as ModuleLoader;
  return { load: loader.load.bind(loader), resolve: loader.resolve?.bind(loader) };
}

export class Job implements LinkOwner {
  readonly sendsWholeErrors = false;
  /** Settles once, whatever happens afterwards. */
  readonly outcome: Promise<unknown>;
  private readonly link = new Link(this);
  private readonly shared = new Int32Array(new SharedArrayBuffer(Shared.Count * Int32Array.BYTES_PER_ELEMENT));
  private readonly caller: Caller = { spent: null, controller: null };
  private readonly listeners: Pick<JobOptions, Listener>;
  private readonly request: Omit<Request, "port">;
  private resolve!: (value: unknown) => void;
  private reject!: (reason: unknown) => void;

  constructor(work: Pick<Request, "method" | "source" | "setup">, options: JobOptions) {
    const { signal, console, onError, modules, ...rest } = options;
    this.listeners = { console, onError };
    // Cloned now, so that the job sees its globals as they were at the call, however long it waits.
    const packet = structuredClone(pack({ ...rest, modules: plainModules(modules) }, "", this.link));
    const listeners = LISTENERS.filter((name) => options[name] !== undefined);
    this.request = { ...work, options: packet, listeners, shared: this.shared };
    const onAbort = (): void => this.fail(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    this.outcome = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    }).finally(() => signal?.removeEventListener("abort", onAbort));
  }

  get isStarted(): boolean {
    return Atomics.load(this.shared, Shared.IsStarted) === 1;
  }

  get isCancelled(): boolean {
    return Atomics.load(this.shared, Shared.IsCancelled) === 1;
  }

  /** Opens a line for the worker that will get the request. */
  createRequest(): Request {
    const { port1, port2 } = new MessageChannel();
    this.link.connect(port1);
    return { ...this.request, port: port2 };
  }

  finish({ ok, value }: Answer): void {
    // The answer comes by another channel than the console's lines, and must not overtake them.
    this.link.drain();
    const result = unpack(value, this.link);
    if (!ok) {
      this.fail(result);
      return;
    }
    const error = this.request.method === "tryRun" ? (result as RunResult).error : undefined;
    if (error !== undefined) this.caller.controller?.abort(error);
    this.resolve(result);
  }

  /**
   * A running guest sees the shared word, and a waiting one sees its line close. A worker that has yet to start sees the
   * word first. Its line stays open until then, since handing over a closed one would throw where nothing can catch it.
   */
  fail(reason: unknown): void {
    Atomics.store(this.shared, Shared.IsCancelled, 1);
    Atomics.store(this.shared, Shared.Unread, 0);
    Atomics.notify(this.shared, Shared.Unread);
    if (this.isStarted) this.link.close();
    this.reject(reason);
    this.caller.controller?.abort(reason);
  }

  /** Ends each attempt, once no worker will read its request any more. */
  closeLine(): void {
    this.link.close();
  }

  invoke(target: Callable, receiver: unknown, values: unknown[]): unknown {
    return callAsEntry(this.caller, target, receiver, values);
  }

  onNotice(name: string, values: unknown[]): void {
    try {
      (this.listeners[name as Listener] as Callable)(...values);
    } catch (error) {
      this.fail(error);
    }
  }

  afterReceive(): void {
    Atomics.sub(this.shared, Shared.Unread, 1);
    Atomics.notify(this.shared, Shared.Unread);
  }
}
