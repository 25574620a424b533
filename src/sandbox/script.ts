import { type CompiledScript, compileRun, compileScript } from "../bytecode/compile.ts";
import { executableFor } from "../interpreter/recent-code.ts";
import { compileHostText } from "../interpreter/shared-sources.ts";
import { Budget } from "../limits/budget.ts";
import { resolveLimits } from "../limits/limits.ts";
import { Meter } from "../limits/meter.ts";
import type { Executable } from "../runtime/executable.ts";
import type { Realm } from "../runtime/realm.ts";
import type { Tick } from "../syntax/source.ts";
import { SourceError } from "../syntax/syntax-error.ts";
import { syntaxError } from "./boundary/guest-errors.ts";
import { checkScriptOptions, checkText, languageOf } from "./options.ts";
import type { Language, ScriptOptions } from "./types.ts";

/** How a text is read: as the standard's script, or with what `run` adds. */
export type Goal = "script" | "run";

export const DEFAULT_FILENAME = "<anonymous>";

const COMPILERS = { script: compileScript, run: compileRun };

/** Kept outside the class, so that its public face is all that it has. */
const COMPILED = new WeakMap<Script, Map<Goal, CompiledScript>>();

/** @internal For parsing outside any sandbox: it watches the default time limit. */
export function defaultTick(): Tick {
  const meter = new Meter();
  meter.enter(new Budget(resolveLimits()));
  return (units) => meter.tick(units);
}

function compileFor(script: Script, goal: Goal, tick: Tick): CompiledScript {
  const known = COMPILED.get(script) as Map<Goal, CompiledScript>;
  const { source, filename, language } = script;
  const compiled = known.get(goal) ?? COMPILERS[goal](source, { filename, language, tick });
  known.set(goal, compiled);
  return compiled;
}

/** Source that is parsed once, for any number of sandboxes. A syntax error is thrown here, as a `GuestError`. */
export class Script {
  readonly source: string;
  readonly filename: string;
  readonly language: Language;

  constructor(source: string, options?: ScriptOptions) {
    const checked = checkScriptOptions(options);
    this.source = checkText("source", source);
    this.filename = checked.filename ?? DEFAULT_FILENAME;
    this.language = languageOf(checked, "js");
    COMPILED.set(this, new Map());

    const tick = defaultTick();
    const faults: SourceError[] = [];
    for (const goal of ["script", "run"] as const) {
      try {
        compileFor(this, goal, tick);
        return;
      } catch (error) {
        if (!(error instanceof SourceError)) throw error;
        faults.push(error);
      }
    }
    throw syntaxError(faults[faults[1].offset > faults[0].offset ? 1 : 0]);
  }
}

/** @internal Runs in a turn. */
export function compileSource(realm: Realm, source: string | Script, goal: Goal, options: ScriptOptions): Executable {
  if (typeof source !== "string") {
    const compiled = compileFor(source, goal, (units) => realm.meter.tick(units));
    return executableFor(realm, source.source, { kind: compiled, filename: source.filename }, () => {
      realm.meter.allocateLate(source.source.length);
      return compiled;
    });
  }
  const filename = options.filename ?? DEFAULT_FILENAME;
  const language = languageOf(options, goal === "run" ? "ts" : "js");
  realm.meter.charge(source.length);
  return executableFor(realm, source, { kind: `${goal} ${language}`, filename }, () =>
    compileHostText(realm, source, { goal, language, filename }, (tick) =>
      COMPILERS[goal](source, { filename, language, tick }),
    ),
  );
}
