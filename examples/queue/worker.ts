// Takes untrusted scripts from a BullMQ queue, and runs them. Start as many of these as you like, on any machines.
import { type Job, Worker } from "bullmq";
import { Pool } from "tappet/pool";
import { connect, type Outcome, QUEUE, SETTINGS, type Task } from "./shared.ts";

const THREADS = 2;
/** About how long a dead worker's jobs wait before another takes them. */
const LOCK_MS = Number(process.env.LOCK_MS ?? 10_000);

const connection = connect();
// Guests run on other threads, so that a busy one cannot keep this thread from renewing its locks.
const pool = new Pool({
  workers: THREADS,
  limits: { cpuMs: 2_000, memoryBytes: 64 * 2 ** 20 },
  globals: { setting: (name: unknown) => connection.hget(SETTINGS, String(name)) },
});

/** A guest's failure is an outcome, since it would only fail again. A `PoolError` is thrown, and BullMQ retries. */
async function runTask({ id, data }: Job<Task>): Promise<Outcome> {
  console.log(`started ${id}`);
  const { ok, value, error } = await pool.tryRun<string>(data.source, {
    globals: { input: data.input },
    result: "text",
  });
  return { ok, text: ok ? value : `${error.code}: ${error.message}` };
}

const worker = new Worker<Task, Outcome>(QUEUE, runTask, {
  connection,
  concurrency: THREADS,
  lockDuration: LOCK_MS,
  stalledInterval: LOCK_MS,
  maxStalledCount: 10,
});
worker.on("error", (error) => console.error(error));

process.once("SIGTERM", async () => {
  await worker.close();
  await pool.close();
  await connection.quit();
});
