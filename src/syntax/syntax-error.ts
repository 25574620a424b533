import { isHostStackOverflow } from "../process/host-stack.ts";
import type { Source } from "./source.ts";

/** Guest source that cannot run. It becomes a guest `SyntaxError`. */
export class SourceError extends Error {
  readonly source: Source;
  /** Where in the text the fault lies. */
  readonly offset: number;

  constructor(message: string, source: Source, offset: number) {
    super(message);
    this.source = source;
    this.offset = Math.max(0, Math.min(offset, source.text.length));
  }
}

/** Runs a recursive pass over the source. The host's stack may end before the nesting limit does. */
export function guardingHostStack<Result>(source: Source, pass: () => Result): Result {
  try {
    return pass();
  } catch (error) {
    throw isHostStackOverflow(error) ? new SourceError("The code is nested too deeply to be parsed", source, 0) : error;
  }
}
