// The host compiles the interpreter for the instructions that it has seen run, and starts over whenever another turns up.
// So before it gets that far, a few small searches show it them all.
import { Meter } from "../limits/meter.ts";
import { parseFlags } from "./flags.ts";
import type { Matcher } from "./matcher.ts";
import { programFor } from "./program-cache.ts";

/** The raw patterns are ASCII: one other character would stay in the bundle, and double its size in the host. */
const SEARCHES = [
  [
    String.raw`^(?:(a)|bc|b\d{2}){1,3}?(?:x?|y+z)*(?<=\w)(?!\d)(?=..)\b.*\xe9[^"]*"\1\B(?:q[]|[\xe9a]+)$`,
    "",
    'b12ayz é "aéa',
  ],
  [String.raw`\w+[ab]c(?:d|ef){2,3}\b`, "", " ab xbcdef"],
  [String.raw`.[^a]*.b\w*\xe9?\b`, "u", "é😀😀.b"],
  [String.raw`[^a-z]+(?<=\w\w)b`, "u", "é😀😀b12b"],
  [String.raw`\d*(?=(?:\w?)*!)\w\w\w\w\w\w\w\w\w\w\w\w\w\w\w\w\w\w(?:a|!){2}$`, "", "0abcdefghijklmnopqra!"],
] as const;

/** `create` gives a matcher that only interprets. */
export function warmUp(create: (meter: Meter) => Matcher): void {
  const meter = new Meter();
  const matcher = create(meter);
  for (const [source, flags, input] of SEARCHES) {
    const program = programFor(source, parseFlags(flags), meter);
    for (const text of [input, input.slice(0, -1), input.slice(1)]) {
      meter.fuel = 8;
      matcher.search(program, text, 0, false);
    }
  }
}
