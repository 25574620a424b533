// The program of each worker thread.
import workerpool from "workerpool";
import type { Request } from "./protocol.ts";
import { JobRunner } from "./worker-job.ts";

const runner = new JobRunner();
workerpool.worker({ runJob: (request: Request) => runner.run(request) });
