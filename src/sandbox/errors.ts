import { nameErrorClass } from "../limits/name-error.ts";

/** `"never-settles"` is a `run` that waits for a promise which nothing is left to settle. */
export type GuestErrorCode = "guest-exception" | "syntax-error" | "unhandled-rejection" | "never-settles";

/** A place in guest source. */
export interface SourcePlace {
  readonly filename: string;
  readonly line: number;
  readonly column: number;
  readonly codeFrame: string;
}

export interface GuestErrorDetails {
  readonly code: GuestErrorCode;
  readonly guestName: string;
  readonly value: unknown;
  readonly guestStack: string;
  readonly place: SourcePlace | null;
}

/** The guest threw something that it did not catch, or its source is not valid. */
export class GuestError extends Error {
  static {
    nameErrorClass(GuestError, "GuestError");
  }

  declare readonly name: "GuestError";
  readonly code: GuestErrorCode;
  /** The `name` of what was thrown, such as `"TypeError"`. `"Error"` where it has none. */
  readonly guestName: string;
  /** A copy of what was thrown. `undefined` where that cannot cross. */
  readonly value: unknown;
  /** Where the guest was, one frame a line. */
  readonly guestStack: string;
  readonly filename: string | undefined;
  /** From 1. `undefined` where no guest code was running. */
  readonly line: number | undefined;
  /** From 1. */
  readonly column: number | undefined;
  /** The lines around the fault, with a caret under it. Empty where there is no line. */
  readonly codeFrame: string;

  constructor(message: string, details: GuestErrorDetails) {
    super(message);
    this.code = details.code;
    this.guestName = details.guestName;
    this.value = details.value;
    this.guestStack = details.guestStack;
    this.filename = details.place?.filename;
    this.line = details.place?.line;
    this.column = details.place?.column;
    this.codeFrame = details.place?.codeFrame ?? "";
  }
}

/** A fault in Tappet itself. The sandbox is disposed, and `cause` is what went wrong. */
export class InternalError extends Error {
  static {
    nameErrorClass(InternalError, "InternalError");
  }

  declare readonly name: "InternalError";
  readonly code = "internal-error";

  constructor(cause: unknown) {
    super(`Tappet failed, and the sandbox is disposed: ${cause instanceof Error ? cause.message : "unknown"}`, {
      cause,
    });
  }
}

function withCode<Base extends Error>(error: Base, code: string): Base & { readonly code: string } {
  return Object.assign(error, { code });
}

export function crossingError(message: string): TypeError {
  return withCode(new TypeError(message), "cannot-cross");
}

export function disposedError(): Error {
  return withCode(new Error("The sandbox is disposed"), "disposed");
}

/** Carries a host exception through the engine, which would otherwise take it for a fault of its own. */
export class HostThrow {
  readonly error: unknown;

  constructor(error: unknown) {
    this.error = error;
  }
}

/** What a guest threw goes back in under its own name. */
export function nameForGuest(error: Error): string {
  return String(error instanceof GuestError ? error.guestName : error.name);
}
