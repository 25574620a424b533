// A function is compiled during the entry that first calls it, so compiling obeys that entry's limits.
import type { Graph } from "../../ir/graph.ts";
import type { Governor } from "../store/governor.ts";

/** Compiling may take this much memory for a moment, even under a lower limit. */
const COMPILER_BYTES = 2 ** 28;
const STEPS_PER_CHECK = 256;

export function checkCompiler(governor: Governor, bytes: number): void {
  governor.checkClock();
  if (bytes > Math.max(COMPILER_BYTES, governor.limits.memoryBytes)) governor.runOutOfMemory();
}

export function watchLimits(governor: Governor): Graph["watch"] {
  let steps = 0;
  let words = 0;
  return (keptWords) => {
    words += keptWords;
    if (++steps % STEPS_PER_CHECK === 0) checkCompiler(governor, 8 * words);
  };
}
