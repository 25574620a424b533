// Plants a fault in each pass in turn, and fails unless the generated programs show it.
import { program } from "commander";
import { PASSES } from "../src/opt/pipeline.ts";
import { compareBatch, generateBatch } from "./compare.ts";
import { FAULTS, planting } from "./faults.ts";

const MAX_BATCHES = 40;
/** A fault can make a loop endless. */
const TIMEOUT_MS = 5000;

/** Only a wrong answer, trace or amount of fuel counts: a crash or a timeout might be the planting's own doing. */
function catchFault(pass: string): string | null {
  let programs = 0;
  for (let seed = 1; seed <= MAX_BATCHES; seed++) {
    const batch = { ...generateBatch(seed), mode: "plain", disabledPasses: [], verifies: false } as const;
    const { compared, difference } = compareBatch(batch, planting(pass), TIMEOUT_MS);
    programs += compared;
    if (difference === null || difference.kind.endsWith("stop")) continue;
    const alone = { ...batch, programs: [batch.programs[difference.at]] };
    if (compareBatch(alone).difference === null) return `program ${programs + 1} (${difference.kind})`;
  }
  return null;
}

program.name("npm run fuzz:faults --").argument("[passes...]", "plant only in these").parse();
const passes = program.args.length > 0 ? program.args : ["build", ...PASSES.map(({ name }) => name)];
let caught = 0;
for (const pass of passes) {
  if (!Object.hasOwn(FAULTS, pass)) program.error(`There is no fault for the pass "${pass}" in fuzz/faults.ts.`);
  const catcher = catchFault(pass);
  if (catcher !== null) caught++;
  console.log(`${pass} ${FAULTS[pass].mistake}: ${catcher === null ? "NOT CAUGHT" : `caught by ${catcher}`}`);
}
console.log(`caught ${caught} of ${passes.length}`);
process.exitCode = caught === passes.length ? 0 : 1;
