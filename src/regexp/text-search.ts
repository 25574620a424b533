// The host's string search cannot be interrupted, so it is given a bounded piece of work at a time.
import type { Meter } from "../limits/meter.ts";
import { indexIn, lengthOf, unitAt } from "./host-text.ts";

/** Start positions that one call of the host may try. */
const WINDOW = 1 << 16;
/** The host searches for at most this much of a needle. Past it, its worst case is the product of the lengths. */
const HEAD = 64;

/** `text.indexOf(needle, from)` for `from` within the text, paid for by the distance covered. */
export function findText(meter: Meter, text: string, needle: string, from: number): number {
  if (lengthOf(text) - from > WINDOW || lengthOf(needle) > HEAD) return findInWindows(meter, text, needle, from);
  const found = indexIn(text, needle, from);
  meter.charge(1 + (((found < 0 ? lengthOf(text) : found) - from) >> 2));
  return found;
}

function findInWindows(meter: Meter, text: string, needle: string, from: number): number {
  const head = needle.slice(0, HEAD);
  const last = lengthOf(text) - lengthOf(needle);
  for (let start = from; start <= last; ) {
    const end = Math.min(start + WINDOW, last + 1);
    const offset = text.slice(start, end + head.length - 1).indexOf(head);
    meter.charge(1 + ((offset < 0 ? end - start : offset) >> 2));
    if (offset >= 0 && (lengthOf(needle) <= HEAD || hasTextAt(meter, text, needle, start + offset)))
      return start + offset;
    start = offset < 0 ? end : start + offset + 1;
  }
  return -1;
}

/** `text.lastIndexOf(needle, from)`. */
export function findLastText(meter: Meter, text: string, needle: string, from: number): number {
  const head = needle.slice(0, HEAD);
  // The host's backward search is naive, so its window shrinks as the needle grows.
  const window = Math.ceil(WINDOW / (head.length + 1));
  for (let last = Math.min(from, lengthOf(text) - lengthOf(needle)); last >= 0; ) {
    const start = Math.max(0, last - window);
    const offset = text.slice(start, last + head.length).lastIndexOf(head);
    meter.charge(1 + (last - start - Math.max(offset, 0)) * (1 + (head.length >> 3)));
    if (offset >= 0 && (lengthOf(needle) <= HEAD || hasTextAt(meter, text, needle, start + offset)))
      return start + offset;
    last = start + Math.max(offset, 0) - 1;
  }
  return -1;
}

/** `text.startsWith(needle, index)`, false for a negative index. A mismatch costs about what matched before it. */
export function hasTextAt(meter: Meter, text: string, needle: string, index: number): boolean {
  const length = lengthOf(needle);
  if (index < 0 || index + length > lengthOf(text)) return false;
  if (length <= 16) {
    for (let i = 0; i < length; i++) {
      if (unitAt(text, index + i) !== unitAt(needle, i)) return false;
    }
    return true;
  }
  for (let done = 0, piece = 2 * HEAD; done < length; piece = Math.min(2 * piece, WINDOW)) {
    const end = Math.min(done + piece, length);
    meter.charge(8 + ((end - done) >> 3));
    if (text.slice(index + done, index + end) !== needle.slice(done, end)) return false;
    done = end;
  }
  return true;
}
