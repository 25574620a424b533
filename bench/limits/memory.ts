// Fills a sandbox in every way that we know, each in a process with a small heap of its own.
import { spawnSync } from "node:child_process";
import { LimitError, Sandbox } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { heapBytes, MIB } from "./heap.ts";
import { HOARDS } from "./hoards.ts";

const LIMIT_BYTES = 64 * MIB;
const HOST_FLAGS = ["--max-old-space-size=256", "--expose-gc"];
const KEEPER = "export const keep = (value) => void (import.meta.kept ??= []).push(value)";

/** Runs in the child. The heap is measured at the moment when the limit strikes, while the guest still holds it all. */
export async function fillMemory(name: string): Promise<void> {
  const held: unknown[] = [];
  const host = {
    rows: () => Array.from({ length: 100 }, (_, id) => ({ id, name: `row ${id}` })),
    makeFunction: () => () => held,
    never: () => new Promise((resolve) => held.push(resolve)),
    keep: (value: unknown) => void (Array.isArray(value) || held.push(value)),
  };
  const modules = { load: (name: string) => (name === "keeper" ? KEEPER : "export const list = [1, 2, 3]") };
  const box = new Sandbox({ limits: { memoryBytes: LIMIT_BYTES, timeoutMs: 600_000 }, globals: { host }, modules });
  const before = heapBytes();
  let growth = 0;
  const { agent } = box[ISOLATE].realm;
  const { describeStack } = agent;
  agent.describeStack = () => {
    growth = heapBytes() - before;
    return describeStack.call(agent);
  };
  const { error } = await box.tryRun(`globalThis.kept = []; ${HOARDS[name]}`, { language: "js" });
  const isUsable = box.evaluate("delete globalThis.kept");
  const outcome = error instanceof LimitError && isUsable ? error.limit : String(error);
  console.log(JSON.stringify({ outcome, growth }));
}

export function measureMemory(wanted: RegExp): boolean {
  console.log(`A limit of ${LIMIT_BYTES / MIB} MiB, under ${HOST_FLAGS[0]}. Growth after a forced collection:`);
  const names = Object.keys(HOARDS).filter((name) => wanted.test(name));
  let heldCount = 0;
  for (const name of names) {
    const child = spawnSync(process.execPath, [...HOST_FLAGS, process.argv[1], "fill", name], { encoding: "utf8" });
    const { outcome, growth } =
      child.status === 0 ? JSON.parse(child.stdout) : { outcome: "the host died", growth: NaN };
    const isHeld = outcome === "memory" && growth <= 2 * LIMIT_BYTES;
    if (isHeld) heldCount++;
    console.log(
      `${name.padEnd(20)} ${(growth / MIB).toFixed(0).padStart(4)} MiB  ${isHeld ? "" : `FAILED: ${outcome}`}`.trimEnd(),
    );
  }
  console.log(`held ${heldCount} of ${names.length}`);
  return heldCount === names.length;
}
