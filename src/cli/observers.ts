// `--trace` and `tappet inspect`: what listens to the compiler while a program runs.
import { writeFileSync } from "node:fs";
import { parse } from "node:path";
import { describeEvent, describeWasmEvent, traceLine } from "../inspector/happenings.ts";
import { renderPage } from "../inspector/page.ts";
import { Recorder } from "../inspector/recorder.ts";
import type { Happening } from "../inspector/report.ts";
import type { EventListener } from "../jit/events.ts";
import type { WasmListener } from "../wasm/js/events.ts";
import { STANDARD_INPUT } from "./files.ts";
import type { Flags } from "./flags.ts";
import { write } from "./report.ts";
import { UsageError } from "./status.ts";

function trace(happening: Happening | null): void {
  if (happening !== null) write(process.stderr, `${traceLine(happening)}\n`);
}

export function javaScriptListener({ trace: traces, recorder }: Flags): EventListener | undefined {
  if (!traces && recorder === undefined) return undefined;
  return (event) => {
    if (traces) trace(describeEvent(event));
    recorder?.onEvent(event);
  };
}

export function wasmListener({ trace: traces, recorder }: Flags): WasmListener | undefined {
  if (!traces && recorder === undefined) return undefined;
  return (event) => {
    if (traces) trace(describeWasmEvent(event));
    recorder?.onWasmEvent(event);
  };
}

/** The report is written however the guest ends: a run that failed is worth a look too. */
export async function inspect(path: string, flags: Flags, run: (flags: Flags) => Promise<number>): Promise<number> {
  const title = path === STANDARD_INPUT ? "stdin" : path;
  const output = flags.output ?? `${parse(title).name}.tappet.html`;
  const recorder = new Recorder();
  const status = await run({ ...flags, recorder });
  const page = renderPage(recorder.finish(title));
  try {
    writeFileSync(output, page);
  } catch (error) {
    throw new UsageError(`cannot write ${output}: ${(error as Error).message}`);
  }
  write(process.stderr, `Wrote ${output}\n`);
  return status;
}
