export { LimitError } from "./limits/limit-error.ts";
export type { Limits } from "./limits/limits.ts";
export type * from "./wasm/api/interface.ts";
export { createWebAssembly } from "./wasm/api/namespace.ts";
export { createWasi, type Wasi, type WasiOptions } from "./wasm/wasi/create-wasi.ts";
