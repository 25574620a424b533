import assert from "node:assert/strict";
import { Pool, Script } from "../../src/pool.ts";

const ROUNDS = 5;

const longestCollatzChain = (bound: number): Script =>
  new Script(`
  let best = 0, longest = 0;
  for (let start = 1; start < ${bound}; start++) {
    let steps = 0;
    for (let n = start; n !== 1; steps++) n = n % 2 === 0 ? n / 2 : 3 * n + 1;
    if (steps > longest) { longest = steps; best = start; }
  }
  best`);

/** Short jobs scale less: the host compiles each one's code on other threads, so one worker already uses a second core. */
const WORKLOADS = [
  { name: "long CPU-bound", script: longestCollatzChain(500_000), expected: 410011, jobs: 4 },
  { name: "short CPU-bound", script: longestCollatzChain(100_000), expected: 77031, jobs: 12 },
  { name: "trivial", script: new Script("6 * 7"), expected: 42, jobs: 2000 },
];

async function jobsPerSecond(pool: Pool, { script, expected, jobs }: (typeof WORKLOADS)[number]): Promise<number> {
  const started = performance.now();
  const answers = await Promise.all(Array.from({ length: jobs }, () => pool.run(script)));
  const seconds = (performance.now() - started) / 1000;
  for (const answer of answers) assert.equal(answer, expected);
  return jobs / seconds;
}

function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** The pools take turns, so that a change in the machine's load touches both. */
export async function measureScaling(): Promise<void> {
  const pools = [1, 2].map((workers) => new Pool({ workers, limits: { timeoutMs: Infinity } }));
  for (const workload of WORKLOADS) {
    for (const pool of pools) await jobsPerSecond(pool, workload);
    const rates: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, pool] of pools.entries()) rates[index].push(await jobsPerSecond(pool, workload));
    }
    const [one, two] = rates.map(median);
    const ratio = (two / one).toFixed(2);
    console.log(
      `${workload.name} jobs a second: ${one.toFixed(2)} on one worker, ${two.toFixed(2)} on two, ${ratio} times`,
    );
  }
  await Promise.all(pools.map((pool) => pool.close()));
}
