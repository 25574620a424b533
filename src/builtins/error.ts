// https://tc39.es/ecma262/#sec-error-objects, and V8's stack trace API.
import { peek } from "../runtime/access.ts";
import { createArray } from "../runtime/array-storage.ts";
import type { Position } from "../runtime/call-points.ts";
import { toJSString } from "../runtime/conversions.ts";
import {
  builtinClass,
  constant,
  type IntrinsicDefinition,
  method,
  type PropertyDefinition,
} from "../runtime/definitions.ts";
import { Descriptor } from "../runtime/descriptor.ts";
import {
  createError,
  DEFAULT_STACK_TRACE_LIMIT,
  ERROR,
  type JSError,
  stackText,
  stackTraceLimit,
} from "../runtime/errors.ts";
import { iterableToList } from "../runtime/iteration.ts";
import { addProperty } from "../runtime/named-properties.ts";
import type { ConstructCall } from "../runtime/natives.ts";
import { definePropertyOrThrow, get, getPrototypeFromConstructor, hasProperty } from "../runtime/objects.ts";
import { Flags } from "../runtime/property.ts";
import type { Realm } from "../runtime/realm.ts";
import { concatenate } from "../runtime/strings.ts";
import { argumentAt, isClosure, isObject, type JSFunction, type Value } from "../runtime/values.ts";

const ERROR_FUEL = 64;
/** How far down the stack to look for the function at which a trace is to start. */
const MAX_SKIPPED_FRAMES = 32;

/** The stack, without the innermost call of `callee` and what that called. */
function positionsBelow(realm: Realm, callee: Value): Position[] {
  const limit = stackTraceLimit(realm);
  if (!isClosure(callee)) return realm.stack.positions(limit);
  const positions = realm.stack.positions(limit + MAX_SKIPPED_FRAMES);
  const first = positions.findIndex(({ code }) => code.template === callee.data.template) + 1;
  return positions.slice(first, first + limit);
}

/** The steps that all error constructors share. The error stays rooted. */
function constructError(realm: Realm, name: string, newTarget: JSFunction, message: Value, options: Value): JSError {
  realm.meter.charge(ERROR_FUEL);
  const prototype = realm.root(getPrototypeFromConstructor(realm, newTarget, `${name}.prototype`));
  const text = message === undefined ? undefined : toJSString(realm, message);
  const error = realm.root(createError(realm, prototype, text, positionsBelow(realm, newTarget)));
  if (isObject(options) && hasProperty(realm, options, "cause")) {
    addProperty(realm, error, "cause", get(realm, options, "cause"), Flags.Method);
  }
  return error;
}

function errorClass(
  name: string,
  length: number,
  construct: ConstructCall,
  statics: readonly PropertyDefinition[] = [],
  members: readonly PropertyDefinition[] = [],
): IntrinsicDefinition[] {
  return builtinClass({
    name,
    length,
    construct,
    callList: (realm, _receiver, values, callee) => construct(realm, values, callee, callee),
    ...(name === "Error" ? {} : { parent: "Error" }),
    statics,
    members: [constant("name", name, Flags.Method), constant("message", "", Flags.Method), ...members],
  });
}

function simpleConstructor(name: string): ConstructCall {
  return (realm, values, newTarget) =>
    constructError(realm, name, newTarget, argumentAt(values, 0), argumentAt(values, 1));
}

/** https://tc39.es/ecma262/#sec-nativeerror-object-structure */
function nativeErrorClass(name: string): IntrinsicDefinition[] {
  return errorClass(name, 1, simpleConstructor(name));
}

const captureStackTrace = method("captureStackTrace", 2, (realm, _receiver, object, below) => {
  if (!isObject(object)) throw realm.typeError(`Invalid argument ${realm.describe(object)}`);
  realm.meter.charge(ERROR_FUEL);
  const positions = positionsBelow(realm, below);
  realm.meter.tick(64 * positions.length);
  const text = stackText(realm, object, peek(realm, object, "message"), positions);
  definePropertyOrThrow(realm, object, "stack", Descriptor.of(text, Flags.Method));
  if (ERROR.is(object)) object.data.positions = positions;
  return undefined;
});

const toString = method("toString", 0, (realm, receiver) => {
  if (!isObject(receiver)) {
    throw realm.typeError(
      `Method Error.prototype.toString called on incompatible receiver ${realm.describe(receiver)}`,
    );
  }
  const givenName = get(realm, receiver, "name");
  const name = realm.root(givenName === undefined ? "Error" : toJSString(realm, givenName));
  const givenMessage = get(realm, receiver, "message");
  const message = givenMessage === undefined ? "" : toJSString(realm, givenMessage);
  if (name === "" || message === "") return name || message;
  return concatenate(realm, concatenate(realm, name, ": "), message);
});

export const ERROR_INTRINSICS: readonly IntrinsicDefinition[] = [
  ...errorClass(
    "Error",
    1,
    simpleConstructor("Error"),
    [
      method("isError", 1, (_realm, _receiver, value) => ERROR.is(value)),
      captureStackTrace,
      constant("stackTraceLimit", DEFAULT_STACK_TRACE_LIMIT, Flags.Default),
    ],
    [toString],
  ),
  ...["EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"].flatMap(nativeErrorClass),
  ...errorClass("AggregateError", 2, (realm, values, newTarget) => {
    const error = constructError(realm, "AggregateError", newTarget, argumentAt(values, 1), argumentAt(values, 2));
    const errors = iterableToList(realm, argumentAt(values, 0));
    addProperty(realm, error, "errors", createArray(realm, errors), Flags.Method);
    return error;
  }),
  ...errorClass("SuppressedError", 3, (realm, values, newTarget) => {
    const error = constructError(realm, "SuppressedError", newTarget, argumentAt(values, 2), undefined);
    addProperty(realm, error, "error", argumentAt(values, 0), Flags.Method);
    addProperty(realm, error, "suppressed", argumentAt(values, 1), Flags.Method);
    return error;
  }),
];
