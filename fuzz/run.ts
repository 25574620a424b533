// The long run: compares generated programs on Node and in every tier, and prints what differs, shrunk.
import { program } from "commander";
import { parseCount } from "../scripts/parse-count.ts";
import { compareBatch, generateBatch } from "./compare.ts";
import { Coverage } from "./coverage.ts";
import { describeFinding, shrink } from "./shrink.ts";

const PROGRESS_STEP = 1000;

program
  .name("npm run fuzz --")
  .option("--programs <count>", "how many to compare", parseCount, 100_000)
  .option("--batch <seed>", "the first batch", parseCount, 1)
  .option("--findings <count>", "stop after this many differences", parseCount, 1)
  .parse();
const options = program.opts<{ programs: number; batch: number; findings: number }>();

const coverage = new Coverage();
let compared = 0;
let findings = 0;
let seed = options.batch;
for (; compared < options.programs && findings < options.findings; seed++) {
  const batch = generateBatch(seed);
  const { difference, compared: count } = compareBatch(batch, coverage.onEvent);
  compared += count;
  if (compared % PROGRESS_STEP < count) console.log(`${compared} programs`);
  if (difference === null) continue;
  findings++;
  console.log(`\nDIFFERENCE in program ${difference.at} of batch ${seed}: ${difference.kind}\n${difference.detail}`);
  console.log(`Shrunk: ${describeFinding(shrink({ batch, difference }))}`);
}

const { user, system } = process.cpuUsage();
const missing = coverage.missing();
console.log(`\n${coverage.describe()}`);
if (missing.length > 0) console.log(`NOT REACHED ${missing.join(", ")}`);
console.log(`batches ${options.batch} to ${seed - 1}, ${Math.round((user + system) / 1e6)} s of CPU time`);
console.log(`${compared} programs compared, ${findings} differences`);
process.exitCode = findings === 0 && missing.length === 0 ? 0 : 1;
