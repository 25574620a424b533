import { isHostStackOverflow } from "../process/host-stack.ts";
import { peek } from "./access.ts";
import type { Position } from "./call-points.ts";
import { stackOverflow } from "./call-stack.ts";
import type { Census } from "./census.ts";
import { addProperty } from "./named-properties.ts";
import { ObjectClass } from "./object-class.ts";
import { Flags } from "./property.ts";
import { createSpecial } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import { formatStack } from "./stack-trace.ts";
import { ownString, textOf } from "./strings.ts";
import { isString, type JSObject, type JSString, type SpecialObject, type Value } from "./values.ts";

/** A guest exception on its way up the host's stack. A guest `catch` takes nothing else. */
export class GuestThrow {
  readonly value: Value;
  /** The `throw` statement, if it came from one. */
  readonly position: Position | null;

  constructor(value: Value, position: Position | null = null) {
    this.value = value;
    this.position = position;
  }
}

/** For a `catch` in the engine: gives the guest's exception, and throws on what a guest must not see, such as a limit. */
export function caught(realm: Realm, thrown: unknown): Value {
  if (thrown instanceof GuestThrow) return thrown.value;
  if (isHostStackOverflow(thrown)) return stackOverflow(realm).value;
  throw thrown;
}

export class ErrorData {
  /** Where it was made, innermost first. */
  positions: readonly Position[];

  constructor(positions: readonly Position[]) {
    this.positions = positions;
  }

  trace(census: Census): void {
    census.add(64 + 48 * this.positions.length);
    for (const { code } of this.positions) census.visit(code.template.source);
  }
}

export const ERROR = new ObjectClass<ErrorData>("Error");
export type JSError = SpecialObject<ErrorData>;

export const DEFAULT_STACK_TRACE_LIMIT = 10;
const MAX_STACK_TRACE_LIMIT = 200;
const MAX_HEADER_LENGTH = 4096;

/** How many frames a trace takes: `Error.stackTraceLimit`, within reason. */
export function stackTraceLimit(realm: Realm): number {
  const limit = peek(realm, realm.intrinsic("Error"), "stackTraceLimit");
  return typeof limit === "number"
    ? Math.max(0, Math.min(limit | 0 || (limit > 0 ? MAX_STACK_TRACE_LIMIT : 0), MAX_STACK_TRACE_LIMIT))
    : DEFAULT_STACK_TRACE_LIMIT;
}

/** The text of a `stack` property. Runs no guest code. */
export function stackText(realm: Realm, error: JSObject, message: Value, positions: readonly Position[]): JSString {
  const name = peek(realm, error, "name");
  const parts = [isString(name) ? name : "Error", isString(message) ? message : ""];
  const header = parts
    .map((part) => textOf(realm, part).slice(0, MAX_HEADER_LENGTH))
    .filter((part) => part !== "")
    .join(": ");
  return ownString(realm, positions.length === 0 ? header : `${header}\n${formatStack(positions)}`);
}

/** An error with its `stack`, and its `message` if there is one. */
export function createError(
  realm: Realm,
  prototype: JSObject,
  message: JSString | undefined,
  positions: readonly Position[] = realm.stack.positions(stackTraceLimit(realm)),
): JSError {
  realm.meter.tick(64 * positions.length);
  realm.meter.allocate(48 * positions.length);
  const error = createSpecial(realm, ERROR, prototype, new ErrorData(positions));
  addProperty(realm, error, "stack", stackText(realm, error, message, positions), Flags.Method);
  if (message !== undefined) addProperty(realm, error, "message", message, Flags.Method);
  return error;
}
