// Runs jobs at their usual size and at ten times that, and checks that time grows no faster than the job.

import { Sandbox } from "../../src/index.ts";
import { collectGarbage } from "./heap.ts";

/** Sorting and the host's caches take a little more than ten times. Quadratic work takes a hundred. */
const MAX_RATIO = 30;
const ATTEMPTS = 3;
const SWEEPING_MS = 50;

function records(count: number): object[] {
  return Array.from({ length: count }, (_, id) => ({ id, name: `row ${id}`, tags: ["a", "b"] }));
}

const JOBS: Readonly<Record<string, readonly [size: number, job: (box: Sandbox, size: number) => unknown]>> = {
  "records in and out": [10_000, (box, size) => box.evaluate("(rows) => rows")(records(size))],
  "nested values": [
    1_000,
    (box, size) => box.evaluate(`{ let v = null; for (let i = 0; i < ${size}; i++) v = { v }; v }`),
  ],
  // Each text is new, or it would not be parsed.
  "source text": [
    2_000,
    (box, size) =>
      box.evaluate(
        `// ${Math.random()}\n${Array.from({ length: size }, (_, i) => `function f${i}(a) { return a + ${i} }`).join("\n")}`,
      ),
  ],
  appends: [100_000, (box, size) => box.evaluate(`{ let s = ""; for (let i = 0; i < ${size}; i++) s += i; s.length }`)],
  "host calls at once": [
    2_000,
    (box, size) => box.run(`Promise.all(Array.from({ length: ${size} }, () => ping()))`, { language: "js" }),
  ],
  // Fewer of these two would end before the first walk of the heap and the first promotion, which ten times as many pay for.
  timers: [
    20_000,
    (box, size) => box.run(`for (let i = 0; i < ${size}; i++) setTimeout(Object, i % 3)`, { language: "js" }),
  ],
  "runs at once": [
    2_000,
    (box, size) => Promise.all(Array.from({ length: size }, () => box.run("await ping()", { language: "js" }))),
  ],
  "console output": [
    2_000,
    (box, size) =>
      box.evaluate(`console.log(Object.fromEntries(Array.from({ length: ${size} }, (_, i) => ["k" + i, [i]])))`),
  ],
};

/** The mean of `times` runs in a row: one short run alone would leave the collection of its garbage to the next. */
async function cpuMsOf(job: (box: Sandbox, size: number) => unknown, size: number, times: number): Promise<number> {
  let least = Infinity;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const options = { limits: { timeoutMs: Infinity }, globals: { ping: async () => 1 } };
    const boxes = Array.from({ length: times }, () => new Sandbox(options));
    // Or the collector's threads would still be at work on the garbage of the job before.
    collectGarbage();
    await new Promise((resolve) => setTimeout(resolve, SWEEPING_MS));
    const start = process.cpuUsage();
    for (const box of boxes) await job(box, size);
    const { user, system } = process.cpuUsage(start);
    least = Math.min(least, (user + system) / 1000 / times);
  }
  return least;
}

export async function measureGrowth(): Promise<boolean> {
  console.log("CPU time at the usual size, and at ten times that:");
  let isLinear = true;
  for (const [name, [size, job]] of Object.entries(JOBS)) {
    // Or the host's compiling of the engine would count toward the first size alone.
    await cpuMsOf(job, 10 * size, 1);
    const large = await cpuMsOf(job, 10 * size, 1);
    const small = await cpuMsOf(job, size, 10);
    const ratio = large / small;
    isLinear &&= ratio <= MAX_RATIO;
    const figures = `${small.toFixed(1).padStart(7)} ms ${large.toFixed(1).padStart(7)} ms ${ratio.toFixed(1).padStart(5)}×`;
    console.log(`${`${name}, ${size}`.padEnd(28)} ${figures}${ratio > MAX_RATIO ? "  FAILED" : ""}`);
  }
  return isLinear;
}
