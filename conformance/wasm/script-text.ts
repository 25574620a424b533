// Splits a .wast script into its commands. Module text is left for an assembler.

export interface List {
  readonly items: readonly Item[];
  /** The first word. */
  readonly head: string;
  readonly text: string;
  readonly line: number;
}

/** A word, a string with its quotes, or a list. */
export type Item = string | List;

const TOKEN = /\s+|;;[^\n\r]*|\(;|[()]|(?:"(?:[^"\\]|\\.)*"|[^\s()";]|;(?!;))+/sy;
const COMMENT_MARK = /\(;|;\)/g;
const ESCAPES = new Map([
  ["n", 10],
  ["r", 13],
  ["t", 9],
]);

function endOfComment(source: string, start: number): number {
  const marks = new RegExp(COMMENT_MARK);
  marks.lastIndex = start;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(source);
    if (mark === null) throw new Error("A comment is never closed");
    depth += mark[0] === "(;" ? 1 : -1;
  }
  return marks.lastIndex;
}

export function parseScript(source: string): List[] {
  const tokens = new RegExp(TOKEN);
  const open: { items: Item[]; start: number; line: number }[] = [{ items: [], start: 0, line: 1 }];
  let line = 1;
  while (tokens.lastIndex < source.length) {
    const start = tokens.lastIndex;
    const token = tokens.exec(source)?.[0];
    if (token === undefined) throw new Error(`Unreadable text on line ${line}`);
    if (token === "(") {
      open.push({ items: [], start, line });
    } else if (token === ")") {
      const list = open.pop();
      if (list === undefined || open.length === 0) throw new Error(`Unmatched parenthesis on line ${line}`);
      const head = typeof list.items[0] === "string" ? list.items[0] : "";
      const text = source.slice(list.start, start + 1);
      if (!head.startsWith("@")) open[open.length - 1].items.push({ items: list.items, head, text, line: list.line });
    } else if (token === "(;" || /^(\s|;;)/.test(token)) {
      if (token === "(;") tokens.lastIndex = endOfComment(source, tokens.lastIndex);
      line += source.slice(start, tokens.lastIndex).split("\n").length - 1;
    } else {
      open[open.length - 1].items.push(token);
    }
  }
  if (open.length > 1) throw new Error("A parenthesis is never closed");
  return lists(open[0].items);
}

export function lists(items: readonly Item[]): List[] {
  return items.filter((item) => typeof item !== "string");
}

export function words(list: List): string[] {
  return list.items.slice(1).filter((item) => typeof item === "string");
}

export function stringBytes(literal: string): Buffer {
  const parts = literal.slice(1, -1).match(/\\u\{[\w]+\}|\\[\da-fA-F]{2}|\\.|[^\\]+/gs) ?? [];
  return Buffer.concat(
    parts.map((part) => {
      if (part[0] !== "\\") return Buffer.from(part);
      if (part[1] === "u")
        return Buffer.from(String.fromCodePoint(Number(`0x${part.slice(3, -1).replaceAll("_", "")}`)));
      return Buffer.of(part.length === 3 ? Number(`0x${part.slice(1)}`) : (ESCAPES.get(part[1]) ?? part.charCodeAt(1)));
    }),
  );
}
