// Reads host strings on hot paths. V8 has a hidden class for each way of storing a string (flat, sliced, joined,
// interned; one byte or two), so `text.charCodeAt(i)` on guest text soon turns into a megamorphic lookup, nine times
// slower than the read itself. These never look anything up on the string.
const { charAt, charCodeAt, indexOf, slice } = String.prototype;

/** `index` must be inside the text: a read past the end makes the host discard its optimized code. */
export function unitAt(text: string, index: number): number {
  return charCodeAt.call(text, index);
}

export function characterOf(text: string, index: number): string {
  return charAt.call(text, index);
}

export function lengthOf(text: string): number {
  // The join only proves the type to the host's compiler. A template would be a call.
  return (text + "").length;
}

export function sliceOf(text: string, start: number, end: number): string {
  return slice.call(text, start, end);
}

/** Cannot be interrupted: for guest text of any length use `findText`. */
export function indexIn(text: string, needle: string, from: number): number {
  return indexOf.call(text, needle, from);
}
