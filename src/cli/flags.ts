// The flags that every subcommand takes.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Recorder } from "../inspector/recorder.ts";
import type { Limits } from "../limits/limits.ts";
import type { Tier } from "../sandbox/types.ts";

export interface Flags {
  readonly timeout?: number;
  readonly memory?: number;
  readonly fuel?: number;
  readonly tier?: Tier;
  readonly root?: string;
  readonly json?: boolean;
  readonly stats?: boolean;
  readonly trace?: boolean;
  readonly output?: string;
  /** No flag: `inspect` adds it. */
  readonly recorder?: Recorder;
}

const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const BYTES = { b: 1, kb: 2 ** 10, mb: 2 ** 20, gb: 2 ** 30, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };

/** A bare number is refused where there are units: "30" could be seconds or milliseconds. */
function quantity(units: Record<string, number>, expected: string): (text: string) => number {
  return (text) => {
    if (/^(none|infinity)$/i.test(text)) return Infinity;
    const [, digits = "", unit = ""] = /^([\d._]+(?:e\d+)?) ?([a-z]*)$/.exec(text.toLowerCase()) ?? [];
    const amount = Number(digits.replaceAll("_", "")) * (Object.hasOwn(units, unit) ? units[unit] : NaN);
    if (amount > 0) return amount;
    throw new InvalidArgumentError(`Expected ${expected}, or none.`);
  };
}

export function addSandboxFlags(command: Command): Command {
  const duration = quantity(MILLISECONDS, "a time with its unit, such as 500ms, 30s or 2m");
  const size = quantity(BYTES, "a size with its unit, such as 512KB, 256MB or 1GB");
  return command
    .option("--timeout <time>", "time limit, such as 30s (default: 5s of running, within 60s)", duration)
    .option("--memory <size>", "memory limit, such as 256MB (default: 128MB)", size)
    .option("--fuel <units>", "work limit, such as 1e8 (default: none)", quantity({ "": 1 }, "a number above 0"))
    .addOption(new Option("--tier <tier>", "how code runs (default: auto)").choices(["auto", "interpreter", "stress"]))
    .option("--root <folder>", "the folder that imports must stay in (default: the program's)")
    .option("--trace", "print each compilation, inlining and deoptimization to standard error")
    .option("--stats", "print fuel, memory, time and compilations to standard error");
}

export function addJsonFlag(command: Command): Command {
  return command.option("--json", "print one JSON object: { ok, value, error, logs, usage }");
}

export function limitsOf({ timeout, memory, fuel }: Flags): Limits {
  return { timeoutMs: timeout, memoryBytes: memory, fuel };
}
