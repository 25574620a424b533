// A child process of the benchmark: one piece of work on one engine. It prints a `Measurement` as JSON.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Engine, Guest } from "./engines/engine.ts";
import { load as loadNode } from "./engines/node.ts";
import { load as loadQuickJs } from "./engines/quickjs.ts";
import { load as loadTappet } from "./engines/tappet.ts";
import type { Measurement, Task, Work } from "./task.ts";

const LOADERS = { node: loadNode, quickjs: loadQuickJs, tappet: loadTappet };
const ONE_LINE = "[1, 2, 3].map((n) => n * 7).join()";
const RULE =
  '(order) => (order.total > 100 && order.country === "NO" ? order.total * (order.isMember ? 0.8 : 0.9) : 0)';
const COUNTRIES = ["NO", "SE", "DK"];

async function timed(run: () => unknown, guest: Guest | null = null): Promise<Measurement> {
  const cpuAtStart = process.cpuUsage();
  const start = performance.now();
  const result = await run();
  const wallMs = performance.now() - start;
  const { user, system } = process.cpuUsage(cpuAtStart);
  return {
    wallMs,
    cpuMs: (user + system) / 1000,
    peakBytes: process.resourceUsage().maxRSS * 1024,
    digest: createHash("sha256").update(String(result)).digest("hex"),
    remark: guest?.remark() ?? "",
  };
}

function runProgram(guest: Guest, files: readonly string[], call: string, warmUp?: string): Promise<Measurement> {
  const sources = files.map((file) => readFileSync(file, "utf8"));
  const load = (): void => {
    for (const [index, source] of sources.entries()) guest.load(source, basename(files[index]));
  };
  if (warmUp !== undefined) {
    load();
    guest.evaluate(warmUp);
  }
  return timed(() => {
    if (warmUp === undefined) load();
    return guest.evaluate(call);
  }, guest);
}

function runFreshSandboxes(engine: Engine, count: number): Promise<Measurement> {
  return timed(() => Array.from({ length: count }, (_, index) => engine.evaluateFresh(`${ONE_LINE} + ${index}`)));
}

function callGuestRule(guest: Guest, count: number): Promise<Measurement> {
  const rule = guest.compileRule(RULE);
  return timed(() => {
    let sum = 0;
    for (let id = 0; id < count; id++) {
      sum += Number(rule({ id, total: (id % 400) + 0.5, country: COUNTRIES[id % 3], isMember: id % 5 === 0 }));
    }
    return sum;
  }, guest);
}

function callHostFunction(guest: Guest, count: number): Promise<Measurement> {
  guest.define("mix", (left, right) => (left * 31 + right) % 1_000_003);
  const source = `(() => { let sum = 0; for (let n = 0; n < ${count}; n++) sum = mix(sum, n); return sum; })()`;
  return timed(() => guest.evaluate(source), guest);
}

async function measure(work: Work, earlierRuns: number, load: () => Promise<Engine>): Promise<Measurement> {
  if (work.kind === "first-result") return timed(async () => (await load()).evaluateFresh(ONE_LINE));
  const engine = await load();
  switch (work.kind) {
    case "program":
      for (let run = 0; run < earlierRuns; run++) await runProgram(engine.main(), work.files, work.call, work.warmUp);
      // With `--expose-gc`, as in a process that has been idle.
      globalThis.gc?.();
      return runProgram(engine.main(), work.files, work.call, work.warmUp);
    case "fresh-sandbox":
      return runFreshSandboxes(engine, work.count);
    case "guest-rule":
      return callGuestRule(engine.main(), work.count);
    case "host-function":
      return callHostFunction(engine.main(), work.count);
  }
}

const { engine, tier, work, earlierRuns = 0, disabledPasses }: Task = JSON.parse(process.argv[2]);
try {
  // The programs may replace `console`, or write to it.
  process.stdout.write(
    `\n${JSON.stringify(await measure(work, earlierRuns, () => LOADERS[engine](tier, disabledPasses)))}`,
  );
} catch (error) {
  const { stack = error, guestStack = "", cause } = Object(error);
  process.stderr.write(`${stack}\n${guestStack}\n${cause?.stack ?? ""}`);
  process.exitCode = 1;
}
