// How the parsers build the text of a token. The guest's limits hold only if that takes memory in proportion to its length.
import type { Patch } from "./patched-parsers.ts";

const HELPERS = `
function flatCopy(text) {
  return text.length < 13 ? text : (" " + text).slice(1);
}

function copySlice(text, start, end) {
  return flatCopy(text.slice(start, end));
}

// It flattens each time that the text has grown by about an eighth, and so takes linear time.
function appended(text, piece) {
  const joined = text + piece;
  return (joined.length ^ text.length) >> Math.max(3, 28 - Math.clz32(joined.length)) ? flatCopy(joined) : joined;
}

// No stretch ends between a carriage return and its line feed.
function replacedInStretches(text, pattern, replacement) {
  let result = "";
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = Math.min(text.length, start + 4096);
    if (end < text.length && text.charCodeAt(end) === 10) end++;
    result += flatCopy(text.slice(start, end).replace(pattern, replacement));
  }
  return result;
}`;

const BOTH: readonly Patch[] = [
  // The host keeps each join as a node of its own until the text is read, and joins at each match that it replaces.
  [/\b(ret|out|word|parser\.tokenValue) \+= (.*);$/gm, "$1 = appended($1, $2);"],
  [/(tokenRaw|this\.input\.slice\(\w+, \w+\))\.replace(?:All)?\((?=\/(?:_|\\r\\n\?)\/g)/g, "replacedInStretches($1, "],
  // A slice of 13 characters or more keeps its whole parent alive, and a name or a literal can outlive its source.
  [/\b((?:parser\.)?source|(?:this\.)?input)\.slice\(/g, "copySlice($1, "],
  [/$/g, HELPERS],
];

/** Babel is slow on each character beyond ASCII. Its positions are where the engine reads the clock. */
const PACED_NAMES: Patch = [
  "this.state.pos += ch <= 0xffff ? 1 : 2;\n      } else if (ch === 92) {",
  "if (ch > 127 && (this.state.pos & 62) === 0) this.state.curPosition(); $&",
];

export const TOKEN_TEXT = { meriyah: BOTH, babel: [PACED_NAMES, ...BOTH] } satisfies Record<string, readonly Patch[]>;
