// The sandbox's side of `tappet repl`.
import type { MessagePort } from "node:worker_threads";
import { GuestError, InternalError } from "../sandbox/errors.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import type { LogLevel } from "../sandbox/types.ts";
import { FileModules } from "./file-modules.ts";
import type { Flags } from "./flags.ts";
import { asExpression, sandboxOptionsOf } from "./programs.ts";
import { describeError, describeUsage } from "./report.ts";

export interface ReplSetup {
  readonly flags: Flags;
  readonly root: string;
  /** Set to 1 by Ctrl-C. */
  readonly interrupt: Int32Array;
}

/** `null` only wakes the thread, to look at `interrupt`. */
type ReplInput = { readonly text: string; readonly isLast: boolean } | null;

export type ReplEvent =
  | { readonly kind: "line"; readonly level: LogLevel; readonly text: string }
  | { readonly kind: "fault"; readonly text: string }
  | { readonly kind: "done" | "incomplete" };

const FILENAME = "<repl>";

function isUnfinished(error: unknown, text: string): boolean {
  if (!(error instanceof GuestError) || error.code !== "syntax-error" || error.filename !== FILENAME) return false;
  const lines = text.trimEnd().split("\n");
  const isAtEnd = (error.line ?? 0) >= lines.length && (error.column ?? 0) > lines[lines.length - 1].length;
  return isAtEnd || /end of input|Unterminated (template|comment)|comment was not closed/i.test(error.message);
}

export function serveRepl(port: MessagePort, { flags, root, interrupt }: ReplSetup): void {
  const send = (event: ReplEvent): void => port.postMessage(event);
  let controller = new AbortController();
  const onPoll = (): void => {
    if (Atomics.exchange(interrupt, 0, 0) === 0) return;
    controller.abort("Interrupted");
    controller = new AbortController();
  };
  const sandbox = new Sandbox({
    ...sandboxOptionsOf(flags, new FileModules(root)),
    console: (level, text) => send({ kind: "line", level, text }),
    onError: (error) => send({ kind: "fault", text: describeError(error) }),
    onPoll,
  });

  port.on("message", async (input: ReplInput) => {
    onPoll();
    if (input === null) return;
    const options = { filename: FILENAME, result: "text", background: true, signal: controller.signal } as const;
    try {
      send({ kind: "line", level: "log", text: await sandbox.run(asExpression(input.text), options) });
    } catch (error) {
      if (error instanceof InternalError) throw error;
      if (!input.isLast && isUnfinished(error, input.text)) return send({ kind: "incomplete" });
      send({ kind: "fault", text: describeError(error) });
    }
    if (flags.stats) send({ kind: "line", level: "error", text: describeUsage(sandbox.usage) });
    send({ kind: "done" });
  });
}
