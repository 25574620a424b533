// Measures how the pool scales, and checks that each job gets exactly one answer under stress.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "../../scripts/bundle.ts";
import { runMixedJobs } from "./mixed.ts";
import { measureScaling } from "./scaling.ts";

const PARTS: Record<string, () => Promise<void>> = { scaling: measureScaling, mixed: runMixedJobs };

const outfile = fileURLToPath(new URL("./pool-worker.js", import.meta.url));
await build({ ...BUNDLE_OPTIONS, entryPoints: ["src/pool/worker.ts"], outfile });
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) {
  if (!Object.hasOwn(PARTS, name))
    throw new Error(`Unknown part ${name}. The parts are ${Object.keys(PARTS).join(", ")}.`);
  await PARTS[name]();
}
