/** A pattern is malformed, or past a stated size. The message gives the reason alone, without the pattern. */
export class PatternError extends Error {}
