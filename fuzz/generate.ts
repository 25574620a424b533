// Expands the grammar into a program. A program stays a tree of phrases, so that it can be shrunk.
import { EXPRESSIONS } from "./grammar/expressions.ts";
import { CONTEXTS, DECLARATIONS, PROGRAMS } from "./grammar/programs.ts";
import type { Rules } from "./grammar/rule.ts";
import { STATEMENTS } from "./grammar/statements.ts";
import { Random } from "./random.ts";
import { type Meanings, type Phrase, textOf, Writer } from "./writer.ts";

export const RULES: Rules = { ...EXPRESSIONS, ...STATEMENTS, ...PROGRAMS };

export interface Program {
  readonly seed: number;
  readonly isStrict: boolean;
  /** Whether its declarations are globals, or variables of a function around it. */
  readonly isGlobal: boolean;
  readonly main: Phrase;
  /** Each is written when the program first names it. */
  readonly declarations: Map<string, Phrase>;
}

const NAMES = Object.keys(DECLARATIONS);

function meaningsFor(isStrict: boolean): Meanings {
  return isStrict ? {} : CONTEXTS.sloppy;
}

export function generateProgram(seed: number): Program {
  const random = new Random(seed);
  const isStrict = random.below(2) === 0;
  const isGlobal = random.below(2) === 0;
  const main = new Writer(RULES, random).phrase("program", meaningsFor(isStrict), 0);
  return { seed, isStrict, isGlobal, main, declarations: new Map() };
}

function declarationOf({ seed, isStrict, declarations }: Program, name: string): Phrase {
  let declaration = declarations.get(name);
  if (declaration === undefined) {
    const writer = new Writer(RULES, new Random(seed * NAMES.length + NAMES.indexOf(name)));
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
