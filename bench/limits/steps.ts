// Single steps on values so large that a short limit would not let them start, and operators, which are no built-ins.
import { collidingIntegers } from "./collisions.ts";
import { collectGarbage, MIB } from "./heap.ts";
import { ATTEMPTS, MAX_OVERRUN_MS, Stopwatch } from "./stopwatch.ts";

const LIMITS = { timeoutMs: Infinity, memoryBytes: 512 * MIB };
const NUMBERS = "new Array(3e6).fill(1)";
const WIDE_TEXT = `"āb".repeat(2.5e7)`;
const TABLE = `Object.fromEntries(Array.from({ length: 1e6 }, (_, n) => ["k" + n, n]))`;
const BIGINT = "7n ** 370_000n";
const COLLIDING = `[${collidingIntegers(2 ** 15)}]`;
const COLLIDING_TABLE = "Object.fromEntries(big.map((key) => [key, 1]))";
const SPARSE_TABLE = "Object.fromEntries(Array.from({ length: 3e5 }, (_, n) => [100 * n, n]))";
const NAMES = `Array.from({ length: 6e4 }, (_, n) => "a" + n)`;

function repeating(statement: string, count: number): string {
  return `for (let i = 0; i < ${count}; i++) { ${statement} }`;
}

/** Each is an input, which the step knows as `big`, and the step. */
const STEPS: readonly (readonly [input: string, step: string])[] = [
  ["4e6", "new Array(big)"],
  ["4e6", "[].length = big"],
  ["8e6", "new Array(big).fill(0)"],
  [NUMBERS, "Object.keys(big)"],
  [NUMBERS, "for (const key in big) break"],
  [NUMBERS, "[...big]"],
  [NUMBERS, "big.concat(big)"],
  [`{ ...${NUMBERS} }`, "({ ...big })"],
  [TABLE, "({ ...big })"],
  [TABLE, "Object.isFrozen(Object.preventExtensions(big))"],
  [NUMBERS, "big[0] = 0.5; big[1] = null"],
  ["6e6", "Array.from({ length: big })"],
  ["2e6", "const map = new Map(); for (let i = 0; i < big; i++) map.set(i, i)"],
  ["1e8", `"a".repeat(big)`],
  ["5e7", `"ā".repeat(big)`],
  ["5e7", `"a".padEnd(big, "āb")`],
  [WIDE_TEXT, `(big + "c")[1]`],
  [WIDE_TEXT, "big.slice(0, 2e7)"],
  [WIDE_TEXT, `[big, "c"].join()`],
  [WIDE_TEXT, `big + "c" < big + "d"`],
  [WIDE_TEXT, `big + "c" === big + "c"`],
  [WIDE_TEXT, "({ [big]: 1 })"],
  [BIGINT, "big / (big >> 500_000n)"],
  [BIGINT, "BigInt(`${big}`)"],
  ["{}", repeating("big['k' + i] = big[100 * i] = i", 1.1e6)],
  [TABLE, repeating("big.k = 1; delete big.k", 1e5)],
  [SPARSE_TABLE, repeating("big[7777777] = 1; delete big[7777777]", 1e5)],
  [COLLIDING, `const table = ${COLLIDING_TABLE}; ${repeating("table[big[0]]++", 1e5)}`],
  [COLLIDING, `for (const key in Object.create(${COLLIDING_TABLE}));`],
  [COLLIDING, "JSON.stringify({}, big)"],
  [COLLIDING, "try { structuredClone(0, { transfer: big }) } catch {}"],
  [COLLIDING, `eval(\`${repeating("switch (i) { case ${big.slice(2 ** 14).join(': case ')}: }", 1e4)}\`)`],
  [NAMES, `eval(\`${repeating("Object(${big.map(() => 'i')})", 2e3)}\`)`],
  [NAMES, `eval(\`function f(x) { if (x) var \${big} } ${repeating("f()", 2e4)}\`)`],
  [NAMES, "eval(`({ ${big.map((name) => `${name}: {}, _${name}: []`)} })`)"],
];

function longestStretchMs(input: string, step: string): number {
  const watch = new Stopwatch();
  const box = watch.createSandbox({ limits: LIMITS });
  const run = box.evaluate(`const big = ${input}; () => { ${step} }`);
  collectGarbage();
  watch.start();
  run();
  watch.lap();
  return watch.longestMs;
}

export function measureSteps(): boolean {
  console.log("The longest stretch without a clock check, beyond what the engine made sure was left:");
  let overrunCount = 0;
  for (const [input, step] of STEPS) {
    let ms = Infinity;
    for (let attempt = 0; attempt < ATTEMPTS && ms > MAX_OVERRUN_MS; attempt++) {
      ms = Math.min(ms, longestStretchMs(input, step));
    }
    if (ms > MAX_OVERRUN_MS) overrunCount++;
    const shown = input === COLLIDING ? "integers that collide" : input;
    console.log(`${ms.toFixed(0).padStart(5)} ms  big = ${shown}; ${step}${ms > MAX_OVERRUN_MS ? "  FAILED" : ""}`);
  }
  console.log(`${overrunCount} of ${STEPS.length} steps could run more than ${MAX_OVERRUN_MS} ms over`);
  return overrunCount === 0;
}
