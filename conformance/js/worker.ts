// A child process of the runner. It takes lists of tests, and answers with one outcome for each.
import { type Outcome, runTest, type Settings } from "./run-test.ts";

const settings: Settings = JSON.parse(process.argv[2]);

process.on("message", (tests: string[]) => {
  for (const test of tests) {
    const start = performance.now();
    const outcome: Outcome = { ...runTest(settings, test), elapsedMs: performance.now() - start };
    process.send?.(outcome);
  }
});
