export type Language = "js" | "ts";

/** Hears of the work of parsing and compiling, so that a limit can stop it by throwing. */
export type Tick = (units: number) => void;

/** About how much host memory one unit of that work takes, until the whole text is compiled. */
export const BYTES_PER_UNIT = 2;

/**
 * What a whole text is. `run` is a script that may also hold top-level `await`, `return`, `import` and `export`.
 * `function` is what the `Function` constructor puts together.
 */
export type Goal = "script" | "module" | "eval" | "run" | "function";

export class Source {
  readonly filename: string;
  readonly text: string;
  /** What its `import()` calls are relative to: for evaluated text, the file that evaluated it. */
  readonly referrer: string;
  /** An estimate of what its scope summaries and any kept tree take. Whatever holds its code holds those too. */
  summaryBytes = 0;
  hasTaggedTemplates = false;
  /** An estimate of what its bytecode takes so far, and who is told as that grows. */
  codeBytes = 0;
  onGrowth: (() => void) | null = null;

  constructor(filename: string, text: string, referrer = filename) {
    this.referrer = referrer;
    this.filename = filename;
    this.text = text;
  }

  get bytes(): number {
    return 2 * this.text.length + this.summaryBytes;
  }

  addCode(bytes: number): void {
    this.codeBytes += bytes;
    this.onGrowth?.();
  }

  /** For the heap walker, which counts bytecode with each function that has run. */
  trace(census: { add(bytes: number): void }): void {
    census.add(this.bytes);
  }
}

/** In UTF-16 code units. A syntax tree takes some tens of bytes for each while it lasts. */
export const MAX_SOURCE_LENGTH = 2 ** 24;

/** Of a regular expression, in a literal or not. */
export const MAX_PATTERN_LENGTH = 1 << 18;

/** Of a declared name. The host hashes longer text by its length alone, so tables of such names take quadratic time. */
export const MAX_NAME_LENGTH = 16_000;

/**
 * Statements and expressions inside one another. A chain of binary operators is one level, however long. The parser
 * recurses, so on Node's default stack it stops first for brackets (past 600) and for `else if` and `?:` (past 1,000).
 */
export const MAX_NESTING = 1_000;

/** A byte-order mark is no part of the text: it would hide a shebang, and shift the first line's columns. */
export function createSource(filename: string, text: string): Source {
  return new Source(filename, text.startsWith("\ufeff") ? text.slice(1) : text);
}
