// A guest chooses how much of the host's stack is left when it calls an import, and an import that overflows may leave
// its own state half changed. Node 20 even ends the process if that happens while it compiles a pattern.
import { requireHostStack } from "../../process/host-stack.ts";
import { Most } from "../binary/module.ts";
import { hostWebAssembly } from "../host-api.ts";
import { wideFrameModule } from "./helper-modules.ts";

const BATCHES = 8;
const IMPORT_STACK_BYTES = BATCHES * Most.Params * BigInt64Array.BYTES_PER_ELEMENT;
/** So many plain probes take about as long as making the quick one. */
const PLAIN_PROBES = 2_000;

let plainProbesLeft = PLAIN_PROBES;
let probe = probePlainly;

function probePlainly(): void {
  requireHostStack(IMPORT_STACK_BYTES);
  if (--plainProbesLeft !== 0 || hostWebAssembly === undefined) return;
  try {
    const { exports } = new hostWebAssembly.Instance(new hostWebAssembly.Module(wideFrameModule(BATCHES)), {});
    probe = exports[""] as () => void;
  } catch {
    // A host that forbids compiling keeps the plain probe.
  }
}

/** Overflows here, in the guest's place, unless the import would have about 60 kB. */
export function requireImportStack(): void {
  probe();
}
