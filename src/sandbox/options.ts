// Checks what users pass as options, and fills in the defaults.
import { checkLimits, optionError } from "../limits/limits.ts";
import type { CallOptions, Language, RunOptions, SandboxOptions, ScriptOptions } from "./types.ts";

/** Gives `null` for a good value, else what was expected. */
type Check = (value: unknown) => string | null;
type Checks<Options> = { readonly [Name in keyof Options]-?: Check };

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function ofType(type: string): Check {
  return (value) => (typeof value === type ? null : `a ${type}`);
}

function oneOf(...choices: unknown[]): Check {
  return (value) => (choices.includes(value) ? null : `one of ${choices.map(show).join(", ")}`);
}

function acceptedBy(use: (text: string) => unknown, expected: string): Check {
  return (value) => {
    try {
      return typeof value === "string" && use(value) ? null : expected;
    } catch {
      return expected;
    }
  };
}

function nested(path: string, checks: Record<string, Check>): Check {
  return (value) => {
    checkOptions(value, checks, path);
    return null;
  };
}

function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

const finite: Check = (value) => (Number.isFinite(value) ? null : "a finite number");

const checkDeterminism = nested("deterministic", {
  seed: finite,
  now: (value) => (finite(value instanceof Date ? value.getTime() : value) === null ? null : "a number or a Date"),
});

function checkModules(value: unknown): string | null {
  const expected = "an object of sources by name, or { resolve, load }";
  if (!isRecord(value) || value instanceof Map) return expected;
  if (typeof value.load === "function") {
    return value.resolve === undefined || typeof value.resolve === "function" ? null : expected;
  }
  for (const [name, source] of Object.entries(value)) {
    if (typeof source !== "string") throw optionError(`modules.${name} must be source text, not ${show(source)}`);
  }
  return null;
}

function checkLimitsOption(value: unknown): null {
  checkLimits(value);
  return null;
}

const SANDBOX_CHECKS: Checks<SandboxOptions> = {
  limits: checkLimitsOption,
  globals: (value) => (isRecord(value) && !(value instanceof Map) ? null : "an object of values by name"),
  modules: checkModules,
  console: (value) =>
    typeof value === "function" ? null : "a function, such as (level, text) => console[level](text)",
  onError: ofType("function"),
  onPoll: ofType("function"),
  timeZone: acceptedBy((timeZone) => new Intl.DateTimeFormat("en", { timeZone }), 'a zone such as "Europe/Paris"'),
  locale: acceptedBy((locale) => new Intl.Locale(locale), 'a language tag such as "de-DE"'),
  deterministic: (value) => (typeof value === "boolean" ? null : checkDeterminism(value)),
  tier: oneOf("auto", "interpreter", "stress"),
  compiler: nested("compiler", {
    seed: finite,
    patience: (value) => (typeof value === "number" && value > 0 ? null : "a number above 0"),
    onEvent: ofType("function"),
    verify: ofType("boolean"),
    disabledPasses: (value) => (Symbol.iterator in Object(value) ? null : "a list of names"),
  }),
};

const SCRIPT_CHECKS: Checks<ScriptOptions> = { filename: ofType("string"), language: oneOf("js", "ts") };

const CALL_CHECKS: Checks<CallOptions> = {
  ...SCRIPT_CHECKS,
  limits: checkLimitsOption,
  signal: (value) => (isRecord(value) && typeof value.addEventListener === "function" ? null : "an AbortSignal"),
  background: ofType("boolean"),
  result: oneOf(true, false, "text"),
};

const RUN_CHECKS: Checks<RunOptions> = { ...SANDBOX_CHECKS, ...CALL_CHECKS };
const NO_OPTIONS: object = Object.freeze(Object.create(null));

/** The copy inherits nothing, so that what the host has added to `Object.prototype` is no option. */
function checkOptions(options: unknown, checks: Record<string, Check>, path = ""): object {
  if (options === undefined) return NO_OPTIONS;
  if (!isRecord(options)) throw optionError(`${path || "The options"} must be an object, not ${show(options)}`);
  const checked: Record<string, unknown> = Object.create(null);
  for (const name of Object.keys(options)) {
    const fullName = path === "" ? name : `${path}.${name}`;
    if (!Object.hasOwn(checks, name)) {
      throw optionError(`Unknown option ${fullName}. The options are ${Object.keys(checks).join(", ")}.`);
    }
    const value = options[name];
    const expected = value === undefined ? null : checks[name](value);
    if (expected !== null) throw optionError(`${fullName} must be ${expected}, not ${show(value)}`);
    checked[name] = value;
  }
  return checked;
}

export function checkSandboxOptions(options: unknown): SandboxOptions {
  return checkOptions(options, SANDBOX_CHECKS);
}

export function checkCallOptions(options: unknown): CallOptions {
  return checkOptions(options, CALL_CHECKS);
}

export function checkScriptOptions(options: unknown): ScriptOptions {
  return checkOptions(options, SCRIPT_CHECKS);
}

/** Parts the options of a one-off run into those of its sandbox and those of its call. */
export function splitRunOptions(options: unknown): [SandboxOptions, CallOptions] {
  const entries = Object.entries(checkOptions(options, RUN_CHECKS));
  return [
    Object.fromEntries(entries.filter(([name]) => Object.hasOwn(SANDBOX_CHECKS, name))),
    Object.fromEntries(entries.filter(([name]) => !Object.hasOwn(SANDBOX_CHECKS, name))),
  ];
}

export function checkText(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw optionError(`The ${name} must be a string, not ${show(value)}`);
}

export function languageOf({ language, filename = "" }: ScriptOptions, fallback: Language): Language {
  if (language !== undefined) return language;
  if (/\.[cm]?ts$/i.test(filename)) return "ts";
  return /\.[cm]?js$/i.test(filename) ? "js" : fallback;
}
