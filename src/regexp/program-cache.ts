import type { Meter } from "../limits/meter.ts";
import { compilePattern } from "./compiler.ts";
import { Flag } from "./flags.ts";
import type { Program } from "./program.ts";

const MAX_CACHED_BYTES = 1 << 22;
/** Room for the patterns of Unicode identifiers that parsers carry. The host hashes a much longer key by its length alone. */
const MAX_CACHED_LENGTH = 16_000;

/** Programs hold nothing of any sandbox, so all sandboxes share them, and the code that they have warmed up. */
class ProgramCache {
  /** Oldest first. */
  private readonly programs = new Map<string, Program>();
  private bytes = 0;

  get(source: string, flags: number, meter: Meter): Program {
    if (source.length > MAX_CACHED_LENGTH) return compilePattern(source, flags, meter);
    // Joining copies the source, which may be a slice that keeps a huge string alive.
    const key = [String.fromCharCode(flags & Flag.Compiled), source].join("");
    let program = this.programs.get(key);
    if (program !== undefined) return program;
    program = compilePattern(key.slice(1), flags, meter);
    this.programs.set(key, program);
    this.bytes += program.bytes;
    if (this.bytes > MAX_CACHED_BYTES) this.evictHalf();
    return program;
  }

  private evictHalf(): void {
    for (const [key, program] of this.programs) {
      if (this.bytes <= MAX_CACHED_BYTES / 2) break;
      this.programs.delete(key);
      this.bytes -= program.bytes;
    }
  }
}

const cache = new ProgramCache();

/** Throws a `PatternError` for a pattern that is malformed or too large. Watches the clock, and costs no fuel. */
export function programFor(source: string, flags: number, meter: Meter): Program {
  return cache.get(source, flags, meter);
}
