// Times real modules on each engine, against the host's unmetered one. Each engine has a process of its own, and they
// take turns, so that a busy moment on the machine falls on all of them alike.
import { type ChildProcess, fork } from "node:child_process";
import { program } from "commander";
import { createWebAssembly } from "../../src/wasm.ts";
import { MAIN_WORKLOADS, WORKLOADS } from "./workloads.ts";

interface Round {
  /** The first includes loading the module. */
  readonly ms: number;
  readonly result: string;
}

interface Contestant {
  readonly engine: string;
  readonly child: ChildProcess;
  readonly rounds: Round[];
}

const LIMITS = { timeoutMs: 600_000, fuel: 1e15, memoryBytes: 512 * 2 ** 20 };
/** An engine stops taking turns once its warm rounds have taken this long. */
const PATIENCE_MS = 15_000;
const GIVE_UP_MS = 900_000;

function cpuNow(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1_000;
}

async function serve(engine: string, name: string, now: () => number): Promise<void> {
  if (engine === "host" || engine === "js") {
    Reflect.set(globalThis, "WebAssembly", createWebAssembly({ backend: engine, limits: LIMITS }));
  } else if (engine !== "unmetered") {
    Reflect.set(globalThis, "WebAssembly", (await import(engine)).WebAssembly);
  }
  const load = WORKLOADS[name](1);
  if (load === null) process.exit(1);
  let round: (() => string) | undefined;
  process.on("message", async () => {
    const started = now();
    round ??= await load();
    const result = round();
    process.send?.({ ms: now() - started, result });
  });
  process.send?.("ready");
}

/** Null if the process ends first. */
function nextMessage<Message>(child: ChildProcess): Promise<Message | null> {
  return new Promise((resolve) => {
    const onExit = (): void => resolve(null);
    child.once("exit", onExit).once("message", (message) => {
      child.off("exit", onExit);
      resolve(message as Message);
    });
  });
}

async function race(name: string, engines: string[], roundCount: number): Promise<Contestant[]> {
  const contestants: Contestant[] = [];
  for (const engine of engines) {
    const stderr = engine === "polywasm" ? "ignore" : "inherit";
    const child = fork(process.argv[1], ["--serve", engine, ...(options.cpuTime ? ["--cpu-time"] : []), name], {
      stdio: ["ignore", "ignore", stderr, "ipc"],
      timeout: GIVE_UP_MS,
    });
    await nextMessage(child);
    contestants.push({ engine, child, rounds: [] });
  }
  for (let turn = 0; turn < roundCount; turn++) {
    for (const { child, rounds } of contestants) {
      if (!child.connected || rounds.slice(1).reduce((sum, { ms }) => sum + ms, 0) > PATIENCE_MS) continue;
      child.send("run");
      const round = await nextMessage<Round>(child);
      if (round !== null) rounds.push(round);
    }
  }
  for (const { child } of contestants) child.kill();
  return contestants;
}

function warmMs({ rounds }: Contestant): number {
  return Math.min(...rounds.slice(1).map(({ ms }) => ms));
}

function printRow(cells: string[]): void {
  console.log(cells.map((cell, index) => (index === 0 ? cell.padEnd(22) : cell.padStart(18))).join(""));
}

async function compare(names: string[], engines: string[], roundCount: number): Promise<void> {
  console.log(
    "The best warm round, and in brackets loading plus the first round, as multiples of the unmetered host's.",
  );
  printRow(["", "unmetered, ms", ...engines]);
  const mainRatios: number[][] = engines.map(() => []);
  for (const name of names) {
    const [base, ...others] = await race(name, ["unmetered", ...engines], roundCount);
    if (base.rounds.length === 0) {
      console.log(`${name}: left out. A C program needs clang, lld, wasi-libc and libclang-rt-dev-wasm32.`);
      continue;
    }
    const [first] = base.rounds;
    const cells = others.map((contestant, index) => {
      const { engine, rounds } = contestant;
      if (rounds.length < 2 || rounds.some(({ result }) => result !== first.result)) {
        if (engine !== "polywasm") process.exitCode = 1;
        return rounds.length < 2 ? "fails" : "wrong result";
      }
      const ratio = warmMs(contestant) / warmMs(base);
      if (Object.hasOwn(MAIN_WORKLOADS, name)) mainRatios[index].push(ratio);
      return `${ratio.toFixed(2)} (${(rounds[0].ms / first.ms).toFixed(1)})`;
    });
    printRow([name, `${warmMs(base).toFixed(1)} (${first.ms.toFixed(0)})`, ...cells]);
  }
  const mean = (ratios: number[]): number =>
    ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length);
  console.log(`Geometric mean of the warm rounds, over ${Object.keys(MAIN_WORKLOADS).join(", ")}:`);
  printRow(["", "", ...mainRatios.map((ratios) => `${mean(ratios).toFixed(2)} (of ${ratios.length})`)]);
}

program
  .name("npm run bench:wasm --")
  .option("--engines <names>", "the engines to set beside the unmetered host", "host,js,polywasm")
  .option("--rounds <count>", "how many times each engine runs each workload", "20")
  .option("--cpu-time", "count the CPU time of all threads, not wall time: steadier on a busy machine")
  .option("--serve <engine>", "run one workload's rounds for a parent process")
  .argument("[filters...]", "run only the workloads whose names contain one of these")
  .parse();
const options = program.opts<{ engines: string; rounds: string; cpuTime?: true; serve?: string }>();
const names = Object.keys(WORKLOADS).filter(
  (name) => program.args.length === 0 || program.args.some((filter) => name.includes(filter)),
);
if (options.serve === undefined) await compare(names, options.engines.split(","), Number(options.rounds));
else await serve(options.serve, names[0], options.cpuTime ? cpuNow : () => performance.now());
