// The terminal's side of `tappet repl`. The sandbox runs on another thread, so that Ctrl-C can arrive while it is busy.
import { appendFileSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";
import { realFolder } from "./files.ts";
import type { Flags } from "./flags.ts";
import type { ReplEvent, ReplSetup } from "./repl-worker.ts";
import { printFault, printLine } from "./report.ts";
import { Status } from "./status.ts";

const HISTORY_SIZE = 1000;
const HELP = `Type JavaScript or TypeScript. Top-level await works, and an unfinished line goes on in the next.
Ctrl-C stops the guest, or drops what you have typed. Ctrl-D or .exit leaves.`;

/** The REPL works without a history, so a file that cannot be read or written is no error. */
class History {
  private readonly path = process.env.TAPPET_HISTORY ?? join(homedir(), ".tappet_history");

  /** Newest first. */
  read(): string[] {
    try {
      return readFileSync(this.path, "utf8").split("\n").filter(Boolean).slice(-HISTORY_SIZE).reverse();
    } catch {
      return [];
    }
  }

  add(line: string): void {
    try {
      if (line.trim() !== "") appendFileSync(this.path, `${line}\n`, { mode: 0o600 });
    } catch {
      // See above.
    }
  }
}

/** `entry` is the command's own file, which serves the sandbox when it finds itself on a worker. */
export async function startRepl(entry: URL, flags: Flags): Promise<Status> {
  const interrupt = new Int32Array(new SharedArrayBuffer(4));
  const setup: ReplSetup = { flags, root: realFolder(flags.root ?? "."), interrupt };
  const worker = new Worker(entry, { workerData: setup });
  const terminal = process.stdin.isTTY === true && process.stdout.isTTY === true;
  const history = terminal ? new History() : null;
  const { stdin: input, stdout: output } = process;
  const reader = createInterface({ input, output, terminal, history: history?.read(), historySize: HISTORY_SIZE });
  let typed = "";
  let answer: ((isComplete: boolean) => void) | null = null;
  let status = Status.Done;

  const prompt = (): void => {
    reader.setPrompt(typed === "" ? "> " : "... ");
    if (terminal) reader.prompt();
  };
  const stop = (): void => {
    Atomics.store(interrupt, 0, 1);
    worker.postMessage(null);
    if (answer !== null) return;
    typed = "";
    if (terminal) reader.write("", { ctrl: true, name: "e" });
    if (terminal) reader.write("", { ctrl: true, name: "u" });
    printLine("log", "\n(Ctrl-D or .exit leaves)");
    prompt();
  };
  const submit = (text: string, isLast: boolean): Promise<boolean> =>
    new Promise((resolve) => {
      answer = resolve;
      worker.postMessage({ text, isLast });
    });

  reader.on("SIGINT", stop);
  process.on("SIGINT", stop);
  worker.on("message", (event: ReplEvent) => {
    if (event.kind === "line") printLine(event.level, event.text);
    else if (event.kind === "fault") printFault(event.text);
    else answer?.(event.kind === "done");
  });
  worker.on("error", (error) => {
    printFault(String(error.stack));
    status = Status.InternalError;
    reader.close();
    answer?.(true);
  });

  if (terminal) printLine("log", "Tappet. Type .help for help.");
  prompt();
  for await (const line of reader) {
    history?.add(line);
    if (line.trim() === ".exit" || status !== Status.Done) break;
    if (line.trim() === ".help") printLine("log", HELP);
    else if (typed !== "" || line.trim() !== "") typed = (await submit(typed + line, false)) ? "" : `${typed}${line}\n`;
    answer = null;
    prompt();
  }
  if (typed !== "" && status === Status.Done) await submit(typed, true);
  reader.close();
  process.off("SIGINT", stop);
  await worker.terminate();
  return status;
}
