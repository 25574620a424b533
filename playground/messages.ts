// What the page and its worker tell each other.
import type { Limits, LogLevel, Tier, Usage } from "../src/index.ts";
import type { Report } from "../src/inspector/report.ts";

export interface RunRequest {
  readonly source: string;
  readonly limits: Limits;
  readonly tier: Tier;
}

export type WorkerMessage =
  | { readonly kind: "log"; readonly level: LogLevel; readonly text: string }
  | {
      readonly kind: "done";
      readonly ok: boolean;
      readonly text: string;
      readonly usage: Usage;
      readonly report: Report;
    };
