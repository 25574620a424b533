// What the command prints.
import { LimitError } from "../limits/limit-error.ts";
import { GuestError, InternalError } from "../sandbox/errors.ts";
import type { LogLevel, LogLine, Usage } from "../sandbox/types.ts";
import { Status, UsageError } from "./status.ts";

const FLAGS_BY_LIMIT = { time: "--timeout", memory: "--memory", fuel: "--fuel" };
/** Shared parts are written out each time, so a small value can make endless JSON. */
const MAX_JSON_VALUES = 5_000_000;

function paint(code: number, text: string): string {
  return process.stderr.isTTY && process.stderr.hasColors() ? `\x1b[${code}m${text}\x1b[0m` : text;
}

export function write(stream: NodeJS.WriteStream, chunk: string | Uint8Array): void {
  stream.write(chunk);
  // The reader has gone, as after `| head`. The event that says so would wait for the guest to finish.
  if (stream.errored) process.exit(Status.Done);
}

export function printLine(level: LogLevel, text: string): void {
  write(level === "warn" || level === "error" ? process.stderr : process.stdout, `${text}\n`);
}

export function statusOf(error: unknown): Status {
  if (error instanceof LimitError) return Status.LimitReached;
  if (error instanceof UsageError) return Status.WrongCall;
  return error instanceof InternalError ? Status.InternalError : Status.GuestError;
}

/** Its first line is the heading. */
export function describeError(error: unknown): string {
  if (error instanceof UsageError) return `error: ${error.message}`;
  if (error instanceof InternalError)
    return `${error.message}\n${error.cause instanceof Error ? error.cause.stack : ""}`;
  if (error instanceof LimitError) {
    const heading = `LimitError: ${error.message}. Use ${FLAGS_BY_LIMIT[error.limit]} to allow more.`;
    return `${heading}\n${error.guestStack}`.trimEnd();
  }
  if (!(error instanceof GuestError)) return String(error);
  const lead = error.code === "unhandled-rejection" ? "Unhandled rejection: " : "";
  const parts = [`${lead}${error.guestName}: ${error.message}`, error.codeFrame, error.guestStack];
  return parts.filter((part) => part !== "").join("\n");
}

export function printFault(description: string): void {
  write(process.stderr, `${description.replace(/^.*/, (heading) => paint(31, heading))}\n`);
}

export function describeUsage(usage: Partial<Usage>): string {
  const { fuel, peakMemoryBytes, cpuMs, wallMs, optimized, deopts } = usage;
  const rows = [
    ["fuel", fuel, ""],
    ["peak memory", peakMemoryBytes === undefined ? undefined : (peakMemoryBytes / 2 ** 20).toFixed(1), " MiB"],
    ["cpu time", cpuMs?.toFixed(1), " ms"],
    ["wall time", wallMs?.toFixed(1), " ms"],
    ["optimized", optimized, ""],
    ["deopts", deopts, ""],
  ] as const;
  return rows
    .flatMap(([name, value, unit]) => (value === undefined ? [] : `${name.padEnd(12)} ${value}${unit}`))
    .join("\n");
}

export interface Report {
  readonly ok: boolean;
  readonly value: unknown;
  readonly error: unknown;
  readonly logs: readonly LogLine[];
  readonly usage: Partial<Usage>;
}

function toJson(report: Report): string {
  let count = 0;
  return JSON.stringify(report, (_key, value: unknown) => {
    if (++count > MAX_JSON_VALUES) throw new TypeError(`it has more than ${MAX_JSON_VALUES} parts`);
    if (typeof value === "bigint" || value instanceof RegExp) return String(value);
    if (value instanceof Map || value instanceof Set) return [...value];
    if (ArrayBuffer.isView(value) && Symbol.iterator in value) return [...(value as Uint8Array)];
    return value instanceof Error ? { ...value, name: value.name, message: value.message } : value;
  });
}

function printJson(report: Report): Status {
  let text: string;
  let { ok, error } = report;
  try {
    text = toJson(report);
  } catch (fault) {
    const reason = (fault as Error).message.split("\n")[0];
    error = ok ? new TypeError(`The result cannot be written as JSON: ${reason}`) : error;
    ok = false;
    const { name, message } = error as Error;
    text = toJson({ ...report, ok, value: undefined, error: { ...(error as Error), name, message, value: undefined } });
  }
  write(process.stdout, `${text}\n`);
  return ok ? Status.Done : statusOf(error);
}

export function finish(report: Report, flags: { json?: boolean; stats?: boolean }): Status {
  let status = report.ok ? Status.Done : statusOf(report.error);
  if (flags.json) status = printJson(report);
  else if (!report.ok) printFault(describeError(report.error));
  if (flags.stats) write(process.stderr, `${describeUsage(report.usage)}\n`);
  return status;
}
