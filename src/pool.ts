export { currentSignal, GuestError, InternalError, LimitError, Script } from "./index.ts";
export { Pool } from "./pool/pool.ts";
export { PoolError, type PoolErrorCode } from "./pool/pool-error.ts";
export type { JobOptions, PoolOptions } from "./pool/types.ts";
