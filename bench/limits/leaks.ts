// Repeats everyday work, and checks that the host's heap stays flat.
import { setImmediate, setTimeout } from "node:timers/promises";
import { run, Sandbox } from "../../src/index.ts";
import { heapBytes, MIB } from "./heap.ts";

const COUNT = 100_000;
const WARM_UP_COUNT = 10_000;
const FINALIZERS_MS = 10;
const MAX_GROWTH_BYTES = 4 * MIB;

/** Time is not what this measures, and the machine may stall. */
const limits = { timeoutMs: 600_000 };

/** Each gives the step to repeat. */
const WORKLOADS: Readonly<Record<string, () => (index: number) => unknown>> = {
  "sandboxes, each with a rule": () => (index) =>
    new Sandbox({ limits }).evaluate(`(order) => order.total + ${index}`)({ total: 1 }),
  "sandboxes, some with hot code": () => (index) =>
    new Sandbox({ limits }).evaluate(
      index % 500 === 0
        ? "const kept = Array(2e5).fill(1); let sum = 0; for (const n of kept) sum += n * kept.length; sum"
        : "1",
    ),
  "one-off async runs": () => (index) =>
    run("await ping(1)", { language: "js", limits, globals: { ping: async () => index } }),
  "calls of one rule": () => {
    const rule = new Sandbox({ limits }).evaluate("(order) => ({ total: order.total * 1.2, tags: [order.id] })");
    return (index) => rule({ id: `order ${index}`, total: index });
  },
  "calls with new keys": () => {
    const rule = new Sandbox({ limits: { ...limits, memoryBytes: 2 * MIB } }).evaluate(
      "(order) => Object.keys(order).length",
    );
    return (index) => rule({ [`key${index}`]: index });
  },
  "calls that trade functions": () => {
    const compose = new Sandbox({ limits }).evaluate("(f) => (n) => f(n) + 1");
    return (index) => compose((n: number) => n + index)(1);
  },
  "async calls with timers": () => {
    const box = new Sandbox({ limits, globals: { ping: async () => 1 } });
    return box.evaluate(
      "async (n) => { const id = setTimeout(Object, 1e3); await ping(); clearTimeout(id); return n }",
    );
  },
  "runs in one sandbox": () => {
    const box = new Sandbox({ limits });
    return (index) => box.run(`const n = ${index}; function f() { return n } f()`, { language: "js" });
  },
};

async function repeat(step: (index: number) => unknown, from: number, to: number): Promise<number> {
  for (let index = from; index < to; index++) {
    await step(index);
    // A weak reference holds its target until the host's current task ends.
    if (index % 1000 === 0) await setImmediate();
  }
  await setImmediate();
  heapBytes();
  // The host tells of what it has collected in a later task.
  await setTimeout(FINALIZERS_MS);
  return heapBytes();
}

export async function measureLeaks(wanted: RegExp): Promise<boolean> {
  console.log(`Growth of the host's heap over ${COUNT} steps, after ${WARM_UP_COUNT} to warm up:`);
  let isFlat = true;
  for (const [name, prepare] of Object.entries(WORKLOADS).filter(([each]) => wanted.test(each))) {
    const step = prepare();
    const before = await repeat(step, 0, WARM_UP_COUNT);
    const growth = (await repeat(step, WARM_UP_COUNT, WARM_UP_COUNT + COUNT)) - before;
    // So that the sandbox was still alive when the heap was measured.
    await step(0);
    isFlat &&= growth <= MAX_GROWTH_BYTES;
    console.log(
      `${name.padEnd(28)} ${(growth / MIB).toFixed(1).padStart(6)} MiB${growth > MAX_GROWTH_BYTES ? "  FAILED" : ""}`,
    );
  }
  return isFlat;
}
