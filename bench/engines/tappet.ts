import { pathToFileURL } from "node:url";
import type * as Tappet from "../../src/index.ts";
import { type Engine, type Guest, MEMORY_BYTES, type Order, TIMEOUT_MS, type Tier } from "./engine.ts";

function guestOf(sandbox: Tappet.Sandbox): Guest {
  return {
    load: (source, filename) => sandbox.evaluate(source, { filename, result: false }),
    evaluate: (source) => sandbox.evaluate(source),
    define: (name, operation) => sandbox.set(name, operation),
    compileRule: (source) => sandbox.evaluate(source) as (order: Order) => unknown,
    remark: () => `${sandbox.usage.optimized} compiled, ${sandbox.usage.deopts} deopts`,
  };
}

/** It loads the package as built, so that start-up is what a user gets. */
export async function load(tier: Tier, disabledPasses?: readonly string[]): Promise<Engine> {
  const { Sandbox }: typeof Tappet = await import(pathToFileURL("dist/index.js").href);
  const limits = { timeoutMs: TIMEOUT_MS, memoryBytes: MEMORY_BYTES };
  const options = disabledPasses === undefined ? { tier, limits } : { tier, limits, compiler: { disabledPasses } };
  return {
    main: () => guestOf(new Sandbox(options)),
    evaluateFresh: (source) => new Sandbox(options).evaluate(source),
  };
}
