import { formatFlags } from "../../regexp/flags.ts";
import { PatternError } from "../../regexp/pattern-error.ts";
import type { Program } from "../../regexp/program.ts";
import { canWaitToCompile, checkPattern, programFor } from "../../regexp/program-cache.ts";
import { abbreviate } from "../../runtime/describe.ts";
import { WORD_BYTES } from "../../runtime/layouts.ts";
import { textOf } from "../../runtime/strings.ts";
import type { JSString } from "../../runtime/values.ts";
import type { RegExpState } from "./state.ts";

const PATTERN_BYTES = 8 * WORD_BYTES;

/** The internal slots of a RegExp. No guest sees them change, so all the objects from one literal share them. */
export class Pattern {
  readonly source: JSString;
  readonly flags: number;
  /** Of the realm that made the object. */
  readonly home: RegExpState;
  /** False for an instance of a subclass, which `compile` refuses. */
  readonly hasLegacyFeatures: boolean;
  private compiled: Program | null = null;

  constructor(source: JSString, flags: number, home: RegExpState, hasLegacyFeatures: boolean) {
    this.source = source;
    this.flags = flags;
    this.home = home;
    this.hasLegacyFeatures = hasLegacyFeatures;
    home.realm.meter.allocate(PATTERN_BYTES);
  }

  /** Compiled when first needed, since libraries make many patterns that never run. That may throw, and run a census. */
  get program(): Program {
    return this.compiled ?? this.compile();
  }

  /** Throws a `SyntaxError` if it is malformed. The parser has seen to that for a literal. */
  check(isLiteral: boolean): void {
    const { realm } = this.home;
    const text = textOf(realm, this.source);
    try {
      if (!canWaitToCompile(text, this.flags)) this.compile();
      else if (!isLiteral) checkPattern(text, this.flags, realm.meter);
    } catch (error) {
      throw this.toGuestError(error);
    }
  }

  private compile(): Program {
    const { realm } = this.home;
    try {
      this.compiled = programFor(textOf(realm, this.source), this.flags, realm.meter);
    } catch (error) {
      throw this.toGuestError(error);
    }
    realm.meter.allocateLate(this.compiled.bytes);
    return this.compiled;
  }

  private toGuestError(error: unknown): unknown {
    if (!(error instanceof PatternError)) return error;
    const { realm } = this.home;
    const literal = `/${abbreviate(textOf(realm, this.source))}/${formatFlags(this.flags)}`;
    return realm.syntaxError(`Invalid regular expression: ${literal}: ${error.message}`);
  }
}
