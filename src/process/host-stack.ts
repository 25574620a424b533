// The host's own stack ends without warning, at any call, and no host says how much of it is left.
import { once } from "./once.ts";

const OVERFLOW = "Maximum call stack size exceeded";
const PROBE_BYTES = 1 << 14;
/** Each argument of a call takes a word of the stack, whatever the host has optimized. */
const PADDING = once(() => new Array<number>(PROBE_BYTES / 8).fill(0));

/** It uses no pattern: V8 compiles one at its first use, and reports an overflow there as a `SyntaxError`. */
export function isHostStackOverflow(thrown: unknown): boolean {
  if (!(thrown instanceof Error)) return false;
  const { message } = thrown;
  if (thrown instanceof SyntaxError) return message.endsWith(": Stack overflow") || message.endsWith(`: ${OVERFLOW}`);
  return message.startsWith(OVERFLOW) || message.startsWith("too much recursion");
}

/** For a `catch` that would take an overflow for an answer. */
export function rethrowOverflow(thrown: unknown): void {
  if (isHostStackOverflow(thrown)) throw thrown;
}

function takeBytes(this: number): void {
  if (this > 0) Reflect.apply(takeBytes, this - PROBE_BYTES, PADDING());
}

/** Overflows here and now unless so much is left. It takes about a microsecond for each 20 kB. */
export function requireHostStack(bytes: number): void {
  takeBytes.call(bytes);
}
