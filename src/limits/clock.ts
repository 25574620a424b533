/** Node's global is an accessor, which takes about as long as the clock itself. */
const PERFORMANCE = performance;

/** In milliseconds, as `performance.now()`. */
export function readClock(): number {
  return PERFORMANCE.now();
}
