// Runs each program in a fresh sandbox, off the page's thread.
import { GuestError, LimitError, type LogLevel, Sandbox } from "../src/index.ts";
import { Recorder } from "../src/inspector/recorder.ts";
import type { RunRequest, WorkerMessage } from "./messages.ts";

const FILENAME = "main.ts";
/** More would keep the page too busy to hear Stop. */
const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 10_000;

function send(message: WorkerMessage): void {
  postMessage(message);
}

function describe(error: unknown): string {
  if (error instanceof GuestError)
    return `${error.guestName}: ${error.message}\n${error.codeFrame}\n${error.guestStack}`;
  return error instanceof LimitError ? `${error}\n${error.guestStack}` : String(error);
}

async function run({ source, limits, tier }: RunRequest): Promise<void> {
  const recorder = new Recorder();
  let lineCount = 0;
  const log = (level: LogLevel, text: string): void => {
    if (++lineCount <= MAX_LINES) send({ kind: "log", level, text: text.slice(0, MAX_LINE_LENGTH) });
    if (lineCount === MAX_LINES + 1)
      send({ kind: "log", level: "warn", text: `Only the first ${MAX_LINES} lines are shown.` });
  };
  const sandbox = new Sandbox({
    limits,
    tier,
    console: log,
    compiler: { onEvent: (event) => recorder.onEvent(event) },
  });
  const { ok, text } = await sandbox.run<string>(source, { filename: FILENAME, result: "text" }).then(
    (shown) => ({ ok: true, text: shown }),
    (error: unknown) => ({ ok: false, text: describe(error).trimEnd() }),
  );
  send({
    kind: "done",
    ok,
    text: text.slice(0, MAX_LINE_LENGTH),
    usage: sandbox.usage,
    report: recorder.finish(FILENAME),
  });
}

addEventListener("message", (event: MessageEvent<RunRequest>) => run(event.data));
