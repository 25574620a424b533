import type { FunctionCode } from "../bytecode/function-code.ts";
import type { Meter } from "../limits/meter.ts";
import type { Decoded } from "../runtime/decoded.ts";
import type { Executable } from "../runtime/executable.ts";
import type { Frame } from "../runtime/frame.ts";
import { HOLE, type Value } from "../runtime/values.ts";

/**
 * Runs the instruction `at`, whose offset is `pc`. Gives the next offset, or a frame that it has pushed, or `null` when the frame has
 * ended or suspended with `frame.result`.
 */
export type Step = (frame: Frame, at: Decoded, pc: number) => number | Frame | null;

/** The frame is already on the stack, so that a census sees its arguments. */
export function chargeEntry(meter: Meter, executable: Executable, code: FunctionCode): void {
  executable.entries = (executable.entries + 1) & 0xfffffff;
  meter.fuel -= code.entryWeight;
  if (meter.fuel < 0) meter.poll();
}

/** `work` is a number of interpreted instructions. */
export function spendPatience(executable: Executable, work: number): void {
  if (executable.patience >= 0) executable.patience -= work;
  if (executable.loopPatience >= 0) executable.loopPatience -= work;
}

/** The offset of a frame whose handlers have all had their turn in compiled code. */
const LEFT_FRAME = -1;

/**
 * Once its patience is gone, lets compiled code take the frame over where it stands. Gives `undefined` if
 * none did, `null` if it ran until the frame ended or suspended, or the innermost frame that an exit left to go on with.
 */
export function offerFrame(frame: Frame): Frame | null | undefined {
  const { executable } = frame;
  if (executable.loopPatience >= 0) return undefined;
  const { stack, agent } = executable.realm;
  const entry = agent.compiler.onHotFrame(frame, frame.pc);
  if (entry === null) return undefined;
  // The compiled frame stands in for this one, so the stack must not show both.
  stack.frame = frame.parent;
  let result: Value;
  try {
    result = entry(frame);
  } catch (thrown) {
    frame.pc = LEFT_FRAME;
    throw thrown;
  } finally {
    stack.frame = frame;
  }
  const inlined = frame.result as unknown as Frame[];
  frame.result = result === HOLE ? undefined : result;
  if (result !== HOLE) return null;
  stack.pushInlined(inlined);
  return stack.frame;
}
