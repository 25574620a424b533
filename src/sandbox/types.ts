// The types that users of the package see.
import type { CompilerOptions } from "../jit/compiler.ts";
import type { LimitError } from "../limits/limit-error.ts";
import type { Limits } from "../limits/limits.ts";
import type { GuestError } from "./errors.ts";

/** Only the caller knows what its guest returns, as with `JSON.parse`. Pass a type argument to say so. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type GuestValue = any;

export type Language = "js" | "ts";
export type Tier = "auto" | "interpreter" | "stress";
export type LogLevel = "log" | "info" | "warn" | "error" | "debug";

export interface LogLine {
  level: LogLevel;
  text: string;
}

/** Finds and reads modules. Either step may be async. */
export interface ModuleLoader {
  /** Gives the module's id: each id is loaded once. `referrer` is the id or filename of the importer. */
  resolve?(specifier: string, referrer: string): string | Promise<string>;
  /** Gives the source, or `undefined` if there is no such module. The id's extension picks the language. */
  load(id: string): string | undefined | Promise<string | undefined>;
}

export interface Determinism {
  /** For `Math.random`. Default 0. */
  seed?: number;
  /** Where the virtual clock starts, in milliseconds since 1970. Default 0. */
  now?: number | Date;
}

export interface SandboxOptions {
  limits?: Limits;
  /** Copied in once. They may replace built-in globals. */
  globals?: object;
  /** Sources by name, or a loader. */
  modules?: Readonly<Record<string, string>> | ModuleLoader;
  /** Receives each formatted line. By default the console is silent. */
  console?: (level: LogLevel, text: string) => void;
  /** Receives the errors that no caller is waiting for, such as those of a background timer. */
  onError?: (error: Error) => void;
  /**
   * Called many times a millisecond while the guest runs, so that a worker can look at shared memory and abort a
   * signal. What it throws ends the running entry. It must not use the sandbox.
   */
  onPoll?: () => void;
  /** An IANA name. Default `"UTC"`. */
  timeZone?: string;
  /** Default `"en-US"`. */
  locale?: string;
  /** Seeded randomness and a virtual clock. */
  deterministic?: boolean | Determinism;
  /** Default `"auto"`. `"interpreter"` never generates code, and `"stress"` is for tests. */
  tier?: Tier;
  /** @internal For tests and tools that watch the compiler. */
  compiler?: Omit<CompilerOptions, "tier">;
}

export interface ScriptOptions {
  /** What errors and stack traces call the source. */
  filename?: string;
  /** By default the filename's extension decides. */
  language?: Language;
}

export interface CallOptions extends ScriptOptions {
  /** Laid over the sandbox's own. */
  limits?: Limits;
  /** Aborting it ends the call, with its `reason`. */
  signal?: AbortSignal;
  /** Resolves without waiting for timers. Their errors go to the sandbox's `onError`. */
  background?: boolean;
  /** `false` skips copying the value out, and `"text"` gives it as the console would print it. */
  result?: boolean | "text";
}

export interface RunOptions extends SandboxOptions, CallOptions {}

export interface Usage {
  fuel: number;
  /** The most live memory that any measurement found. */
  peakMemoryBytes: number;
  cpuMs: number;
  wallMs: number;
  /** Compilations. */
  optimized: number;
  deopts: number;
}

/** A `TypeError` is a result that cannot cross. */
export type RunError = GuestError | LimitError | (TypeError & { readonly code: "cannot-cross" });

export type RunResult<Result = GuestValue> = { logs: LogLine[]; usage: Usage } & (
  | { ok: true; value: Result; error: undefined }
  | { ok: false; value: undefined; error: RunError }
);
