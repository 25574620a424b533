// Runs programs on Node, and on a tier of Tappet.
import { createContext, Script as NodeScript } from "node:vm";
import { GuestError, LimitError, Sandbox, Script } from "../src/index.ts";
import type { CompilerOptions, Tier } from "../src/jit/compiler.ts";
import type { Limits } from "../src/limits/limits.ts";
import { ISOLATE } from "../src/sandbox/sandbox.ts";
import { PRELUDE } from "./prelude.ts";

export interface Outcome {
  /** What every engine must agree on. */
  readonly log: string;
  /** Messages and stack traces, which only the tiers must agree on. */
  readonly traces: string;
  readonly fuel: number;
  /** What stopped it early, if anything: a limit's name, or an error. */
  readonly stop: string | null;
}

const SOURCES = {
  prelude: `var CHURNS = false;${PRELUDE}`,
  churn: "CHURNS = true",
  finish: "finish()",
};
const PRELUDE_SCRIPT = new Script(SOURCES.prelude, { filename: "prelude.js" });
const FINISH_SCRIPT = new Script(SOURCES.finish, { language: "js" });
const NODE_PRELUDE = new NodeScript(SOURCES.prelude);
const NODE_FINISH = new NodeScript(SOURCES.finish);

export class NodeEngine {
  private readonly context = createContext({}, { microtaskMode: "afterEvaluate" });

  constructor() {
    NODE_PRELUDE.runInContext(this.context);
  }

  run(source: string): Outcome {
    let stop: string | null = null;
    try {
      new NodeScript(source).runInContext(this.context, { displayErrors: false });
    } catch {
      stop = "threw";
    }
    const logs: string = NODE_FINISH.runInContext(this.context);
    return { log: logs.slice(0, logs.lastIndexOf("\0")), traces: "", fuel: 0, stop };
  }
}

export class TappetEngine {
  private readonly sandbox: Sandbox;

  constructor(tier: Tier, limits: Limits, churns: boolean, compiler: Omit<CompilerOptions, "tier"> = {}) {
    this.sandbox = new Sandbox({ tier, limits, compiler });
    this.sandbox.evaluate(PRELUDE_SCRIPT);
    if (churns) this.sandbox.evaluate(SOURCES.churn);
  }

  /** Once a prototype has had an element, the sandbox does without many fast paths for good. */
  get hasIndexedPrototypes(): boolean {
    return !this.sandbox[ISOLATE].realm.agent.noIndexedPrototypes.isValid;
  }

  run(script: Script, fuelLimit: number): Outcome {
    const { sandbox } = this;
    const { meter } = sandbox[ISOLATE].realm;
    const before = meter.fuelUsed;
    let stop: string | null = null;
    let stopTrace = "";
    try {
      sandbox.evaluate(script, { result: false, limits: { fuel: fuelLimit } });
    } catch (error) {
      stop = describeStop(error);
      stopTrace = (error as { guestStack?: string }).guestStack ?? "";
    }
    const fuel = meter.fuelUsed - before;
    try {
      const logs = sandbox.evaluate<string>(FINISH_SCRIPT);
      const end = logs.lastIndexOf("\0");
      return { log: logs.slice(0, end), traces: logs.slice(end + 1) + stopTrace, fuel, stop };
    } catch (error) {
      // The programs of a batch share a heap, which may fill up just here. The logs are then lost, whatever else happened.
      const failure = describeStop(error);
      return { log: "", traces: "", fuel, stop: failure === "memory" ? failure : (stop ?? failure) };
    }
  }
}

function describeStop(error: unknown): string {
  if (error instanceof LimitError) return error.limit;
  return error instanceof GuestError ? "threw" : `crashed: ${(((error as Error).cause ?? error) as Error).stack}`;
}
