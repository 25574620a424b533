// Runs one test in each mode that it asks for, as the suite's INTERPRETING.md says.
import { basename, join } from "node:path";
import { PromiseState } from "../../src/builtins/control/promises.ts";
import { type CompiledScript, compileModule, compileScript } from "../../src/bytecode/compile.ts";
import { importModule } from "../../src/interpreter/modules/imports.ts";
import { runScript } from "../../src/interpreter/scripts.ts";
import type { Tier } from "../../src/jit/compiler.ts";
import { toString } from "../../src/runtime/conversions.ts";
import { GuestThrow } from "../../src/runtime/errors.ts";
import { getV } from "../../src/runtime/objects.ts";
import type { Realm } from "../../src/runtime/realm.ts";
import { isObject, type Value } from "../../src/runtime/values.ts";
import { SourceError } from "../../src/syntax/syntax-error.ts";
import { reasonToLeaveOut } from "./scope.ts";
import { readTestFile, readText, type TestFile } from "./test-file.ts";
import { TestHost } from "./test-host.ts";

export interface Settings {
  readonly root: string;
  readonly harness: string;
  readonly tier: Tier;
}

export interface Outcome {
  readonly status: "passed" | "failed" | "left out";
  /** Why it failed, or was left out. */
  readonly detail: string;
  readonly calledFunctions?: number;
  readonly completedFunctions?: number;
  readonly elapsedMs?: number;
}

type Mode = "sloppy" | "strict" | "module";

/** How a run ended, if not normally. */
interface Thrown {
  readonly isEarly: boolean;
  readonly type: string;
  readonly message: string;
}

const ASYNC_SUCCESS = "Test262:AsyncTestComplete";
const ASYNC_FAILURE = "Test262:AsyncTestFailure";
const MAX_DETAIL_LENGTH = 300;
const compiledIncludes = new Map<string, CompiledScript>();

function modesOf({ flags }: TestFile): Mode[] {
  if (flags.includes("module")) return ["module"];
  if (flags.includes("onlyStrict")) return ["strict"];
  return flags.includes("noStrict") || flags.includes("raw") ? ["sloppy"] : ["sloppy", "strict"];
}

function includesOf({ flags, includes }: TestFile): string[] {
  if (flags.includes("raw")) return [];
  return ["assert.js", "sta.js", ...(flags.includes("async") ? ["doneprintHandle.js"] : []), ...includes];
}

function compileInclude(filename: string): CompiledScript {
  const compiled = compiledIncludes.get(filename) ?? compileScript(readText(filename), { filename });
  compiledIncludes.set(filename, compiled);
  return compiled;
}

function compileTest({ path: filename, text }: TestFile, mode: Mode): CompiledScript | SourceError {
  try {
    if (mode === "module") return compileModule(text, { filename });
    return compileScript(mode === "strict" ? `"use strict";\n${text}` : text, { filename });
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

function describeThrown(realm: Realm, value: Value): Thrown {
  if (!isObject(value)) return { isEarly: false, type: "value", message: realm.describe(value) };
  const type = toString(realm, getV(realm, getV(realm, value, "constructor") ?? value, "name"));
  return { isEarly: false, type, message: toString(realm, getV(realm, value, "message")) };
}

function execute(host: TestHost, test: TestFile, mode: Mode, harness: string): Thrown | null {
  const { realm } = host;
  const compiled = compileTest(test, mode);
  if (compiled instanceof SourceError) return { isEarly: true, type: "SyntaxError", message: compiled.message };
  try {
    for (const name of includesOf(test)) runScript(realm, compileInclude(join(harness, name)));
    const loading = mode === "module" ? realm.root(importModule(realm, `./${basename(test.path)}`, test.path)) : null;
    if (loading === null) runScript(realm, compiled);
    host.runJobs();
    if (loading?.data.state === PromiseState.Pending) throw realm.typeError("The module never finished");
    return loading?.data.state === PromiseState.Rejected ? describeThrown(realm, loading.data.result) : null;
  } catch (thrown) {
    if (thrown instanceof GuestThrow) return describeThrown(realm, thrown.value);
    throw thrown;
  }
}

function judge({ negative, flags }: TestFile, thrown: Thrown | null, printed: readonly string[]): string | null {
  const found = thrown === null ? "no error" : `${thrown.isEarly ? "early " : ""}${thrown.type}: ${thrown.message}`;
  if (negative !== null) {
    const isExpected = thrown?.type === negative.type && thrown.isEarly === (negative.phase === "parse");
    return isExpected ? null : `expected a ${negative.type} at ${negative.phase}, but found ${found}`;
  }
  if (thrown !== null) return found;
  if (!flags.includes("async")) return null;
  const failure = printed.find((line) => line.startsWith(ASYNC_FAILURE));
  return failure ?? (printed.includes(ASYNC_SUCCESS) ? null : "$DONE was never called");
}

function runModes({ harness, tier }: Settings, test: TestFile): Outcome {
  const counts = { calledFunctions: 0, completedFunctions: 0 };
  for (const mode of modesOf(test)) {
    const host = new TestHost(tier);
    const fault = judge(test, execute(host, test, mode, harness), host.printed);
    counts.calledFunctions += host.compiler.statistics.calledFunctions;
    counts.completedFunctions += host.compiler.statistics.completedFunctions;
    if (fault !== null) return { status: "failed", detail: `(${mode}) ${oneLine(fault)}`, ...counts };
  }
  return { status: "passed", detail: "", ...counts };
}

function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, " ").slice(0, MAX_DETAIL_LENGTH);
}

export function runTest(settings: Settings, path: string): Outcome {
  try {
    const test = readTestFile(join(settings.root, path));
    const reason = reasonToLeaveOut(test);
    return reason === null ? runModes(settings, test) : { status: "left out", detail: reason };
  } catch (error) {
    const stack = error instanceof Error ? String(error.stack) : "A guest's exception could not be described";
    return { status: "failed", detail: oneLine(`host ${stack.replaceAll(/file:\S*\//g, "")}`) };
  }
}
