export type PoolErrorCode = "queue-full" | "worker-died" | "closed";

/** The pool could not run a job, or could not finish it. */
export class PoolError extends Error {
  override readonly name = "PoolError";
  readonly code: PoolErrorCode;

  constructor(code: PoolErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
