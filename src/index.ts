export { type ClockKind, LimitError, type LimitKind } from "./limits/limit-error.ts";
export type { Limits } from "./limits/limits.ts";
export { currentSignal } from "./sandbox/current-signal.ts";
export { GuestError, type GuestErrorCode, InternalError } from "./sandbox/errors.ts";
export { run, tryRun } from "./sandbox/run.ts";
export { Sandbox } from "./sandbox/sandbox.ts";
export { Script } from "./sandbox/script.ts";
export type {
  CallOptions,
  Determinism,
  Language,
  LogLevel,
  LogLine,
  ModuleLoader,
  RunError,
  RunOptions,
  RunResult,
  SandboxOptions,
  ScriptOptions,
  Tier,
  Usage,
} from "./sandbox/types.ts";
