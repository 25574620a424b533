// The host copies a whole rope to read one character of it, so a loop that appends and looks at the end would be quadratic.
import { lengthOf, sliceOf } from "../regexp/host-text.ts";
import type { LongString } from "./values.ts";

/** Reads that start fewer than this many characters from the end are served. */
export const END_LENGTH = 64;
/** Reading a character copies the end, so it is cut back once it is this long. */
const MAX_END_LENGTH = 4 * END_LENGTH;

/** The last characters of the string whose end was last read, carried along as that string is appended to. */
export class GrowingEnd {
  string: LongString | null = null;
  /** At least `END_LENGTH` characters. */
  text = "";

  /** `string` is flat. */
  start(string: LongString): void {
    this.string = string;
    this.text = lastCharacters(string.elements);
  }

  /** `joined` is `string` followed by `piece`, which is short or flat. */
  follow(joined: LongString, piece: string): void {
    const text = lengthOf(piece) < END_LENGTH ? this.text + piece : piece;
    this.text = lengthOf(text) > MAX_END_LENGTH ? lastCharacters(text) : text;
    this.string = joined;
  }

  clear(): void {
    this.string = null;
    this.text = "";
  }
}

function lastCharacters(text: string): string {
  return sliceOf(text, lengthOf(text) - END_LENGTH, lengthOf(text));
}
