// A job, as its worker sees it.
import { LimitError } from "../limits/limit-error.ts";
import { optionError } from "../limits/limits.ts";
import { BoundedCache } from "../process/bounded-cache.ts";
import { GuestError } from "../sandbox/errors.ts";
import { splitRunOptions } from "../sandbox/options.ts";
import { unstartedResult } from "../sandbox/run.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { Script } from "../sandbox/script.ts";
import type { RunOptions, RunResult } from "../sandbox/types.ts";
import { Link } from "./link.ts";
import { type Packet, pack, type References, unpack } from "./packet.ts";
import { type Answer, type Request, type ScriptText, Shared } from "./protocol.ts";

/** A guest that sends faster than the pool reads is held here, so that it cannot fill the host's memory. */
const MAX_UNREAD = 32;
const MAX_SCRIPTS = 64;

/** The sandbox ends with the job, so nothing in an answer can refer to it. */
const DATA_ONLY: References = { sendsWholeErrors: true, refer: () => null, follow: () => undefined };

function waitForRoom(shared: Int32Array): void {
  while (Atomics.load(shared, Shared.IsCancelled) === 0) {
    if (Atomics.wait(shared, Shared.Unread, MAX_UNREAD) === "not-equal") break;
  }
  Atomics.add(shared, Shared.Unread, 1);
}

async function loadSetup(url: string | undefined): Promise<object> {
  if (url === undefined) return {};
  try {
    const { default: unnamed, ...named } = await import(url);
    return { ...unnamed, ...named };
  } catch (error) {
    throw optionError(`setup could not be loaded from ${url}: ${error}`);
  }
}

/** Drops a thrown value that cannot cross, as a sandbox does. */
function withCrossingValue(error: unknown): unknown {
  if (!(error instanceof GuestError)) return error;
  try {
    pack({ error }, "", DATA_ONLY);
    return error;
  } catch {
    return Object.assign(error, { value: undefined });
  }
}

function packResult(result: RunResult): Packet {
  try {
    const { value, ...rest } = result;
    return pack({ ...rest, error: withCrossingValue(result.error), value }, "", DATA_ONLY);
  } catch (error) {
    (error as Error).message = (error as Error).message.replace(/^value/, "result");
    return pack({ ...result, ok: false, value: undefined, error }, "", DATA_ONLY);
  }
}

export class JobRunner {
  private readonly scripts = new BoundedCache<Script>(MAX_SCRIPTS);

  async run(request: Request): Promise<Answer> {
    const { shared, port } = request;
    Atomics.store(shared, Shared.IsStarted, 1);
    const link = new Link({
      sendsWholeErrors: true,
      invoke: Reflect.apply,
      onNotice: () => undefined,
      beforeSend: () => waitForRoom(shared),
    });
    const controller = new AbortController();
    link.connect(port.once("close", () => controller.abort()));
    const checkCancelled = (): void => {
      if (Atomics.load(shared, Shared.IsCancelled) === 1) controller.abort();
    };
    checkCancelled();
    try {
      const options = unpack(request.options, link) as RunOptions;
      options.globals = { ...(await loadSetup(request.setup)), ...options.globals };
      options.signal = controller.signal;
      options.onPoll = checkCancelled;
      for (const name of request.listeners) options[name] = (...values: unknown[]) => link.notify(name, ...values);
      return { ok: true, value: await this.execute(request, options) };
    } catch (error) {
      return { ok: false, value: pack(withCrossingValue(error), "error", DATA_ONLY) };
    } finally {
      link.close();
    }
  }

  private async execute({ method, source }: Request, options: RunOptions): Promise<Packet> {
    const code = typeof source === "string" ? source : this.scriptFor(source);
    const [sandboxOptions, callOptions] = splitRunOptions(options);
    let sandbox: Sandbox;
    try {
      sandbox = new Sandbox(sandboxOptions);
    } catch (error) {
      if (method === "run" || !(error instanceof LimitError)) throw error;
      return packResult(unstartedResult(error));
    }
    try {
      if (method === "tryRun") return packResult(await sandbox.tryRun(code, callOptions));
      return pack(await sandbox.run(code, callOptions), "result", DATA_ONLY);
    } finally {
      sandbox.dispose();
    }
  }

  private scriptFor({ id, source, filename, language }: ScriptText): Script {
    const key = String(id);
    const script = this.scripts.get(key) ?? new Script(source, { filename, language });
    this.scripts.set(key, script, 1);
    return script;
  }
}
