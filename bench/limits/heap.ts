export const MIB = 2 ** 20;

export function collectGarbage(): void {
  if (globalThis.gc === undefined) throw new Error("Run this with --expose-gc");
  // The second pass frees what the first only found dead.
  globalThis.gc();
  globalThis.gc();
}

/** What the process holds, buffers included, after a forced collection. */
export function heapBytes(): number {
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
