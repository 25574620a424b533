// Expands the rules of a grammar into a tree of phrases.
import { CONTEXTS } from "./grammar/programs.ts";
import type { Rules } from "./grammar/rule.ts";
import type { Random } from "./random.ts";

export interface Phrase {
  readonly rule: string;
  parts: (string | Phrase)[];
}

export type Meanings = Readonly<Record<string, string>>;

const PLACEHOLDER = /<(\w+(?::\w+)?)>/;
/** At each depth, the chance in 16 that a phrase takes a nested form. */
const NESTING = [16, 16, 16, 13, 10, 6, 3, 1];

export class Writer {
  private readonly rules: Rules;
  private readonly random: Random;
  private ids = 0;

  constructor(rules: Rules, random: Random) {
    this.rules = rules;
    this.random = random;
  }

  phrase(name: string, meanings: Meanings, depth: number): Phrase {
    const rule = meanings[name] ?? name;
    const { simple, nested } = this.rules[rule];
    const isNested = nested !== undefined && this.random.below(16) < (NESTING[depth] ?? 0);
    return { rule, parts: this.expand(this.random.pick(isNested ? nested : simple), meanings, depth) };
  }

  expand(form: string, meanings: Meanings, depth: number): (string | Phrase)[] {
    const id = String(this.ids++);
    return form.split(PLACEHOLDER).map((piece, position) => {
      if (position % 2 === 0) return piece;
      if (piece === "id") return id;
      const [name, context] = piece.split(":");
      return this.phrase(name, context === undefined ? meanings : { ...meanings, ...CONTEXTS[context] }, depth + 1);
    });
  }
}

export function textOf({ parts }: Phrase): string {
  let text = "";
  for (const part of parts) text += typeof part === "string" ? part : textOf(part);
  return text;
}
