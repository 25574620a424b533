// The worker threads of a pool.
import { fileURLToPath } from "node:url";
import type { Worker } from "node:worker_threads";
import workerpool from "workerpool";
import type { Job } from "./job.ts";
import { PoolError } from "./pool-error.ts";
import type { Answer } from "./protocol.ts";

export class Threads {
  private readonly pool: ReturnType<typeof workerpool.pool>;
  private readonly count: number;

  constructor(count: number) {
    this.count = count;
    // A worker inherits Node's flags, and with this one it refuses to load a file.
    const isInline = process.execArgv.some((flag) => flag.startsWith("--input-type"));
    this.pool = workerpool.pool(fileURLToPath(new URL("./pool-worker.js", import.meta.url)), {
      maxWorkers: count,
      workerThreadOpts: isInline ? { execArgv: [] } : {},
    });
  }

  /** Settles the job, and resolves when its worker is free. */
  async execute(job: Job): Promise<void> {
    for (let attempt = 0; !job.isCancelled; attempt++) {
      try {
        const request = job.createRequest();
        job.finish((await this.pool.exec("runJob", [request], { transfer: [request.port] })) as Answer);
        return;
      } catch (cause) {
        // Each worker may have died while it was idle, which is no fault of a job that it never began.
        if (!job.isStarted && attempt < this.count) continue;
        job.fail(new PoolError("worker-died", "The worker died while it ran this job", { cause }));
      } finally {
        job.closeLine();
      }
    }
  }

  /** Whether they keep the process alive. */
  setHeld(isHeld: boolean): void {
    for (const worker of this.workers()) worker[isHeld ? "ref" : "unref"]();
  }

  /** The library's own way waits for each worker's exit, which never comes from one that has died already. */
  async stop(): Promise<void> {
    await Promise.all(this.workers().map((worker) => worker.terminate()));
  }

  private workers(): Worker[] {
    const { workers } = this.pool as unknown as { workers: { worker: Worker | null }[] };
    return workers.flatMap(({ worker }) => worker ?? []);
  }
}
