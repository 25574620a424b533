export const enum Status {
  Done = 0,
  GuestError = 1,
  WrongCall = 2,
  LimitReached = 3,
  /** A fault in Tappet itself, as in sysexits.h. */
  InternalError = 70,
}

/** The command was called wrongly, or a file cannot be read. The message is one line. */
export class UsageError extends Error {}
