import type { FunctionCode } from "../bytecode/function-code.ts";
import type { Meter } from "../limits/meter.ts";
import type { Executable } from "../runtime/executable.ts";
import type { Frame } from "../runtime/frame.ts";

/**
 * Runs the instruction at `pc`. Gives the next offset, or a frame that it has pushed, or `null` when the frame has
 * ended or suspended with `frame.result`.
 */
export type Step = (frame: Frame, words: Int32Array, pc: number) => number | Frame | null;

/** The frame is already on the stack, so that a census sees its arguments. */
export function chargeEntry(meter: Meter, executable: Executable, code: FunctionCode): void {
  const weight = code.entryWeight;
  if (executable.patience >= 0) executable.patience -= weight;
  meter.fuel -= weight;
  if (meter.fuel < 0) meter.poll();
}
