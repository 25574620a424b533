// A host often gives every sandbox the same library, as a module or as text. It is parsed for the first two only.
import type { CompiledScript } from "../bytecode/compile.ts";
import { BoundedCache } from "../process/bounded-cache.ts";
import type { Realm } from "../runtime/realm.ts";
import type { Goal, Language, Tick } from "../syntax/source.ts";
import { compileMetered } from "./scripts.ts";

const MAX_BYTES = 16 * 2 ** 20;
/** Shorter text is parsed in less time than a sandbox is made. */
const MIN_LENGTH = 2000;
const ENTRY_BYTES = 200;

/** With the text, all that decides what it compiles to. */
export interface HostReading {
  readonly goal: Goal;
  readonly language: Language;
  readonly filename: string;
}

interface Parsed {
  readonly text: string;
  readonly compiled: CompiledScript;
}

/** By length and reading. `null` after the first sighting, so that a process that runs one text keeps none. */
const sources = new BoundedCache<Parsed | null>(MAX_BYTES);

/** As `compileMetered`, for text from the host. */
export function compileHostText<Compiled extends CompiledScript>(
  realm: Realm,
  text: string,
  { goal, language, filename }: HostReading,
  compile: (tick: Tick) => Compiled,
): Compiled {
  const { agent, meter } = realm;
  // Parsing counts against the memory limit, so a run that must repeat always parses.
  if (text.length < MIN_LENGTH || !agent.cachesCode || agent.host.isDeterministic)
    return compileMetered(realm, text.length, compile);
  const key = [text.length, goal, language, filename].join();
  const known = sources.get(key);
  if (known?.text === text) {
    meter.reserve(known.compiled.source.bytes);
    return known.compiled as Compiled;
  }
  const compiled = compileMetered(realm, text.length, compile);
  // A script may run twice in one realm, where each parse of a tagged template has an object of its own.
  const isKept = known !== undefined && (goal === "module" || !compiled.source.hasTaggedTemplates);
  if (isKept) keep(key, { text, compiled });
  else sources.set(key, null, ENTRY_BYTES + 2 * key.length);
  return compiled;
}

/** Its functions get their bytecode as they are first called, so it is weighed again each time. */
function keep(key: string, parsed: Parsed): void {
  const { source } = parsed.compiled;
  const weigh = (): void => sources.set(key, parsed, ENTRY_BYTES + 2 * key.length + source.bytes + source.codeBytes);
  weigh();
  source.onGrowth = () => {
    if (sources.get(key) === parsed) weigh();
  };
}
