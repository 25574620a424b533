// Text that a realm runs again and again keeps its bytecode and its feedback, and so can get hot. No fuel depends on this.
import type { CompiledScript } from "../bytecode/compile.ts";
import { Executable } from "../runtime/executable.ts";
import type { Realm } from "../runtime/realm.ts";

const MAX_TEXTS = 256;
/** It also bounds one search, since the host compares long texts of one length in full. */
const MAX_CHARACTERS = 1 << 20;
/**
 * Each run makes new prototypes, so shared feedback soon holds too many shapes. After this much work, a run does better
 * to warm up afresh.
 */
const MAX_FUEL_BETWEEN_RUNS = 10_000_000;

/** All but the text that decides what it compiles to. Both parts are compared by identity. */
export interface Reading {
  readonly kind: unknown;
  readonly filename: string | undefined;
}

interface Sighting {
  readonly reading: Reading;
  /** `null` until the text comes again. Most never do, and the first run's closures stay the only ones of their code. */
  executable: Executable | null;
  fuelUsed: number;
}

class RecentCode {
  readonly sightings = new Map<string, Sighting>();
  private characters = 0;

  add(text: string, sighting: Sighting): void {
    if (this.sightings.size === MAX_TEXTS || this.characters + text.length > MAX_CHARACTERS) this.clear();
    this.characters += text.length;
    this.sightings.set(text, sighting);
  }

  /** A census drops it all, so none of it counts against the limit. */
  trace(): void {
    this.clear();
  }

  private clear(): void {
    this.sightings.clear();
    this.characters = 0;
  }
}

function createRecentCode(): RecentCode {
  return new RecentCode();
}

/** The top level of `text`. The caller pays the fuel, since `compile` may not be called. */
export function executableFor(realm: Realm, text: string, reading: Reading, compile: () => CompiledScript): Executable {
  if (!realm.agent.cachesCode || text.length > MAX_CHARACTERS) return new Executable(realm, compile().template);
  const recent = realm.state(createRecentCode);
  const { fuelUsed } = realm.meter;
  const last = recent.sightings.get(text);
  if (last === undefined || last.reading.kind !== reading.kind || last.reading.filename !== reading.filename) {
    recent.add(text, { reading, executable: null, fuelUsed });
    return new Executable(realm, compile().template);
  }
  let { executable } = last;
  if (executable === null || fuelUsed - last.fuelUsed > MAX_FUEL_BETWEEN_RUNS)
    executable = new Executable(realm, executable?.template ?? compile().template);
  // Each parse of a tagged template has an object of its own.
  if (!executable.template.source.hasTaggedTemplates) last.executable = executable;
  last.fuelUsed = fuelUsed;
  return executable;
}
