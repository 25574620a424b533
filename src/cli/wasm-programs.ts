// `tappet run` for a WASI command. It sees its arguments and the standard streams, and no file or variable.
import { readSync } from "node:fs";
import { basename } from "node:path";
import { createObservedWebAssembly } from "../wasm/api/namespace.ts";
import { CompileError } from "../wasm/errors.ts";
import { createWasi } from "../wasm/wasi/create-wasi.ts";
import { STANDARD_INPUT } from "./files.ts";
import { type Flags, limitsOf } from "./flags.ts";
import { wasmListener } from "./observers.ts";
import { finish, write } from "./report.ts";
import { UsageError } from "./status.ts";

const INPUT_CHUNK_BYTES = 1 << 16;

function readInput(): Uint8Array {
  const chunk = new Uint8Array(INPUT_CHUNK_BYTES);
  return chunk.subarray(0, readSync(0, chunk));
}

export async function runWasm(path: string, bytes: Uint8Array, args: string[], flags: Flags): Promise<number> {
  const listener = wasmListener(flags) ?? null;
  // Only the JavaScript back end goes through the compiler.
  const backend = listener === null ? "auto" : "js";
  const Wasm = createObservedWebAssembly({ limits: limitsOf(flags), backend }, listener);
  const streams = {
    stdout: (chunk: Uint8Array) => write(process.stdout, chunk),
    stderr: (chunk: Uint8Array) => write(process.stderr, chunk),
  };
  const stdin = path === STANDARD_INPUT ? "" : readInput;
  const wasi = createWasi({ args: [basename(path), ...args], stdin, ...(flags.json ? {} : streams) });
  const startTime = performance.now();
  let exitCode: number | undefined;
  let error: unknown;
  try {
    const { instance } = await Wasm.instantiate(bytes, wasi.imports);
    if (!("_start" in instance.exports)) throw new UsageError(`${path} exports no _start, so it is not a WASI command`);
    exitCode = wasi.start(instance);
  } catch (thrown) {
    if (thrown instanceof CompileError) throw new UsageError(`cannot read ${path} as WebAssembly: ${thrown.message}`);
    if (thrown instanceof UsageError) throw thrown;
    error = thrown;
  }
  const logs = [
    { level: "log", text: wasi.stdout },
    { level: "error", text: wasi.stderr },
  ] as const;
  const { fuel, peakMemoryBytes } = Wasm.usage;
  const usage = { fuel, peakMemoryBytes, wallMs: performance.now() - startTime };
  const ok = exitCode !== undefined;
  const status = finish({ ok, value: exitCode, error, logs: logs.filter(({ text }) => text !== ""), usage }, flags);
  return exitCode ?? status;
}
