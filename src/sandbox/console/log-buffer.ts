import type { LogLevel, LogLine } from "../types.ts";

export const MAX_LOG_LINES = 10_000;
export const MAX_LOG_CHARACTERS = 1_000_000;

/** The `logs` of one `tryRun`. */
export class LogBuffer {
  private readonly lines: LogLine[] = [];
  private room = MAX_LOG_CHARACTERS;
  private isCut = false;

  add(level: LogLevel, text: string): void {
    if (this.isCut) return;
    this.isCut = text.length > this.room || this.lines.length === MAX_LOG_LINES;
    // The copy lets go of any long text that the line shows a part of.
    if (this.lines.length < MAX_LOG_LINES) this.lines.push({ level, text: ` ${text.slice(0, this.room)}`.slice(1) });
    this.room -= text.length;
  }

  finish(): LogLine[] {
    const text = `The log was cut here: it keeps at most ${MAX_LOG_LINES} lines and ${MAX_LOG_CHARACTERS} characters`;
    return this.isCut ? [...this.lines, { level: "warn", text }] : this.lines.slice();
  }
}
