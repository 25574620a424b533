import type { Meter } from "../limits/meter.ts";
import { MAX_PATTERN_LENGTH } from "../syntax/source.ts";
import { compilePattern } from "./compiler.ts";
import { Flag } from "./flags.ts";
import { checkSyntax, MAX_NESTING } from "./parser.ts";
import type { Program } from "./program.ts";

const MAX_CACHED_BYTES = 1 << 22;
/** A larger program would push out all the others. */
const MAX_PROGRAM_BYTES = MAX_CACHED_BYTES / 4;
/** Room for the patterns of Unicode identifiers that parsers carry. */
const MAX_UNCOMPILED_LENGTH = 16_000;
const ENTRY_BYTES = 384;

/** What is known of one source text. */
class Entry {
  readonly source: string;
  /** By the flags that compiling reads. `null` where it is well formed, and not yet compiled. */
  readonly programs = new Map<number, Program | null>();
  bytes = 0;

  constructor(source: string) {
    // Joining copies the source, which may be a slice that keeps a huge string alive.
    this.source = [" ", source].join("").slice(1);
  }
}

/** Programs hold nothing of any sandbox, so all sandboxes share them, and the code that they have warmed up. */
class ProgramCache {
  /** Oldest first. The host keeps the hash of a guest's string, so a search by that is quicker than by a new key. */
  private readonly entries = new Map<string, Entry>();
  private bytes = 0;

  get(source: string, flags: number, meter: Meter): Program {
    if (source.length > MAX_PATTERN_LENGTH) return compilePattern(source, flags, meter);
    meter.tick(source.length);
    const entry = this.entries.get(source) ?? new Entry(source);
    let program = entry.programs.get(flags & Flag.Compiled);
    if (program) return program;
    program = compilePattern(entry.source, flags, meter);
    if (program.bytes <= MAX_PROGRAM_BYTES) this.add(entry, flags, program);
    return program;
  }

  check(source: string, flags: number, meter: Meter): void {
    const entry = this.entries.get(source) ?? new Entry(source);
    if (entry.programs.has(flags & Flag.Compiled)) return;
    checkSyntax(source, flags, meter);
    this.add(entry, flags, null);
  }

  private add(entry: Entry, flags: number, program: Program | null): void {
    this.remove(entry.source);
    entry.programs.set(flags & Flag.Compiled, program);
    entry.bytes += program?.bytes ?? ENTRY_BYTES + 2 * entry.source.length;
    this.entries.set(entry.source, entry);
    this.bytes += entry.bytes;
    if (this.bytes <= MAX_CACHED_BYTES) return;
    for (const oldest of this.entries.keys()) {
      if (this.bytes <= MAX_CACHED_BYTES / 2) break;
      this.remove(oldest);
    }
  }

  private remove(source: string): void {
    this.bytes -= this.entries.get(source)?.bytes ?? 0;
    this.entries.delete(source);
  }
}

const cache = new ProgramCache();

/** Throws a `PatternError` for a pattern that is malformed or too large. Watches the clock, and costs no fuel. */
export function programFor(source: string, flags: number, meter: Meter): Program {
  return cache.get(source, flags, meter);
}

/**
 * Whether `checkPattern` will do until the first match. It reads no clock as it goes, and knows neither the stated sizes
 * nor which Unicode properties the host has.
 */
export function canWaitToCompile(source: string, flags: number): boolean {
  if (source.length > MAX_UNCOMPILED_LENGTH || (flags & Flag.EitherUnicode && /\\[pq]/i.test(source))) return false;
  return source.length < MAX_NESTING || countOpeners(source) + 1 < MAX_NESTING;
}

function countOpeners(source: string): number {
  let count = 0;
  for (const opener of "([")
    for (let at = source.indexOf(opener); at >= 0; at = source.indexOf(opener, at + 1)) count++;
  return count;
}

/** Throws a `PatternError` for a malformed pattern, in a fraction of the time that compiling it takes. */
export function checkPattern(source: string, flags: number, meter: Meter): void {
  cache.check(source, flags, meter);
}
