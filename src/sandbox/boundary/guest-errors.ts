// What the host is told of a guest's exceptions.
import { sourceOffsetAt } from "../../bytecode/function-code.ts";
import { isHostStackOverflow } from "../../process/host-stack.ts";
import { ERROR, GuestThrow } from "../../runtime/errors.ts";
import { get } from "../../runtime/objects.ts";
import { formatStack } from "../../runtime/stack-trace.ts";
import { textOf } from "../../runtime/strings.ts";
import { isObject, isString, type Value } from "../../runtime/values.ts";
import type { SourceError } from "../../syntax/syntax-error.ts";
import { placeOf } from "../code-frame.ts";
import { inspect } from "../console/inspect.ts";
import { GuestError, type GuestErrorCode, HostThrow } from "../errors.ts";
import type { Isolate } from "../isolate.ts";

/** Gives `undefined` where the guest's code throws or its value cannot cross. A limit goes through. */
function attempt<Result>({ realm }: Isolate, step: () => Result): Result | undefined {
  const { reentries } = realm.stack;
  try {
    return step();
  } catch (thrown) {
    if (!(thrown instanceof GuestThrow || thrown instanceof HostThrow || isHostStackOverflow(thrown))) throw thrown;
    realm.stack.reentries = reentries;
    return undefined;
  }
}

function textProperty(isolate: Isolate, value: Value, key: string): string | undefined {
  const found = isObject(value) ? attempt(isolate, () => get(isolate.realm, value, key)) : undefined;
  return isString(found) ? textOf(isolate.realm, found) : undefined;
}

/** Runs in a turn, under its limits: reading a thrown value can run guest code. */
export function describeThrow(isolate: Isolate, thrown: GuestThrow, code: GuestErrorCode): GuestError {
  const { realm } = isolate;
  const value = realm.root(thrown.value);
  const guestName = textProperty(isolate, value, "name") ?? "Error";
  const message = isString(value)
    ? textOf(realm, value)
    : (textProperty(isolate, value, "message") ?? attempt(isolate, () => inspect(realm, value)) ?? "");
  const copy = attempt(isolate, () => isolate.boundary.copyOut(value, "error"));
  let positions = ERROR.is(value) ? value.data.positions : [];
  if (positions.length === 0 && thrown.position !== null) positions = [thrown.position];
  const top = positions.at(0);
  const place = top === undefined ? null : placeOf(top.code.template.source, sourceOffsetAt(top.code, top.pc));
  // A module that did not compile or link has a position, but no code behind it.
  const isFaultInText = guestName === "SyntaxError" && top?.code.positions.length === 0;
  return new GuestError(message, {
    code: isFaultInText ? "syntax-error" : code,
    guestName,
    value: copy,
    guestStack: formatStack(positions),
    place,
  });
}

export function syntaxError({ message, source, offset }: SourceError): GuestError {
  const place = placeOf(source, offset);
  const guestStack = `    at ${place.filename}:${place.line}:${place.column}`;
  const value = new SyntaxError(message);
  return new GuestError(message, { code: "syntax-error", guestName: "SyntaxError", value, guestStack, place });
}

function errorWithoutPlace(code: GuestErrorCode, value: Error): GuestError {
  return new GuestError(value.message, { code, guestName: value.name, value, guestStack: "", place: null });
}

export function stackOverflowError(): GuestError {
  return errorWithoutPlace("guest-exception", new RangeError("Maximum call stack size exceeded"));
}

export function neverSettlesError(): GuestError {
  const message = "The guest is waiting for a promise that can never settle: no job, timer or host call is pending";
  return errorWithoutPlace("never-settles", new Error(message));
}
