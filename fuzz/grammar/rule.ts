/**
 * The ways to write one kind of phrase. In a form:
 * - `<name>` is a phrase of that rule, and `<name:context>` is one written under a row of `CONTEXTS`;
 * - `<id>` is a number that no other phrase has, for labels;
 * - `name@` is one of the program's own `DECLARATIONS`.
 */
export interface Rule {
  /** Used once the phrase is deep enough. The first has no phrase in it, and is what shrinking leaves. */
  readonly simple: readonly string[];
  readonly nested?: readonly string[];
}

export type Rules = Readonly<Record<string, Rule>>;

/** Forms written one a line. A line that starts with `3* ` is three times as likely. */
export function forms(text: string): string[] {
  return text
    .trim()
    .split(/\n\s*/)
    .flatMap((line) => {
      const [, weight = 1, form] = /^(?:(\d+)\* )?(.*)$/.exec(line) as RegExpExecArray;
      return new Array<string>(Number(weight)).fill(form);
    });
}

/** A rule whose forms are single words. */
export function words(text: string): Rule {
  return { simple: text.trim().split(/\s+/) };
}
