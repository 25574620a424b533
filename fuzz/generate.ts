// Expands the grammar into a program. A program stays a tree of phrases, so that it can be shrunk.
import { EXPRESSIONS } from "./grammar/expressions.ts";
import { CONTEXTS, DECLARATIONS, PROGRAMS } from "./grammar/programs.ts";
import type { Rules } from "./grammar/rule.ts";
import { STATEMENTS } from "./grammar/statements.ts";
import { Random } from "./random.ts";

export const RULES: Rules = { ...EXPRESSIONS, ...STATEMENTS, ...PROGRAMS };

export interface Phrase {
  readonly rule: string;
  parts: (string | Phrase)[];
}

export interface Program {
  readonly seed: number;
  readonly isStrict: boolean;
  /** Whether its declarations are globals, or variables of a function around it. */
  readonly isGlobal: boolean;
  readonly main: Phrase;
  /** Each is written when the program first names it. */
  readonly declarations: Map<string, Phrase>;
}

type Meanings = Readonly<Record<string, string>>;

const NAMES = Object.keys(DECLARATIONS);
const PLACEHOLDER = /<(\w+(?::\w+)?)>/;
/** At each depth, the chance in 16 that a phrase takes a nested form. */
const NESTING = [16, 16, 16, 13, 10, 6, 3, 1];

class Writer {
  private readonly random: Random;
  private ids = 0;

  constructor(random: Random) {
    this.random = random;
  }

  phrase(name: string, meanings: Meanings, depth: number): Phrase {
    const rule = meanings[name] ?? name;
    const { simple, nested } = RULES[rule];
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

function textOf({ parts }: Phrase): string {
  let text = "";
  for (const part of parts) text += typeof part === "string" ? part : textOf(part);
  return text;
}

function meaningsFor(isStrict: boolean): Meanings {
  return isStrict ? {} : CONTEXTS.sloppy;
}

export function generateProgram(seed: number): Program {
  const random = new Random(seed);
  const isStrict = random.below(2) === 0;
  const isGlobal = random.below(2) === 0;
  const main = new Writer(random).phrase("program", meaningsFor(isStrict), 0);
  return { seed, isStrict, isGlobal, main, declarations: new Map() };
}

function declarationOf({ seed, isStrict, declarations }: Program, name: string): Phrase {
  let declaration = declarations.get(name);
  if (declaration === undefined) {
    const writer = new Writer(new Random(seed * NAMES.length + NAMES.indexOf(name)));
    declaration = { rule: "declaration", parts: writer.expand(DECLARATIONS[name], meaningsFor(isStrict), 2) };
    declarations.set(name, declaration);
  }
  return declaration;
}

/** The names of its globals end in its seed, so that programs can share a sandbox. */
export function sourceOf(program: Program): string {
  const { seed, isStrict, isGlobal, main } = program;
  const texts = new Map([["main", textOf(main)]]);
  for (const text of texts.values()) {
    for (const [, name] of text.matchAll(/(\w+)@/g)) {
      if (!texts.has(name)) texts.set(name, textOf(declarationOf(program, name)));
    }
  }
  const body = [...NAMES, "main"].flatMap((name) => texts.get(name) ?? []).join("\n");
  const scoped = isGlobal ? body.replaceAll("@", `_${seed}`) : `(() => {\n${body.replaceAll("@", "")}\n})();`;
  return isStrict ? `"use strict";\n${scoped}` : scoped;
}
