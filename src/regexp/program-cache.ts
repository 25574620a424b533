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
const ENTRY_BYTES = 128;

/** Joining copies the source, which may be a slice that keeps a huge string alive. */
function keyOf(source: string, flags: number): string {
  return [String.fromCharCode(flags & Flag.Compiled), source].join("");
}

function bytesOf(key: string, program: Program | null): number {
  return program?.bytes ?? ENTRY_BYTES + 2 * key.length;
}

/** Programs hold nothing of any sandbox, so all sandboxes share them, and the code that they have warmed up. */
class ProgramCache {
  /** Oldest first. `null` for a pattern that is well formed, and not yet compiled. */
  private readonly programs = new Map<string, Program | null>();
  private bytes = 0;

  get(source: string, flags: number, meter: Meter): Program {
    if (source.length > MAX_PATTERN_LENGTH) return compilePattern(source, flags, meter);
    meter.tick(source.length);
    const key = keyOf(source, flags);
    let program = this.programs.get(key);
    if (program) return program;
    program = compilePattern(key.slice(1), flags, meter);
    this.remove(key);
    if (program.bytes <= MAX_PROGRAM_BYTES) this.add(key, program);
    return program;
  }

  check(source: string, flags: number, meter: Meter): void {
    const key = keyOf(source, flags);
    if (this.programs.has(key)) return;
    checkSyntax(source, flags, meter);
    this.add(key, null);
  }

  private add(key: string, program: Program | null): void {
    this.programs.set(key, program);
    this.bytes += bytesOf(key, program);
    if (this.bytes <= MAX_CACHED_BYTES) return;
    for (const oldest of this.programs.keys()) {
      if (this.bytes <= MAX_CACHED_BYTES / 2) break;
      this.remove(oldest);
    }
  }

  private remove(key: string): void {
    const program = this.programs.get(key);
    if (program === undefined) return;
    this.programs.delete(key);
    this.bytes -= bytesOf(key, program);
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
  return source.length < MAX_NESTING || source.split(/[([]/).length < MAX_NESTING;
}

/** Throws a `PatternError` for a malformed pattern, in a fraction of the time that compiling it takes. */
export function checkPattern(source: string, flags: number, meter: Meter): void {
  cache.check(source, flags, meter);
}
