// Spreads the tests over child processes, so that one which hangs or runs the host out of memory fails alone.
import { fork } from "node:child_process";
import type { Outcome, Settings } from "./run-test.ts";

const BATCH_SIZE = 16;
/** Well past the limits that a test runs under: only a fault in those limits gets this far. */
const SILENCE_MS = 240_000;

type Listener = (test: string, outcome: Outcome) => void;

/** Takes tests from `queue` until it is empty, or the process dies. */
function runProcess(program: string, settings: Settings, queue: string[], listener: Listener): Promise<void> {
  const child = fork(program, [JSON.stringify(settings)], {
    execArgv: [...process.execArgv, "--max-semi-space-size=64"],
  });
  const watchdog = setTimeout(() => child.kill("SIGKILL"), SILENCE_MS);
  const sent: string[] = [];
  const sendMore = (): void => {
    const batch = queue.splice(0, BATCH_SIZE);
    sent.push(...batch);
    if (batch.length > 0) child.send(batch, () => {});
    else if (sent.length === 0) child.disconnect();
  };
  child.on("message", (outcome: Outcome) => {
    watchdog.refresh();
    listener(sent.shift() as string, outcome);
    if (sent.length <= 1) sendMore();
  });
  sendMore();
  return new Promise((resolve) => {
    child.on("exit", (status, signal) => {
      clearTimeout(watchdog);
      child.removeAllListeners("message");
      const [culprit, ...untried] = sent;
      if (culprit !== undefined)
        listener(culprit, { status: "failed", detail: `The process died (${signal ?? status})` });
      queue.unshift(...untried);
      resolve();
    });
  });
}

export async function runInWorkers(
  program: string,
  settings: Settings,
  tests: readonly string[],
  jobs: number,
  listener: Listener,
): Promise<void> {
  const queue = [...tests];
  const work = async (): Promise<void> => {
    while (queue.length > 0) await runProcess(program, settings, queue, listener);
  };
  await Promise.all(Array.from({ length: jobs }, work));
}
