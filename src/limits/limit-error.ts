import { nameErrorClass } from "./name-error.ts";

export type LimitKind = "time" | "fuel" | "memory";
export type ClockKind = "wall" | "cpu";

/** A limit was spent. No guest `catch` or `finally` runs for it. */
export class LimitError extends Error {
  static {
    nameErrorClass(LimitError, "LimitError");
  }

  declare readonly name: "LimitError";
  readonly code: `${LimitKind}-limit`;
  readonly limit: LimitKind;
  /** Which clock ran out, for a time limit. */
  readonly clock: ClockKind | undefined;
  /** Where the guest was, one frame a line. */
  readonly guestStack: string;

  constructor(message: string, limit: LimitKind, guestStack = "", clock?: ClockKind) {
    super(message);
    this.code = `${limit}-limit`;
    this.limit = limit;
    this.clock = clock;
    this.guestStack = guestStack;
  }
}
