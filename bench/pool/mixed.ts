import assert from "node:assert/strict";
import { type JobOptions, Pool } from "../../src/pool.ts";

const JOBS = 10_000;
const SETUP = "data:text/javascript,export const die = () => process.exit(1)";

interface JobKind {
  readonly name: string;
  /** Out of every 1,000 jobs. */
  readonly share: number;
  readonly source: string;
  readonly options?: () => JobOptions;
  /** The code that it must fail with. Without one, it must answer twice its own number. */
  readonly failure?: string;
}

function cancelledOnceRunning(): JobOptions {
  const controller = new AbortController();
  return { signal: controller.signal, globals: { started: () => controller.abort({ code: "cancelled" }) } };
}

const KINDS: readonly JobKind[] = [
  { name: "sums", share: 600, source: "let sum = 0; for (let i = 0; i < id; i++) sum += 2; sum" },
  { name: "host calls", share: 250, source: "await twice(id)" },
  { name: "timers", share: 50, source: "await new Promise((done) => setTimeout(done, 1, 2 * id))" },
  { name: "exceptions", share: 50, source: "null.x", failure: "guest-exception" },
  {
    name: "endless loops",
    share: 20,
    source: "for (;;);",
    options: () => ({ limits: { cpuMs: 10 } }),
    failure: "time-limit",
  },
  {
    name: "memory hogs",
    share: 10,
    source: "const all = []; for (;;) all.push(new Array(1000).fill(id))",
    options: () => ({ limits: { memoryBytes: 2 ** 21 } }),
    failure: "memory-limit",
  },
  { name: "cancelled", share: 17, source: "started(); for (;;);", options: cancelledOnceRunning, failure: "cancelled" },
  { name: "killed workers", share: 3, source: "die()", failure: "worker-died" },
];

/** A promise settles at most once, so what is left to check is that each does, with its own answer. */
export async function runMixedJobs(): Promise<void> {
  const pool = new Pool({ workers: 2, maxQueue: JOBS, setup: SETUP, globals: { twice: (n: number) => 2 * n } });
  const deck = KINDS.flatMap((kind) => Array<JobKind>(kind.share).fill(kind));
  const counts = new Map(KINDS.map((kind) => [kind.name, 0]));
  const started = performance.now();
  const runJob = async (id: number): Promise<void> => {
    // The stride is prime to the deck's length, so it deals each card once a round, out of order.
    const { name, source, options, failure } = deck[(id * 379) % deck.length];
    const own = options?.();
    const answer = await pool.run(source, { ...own, globals: { ...own?.globals, id } }).catch((error) => error.code);
    assert.equal(answer, failure ?? 2 * id, `job ${id}, of the ${name}, answered ${answer}`);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  };
  await Promise.all(Array.from({ length: JOBS }, (_, id) => runJob(id)));
  await pool.close();
  const total = [...counts.values()].reduce((sum, count) => sum + count);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  console.log(`${total} of ${JOBS} mixed jobs each got their own answer, in ${seconds} s:`);
  console.log(`  ${[...counts].map(([name, count]) => `${count} ${name}`).join(", ")}`);
}
