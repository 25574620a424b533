import type { Frame } from "./frame.ts";
import type { Value } from "./values.ts";

/**
 * A call of a built-in that runs guest code, taken apart so that it needs none of the host's stack: the interpreter runs
 * each frame that it gives, and hands back the result. That is slower, so it serves only where re-entry is already deep.
 * It keeps its state in fields, where a census finds them.
 */
export interface Driver {
  /** These two give the next frame to run, or the value of the whole call. */
  start(): Frame | Value;
  resume(result: Value): Frame | Value;
  /** Its frame has ended by an exception or a limit. */
  abandon?(): void;
  /** Takes an exception from its frame, and gives the value of the whole call. */
  recover?(thrown: unknown): Value;
}
