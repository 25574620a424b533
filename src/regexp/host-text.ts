// Reads host strings on hot paths. V8 has a hidden class for each way of storing a string (flat, sliced, joined,
// interned; one byte or two), so `text.charCodeAt(i)` on guest text soon turns into a megamorphic lookup, nine times
// slower than the read itself. These never look anything up on the string.
// The bundle keeps only names in capitals constant, and the host inlines these only through a constant.
const CHAR_AT = String.prototype.charAt;
const CHAR_CODE_AT = String.prototype.charCodeAt;
const INDEX_OF = String.prototype.indexOf;
const SLICE = String.prototype.slice;

/** `index` must be inside the text: a read past the end makes the host discard its optimized code. */
export function unitAt(text: string, index: number): number {
  return CHAR_CODE_AT.call(text, index);
}

export function characterOf(text: string, index: number): string {
  return CHAR_AT.call(text, index);
}

export function lengthOf(text: string): number {
  // The join only proves the type to the host's compiler. A template would be a call.
  return (text + "").length;
}

export function sliceOf(text: string, start: number, end: number): string {
  return SLICE.call(text, start, end);
}

/** Cannot be interrupted: for guest text of any length use `findText`. */
export function indexIn(text: string, needle: string, from: number): number {
  return INDEX_OF.call(text, needle, from);
}
