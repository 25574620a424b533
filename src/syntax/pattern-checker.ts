import { RegExpSyntaxError, RegExpValidator } from "@eslint-community/regexpp";
import { MAX_PATTERN_LENGTH, type Tick } from "./source.ts";

const UNITS_PER_NAMESAKE = 8;

/** Finds the early errors of regular expression literals. */
export class PatternChecker {
  private readonly tick: Tick;
  private readonly validator: RegExpValidator;
  /** How many groups of the pattern so far have each name. */
  private readonly groupCounts = new Map<string, number>();

  constructor(tick: Tick) {
    this.tick = tick;
    this.validator = new RegExpValidator({ onCapturingGroupEnter: (_start, name) => this.noteGroup(name) });
  }

  faultOf(pattern: string, flags: string): string | null {
    if (pattern.length > MAX_PATTERN_LENGTH)
      return `Invalid regular expression: It is longer than ${MAX_PATTERN_LENGTH} characters`;
    this.tick(pattern.length);
    if (this.groupCounts.size > 0) this.groupCounts.clear();
    try {
      this.validator.validateFlags(flags);
      this.validator.validatePattern(pattern, 0, pattern.length, {
        unicode: flags.includes("u"),
        unicodeSets: flags.includes("v"),
      });
      return null;
    } catch (error) {
      if (error instanceof RegExpSyntaxError) return error.message;
      throw error;
    }
  }

  /** The validator compares each group with all its namesakes. */
  private noteGroup(name: string | null): void {
    if (name === null) return;
    const namesakes = this.groupCounts.get(name) ?? 0;
    this.groupCounts.set(name, namesakes + 1);
    this.tick(namesakes * UNITS_PER_NAMESAKE);
  }
}
