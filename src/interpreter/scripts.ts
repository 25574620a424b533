// Running top-level code: scripts, `eval` and the text of dynamic functions.
import {
  type CompiledScript,
  type CompileOptions,
  compileDynamicFunction,
  compileEval,
  compileScript,
} from "../bytecode/compile.ts";
import type { SourceFile } from "../bytecode/function-code.ts";
import { Position } from "../runtime/call-points.ts";
import { call } from "../runtime/calls.ts";
import type { Census } from "../runtime/census.ts";
import { createClosure, GLOBAL_SCOPE } from "../runtime/closures.ts";
import { createError, GuestThrow } from "../runtime/errors.ts";
import { Executable } from "../runtime/executable.ts";
import type { Realm } from "../runtime/realm.ts";
import { ownString } from "../runtime/strings.ts";
import type { JSFunction, Scope, Value } from "../runtime/values.ts";
import type { EvalSite } from "../syntax/analyze.ts";
import { BYTES_PER_UNIT, type Tick } from "../syntax/source.ts";
import { SourceError } from "../syntax/syntax-error.ts";
import { executableFor } from "./recent-code.ts";

const RESERVATION_BYTES = 1 << 16;
const CHARACTERS_PER_MS = 50_000;

/** Shows a census the syntax tree and the tables of a compilation under way. */
class Footprint {
  bytes = 0;

  trace(census: Census): void {
    census.add(this.bytes);
  }
}

/** A place in text that has no bytecode, for a stack trace. */
function positionIn(source: SourceFile, offset: number): Position {
  const code = compileScript("").template.compile(() => {});
  const template = { ...code.template, source, start: offset, compile: () => code };
  return new Position({ ...code, template, positions: new Int32Array(0) }, 0);
}

/** A guest `SyntaxError` whose stack points into the text at fault. */
export function syntaxErrorAt(realm: Realm, message: string, source: SourceFile, offset: number): GuestThrow {
  const prototype = realm.intrinsic("SyntaxError.prototype");
  return new GuestThrow(createError(realm, prototype, ownString(realm, message), [positionIn(source, offset)]));
}

/**
 * Compiles text that a guest supplied or asked for, under its time and memory limits. The fuel, one unit for each
 * character, and a `SourceError` are the caller's to handle.
 */
export function compileMetered<Compiled extends CompiledScript>(
  realm: Realm,
  length: number,
  compile: (tick: Tick) => Compiled,
): Compiled {
  const { meter } = realm;
  const { budget } = meter;
  const { marginMs } = budget;
  const mark = realm.markRoots();
  const footprint = realm.root(new Footprint());
  let unreserved = 0;
  try {
    // The parser cannot be stopped within a token, and the rest of the text may be one.
    meter.keepInHand(length / CHARACTERS_PER_MS);
    if (budget.marginMs > marginMs) meter.checkClock();
    const compiled = compile((units) => {
      meter.tick(units);
      unreserved += units * BYTES_PER_UNIT;
      if (unreserved < RESERVATION_BYTES) return;
      meter.reserve(unreserved);
      footprint.bytes += unreserved;
      unreserved = 0;
    });
    // What it keeps includes code that only a later call will generate.
    meter.reserve(Math.max(0, compiled.source.bytes - footprint.bytes));
    return compiled;
  } finally {
    budget.marginMs = marginMs;
    realm.releaseRoots(mark);
  }
}

/** For text from the guest. `kind` stands for all else that `compile` depends on. */
function compileOrThrow(
  realm: Realm,
  text: string,
  kind: unknown,
  compile: (options: CompileOptions) => CompiledScript,
): Executable {
  const referrer = realm.stack.positions(1).at(0)?.code.template.source.referrer;
  realm.meter.charge(text.length);
  try {
    return executableFor(realm, text, { kind, filename: referrer }, () =>
      compileMetered(realm, text.length, (tick) => compile({ tick, referrer })),
    );
  } catch (error) {
    throw error instanceof SourceError ? realm.syntaxError(error.message) : error;
  }
}

/** Gives the completion value. Where the template is async, which only `compileRun` gives, it is a promise of it. */
export function runTopLevel(executable: Executable, scope: Scope = GLOBAL_SCOPE): Value {
  const { realm } = executable;
  return call(realm, createClosure(executable, scope), realm.globalObject);
}

export function runScript(realm: Realm, { template }: CompiledScript): Value {
  return runTopLevel(new Executable(realm, template));
}

export function evaluateIndirectly(realm: Realm, text: string): Value {
  return runTopLevel(compileOrThrow(realm, text, null, (options) => compileEval(text, null, options)));
}

export function evaluateDirectly(realm: Realm, text: string, scope: Scope, site: EvalSite): Value {
  return runTopLevel(
    compileOrThrow(realm, text, site, (options) => compileEval(text, site, options)),
    scope,
  );
}

export function createDynamicFunction(
  realm: Realm,
  isAsync: boolean,
  isGenerator: boolean,
  parameters: string,
  body: string,
): JSFunction {
  const prefix = `${isAsync ? "async " : ""}function${isGenerator ? "*" : ""}` as const;
  const executable = compileOrThrow(realm, parameters + body, `${prefix} ${parameters.length}`, (options) =>
    compileDynamicFunction(prefix, parameters, body, options),
  );
  return runTopLevel(executable) as JSFunction;
}
